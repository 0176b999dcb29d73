//! One thread's state during a round: its access to the stores, its share of the work allowance,
//! and its polling. The algorithm that it runs is in [`recursion`](super::recursion).

use std::ops::{Deref, Range};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::scratch::{ScratchStack, WorkerScratch};
use super::state::HashLife;
use crate::base::budget::{Budget, Halt};
use crate::cells::quadtree::{Full, Interned, LEAF_LEVEL, Leaf, NodeId, Quarters, Sharing, Store};

/// The most results that are computed together. In a sparse pattern the batches of lower levels are
/// much smaller than this. Gemini runs a fifth faster with 256 than with 32, and no faster with
/// more.
const MAX_BATCH: usize = 256;
/// The batch size for a tree that fits in the cache. A larger tree gets about one per thousand
/// nodes.
const MIN_BATCH: usize = 16;
/// How many results a thread takes from the shared allowance beyond its immediate need, so that it
/// seldom touches the shared counter.
const PREPAID_RESULTS: u64 = 256;

/// Why a round ended early.
#[derive(Clone, Copy, Debug)]
pub(crate) enum RoundEnd {
    /// A store or a cache has no vacant item left.
    Full,
    Halted(Halt),
}

impl From<Full> for RoundEnd {
    fn from(_: Full) -> RoundEnd {
        RoundEnd::Full
    }
}

impl From<Halt> for RoundEnd {
    fn from(halt: Halt) -> RoundEnd {
        RoundEnd::Halted(halt)
    }
}

/// A thread's access to the tree and its results.
pub(crate) enum Access<'a> {
    /// The only thread, which grows the stores whenever it needs to. `extra_bytes` is the memory
    /// held outside the stores, which counts towards the cap.
    Alone {
        life: &'a mut HashLife,
        extra_bytes: usize,
    },
    /// One of several threads, which must end the round when a store is full. `idle` counts the
    /// threads that have no claims of their own to work on.
    Shared {
        life: &'a HashLife,
        sharing: Sharing,
        idle: &'a AtomicUsize,
    },
}

impl Deref for Access<'_> {
    type Target = HashLife;

    #[inline(always)]
    fn deref(&self) -> &HashLife {
        match self {
            Access::Alone { life, .. } => life,
            Access::Shared { life, .. } => life,
        }
    }
}

/// The items that a thread has taken in each store, and not yet used.
#[derive(Default)]
struct Vacant {
    branches: Range<usize>,
    leaves: Range<usize>,
    short_results: Range<usize>,
}

/// The results that one or more threads have started to compute.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Effort {
    pub claimed: u64,
    /// Those that another thread had claimed, so that the work on them was done twice.
    pub helped: u64,
}

pub(crate) struct TreeWorker<'a, 'b> {
    pub life: Access<'a>,
    pub sharing: Sharing,
    vacant: Vacant,
    /// The most results to compute together.
    pub batch_size: usize,
    /// The nodes that the recursion held when it was stopped.
    pub pinned: Vec<NodeId>,
    pub(super) effort: Effort,
    /// A scratch buffer for the cells of a batch of leaf families, and of their centres.
    pub cells: &'a mut [Leaf],
    budget: &'a mut Budget<'b>,
    /// The number of results that all the threads together may still compute.
    allowance: &'a AtomicU64,
    /// The number of results that this thread has taken from `allowance` and not used yet.
    prepaid: u64,
    since_poll: usize,
    /// Whether this thread is only helping with nodes that another has claimed.
    is_idle: bool,
}

impl<'a, 'b> TreeWorker<'a, 'b> {
    /// A worker and its scratch stack, for lists of up to `count` nodes of up to this `level`.
    #[inline]
    pub(super) fn new(
        life: Access<'a>,
        allowance: &'a AtomicU64,
        budget: &'a mut Budget<'b>,
        scratch: &'a mut WorkerScratch,
        (count, level): (usize, u32),
    ) -> (TreeWorker<'a, 'b>, ScratchStack<'a>) {
        let sharing = match life {
            Access::Alone { .. } => Sharing::ALONE,
            Access::Shared { sharing, .. } => sharing,
        };
        let useful = (life.tree.len() >> 10)
            .next_power_of_two()
            .clamp(MIN_BATCH, MAX_BATCH);
        // Each result in progress takes scratch space and pins a dozen nodes, so a small cap needs
        // small batches.
        let batch_size = ((budget.memory >> 17) / sharing.count).clamp(1, useful);
        let (stack, cells) = scratch.buffers(count, level - LEAF_LEVEL, batch_size);
        let worker = TreeWorker {
            life,
            sharing,
            vacant: Default::default(),
            batch_size,
            pinned: Vec::new(),
            effort: Effort::default(),
            cells,
            budget,
            allowance,
            prepaid: 0,
            since_poll: 0,
            is_idle: false,
        };
        (worker, stack)
    }

