//! The tree itself: its nodes, its root, and two ways to refer to a part of the pattern.

use std::hash::{Hash, Hasher};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::node::{Branch, Interned, Leaf, NodeId, Quarters, StoredLeaf, map4};
use super::store::Store;
use crate::Rect;

/// The level of a leaf.
pub(crate) const LEAF_LEVEL: u32 = 4;

/// A node, with the position of its top-left cell on the plane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Square {
    pub node: NodeId,
    pub level: u32,
    pub left: i128,
    pub top: i128,
}

impl Square {
    /// `node` at the position of a root: its south-east quarter starts at (0, 1).
    pub fn centred(node: NodeId, level: u32) -> Square {
        let half = 1_i128 << (level - 1);
        Square {
            node,
            level,
            left: -half,
            top: 1 - half,
        }
    }

    /// The four quarters of this square, given its `children`.
    #[inline]
    pub fn split(self, children: Quarters) -> [Square; 4] {
        let level = self.level - 1;
        map4([0, 1, 2, 3], |i: usize| Square {
            node: children[i],
            level,
            left: self.left + ((i as i128 & 1) << level),
            top: self.top + ((i as i128 >> 1) << level),
        })
    }

    /// Whether the square has a cell in common with `rect`.
    pub fn touches(&self, rect: Rect) -> bool {
        let ((left, top), (right, bottom)) = (rect.min(), rect.max());
        let crosses = |start: i128, first: i64, last: i64| {
            start <= last.into() && start + (1 << self.level) > first.into()
        };
        crosses(self.left, left, right) && crosses(self.top, top, bottom)
    }

