//! Nodes' numbers and hashes.

/// Something that is stored once for each key. It is made of atomics, so that a thread can fill in a
/// vacant one among those that others read. The default has the empty key.
pub(crate) trait Interned: Clone + Default + Send + Sync {
    type Key: Copy + PartialEq;

    /// The key of the item at index 0, and of vacant items.
    const EMPTY: Self::Key;

    /// Makes it a new item with this key.
    fn fill(&self, key: &Self::Key);
    fn key(&self) -> Self::Key;
    /// Compares without branching.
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
    /// Stands for a result that has not been worked out.
    pub(crate) const UNKNOWN: NodeId = NodeId(!NodeId::SPARE_BIT);
    /// Stands for a result that is being worked out.
    pub(crate) const CLAIMED: NodeId = NodeId(!NodeId::SPARE_BIT - 1);
    /// Set in a leaf's number, so that branches of different levels never have equal children.
    const LEAF_BIT: u32 = 1 << 31;
    /// Set in no number.
    pub(super) const SPARE_BIT: u32 = 1 << 30;
    /// The most nodes of one kind whose numbers leave those bits and the stand-ins free.
    pub(super) const MOST: usize = NodeId::SPARE_BIT as usize - 2;

    #[inline(always)]
    pub(crate) fn of_leaf(index: u32) -> NodeId {
        NodeId(index | (NodeId::LEAF_BIT * u32::from(index != 0)))
    }

    /// The node's place among the leaves, or among the branches.
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        (self.0 & !NodeId::LEAF_BIT) as usize
    }

    /// The node of the same kind at another place.
    #[inline(always)]
    pub(crate) fn with_index(self, index: usize) -> NodeId {
        NodeId(self.0 & NodeId::LEAF_BIT | index as u32)
    }

    /// Whether it is a node, and does not just stand for one.
    #[inline(always)]
    pub(crate) fn is_known(self) -> bool {
        self < NodeId::CLAIMED
    }

    #[inline(always)]
    pub(crate) fn is_leaf(self) -> bool {
        self.0 & NodeId::LEAF_BIT != 0
    }
}

/// A node's north-west, north-east, south-west and south-east quarters.
pub(crate) type Quarters = [NodeId; 4];
