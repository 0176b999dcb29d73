//! The 16×16 squares at the bottom of the tree.

use super::node::{Interned, mix};

/// 16×16 cells, ordered so that a few shuffles make a window of four leaves.
///
/// Word `i` holds rows `4i` and `4i + 1`, and word `4 + i` the next two, each with the upper of its
/// rows in its low half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Leaf(pub [u32; 8]);

impl Leaf {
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
}

impl Interned for Leaf {
    type Key = Leaf;

    const EMPTY: Leaf = Leaf([0; 8]);

    #[inline(always)]
    fn new(key: Leaf) -> Leaf {
        key
    }

    #[inline(always)]
    fn key(&self) -> &Leaf {
        self
    }

    #[inline(always)]
    fn has(&self, key: &Leaf) -> bool {
        self == key
    }

    #[inline(always)]
    fn hash(&Leaf([a, b, c, d, e, f, g, h]): &Leaf) -> u32 {
        mix([e, f, g, h], mix([a, b, c, d], 0)) as u32
    }
}
