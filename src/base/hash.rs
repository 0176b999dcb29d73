//! The hash tables: hashbrown's, hashed with rustc-hash.
//!
//! rustc-hash is linear, so each neighbour of a cell hashes at a fixed distance from the cell.
//! Iterating over one table then accesses another in a few sequential streams, which makes a step
//! on a large board twice as fast. But cells at some regular spacings would all collide in a few
//! buckets. So the plane is cut into squares, and each square adds its own pseudo-random offset to
//! the hash.

use std::hash::{BuildHasher, BuildHasherDefault, Hash, Hasher};

use super::geometry::Cell;

pub(crate) type FxHashMap<K, V> = hashbrown::HashMap<K, V, FxBuildHasher>;
pub(crate) type FxHashSet<T> = hashbrown::HashSet<T, FxBuildHasher>;
pub(crate) type FxBuildHasher = BuildHasherDefault<FxHasher>;

/// The squares are 128 cells wide. With 64, the jumps at their borders slow the step of a large
/// soup by a tenth.
const SQUARE_BITS: u32 = 7;

/// A number with no pattern in its bits: the fraction of the golden ratio.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// rustc-hash, plus an offset that depends on the high bits of the words that are hashed.
#[derive(Clone)]
pub(crate) struct FxHasher {
    linear: rustc_hash::FxHasher,
    /// The offset is their folded product. Successive words are mixed into each in turn.
    factors: (u64, u64),
}

impl Default for FxHasher {
    #[inline]
    fn default() -> FxHasher {
        Salt::default().build_hasher()
    }
}

impl Hasher for FxHasher {
    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.linear.write_u64(word);
        self.factors = (self.factors.1, self.factors.0 ^ word >> SQUARE_BITS);
    }

    #[inline]
    fn write_u32(&mut self, word: u32) {
        self.linear.write_u32(word);
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.linear.write(bytes);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.linear.finish().wrapping_add(self.offset())
    }
}

impl FxHasher {
    #[inline]
    fn offset(&self) -> u64 {
        let product = u128::from(self.factors.0) * u128::from(self.factors.1);
        product as u64 ^ (product >> 64) as u64
    }
}

/// Hashes the cells of one square as its [`Salt`] does, without working out the offset for each.
#[derive(Clone, Copy)]
pub(crate) struct SquareHasher {
    offset: u64,
}

impl SquareHasher {
    #[inline(always)]
    pub fn hash(self, cell: Cell) -> u64 {
        rustc_hash::FxBuildHasher
            .hash_one(cell)
            .wrapping_add(self.offset)
    }
}

/// A hash of a set of cells that does not depend on the order in which they come.
pub(crate) fn order_free_hash(cells: impl Iterator<Item = Cell>) -> u64 {
    // rustc-hash is nearly linear, so a plain sum would depend on little but the centre of mass.
    // Each term is scrambled first.
    cells.fold(0, |sum, cell| {
        let hash = rustc_hash::FxBuildHasher.hash_one(cell);
        sum.wrapping_add((hash ^ hash >> 29).wrapping_mul(hash | 1))
    })
}

/// A seed for the hash, which gives a table an iteration order of its own.
///
/// If a table is filled in the iteration order of a larger one with the same hash, the items
/// cluster at one end long before the table is full enough to grow. That takes quadratic time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Salt(u64);

impl Salt {
    /// Another salt, which is the same on every run that gives the same `seed`.
    pub fn next(self, seed: impl Hash) -> Salt {
        Salt(self.hash_one((seed, self.0)))
    }

    /// A hasher for `cell` and its eight neighbours, if they all lie in one square.
    #[inline(always)]
    pub fn around(self, cell: Cell) -> Option<SquareHasher> {
        let is_inside =
            |coordinate: i64| coordinate.wrapping_add(1) & ((1 << SQUARE_BITS) - 2) != 0;
        let mut hasher = self.build_hasher();
        cell.hash(&mut hasher);
        (is_inside(cell.0) && is_inside(cell.1)).then(|| SquareHasher {
            offset: hasher.offset(),
        })
    }
}

impl Default for Salt {
    #[inline]
    fn default() -> Salt {
        Salt(GOLDEN)
    }
}

impl BuildHasher for Salt {
    type Hasher = FxHasher;

    #[inline]
    fn build_hasher(&self) -> FxHasher {
        FxHasher {
            linear: rustc_hash::FxHasher::default(),
            factors: (self.0, self.0.rotate_left(32)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rect;

    /// How far a cell lies from its own bucket on average, if each takes the next free one.
    fn displacement(cells: impl Iterator<Item = Cell>, salt: Salt, buckets: usize) -> usize {
        let mut wanted = vec![0; buckets];
        cells.for_each(|cell| wanted[salt.hash_one(cell) as usize % buckets] += 1);
        let (mut waiting, mut steps) = (0_usize, 0);
        for cells in &wanted {
            waiting = (waiting + cells).saturating_sub(1);
            steps += waiting;
        }
        steps / wanted.iter().sum::<usize>()
    }

    #[test]
    fn the_hasher_around_a_cell_agrees_with_the_salt_on_all_its_neighbours() {
        let salt = Salt::default().next(7);
        let mut without_hasher = 0;
        for (x, y) in Rect::new((-128, -128), (127, 127)).cells() {
            let Some(hasher) = salt.around((x, y)) else {
                without_hasher += 1;
                continue;
            };
            for cell in Rect::new((x - 1, y - 1), (x + 1, y + 1)).cells() {
                assert_eq!(hasher.hash(cell), salt.hash_one(cell));
            }
        }
        assert_eq!(without_hasher, 4 * (128 * 128 - 126 * 126));
    }

    /// hashbrown looks at this many buckets at once.
    const GROUP: usize = 16;

    #[test]
    fn no_spacing_of_cells_crowds_the_buckets() {
        let powers = || (0..=56).map(|power| 1_i64 << power);
        let spacings = powers().flat_map(|high| {
            powers()
                .take_while(move |&low| low <= high)
                .flat_map(move |low| [high + low, high - low + 1])
        });
        for (spacing, seed) in spacings.zip(0_u64..) {
            let salt = if seed % 2 == 0 {
                Salt::default()
            } else {
                Salt::default().next(seed)
            };
            for corner in [(31, 31), (1023, 0), (0, 1023)] {
                let lattice = Rect::new((0, 0), corner)
                    .cells()
                    .filter_map(|(x, y)| x.checked_mul(spacing).zip(y.checked_mul(spacing)));
                let displacement = displacement(lattice, salt, 2048);
                assert!(
                    displacement < 2 * GROUP,
                    "{displacement} at {spacing:#x} up to {corner:?}"
                );
            }
        }
    }

    #[test]
    fn one_tables_order_spreads_over_a_table_with_another_salt() {
        let (ours, theirs) = (Salt::default(), Salt::default().next(1));
        let mut cells: Vec<Cell> = Rect::new((0, 0), (1023, 767)).cells().collect();
        cells.sort_by_cached_key(|cell| theirs.hash_one(cell) % (1 << 20));
        // The source's order wraps round a table of a quarter of its size, and overlaps itself.
        let first = || cells.iter().copied().take(7 << 15);
        assert!(displacement(first(), ours, 1 << 18) < 4 * GROUP);
        assert!(displacement(first(), theirs, 1 << 18) > 100 * GROUP);
    }
}
