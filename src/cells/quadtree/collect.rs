//! Garbage collection: mark what is needed, and slide it down over the rest.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::marking::Marking;
use super::marks::{Bits, Marks};
use super::node::{Interned, NodeId};
use super::store::{PIECE, Store, threads_for};
use super::tree::Quadtree;
use crate::base::budget::{Budget, Halt};
use crate::base::memory::discard;

/// Which results a collection keeps alive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    /// Also those of every node that stays, and those that have been reused, as far as they fit in
    /// half of the tree.
    ManyResults,
    /// Only those of the pinned nodes.
    PinnedResults,
}

impl Quadtree {
    /// Frees all but the pattern, the `pinned` nodes and some results. The rest get new numbers.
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
        if keep == Keep::ManyResults {
            marking.mark_useful(self.branches.len() / 2, budget)?;
        }
        marks.count();
        self.compact(&marks, threads);
        Ok(marks)
    }

    /// The memory that the last collection left in use.
    pub fn memory_kept(&self) -> usize {
        self.memory_kept
    }

    /// Whether the tree has outgrown `memory`, and by enough for a collection to be worth its time.
    pub fn has_outgrown(&self, memory: usize) -> bool {
        self.memory() > memory.max(self.memory_kept + self.memory_kept / 4)
    }

    /// Drops the unmarked nodes, and renumbers the others in the same order. It cannot stop half done.
    fn compact(&mut self, marks: &Marks, threads: usize) {
        discard(std::mem::take(&mut *self.counted()).small);
        slide(&mut self.leaves, &marks.leaves, threads, |from, to| {
            to.fill(&from.key())
        });
        slide(&mut self.branches, &marks.branches, threads, |from, to| {
            let ([a, b, c, d], result) = (from.key(), from.result());
            let new = |node| marks.renumber(node);
            to.fill(&[new(a), new(b), new(c), new(d)]);
            to.set_result(new(result));
        });
        self.root = marks.renumber(self.root);
        self.memory_kept = self.memory();
    }
}

/// Moves each marked item down to its rank, with `shift`, and drops the rest.
///
/// It goes in waves. The pieces of one wave all land where earlier waves have left, so threads can take
/// them in any order. The waves lengthen as the gap behind them widens.
fn slide<T: Interned>(
    store: &mut Store<T>,
    marked: &Bits,
    threads: usize,
    shift: impl Fn(&T, &T) + Sync,
) {
    let (items, len) = (store.items(), store.len());
    let end_of = |start: usize| len.min(start + PIECE);
    let mut start = 0;
    while start < len {
        let mut end = end_of(start);
        while end < len && marked.rank(end_of(end)) <= start {
            end = end_of(end);
        }
        let (next, count) = (
            AtomicUsize::new(start),
            threads.min((end - start).div_ceil(PIECE)),
        );
        let take_pieces = |_, _: &mut Budget| loop {
            let first = next.fetch_add(PIECE, Relaxed);
            if first >= end {
                return Ok(());
            }
            let mut to = marked.rank(first);
            marked.for_each_in(first..end_of(first), |from| {
                shift(&items[from], &items[to]);
                to += 1;
            });
        };
        Budget::unlimited(|budget| budget.share(count, take_pieces));
        start = end;
    }
    store.truncate(marked.rank(len));
}
