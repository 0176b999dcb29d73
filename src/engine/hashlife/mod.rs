//! HashLife: a quadtree in which equal squares are stored once and remember their futures.
//!
//! **Nodes.** A node of level `n` is a square of side 2^n. Level 4 is a [`Leaf`] of 16×16 bits, and
//! each higher node is a [`Branch`] with four children. Nodes are interned, so equal squares have
//! equal numbers, and the empty square is [`NodeId::EMPTY`] at every level. A node is always made
//! after its children.
//!
//! **Futures.** Nothing travels faster than a cell per generation, so a node alone decides its own
//! centre for 2^(n-2) generations. Each branch keeps that result, and shorter steps are kept in a
//! map, so nothing is lost when the step size changes. A branch of four leaves is one 32×32 window
//! for the kernel.
//!
//! **Place.** The root's south-east quarter starts at (0, 1), as in Golly's macrocell files, so
//! those load and save node for node.
//!
//! **Interruptions.** To stop or to collect garbage, the recursion unwinds and pins the nodes that
//! it was holding. Their futures survive, so starting again soon reaches the same point.

mod advance;
mod collect;
mod edit;
mod leaf;
mod query;
mod store;

use std::sync::Mutex;

use leaf::Leaf;
pub(crate) use query::Populations;
use store::{Interned, Store};

use super::Kernel;
use crate::FxHashMap;

/// The level of a leaf.
pub(crate) const LEAF_LEVEL: u32 = 4;

/// A node's number in its [`Tree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(u32);

impl NodeId {
    /// The empty square of any level.
    pub const EMPTY: NodeId = NodeId(0);
    /// Stands for a future that has not been worked out.
    const UNKNOWN: NodeId = NodeId(u32::MAX);
    /// Set in a leaf's number, so that branches of different levels never have equal children.
    const LEAF_BIT: u32 = 1 << 31;

    fn index(self) -> usize {
        (self.0 & !NodeId::LEAF_BIT) as usize
    }

    fn is_leaf(self) -> bool {
        self.0 & NodeId::LEAF_BIT != 0
    }
}

/// A node's north-west, north-east, south-west and south-east quarters.
pub(crate) type Quarters = [NodeId; 4];

#[derive(Clone, Copy, Debug)]
struct Branch {
    children: Quarters,
    /// The centre, after as many generations as a quarter of the side.
    future: NodeId,
}

impl Interned for Branch {
    type Key = Quarters;

    const EMPTY: Branch = Branch {
        children: [NodeId::EMPTY; 4],
        future: NodeId::EMPTY,
    };

    #[inline(always)]
    fn new(children: Quarters) -> Branch {
        let future = NodeId::UNKNOWN;
        Branch { children, future }
    }

    #[inline(always)]
    fn key(&self) -> Quarters {
        self.children
    }

    #[inline(always)]
    fn hash(children: Quarters) -> u64 {
        let [a, b, c, d] = children;
        store::mix([a.0, b.0, c.0, d.0], 0)
    }
}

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
    /// Centres after fewer generations than [`Branch::future`].
    near_futures: FxHashMap<(NodeId, u64), NodeId>,
    /// Filled in by queries, which only have `&self`.
    populations: Mutex<FxHashMap<NodeId, u128>>,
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
        for branch in &mut self.branches.items_mut()[1..] {
            branch.future = NodeId::UNKNOWN;
        }
    }

    /// The bytes in use. The map counts twice, since it holds two tables while it grows.
    pub fn memory(&self) -> usize {
        self.branches.memory() + self.leaves.memory() + 2 * self.near_futures.allocation_size()
    }

    /// The leaf with these rows, from the top. Bit 0 of a row is its leftmost cell.
    pub fn leaf(&mut self, rows: [u16; 16]) -> NodeId {
        self.intern_leaf(Leaf::from_rows(rows))
    }

    /// The node with these children, which must all be of one level.
    #[inline]
    pub fn join(&mut self, children: Quarters) -> NodeId {
        self.join_hashed(children, Branch::hash(children))
    }

    #[inline(always)]
    fn join_hashed(&mut self, children: Quarters, hash: u64) -> NodeId {
        NodeId(self.branches.intern(children, hash))
    }

    #[inline]
    fn intern_leaf(&mut self, leaf: Leaf) -> NodeId {
        match self.leaves.intern(leaf, Leaf::hash(leaf)) {
            0 => NodeId::EMPTY,
            index => NodeId(index | NodeId::LEAF_BIT),
        }
    }

    /// A leaf's rows, from the top.
    pub fn rows(&self, leaf: NodeId) -> [u16; 16] {
        self.leaves[leaf.index()].rows()
    }

    /// The children of a node that is not a leaf.
    #[inline(always)]
    pub fn children(&self, branch: NodeId) -> Quarters {
        self.branches[branch.0 as usize].children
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
