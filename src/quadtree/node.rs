//! Nodes' numbers and hashes, and the nodes above the leaves.

/// Something that is stored once for each key.
pub(crate) trait Interned: Copy {
    type Key: Copy;

    /// The item that is always at index 0.
    const EMPTY: Self;

    fn new(key: Self::Key) -> Self;
    fn key(&self) -> &Self::Key;
    fn has(&self, key: &Self::Key) -> bool;
    fn hash(key: &Self::Key) -> u32;
}

/// Hashes 128 bits with one wide multiplication.
#[inline(always)]
pub(crate) fn mix([a, b, c, d]: [u32; 4], seed: u64) -> u64 {
    let first = (u64::from(a) | u64::from(b) << 32) ^ 0x9E37_79B9_7F4A_7C15 ^ seed;
    let second = (u64::from(c) | u64::from(d) << 32) ^ 0xD1B5_4A32_D192_ED03;
    let product = u128::from(first) * u128::from(second);
    product as u64 ^ (product >> 64) as u64
}

/// A node's number in its tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(pub(crate) u32);

impl NodeId {
    /// The empty square of any level.
    pub const EMPTY: NodeId = NodeId(0);
    /// Stands for a future that has not been worked out.
    pub(crate) const UNKNOWN: NodeId = NodeId(u32::MAX);
    /// Stands for a future that is being worked out.
    pub(crate) const CLAIMED: NodeId = NodeId(u32::MAX - 1);
    /// Set in a leaf's number, so that branches of different levels never have equal children.
    const LEAF_BIT: u32 = 1 << 31;

    #[inline(always)]
    pub(crate) fn of_leaf(index: u32) -> NodeId {
        NodeId(index | (NodeId::LEAF_BIT * u32::from(index != 0)))
    }

    /// The node's place among the leaves, or among the branches.
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        (self.0 & !NodeId::LEAF_BIT) as usize
    }

    pub(crate) fn is_leaf(self) -> bool {
        self.0 & NodeId::LEAF_BIT != 0
    }
}

/// A node's north-west, north-east, south-west and south-east quarters.
pub(crate) type Quarters = [NodeId; 4];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Branch {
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
