//! Garbage collection: mark the nodes to keep, then compact each store by sliding them down over the
//! others. Marking changes nothing, so it can be cancelled. Compacting cannot.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::node::{Interned, NodeId, Sharing, map4};
use super::store::{CHUNK, Store, run_on_threads, threads_for};
use super::tree::Quadtree;
use crate::base::bits::set_bits;
use crate::base::budget::{Budget, Halt};
use crate::base::memory::discard;

/// Which memoised results a collection keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    /// The results of the pinned nodes, of every other node that is kept, and those flagged as
    /// reused, until half of the branches are kept.
    UsefulResults,
    /// Only the results of the pinned nodes.
    PinnedResults,
}

impl Quadtree {
    /// Frees every node but the pattern, the `pinned` nodes and the results chosen by `keep`. The
    /// nodes that are kept get new ids, which the returned marks give.
    pub fn collect(
        &mut self,
        pinned: &[NodeId],
        keep: Keep,
        budget: &mut Budget,
    ) -> Result<Marks, Halt> {
        let threads = threads_for(self.len(), budget);
        let mut marks = Marks::new(self.branches.len(), self.leaves.len());
        let marking = &mut Marking {
            tree: self,
            marks: &marks,
            threads,
            branches: 0,
        };
        marking.mark_needed(pinned, budget)?;
        if keep == Keep::UsefulResults {
            marking.mark_useful(self.branches.len() / 2, budget)?;
        }
        marks.compute_ranks();
        self.compact(&marks, threads);
        Ok(marks)
    }

    /// The memory that the last collection left in use.
    pub fn memory_kept(&self) -> usize {
        self.memory_kept
    }

    /// Whether the tree has outgrown `memory`, and by enough for a collection to be worth its time.
    pub fn has_outgrown(&self, memory: usize) -> bool {
        let growth = self.branches.overdue_growth() + self.leaves.overdue_growth();
        // An eighth more than was kept never fills a table to the point at which edits double it.
        let worthwhile = self.memory_kept + self.memory_kept / 8;
        self.memory() > memory.saturating_sub(growth).max(worthwhile)
    }

    /// Drops the unmarked nodes, and renumbers the others in the same order.
    fn compact(&mut self, marks: &Marks, threads: usize) {
        discard(std::mem::take(&mut *self.population_cache()).small);
        slide(&mut self.leaves, &marks.leaves, threads, |from, to| {
            to.fill(&from.key())
        });
        slide(&mut self.branches, &marks.branches, threads, |from, to| {
            let (children, result) = (from.key(), from.result());
            to.fill(&map4(children, |child| marks.renumber(child)));
            to.set_result(marks.renumber(result));
        });
        self.root = marks.renumber(self.root);
        self.memory_kept = self.memory();
    }
}

/// Moves each marked item to the index given by its rank, using `copy`, and drops the other items.
fn slide<T: Interned>(
    store: &mut Store<T>,
    marked: &RankedSet,
    threads: usize,
    copy: impl Fn(&T, &T) + Sync,
) {
    let (items, len) = (store.items(), store.len());
    slide_chunks(len, marked, threads, &|chunk| {
        let mut to = marked.rank(chunk.start);
        marked.for_each_in(chunk, |from| {
            copy(&items[from], &items[to]);
            to += 1;
        });
    });
    store.truncate(marked.rank(len));
}

/// Calls `slide_chunk` on each chunk of `0..len`, in an order that overwrites no item before it has moved.
///
/// The chunks go in waves. A wave is a single chunk, or else several whose destinations all lie before
/// the wave's start, so threads can take its chunks in any order. The waves get longer as the gap
/// behind them widens.
fn slide_chunks(
    len: usize,
    marked: &RankedSet,
    threads: usize,
    slide_chunk: &(dyn Fn(Range<usize>) + Sync),
) {
    let end_of = |start: usize| len.min(start + CHUNK);
    let mut start = 0;
    while start < len {
        let mut end = end_of(start);
        while end < len && marked.rank(end_of(end)) <= start {
            end = end_of(end);
        }
        let next = AtomicUsize::new(start);
        let count = threads.min((end - start).div_ceil(CHUNK));
        let take_chunks = |_, _: &mut Budget| loop {
            let first = next.fetch_add(CHUNK, Relaxed);
            if first >= end {
                return Ok(());
            }
            slide_chunk(first..end_of(first));
        };
        Budget::unlimited(|budget| run_on_threads(count, budget, &take_chunks));
        start = end;
    }
}

