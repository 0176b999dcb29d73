//! A tree, and all that is known of its results under one rule.

use super::jumps::JumpLengths;
use super::near::NODE;
use super::scratch::Scratch;
use crate::base::budget::{Budget, Halt};
use crate::cells::quadtree::{Branch, Interned, Keep, Marks, NodeId, Quadtree, Store};
use crate::engine::kernel::Kernel;
use crate::{FxHashSet, Limits};

/// Uses of results are noted once a collection is in sight: when the tree would not fit this many times
/// under the cap.
const NOTING_HEADROOM: f64 = 3.0;
/// The newest of so many branches is young.
const YOUNG_SHARE: usize = 8;

/// A pattern as a quadtree, with all the results that are known so far.
#[derive(Clone, Debug)]
pub(crate) struct HashLife {
    pub tree: Quadtree,
    pub kernel: Kernel,
    /// See [`near`](super::near).
    pub(super) short_results: Store<Branch>,
    pub(super) jumps: JumpLengths,
    /// For each thread that has worked on it.
    pub(super) scratch: Vec<Scratch>,
    /// A use of an earlier branch's result is noted, for the next collection. Nearly every result is
    /// used again at once, by its neighbours, so only a later use says that it will be wanted.
    pub(super) first_young: NodeId,
    was_collection_cancelled: bool,
    /// The new leaves for each result of the latest jump, or 0 if that was too small to tell.
    pub novelty: f64,
}

impl HashLife {
    /// `tree` must hold no results under another rule.
    pub fn new(tree: Quadtree, kernel: Kernel) -> HashLife {
        HashLife {
            tree,
            kernel,
            short_results: Store::new(),
            jumps: JumpLengths::default(),
            scratch: Vec::new(),
            first_young: NodeId::EMPTY,
            was_collection_cancelled: false,
            novelty: 0.0,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let scratch: usize = self.scratch.iter().map(Scratch::memory).sum();
        self.tree.memory() + self.short_results.memory() + scratch
    }

    /// Collects garbage. A cancelled collection loses its work, so the next one cannot be cancelled:
    /// otherwise a game that cancels in every frame would never get past it.
    pub fn collect(
        &mut self,
        pinned: Vec<NodeId>,
        keep: Keep,
        budget: &mut Budget,
    ) -> Result<Marks, Halt> {
        let outcome = if self.was_collection_cancelled {
            let unwatched = &mut Budget::new(Limits::default()).with_threads(budget.threads);
            self.try_collect(pinned, keep, unwatched)
        } else {
            self.try_collect(pinned, keep, budget)
        };
        self.was_collection_cancelled = outcome.is_err();
        outcome
    }

    /// Only the short results of `pinned` nodes stay: the others are quick to work out again.
    fn try_collect(
        &mut self,
        mut pinned: Vec<NodeId>,
        keep: Keep,
        budget: &mut Budget,
    ) -> Result<Marks, Halt> {
        let wanted: FxHashSet<NodeId> = pinned.iter().copied().collect();
        let mut near = Vec::new();
        for (index, entry) in self.short_results.items().iter().enumerate() {
            if wanted.contains(&entry.key()[NODE]) && entry.result().is_known() {
                near.push((entry.key(), entry.result()));
            }
            budget.poll_at(index)?;
        }
        pinned.extend(near.iter().map(|&(_, centre)| centre));
        let marks = self.tree.collect(&pinned, keep, budget)?;
        self.short_results.truncate(1);
        (self.scratch, self.first_young) = (Vec::new(), NodeId::EMPTY);
        for (mut key, centre) in near {
            key[NODE] = marks.renumber(key[NODE]);
            let index = self.short_results.intern(&key) as usize;
            (self.short_results.get(index)).set_result(marks.renumber(centre));
        }
        Ok(marks)
    }

    /// About 0.2 ms of work, but less on a small tree, whose room is soon used up.
    #[inline(always)]
    pub(super) fn results_between_polls(&self) -> usize {
        (self.tree.branches.items().len() / 64 + 8).min(1024)
    }

    /// Whether every store has its table.
    #[inline]
    pub(super) fn is_indexed(&self) -> bool {
        self.tree.branches.is_indexed()
            && self.tree.leaves.is_indexed()
            && self.short_results.is_indexed()
    }

    /// Makes room for a round of work on so many `threads`, if that and `beside` fit under the cap.
    pub(super) fn make_room(
        &mut self,
        beside: usize,
        threads: usize,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let elsewhere = self.bytes().saturating_add(beside);
        let (tree, near) = (&mut self.tree, &mut self.short_results);
        let (branches, leaves) = (&mut tree.branches, &mut tree.leaves);
        let elsewhere = elsewhere - branches.memory() - leaves.memory() - near.memory();
        // Close to the cap, the rounds get shorter.
        let plan = [1, 4, 16].into_iter().find_map(|fraction| {
            let more = |len| round_length(len, threads) / fraction;
            let rooms = [
                branches.room_for(more(branches.len())),
                leaves.room_for(more(leaves.len())),
                near.room_for(more(near.len())),
            ];
            let memory = elsewhere
                .checked_add(branches.memory_with(rooms[0])?)?
                .checked_add(leaves.memory_with(rooms[1])?)?
                .checked_add(near.memory_with(rooms[2])?)?;
            (memory <= budget.memory).then_some((rooms, memory))
        });
        let (rooms, memory) = plan.ok_or(budget.out_of_memory())?;
        let headroom = budget.memory as f64 / memory as f64;
        if headroom < NOTING_HEADROOM {
            self.first_young = NodeId((branches.len() - branches.len() / YOUNG_SHARE) as u32);
        }
        branches.make_room(rooms[0], headroom, budget)?;
        leaves.make_room(rooms[1], headroom, budget)?;
        near.make_room(rooms[2], headroom, budget)
    }
}

/// The items to add to a store of `len` before making room again.
///
/// Room is cleared in advance, so too much of it wastes memory and cache. But each time that several
/// threads run out of it, they must stop and start the recursion afresh, which takes up to a millisecond.
fn round_length(len: usize, threads: usize) -> usize {
    match threads {
        1 => (len / 8 + 256).min(1 << 13),
        _ => (len / 2 + 256).min(len / 8 + (threads << 16)),
    }
}
