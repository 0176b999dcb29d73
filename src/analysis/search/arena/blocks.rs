//! Sets of *blocks*, which are the field's squares of 8×8 cells.
//!
//! A *window* is any 8×8 blocks, and its *interior* is the 6×6 in their middle.

use std::ops::Range;

use crate::Rect;

/// The side of the field, in blocks.
pub(super) const BLOCKS: usize = 64;

/// The column and the row of a block.
pub(super) type Place = (usize, usize);

/// One bit for each block of a window, a byte to a row.
pub(super) type BlockSet = u64;

pub(super) const INTERIOR: BlockSet = 0x007e_7e7e_7e7e_7e00;

/// `blocks`, which lie in the interior, and those around them.
#[inline(always)]
pub(super) fn spread(blocks: BlockSet) -> BlockSet {
    let wide = blocks | blocks << 1 | blocks >> 1;
    wide | wide << 8 | wide >> 8
}

/// One bit for each byte of `word` that is not 0.
#[inline(always)]
pub(super) fn live_bytes(word: u64) -> u64 {
    const LOW: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    // The sum carries into a byte's top bit, and the product gathers those in the top byte.
    ((((word & LOW) + LOW) | word) & !LOW).wrapping_mul(0x0002_0408_1020_4081) >> 56
}

#[inline(always)]
fn live_columns(blocks: BlockSet) -> u64 {
    [32, 16, 8]
        .iter()
        .fold(blocks, |rows, shift| rows | rows >> shift)
        & 0xff
}

/// Those of `blocks` that are connected to the first of `seeds`.
pub(super) fn first_group(seeds: BlockSet, blocks: BlockSet) -> BlockSet {
    let grow = |group| spread(group) & blocks;
    // Starting with a few steps saves the branches that would be mispredicted.
    let mut group = grow(grow(grow(seeds & seeds.wrapping_neg())));
    while grow(group) != group {
        group = grow(grow(group));
    }
    group
}

/// A rectangle of the field's blocks.
#[derive(Clone)]
pub(super) struct Patch {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Patch {
    /// The smallest that holds `blocks`, of which there are some, of the window at this corner.
    pub fn around((left, top): Place, blocks: BlockSet) -> Patch {
        Patch {
            columns: span(live_columns(blocks) << left),
            rows: span(live_bytes(blocks) << top),
        }
    }

    /// The blocks of the field that have a cell within `margin` of `bounds`.
    pub fn near(bounds: Rect, margin: i64) -> Patch {
        let block = |cell: i64| (cell >> 3).clamp(0, BLOCKS as i64) as usize;
        let (min, max) = (bounds.min(), bounds.max());
        Patch {
            columns: block(min.0 - margin)..block(max.0 + margin + 8),
            rows: block(min.1 - margin)..block(max.1 + margin + 8),
        }
    }

    /// The columns, one bit each.
    pub fn column_bits(&self) -> u64 {
        ((1_u128 << self.columns.end) - (1 << self.columns.start)) as u64
    }
}

/// From the lowest to the highest of some `bits`.
pub(super) fn span(bits: u64) -> Range<usize> {
    bits.trailing_zeros() as usize..64 - bits.leading_zeros() as usize
}

/// Some blocks of the field, one bit each.
pub(super) struct BlockMap {
    pub rows: [u64; BLOCKS],
    /// The rows that are not empty.
    pub live_rows: u64,
    /// The columns that have been used since the map was last empty.
    pub used_columns: u64,
}

impl BlockMap {
    pub const EMPTY: BlockMap = BlockMap {
        rows: [0; BLOCKS],
        live_rows: 0,
        used_columns: 0,
    };

    /// Adds the `blocks` of the window at this corner.
    #[inline(always)]
    pub fn add(&mut self, (left, top): Place, blocks: BlockSet) {
        let top = top.min(BLOCKS - 8);
        for (row, byte) in self.rows[top..top + 8].iter_mut().zip(blocks.to_le_bytes()) {
            *row |= u64::from(byte) << left;
        }
        self.used_columns |= live_columns(blocks) << left;
        self.live_rows |= live_bytes(blocks) << top;
    }

    pub fn add_patch(&mut self, patch: &Patch) {
        for row in patch.rows.clone() {
            self.rows[row] |= patch.column_bits();
            self.live_rows |= 1 << row;
        }
        self.used_columns |= patch.column_bits();
    }

    /// Removes the first block and as many as fit in a window's interior with it, and returns that
    /// window's corner. No block may lie on the border of the field.
    #[inline(always)]
    pub fn take_window(&mut self) -> Option<Place> {
        let Some(first) = self.rows.get(self.live_rows.trailing_zeros() as usize) else {
            self.used_columns = 0;
            return None;
        };
        let in_reach = u64::MAX << first.trailing_zeros().saturating_sub(5);
        let top = (self.live_rows.trailing_zeros() as usize - 1).min(BLOCKS - 8);
        let rows = &mut self.rows[top + 1..top + 7];
        let columns = rows.iter().fold(0, |columns, row| columns | row);
        let left = ((columns & in_reach).trailing_zeros() as usize - 1).min(BLOCKS - 8);
        let mut emptied = 0;
        for row in rows.iter_mut().rev() {
            *row &= !(0x7e << left);
            emptied = 2 * emptied + u64::from(*row == 0);
        }
        self.live_rows &= !(emptied << (top + 1));
        Some((left, top))
    }
}
