//! Sets of chunks as bit masks, within one window or within the whole arena.

use std::ops::Range;

use crate::Rect;

/// The side of the arena, in chunks.
pub(crate) const SIDE_IN_CHUNKS: usize = 64;

/// The column and the row of a chunk. A window's position is that of its top-left chunk.
pub(crate) type ChunkPosition = (usize, usize);

/// A set of one window's chunks. The chunk in column `x` and row `y` is bit `8 * y + x`.
pub(crate) type ChunkSet = u64;

/// The 6×6 chunks in the middle of a window.
pub(crate) const INTERIOR: ChunkSet = 0x007e_7e7e_7e7e_7e00;

/// Adds the eight neighbours of each of `chunks`, which must lie in the interior.
#[inline(always)]
pub(crate) fn with_neighbours(chunks: ChunkSet) -> ChunkSet {
    let wide = chunks | chunks << 1 | chunks >> 1;
    wide | wide << 8 | wide >> 8
}

/// One bit for each byte of `word` that is not 0.
#[inline(always)]
pub(crate) fn nonzero_bytes(word: u64) -> u64 {
    const LOW: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    // The sum sets the top bit of each byte whose low seven bits are not all 0. The product gathers
    // the eight top bits into the highest byte.
    ((((word & LOW) + LOW) | word) & !LOW).wrapping_mul(0x0002_0408_1020_4081) >> 56
}

/// One bit for each column of a window that holds any of `chunks`.
#[inline(always)]
fn live_columns(chunks: ChunkSet) -> u64 {
    [32, 16, 8]
        .iter()
        .fold(chunks, |rows, shift| rows | rows >> shift)
        & 0xff
}

/// The connected group of `chunks` that contains the lowest bit of `seeds`.
pub(crate) fn first_group(seeds: ChunkSet, chunks: ChunkSet) -> ChunkSet {
    let grow = |group| with_neighbours(group) & chunks;
    // Growing three times before the first test avoids branches that would be mispredicted.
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
    /// The smallest rectangle around `chunks`, a non-empty set in the window at `(left, top)`.
    pub fn around((left, top): ChunkPosition, chunks: ChunkSet) -> ChunkRect {
        ChunkRect {
            columns: span(live_columns(chunks) << left),
            rows: span(nonzero_bytes(chunks) << top),
        }
    }

    /// The chunks of the arena that have a cell within `margin` of `bounds`.
    pub fn near(bounds: Rect, margin: i64) -> ChunkRect {
        let chunk = |cell: i64| (cell >> 3).clamp(0, SIDE_IN_CHUNKS as i64) as usize;
        let (min, max) = (bounds.min(), bounds.max());
        ChunkRect {
            columns: chunk(min.0 - margin)..chunk(max.0 + margin + 8),
            rows: chunk(min.1 - margin)..chunk(max.1 + margin + 8),
        }
    }

    /// A mask with one bit for each column of the rectangle.
    pub fn column_bits(&self) -> u64 {
        ((1_u128 << self.columns.end) - (1 << self.columns.start)) as u64
    }
}

/// The range of indices from the lowest set bit of `bits` to the highest.
pub(crate) fn span(bits: u64) -> Range<usize> {
    bits.trailing_zeros() as usize..64 - bits.leading_zeros() as usize
}

/// A set of chunks of the whole arena. The chunk in column `x` and row `y` is bit `x` of `rows[y]`.
pub(crate) struct ChunkMap {
    pub rows: [u64; SIDE_IN_CHUNKS],
    /// One bit for each row that is not empty.
    pub live_rows: u64,
    /// One bit for each column that has held a chunk since the map was last empty.
    pub used_columns: u64,
}

impl ChunkMap {
    pub const EMPTY: ChunkMap = ChunkMap {
        rows: [0; SIDE_IN_CHUNKS],
        live_rows: 0,
        used_columns: 0,
    };

    /// Adds the `chunks` of the window at `(left, top)`.
    #[inline(always)]
    pub fn add(&mut self, (left, top): ChunkPosition, chunks: ChunkSet) {
        let top = top.min(SIDE_IN_CHUNKS - 8);
        for (row, byte) in self.rows[top..top + 8].iter_mut().zip(chunks.to_le_bytes()) {
            *row |= u64::from(byte) << left;
        }
        self.used_columns |= live_columns(chunks) << left;
        self.live_rows |= nonzero_bytes(chunks) << top;
    }

    pub fn add_rect(&mut self, rect: &ChunkRect) {
        for row in rect.rows.clone() {
            self.rows[row] |= rect.column_bits();
            self.live_rows |= 1 << row;
        }
        self.used_columns |= rect.column_bits();
    }

    /// Places a window so that its interior covers the first chunk in row order, removes all chunks
    /// in that interior, and returns the window's position.
    ///
    /// The map must hold no chunk on the border of the arena.
    #[inline(always)]
    pub fn take_window(&mut self) -> Option<ChunkPosition> {
        let Some(first) = self.rows.get(self.live_rows.trailing_zeros() as usize) else {
            self.used_columns = 0;
            return None;
        };
        // The interior is six chunks wide, so it can start up to five columns left of the first
        // chunk.
        let in_reach = u64::MAX << first.trailing_zeros().saturating_sub(5);
        let top = (self.live_rows.trailing_zeros() as usize - 1).min(SIDE_IN_CHUNKS - 8);
        let rows = &mut self.rows[top + 1..top + 7];
        let columns = rows.iter().fold(0, |columns, row| columns | row);
        let left = ((columns & in_reach).trailing_zeros() as usize - 1).min(SIDE_IN_CHUNKS - 8);
        let mut emptied = 0;
        for row in rows.iter_mut().rev() {
            *row &= !(0x7e << left);
            emptied = 2 * emptied + u64::from(*row == 0);
        }
        self.live_rows &= !(emptied << (top + 1));
        Some((left, top))
    }
}
