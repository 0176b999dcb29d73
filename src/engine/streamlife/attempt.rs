//! One try at a jump, and what outlasts it.

use super::flow::Flows;
use super::layers::Layers;
use super::results::Results;
use super::scratch::BottomScratch;
use crate::base::budget::Halt;
use crate::engine::hashlife::{Attempt, Step};
use crate::engine::kernel::Kernel;

/// The time that a growing table takes between two polls, in HashLife's results.
const RESULTS_PER_PIECE: usize = 16;

/// What StreamLife knows of a tree's nodes, beyond what HashLife does.
#[derive(Clone, Debug, Default)]
pub(super) struct Knowledge {
    pub flows: Flows,
    pub results: Results,
}

impl Knowledge {
    pub fn memory(&self) -> usize {
        self.flows.memory() + self.results.memory()
    }
}

/// What the tries at one jump have done.
#[derive(Clone, Debug, Default)]
pub(super) struct Record {
    /// The squares that the last try held when it was halted.
    pub pinned: Vec<(Layers, Step)>,
    /// Whether the last try worked out any flow or result.
    pub got_further: bool,
    /// The new squares that they have worked out.
    pub squares: u64,
    /// Those among them whose layers both had cells, and were stepped apart.
    pub skips: u64,
}

/// An [`Attempt`] on two layers.
pub(super) struct LayeredAttempt<'a, 'b, 'c> {
    pub plain: &'a mut Attempt<'b, 'c>,
    pub known: &'a mut Knowledge,
    pub kernel: &'a Kernel,
    /// The most squares to work out side by side.
    pub batch_size: usize,
    pub record: &'a mut Record,
    pub bottom: BottomScratch,
}

impl LayeredAttempt<'_, '_, '_> {
    /// Polls, and charges for work that is worth so many of HashLife's results.
    pub fn pay(&mut self, results: usize) -> Result<(), Halt> {
        self.plain.hold_beside(self.known.memory())?;
        self.plain.pay(results)
    }

    /// Adds to what is known, with the poll for a table to call while it grows by some bytes.
    #[inline(always)]
    pub fn learn(
        &mut self,
        add: impl FnOnce(&mut Knowledge, &mut dyn FnMut(usize) -> Result<(), Halt>) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let held = self.known.memory();
        add(self.known, &mut |growth| {
            self.plain.hold_beside(held.saturating_add(growth))?;
            self.plain.pay(RESULTS_PER_PIECE)
        })?;
        self.record.got_further = true;
        Ok(())
    }
}