/// The number of branches visited together: enough cache misses to keep the memory busy.
const MARKING_BATCH: usize = 32;

/// The marking phase of a collection.
struct Marking<'a> {
    tree: &'a Quadtree,
    marks: &'a Marks,
    threads: usize,
    /// The number of branches that [`Marking::mark_needed`] has marked.
    branches: usize,
}

impl Marking<'_> {
    /// Marks the pattern, the `pinned` nodes and their results.
    fn mark_needed(&mut self, pinned: &[NodeId], budget: &mut Budget) -> Result<(), Halt> {
        let (tree, mut pending) = (self.tree, Vec::new());
        for &node in pinned {
            self.reach(node, Sharing::ALONE, &mut pending);
            if !node.is_leaf() {
                self.reach(tree.result(node), Sharing::ALONE, &mut pending);
            }
        }
        self.reach(tree.root, Sharing::ALONE, &mut pending);
        // Deal the pending branches out to the threads, and deal again after each has marked a chunk.
        while !pending.is_empty() {
            let (left, marked) = (Mutex::new(Vec::new()), AtomicUsize::new(0));
            let count = self.threads.min(pending.len());
            run_on_threads(count, budget, &|sharing, budget| {
                let mut own = Vec::new();
                for index in (sharing.thread..pending.len()).step_by(count) {
                    own.push(pending[index]);
                }
                marked.fetch_add(self.descend(&mut own, false, sharing), Relaxed);
                left.lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .append(&mut own);
                budget.poll()
            })?;
            self.branches += marked.into_inner();
            pending = left.into_inner().unwrap_or_else(PoisonError::into_inner);
        }
        Ok(())
    }

    /// Marks the reused branches, and the results of all marked branches, until about `limit`
    /// branches are marked. The oldest branches go first, since they have been useful for the
    /// longest.
    fn mark_useful(&self, limit: usize, budget: &mut Budget) -> Result<(), Halt> {
        let (next, marked) = (AtomicUsize::new(0), AtomicUsize::new(self.branches));
        let (len, count) = (self.tree.branches.len(), self.threads);
        // Chunks must be short enough for the marking to stop close to `limit`.
        let chunk = (len / (64 * count)).clamp(1, CHUNK);
        let mark_chunks = |sharing, budget: &mut Budget| {
            let mut pending = Vec::new();
            loop {
                if pending.is_empty() {
                    let start = next.fetch_add(chunk, Relaxed);
                    if start >= len || marked.load(Relaxed) >= limit {
                        return Ok(());
                    }
                    self.reach_useful(start..len.min(start + chunk), sharing, &mut pending);
                }
                let with_results = marked.load(Relaxed) < limit;
                marked.fetch_add(self.descend(&mut pending, with_results, sharing), Relaxed);
                budget.poll()?;
            }
        };
        run_on_threads(count, budget, &mark_chunks)
    }

    /// Marks each reused or already marked branch among `indices`, and its result.
    fn reach_useful(&self, indices: Range<usize>, sharing: Sharing, pending: &mut Vec<NodeId>) {
        for (index, branch) in indices.clone().zip(&self.tree.branches.items()[indices]) {
            if branch.is_reused() | self.marks.branches.contains(index) {
                self.reach(NodeId(index as u32), sharing, pending);
                self.reach(branch.result(), sharing, pending);
            }
        }
    }

    /// Marks `node`. If it is a branch that was not marked before, adds it to `pending`.
    #[inline(always)]
    fn reach(&self, node: NodeId, sharing: Sharing, pending: &mut Vec<NodeId>) {
        if node.is_known() && self.marks.insert(node, sharing) && !node.is_leaf() {
            self.tree.branches.prefetch(node.index());
            pending.push(node);
        }
    }

    /// Marks the descendants of the `pending` branches, but stops after visiting one chunk of
    /// branches. Returns the number visited.
    fn descend(&self, pending: &mut Vec<NodeId>, with_results: bool, sharing: Sharing) -> usize {
        let (mut batch, mut visited) = (Vec::new(), 0);
        // Use shorter chunks on a small tree, since callers check their limit only between chunks.
        let chunk = CHUNK.min(self.tree.branches.len() / 64 + MARKING_BATCH);
        while visited < chunk && !pending.is_empty() {
            batch.extend(pending.drain(pending.len().saturating_sub(MARKING_BATCH)..));
            visited += batch.len();
            for branch in batch.drain(..) {
                for child in self.tree.children(branch) {
                    self.reach(child, sharing, pending);
                }
                if with_results {
                    self.reach(self.tree.result(branch), sharing, pending);
                }
            }
        }
        visited
    }
}