    /// Interns the branches with these `families` of children.
    #[inline(always)]
    pub fn join_all(
        &mut self,
        families: &[Quarters],
        nodes: &mut [NodeId],
    ) -> Result<(), RoundEnd> {
        self.intern_all(
            |life| &mut life.tree.branches,
            |life, vacant| (&life.tree.branches, &mut vacant.branches),
            families,
            nodes,
        )
    }

    /// Interns the leaves with these `cells`.
    #[inline(always)]
    pub fn intern_leaves(&mut self, cells: &[Leaf], leaves: &mut [NodeId]) -> Result<(), RoundEnd> {
        self.intern_all(
            |life| &mut life.tree.leaves,
            |life, vacant| (&life.tree.leaves, &mut vacant.leaves),
            cells,
            leaves,
        )?;
        for leaf in leaves {
            *leaf = NodeId::of_leaf(leaf.0);
        }
        Ok(())
    }

    /// Interns the `keys` of short results.
    #[inline(always)]
    pub fn intern_short_keys(
        &mut self,
        keys: &[Quarters],
        entries: &mut [NodeId],
    ) -> Result<(), RoundEnd> {
        self.intern_all(
            |life| &mut life.short_results,
            |life, vacant| (&life.short_results, &mut vacant.short_results),
            keys,
            entries,
        )
    }

    /// Interns `keys` in the store that `pick` selects, or `pick_shared` if there are other threads.
    /// Grows that store if it can and must.
    #[inline(always)]
    fn intern_all<T: Interned>(
        &mut self,
        pick: impl Fn(&mut HashLife) -> &mut Store<T>,
        pick_shared: impl for<'c> Fn(
            &'c HashLife,
            &'c mut Vacant,
        ) -> (&'c Store<T>, &'c mut Range<usize>),
        keys: &[T::Key],
        indices: &mut [NodeId],
    ) -> Result<(), RoundEnd> {
        loop {
            let outcome = match &mut self.life {
                Access::Alone { life, .. } => pick(life).try_intern_all(keys, indices),
                Access::Shared { life, sharing, .. } => {
                    let (store, vacant) = pick_shared(life, &mut self.vacant);
                    store.try_intern_shared(keys, indices, *sharing, vacant)
                }
            };
            match outcome {
                Ok(()) => return Ok(()),
                Err(Full) => self.reserve()?,
            }
        }
    }

    #[cold]
    fn reserve(&mut self) -> Result<(), RoundEnd> {
        match &mut self.life {
            Access::Alone { life, extra_bytes } => {
                Ok(life.reserve(*extra_bytes, 1, self.budget)?)
            }
            Access::Shared { .. } => Err(RoundEnd::Full),
        }
    }

    #[inline(always)]
    pub fn is_anyone_idle(&self) -> bool {
        matches!(self.life, Access::Shared { idle, .. } if idle.load(Relaxed) > 0)
    }

    /// Tells the other threads whether this one is idle, and returns the previous setting.
    #[inline(always)]
    pub fn set_idle(&mut self, is_idle: bool) -> bool {
        if is_idle != self.is_idle
            && let Access::Shared { idle, .. } = self.life
        {
            idle.fetch_add(if is_idle { 1 } else { usize::MAX }, Relaxed);
        }
        std::mem::replace(&mut self.is_idle, is_idle)
    }

    /// Takes this many `results` off the allowance, or fails if too few are left.
    #[inline(always)]
    pub fn charge(&mut self, results: usize) -> Result<(), Halt> {
        let results = results as u64;
        if self.prepaid < results {
            let wanted = results + PREPAID_RESULTS;
            let take = |left: u64| Some(left.saturating_sub(wanted));
            let (Ok(left) | Err(left)) = self.allowance.fetch_update(Relaxed, Relaxed, take);
            self.prepaid += left.min(wanted);
        }
        self.prepaid = self.prepaid.checked_sub(results).ok_or(Halt::OutOfWork)?;
        Ok(())
    }

    /// Undoes the charge for `results` that were not computed after all.
    pub fn refund(&mut self, results: usize) {
        self.prepaid += results as u64;
    }

    /// Counts `results` that are about to be computed, and polls if a poll is due.
    #[inline(always)]
    pub fn poll_before(&mut self, results: usize) -> Result<(), Halt> {
        self.since_poll += results;
        if self.since_poll >= self.life.results_per_poll() {
            self.since_poll = 0;
            self.budget.poll()?;
        }
        Ok(())
    }

    /// Gives back the unused part of the allowance, and returns the pinned nodes.
    #[inline]
    pub fn finish(self) -> Vec<NodeId> {
        self.allowance.fetch_add(self.prepaid, Relaxed);
        self.pinned
    }
}
