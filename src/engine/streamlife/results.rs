//! Squares in two layers, and their memoised results.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::by_branch::ByBranch;
use crate::FxHashMap;
use crate::base::budget::{Budget, Halt};
use crate::base::memory::{discard, prefetch, try_large_vec_with_capacity};
use crate::cells::quadtree::{Full, NodeId, Sharing};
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

#[inline(always)]
const fn packed([first, second]: Layers) -> u64 {
    first.0 as u64 | (second.0 as u64) << 32
}

#[inline(always)]
fn unpacked(word: u64) -> Layers {
    [NodeId(word as u32), NodeId((word >> 32) as u32)]
}

/// The place of one square's result. As in a branch, the result goes from unknown to claimed to
/// known, and the key is written once.
#[derive(Debug, Default)]
pub(super) struct Entry {
    /// The square, or [`VACANT`].
    key: AtomicU64,
    /// The result XOR [`UNKNOWN`], so that a new entry is all zeros.
    result: AtomicU64,
}

/// The key of the empty square, whose result is stored apart from the others.
const VACANT: u64 = packed(EMPTY);
/// The stored form of a result that some thread is computing. Its first layer reads as unknown.
const CLAIMED: u64 = 1 << 32;

/// An entry that is never used, for a failed lookup to read and for filling buffers.
pub(super) static BLANK_ENTRY: Entry = Entry {
    key: AtomicU64::new(VACANT),
    result: AtomicU64::new(0),
};

/// Whether `result` is a real one, and not a placeholder.
#[inline(always)]
pub(super) fn is_known(result: Layers) -> bool {
    result[0] != NodeId::UNKNOWN
}

impl Entry {
    #[inline(always)]
    pub fn square(&self) -> Layers {
        unpacked(self.key.load(Relaxed))
    }

    /// The result, or a placeholder.
    #[inline(always)]
    pub fn result(&self) -> Layers {
        unpacked(self.result.load(Acquire) ^ packed(UNKNOWN))
    }

    #[inline(always)]
    pub fn set_result(&self, result: Layers) {
        self.result.store(packed(result) ^ packed(UNKNOWN), Release);
    }

    /// Marks an unknown result as being computed, and returns whether this call did so.
    #[inline(always)]
    pub fn claim(&self, sharing: Sharing) -> bool {
        self.result.load(Relaxed) == 0 && sharing.replace_wide(&self.result, 0, CLAIMED)
    }

    /// Gives up a claim, unless the result has become known.
    pub fn release(&self, sharing: Sharing) {
        if self.result.load(Relaxed) == CLAIMED {
            sharing.replace_wide(&self.result, CLAIMED, 0);
        }
    }

    /// Gives a vacant entry the `key`. Returns whether the entry now has that key, whichever thread
    /// wrote it.
    #[inline(always)]
    fn take_for(&self, key: u64, sharing: Sharing) -> bool {
        sharing.replace_wide(&self.key, VACANT, key) || self.key.load(Relaxed) == key
    }
}

impl Clone for Entry {
    fn clone(&self) -> Entry {
        Entry {
            key: self.key.load(Relaxed).into(),
            result: self.result.load(Relaxed).into(),
        }
    }
}

/// The memoised results of squares in two layers.
///
/// Most new squares have a layer that is itself a new node. So a full-length result is stored by
/// the id of the square's newer layer if that place is free, which uses cache lines that were
/// touched recently. Only the other results go in hash tables.
#[derive(Clone, Debug)]
pub(super) struct LayeredResults {
    /// By branch: the entry of the first square that had this branch as its newer layer.
    pub first: ByBranch<Entry>,
    /// All other entries, in one table for each number of generations.
    others: FxHashMap<u64, ResultTable>,
    bytes_of_tables: usize,
}

#[inline(always)]
pub(super) fn newer([rest, northbound]: Layers) -> NodeId {
    rest.max(northbound)
}

impl Default for LayeredResults {
    fn default() -> LayeredResults {
        let of_empty = Entry::default();
        of_empty.set_result(EMPTY);
        LayeredResults {
            first: ByBranch::new(of_empty),
            others: FxHashMap::default(),
            bytes_of_tables: 0,
        }
    }
}

impl LayeredResults {
    pub fn memory(&self) -> usize {
        self.first.memory() + self.others.allocation_size() + self.bytes_of_tables
    }

    /// Makes sure that there is a table for this many `generations`, and that it is not full.
    /// `elsewhere` is the memory that the budget must cover besides these results.
    pub fn reserve_table(
        &mut self,
        generations: u64,
        elsewhere: usize,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let held = elsewhere + self.memory();
        let table = self.others.entry(generations).or_default();
        if table.is_full() {
            let (bytes, buckets) = (table.memory(), (2 * table.buckets.len()).max(FIRST_BUCKETS));
            budget.check_memory(held.saturating_add(buckets * size_of::<Bucket>()))?;
            *table = table.resized(buckets, budget)?;
            self.bytes_of_tables += table.memory() - bytes;
        }
        Ok(())
    }

    /// The results of one `step`, whose table must have been reserved.
    #[inline(always)]
    pub fn of_step(&self, step: Step) -> StepResults<'_> {
        StepResults {
            first: &self.first,
            table: &self.others[&step.generations],
            is_full_length: step.is_full_length(),
        }
    }
}

/// The results of one step.
#[derive(Clone, Copy)]
pub(super) struct StepResults<'a> {
    first: &'a ByBranch<Entry>,
    table: &'a ResultTable,
    is_full_length: bool,
}

