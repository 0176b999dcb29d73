//! Node ids, and the two kinds of node as they are stored: leaves and branches.

use super::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use super::atomic::{AtomicU32, AtomicU64};

/// A node's id in its tree: an index into the list of leaves or of branches, and a bit for which.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(pub(crate) u32);

impl NodeId {
    /// The empty square of any level.
    pub const EMPTY: NodeId = NodeId(0);
    /// A placeholder for a result that has not been computed.
    pub(crate) const UNKNOWN: NodeId = NodeId(!NodeId::SPARE_BIT);
    /// A placeholder for a result that some thread is computing.
    pub(crate) const CLAIMED: NodeId = NodeId(!NodeId::SPARE_BIT - 1);
    /// Set in a leaf's id, so that branches of different levels never have equal children.
    const LEAF_BIT: u32 = 1 << 31;
    /// Clear in every id, so that a branch can keep a flag beside its result.
    const SPARE_BIT: u32 = 1 << 30;
    /// The most leaves, or branches, whose ids stay clear of those two bits and of the
    /// placeholders.
    pub(super) const MAX_COUNT: usize = NodeId::SPARE_BIT as usize - 2;

    #[inline(always)]
    pub(crate) fn of_leaf(index: u32) -> NodeId {
        NodeId(index | (NodeId::LEAF_BIT * u32::from(index != 0)))
    }

    /// The node's index in the list of leaves, or of branches.
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        (self.0 & !NodeId::LEAF_BIT) as usize
    }

    /// The id of the same kind, leaf or branch, with another index.
    #[inline(always)]
    pub(crate) fn with_index(self, index: usize) -> NodeId {
        NodeId(self.0 & NodeId::LEAF_BIT | index as u32)
    }

    /// Whether this is the id of a real node, and not a placeholder.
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

/// `array::map` for four items. The standard one generates many times more code for each caller,
/// which shows in the build time.
#[inline(always)]
pub(crate) fn map4<T, U>([a, b, c, d]: [T; 4], mut f: impl FnMut(T) -> U) -> [U; 4] {
    [f(a), f(b), f(c), f(d)]
}

/// An item that is stored once for each key. Items are made of atomics, so that one thread can fill
/// in a vacant item while others read the same list. The default item has the empty key.
pub(crate) trait Interned: Clone + Default + Send + Sync {
    type Key: Copy + PartialEq;

    /// The key of the item at index 0, and of vacant items.
    const EMPTY: Self::Key;

    fn new(key: &Self::Key) -> Self;
    /// Overwrites this item with a new one that has `key`.
    fn fill(&self, key: &Self::Key);
    fn key(&self) -> Self::Key;
    /// Whether the item has `key`. The comparison does not branch.
    fn has(&self, key: &Self::Key) -> bool;
    /// Like [`Interned::has`], with plain loads in place of atomic ones.
    fn has_exclusive(&mut self, key: &Self::Key) -> bool;
    fn hash(key: &Self::Key) -> u32;
}

/// Hashes 128 bits with one wide multiplication.
#[inline(always)]
fn mix([a, b, c, d]: [u32; 4], seed: u64) -> u64 {
    let first = (u64::from(a) | u64::from(b) << 32) ^ 0x9E37_79B9_7F4A_7C15 ^ seed;
    let second = (u64::from(c) | u64::from(d) << 32) ^ 0xD1B5_4A32_D192_ED03;
    let product = u128::from(first) * u128::from(second);
    product as u64 ^ (product >> 64) as u64
}

/// Which thread this is, out of the `count` that work on a tree at once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sharing {
    pub thread: usize,
    pub count: usize,
}

impl Sharing {
    pub const ALONE: Sharing = Sharing {
        thread: 0,
        count: 1,
    };

    #[inline(always)]
    pub fn is_alone(self) -> bool {
        self.count == 1
    }

