//! Interning: a list of distinct items, and a flat hash table that finds an item's index in the
//! list.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};

use super::interner::{Exclusive, Full, Interner, Shared, enter_distinct};
use super::node::{Interned, NodeId, Sharing};
use crate::base::budget::{Budget, Halt};
use crate::base::memory::{
    discard, large_vec_with_capacity, lengthen, prefetch, shrink, try_enlarge,
    try_large_vec_with_capacity,
};

/// The number of items that a thread processes between two polls, which takes a millisecond or two.
/// Unit tests use fewer, so that small trees are also split among threads.
pub(super) const CHUNK: usize = if cfg!(test) { 1 << 8 } else { 1 << 16 };
/// The number of bytes that a thread zeroes between two polls, which also takes a millisecond or
/// two.
const BYTES_ZEROED_PER_POLL: usize = 8 << 20;

/// A table with fewer slots than this is doubled if memory is plentiful. That shortens the probes,
/// which cost more than cache misses while the table fits in the cache.
const MAX_DOUBLED_SLOTS: usize = 1 << 20;
/// The largest factor by which the list's capacity grows. Untouched capacity costs nothing, whereas
/// moving the list takes time.
const MAX_GROWTH: f64 = 8.0;
/// A short list may grow by more than [`MAX_GROWTH`], up to this capacity, which fills several huge
/// pages.
const FIRST_CAPACITY: usize = 1 << 18;

/// The number of threads worth using to process this many `items`.
pub(super) fn threads_for(items: usize, budget: &Budget) -> usize {
    match items / CHUNK {
        0 | 1 => 1,
        chunks => budget.threads.count().min(chunks),
    }
}

/// Runs `work` once on each of `count` threads. All the tree's parallel loops go through this function,
/// so that [`Budget::share`] is compiled only once for them.
pub(super) fn run_on_threads(
    count: usize,
    budget: &mut Budget,
    work: &(dyn Fn(Sharing, &mut Budget) -> Result<(), Halt> + Sync),
) -> Result<(), Halt> {
    let run = |thread, budget: &mut Budget| work(Sharing { thread, count }, budget);
    budget.share(count, run).map(drop)
}

/// A set of interned items. They stay in the order in which they were made, which keeps related
/// items in the same cache lines.
///
/// Several threads can add items at once, each through its own [`Interner`], by filling vacant
/// items. The *size* of a store counts its items, vacant or not. Growing the size needs `&mut`.
#[derive(Debug)]
pub(crate) struct Store<T> {
    /// Item 0 has the empty key. Vacant items have it too, and are not in the table.
    items: Vec<T>,
    /// The index of the first item that no thread has taken.
    taken: AtomicUsize,
    /// The hash table, as [`interner`](super::interner) describes it. The list is shorter than its
    /// capacity only while it is being zeroed.
    slots: Vec<AtomicU32>,
    /// The items that have yet to be entered in a new table.
    unindexed: Range<usize>,
}

impl<T: Interned> Store<T> {
    pub fn new() -> Store<T> {
        Store::from_items(vec![T::default()])
    }

    fn from_items(items: Vec<T>) -> Store<T> {
        Store {
            taken: AtomicUsize::new(items.len()),
            unindexed: 0..items.len(),
            slots: Vec::new(),
            items,
        }
    }

    /// Keeps the first `len` items, which may have been rewritten, and frees the table.
    pub fn truncate(&mut self, len: usize) {
        let mut items = std::mem::take(&mut self.items);
        items.truncate(len);
        shrink(&mut items);
        discard(std::mem::replace(self, Store::from_items(items)).slots);
    }

    /// One more than the highest index.
    pub fn len(&self) -> usize {
        self.taken.load(Relaxed)
    }

    /// The items by index, with vacant ones among them and after them.
    #[inline(always)]
    pub fn items(&self) -> &[T] {
        &self.items
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> &T {
        &self.items[index]
    }

    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        prefetch(self.items.as_ptr().wrapping_add(index));
    }

