//! Interning: a list of distinct items, and a flat hash table that finds an item's place in it.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};

use super::interner::{Full, Interner, Sharing};
use super::node::{Interned, NodeId};
use crate::base::budget::{Budget, Halt};
use crate::base::memory::{discard, enlarge, lengthen, list_with_room, prefetch, shrink};

/// The items that a thread goes through between two polls, in a millisecond or two. Unit tests take
/// fewer, so that small trees are shared too.
pub(super) const PIECE: usize = if cfg!(test) { 1 << 8 } else { 1 << 16 };
/// The bytes that a thread clears between two polls, in about as long.
const CLEARED_AT_ONCE: usize = 8 << 20;

/// Tables smaller than this get twice the slots where memory is plentiful. That shortens the probes,
/// which take more of the time than misses while a table fits in the cache.
const SMALL_TABLE: usize = 1 << 20;
/// A list's capacity grows by as much as this. Untouched capacity costs nothing, and moving does.
const MOST_GROWTH: f64 = 8.0;
/// A short list grows by more, up to this many items, which fill several huge pages.
const FIRST_CAPACITY: usize = 1 << 18;

/// The threads to go through so many `items` with.
pub(super) fn threads_for(items: usize, budget: &Budget) -> usize {
    match items / PIECE {
        0 | 1 => 1,
        pieces => budget.threads.count().min(pieces),
    }
}

/// Items stay in the order of their making, which keeps related ones in the same cache lines.
///
/// Threads add to it through an [`Interner`] each, but only its one owner can make room.
#[derive(Debug)]
pub(crate) struct Store<T> {
    /// The first has the empty key. So have the vacant ones, which are not in the table.
    items: Vec<T>,
    /// The items from this one on are the room that is left.
    taken: AtomicUsize,
    /// The table, as [`Interner`] describes it. It is shorter than its capacity while it is cleared.
    slots: Vec<AtomicU32>,
    /// The items that a new table still lacks.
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

    /// Interns many keys while other threads may do the same. Each passes its own range of `vacant`
    /// items, which starts empty. There must have been a call of [`Store::make_room`].
    #[inline]
    pub fn try_intern_all(
        &self,
        keys: &[T::Key],
        indices: &mut [NodeId],
        sharing: Sharing,
        vacant: &mut Range<usize>,
    ) -> Result<(), Full> {
        debug_assert!(self.is_indexed());
        self.interner(sharing, vacant).intern_all(keys, indices)
    }

    #[inline(always)]
    fn interner<'a>(&'a self, sharing: Sharing, vacant: &'a mut Range<usize>) -> Interner<'a, T> {
        Interner::new(&self.items, &self.slots, &self.taken, sharing, vacant)
    }

    /// The index of the item with this key, which is added if it is new.
    pub fn intern(&mut self, key: &T::Key) -> u32 {
        self.ensure_room(1);
        let index = self.interner(Sharing::ALONE, &mut (0..0)).intern(key);
        index.expect("there is room")
    }

    /// Interns many keys at once, which is faster since their cache misses overlap.
    pub fn intern_all(&mut self, keys: &[T::Key], indices: &mut [NodeId]) {
        self.ensure_room(keys.len());
        let interned = self.try_intern_all(keys, indices, Sharing::ALONE, &mut (0..0));
        interned.expect("there is room");
    }

    /// For edits, which come unprepared.
    #[inline]
    fn ensure_room(&mut self, more: usize) {
        if self.len() + more > self.items.len() || !self.is_indexed() {
            // Clearing a page or two at a time touches no memory before it is needed.
            self.make_room_unasked(self.len() + more + 256);
        }
    }

    /// This knows of no cap, so it lets the table get 3/4 full. By then a job that has a cap has had
    /// the chance to collect garbage instead.
    #[cold]
    fn make_room_unasked(&mut self, room: usize) {
        const GROWTH: f64 = 2.0;
        if self.is_indexed() && room <= self.slots.len() / 4 * 3 {
            Budget::unlimited(|budget| self.lengthen_items(room, GROWTH, 1, budget));
        } else {
            Budget::unlimited(|budget| self.make_room(room, GROWTH, budget));
        }
    }

    #[inline]
    pub fn is_indexed(&self) -> bool {
        self.unindexed.is_empty()
    }

    /// The slots that keep the table at most 5/8 full, above which probes grow long.
    fn slots_for(items: usize) -> usize {
        (items.div_ceil(5) * 8).next_power_of_two()
    }

