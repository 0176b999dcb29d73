//! The buffer that cells are drawn on, and how it is magnified into the caller's buffer.

use super::view::View;
use crate::{Error, ErrorKind, Rect, Result};

/// The shade of a pixel that holds one live cell among very many.
const MIN_LIVE_SHADE: u32 = 64;

/// A picture in which no cell is larger than a pixel.
pub(super) struct Canvas<'a> {
    pub shades: &'a mut [u8],
    pub width: usize,
    pub height: usize,
    /// A pixel is 2^`shift` cells a side.
    pub shift: u32,
    /// Where the top-left pixel lies in a picture of the whole plane.
    origin: (i128, i128),
    visible: Rect,
}

impl Canvas<'_> {
    /// A canvas of the same pixels on another buffer, which must be as long.
    pub fn with_shades<'a>(&self, shades: &'a mut [u8]) -> Canvas<'a> {
        Canvas { shades, ..*self }
    }

    /// The cells that are visible on the canvas.
    pub fn visible(&self) -> Rect {
        self.visible
    }

    /// The column and row that the cell `(x, y)` falls in, which may be off the canvas.
    #[inline]
    pub fn locate(&self, x: i128, y: i128) -> (i128, i128) {
        let (left, top) = self.origin;
        ((x >> self.shift) - left, (y >> self.shift) - top)
    }

    /// The index of a pixel, if it is on the canvas.
    #[inline]
    pub fn index(&self, (column, row): (i128, i128)) -> Option<usize> {
        let inside = |at: i128, length: usize| usize::try_from(at).ok().filter(|&at| at < length);
        Some(inside(row, self.height)? * self.width + inside(column, self.width)?)
    }
}

/// The shade of a pixel of 2^`shift` cells a side, of which `live` are alive.
#[inline]
pub(super) fn shade(live: u128, shift: u32) -> u8 {
    if live == 0 {
        return 0;
    }
    let density_in_65536ths = match shift {
        ..8 => (live as u32) << (16 - 2 * shift),
        _ => (live >> (2 * shift - 16)) as u32,
    };
    let root_in_256ths = (density_in_65536ths as f32).sqrt() as u32;
    (MIN_LIVE_SHADE + root_in_256ths * (255 - MIN_LIVE_SHADE) / 256) as u8
}

/// Fills `shades` with the rows of `view` from `first_row` on. `paint` must overwrite the canvas
/// that it is given. If the view is zoomed in, that canvas has one pixel for each cell, and is then
/// magnified.
pub(super) fn draw(
    view: View,
    first_row: u32,
    shades: &mut [u8],
    paint: impl FnOnce(Canvas) -> Result<()>,
) -> Result<()> {
    let width = view.width() as usize;
    let height = shades.len() / width;
    let last = (view.width() - 1, first_row + (height as u32 - 1));
    let Some(visible) = view.cells_between((0, first_row), last) else {
        shades.fill(0);
        return Ok(());
    };
    let (zoom, (left, top)) = (view.zoom(), view.origin());
    let top = top + i128::from(first_row);
    let factor = zoom.factor as usize;
    if factor == 1 {
        return paint(Canvas {
            shades,
            width,
            height,
            shift: zoom.shift,
            origin: (left, top),
            visible,
        });
    }

    // How many pixels of the first cell lie before the start of the picture.
    let hidden = |start: i128| start.rem_euclid(factor as i128) as usize;
    let columns = (hidden(left) + width).div_ceil(factor);
    let rows = (hidden(top) + height).div_ceil(factor);
    let mut cells = zeros(columns * rows)?;
    paint(Canvas {
        shades: &mut cells,
        width: columns,
        height: rows,
        shift: 0,
        origin: (zoom.first_cell(left), zoom.first_cell(top)),
        visible,
    })?;
    let strips = offset_chunks(shades, factor * width, hidden(top) * width);
    for (strip, cells) in strips.zip(cells.chunks(columns)) {
        let (first_row, other_rows) = strip.split_at_mut(width);
        for (pixels, &cell) in offset_chunks(first_row, factor, hidden(left)).zip(cells) {
            pixels.fill(cell);
        }
        for row in other_rows.chunks_mut(width) {
            row.copy_from_slice(first_row);
        }
    }
    Ok(())
}

/// Splits `items` into chunks of `length`, except that the first chunk is shorter by `hidden`.
fn offset_chunks(
    items: &mut [u8],
    length: usize,
    hidden: usize,
) -> impl Iterator<Item = &mut [u8]> {
    let (first, rest) = items.split_at_mut((length - hidden).min(items.len()));
    std::iter::once(first).chain(rest.chunks_mut(length))
}

/// Like `vec![0; length]`, but returns an error if the allocation fails.
pub(super) fn zeros<T: Clone + Default>(length: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(length).map_err(|_| {
        let cause = format!("there is no memory to draw {length} pixels");
        Error::new(ErrorKind::OutOfMemory, cause)
    })?;
    items.resize(length, T::default());
    Ok(items)
}
