//! HashLife's data: the tree, its memoised results under one rule, and the management of their
//! memory.

use super::jumps::JumpLengths;

use super::scratch::WorkerScratch;
use crate::base::budget::{Budget, Halt};
use crate::cells::quadtree::{Branch, Interned, Keep, Marks, NodeId, Quadtree, Quarters, Store};
use crate::engine::kernel::Kernel;
use crate::{FxHashSet, Limits};

/// Reused results are flagged only when a collection is near: when the memory in use would not fit
/// under the cap this many times over.
const MAX_HEADROOM_FOR_FLAGGING: f64 = 3.0;
/// The newest eighth of the branches count as young.
const YOUNG_DIVISOR: usize = 8;

/// A pattern as a quadtree, with all the results that are known so far.
#[derive(Clone, Debug)]
pub(crate) struct HashLife {
    pub tree: Quadtree,
    pub kernel: Kernel,
    /// The short results, keyed by [`short_key`]. Storing them as branches lets one recursion
    /// claim, share and memoise both kinds of result.
    pub(super) short_results: Store<Branch>,
    pub(super) jumps: JumpLengths,
    /// One for each thread that has worked on the tree.
    pub(super) scratch: Vec<WorkerScratch>,
    /// Using the result of a branch older than this flags it as reused, for the next collection.
    /// Nearly every result is used again at once by its neighbours, so only a later use shows that
    /// it is worth keeping. [`NodeId::EMPTY`] turns the flagging off.
    pub(super) first_young: NodeId,
    was_collection_cancelled: bool,
    /// The new leaves per computed result in the latest jump, or 0 if the jump was too small to
    /// tell. A high value means that the pattern is chaotic.
    pub novelty: f64,
    /// The number of leaves when the latest jump started.
    pub(super) leaves_before_jump: usize,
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
            leaves_before_jump: 0,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let scratch: usize = self.scratch.iter().map(WorkerScratch::memory).sum();
        self.tree.memory() + self.short_results.memory() + scratch
    }

    /// Collects garbage. A cancelled collection loses its work, so the next one ignores
    /// cancellation. Otherwise a caller that cancels in every frame would never get past the
    /// collection.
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

    /// Keeps only the short results of `pinned` nodes, since the others are quick to recompute.
    fn try_collect(
        &mut self,
        mut pinned: Vec<NodeId>,
        keep: Keep,
        budget: &mut Budget,
    ) -> Result<Marks, Halt> {
        let mut wanted = FxHashSet::default();
        for &node in &pinned {
            wanted.insert(node);
        }
        let mut short = Vec::new();
        for (index, entry) in self.short_results.items().iter().enumerate() {
            if wanted.contains(&entry.key()[SHORT_KEY_NODE]) && entry.result().is_known() {
                short.push((entry.key(), entry.result()));
                pinned.push(entry.result());
            }
            budget.poll_at(index)?;
        }

        let marks = self.tree.collect(&pinned, keep, budget)?;
        self.short_results.truncate(1);
        (self.scratch, self.first_young) = (Vec::new(), NodeId::EMPTY);
        for (mut key, centre) in short {
            key[SHORT_KEY_NODE] = marks.renumber(key[SHORT_KEY_NODE]);
            let index = self.short_results.intern(&key) as usize;
            (self.short_results.get(index)).set_result(marks.renumber(centre));
        }
        Ok(marks)
    }

    /// The number of results to compute between two polls: about 0.2 ms of work. It is lower on a
    /// small tree, whose stores fill up soon.
    #[inline(always)]
    pub(super) fn results_per_poll(&self) -> usize {
        (self.tree.branches.items().len() / 64 + 8).min(1024)
    }

    /// Whether the hash table of every store is complete.
    #[inline]
    pub(super) fn is_indexed(&self) -> bool {
        self.tree.branches.is_indexed()
            && self.tree.leaves.is_indexed()
            && self.short_results.is_indexed()
    }

    /// Grows the stores for a round of work on this many `threads`. Fails if they would not fit
    /// under the cap together with the caller's `extra_bytes`.
    pub(super) fn reserve(
        &mut self,
        extra_bytes: usize,
        threads: usize,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let elsewhere = self.bytes().saturating_add(extra_bytes);
        let (tree, short) = (&mut self.tree, &mut self.short_results);
        let (branches, leaves) = (&mut tree.branches, &mut tree.leaves);
        let elsewhere = elsewhere - branches.memory() - leaves.memory() - short.memory();
        // Close to the cap, settle for a quarter or a sixteenth of the usual growth.
        let plan = [1, 4, 16].into_iter().find_map(|divisor| {
            let more = |len| growth_per_round(len, threads) / divisor;
            let sizes = [
                branches.size_for(more(branches.len())),
                leaves.size_for(more(leaves.len())),
                short.size_for(more(short.len())),
            ];
            let memory = elsewhere
                .checked_add(branches.memory_with(sizes[0])?)?
                .checked_add(leaves.memory_with(sizes[1])?)?
                .checked_add(short.memory_with(sizes[2])?)?;
            (memory <= budget.memory).then_some((sizes, memory))
        });
        let (sizes, memory) = plan.ok_or(budget.out_of_memory())?;
        let headroom = budget.memory as f64 / memory as f64;
        if headroom < MAX_HEADROOM_FOR_FLAGGING {
            self.first_young = NodeId((branches.len() - branches.len() / YOUNG_DIVISOR) as u32);
        }
        branches.grow_to(sizes[0], headroom, budget)?;
        leaves.grow_to(sizes[1], headroom, budget)?;
        short.grow_to(sizes[2], headroom, budget)
    }
}

/// The number of vacant items to add for one round to a store that holds `len`.
///
/// Vacant items are zeroed in advance, so too many waste memory and cache. But each time that
/// several threads run out of them, they must restart the recursion, which takes up to a
/// millisecond.
fn growth_per_round(len: usize, threads: usize) -> usize {
    match threads {
        1 => (len / 8 + 256).min(1 << 13),
        _ => (len / 2 + 256).min(len / 8 + (threads << 16)),
    }
}

/// The key of a short result: a node and a number of generations, in place of a branch's four
/// children. The empty node gets the empty key, whose result is always known.
#[inline(always)]
pub(super) fn short_key(node: NodeId, generations: u64) -> Quarters {
    let generations = generations * u64::from(node != NodeId::EMPTY);
    let [low, high] = [generations as u32, (generations >> 32) as u32];
    [node, NodeId(low), NodeId(high), NodeId::EMPTY]
}

/// The index of the node within a short result's key.
pub(super) const SHORT_KEY_NODE: usize = 0;
