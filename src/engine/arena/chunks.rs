//! Sets of *chunks*, which are the arena's squares of 8×8 cells.
//!
//! A *window* is any 8×8 chunks, and its *interior* is the 6×6 in their middle.

use std::ops::Range;

use crate::Rect;

/// The side of the arena, in chunks.
pub(crate) const CHUNKS: usize = 64;

/// The column and the row of a chunk.
pub(crate) type ChunkPosition = (usize, usize);

/// One bit for each chunk of a window, a byte to a row.
pub(crate) type ChunkSet = u64;

pub(crate) const INTERIOR: ChunkSet = 0x007e_7e7e_7e7e_7e00;

/// `chunks`, which lie in the interior, and those around them.
#[inline(always)]
pub(crate) fn spread(chunks: ChunkSet) -> ChunkSet {
    let wide = chunks | chunks << 1 | chunks >> 1;
    wide | wide << 8 | wide >> 8
}

/// One bit for each byte of `word` that is not 0.
#[inline(always)]
pub(crate) fn live_bytes(word: u64) -> u64 {
    const LOW: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    // The sum carries into a byte's top bit, and the product gathers those in the top byte.
    ((((word & LOW) + LOW) | word) & !LOW).wrapping_mul(0x0002_0408_1020_4081) >> 56
}

#[inline(always)]
fn live_columns(chunks: ChunkSet) -> u64 {
    [32, 16, 8]
        .iter()
        .fold(chunks, |rows, shift| rows | rows >> shift)
        & 0xff
}

/// Those of `chunks` that are connected to the first of `seeds`.
pub(crate) fn first_group(seeds: ChunkSet, chunks: ChunkSet) -> ChunkSet {
    let grow = |group| spread(group) & chunks;
    // Starting with a few steps saves the branches that would be mispredicted.
    let mut group = grow(grow(grow(seeds & seeds.wrapping_neg())));
    while grow(group) != group {
        group = grow(grow(group));
    }
    group
}

/// A rectangle of the arena's chunks.
#[derive(Clone)]
pub(crate) struct ChunkRect {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl ChunkRect {
    /// The smallest that holds `chunks`, of which there are some, of the window at this corner.
    pub fn around((left, top): ChunkPosition, chunks: ChunkSet) -> ChunkRect {
        ChunkRect {
            columns: span(live_columns(chunks) << left),
            rows: span(live_bytes(chunks) << top),
        }
    }

    /// The chunks of the arena that have a cell within `margin` of `bounds`.
    pub fn near(bounds: Rect, margin: i64) -> ChunkRect {
        let chunk = |cell: i64| (cell >> 3).clamp(0, CHUNKS as i64) as usize;
        let (min, max) = (bounds.min(), bounds.max());
        ChunkRect {
            columns: chunk(min.0 - margin)..chunk(max.0 + margin + 8),
            rows: chunk(min.1 - margin)..chunk(max.1 + margin + 8),
        }
    }

    /// The columns, one bit each.
    pub fn column_bits(&self) -> u64 {
        ((1_u128 << self.columns.end) - (1 << self.columns.start)) as u64
    }
}

/// From the lowest to the highest of some `bits`.
pub(crate) fn span(bits: u64) -> Range<usize> {
    bits.trailing_zeros() as usize..64 - bits.leading_zeros() as usize
}

/// Some chunks of the arena, one bit each.
pub(crate) struct ChunkMap {
    pub rows: [u64; CHUNKS],
    /// The rows that are not empty.
    pub live_rows: u64,
    /// The columns that have been used since the map was last empty.
    pub used_columns: u64,
}

impl ChunkMap {
    pub const EMPTY: ChunkMap = ChunkMap {
        rows: [0; CHUNKS],
        live_rows: 0,
        used_columns: 0,
    };

    /// Adds the `chunks` of the window at this corner.
    #[inline(always)]
    pub fn add(&mut self, (left, top): ChunkPosition, chunks: ChunkSet) {
        let top = top.min(CHUNKS - 8);
        for (row, byte) in self.rows[top..top + 8].iter_mut().zip(chunks.to_le_bytes()) {
            *row |= u64::from(byte) << left;
        }
        self.used_columns |= live_columns(chunks) << left;
        self.live_rows |= live_bytes(chunks) << top;
    }

    pub fn add_rect(&mut self, rect: &ChunkRect) {
        for row in rect.rows.clone() {
            self.rows[row] |= rect.column_bits();
            self.live_rows |= 1 << row;
        }
        self.used_columns |= rect.column_bits();
    }

    /// Removes the first chunk and as many as fit in a window's interior with it, and returns that
    /// window's corner. No chunk may lie on the border of the arena.
    #[inline(always)]
    pub fn take_window(&mut self) -> Option<ChunkPosition> {
        let Some(first) = self.rows.get(self.live_rows.trailing_zeros() as usize) else {
            self.used_columns = 0;
            return None;
        };
        let in_reach = u64::MAX << first.trailing_zeros().saturating_sub(5);
        let top = (self.live_rows.trailing_zeros() as usize - 1).min(CHUNKS - 8);
        let rows = &mut self.rows[top + 1..top + 7];
        let columns = rows.iter().fold(0, |columns, row| columns | row);
        let left = ((columns & in_reach).trailing_zeros() as usize - 1).min(CHUNKS - 8);
        let mut emptied = 0;
        for row in rows.iter_mut().rev() {
            *row &= !(0x7e << left);
            emptied = 2 * emptied + u64::from(*row == 0);
        }
        self.live_rows &= !(emptied << (top + 1));
        Some((left, top))
    }
}
