//! The form in which cells pass into, out of and between the engines.

use crate::geometry::Run;
use crate::{Cell, Rect};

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

    /// The columns that hold a live cell.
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

    /// The live cell that lies farthest along a diagonal.
    pub fn outermost(&self, east: bool, south: bool) -> Option<Cell> {
        let rows = (0..).zip(self.rows).filter(|&(_, row)| row != 0);
        let ends = rows.map(|(y, row)| {
            (
                if east {
                    row.ilog2()
                } else {
                    row.trailing_zeros()
                },
                y,
            )
        });
        let along = |place: u32, forward: bool| if forward { place } else { 32 - place };
        let (x, y) = ends.max_by_key(|&(x, y)| along(x, east) + along(y, south))?;
        Some(self.cell(x, y))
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

    /// The 32 cells of the plane's row `y` that start at `x`.
    pub fn bits_at(&self, x: i128, y: i128) -> u32 {
        let row = usize::try_from(y - self.top).ok();
        let bits = row.and_then(|row| self.rows.get(row)).map_or(0, |&row| row);
        let shift = (x - self.left).clamp(-32, 32) as i32;
        (u64::from(bits) << 32)
            .checked_shr((32 + shift) as u32)
            .unwrap_or(0) as u32
    }

    /// The live cells, in row order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let (mut rows, mut y, mut bits) = (self.live_rows(), 0, 0_u32);
        std::iter::from_fn(move || {
            if bits == 0 {
                y = rows.trailing_zeros();
                bits = *self.rows.get(y as usize)?;
                rows &= rows - 1;
            }
            let x = bits.trailing_zeros();
            bits &= bits - 1;
            Some(self.cell(x, y))
        })
    }

    /// The longest runs, in row order, of blocks that share their top and go from left to right.
    pub fn runs(strip: Vec<Block>) -> impl Iterator<Item = Run> {
        (0..32).flat_map(move |y| {
            let mut runs: Vec<Run> = Vec::new();
            for block in &strip {
                let mut bits = block.rows[y as usize];
                while bits != 0 {
                    let start = bits.trailing_zeros();
                    let end = start + (bits >> start).trailing_ones() - 1;
                    bits &= u32::MAX << end << 1;
                    let ((first, y), (last, _)) = (block.cell(start, y), block.cell(end, y));
                    match runs.last_mut() {
                        Some(run) if run.last + 1 == first => run.last = last,
                        _ => runs.push(Run { y, first, last }),
                    }
                }
            }
            runs
        })
    }
}

/// Of 32 positions that begin at `start`, those from `first` to `last`, one bit each.
pub(super) fn bits_between(start: i128, first: i64, last: i64) -> u32 {
    let below = |end: i128| ((1_u64 << (end - start).clamp(0, 32)) - 1) as u32;
    below(i128::from(last) + 1) & !below(first.into())
}