    /// Interns many keys while other threads may do the same. Each thread passes its own range of
    /// `vacant` items, which starts empty. [`Store::grow_to`] must have built the table first.
    #[inline(never)]
    pub fn try_intern_shared(
        &self,
        keys: &[T::Key],
        indices: &mut [NodeId],
        sharing: Sharing,
        vacant: &mut Range<usize>,
    ) -> Result<(), Full> {
        debug_assert!(self.is_indexed());
        let mut interner = Shared {
            items: &self.items,
            slots: &self.slots,
            taken: &self.taken,
            vacant,
            sharing,
        };
        interner.intern_all(keys, indices)
    }

    /// Interns many keys at once, which is faster since their cache misses overlap.
    /// [`Store::grow_to`] must have built the table first.
    #[inline(never)]
    pub fn try_intern_all(&mut self, keys: &[T::Key], indices: &mut [NodeId]) -> Result<(), Full> {
        self.exclusive().intern_all(keys, indices)
    }

    #[inline(always)]
    fn exclusive(&mut self) -> Exclusive<'_, T> {
        debug_assert!(self.is_indexed());
        Exclusive {
            items: &mut self.items,
            slots: &mut self.slots,
            taken: self.taken.get_mut(),
        }
    }

    /// The index of the item with this key, which is added if it is new.
    pub fn intern(&mut self, key: &T::Key) -> u32 {
        self.reserve_uncapped();
        let index = self.exclusive().intern(key, T::hash(key));
        index.expect("the store has just been grown")
    }

    /// Makes sure that an item can be added. Edits need this, as they do not reserve in
    /// advance.
    #[inline]
    fn reserve_uncapped(&mut self) {
        if self.len() >= self.items.len() || !self.is_indexed() {
            // Growing by a page or two at a time avoids touching memory before it is needed.
            self.grow_uncapped(self.len() + 256);
        }
    }

    /// Grows the store with no regard to a memory cap. The table may get 3/4 full before it is
    /// replaced, so that a job which has a cap gets the chance to collect garbage first.
    #[cold]
    fn try_grow_uncapped(&mut self, size: usize) -> Result<(), Halt> {
        const GROWTH: f64 = 2.0;
        let keeps_table = self.is_indexed() && size <= self.slots.len() / 4 * 3;
        Budget::unlimited(|budget| {
            Ok(match keeps_table {
                true => self.lengthen_items(size, GROWTH, 1, budget),
                false => self.grow_to(size, GROWTH, budget),
            })
        })
    }

    /// Panics if the system refuses the memory.
    #[cold]
    fn grow_uncapped(&mut self, size: usize) {
        Budget::unlimited(|_| self.try_grow_uncapped(size));
    }

    /// Like [`Store::reserve_uncapped`], for `more` items and an edit that can return an error.
    #[inline]
    pub fn try_reserve(&mut self, more: usize) -> Result<(), Halt> {
        if self.len() + more > self.items.len() || !self.is_indexed() {
            self.try_grow_uncapped(self.len() + more + 256)?;
        }
        Ok(())
    }

    /// Whether the table is complete.
    #[inline]
    pub fn is_indexed(&self) -> bool {
        self.unindexed.is_empty()
    }

    /// The number of slots that keeps the table at most 5/8 full, above which probes grow long.
    fn slots_for(items: usize) -> usize {
        (items.div_ceil(5) * 8).next_power_of_two()
    }

    /// A size at which between half of `more` and all of `more` items can be added. Within that
    /// range, it prefers the present size, and then a size that needs no new table.
    pub fn size_for(&self, more: usize) -> usize {
        let (least, most) = (self.len() + more.div_ceil(2), self.len() + more);
        let table_limit = most.min(self.slots.capacity() / 8 * 5);
        if self.items.len() >= least {
            self.items.len()
        } else if table_limit >= least {
            table_limit
        } else {
            most
        }
    }

    /// The bytes in use. The table is counted even if it has not been built yet.
    pub fn memory(&self) -> usize {
        let slots = match self.slots.capacity() {
            0 => Self::slots_for(self.items.len()),
            slots => slots,
        };
        size_of_val(&self.items[..]) + size_of::<u32>() * slots
    }

    /// The bytes by which the table is about to grow, if edits have filled it past its usual load.
    pub fn overdue_growth(&self) -> usize {
        let overdue = Self::slots_for(self.len()) > self.slots.capacity();
        size_of::<u32>() * self.slots.capacity() * usize::from(overdue)
    }

    /// The bytes that would be in use at this `size`, or `None` if a store cannot be that large.
    pub fn memory_with(&self, size: usize) -> Option<usize> {
        let items = size.checked_mul(size_of::<T>());
        let items =
            items.filter(|&bytes| size <= NodeId::MAX_COUNT && bytes <= isize::MAX as usize)?;
        items.checked_add(size_of::<u32>() * Self::slots_for(size).max(self.slots.capacity()))
    }

    /// Grows the store to `size` items in all, and completes the table. If a call is halted, the
    /// next call resumes its work.
    ///
    /// `headroom` says how many times over the memory in use would fit under the cap.
    #[cold]
    pub fn grow_to(&mut self, size: usize, headroom: f64, budget: &mut Budget) -> Result<(), Halt> {
        let size = size.max(self.items.len());
        let (needed, threads) = (Self::slots_for(size), threads_for(size, budget));
        if needed > self.slots.capacity() {
            // Free the old table first, so that the two never take memory together.
            discard(std::mem::take(&mut self.slots));
            let is_doubled = needed < MAX_DOUBLED_SLOTS && headroom >= MAX_GROWTH;
            self.unindexed = 0..self.len();
            self.slots = try_large_vec_with_capacity(needed << u32::from(is_doubled))?;
        }
        let slots = 1 << self.slots.capacity().ilog2();
        lengthen_polling(&mut self.slots, slots, threads, budget)?;
        self.index(threads, budget)?;
        self.lengthen_items(size, headroom, threads, budget)
    }

    fn lengthen_items(
        &mut self,
        size: usize,
        headroom: f64,
        threads: usize,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        if size > self.items.capacity() {
            let most = isize::MAX as usize / size_of::<T>();
            // Growing by more than `headroom` would take the list past its share of the cap.
            let capacity = (size as f64 * headroom.clamp(1.1, MAX_GROWTH)) as usize;
            let first_capacity = size
                .saturating_mul((headroom as usize).min(64))
                .min(FIRST_CAPACITY);
            let wanted = capacity.max(first_capacity).min(most);
            try_enlarge(&mut self.items, (size + size / 16).min(most), wanted)?;
        }
        lengthen_polling(&mut self.items, size, threads, budget)
    }

    /// Enters the unindexed items in the table, on `count` threads.
    fn index(&mut self, count: usize, budget: &mut Budget) -> Result<(), Halt> {
        if self.is_indexed() {
            return Ok(());
        }
        let (next, end) = (AtomicUsize::new(self.unindexed.start), self.unindexed.end);
        let outcome = run_on_threads(count, budget, &|sharing, budget| {
            loop {
                let start = next.fetch_add(CHUNK, Relaxed);
                let chunk = start.min(end)..end.min(start + CHUNK);
                enter_distinct(&self.items, chunk, &self.slots, sharing);
                if start + CHUNK >= end {
                    return Ok(());
                }
                budget.poll()?;
            }
        });
        // A thread always finishes a chunk that it has started, even if it is then halted.
        self.unindexed.start = next.into_inner();
        outcome
    }
}

/// Pads `list` with default items up to `len`, and polls between chunks.
fn lengthen_polling<T: Default + Send>(
    list: &mut Vec<T>,
    len: usize,
    threads: usize,
    budget: &mut Budget,
) -> Result<(), Halt> {
    loop {
        let chunk = BYTES_ZEROED_PER_POLL / size_of::<T>() * threads;
        lengthen(list, len.min(list.len() + chunk), threads);
        if list.len() == len {
            return Ok(());
        }
        budget.poll()?;
    }
}

impl<T: Interned> Clone for Store<T> {
    /// The table is not copied: the clone builds its own when it needs one.
    fn clone(&self) -> Store<T> {
        let mut items = large_vec_with_capacity(self.len());
        items.extend_from_slice(&self.items[..self.len()]);
        Store::from_items(items)
    }
}
