//! Walking a tree from outside the engines.

use std::hash::{Hash, Hasher};

use super::node::NodeId;
use super::tree::Quadtree;

/// A square of cells in a tree. Two of one tree and level are equal if their cells are, which takes
/// no time to find out.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    tree: &'a Quadtree,
    pub(super) id: NodeId,
    level: u32,
}

impl Quadtree {
    /// The whole pattern. Its south-east quarter starts at (0, 1), and it is never a leaf.
    pub fn root_node(&self) -> Node<'_> {
        Node {
            tree: self,
            id: self.root,
            level: self.level,
        }
    }
}

impl<'a> Node<'a> {
    /// The side is 2^level.
    pub fn level(self) -> u32 {
        self.level
    }

    pub fn is_empty(self) -> bool {
        self.id == NodeId::EMPTY
    }

    /// Its place among the leaves of its tree, or among the branches.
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
        tree.children(self.id).map(|id| Node { tree, id, level })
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
