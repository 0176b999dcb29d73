//! Which cells a picture shows, and how large.

use sparse_life::render::{View, Zoom};
use sparse_life::{Rect, Rule};

use super::bulk;
use super::shot::{Shot, Size};
use crate::shared::bounds::grown;
use crate::shared::count;
use crate::shared::failure::{CliResult, Failure};
use crate::shared::grid::ShortSides;
use crate::shared::pattern::AnyPattern;

/// With no `--size` or `--zoom`, the limits in pixels on the side of a picture and of a cell.
const DEFAULT_MAX_SIDE: u32 = 1024;
const DEFAULT_MAX_PIXELS_PER_CELL: u32 = 16;

/// The limit of the GIF format.
const MAX_SIDE: u32 = u16::MAX as u32;
const MAX_PIXELS: u64 = 1 << 28;

/// With `--grid`, a cell of fewer pixels than this would be mostly line.
const MIN_PIXELS_PER_CELL_WITH_LINES: u32 = 4;

/// A rule's grid is shown whole only if a cell then gets this many pixels, or those of `--zoom`.
const MIN_PIXELS_PER_CELL_OF_WHOLE_GRID: u32 = 2;
/// With `--zoom` and no `--size`, the limit in pixels on the side of a grid that is shown whole.
const MAX_SIDE_OF_WHOLE_GRID: u32 = 4096;

/// Finds the rectangle around the cells of one generation that are to be shown.
pub type Extent = fn(&AnyPattern) -> Option<Rect>;

#[derive(clap::Args)]
pub struct Framing {
    /// The size in pixels, such as 1920x1080 [default: cut to the pattern, and at most 1024x1024
    /// without --zoom]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<Size>,

    /// The cells to show, by two corners [default: the whole pattern, or all of a small grid]
    #[arg(long, value_name = "X,Y,X,Y", value_parser = parse_window, allow_hyphen_values = true)]
    window: Option<Rect>,

    /// Show the bulk of the pattern, and leave out far outliers such as escaped gliders
    #[arg(long, conflicts_with = "window")]
    bulk: bool,

    /// Pixels to a cell, such as 8, or 1/16 to zoom out by a power of two [default: what fits]
    #[arg(long, value_parser = parse_zoom)]
    zoom: Option<Zoom>,

    /// Draw lines between the cells
    #[arg(long)]
    grid: bool,
}

impl Framing {
    /// Uses `window` if neither `--window` nor `--bulk` was given.
    pub fn set_default_window(&mut self, window: Option<Rect>) {
        self.window = self.window.or(window.filter(|_| !self.bulk));
    }

    /// The picture that the options ask for. `bounds` gives the rectangle around an extent of every
    /// frame, and is called only if the window depends on the cells.
    pub fn shot(
        &self,
        rule: Rule,
        bounds: impl FnOnce(Extent) -> CliResult<Option<Rect>>,
    ) -> CliResult<Shot> {
        let sides = self.short_sides(rule)?;
        let window = match self.window.or(sides.whole()) {
            Some(window) => window,
            None => {
                let bounds = bounds(if self.bulk {
                    bulk::bounds
                } else {
                    AnyPattern::bounds
                })?;
                sides.stretch(grown(bounds.unwrap_or(Rect::new((0, 0), (0, 0))), 1))
            }
        };
        let (width, height) = self.size_or((DEFAULT_MAX_SIDE, DEFAULT_MAX_SIDE))?;
        let mut view = View::new(width, height);
        view.fit(window);
        match (self.size, self.zoom) {
            (Some(size), None) if view.zoom().cells_per_pixel() > 1 => {
                view = one_zoom_closer(view, window, size)?;
            }
            (Some(_), None) => {}
            (Some(_), Some(zoom)) => {
                view.set_centre(centre(window));
                view.set_zoom(zoom);
            }
            (None, Some(zoom)) => view = View::of(window, zoom)?,
            (None, None) if view.zoom().pixels_per_cell() > DEFAULT_MAX_PIXELS_PER_CELL => {
                view = View::of(window, Zoom::magnified(DEFAULT_MAX_PIXELS_PER_CELL)?)?;
            }
            (None, None) => view = View::of(window, view.zoom())?,
        }
        if self.grid && view.zoom().pixels_per_cell() < MIN_PIXELS_PER_CELL_WITH_LINES {
            return Err(Failure::Refused(format!(
                "--grid needs a zoom of at least {MIN_PIXELS_PER_CELL_WITH_LINES}, and this picture's is {}; \
                 choose another --size, --zoom or --window",
                view.zoom()
            )));
        }
        Ok(Shot {
            view,
            size: self.size_or((view.width(), view.height()))?,
            has_cell_lines: self.grid,
        })
    }