    /// Whether the square reaches past the left, right, top and bottom of `rect`.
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
pub(super) struct PopulationCache {
    /// By branch index: 0 if not counted yet, a population below 2^31, or 2^31 plus an index into
    /// `large`.
    pub small: Vec<u32>,
    pub large: Vec<u128>,
}

/// A pattern as a quadtree. The stores also hold nodes that are not part of the pattern, until a
/// garbage collection frees them.
#[derive(Debug)]
pub(crate) struct Quadtree {
    pub branches: Store<Branch>,
    pub leaves: Store<StoredLeaf>,
    /// Filled in by queries, which only have `&self`.
    pub(super) population_cache: Mutex<PopulationCache>,
    pub(super) root: NodeId,
    /// The root's level: the lowest that holds the pattern, but always above [`LEAF_LEVEL`].
    pub(super) level: u32,
    /// The memory that the last collection left in use.
    pub(super) memory_kept: usize,
}

impl Quadtree {
    pub fn new() -> Quadtree {
        Quadtree {
            branches: Store::new(),
            leaves: Store::new(),
            population_cache: Mutex::default(),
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
        let PopulationCache { small, large } = &*self.population_cache();
        // The entries for branches that do not exist yet are untouched, and take no memory.
        let counts = size_of::<u32>() * small.len().min(self.branches.len());
        self.branches.memory() + self.leaves.memory() + counts + size_of_val(&large[..])
    }

    pub(super) fn population_cache(&self) -> MutexGuard<'_, PopulationCache> {
        self.population_cache
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// The leaf with these rows, from the top. Bit 0 of a row is its leftmost cell.
    pub fn leaf(&mut self, rows: [u16; 16]) -> NodeId {
        NodeId::of_leaf(self.leaves.intern(&Leaf::from_rows(rows)))
    }

    /// The node with these children, which must all be of one level.
    pub fn join(&mut self, children: Quarters) -> NodeId {
        NodeId(self.branches.intern(&children))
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

    /// The memoised result of a branch, which may be [`NodeId::UNKNOWN`].
    #[inline(always)]
    pub fn result(&self, branch: NodeId) -> NodeId {
        self.branches.get(branch.0 as usize).result()
    }

    pub fn forget_results(&mut self) {
        for branch in &self.branches.items()[1..] {
            branch.set_result(NodeId::UNKNOWN);
        }
    }

    /// The whole pattern, with its position. The root is never a leaf.
    pub fn root(&self) -> Square {
        Square::centred(self.root, self.level)
    }

    /// The whole pattern, for walking. The root's south-east quarter starts at (0, 1).
    pub fn root_node(&self) -> Node<'_> {
        Node {
            tree: self,
            id: self.root,
            level: self.level,
        }
    }

    /// The four quarters of a square that is not a leaf.
    pub fn quarters(&self, square: Square) -> [Square; 4] {
        square.split(self.children(square.node))
    }

    /// Kills every cell, and keeps the nodes.
    pub fn clear(&mut self) {
        (self.root, self.level) = (NodeId::EMPTY, LEAF_LEVEL + 1);
    }

    /// Makes `node` the pattern, and strips any empty border from it.
    pub fn replace_root(&mut self, node: NodeId, level: u32) {
        (self.root, self.level) = (node, level);
        while self.level > LEAF_LEVEL + 1 && self.has_empty_border() {
            self.root = self.centre(self.root);
            self.level -= 1;
        }
    }

    /// Whether all the root's live cells lie in its centre.
    fn has_empty_border(&self) -> bool {
        for (quarter, child) in self.children(self.root).into_iter().enumerate() {
            let mut outer = self.children(child);
            outer[3 - quarter] = NodeId::EMPTY;
            if outer != [NodeId::EMPTY; 4] {
                return false;
            }
        }
        true
    }

    /// The centre of `node`: the square of half its side. Its children must be branches.
    pub fn centre(&mut self, node: NodeId) -> NodeId {
        let [nw, ne, sw, se] = map4(self.children(node), |child| self.children(child));
        self.join([nw[3], ne[2], sw[1], se[0]])
    }

    /// The root, padded with an empty border up to `level`.
    pub fn root_at(&mut self, level: u32) -> NodeId {
        self.widened(self.root, self.level..level)
    }

    /// `branch`, padded with an empty border from level `levels.start` to level `levels.end`.
    pub fn widened(&mut self, mut branch: NodeId, levels: std::ops::Range<u32>) -> NodeId {
        for _ in levels {
            let mut children = self.children(branch);
            for (quarter, child) in children.iter_mut().enumerate() {
                let mut grandchildren = [NodeId::EMPTY; 4];
                grandchildren[3 - quarter] = *child;
                *child = self.join(grandchildren);
            }
            branch = self.join(children);
        }
        branch
    }
}

impl Clone for Quadtree {
    fn clone(&self) -> Quadtree {
        Quadtree {
            branches: self.branches.clone(),
            leaves: self.leaves.clone(),
            population_cache: Mutex::default(),
            ..*self
        }
    }
}

/// A read-only handle on a node, for code outside the engines. Two nodes of one tree and level are
/// equal exactly if their cells are, and comparing them takes constant time.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    tree: &'a Quadtree,
    pub(super) id: NodeId,
    level: u32,
}

impl<'a> Node<'a> {
    /// The side is 2^level.
    pub fn level(self) -> u32 {
        self.level
    }

    pub fn is_empty(self) -> bool {
        self.id == NodeId::EMPTY
    }

    /// The node's index among the leaves of its tree, or among the branches.
    pub fn index(self) -> usize {
        self.id.index()
    }

    /// The empty square of the same size.
    pub fn emptied(self) -> Node<'a> {
        Node {
            id: NodeId::EMPTY,
            ..self
        }
    }

    /// The north-west, north-east, south-west and south-east quarters of a node above a leaf.
    #[inline]
    pub fn quarters(self) -> [Node<'a>; 4] {
        let (tree, level) = (self.tree, self.level - 1);
        map4(tree.children(self.id), |id| Node { tree, id, level })
    }

    /// A leaf's rows, from the top. Bit 0 of a row is its leftmost cell.
    #[inline]
    pub fn rows(self) -> [u16; 16] {
        self.tree.rows(self.id)
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}
