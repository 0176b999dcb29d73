//! One try at an advance, and how it is charged to the budget.

use super::state::HashLife;
use crate::budget::{Budget, Halt};
use crate::quadtree::{MOST_AT_ONCE, NodeId, Quarters};

/// Each node of a batch looks up as many as five others at once.
pub(super) const LARGEST_BATCH: usize = MOST_AT_ONCE / 5;
/// The work of finding one future, in passes over a tile.
const WORK_PER_FUTURE: u64 = 6;
/// The most futures to work out between two looks at the budget.
const LONGEST_STRETCH: usize = 2048;
/// The most nodes that working out one future makes, besides those that its children's make.
const NODES_PER_FUTURE: usize = 14;

/// One try at an advance, which lasts until it is done or halted.
pub(super) struct Attempt<'a, 'b> {
    pub life: &'a mut HashLife,
    budget: &'a mut Budget<'b>,
    /// The futures that are paid for and may be worked out before the next look at the budget.
    stretch: usize,
    /// The nodes that the recursion held when it was halted.
    pub pinned: Vec<NodeId>,
    /// Whether any future has been worked out.
    pub got_further: bool,
    /// The most futures to work out side by side.
    pub batch_size: usize,
    /// Room for the children of the nodes that a batch is about to look up.
    pub families: [Quarters; 5 * LARGEST_BATCH],
}

impl<'a, 'b> Attempt<'a, 'b> {
    pub fn new(life: &'a mut HashLife, budget: &'a mut Budget<'b>) -> Attempt<'a, 'b> {
        Attempt {
            // Each future in hand pins a dozen nodes, which a small cap has no room for.
            batch_size: (budget.memory >> 17).clamp(1, LARGEST_BATCH),
            families: [[NodeId::EMPTY; 4]; 5 * LARGEST_BATCH],
            life,
            budget,
            stretch: 0,
            pinned: Vec::new(),
            got_further: false,
        }
    }

    /// Fails if the tree and `bytes` more do not fit under the cap.
    pub fn check_memory_beside(&self, bytes: usize) -> Result<(), Halt> {
        self.budget.check_memory(self.life.memory_with(0) + bytes)
    }

    /// Gives back the work that was paid for and not done.
    pub fn refund(&mut self) {
        let unused = std::mem::take(&mut self.stretch) as u64;
        self.budget.work = self.budget.work.saturating_add(unused * WORK_PER_FUTURE);
    }

    #[inline(always)]
    pub fn pay(&mut self, futures: usize) -> Result<(), Halt> {
        while self.stretch < futures {
            self.extend_stretch()?;
        }
        self.stretch -= futures;
        Ok(())
    }

    /// Looks at the budget, and makes room for the next stretch of work.
    #[cold]
    fn extend_stretch(&mut self) -> Result<(), Halt> {
        let Attempt { life, budget, .. } = self;
        budget.poll()?;
        // Stretches start short, to keep small trees small.
        let affordable = (budget.work / WORK_PER_FUTURE).min(LONGEST_STRETCH as u64) as usize;
        let stretch = affordable.min(life.tree.len() / 64 + 8);
        if stretch == 0 {
            return Err(Halt::OutOfWork);
        }
        let memory = life.memory_with(stretch * NODES_PER_FUTURE);
        budget.check_memory(memory)?;
        let growth = (budget.memory as f64 / memory as f64).clamp(1.1, 8.0);
        life.tree
            .branches
            .prepare(stretch * NODES_PER_FUTURE, growth, budget)?;
        life.tree.leaves.prepare(stretch, growth, budget)?;
        budget.work -= stretch as u64 * WORK_PER_FUTURE;
        self.stretch += stretch;
        Ok(())
    }
}
