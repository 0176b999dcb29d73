//! Choosing the nodes that a collection keeps.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::interner::Sharing;
use super::marks::Marks;
use super::node::NodeId;
use super::store::PIECE;
use super::tree::Quadtree;
use crate::base::budget::{Budget, Halt};

/// Enough misses in flight to keep the memory busy.
const TOGETHER: usize = 32;

/// The first half of a collection, which changes nothing and so can be stopped.
pub(super) struct Marking<'a> {
    pub tree: &'a Quadtree,
    pub marks: &'a Marks,
    pub threads: usize,
    /// The branches that have been marked.
    pub branches: usize,
}

impl Marking<'_> {
    /// Marks the pattern, the `pinned` nodes and their results.
    pub fn mark_needed(&mut self, pinned: &[NodeId], budget: &mut Budget) -> Result<(), Halt> {
        let (tree, mut pending) = (self.tree, Vec::new());
        let branches = pinned.iter().filter(|node| !node.is_leaf());
        let results = branches.map(|&branch| tree.result(branch));
        for node in pinned.iter().copied().chain(results).chain([tree.root]) {
            self.reach(node, Sharing::ALONE, &mut pending);
        }
        // The threads deal out what is pending, and deal again after a piece each.
        while !pending.is_empty() {
            let count = self.threads.min(pending.len());
            let shares = budget.share(count, |thread, budget| {
                let mut own = Vec::from_iter(pending[thread..].iter().step_by(count).copied());
                let marked = self.descend(&mut own, false, Sharing { thread, count });
                budget.poll().map(|()| (own, marked))
            })?;
            self.branches += shares.iter().map(|&(_, marked)| marked).sum::<usize>();
            pending = shares.into_iter().flat_map(|(left, _)| left).collect();
        }
        Ok(())
    }

    /// Marks the branches that have been reused, and the results of all marked ones, until about `most`
    /// branches are marked. The oldest come first, since they have proved their worth the longest.
    pub fn mark_useful(&self, most: usize, budget: &mut Budget) -> Result<(), Halt> {
        let (next, marked) = (AtomicUsize::new(0), AtomicUsize::new(self.branches));
        let (len, count) = (self.tree.branches.len(), self.threads);
        // Short enough pieces to stop close to `most`.
        let piece = (len / (64 * count)).clamp(1, PIECE);
        let mark_pieces = |thread, budget: &mut Budget| {
            let (sharing, mut pending) = (Sharing { thread, count }, Vec::new());
            loop {
                if pending.is_empty() {
                    let start = next.fetch_add(piece, Relaxed);
                    if start >= len || marked.load(Relaxed) >= most {
                        return Ok(());
                    }
                    self.reach_useful(start..len.min(start + piece), sharing, &mut pending);
                }
                let with_results = marked.load(Relaxed) < most;
                marked.fetch_add(self.descend(&mut pending, with_results, sharing), Relaxed);
                budget.poll()?;
            }
        };
        budget.share(count, mark_pieces).map(drop)
    }

    fn reach_useful(&self, indices: Range<usize>, sharing: Sharing, pending: &mut Vec<NodeId>) {
        for (index, branch) in indices.clone().zip(&self.tree.branches.items()[indices]) {
            if branch.is_reused() | self.marks.branches.contains(index) {
                self.reach(NodeId(index as u32), sharing, pending);
                self.reach(branch.result(), sharing, pending);
            }
        }
    }

    /// Marks `node`, and makes it pending if it is a branch that was unmarked.
    #[inline(always)]
    fn reach(&self, node: NodeId, sharing: Sharing, pending: &mut Vec<NodeId>) {
        if node.is_known() && self.marks.insert(node, sharing) && !node.is_leaf() {
            self.tree.branches.prefetch(node.index());
            pending.push(node);
        }
    }

    /// Marks what the `pending` branches lead to, but stops after a piece of them. Gives their number.
    fn descend(&self, pending: &mut Vec<NodeId>, with_results: bool, sharing: Sharing) -> usize {
        let (mut batch, mut visited) = (Vec::new(), 0);
        // A small tree takes shorter pieces, since the callers count between them.
        let piece = PIECE.min(self.tree.branches.len() / 64 + TOGETHER);
        while visited < piece && !pending.is_empty() {
            batch.extend(pending.drain(pending.len().saturating_sub(TOGETHER)..));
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
