//! Drawing cells that come in no particular order, by counting the live cells in each pixel.

use super::canvas::{Canvas, shade, zeros};
use crate::base::budget::Halt;
use crate::cells::block::Block;
use crate::{Cell, Result};

/// Up to this shift, a pixel's count fits the byte that will hold its shade.
const MAX_SHIFT_IN_PLACE: u32 = 3;

/// The number of live cells in each pixel of a canvas.
pub(super) struct PixelCounts<'a> {
    canvas: Canvas<'a>,
    /// The counts, if they may exceed a byte. Otherwise this is empty, and the canvas's own bytes
    /// hold them.
    large_counts: Vec<u64>,
}

impl PixelCounts<'_> {
    /// The most memory that a pixel of 2^`shift` cells a side takes, beside its shade.
    pub fn bytes_per_pixel(shift: u32) -> usize {
        if shift <= MAX_SHIFT_IN_PLACE {
            1
        } else {
            size_of::<u64>()
        }
    }

    /// Overwrites `canvas` with the cells that `count` adds, which must all be visible on it.
    pub fn draw(
        canvas: Canvas,
        count: impl FnOnce(&mut PixelCounts) -> Result<(), Halt>,
    ) -> Result<()> {
        let in_place = canvas.shift <= MAX_SHIFT_IN_PLACE;
        let large_counts = zeros(if in_place { 0 } else { canvas.shades.len() })?;
        canvas.shades.fill(0);
        let mut counts = PixelCounts {
            canvas,
            large_counts,
        };
        count(&mut counts)?;

        let Canvas { shades, shift, .. } = counts.canvas;
        if shift == 0 {
            // Each count is 0 or 1. The compiler vectorises this mask, but not a table lookup.
            let full = shade(1, 0);
            (shades.iter_mut()).for_each(|pixel| *pixel = pixel.wrapping_neg() & full);
        } else if in_place {
            let by_count: [u8; 256] = std::array::from_fn(|live| shade(live as u128, shift));
            (shades.iter_mut()).for_each(|pixel| *pixel = by_count[usize::from(*pixel)]);
        } else {
            let pixels = shades.iter_mut().zip(&counts.large_counts);
            pixels.for_each(|(pixel, &live)| *pixel = shade(live.into(), shift));
        }
        Ok(())
    }

    pub fn add_cell(&mut self, (x, y): Cell) {
        if let Some(index) = self.canvas.index(self.canvas.locate(x.into(), y.into())) {
            self.add(index, 1);
        }
    }

    pub fn add_block(&mut self, block: &Block) {
        let shift = self.canvas.shift;
        let (left, top) = self.canvas.locate(block.left, block.top);
        let (across, down) = (
            PixelBorders::new(block.left, shift),
            PixelBorders::new(block.top, shift),
        );
        let mut first_row = 0;
        while first_row < 32 {
            let (row, end) = down.pixel_at(first_row);
            let strip = &block.rows[first_row as usize..end as usize];
            let mut occupied = strip.iter().fold(0, |columns, bits| columns | bits);
            while occupied != 0 {
                let (column, end) = across.pixel_at(occupied.trailing_zeros());
                let mask = occupied & u32::MAX >> (32 - end);
                let live = strip.iter().map(|bits| (bits & mask).count_ones()).sum();
                // The block's corner may be off the canvas, but its live cells are not.
                let (x, y) = (left as i64 + column, top as i64 + row);
                self.add(y as usize * self.canvas.width + x as usize, live);
                occupied ^= mask;
            }
            first_row = end;
        }
    }

    #[inline]
    fn add(&mut self, index: usize, live: u32) {
        match self.large_counts.get_mut(index) {
            Some(count) => *count += u64::from(live),
            None => self.canvas.shades[index] += live as u8,
        }
    }
}

/// Where the borders between pixels cross one side of a block.
struct PixelBorders {
    shift: u32,
    /// How many cells of the first pixel come before the block.
    before: u64,
}

impl PixelBorders {
    fn new(start: i128, shift: u32) -> PixelBorders {
        let before = start as u64 & ((1 << shift) - 1);
        PixelBorders { shift, before }
    }

    /// For the cell at `offset` along the block: the index of its pixel, counted from the block's
    /// first pixel, and the offset just past that pixel's last cell in the block.
    #[inline]
    fn pixel_at(&self, offset: u32) -> (i64, u32) {
        let position = self.before + u64::from(offset);
        let last = (position | ((1 << self.shift) - 1)) - self.before;
        ((position >> self.shift) as i64, last.min(31) as u32 + 1)
    }
}