impl<'a> StepResults<'a> {
    /// Looks up many squares in stages, so that their cache misses overlap. It may report a
    /// placeholder for a few results that are known.
    #[inline]
    pub fn peek_all(self, squares: &[Layers], results: &mut [Layers]) {
        (squares.iter()).for_each(|&square| self.first.prefetch(newer(square)));
        let (mut hashed, mut count) = ([0_u8; MAX_LOOKUPS], 0);
        for (place, (result, &square)) in results.iter_mut().zip(squares).enumerate() {
            let entry = self.first.get(newer(square)).unwrap_or(&BLANK_ENTRY);
            let (first, key) = (entry.key.load(Relaxed), packed(square));
            let is_found = (first == key) & (self.is_full_length | (key == VACANT));
            *result = select_unpredictable(is_found, entry, &BLANK_ENTRY).result();
            hashed[count] = place as u8;
            count += usize::from(!is_found & (!self.is_full_length | (first != VACANT)));
        }
        let places = hashed[..count].iter().map(|&place| usize::from(place));
        (places.clone()).for_each(|place| self.table.prefetch(packed(squares[place])));
        places.for_each(|place| results[place] = self.table.peek(packed(squares[place])));
    }

    /// The entry of a `square` that is not empty, which is added if it is new. Threads that add the
    /// same square get the same entry, since they try the same places in the same order.
    #[inline(always)]
    pub fn entry(self, square: Layers, sharing: Sharing) -> Result<&'a Entry, Full> {
        let key = packed(square);
        if self.is_full_length {
            let entry = self.first.get(newer(square))?;
            let first = entry.key.load(Relaxed);
            if first == key || first == VACANT && entry.take_for(key, sharing) {
                return Ok(entry);
            }
        }
        self.table.entry(key, sharing)
    }
}

/// The number of entries in a bucket.
const WAYS: usize = 4;
/// The number of buckets in a new table.
const FIRST_BUCKETS: usize = 4;
/// A table counts the entries in this many evenly spaced buckets, and estimates its length from
/// them, to within a few percent. Counting every entry would make the threads contend for the count.
const COUNTED_BUCKETS: usize = 256;

/// One cache line of entries, which fills from its start.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
struct Bucket([Entry; WAYS]);

/// A hash table from squares to their results. Unlike a general map, it can be prefetched, can be
/// filled by several threads, and can poll while it grows.
#[derive(Debug, Default)]
struct ResultTable {
    /// The number of buckets is a power of two. A full bucket overflows into the next.
    buckets: Vec<Bucket>,
    /// The number of entries in the counted buckets.
    counted: AtomicUsize,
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
    fn prefetch(&self, key: u64) {
        prefetch(self.buckets.as_ptr().wrapping_add(self.home(key)));
    }

    /// The result of `key` if it is in its first bucket. This has no branch to mispredict.
    #[inline(always)]
    fn peek(&self, key: u64) -> Layers {
        let mut found = &BLANK_ENTRY;
        for entry in &self.buckets[self.home(key)].0 {
            found = select_unpredictable(entry.key.load(Relaxed) == key, entry, found);
        }
        found.result()
    }

    /// Whether three quarters of the entries are in use.
    #[inline(always)]
    fn is_full(&self) -> bool {
        self.counted.load(Relaxed) >= (WAYS - 1) * self.buckets.len().min(COUNTED_BUCKETS)
    }

    /// The entry of `key`, which is added if it is new. The probe ends even if racing threads have
    /// taken every entry, since the table then counts as full.
    #[inline(always)]
    fn entry(&self, key: u64, sharing: Sharing) -> Result<&Entry, Full> {
        let mut place = self.home(key);
        loop {
            for entry in &self.buckets[place].0 {
                let other = entry.key.load(Relaxed);
                if other == key {
                    return Ok(entry);
                } else if other != VACANT {
                    continue;
                } else if self.is_full() {
                    return Err(Full);
                } else if entry.take_for(key, sharing) {
                    self.count_entry_in(place);
                    return Ok(entry);
                }
            }
            place = (place + 1) & (self.buckets.len() - 1);
            if place == self.home(key) {
                return Err(Full);
            }
        }
    }

    #[inline(always)]
    fn count_entry_in(&self, bucket: usize) {
        if bucket & ((self.buckets.len() - 1) / COUNTED_BUCKETS) == 0 {
            self.counted.fetch_add(1, Relaxed);
        }
    }

    /// A larger copy with `size` buckets.
    #[cold]
    fn resized(&self, size: usize, budget: &mut Budget) -> Result<ResultTable, Halt> {
        let mut larger = ResultTable::default();
        larger.buckets = try_large_vec_with_capacity(size)?;
        for index in 0..size {
            larger.buckets.push(Bucket::default());
            budget.poll_at(index)?;
        }
        for (index, bucket) in self.buckets.iter().enumerate() {
            for entry in &bucket.0 {
                if entry.square() != EMPTY {
                    larger.add_distinct(entry.clone());
                }
            }
            budget.poll_at(index)?;
        }
        Ok(larger)
    }

    /// Adds an entry whose key is not in the table, which must not be full.
    #[inline(always)]
    fn add_distinct(&mut self, entry: Entry) {
        let mut place = self.home(packed(entry.square()));
        while self.buckets[place].0[WAYS - 1].square() != EMPTY {
            place = (place + 1) & (self.buckets.len() - 1);
        }
        let ways = &mut self.buckets[place].0;
        let way = ways.iter().filter(|entry| entry.square() != EMPTY).count();
        ways[way] = entry;
        self.count_entry_in(place);
    }
}

impl Clone for ResultTable {
    fn clone(&self) -> ResultTable {
        ResultTable {
            buckets: self.buckets.clone(),
            counted: self.counted.load(Relaxed).into(),
        }
    }
}

impl Drop for ResultTable {
    fn drop(&mut self) {
        discard(std::mem::take(&mut self.buckets));
    }
}