    /// The sides of the rule's grid that the picture shows whole, with a margin for the edge.
    fn short_sides(&self, rule: Rule) -> CliResult<ShortSides> {
        let Some(grid) = rule.grid().filter(|_| !self.bulk) else {
            return Ok(ShortSides::default());
        };
        let (zoom, max_side) = match (self.zoom, self.grid) {
            (Some(zoom), _) => (zoom, MAX_SIDE_OF_WHOLE_GRID),
            (None, true) => (
                Zoom::magnified(MIN_PIXELS_PER_CELL_WITH_LINES)?,
                DEFAULT_MAX_SIDE,
            ),
            (None, false) => (
                Zoom::magnified(MIN_PIXELS_PER_CELL_OF_WHOLE_GRID)?,
                DEFAULT_MAX_SIDE,
            ),
        };
        let size = self.size.unwrap_or((max_side, max_side));
        Ok(ShortSides::new(
            grown(grid, zoom.cells_per_pixel()),
            size,
            zoom,
        ))
    }

    pub fn size_or(&self, default: Size) -> CliResult<Size> {
        check_size(self.size.unwrap_or(default))
    }
}

/// A view with the picture's aspect ratio that `window` almost fills, one zoom level closer than
/// `fitted`. It is larger than the picture, and is shrunk to that size when drawn.
fn one_zoom_closer(fitted: View, window: Rect, (width, height): Size) -> CliResult<View> {
    let tight = View::of(window, fitted.zoom().closer())?;
    // Add a margin of 2%, because cells on the very border are easy to overlook.
    let [across, down] = [tight.width(), tight.height()].map(|side| side + side / 50);
    let stretch = |side: u32, to: u32, from: u32| {
        (u64::from(side) * u64::from(to)).div_ceil(from.into()) as u32
    };
    let mut view = View::new(
        across.max(stretch(width, down, height)),
        down.max(stretch(height, across, width)),
    );
    view.fit(window);
    Ok(view)
}

fn check_size((width, height): Size) -> CliResult<Size> {
    if width.max(height) > MAX_SIDE || u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(Failure::Refused(format!(
            "a picture of {width}×{height} is over the limit of {MAX_SIDE} pixels a side and \
             {MAX_PIXELS} in all; choose another --size, --zoom or --window"
        )));
    }
    Ok((width, height))
}

fn centre(rect: Rect) -> (i64, i64) {
    let ((left, top), (right, bottom)) = (rect.min(), rect.max());
    (left.midpoint(right), top.midpoint(bottom))
}

fn parse_size(text: &str) -> Result<Size, &'static str> {
    let side = |side: &str| side.trim().parse().ok().filter(|&pixels| pixels > 0);
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    (side(width).zip(side(height))).ok_or("expected a width and a height above 0, such as 800x600")
}

fn parse_window(text: &str) -> Result<Rect, &'static str> {
    let numbers: Result<Vec<i64>, _> = text.split(',').map(|part| part.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(&[left, top, right, bottom]) => Ok(Rect::new((left, top), (right, bottom))),
        _ => Err("expected the coordinates of two corners, such as -50,-50,49,49"),
    }
}

fn parse_zoom(text: &str) -> Result<Zoom, String> {
    let zoom = match text.strip_prefix("1/") {
        Some(cells) => count::parse(cells).ok().map(Zoom::reduced),
        None => text.parse().ok().map(Zoom::magnified),
    };
    let zoom =
        zoom.ok_or("expected a whole number such as 8, or a fraction such as 1/16 or 1/2^20")?;
    zoom.map_err(|error| error.to_string())
}
