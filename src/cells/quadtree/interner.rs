//! One thread's way to find and add the items of a store, while others do the same.
//!
//! **The table** has a power of two of slots, and uses linear probing. A vacant slot is 0.
//! Otherwise the low bits of a slot are an item's index, and its spare high bits are a *tag*: the
//! same bits of the item's hash. Comparing tags avoids loading most of the items that do not match.
//!
//! **Adding.** A thread writes the key into a vacant item that it alone has taken, and then swaps
//! that item's index into the first vacant slot. A slot is filled once and never changes, so two
//! threads with equal keys come to the same slot. The loser of the race finds the winner's key
//! there, and keeps its own item for its next key. Slots are written with `Release` and read with
//! `Acquire`, so a thread that reads an index also sees the key.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use super::node::{Interned, NodeId, Sharing};
use crate::base::bits::indices_of_true;
use crate::base::memory::prefetch;

/// The most keys that are looked up together, so that their cache misses overlap.
const MAX_KEYS_AT_ONCE: usize = 256;
/// The most vacant items that a thread takes at once. Any that it does not use stay vacant until
/// the next garbage collection.
const MAX_ITEMS_TAKEN: usize = 512;

/// The error when a store has no vacant item left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Full;

/// One thread's view of a store.
pub(super) struct Interner<'a, T: Interned> {
    items: &'a [T],
    slots: &'a [AtomicU32],
    taken: &'a AtomicUsize,
    /// The vacant items that this thread has taken.
    vacant: &'a mut Range<usize>,
    sharing: Sharing,
}

impl<'a, T: Interned> Interner<'a, T> {
    /// There must be more `slots` than `items`. A thread that works alone takes all the vacant
    /// items, and gives back the unused ones when the interner is dropped.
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
        let mut groups = (keys.chunks(MAX_KEYS_AT_ONCE)).zip(indices.chunks_mut(MAX_KEYS_AT_ONCE));
        groups.try_for_each(|(keys, indices)| self.intern_together(keys, indices))
    }

    /// Interns the keys in three stages, so that their cache misses overlap: hash each key, guess
    /// its index from its first two slots, and check the guess. Only a wrong guess leads to a full
    /// probe, so the first two stages have no branch to mispredict. `indices` holds each stage's
    /// output.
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

    /// Takes a new range of vacant items from the store.
    #[cold]
    fn take_more(&mut self) -> Result<(), Full> {
        if self.sharing.is_alone() {
            return Err(Full);
        }
        // Take smaller ranges as the store fills, so that few items stay vacant under a small cap.
        let end_from = |start: usize| {
            start
                + ((self.items.len() - start) / (8 * self.sharing.count)).clamp(1, MAX_ITEMS_TAKEN)
        };
        let take = |start| (start < self.items.len()).then(|| end_from(start));
        let start = self.taken.fetch_update(Relaxed, Relaxed, take);
        *self.vacant = start.map(|start| start..end_from(start)).or(Err(Full))?;
        Ok(())
    }

    /// Puts items that are known to be distinct into the table.
    pub(super) fn index(&self, indices: Range<usize>) {
        /// How many items ahead to prefetch: enough cache misses to keep the memory busy.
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
