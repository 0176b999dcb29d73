//! One thread's part in a round of work: what it has in hand, and how it pays and stops.

use std::ops::{Deref, Range};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::scratch::{Scratch, Stack};
use super::state::HashLife;
use crate::base::budget::{Budget, Halt};
use crate::cells::quadtree::{Full, Interned, LEAF_LEVEL, Leaf, NodeId, Quarters, Sharing, Store};

/// The most results that go through the recursion side by side. Where patterns are sparse the batches
/// of lower levels are much smaller, so Gemini gains a fifth between 32 and this, and nothing beyond.
const LARGEST_BATCH: usize = 256;
/// Enough for a tree that fits in the cache. It grows by one for every thousand nodes.
const SMALL_BATCH: usize = 16;
/// The results that a thread takes from the allowance beyond what it needs at once.
const PAID_AHEAD: u64 = 256;

/// Why a round ended early.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stop {
    /// A store needs more room.
    Full,
    Halted(Halt),
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Stop {
        Stop::Halted(halt)
    }
}

/// A thread's hold on the tree and its results.
pub(super) enum Access<'a> {
    /// It makes room when it needs to, while the caller holds so many bytes `beside`.
    Alone {
        life: &'a mut HashLife,
        beside: usize,
    },
    /// It can only stop and ask for room. `idle` counts the threads that have no claims to work on.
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

pub(super) struct Worker<'a, 'b> {
    pub life: Access<'a>,
    pub sharing: Sharing,
    vacant: Vacant,
    /// The most results to work out side by side.
    pub batch_size: usize,
    /// The nodes that the recursion held when it was stopped.
    pub pinned: Vec<NodeId>,
    /// Room for the cells of a batch of leaves' families, and of their centres.
    pub cells: &'a mut [Leaf],
    budget: &'a mut Budget<'b>,
    /// The results that all the threads together may still work out.
    allowance: &'a AtomicU64,
    /// Those that this one has taken from it, and not used.
    paid: u64,
    since_poll: usize,
    /// Whether all that it does just now is to follow another thread.
    is_idle: bool,
}

impl<'a, 'b> Worker<'a, 'b> {
    /// A worker, and its stack, for `count` nodes of this `level`.
    #[inline]
    pub fn new(
        life: Access<'a>,
        allowance: &'a AtomicU64,
        budget: &'a mut Budget<'b>,
        scratch: &'a mut Scratch,
        (count, level): (usize, u32),
    ) -> (Worker<'a, 'b>, Stack<'a>) {
        let sharing = match life {
            Access::Alone { .. } => Sharing::ALONE,
            Access::Shared { sharing, .. } => sharing,
        };
        let useful = (life.tree.len() >> 10)
            .next_power_of_two()
            .clamp(SMALL_BATCH, LARGEST_BATCH);
        // Each result in hand takes scratch and pins a dozen nodes, which a small cap has no room for.
        let batch_size = ((budget.memory >> 17) / sharing.count).clamp(1, useful);
        let (stack, cells) = scratch.room(count, level - LEAF_LEVEL, batch_size);
        let worker = Worker {
            life,
            sharing,
            vacant: Default::default(),
            batch_size,
            pinned: Vec::new(),
            cells,
            budget,
            allowance,
            paid: 0,
            since_poll: 0,
            is_idle: false,
        };
        (worker, stack)
    }

    #[inline(always)]
    pub fn join_all(&mut self, families: &[Quarters], nodes: &mut [NodeId]) -> Result<(), Stop> {
        self.intern_all(
            |life, vacant| (&life.tree.branches, &mut vacant.branches),
            families,
            nodes,
        )
    }

    /// Finds the leaves with these `cells`.
    #[inline(always)]
    pub fn intern_leaves(&mut self, cells: &[Leaf], leaves: &mut [NodeId]) -> Result<(), Stop> {
        self.intern_all(
            |life, vacant| (&life.tree.leaves, &mut vacant.leaves),
            cells,
            leaves,
        )?;
        for leaf in leaves {
            *leaf = NodeId::of_leaf(leaf.0);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn intern_near(&mut self, keys: &[Quarters], entries: &mut [NodeId]) -> Result<(), Stop> {
        self.intern_all(
            |life, vacant| (&life.short_results, &mut vacant.short_results),
            keys,
            entries,
        )
    }

    #[inline(always)]
    fn intern_all<T: Interned>(
        &mut self,
        pick: impl for<'c> Fn(&'c HashLife, &'c mut Vacant) -> (&'c Store<T>, &'c mut Range<usize>),
        keys: &[T::Key],
        indices: &mut [NodeId],
    ) -> Result<(), Stop> {
        loop {
            let (store, vacant) = pick(&self.life, &mut self.vacant);
            match store.try_intern_all(keys, indices, self.sharing, vacant) {
                Ok(()) => return Ok(()),
                Err(Full) => self.make_room()?,
            }
        }
    }

    #[cold]
    fn make_room(&mut self) -> Result<(), Stop> {
        match &mut self.life {
            Access::Alone { life, beside } => Ok(life.make_room(*beside, 1, self.budget)?),
            Access::Shared { .. } => Err(Stop::Full),
        }
    }

    #[inline(always)]
    pub fn is_anyone_idle(&self) -> bool {
        matches!(self.life, Access::Shared { idle, .. } if idle.load(Relaxed) > 0)
    }

    /// Tells the others whether it is idle, and gives what it was before.
    #[inline(always)]
    pub fn set_idle(&mut self, is_idle: bool) -> bool {
        if is_idle != self.is_idle
            && let Access::Shared { idle, .. } = self.life
        {
            idle.fetch_add(if is_idle { 1 } else { usize::MAX }, Relaxed);
        }
        std::mem::replace(&mut self.is_idle, is_idle)
    }

    /// Takes so many `results` off the allowance.
    #[inline(always)]
    pub fn pay(&mut self, results: usize) -> Result<(), Halt> {
        let results = results as u64;
        if self.paid < results {
            let wanted = results + PAID_AHEAD;
            let take = |left: u64| Some(left.saturating_sub(wanted));
            let (Ok(left) | Err(left)) = self.allowance.fetch_update(Relaxed, Relaxed, take);
            self.paid += left.min(wanted);
        }
        self.paid = self.paid.checked_sub(results).ok_or(Halt::OutOfWork)?;
        Ok(())
    }

    /// Takes back the price of `results` that were not worked out after all.
    pub fn refund(&mut self, results: usize) {
        self.paid += results as u64;
    }

    /// Polls if it is time to, given that so many `results` are about to be worked out.
    #[inline(always)]
    pub fn poll_before(&mut self, results: usize) -> Result<(), Halt> {
        self.since_poll += results;
        if self.since_poll >= self.life.results_between_polls() {
            self.since_poll = 0;
            self.budget.poll()?;
        }
        Ok(())
    }

    /// Gives back what it has not used of the allowance, and returns the pinned nodes.
    #[inline]
    pub fn finish(self) -> Vec<NodeId> {
        self.allowance.fetch_add(self.paid, Relaxed);
        self.pinned
    }
}
