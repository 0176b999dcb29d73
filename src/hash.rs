//! The hash tables: hashbrown's, hashed with rustc-hash.

use std::hash::{BuildHasherDefault, Hasher};

pub(crate) type FxHashMap<K, V> = hashbrown::HashMap<K, V, FxBuildHasher>;
pub(crate) type FxHashSet<T> = hashbrown::HashSet<T, FxBuildHasher>;
pub(crate) type FxBuildHasher = BuildHasherDefault<FxHasher>;

/// rustc-hash, with the high half of each word folded onto the low half first.
///
/// Its multiplication only carries bits upward, so without the fold, cells that lie multiples of
/// 2^50 apart would crowd into the same few buckets.
#[derive(Clone, Default)]
pub(crate) struct FxHasher(rustc_hash::FxHasher);

impl Hasher for FxHasher {
    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.0.write_u64(word ^ word >> 32);
    }

    #[inline]
    fn write_u32(&mut self, word: u32) {
        self.0.write_u32(word);
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0.finish()
    }
}

#[test]
fn no_spacing_of_cells_overflows_a_group_of_buckets() {
    use std::hash::BuildHasher;
    const GROUP: u32 = 16;
    for spacing in 0..=56 {
        let mut buckets = [0; 8192];
        for (x, y) in crate::Rect::new((0, 0), (63, 63)).cells() {
            let hash = FxBuildHasher::default().hash_one((x << spacing, y << spacing));
            buckets[hash as usize % 8192] += 1;
        }
        assert!(buckets.iter().all(|&cells| cells <= GROUP), "2^{spacing}");
    }
}
