//! A tree, and all that is known of its futures under one rule.

use super::jumps::JumpLengths;
use super::leaves::Centre;
use crate::budget::{Budget, Halt};
use crate::engine::kernel::Kernel;
use crate::quadtree::{Keep, Leaf, Marks, NodeId, Quadtree, Quarters};
use crate::{FxHashMap, FxHashSet};

/// A pattern as a quadtree, with all the futures that are known so far.
#[derive(Clone, Debug)]
pub(crate) struct HashLife {
    pub tree: Quadtree,
    pub kernel: Kernel,
    /// Centres after fewer generations than a branch's own future.
    pub(super) near_futures: FxHashMap<(NodeId, u64), NodeId>,
    pub(super) jumps: JumpLengths,
}

impl HashLife {
    /// `tree` must hold no futures under another rule.
    pub fn new(tree: Quadtree, kernel: Kernel) -> HashLife {
        HashLife {
            tree,
            kernel,
            near_futures: FxHashMap::default(),
            jumps: JumpLengths::default(),
        }
    }

    /// The most bytes in use on the way to `more` nodes. The map holds two tables while it grows.
    pub(super) fn memory_with(&self, more: usize) -> usize {
        self.tree.memory_with(more) + 2 * self.near_futures.allocation_size()
    }

    /// Collects garbage. Only the near futures of `pinned` nodes stay: the others are few, and quick
    /// to work out again.
    pub fn collect(
        &mut self,
        mut pinned: Vec<NodeId>,
        keep: Keep,
        budget: &mut Budget,
    ) -> Result<Marks, Halt> {
        let wanted: FxHashSet<NodeId> = pinned.iter().copied().collect();
        let near = self
            .near_futures
            .iter()
            .filter(|((node, _), _)| wanted.contains(node));
        let near: Vec<_> = near.map(|(&key, &centre)| (key, centre)).collect();
        pinned.extend(near.iter().map(|&(_, centre)| centre));
        let marks = self.tree.collect(&pinned, keep, budget)?;
        let renumbered = |((node, generations), centre)| {
            ((marks.renumber(node), generations), marks.renumber(centre))
        };
        self.near_futures = near.into_iter().map(renumbered).collect();
        Ok(marks)
    }

    #[inline(always)]
    pub(super) fn futures<const N: usize>(&self, branches: &[NodeId; N]) -> [NodeId; N] {
        let mut futures = *branches;
        for node in &mut futures {
            *node = self.tree.future(*node);
        }
        futures
    }

    /// The centre of a branch of leaves, after up to 8 generations.
    #[inline(always)]
    pub(super) fn step_leaves(&self, node: NodeId, generations: u64) -> Leaf {
        let ([a, b, c, d], leaves) = (self.tree.children(node), &self.tree.leaves.items);
        let quarters = [
            &leaves[a.index()],
            &leaves[b.index()],
            &leaves[c.index()],
            &leaves[d.index()],
        ];
        self.kernel.run(Centre {
            quarters,
            generations,
        })
    }

    pub(super) fn leaf_after(&mut self, node: NodeId, generations: u64) -> NodeId {
        let leaf = self.step_leaves(node, generations);
        NodeId::of_leaf(self.tree.leaves.intern(leaf))
    }
}

/// The nine overlapping squares of half a node's side, in reading order.
#[inline(always)]
pub(crate) fn ninths(
    [nw, ne, sw, se]: Quarters,
    [north, west, middle, east, south]: [NodeId; 5],
) -> [NodeId; 9] {
    [nw, north, ne, west, middle, east, sw, south, se]
}

/// The families of the four squares that a 3×3 grid of nodes holds.
#[inline(always)]
pub(crate) fn fourths([a, b, c, d, e, f, g, h, i]: [NodeId; 9]) -> [Quarters; 4] {
    [[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]]
}

/// The families of the five squares that straddle a node's children: north, west, middle, east
/// and south.
#[inline(always)]
pub(crate) fn straddling(tree: &Quadtree, [nw, ne, sw, se]: Quarters) -> [Quarters; 5] {
    let (a, b) = (tree.children(nw), tree.children(ne));
    let (c, d) = (tree.children(sw), tree.children(se));
    [
        [a[1], b[0], a[3], b[2]],
        [a[2], a[3], c[0], c[1]],
        [a[3], b[2], c[1], d[0]],
        [b[2], b[3], d[0], d[1]],
        [c[1], d[0], c[3], d[2]],
    ]
}