    /// Replaces `old`, which this thread has just read from `word`, with `new`. Returns false if
    /// another thread changed the word first. A thread that works alone skips the costly
    /// compare-and-swap.
    #[inline(always)]
    pub(super) fn replace(self, word: &AtomicU32, old: u32, new: u32) -> bool {
        if self.is_alone() {
            word.store(new, Release);
            return true;
        }
        word.compare_exchange(old, new, AcqRel, Acquire).is_ok()
    }

    /// [`Sharing::replace`] for 64 bits.
    #[inline(always)]
    pub fn replace_wide(self, word: &AtomicU64, old: u64, new: u64) -> bool {
        if self.is_alone() {
            word.store(new, Release);
            return true;
        }
        word.compare_exchange(old, new, AcqRel, Acquire).is_ok()
    }
}

/// 16×16 cells, ordered so that a few SIMD shuffles turn four leaves into the kernel's bitmap.
///
/// Word `i` holds rows `4i` and `4i + 1`, and word `4 + i` the next two, each with the upper of its
/// rows in its low half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Leaf(pub [u32; 8]);

impl Leaf {
    pub const EMPTY: Leaf = Leaf([0; 8]);

    pub fn from_rows(rows: [u16; 16]) -> Leaf {
        Leaf(std::array::from_fn(|word| {
            let y = 4 * (word % 4) + 2 * (word / 4);
            u32::from(rows[y]) | u32::from(rows[y + 1]) << 16
        }))
    }

    pub fn rows(&self) -> [u16; 16] {
        std::array::from_fn(|y| (self.0[y / 4 + 2 * (y & 2)] >> (16 * (y & 1))) as u16)
    }

    pub fn population(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    fn pair(&self, index: usize) -> u64 {
        u64::from(self.0[2 * index]) | u64::from(self.0[2 * index + 1]) << 32
    }
}

/// A [`Leaf`] in a store, two words to an atomic.
#[derive(Debug, Default)]
pub(crate) struct StoredLeaf([AtomicU64; 4]);

impl Clone for StoredLeaf {
    #[inline]
    fn clone(&self) -> StoredLeaf {
        StoredLeaf(map4([0, 1, 2, 3], |i| self.0[i].load(Relaxed).into()))
    }
}

impl Interned for StoredLeaf {
    type Key = Leaf;

    const EMPTY: Leaf = Leaf::EMPTY;

    #[inline(always)]
    fn new(leaf: &Leaf) -> StoredLeaf {
        StoredLeaf(map4([0, 1, 2, 3], |i| leaf.pair(i).into()))
    }

    #[inline(always)]
    fn fill(&self, leaf: &Leaf) {
        for (index, pair) in self.0.iter().enumerate() {
            pair.store(leaf.pair(index), Relaxed);
        }
    }

    #[inline(always)]
    fn key(&self) -> Leaf {
        let mut leaf = Leaf::EMPTY;
        for (words, pair) in leaf.0.as_chunks_mut().0.iter_mut().zip(&self.0) {
            let pair = pair.load(Relaxed);
            *words = [pair as u32, (pair >> 32) as u32];
        }
        leaf
    }

    #[inline(always)]
    fn has(&self, leaf: &Leaf) -> bool {
        let differs = |index: usize| self.0[index].load(Relaxed) ^ leaf.pair(index);
        differs(0) | differs(1) | differs(2) | differs(3) == 0
    }

    #[inline(always)]
    fn has_exclusive(&mut self, leaf: &Leaf) -> bool {
        let mut differs = |index: usize| *self.0[index].get_mut() ^ leaf.pair(index);
        differs(0) | differs(1) | differs(2) | differs(3) == 0
    }

