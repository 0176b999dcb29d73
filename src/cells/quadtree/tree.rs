//! The tree itself: its nodes, and which of them is the pattern.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::branch::Branch;
use super::leaf::{Leaf, StoredLeaf};
use super::node::{Interned, NodeId, Quarters};
use super::store::Store;
use crate::Rect;

/// The level of a leaf.
pub(crate) const LEAF_LEVEL: u32 = 4;

/// A node and where it lies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Square {
    pub node: NodeId,
    pub level: u32,
    pub left: i128,
    pub top: i128,
}

impl Square {
    /// `node`, placed as a root is.
    pub fn centred(node: NodeId, level: u32) -> Square {
        let half = 1_i128 << (level - 1);
        Square {
            node,
            level,
            left: -half,
            top: 1 - half,
        }
    }

    /// Its quarters, if they hold these `children`.
    #[inline]
    pub fn split(self, children: Quarters) -> [Square; 4] {
        let level = self.level - 1;
        std::array::from_fn(|i| Square {
            node: children[i],
            level,
            left: self.left + ((i as i128 & 1) << level),
            top: self.top + ((i as i128 >> 1) << level),
        })
    }

    pub fn touches(&self, rect: Rect) -> bool {
        let ((left, top), (right, bottom)) = (rect.min(), rect.max());
        let crosses = |start: i128, first: i64, last: i64| {
            start <= last.into() && start + (1 << self.level) > first.into()
        };
        crosses(self.left, left, right) && crosses(self.top, top, bottom)
    }

    /// Whether it reaches past the left, right, top and bottom of `rect`.
    pub fn overhangs(&self, rect: Rect) -> [bool; 4] {
        let ((left, top), (right, bottom)) = (rect.min(), rect.max());
        let last = (1 << self.level) - 1;
        [
            self.left < left.into(),
            self.left + last > right.into(),
            self.top < top.into(),
            self.top + last > bottom.into(),
        ]
    }
}

/// The populations of the branches that have been counted since the last collection.
#[derive(Debug, Default)]
pub(super) struct Counted {
    /// By the branch's number: 0 if it is unknown, the population, or a place among the large ones.
    pub small: Vec<u32>,
    pub large: Vec<u128>,
}

/// A pattern as a quadtree, among other nodes that may come in useful.
#[derive(Debug)]
pub(crate) struct Quadtree {
    pub branches: Store<Branch>,
    pub leaves: Store<StoredLeaf>,
    /// Filled in by queries, which only have `&self`.
    pub(super) counted: Mutex<Counted>,
    pub(super) root: NodeId,
    /// Above that of a leaf, and otherwise as low as holds the pattern.
    pub(super) level: u32,
    /// The memory that the last collection left in use.
    pub(super) memory_kept: usize,
}

impl Quadtree {
    pub fn new() -> Quadtree {
        Quadtree {
            branches: Store::new(),
            leaves: Store::new(),
            counted: Mutex::default(),
            root: NodeId::EMPTY,
            level: LEAF_LEVEL + 1,
            memory_kept: 0,
        }
    }

    /// The number of nodes.
    pub fn len(&self) -> usize {
        self.branches.len() + self.leaves.len()
    }

    pub fn memory(&self) -> usize {
        let Counted { small, large } = &*self.counted();
        // The room for branches that are yet to be made has not been touched.
        let counts = size_of::<u32>() * small.len().min(self.branches.len());
        self.branches.memory() + self.leaves.memory() + counts + size_of_val(&large[..])
    }

    pub(super) fn counted(&self) -> MutexGuard<'_, Counted> {
        self.counted.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The leaf with these rows, from the top. Bit 0 of a row is its leftmost cell.
    pub fn leaf(&mut self, rows: [u16; 16]) -> NodeId {
        NodeId::of_leaf(self.leaves.intern(&Leaf::from_rows(rows)))
    }

    /// The node with these children, which must all be of one level.
    pub fn join(&mut self, children: Quarters) -> NodeId {
        NodeId(self.branches.intern(&children))
    }

