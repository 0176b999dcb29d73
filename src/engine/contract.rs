//! The interface that every engine implements.

use crate::base::budget::{Budget, Halt};
use crate::cells::block::{Block, Edit};
use crate::cells::{CellSink, Cells};
use crate::{Cell, Result, Rule};

/// The generations that one call to an engine covered, and the work that they took.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stride {
    pub generations: u64,
    /// In the units of [`Budget::work`].
    pub work: u64,
}

/// A pattern in one engine's own form.
///
/// An engine knows nothing of the edge of `i64` or of generation numbers. Its caller advances it
/// only as far as keeps every live cell on the plane, and only with every live cell on the grid.
pub(crate) trait Stepper: CellSink {
    fn cells(&self) -> &dyn Cells;

    /// The bytes that the engine holds.
    fn memory(&self) -> usize;

    /// Frees caches and spare capacity, if the engine holds more than `memory` bytes.
    fn trim_to(&mut self, _memory: usize) {}

    fn set_rule(&mut self, rule: Rule) -> Result<()>;

    /// Advances by at least one generation and at most `max_generations`, and polls at least every
    /// few milliseconds. If it is halted, the cells are as they were.
    fn advance(&mut self, max_generations: u64, budget: &mut Budget) -> Result<Stride, Halt>;

    fn flip(&mut self, cell: Cell) {
        Budget::unlimited(|budget| self.apply_blocks(Edit::Flip, &[Block::of_cell(cell)], budget));
    }
}
