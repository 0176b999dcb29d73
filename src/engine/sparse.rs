//! The hash set's own step as an engine.

use super::contract::{Stepper, Stride};
use crate::base::budget::{Budget, Halt};
use crate::cells::Cells;
use crate::{Board, Cell, Error, Result, Rule};

/// The cells to count between two looks at the budget, in some 50 µs.
const BETWEEN_POLLS: usize = 1024;
/// Counting a cell takes about as long as this many passes over a tile.
const WORK_PER_CELL: u64 = 2;

/// The board's own generation is not kept up.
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

    fn advance(&mut self, _most: u64, budget: &mut Budget) -> Result<Stride, Halt> {
        let (mut counted, mut verdict) = (0, Ok(()));
        self.set_generation(0);
        // The caller has checked the grid and the edge of the plane, so only a halt fails the step.
        _ = self.step_polling(|board| {
            if counted % BETWEEN_POLLS == 0 {
                let peak = board.peak_memory(BETWEEN_POLLS.min(board.population()));
                verdict = budget.check_memory(peak).and_then(|()| budget.poll());
            }
            counted += 1;
            verdict.map_err(Error::from)
        });
        let work = WORK_PER_CELL * counted as u64;
        verdict.map(|()| Stride {
            generations: 1,
            work,
        })
    }

    fn flip(&mut self, cell: Cell) {
        self.toggle(cell);
    }
}
