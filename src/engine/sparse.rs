//! The hash set's own step as an engine.

use super::contract::{Stepper, Stride};
use crate::base::budget::{Budget, Halt};
use crate::cells::Cells;
use crate::{Board, Cell, Error, Result, Rule};

/// The cells to count between two polls of the budget, which takes some 50 µs.
const CELLS_PER_POLL: usize = 1024;
/// Counting a cell takes about as long as this many passes over a tile.
const WORK_PER_CELL: u64 = 2;

/// The board's own generation number is not updated, since the simulation keeps its own.
impl Stepper for Board {
    fn cells(&self) -> &dyn Cells {
        self
    }

    fn memory(&self) -> usize {
        self.memory()
    }

    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        self.set_rule(rule)
    }

    fn advance(&mut self, _max_generations: u64, budget: &mut Budget) -> Result<Stride, Halt> {
        let work = WORK_PER_CELL * (self.population() as u64 + 1);
        let mut outcome = Ok(());
        // The caller has checked the grid and the edge of the plane, so only a halt can fail the
        // step.
        let stepped = self.step_in_parts(CELLS_PER_POLL, &mut |board| {
            let peak = board.peak_memory(CELLS_PER_POLL.min(board.population()));
            outcome = budget.check_memory(peak).and_then(|()| budget.poll());
            outcome.map_err(Error::from)
        });
        debug_assert_eq!(stepped.is_ok(), outcome.is_ok());
        outcome.map(|()| Stride {
            generations: 1,
            work,
        })
    }

    fn flip(&mut self, cell: Cell) {
        self.toggle(cell);
    }
}
