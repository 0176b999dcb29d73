//! One thread's way to find and add the items of a store, while others do the same.
//!
//! **The table** is a power of two of slots, probed in sequence. A slot is 0 if vacant. Otherwise its
//! low bits are an item's index, and its spare high bits are those of the item's hash, which saves
//! visiting most wrong items.
//!
//! **Adding.** A thread writes the key into a vacant item that it alone has taken, and then swaps that
//! index into the first vacant slot. A slot is filled once and never changes, so two threads with
//! equal keys come to the same slot. The loser finds the winner's key there, and uses its own item
//! for its next key. Slots are written with `Release` and read with `Acquire`, so whoever learns an
//! index also sees the key.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use super::node::{Interned, NodeId};
use crate::base::bits::indices_of_true;
use crate::base::memory::prefetch;

/// The most keys whose cache misses overlap.
const MOST_AT_ONCE: usize = 256;
/// The most items that a thread takes at once. Its last few may stay vacant until a collection.
const LARGEST_TAKE: usize = 512;

/// A thread's place among those that work on a tree at once.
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

    /// Replaces `old`, which this thread has just read, unless another was faster. A thread that is
    /// alone saves the locked instruction.
    #[inline(always)]
    pub(super) fn replace(self, word: &AtomicU32, old: u32, new: u32) -> bool {
        if self.is_alone() {
            word.store(new, Release);
            return true;
        }
        word.compare_exchange(old, new, AcqRel, Acquire).is_ok()
    }
}

/// The store has no room for another item.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Full;

pub(super) struct Interner<'a, T: Interned> {
    items: &'a [T],
    slots: &'a [AtomicU32],
    taken: &'a AtomicUsize,
    /// The vacant items that this thread has taken.
    vacant: &'a mut Range<usize>,
    sharing: Sharing,
}

impl<'a, T: Interned> Interner<'a, T> {
    /// There must be more `slots` than `items`. A thread that is alone takes all the room, and gives
    /// back the rest when this is dropped.
    #[inline]
    pub(super) fn new(
        items: &'a [T],
        slots: &'a [AtomicU32],
        taken: &'a AtomicUsize,
        sharing: Sharing,
        vacant: &'a mut Range<usize>,
    ) -> Self {
        if sharing.is_alone() {
            *vacant = taken.load(Relaxed)..items.len();
        }
        Interner {
            items,
            slots,
            taken,
            vacant,
            sharing,
        }
    }

    /// Gives the index of each key, and adds those that are new.
    #[inline]
    pub fn intern_all(&mut self, keys: &[T::Key], indices: &mut [NodeId]) -> Result<(), Full> {
        let mut groups = (keys.chunks(MOST_AT_ONCE)).zip(indices.chunks_mut(MOST_AT_ONCE));
        groups.try_for_each(|(keys, indices)| self.intern_together(keys, indices))
    }

    /// Goes in stages, so that the keys' cache misses overlap. The first stages guess the answers,
    /// and have no branch to mispredict.
    #[inline(never)]
    fn intern_together(&mut self, keys: &[T::Key], indices: &mut [NodeId]) -> Result<(), Full> {
        let (slots, items) = (self.slots, self.items);
        let mask = slots.len() - 1;
        for (hash, key) in indices.iter_mut().zip(keys) {
            hash.0 = T::hash(key);
            prefetch(slots.as_ptr().wrapping_add(hash.0 as usize & mask));
        }
        for guess in &mut *indices {
            let (home, tag) = (guess.0 as usize, guess.0 & !(mask as u32));
            let untagged = |position: usize| slots[position & mask].load(Acquire) ^ tag;
            let index = untagged(home).min(untagged(home + 1));
            guess.0 = select_unpredictable((index as usize) < items.len(), index, 0);
            prefetch(items.as_ptr().wrapping_add(guess.0 as usize));
        }
        for (guesses, keys) in indices.chunks_mut(64).zip(keys.chunks(64)) {
            let is_wrong = |(guess, key): (&NodeId, _)| !items[guess.0 as usize].has(key);
            for i in indices_of_true(guesses.iter().zip(keys).map(is_wrong)) {
                guesses[i].0 = self.intern(&keys[i])?;
            }
        }
        Ok(())
    }

    /// The index of one key, which is added if it is new.
    #[inline(always)]
    pub(super) fn intern(&mut self, key: &T::Key) -> Result<u32, Full> {
        if *key == T::EMPTY {
            return Ok(0);
        }
        let (hash, mask) = (T::hash(key), self.slots.len() - 1);
        let (mut position, tag) = (hash as usize & mask, hash & !(mask as u32));
        loop {
            let slot = self.slots[position].load(Acquire);
            if slot == 0 {
                if self.vacant.start == self.vacant.end {
                    self.take_more()?;
                }
                let (index, item) = (self.vacant.start as u32, &self.items[self.vacant.start]);
                item.fill(key);
                if self.sharing.replace(&self.slots[position], 0, tag | index) {
                    self.vacant.start += 1;
                    return Ok(index);
                }
                item.fill(&T::EMPTY);
                continue;
            }
            let index = slot ^ tag;
            if index as usize <= mask && self.items[index as usize].has(key) {
                return Ok(index);
            }
            position = (position + 1) & mask;
        }
    }

    #[cold]
    fn take_more(&mut self) -> Result<(), Full> {
        if self.sharing.is_alone() {
            return Err(Full);
        }
        // Takes shrink with the room, so that little of it is left vacant under a small cap.
        let end_from = |start: usize| {
            start + ((self.items.len() - start) / (8 * self.sharing.count)).clamp(1, LARGEST_TAKE)
        };
        let take = |start| (start < self.items.len()).then(|| end_from(start));
        let start = self.taken.fetch_update(Relaxed, Relaxed, take);
        *self.vacant = start.map(|start| start..end_from(start)).or(Err(Full))?;
        Ok(())
    }

    /// Puts items that are known to be distinct into the table.
    pub(super) fn index(&self, indices: Range<usize>) {
        /// Enough misses in flight to keep the memory busy.
        const AHEAD: usize = 32;
        let (slots, mask) = (self.slots, self.slots.len() - 1);
        let mut waiting = [(0, 0); AHEAD];
        for index in indices.start..indices.end + AHEAD {
            let key = indices.contains(&index).then(|| self.items[index].key());
            let next = key.filter(|key| *key != T::EMPTY);
            let next = next.map_or((0, 0), |key| (index as u32, T::hash(&key)));
            prefetch(slots.as_ptr().wrapping_add(next.1 as usize & mask));
            if let (index @ 1.., hash) = std::mem::replace(&mut waiting[index % AHEAD], next) {
                let (mut position, slot) = (hash as usize & mask, hash & !(mask as u32) | index);
                while slots[position].load(Relaxed) != 0
                    || !self.sharing.replace(&slots[position], 0, slot)
                {
                    position = (position + 1) & mask;
                }
            }
        }
    }
}

impl<T: Interned> Drop for Interner<'_, T> {
    #[inline]
    fn drop(&mut self) {
        if self.sharing.is_alone() {
            self.taken.store(self.vacant.start, Relaxed);
        }
    }
}
