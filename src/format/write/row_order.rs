//! A pattern's runs of live cells in row order, in little memory and with a poll every few
//! milliseconds.
//!
//! Most holders of cells can list their runs directly. A `Board` is a hash set, which has no order,
//! and a sorted copy of a large one would nearly double its memory. Such a board is scanned several
//! times, and each scan selects and sorts the next batch of cells.

use crate::base::budget::{Budget, Halt};
use crate::base::geometry::Run;
use crate::base::sort::{row_order, sort_in_row_order};
use crate::cells::{Cells, Lazy};
use crate::{Board, Cell};

/// The most cells that are sorted without a poll. They take about 10 ms and 4 MiB.
const MAX_CELLS_PER_SORT: usize = 1 << 18;

pub enum RunsInRowOrder<'a> {
    Direct(Lazy<'a, Run>),
    Batched(SortedBatches<'a>),
}

impl<'a> RunsInRowOrder<'a> {
    pub fn new(cells: &'a dyn Cells, budget: &Budget) -> RunsInRowOrder<'a> {
        match cells.as_board() {
            Some(board) if board.population() > MAX_CELLS_PER_SORT => {
                // A batch of an eighth of the cells adds about a tenth to the board's memory, and
                // keeps the number of scans small.
                let capacity = (budget.memory / size_of::<Cell>())
                    .max(board.population() / 8)
                    .max(MAX_CELLS_PER_SORT);
                RunsInRowOrder::Batched(SortedBatches {
                    board,
                    batch: Vec::new(),
                    capacity,
                    consumed: 0,
                    is_last_batch: false,
                })
            }
            _ => RunsInRowOrder::Direct(cells.runs()),
        }
    }

    #[inline]
    pub fn next(&mut self, budget: &mut Budget) -> Result<Option<Run>, Halt> {
        match self {
            RunsInRowOrder::Direct(runs) => Ok(runs.next()),
            RunsInRowOrder::Batched(batches) => batches.next_run(budget),
        }
    }
}

pub struct SortedBatches<'a> {
    board: &'a Board,
    batch: Vec<Cell>,
    /// The most cells that `batch` may hold.
    capacity: usize,
    /// How many cells of `batch` have gone into runs.
    consumed: usize,
    is_last_batch: bool,
}

impl SortedBatches<'_> {
    /// Joins the next adjacent cells into a run, which may continue from one batch into the next.
    #[inline]
    fn next_run(&mut self, budget: &mut Budget) -> Result<Option<Run>, Halt> {
        let Some((first, y)) = self.peek(budget)? else {
            return Ok(None);
        };
        let mut last = first;
        loop {
            self.consumed += 1;
            match self.peek(budget)? {
                Some((x, row)) if row == y && x - 1 == last => last = x,
                _ => return Ok(Some(Run { y, first, last })),
            }
        }
    }

    /// The first cell that has not been consumed.
    #[inline]
    fn peek(&mut self, budget: &mut Budget) -> Result<Option<Cell>, Halt> {
        if self.consumed >= self.batch.len() && !self.is_last_batch {
            self.load_next_batch(budget)?;
        }
        Ok(self.batch.get(self.consumed).copied())
    }

    /// Replaces the batch with the cells that follow it in row order, sorted.
    #[inline(never)]
    fn load_next_batch(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        let (batch, capacity) = (&mut self.batch, self.capacity);
        // The new batch is all the cells strictly between these two bounds.
        let (after, mut before) = (batch.last().copied().map(row_order), None);
        batch.clear();
        for (index, cell) in self.board.iter().enumerate() {
            let key = row_order(cell);
            if Some(key) > after && before.is_none_or(|before| key < before) {
                batch.push(cell);
                if batch.len() == capacity {
                    // Leave the last quarter for a later batch, and lower the bound to match.
                    let kept = capacity / 4 * 3;
                    before = Some(row_order(*partition_at(batch, kept).1));
                    batch.truncate(kept);
                }
            }
            budget.poll_at(index)?;
        }
        (self.consumed, self.is_last_batch) = (0, before.is_none());
        sort_with_polls(batch, budget)
    }
}

fn sort_with_polls(cells: &mut [Cell], budget: &mut Budget) -> Result<(), Halt> {
    budget.poll()?;
    if cells.len() <= MAX_CELLS_PER_SORT {
        sort_in_row_order(cells);
        return Ok(());
    }
    let (lower, _, upper) = partition_at(cells, cells.len() / 2);
    sort_with_polls(lower, budget)?;
    sort_with_polls(upper, budget)
}

/// Puts the cell that has this `index` in row order in its place. Returns the cells before it, the
/// cell itself, and those after it.
fn partition_at(cells: &mut [Cell], index: usize) -> (&mut [Cell], &mut Cell, &mut [Cell]) {
    cells.select_nth_unstable_by_key(index, |&cell| row_order(cell))
}
