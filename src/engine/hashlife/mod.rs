//! HashLife: a quadtree in which equal squares are stored once and remember their futures.
//!
//! **Nodes.** A node of level `n` is a square of side 2^n. Level 4 is a [`Leaf`] of 16×16 bits, and
//! each higher node is a branch with four children. Nodes are interned, so equal squares have
//! equal numbers, and the empty square is [`NodeId::EMPTY`] at every level. A node is always made
//! after its children.
//!
//! **Futures.** Nothing travels faster than a cell per generation, so a node alone decides its own
//! centre for 2^(n-2) generations. Each branch keeps that result, and shorter steps are kept in a
//! map, so nothing is lost when the step size changes. A branch of four leaves is one 32×32 window
//! for the kernel.
//!
//! **Speed** is bound by cache misses, so nodes are worked out in batches: see [`batch`].
//!
//! **Place.** The root's south-east quarter starts at (0, 1), as in Golly's macrocell files, so
//! those load and save node for node.
//!
//! **Interruptions.** To stop or to collect garbage, the recursion unwinds and pins the nodes that
//! it was holding. Their futures survive, so starting again soon reaches the same point.

mod advance;
mod batch;
mod collect;
mod edit;
mod leaf;
mod node;
mod query;
mod store;

use std::sync::Mutex;

use leaf::Leaf;
use node::Branch;
pub(crate) use node::{NodeId, Quarters};
pub(crate) use query::Populations;
use store::Store;

use super::Kernel;
use crate::FxHashMap;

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

/// A pattern as a quadtree, with all the futures that are known so far.
#[derive(Debug)]
pub(crate) struct Tree {
    kernel: Kernel,
    branches: Store<Branch>,
    leaves: Store<Leaf>,
    /// Centres after fewer generations than a branch's own future.
    near_futures: FxHashMap<(NodeId, u64), NodeId>,
    /// Filled in by queries, which only have `&self`.
    populations: Mutex<query::Known>,
    root: NodeId,
    /// Above that of a leaf, and otherwise as low as holds the pattern.
    level: u32,
    /// The memory that the last collection left in use.
    memory_kept: usize,
}

impl Tree {
    pub fn new(kernel: Kernel) -> Tree {
        Tree {
            kernel,
            branches: Store::new(),
            leaves: Store::new(),
            near_futures: FxHashMap::default(),
            populations: Mutex::default(),
            root: NodeId::EMPTY,
            level: LEAF_LEVEL + 1,
            memory_kept: 0,
        }
    }

    /// Changes the rule, and forgets every future.
    pub fn set_kernel(&mut self, kernel: Kernel) {
        self.kernel = kernel;
        self.near_futures = FxHashMap::default();
        for branch in &mut self.branches.items[1..] {
            branch.future = NodeId::UNKNOWN;
        }
    }

    fn len(&self) -> usize {
        self.branches.len() + self.leaves.len()
    }

    pub fn memory(&self) -> usize {
        self.memory_with(0)
    }

    /// The most bytes in use on the way to `more` nodes. The map holds two tables while it grows.
    fn memory_with(&self, more: usize) -> usize {
        self.branches.memory_with(more)
            + self.leaves.memory_with(more / 8)
            + 2 * self.near_futures.allocation_size()
    }

    /// The leaf with these rows, from the top. Bit 0 of a row is its leftmost cell.
    pub fn leaf(&mut self, rows: [u16; 16]) -> NodeId {
        NodeId::of_leaf(self.leaves.intern(Leaf::from_rows(rows)))
    }

    /// The node with these children, which must all be of one level.
    pub fn join(&mut self, children: Quarters) -> NodeId {
        NodeId(self.branches.intern(children))
    }

    /// A leaf's rows, from the top.
    pub fn rows(&self, leaf: NodeId) -> [u16; 16] {
        self.leaves.items[leaf.index()].rows()
    }

    /// The children of a node that is not a leaf.
    #[inline(always)]
    pub fn children(&self, branch: NodeId) -> Quarters {
        self.branches.items[branch.0 as usize].children
    }

    #[inline(always)]
    fn futures<const N: usize>(&self, branches: &[NodeId; N]) -> [NodeId; N] {
        let mut futures = *branches;
        for node in &mut futures {
            *node = self.branches.items[node.0 as usize].future;
        }
        futures
    }

    #[inline(always)]
    fn set_future(&mut self, branch: NodeId, future: NodeId) {
        self.branches.items[branch.0 as usize].future = future;
    }

    /// The whole pattern. It is never a leaf.
    pub fn root(&self) -> Square {
        let half = 1_i128 << (self.level - 1);
        Square {
            node: self.root,
            level: self.level,
            left: -half,
            top: 1 - half,
        }
    }

    /// The four quarters of a square that is not a leaf.
    pub fn quarters(&self, square: Square) -> [Square; 4] {
        let (children, level) = (self.children(square.node), square.level - 1);
        std::array::from_fn(|i| Square {
            node: children[i],
            level,
            left: square.left + ((i as i128 & 1) << level),
            top: square.top + ((i as i128 >> 1) << level),
        })
    }
}

impl Clone for Tree {
    fn clone(&self) -> Tree {
        Tree {
            kernel: self.kernel.clone(),
            branches: self.branches.clone(),
            leaves: self.leaves.clone(),
            near_futures: self.near_futures.clone(),
            populations: Mutex::default(),
            ..*self
        }
    }
}