    /// The items to have room for, so that from half of `more` to all of it can be added. Within
    /// that range it does the least: nothing, or else nothing to the table.
    pub fn room_for(&self, more: usize) -> usize {
        let (least, most) = (self.len() + more.div_ceil(2), self.len() + more);
        let limits = [self.items.len(), most.min(self.slots.capacity() / 8 * 5)];
        let enough = limits.into_iter().find(|&limit| limit >= least);
        enough.unwrap_or(most)
    }

    /// The bytes in use, with the table even if it is yet to be made.
    pub fn memory(&self) -> usize {
        let slots = match self.slots.capacity() {
            0 => Self::slots_for(self.items.len()),
            slots => slots,
        };
        size_of_val(&self.items[..]) + size_of::<u32>() * slots
    }

    /// The bytes in use once there is `room` for so many items, or `None` if they are too many.
    pub fn memory_with(&self, room: usize) -> Option<usize> {
        let items = room.checked_mul(size_of::<T>());
        let items = items.filter(|&bytes| room <= NodeId::MOST && bytes <= isize::MAX as usize)?;
        items.checked_add(size_of::<u32>() * Self::slots_for(room).max(self.slots.capacity()))
    }

    /// Makes `room` for so many items in all. If it is halted, the next call goes on from there.
    ///
    /// `headroom` says how many times over the memory in use would fit under the cap.
    #[cold]
    pub fn make_room(
        &mut self,
        room: usize,
        headroom: f64,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let room = room.max(self.items.len());
        let (needed, threads) = (Self::slots_for(room), threads_for(room, budget));
        if needed > self.slots.capacity() {
            // The old table goes first, so that the two never take memory together.
            discard(std::mem::take(&mut self.slots));
            let is_generous = needed < SMALL_TABLE && headroom >= MOST_GROWTH;
            self.slots = list_with_room(needed << u32::from(is_generous));
            self.unindexed = 0..self.len();
        }
        let slots = 1 << self.slots.capacity().ilog2();
        lengthen_polling(&mut self.slots, slots, threads, budget)?;
        self.index(threads, budget)?;
        self.lengthen_items(room, headroom, threads, budget)
    }

    fn lengthen_items(
        &mut self,
        room: usize,
        headroom: f64,
        threads: usize,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        if room > self.items.capacity() {
            let most = isize::MAX as usize / size_of::<T>();
            // No list needs the capacity for more than its present share of the cap.
            let capacity = (room as f64 * headroom.clamp(1.1, MOST_GROWTH)) as usize;
            let leap = room
                .saturating_mul((headroom as usize).min(64))
                .min(FIRST_CAPACITY);
            enlarge(&mut self.items, capacity.max(leap).min(most));
        }
        lengthen_polling(&mut self.items, room, threads, budget)
    }

    /// Puts the items that the table lacks into it, on `count` threads.
    fn index(&mut self, count: usize, budget: &mut Budget) -> Result<(), Halt> {
        if self.is_indexed() {
            return Ok(());
        }
        let (next, end) = (AtomicUsize::new(self.unindexed.start), self.unindexed.end);
        let outcome = budget.share(count, |thread, budget| {
            let vacant = &mut (0..0);
            let interner = self.interner(Sharing { thread, count }, vacant);
            loop {
                let start = next.fetch_add(PIECE, Relaxed);
                interner.index(start..end.min(start + PIECE));
                if start + PIECE >= end {
                    return Ok(());
                }
                budget.poll()?;
            }
        });
        // A piece that was taken was also finished.
        self.unindexed.start = next.into_inner();
        outcome.map(drop)
    }
}

fn lengthen_polling<T: Default + Send>(
    list: &mut Vec<T>,
    len: usize,
    threads: usize,
    budget: &mut Budget,
) -> Result<(), Halt> {
    loop {
        let piece = CLEARED_AT_ONCE / size_of::<T>() * threads;
        lengthen(list, len.min(list.len() + piece), threads);
        if list.len() == len {
            return Ok(());
        }
        budget.poll()?;
    }
}

impl<T: Interned> Clone for Store<T> {
    /// The copy makes its own table when it needs one.
    fn clone(&self) -> Store<T> {
        let mut items = list_with_room(self.len());
        items.extend_from_slice(&self.items[..self.len()]);
        Store::from_items(items)
    }
}
