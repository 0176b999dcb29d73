//! The 16×16 squares at the bottom of the tree.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::node::{Interned, mix};

/// 16×16 cells, ordered so that a few shuffles make a window of four leaves.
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
        StoredLeaf(self.0.each_ref().map(|pair| pair.load(Relaxed).into()))
    }
}

impl Interned for StoredLeaf {
    type Key = Leaf;

    const EMPTY: Leaf = Leaf::EMPTY;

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
    fn hash(&Leaf([a, b, c, d, e, f, g, h]): &Leaf) -> u32 {
        mix([e, f, g, h], mix([a, b, c, d], 0)) as u32
    }
}
