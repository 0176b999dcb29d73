//! One try at a jump, and what outlasts it.

use super::flow::Flows;
use super::layers::Layers;
use super::table::Table;
use crate::FxHashMap;
use crate::budget::Halt;
use crate::engine::hashlife::Attempt;
use crate::engine::kernel::Kernel;

/// What StreamLife knows of a tree's nodes, beyond what HashLife does.
#[derive(Clone, Debug, Default)]
pub(super) struct Knowledge {
    pub flows: Flows,
    /// The futures of the layers that may meet, by the number of generations.
    pub futures: FxHashMap<u64, Table>,
    pub bytes_of_tables: usize,
}

impl Knowledge {
    pub fn memory(&self) -> usize {
        self.flows.memory() + self.futures.allocation_size() + self.bytes_of_tables
    }

    pub fn table(&mut self, generations: u64) -> &mut Table {
        self.futures.entry(generations).or_default()
    }
}

/// An [`Attempt`] on two layers.
pub(super) struct LayeredAttempt<'a, 'b, 'c> {
    pub plain: &'a mut Attempt<'b, 'c>,
    pub known: &'a mut Knowledge,
    pub kernel: &'a Kernel,
    /// The most nodes or pairs of them to work on side by side.
    pub batch_size: usize,
    /// The layers that the recursion held when it was halted, with their generations.
    pub pinned: Vec<(Layers, u64)>,
    /// Whether any flow or future has been worked out.
    pub got_further: bool,
}

impl LayeredAttempt<'_, '_, '_> {
    /// Polls, and charges for work that is worth so many of HashLife's futures.
    pub fn pay(&mut self, futures: usize) -> Result<(), Halt> {
        self.plain.hold_beside(self.known.memory())?;
        self.plain.pay(futures)
    }
}
