//! Squares in two layers, and their memoised results.

use std::hint::select_unpredictable;

use super::by_branch::ByBranch;
use crate::FxHashMap;
use crate::base::budget::Halt;
use crate::base::memory::{discard, prefetch, try_large_vec_with_capacity};
use crate::cells::quadtree::NodeId;
use crate::engine::hashlife::Step;

/// The most squares that are computed together. With more, an index into their ninths, or into their
/// queued keys, would not fit in a byte.
pub(super) const MAX_BATCH: usize = 25;
/// The most results that are looked up at once: one for each ninth of a batch.
pub(super) const MAX_LOOKUPS: usize = 9 * MAX_BATCH;

/// Two nodes of one level, whose union is a square of the pattern. The second holds the northbound
/// gliders, and the first holds everything else.
pub(super) type Layers = [NodeId; 2];

pub(super) const EMPTY: Layers = [NodeId::EMPTY; 2];
/// A placeholder for a result that has not been computed.
pub(super) const UNKNOWN: Layers = [NodeId::UNKNOWN; 2];

/// One layer of each of `squares`.
#[inline(always)]
pub(super) fn layer_of<const N: usize>(squares: &[Layers; N], layer: usize) -> [NodeId; N] {
    std::array::from_fn(|i| squares[i][layer])
}

/// Applies `f` to both layers. It compiles faster than `array::map`.
#[inline(always)]
pub(super) fn map_layers(
    [rest, northbound]: Layers,
    mut f: impl FnMut(NodeId) -> NodeId,
) -> Layers {
    [f(rest), f(northbound)]
}

/// The memoised results of squares in two layers.
///
/// Most new squares have a layer that is itself a new node. So a full-length result is stored by
/// the id of the square's newer layer if that place is free, which uses cache lines that were
/// touched recently. Only the other results go in hash tables.
#[derive(Clone, Debug)]
pub(super) struct LayeredResults {
    /// By branch: the first square that had this branch as its newer layer, and that square's
    /// result.
    first: ByBranch<(Layers, Layers)>,
    /// All other results, in one table for each number of generations.
    others: FxHashMap<u64, ResultTable>,
    bytes_of_tables: usize,
}

#[inline(always)]
fn newer([rest, northbound]: Layers) -> NodeId {
    rest.max(northbound)
}

impl Default for LayeredResults {
    fn default() -> LayeredResults {
        LayeredResults {
            first: ByBranch::new((EMPTY, EMPTY), (EMPTY, EMPTY)),
            others: FxHashMap::default(),
            bytes_of_tables: 0,
        }
    }
}

impl LayeredResults {
    pub fn memory(&self) -> usize {
        self.first.memory() + self.others.allocation_size() + self.bytes_of_tables
    }

    /// The result of `square`, or [`UNKNOWN`].
    #[inline]
    pub fn get(&self, square: Layers, step: Step) -> Layers {
        match self.first.get(newer(square)) {
            (first, result) if step.is_full_length() && first == square => result,
            (EMPTY, _) if step.is_full_length() => UNKNOWN,
            _ => (self.others.get(&step.generations)).map_or(UNKNOWN, |table| table.get(square)),
        }
    }

    /// Looks up many squares in stages, so that their cache misses overlap. It may report
    /// [`UNKNOWN`] for a few results that [`LayeredResults::get`] would find.
    #[inline]
    pub fn peek_all(&self, squares: &[Layers], step: Step, results: &mut [Layers]) {
        (squares.iter()).for_each(|&square| self.first.prefetch(newer(square)));
        let (mut hashed, mut count, is_full_length) =
            ([0_u8; MAX_LOOKUPS], 0, step.is_full_length());
        for (place, (result, &square)) in results.iter_mut().zip(squares).enumerate() {
            let (first, its_result) = self.first.get(newer(square));
            let is_found = (first == square) & (is_full_length | (square == EMPTY));
            *result = select_unpredictable(is_found, its_result, UNKNOWN);
            hashed[count] = place as u8;
            count += usize::from(!is_found & (!is_full_length | (first != EMPTY)));
        }
        if let Some(table) = self.others.get(&step.generations) {
            let places = hashed[..count].iter().map(|&place| usize::from(place));
            (places.clone()).for_each(|place| table.prefetch(squares[place]));
            places.for_each(|place| results[place] = table.peek(squares[place]));
        }
    }

