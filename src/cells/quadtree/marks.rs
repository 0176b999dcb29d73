//! The nodes that a collection keeps, and the numbers that they get.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::interner::Sharing;
use super::node::NodeId;
use crate::base::bits::set_bits;

/// The nodes that stay.
pub(crate) struct Marks {
    pub(super) branches: Bits,
    pub(super) leaves: Bits,
}

impl Marks {
    pub(super) fn new(branches: usize, leaves: usize) -> Marks {
        Marks {
            branches: Bits::new(branches),
            leaves: Bits::new(leaves),
        }
    }

    /// Must be called after the last insertion, and before any renumbering.
    pub(super) fn count(&mut self) {
        self.branches.count();
        self.leaves.count();
    }

    #[inline(always)]
    fn bits_of(&self, node: NodeId) -> &Bits {
        [&self.branches, &self.leaves][usize::from(node.is_leaf())]
    }

    /// Marks `node`, and returns whether it was unmarked.
    #[inline(always)]
    pub(super) fn insert(&self, node: NodeId, sharing: Sharing) -> bool {
        let word = &self.bits_of(node).0[node.index() / 32].members;
        loop {
            let (old, bit) = (word.load(Relaxed), 1 << (node.index() % 32));
            if old & bit != 0 || sharing.replace(word, old, old | bit) {
                return old & bit == 0;
            }
        }
    }

    /// The number that `node` will have, or `UNKNOWN` if it goes.
    #[inline(always)]
    pub fn renumber(&self, node: NodeId) -> NodeId {
        if !node.is_known() || !self.bits_of(node).contains(node.index()) {
            return NodeId::UNKNOWN;
        }
        node.with_index(self.bits_of(node).rank(node.index()))
    }
}

/// A set of indices that always holds 0.
pub(super) struct Bits(Vec<Word>);

/// Both lie side by side so that one cache miss finds an index's rank.
#[derive(Default)]
struct Word {
    members: AtomicU32,
    /// The members of all earlier words. [`Bits::count`] fills it in.
    before: u32,
}

impl Bits {
    fn new(len: usize) -> Bits {
        let mut words = Vec::new();
        words.resize_with(len / 32 + 1, Word::default);
        words[0].members = 1.into();
        Bits(words)
    }

    fn count(&mut self) {
        let mut total = 0;
        for word in &mut self.0 {
            word.before = total;
            total += word.members.get_mut().count_ones();
        }
    }

    #[inline(always)]
    pub fn contains(&self, index: usize) -> bool {
        self.0[index / 32].members.load(Relaxed) >> (index % 32) & 1 != 0
    }

    /// The number of members below `index`.
    #[inline(always)]
    pub fn rank(&self, index: usize) -> usize {
        let Word { members, before } = &self.0[index / 32];
        (before + (members.load(Relaxed) & ((1 << (index % 32)) - 1)).count_ones()) as usize
    }

    /// Visits the members in `range`, which starts at a multiple of 32 and ends at one or at the end.
    #[inline(always)]
    pub fn for_each_in(&self, range: Range<usize>, mut visit: impl FnMut(usize)) {
        for start in range.step_by(32) {
            for bit in set_bits(self.0[start / 32].members.load(Relaxed)) {
                visit(start + bit);
            }
        }
    }
}
