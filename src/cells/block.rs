//! The 32×32 bitmaps in which cells move into, out of and between the engines.

use crate::base::bits::set_bits;
use crate::base::geometry::Run;
use crate::rule::Isometry;
use crate::{Cell, Rect, Transform};

/// What incoming live cells do to the cells at the same positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edit {
    Add,
    Remove,
    Flip,
}

impl Edit {
    #[inline(always)]
    pub fn apply(self, old: u32, incoming: u32) -> u32 {
        match self {
            Edit::Add => old | incoming,
            Edit::Remove => old & !incoming,
            Edit::Flip => old ^ incoming,
        }
    }
}

/// A 32×32 bitmap placed on the plane. Bit 0 of a row is its leftmost cell.
///
/// The corner may lie off the `i64` plane, but the live cells do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Block {
    pub left: i128,
    pub top: i128,
    pub rows: [u32; 32],
}

impl Block {
    /// The block that holds just `cell`.
    pub fn of_cell((x, y): Cell) -> Block {
        let mut rows = [0; 32];
        rows[0] = 1;
        let (left, top) = (x.into(), y.into());
        Block { left, top, rows }
    }

    pub fn is_empty(&self) -> bool {
        self.columns() == 0
    }

    /// The columns that hold a live cell, one bit each.
    fn columns(&self) -> u32 {
        self.rows.iter().fold(0, |columns, row| columns | row)
    }

    /// The rows that hold a live cell, one bit each.
    fn live_rows(&self) -> u32 {
        let rows = self.rows.iter().enumerate();
        rows.fold(0, |live, (y, &row)| live | u32::from(row != 0) << y)
    }

    fn cell(&self, column: u32, row: u32) -> Cell {
        let (x, y) = (self.left + i128::from(column), self.top + i128::from(row));
        (x as i64, y as i64)
    }

    pub fn bounds(&self) -> Option<Rect> {
        let (columns, rows) = (self.columns(), self.live_rows());
        let last = self.cell(columns.checked_ilog2()?, rows.checked_ilog2()?);
        let first = self.cell(columns.trailing_zeros(), rows.trailing_zeros());
        Some(Rect::new(first, last))
    }

    /// The live cell that lies farthest in the given diagonal direction.
    pub fn outermost(&self, east: bool, south: bool) -> Option<Cell> {
        // Shifting each row by one more than the last lines up the diagonals, so that the union of
        // the rows has one bit for each diagonal.
        let shift = |y: usize| if east == south { y } else { 31 - y };
        let mut diagonals = 0_u64;
        for y in 0..32 {
            diagonals |= u64::from(self.rows[y]) << shift(y);
        }
        let highest = diagonals.checked_ilog2()?;
        let diagonal = if east {
            highest
        } else {
            diagonals.trailing_zeros()
        };
        let y = (0..32).find(|&y| u64::from(self.rows[y]) << shift(y) >> diagonal & 1 != 0)?;
        Some(self.cell(diagonal - shift(y) as u32, y as u32))
    }

    /// Kills the cells outside `rect`.
    pub fn clipped(mut self, rect: Rect) -> Block {
        let columns = bits_between(self.left, rect.min().0, rect.max().0);
        let rows = bits_between(self.top, rect.min().1, rect.max().1);
        if columns & rows != u32::MAX {
            for (y, row) in self.rows.iter_mut().enumerate() {
                *row &= if rows >> y & 1 != 0 { columns } else { 0 };
            }
        }
        self
    }

    /// The block moved by `isometry`. Its live cells must stay on the plane.
    pub fn moved(&self, isometry: Isometry) -> Block {
        let corner = isometry.map((self.left, self.top));
        let opposite = isometry.map((self.left + 31, self.top + 31));
        Block {
            left: corner.0.min(opposite.0),
            top: corner.1.min(opposite.1),
            rows: transform_square(self.rows, isometry.transform),
        }
    }

