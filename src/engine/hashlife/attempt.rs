//! One try at an advance, and how it is charged to the budget.

use super::state::HashLife;
use crate::budget::{Budget, Halt};
use crate::quadtree::{MOST_AT_ONCE, NodeId, Quadtree, Quarters};

/// Each node of a batch looks up as many as five others at once.
pub(super) const LARGEST_BATCH: usize = MOST_AT_ONCE / 5;
/// The work of finding one future, in passes over a tile.
const WORK_PER_FUTURE: u64 = 6;
/// The most futures to work out between two looks at the budget.
const LONGEST_STRETCH: usize = 2048;
/// The most nodes that working out one future makes, besides those that its children's make.
const NODES_PER_FUTURE: usize = 14;

/// One try at an advance, which lasts until it is done or halted.
pub(crate) struct Attempt<'a, 'b> {
    pub(super) life: &'a mut HashLife,
    budget: &'a mut Budget<'b>,
    /// The futures that are paid for and may be worked out before the next look at the budget.
    stretch: usize,
    /// The nodes that the recursion held when it was halted.
    pinned: Vec<NodeId>,
    /// Whether any future has been worked out.
    pub(super) got_further: bool,
    /// The bytes that the caller holds beside the tree, which count towards the cap.
    beside: usize,
    /// The most futures to work out side by side.
    pub(super) batch_size: usize,
    /// Room for the children of the nodes that a batch is about to look up.
    pub(super) families: [Quarters; 5 * LARGEST_BATCH],
}

/// Why an attempt stopped short, and what a collection must keep for the next to go on from there.
pub(crate) struct Interruption {
    pub halt: Halt,
    /// The nodes that the recursion held.
    pub pinned: Vec<NodeId>,
    /// Whether any future has been worked out.
    pub got_further: bool,
}

impl HashLife {
    /// Runs `job`, and takes its work off the budget. Nodes keep their numbers throughout.
    pub fn attempt<T>(
        &mut self,
        budget: &mut Budget,
        job: impl FnOnce(&mut Attempt) -> Result<T, Halt>,
    ) -> Result<T, Interruption> {
        let prepared = self.tree.branches.prepare(0, 1.0, budget);
        let mut attempt = Attempt::new(self, budget);
        let outcome = prepared.and_then(|()| job(&mut attempt));
        attempt.refund();
        outcome.map_err(|halt| Interruption {
            halt,
            pinned: attempt.pinned,
            got_further: attempt.got_further,
        })
    }
}

impl<'a, 'b> Attempt<'a, 'b> {
    fn new(life: &'a mut HashLife, budget: &'a mut Budget<'b>) -> Attempt<'a, 'b> {
        Attempt {
            // Each future in hand pins a dozen nodes, which a small cap has no room for.
            batch_size: (budget.memory >> 17).clamp(1, LARGEST_BATCH),
            families: [[NodeId::EMPTY; 4]; 5 * LARGEST_BATCH],
            life,
            budget,
            stretch: 0,
            pinned: Vec::new(),
            got_further: false,
            beside: 0,
        }
    }

    #[inline(always)]
    pub fn tree(&mut self) -> &mut Quadtree {
        &mut self.life.tree
    }

    /// Asks for `nodes` and their futures to be kept, on the way out of a halted recursion.
    pub fn pin(&mut self, nodes: &[NodeId]) {
        self.pinned.extend(nodes);
    }

    /// Says that the caller now holds `bytes` beside the tree, and fails if both pass the cap.
    pub fn hold_beside(&mut self, bytes: usize) -> Result<(), Halt> {
        self.beside = bytes;
        self.budget.check_memory(self.life.memory_with(0) + bytes)
    }

    /// Gives back the work that was paid for and not done.
    fn refund(&mut self) {
        let unused = std::mem::take(&mut self.stretch) as u64;
        self.budget.work = self.budget.work.saturating_add(unused * WORK_PER_FUTURE);
    }

    /// Polls, charges the budget and makes room for so many futures, of 14 new nodes each at most.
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
        let memory = life.memory_with(stretch * NODES_PER_FUTURE) + self.beside;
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