/// The nodes that a collection keeps, from which their new ids follow.
pub(crate) struct Marks {
    branches: RankedSet,
    leaves: RankedSet,
}

impl Marks {
    fn new(branches: usize, leaves: usize) -> Marks {
        Marks {
            branches: RankedSet::new(branches),
            leaves: RankedSet::new(leaves),
        }
    }

    /// Computes the ranks. Must be called after the last insertion, and before any renumbering.
    fn compute_ranks(&mut self) {
        self.branches.compute_ranks();
        self.leaves.compute_ranks();
    }

    #[inline(always)]
    fn bits_of(&self, node: NodeId) -> &RankedSet {
        [&self.branches, &self.leaves][usize::from(node.is_leaf())]
    }

    /// Marks `node`, and returns whether it was unmarked.
    #[inline(always)]
    fn insert(&self, node: NodeId, sharing: Sharing) -> bool {
        let word = &self.bits_of(node).0[node.index() / 32].members;
        loop {
            let (old, bit) = (word.load(Relaxed), 1 << (node.index() % 32));
            if old & bit != 0 || sharing.replace(word, old, old | bit) {
                return old & bit == 0;
            }
        }
    }

    /// The id of `node` after the collection, or [`NodeId::UNKNOWN`] if it is freed.
    #[inline(always)]
    pub fn renumber(&self, node: NodeId) -> NodeId {
        if !node.is_known() || !self.bits_of(node).contains(node.index()) {
            return NodeId::UNKNOWN;
        }
        node.with_index(self.bits_of(node).rank(node.index()))
    }
}

/// A set of indices that always holds 0.
struct RankedSet(Vec<RankedWord>);

/// 32 indices of the set. The two fields are adjacent so that finding a rank takes one cache miss.
#[derive(Default)]
struct RankedWord {
    members: AtomicU32,
    /// The number of members in all earlier words. [`RankedSet::compute_ranks`] fills it in.
    before: u32,
}

impl RankedSet {
    fn new(len: usize) -> RankedSet {
        let mut words = Vec::new();
        words.resize_with(len / 32 + 1, RankedWord::default);
        words[0].members = 1.into();
        RankedSet(words)
    }

    fn compute_ranks(&mut self) {
        let mut total = 0;
        for word in &mut self.0 {
            word.before = total;
            total += word.members.get_mut().count_ones();
        }
    }

    #[inline(always)]
    fn contains(&self, index: usize) -> bool {
        self.0[index / 32].members.load(Relaxed) >> (index % 32) & 1 != 0
    }

    /// The number of members below `index`.
    #[inline(always)]
    fn rank(&self, index: usize) -> usize {
        let RankedWord { members, before } = &self.0[index / 32];
        (before + (members.load(Relaxed) & ((1 << (index % 32)) - 1)).count_ones()) as usize
    }

    /// Visits the members in `range`, which starts at a multiple of 32 and ends at one or at the end.
    #[inline(always)]
    fn for_each_in(&self, range: Range<usize>, mut visit: impl FnMut(usize)) {
        for start in range.step_by(32) {
            for bit in set_bits(self.0[start / 32].members.load(Relaxed)) {
                visit(start + bit);
            }
        }
    }
}