    /// The live cells, in row order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let (mut rows, mut y, mut columns) = (set_bits(self.live_rows()), 0, set_bits(0_u32));
        std::iter::from_fn(move || {
            loop {
                if let Some(x) = columns.next() {
                    return Some(self.cell(x as u32, y as u32));
                }
                y = rows.next()?;
                columns = set_bits(self.rows[y]);
            }
        })
    }

    /// The runs of live cells in one row, from left to right.
    #[inline]
    pub fn runs_in_row(&self, row: u32) -> impl Iterator<Item = Run> + use<> {
        let (mut bits, (left, y)) = (self.rows[row as usize], self.cell(0, row));
        std::iter::from_fn(move || {
            let start = (bits != 0).then(|| bits.trailing_zeros())?;
            let end = start + (bits >> start).trailing_ones() - 1;
            bits &= u32::MAX << end << 1;
            // `left` has wrapped if the corner is off the plane. The wrapping sum is then still
            // correct.
            let (first, last) = (
                left.wrapping_add(start.into()),
                left.wrapping_add(end.into()),
            );
            Some(Run { y, first, last })
        })
    }

    /// The maximal runs, in row order, of a strip of blocks that have the same `top` and are sorted
    /// from left to right.
    pub fn runs(strip: Vec<Block>) -> impl Iterator<Item = Run> {
        Block::runs_of_strips(std::iter::once(strip))
    }

    /// The [runs](Block::runs) of each of `strips` in turn.
    pub fn runs_of_strips(
        mut strips: impl Iterator<Item = Vec<Block>>,
    ) -> impl Iterator<Item = Run> {
        let (mut strip, mut row, mut runs, mut taken) = (Vec::new(), 32, Vec::new(), 0);
        std::iter::from_fn(move || {
            while taken == runs.len() {
                if row == 32 {
                    // Free the finished strip before the next one is built.
                    drop(std::mem::take(&mut strip));
                    (strip, row) = (strips.next()?, 0);
                }
                list_runs(&strip, row, &mut runs);
                (row, taken) = (row + 1, 0);
            }
            taken += 1;
            Some(runs[taken - 1])
        })
    }
}

/// Replaces `runs` with the maximal runs in one row of a strip of blocks.
#[inline(never)]
fn list_runs(strip: &[Block], row: u32, runs: &mut Vec<Run>) {
    runs.clear();
    for block in strip {
        for next in block.runs_in_row(row) {
            match runs.last_mut() {
                Some(run) if run.is_continued_by(next) => run.last = next.last,
                _ => runs.push(next),
            }
        }
    }
}

/// A mask in which bit n is set if `start + n` lies in `first..=last`.
pub(crate) fn bits_between(start: i128, first: i64, last: i64) -> u32 {
    let below = |end: i128| ((1_u64 << (end - start).clamp(0, 32)) - 1) as u32;
    below(i128::from(last) + 1) & !below(first.into())
}

/// Rotates or reflects a square bitmap within its own bounds. `SIDE` is a power of two up to 32.
#[inline]
pub(crate) fn transform_square<const SIDE: usize>(
    mut rows: [u32; SIDE],
    transform: Transform,
) -> [u32; SIDE] {
    // Every transform is an optional swap of the axes followed by optional negations. The image of
    // (1, 2) shows which of them apply.
    let (x, y) = transform.map((1_i8, 2));
    if x.abs() == 2 {
        // Transpose, by swapping the two off-diagonal quarters of ever smaller squares.
        for half in (0..SIDE.ilog2()).rev().map(|power| 1 << power) {
            let left_halves = u32::MAX / ((1 << half) + 1);
            for upper in (0..SIDE).filter(|row| row & half == 0) {
                let differing = (rows[upper] >> half ^ rows[upper + half]) & left_halves;
                rows[upper] ^= differing << half;
                rows[upper + half] ^= differing;
            }
        }
    }
    if x < 0 {
        for row in &mut rows {
            *row = row.reverse_bits() >> (32 - SIDE);
        }
    }
    if y < 0 {
        rows.reverse();
    }
    rows
}
