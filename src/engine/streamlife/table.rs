//! A hash table from squares in two layers to their results.

use std::hint::select_unpredictable;

use super::layers::{EMPTY, Layers, UNKNOWN};
use crate::base::budget::Halt;
use crate::base::memory::{discard, list_with_room, prefetch};
use crate::cells::quadtree::NodeId;

const WAYS: usize = 4;
const VACANT: u64 = packed(EMPTY);

/// One cache line of entries, which fills from its start.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Bucket {
    keys: [u64; WAYS],
    results: [u64; WAYS],
}

impl Bucket {
    #[inline(always)]
    fn get(&self, key: u64) -> Layers {
        let mut found = packed(UNKNOWN);
        for (&other, &result) in self.keys.iter().zip(&self.results) {
            found = select_unpredictable(other == key, result, found);
        }
        [NodeId(found as u32), NodeId((found >> 32) as u32)]
    }

    fn is_full(&self) -> bool {
        self.keys[WAYS - 1] != VACANT
    }
}

#[inline(always)]
const fn packed([first, second]: Layers) -> u64 {
    first.0 as u64 | (second.0 as u64) << 32
}

/// Unlike a general map, it can be prefetched, and can poll while it grows. A vacant entry says,
/// rightly, that empty layers stay empty.
#[derive(Clone, Debug)]
pub(super) struct Table {
    /// A power of two of them. A full one spills into the next.
    buckets: Vec<Bucket>,
    len: usize,
}

impl Default for Table {
    fn default() -> Table {
        let buckets = vec![Bucket::default(); 2];
        Table { buckets, len: 0 }
    }
}

impl Table {
    pub fn memory(&self) -> usize {
        size_of_val(&self.buckets[..])
    }

    /// The high bits of the hash, so that growing goes through both tables in order.
    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        let hash = (key ^ key >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (hash >> (u64::BITS - self.buckets.len().trailing_zeros())) as usize
    }

    #[inline(always)]
    pub fn prefetch(&self, layers: Layers) {
        prefetch(
            self.buckets
                .as_ptr()
                .wrapping_add(self.home(packed(layers))),
        );
    }

    /// As [`Table::get`], but it misses a few, and has no branch to mispredict.
    #[inline(always)]
    pub fn peek(&self, layers: Layers) -> Layers {
        self.buckets[self.home(packed(layers))].get(packed(layers))
    }

    /// The result of `layers`, or [`UNKNOWN`].
    #[inline(always)]
    pub fn get(&self, layers: Layers) -> Layers {
        let mut place = self.home(packed(layers));
        loop {
            let result = self.buckets[place].get(packed(layers));
            if result != UNKNOWN || !self.buckets[place].is_full() {
                return result;
            }
            place = (place + 1) & (self.buckets.len() - 1);
        }
    }

    pub fn is_full(&self) -> bool {
        self.len >= (WAYS - 1) * self.buckets.len()
    }

    /// It must not be full, and the result of `layers` must be unknown.
    #[inline(always)]
    pub fn insert(&mut self, layers: Layers, result: Layers) {
        self.insert_packed(packed(layers), packed(result));
    }

    #[inline(always)]
    fn insert_packed(&mut self, key: u64, result: u64) {
        let mut place = self.home(key);
        while self.buckets[place].is_full() {
            place = (place + 1) & (self.buckets.len() - 1);
        }
        let bucket = &mut self.buckets[place];
        let way = bucket.keys.iter().filter(|&&key| key != VACANT).count();
        (bucket.keys[way], bucket.results[way]) = (key, result);
        self.len += 1;
    }

    /// Doubles the room, unless `poll` fails.
    #[cold]
    pub fn grow(&mut self, poll: &mut dyn FnMut() -> Result<(), Halt>) -> Result<(), Halt> {
        const PIECE: usize = 1 << 10;
        let size = 2 * self.buckets.len();
        let buckets = list_with_room(size);
        let mut larger = Table { buckets, len: 0 };
        while larger.buckets.len() < size {
            poll()?;
            let cleared = size.min(larger.buckets.len() + PIECE);
            larger.buckets.resize(cleared, Bucket::default());
        }
        for piece in self.buckets.chunks(PIECE) {
            poll()?;
            for bucket in piece {
                let entries = bucket.keys.into_iter().zip(bucket.results);
                for (key, result) in entries.filter(|&(key, _)| key != VACANT) {
                    larger.insert_packed(key, result);
                }
            }
        }
        std::mem::swap(self, &mut larger);
        Ok(())
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        discard(std::mem::take(&mut self.buckets));
    }
}
