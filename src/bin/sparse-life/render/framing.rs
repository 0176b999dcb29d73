//! Which cells a picture shows, and how large.

use sparse_life::Rect;
use sparse_life::render::{View, Zoom};

use super::shot::{Shot, Size};
use crate::shared::count;
use crate::shared::failure::{Failure, Outcome};

/// With no size or zoom given, a picture is at most this large, and so are its cells.
const USUAL_SIDE: u32 = 1024;
const USUAL_CELL: u32 = 16;

/// The most that a GIF can hold.
const LONGEST_SIDE: u32 = u16::MAX as u32;
const MOST_PIXELS: u64 = 1 << 28;

/// A smaller cell would be mostly grid line.
const SMALLEST_RULED_CELL: u32 = 4;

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
    /// Shows `window` unless the options name another.
    pub fn default_to(&mut self, window: Option<Rect>) {
        self.window = self.window.or(window);
    }

    /// The picture that the options ask for. `bounds` is called only if they name no window.
    pub fn shot(&self, bounds: impl FnOnce() -> Outcome<Option<Rect>>) -> Outcome<Shot> {
        let window = match self.window {
            Some(window) => window,
            None => with_margin(bounds()?.unwrap_or(Rect::new((0, 0), (0, 0)))),
        };
        let (width, height) = self.size_or((USUAL_SIDE, USUAL_SIDE))?;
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
            (None, None) if view.zoom().pixels_per_cell() > USUAL_CELL => {
                view = View::of(window, Zoom::magnified(USUAL_CELL)?)?;
            }
            (None, None) => view = View::of(window, view.zoom())?,
        }
        if self.grid && view.zoom().pixels_per_cell() < SMALLEST_RULED_CELL {
            return Err(Failure::Refused(format!(
                "--grid needs a zoom of at least {SMALLEST_RULED_CELL}, and this picture's is {}; \
                 choose another --size, --zoom or --window",
                view.zoom()
            )));
        }
        Ok(Shot {
            view,
            size: self.size_or((view.width(), view.height()))?,
            has_grid: self.grid,
        })
    }

    pub fn size_or(&self, default: Size) -> Outcome<Size> {
        check_size(self.size.unwrap_or(default))
    }
}

/// The view in the proportions of `size` that `window` all but fills, at the zoom after `fitted`'s.
fn one_zoom_closer(fitted: View, window: Rect, (width, height): Size) -> Outcome<View> {
    let tight = View::of(window, fitted.zoom().closer())?;
    // A line along the very border would be overlooked.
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

fn check_size((width, height): Size) -> Outcome<Size> {
    if width.max(height) > LONGEST_SIDE || u64::from(width) * u64::from(height) > MOST_PIXELS {
        return Err(Failure::Refused(format!(
            "a picture of {width}×{height} is over the limit of {LONGEST_SIDE} pixels a side and \
             {MOST_PIXELS} in all; choose another --size, --zoom or --window"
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