    /// Memoises the `result` of a `square` that had none. If a table has to grow, this calls `poll`
    /// with the bytes that the growth adds, and gives up if `poll` fails.
    #[inline]
    pub fn insert(
        &mut self,
        square: Layers,
        step: Step,
        result: Layers,
        poll: &mut dyn FnMut(usize) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        if step.is_full_length() && self.first.get(newer(square)).0 == EMPTY {
            return self.first.set(newer(square), (square, result), poll);
        }
        let table = self.others.entry(step.generations).or_default();
        if table.is_full() {
            let bytes = table.memory();
            table.grow(&mut || poll(2 * bytes))?;
            self.bytes_of_tables += bytes;
        }
        table.insert(square, result);
        Ok(())
    }
}

/// The number of entries in a bucket.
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

/// A hash table from squares to their results. Unlike a general map, it can be prefetched, and can
/// poll while it grows. A vacant entry maps empty layers to empty layers, which is the correct
/// result.
#[derive(Clone, Debug)]
struct ResultTable {
    /// The number of buckets is a power of two. A full bucket overflows into the next.
    buckets: Vec<Bucket>,
    len: usize,
}

impl Default for ResultTable {
    fn default() -> ResultTable {
        let buckets = vec![Bucket::default(); 2];
        ResultTable { buckets, len: 0 }
    }
}

impl ResultTable {
    fn memory(&self) -> usize {
        size_of_val(&self.buckets[..])
    }

    /// The first bucket to probe. It comes from the high bits of the hash, so that growing reads
    /// the old table and writes the new one in order.
    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        let hash = (key ^ key >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (hash >> (u64::BITS - self.buckets.len().trailing_zeros())) as usize
    }

    #[inline(always)]
    fn prefetch(&self, layers: Layers) {
        prefetch(
            self.buckets
                .as_ptr()
                .wrapping_add(self.home(packed(layers))),
        );
    }

    /// Like [`ResultTable::get`], but looks in the first bucket only, so it has no branch to mispredict.
    #[inline(always)]
    fn peek(&self, layers: Layers) -> Layers {
        self.buckets[self.home(packed(layers))].get(packed(layers))
    }

    /// The result of `layers`, or [`UNKNOWN`].
    #[inline(always)]
    fn get(&self, layers: Layers) -> Layers {
        let mut place = self.home(packed(layers));
        loop {
            let result = self.buckets[place].get(packed(layers));
            if result != UNKNOWN || !self.buckets[place].is_full() {
                return result;
            }
            place = (place + 1) & (self.buckets.len() - 1);
        }
    }

    fn is_full(&self) -> bool {
        self.len >= (WAYS - 1) * self.buckets.len()
    }

    /// The table must not be full, and must not hold `layers` already.
    #[inline(always)]
    fn insert(&mut self, layers: Layers, result: Layers) {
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

    /// Doubles the number of buckets. If `poll` fails, the table stays as it was.
    #[cold]
    fn grow(&mut self, poll: &mut dyn FnMut() -> Result<(), Halt>) -> Result<(), Halt> {
        const ITEMS_PER_POLL: usize = 1 << 10;
        let size = 2 * self.buckets.len();
        let buckets = try_large_vec_with_capacity(size)?;
        let mut larger = ResultTable { buckets, len: 0 };
        while larger.buckets.len() < size {
            poll()?;
            let cleared = size.min(larger.buckets.len() + ITEMS_PER_POLL);
            larger.buckets.resize(cleared, Bucket::default());
        }
        for chunk in self.buckets.chunks(ITEMS_PER_POLL) {
            poll()?;
            for bucket in chunk {
                for way in 0..WAYS {
                    if bucket.keys[way] != VACANT {
                        larger.insert_packed(bucket.keys[way], bucket.results[way]);
                    }
                }
            }
        }
        std::mem::swap(self, &mut larger);
        Ok(())
    }
}

impl Drop for ResultTable {
    fn drop(&mut self) {
        discard(std::mem::take(&mut self.buckets));
    }
}