    #[inline(always)]
    fn hash(&Leaf([a, b, c, d, e, f, g, h]): &Leaf) -> u32 {
        mix([e, f, g, h], mix([a, b, c, d], 0)) as u32
    }
}

/// A flag stored with a result that was used again long after it was computed. A garbage collection
/// prefers to keep such results.
const REUSED: u32 = NodeId::SPARE_BIT;

/// A node above the leaves: four children, which are its key, and its memoised result.
#[derive(Debug, Default)]
pub(crate) struct Branch {
    children: [AtomicU32; 4],
    result: AtomicU32,
}

impl Branch {
    #[inline(always)]
    pub fn child(&self, quarter: usize) -> NodeId {
        NodeId(self.children[quarter].load(Relaxed))
    }

    /// The branch's centre after as many generations as a quarter of its side, or a placeholder.
    #[inline(always)]
    pub fn result(&self) -> NodeId {
        NodeId(self.result.load(Acquire) & !REUSED)
    }

    #[inline(always)]
    pub fn set_result(&self, result: NodeId) {
        self.result.store(result.0, Release);
    }

    /// Whether the result is known and still lacks the [`REUSED`] flag.
    #[inline(always)]
    pub fn is_known_and_not_reused(&self) -> bool {
        let result = self.result.load(Relaxed);
        (result & REUSED == 0) & NodeId(result).is_known()
    }

    /// Sets the [`REUSED`] flag on a known result. A known result never changes, so a race between
    /// threads can at worst lose the flag.
    #[inline(always)]
    pub fn mark_reused(&self) {
        self.result.store(self.result().0 | REUSED, Release);
    }

    #[inline(always)]
    pub(super) fn is_reused(&self) -> bool {
        self.result.load(Relaxed) & REUSED != 0
    }

    /// Marks an unknown result as being computed, and returns whether this call did so.
    #[inline(always)]
    pub fn claim(&self, sharing: Sharing) -> bool {
        self.result() == NodeId::UNKNOWN
            && sharing.replace(&self.result, NodeId::UNKNOWN.0, NodeId::CLAIMED.0)
    }

    /// Gives up a claim, and returns whether the result was still unknown.
    pub fn release(&self, sharing: Sharing) -> bool {
        self.result() == NodeId::CLAIMED
            && sharing.replace(&self.result, NodeId::CLAIMED.0, NodeId::UNKNOWN.0)
    }
}

impl Clone for Branch {
    #[inline]
    fn clone(&self) -> Branch {
        Branch {
            children: map4(self.key(), |child| child.0.into()),
            result: self.result().0.into(),
        }
    }
}

impl Interned for Branch {
    type Key = Quarters;

    const EMPTY: Quarters = [NodeId::EMPTY; 4];

    #[inline(always)]
    fn new(&children: &Quarters) -> Branch {
        Branch {
            children: map4(children, |child| child.0.into()),
            result: NodeId::UNKNOWN.0.into(),
        }
    }

    #[inline(always)]
    fn fill(&self, children: &Quarters) {
        for (word, child) in self.children.iter().zip(children) {
            word.store(child.0, Relaxed);
        }
        self.result.store(NodeId::UNKNOWN.0, Relaxed);
    }

    #[inline(always)]
    fn key(&self) -> Quarters {
        [self.child(0), self.child(1), self.child(2), self.child(3)]
    }

    #[inline(always)]
    fn has(&self, children: &Quarters) -> bool {
        let differs = |quarter: usize| self.children[quarter].load(Relaxed) ^ children[quarter].0;
        differs(0) | differs(1) | differs(2) | differs(3) == 0
    }

    #[inline(always)]
    fn has_exclusive(&mut self, &[a, b, c, d]: &Quarters) -> bool {
        let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
        let [nw, ne, sw, se] = &mut self.children;
        let north = pair(*nw.get_mut(), *ne.get_mut()) ^ pair(a.0, b.0);
        let south = pair(*sw.get_mut(), *se.get_mut()) ^ pair(c.0, d.0);
        north | south == 0
    }

    #[inline(always)]
    fn hash(&[a, b, c, d]: &Quarters) -> u32 {
        mix([a.0, b.0, c.0, d.0], 0) as u32
    }
}
