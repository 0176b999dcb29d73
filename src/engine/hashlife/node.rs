//! Nodes' numbers, and the nodes above the leaves.

use super::store::{Interned, mix};

/// A node's number in its tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(pub(super) u32);

impl NodeId {
    /// The empty square of any level.
    pub const EMPTY: NodeId = NodeId(0);
    /// Stands for a future that has not been worked out.
    pub(super) const UNKNOWN: NodeId = NodeId(u32::MAX);
    /// Stands for a future that is being worked out.
    pub(super) const CLAIMED: NodeId = NodeId(u32::MAX - 1);
    /// Set in a leaf's number, so that branches of different levels never have equal children.
    const LEAF_BIT: u32 = 1 << 31;

    #[inline(always)]
    pub(super) fn of_leaf(index: u32) -> NodeId {
        NodeId(index | (NodeId::LEAF_BIT * u32::from(index != 0)))
    }

    /// The node's place among the leaves, or among the branches.
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        (self.0 & !NodeId::LEAF_BIT) as usize
    }

    pub(super) fn is_leaf(self) -> bool {
        self.0 & NodeId::LEAF_BIT != 0
    }
}

/// A node's north-west, north-east, south-west and south-east quarters.
pub(crate) type Quarters = [NodeId; 4];

#[derive(Clone, Copy, Debug)]
pub(super) struct Branch {
    pub children: Quarters,
    /// The centre, after as many generations as a quarter of the side.
    pub future: NodeId,
}

#[inline(always)]
fn numbers(&[a, b, c, d]: &Quarters) -> [u32; 4] {
    [a.0, b.0, c.0, d.0]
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
    fn key(&self) -> &Quarters {
        &self.children
    }

    /// Plain numbers compare all at once.
    #[inline(always)]
    fn has(&self, children: &Quarters) -> bool {
        numbers(&self.children) == numbers(children)
    }

    #[inline(always)]
    fn hash(children: &Quarters) -> u32 {
        mix(numbers(children), 0) as u32
    }
}