    /// Joins many families at once, which is faster since their cache misses overlap.
    pub fn join_all(&mut self, families: &[Quarters], nodes: &mut [NodeId]) {
        self.branches.intern_all(families, nodes);
    }

    /// Finds many leaves at once, as [`Quadtree::join_all`] does branches.
    pub fn intern_leaves(&mut self, cells: &[Leaf], leaves: &mut [NodeId]) {
        self.leaves.intern_all(cells, leaves);
        for leaf in leaves {
            *leaf = NodeId::of_leaf(leaf.0);
        }
    }

    /// Starts loading a branch or a leaf into the cache.
    #[inline(always)]
    pub fn prefetch(&self, node: NodeId) {
        if node.is_leaf() {
            self.leaves.prefetch(node.index());
        } else {
            self.branches.prefetch(node.index());
        }
    }

    #[inline(always)]
    pub fn cells_of(&self, leaf: NodeId) -> Leaf {
        self.leaves.get(leaf.index()).key()
    }

    /// A leaf's rows, from the top.
    pub fn rows(&self, leaf: NodeId) -> [u16; 16] {
        self.cells_of(leaf).rows()
    }

    /// The children of a node that is not a leaf.
    #[inline(always)]
    pub fn children(&self, branch: NodeId) -> Quarters {
        self.branches.get(branch.0 as usize).key()
    }

    /// The result of a branch, which may be [`NodeId::UNKNOWN`].
    #[inline(always)]
    pub fn result(&self, branch: NodeId) -> NodeId {
        self.branches.get(branch.0 as usize).result()
    }

    pub fn forget_results(&mut self) {
        for branch in &self.branches.items()[1..] {
            branch.set_result(NodeId::UNKNOWN);
        }
    }

    /// The whole pattern. It is never a leaf.
    pub fn root(&self) -> Square {
        Square::centred(self.root, self.level)
    }

    /// The four quarters of a square that is not a leaf.
    pub fn quarters(&self, square: Square) -> [Square; 4] {
        square.split(self.children(square.node))
    }

    /// Kills every cell, and keeps the nodes.
    pub fn clear(&mut self) {
        (self.root, self.level) = (NodeId::EMPTY, LEAF_LEVEL + 1);
    }

    /// Takes a new root, without its empty border.
    pub fn replace_root(&mut self, node: NodeId, level: u32) {
        (self.root, self.level) = (node, level);
        while self.level > LEAF_LEVEL + 1 && self.has_empty_border() {
            self.root = self.centre(self.root);
            self.level -= 1;
        }
    }

    fn has_empty_border(&self) -> bool {
        let mut children = self.children(self.root).into_iter().enumerate();
        children.all(|(place, child)| {
            let mut grandchildren = self.children(child).into_iter().enumerate();
            grandchildren.all(|(inner, node)| inner == 3 - place || node == NodeId::EMPTY)
        })
    }

    /// The middle half of a branch of branches.
    pub fn centre(&mut self, node: NodeId) -> NodeId {
        let [nw, ne, sw, se] = self.children(node).map(|child| self.children(child));
        self.join([nw[3], ne[2], sw[1], se[0]])
    }

    /// The root with an empty border that brings it up to `level`.
    pub fn root_at(&mut self, level: u32) -> NodeId {
        self.widened(self.root, self.level..level)
    }

    /// A branch with an empty border that takes it from the start of `levels` to their end.
    pub fn widened(&mut self, branch: NodeId, levels: std::ops::Range<u32>) -> NodeId {
        levels.fold(branch, |branch, _| {
            let children = self.children(branch);
            let wider = std::array::from_fn(|place| {
                let mut grandchildren = [NodeId::EMPTY; 4];
                grandchildren[3 - place] = children[place];
                self.join(grandchildren)
            });
            self.join(wider)
        })
    }
}

impl Clone for Quadtree {
    fn clone(&self) -> Quadtree {
        Quadtree {
            branches: self.branches.clone(),
            leaves: self.leaves.clone(),
            counted: Mutex::default(),
            ..*self
        }
    }
}
