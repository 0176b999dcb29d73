//! Which cells a picture shows, and how large.

use sparse_life::Rect;
use sparse_life::render::{View, Zoom};

use super::shot::{Shot, Size};
use crate::shared::count;
use crate::shared::failure::{CliResult, Failure};

/// With no `--size` or `--zoom`, the limits in pixels on the side of a picture and of a cell.
const DEFAULT_MAX_SIDE: u32 = 1024;
const DEFAULT_MAX_PIXELS_PER_CELL: u32 = 16;

/// The limit of the GIF format.
const MAX_SIDE: u32 = u16::MAX as u32;
const MAX_PIXELS: u64 = 1 << 28;

/// With `--grid`, a cell of fewer pixels than this would be mostly line.
const MIN_PIXELS_PER_CELL_WITH_LINES: u32 = 4;

#[derive(clap::Args)]
pub struct Framing {
    /// The size in pixels, such as 1920x1080 [default: cut to the pattern, and at most 1024x1024
    /// without --zoom]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<Size>,

    /// The cells to show, by two corners [default: all the live ones]
    #[arg(long, value_name = "X,Y,X,Y", value_parser = parse_window, allow_hyphen_values = true)]
    window: Option<Rect>,

    /// Pixels to a cell, such as 8, or 1/16 to zoom out by a power of two [default: what fits]
    #[arg(long, value_parser = parse_zoom)]
    zoom: Option<Zoom>,

    /// Draw lines between the cells
    #[arg(long)]
    grid: bool,
}

impl Framing {
    /// Uses `window` if `--window` was not given.
    pub fn set_default_window(&mut self, window: Option<Rect>) {
        self.window = self.window.or(window);
    }

    /// The picture that the options ask for. `bounds` is called only if there is no `--window`.
    pub fn shot(&self, bounds: impl FnOnce() -> CliResult<Option<Rect>>) -> CliResult<Shot> {
        let window = match self.window {
            Some(window) => window,
            None => with_margin(bounds()?.unwrap_or(Rect::new((0, 0), (0, 0)))),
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

fn with_margin(rect: Rect) -> Rect {
    let moved = |(x, y): (i64, i64), by| (x.saturating_add(by), y.saturating_add(by));
    Rect::new(moved(rect.min(), -1), moved(rect.max(), 1))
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
