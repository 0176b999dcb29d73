//! Finding and adding the items of a store, on one thread or on several at once.
//!
//! **The table** has a power of two of slots, and uses linear probing from an even position, so a
//! key's first two slots share a cache line. A vacant slot is 0. Otherwise the low bits of a slot
//! are an item's index, and its spare high bits are a *tag*: the same bits of the item's hash.
//! Comparing tags avoids loading most of the items that do not match.
//!
//! **Adding.** A thread writes the key into a vacant item that it alone has taken, and then swaps
//! that item's index into the first vacant slot. A slot is filled once and never changes, so two
//! threads with equal keys come to the same slot. The loser of the race finds the winner's key
//! there, and keeps its own item for its next key. Slots are written with `Release` and read with
//! `Acquire`, so a thread that reads an index also sees the key. `tests/loom` checks that.
//!
//! **One thread** that holds the store by `&mut` runs the same algorithm through [`Exclusive`]. It
//! uses plain accesses, which the compiler merges into wide ones, as it never does with atomics.

use super::atomic::Ordering::{Acquire, Relaxed};
use super::atomic::{AtomicU32, AtomicUsize};
use std::hint::select_unpredictable;
use std::ops::Range;

use super::node::{Interned, NodeId, Sharing};
use crate::base::bits::indices_of_true;
use crate::base::memory::prefetch;

/// The most keys that are looked up together, so that their cache misses overlap. Each has one bit
/// in a word of flags.
const MAX_KEYS_AT_ONCE: usize = 64;
/// The most vacant items that a thread takes at once. Any that it does not use stay vacant until
/// the next garbage collection.
const MAX_ITEMS_TAKEN: usize = 512;

/// The error when a store has no vacant item left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Full;

/// One thread's view of a store, which has more slots than items.
pub(super) trait Interner<T: Interned> {
    fn items(&self) -> &[T];

    fn slots(&self) -> &[AtomicU32];

    /// Whether the item at `index` has `key`.
    fn has(&mut self, index: usize, key: &T::Key) -> bool;

    /// Adds an item with `key`, enters it in the vacant slot at `position`, and returns its index.
    /// Returns `None` if another thread has filled that slot first.
    fn try_add(&mut self, key: &T::Key, position: usize, tag: u32) -> Result<Option<u32>, Full>;

    /// Gives the index of each key, and adds those that are new.
    #[inline(always)]
    fn intern_all(&mut self, mut keys: &[T::Key], mut indices: &mut [NodeId]) -> Result<(), Full> {
        while !keys.is_empty() {
            let (group, outputs, len);
            len = keys.len().min(MAX_KEYS_AT_ONCE);
            (group, keys) = keys.split_at(len);
            (outputs, indices) = indices.split_at_mut(len);
            self.intern_together(group, outputs)?;
        }
        Ok(())
    }

    /// Interns the keys in three stages, so that their cache misses overlap: hash each key, guess
    /// its index from its first two slots, and check the guess. Only a wrong guess leads to a full
    /// probe, so the stages have no branch to mispredict.
    #[inline(always)]
    fn intern_together(&mut self, keys: &[T::Key], indices: &mut [NodeId]) -> Result<(), Full> {
        let (slots, items) = (self.slots(), self.items());
        let (mask, hashes) = (mask_of(slots), &mut [0; MAX_KEYS_AT_ONCE][..keys.len()]);
        let pairs: &[[AtomicU32; 2]] = slots.as_chunks().0;
        let pair_mask = mask_of(pairs);
        for (hash, key) in hashes.iter_mut().zip(keys) {
            *hash = T::hash(key);
            prefetch(&pairs[*hash as usize & pair_mask]);
        }
        for (guess, &hash) in indices.iter_mut().zip(&*hashes) {
            let ([first, second], tag) = (&pairs[hash as usize & pair_mask], hash & !(mask as u32));
            let index = (first.load(Acquire) ^ tag).min(second.load(Acquire) ^ tag);
            guess.0 = select_unpredictable((index as usize) < items.len(), index, 0);
            prefetch(items.as_ptr().wrapping_add(guess.0 as usize));
        }
        let is_wrong = |(guess, key): (&NodeId, _)| !self.has(guess.0 as usize, key);
        for i in indices_of_true(indices.iter().zip(keys).map(is_wrong)) {
            indices[i].0 = self.intern(&keys[i], hashes[i])?;
        }
        Ok(())
    }

    /// The index of one key with this `hash`, which is added if it is new.
    #[inline(always)]
    fn intern(&mut self, key: &T::Key, hash: u32) -> Result<u32, Full> {
        if *key == T::EMPTY {
            return Ok(0);
        }
        let mask = mask_of(self.slots());
        let (mut position, tag) = ((hash << 1) as usize & mask, hash & !(mask as u32));
        loop {
            let slot = self.slots()[position].load(Acquire);
            if slot == 0 {
                match self.try_add(key, position, tag)? {
                    Some(index) => return Ok(index),
                    None => continue,
                }
            }
            let index = slot ^ tag;
            if index as usize <= mask && self.has(index as usize, key) {
                return Ok(index);
            }
            position = (position + 1) & mask;
        }
    }
}

/// The mask that turns a hash into a position. The check lets the compiler drop later ones.
#[inline(always)]
fn mask_of<T>(slots: &[T]) -> usize {
    slots
        .len()
        .checked_sub(1)
        .expect("the table has been built")
}

/// The view of the only thread that works on a store.
pub(super) struct Exclusive<'a, T> {
    pub items: &'a mut [T],
    pub slots: &'a mut [AtomicU32],
    /// The index of the first vacant item.
    pub taken: &'a mut usize,
}

impl<T: Interned> Interner<T> for Exclusive<'_, T> {
    #[inline(always)]
    fn items(&self) -> &[T] {
        self.items
    }

    #[inline(always)]
    fn slots(&self) -> &[AtomicU32] {
        self.slots
    }

    #[inline(always)]
    fn has(&mut self, index: usize, key: &T::Key) -> bool {
        self.items[index].has_exclusive(key)
    }

    #[inline(always)]
    fn try_add(&mut self, key: &T::Key, position: usize, tag: u32) -> Result<Option<u32>, Full> {
        let index = *self.taken;
        *self.items.get_mut(index).ok_or(Full)? = T::new(key);
        self.slots[position] = (tag | index as u32).into();
        *self.taken = index + 1;
        Ok(Some(index as u32))
    }
}

/// The view of one of several threads that work on a store.
pub(super) struct Shared<'a, T> {
    pub items: &'a [T],
    pub slots: &'a [AtomicU32],
    /// The index of the first item that no thread has taken.
    pub taken: &'a AtomicUsize,
    /// The vacant items that this thread has taken.
    pub vacant: &'a mut Range<usize>,
    pub sharing: Sharing,
}

impl<T: Interned> Interner<T> for Shared<'_, T> {
    #[inline(always)]
    fn items(&self) -> &[T] {
        self.items
    }

    #[inline(always)]
    fn slots(&self) -> &[AtomicU32] {
        self.slots
    }

    #[inline(always)]
    fn has(&mut self, index: usize, key: &T::Key) -> bool {
        self.items[index].has(key)
    }

    #[inline(always)]
    fn try_add(&mut self, key: &T::Key, position: usize, tag: u32) -> Result<Option<u32>, Full> {
        if self.vacant.start == self.vacant.end {
            self.take_more()?;
        }
        let (index, item) = (self.vacant.start as u32, &self.items[self.vacant.start]);
        item.fill(key);
        if !self.sharing.replace(&self.slots[position], 0, tag | index) {
            item.fill(&T::EMPTY);
            return Ok(None);
        }
        self.vacant.start += 1;
        Ok(Some(index))
    }
}

impl<T> Shared<'_, T> {
    /// Takes a new range of vacant items from the store.
    #[cold]
    fn take_more(&mut self) -> Result<(), Full> {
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
}

/// Enters in `slots` the `items` at `indices`, which are known to be distinct or vacant.
pub(super) fn enter_distinct<T: Interned>(
    items: &[T],
    indices: Range<usize>,
    slots: &[AtomicU32],
    sharing: Sharing,
) {
    let (mask, mut waiting) = (mask_of(slots), [(0, 0); MAX_KEYS_AT_ONCE]);
    let mut index = indices.start as u32;
    for group in items[indices].chunks(MAX_KEYS_AT_ONCE) {
        for (item, (position, slot)) in group.iter().zip(&mut waiting) {
            let key = item.key();
            let hash = T::hash(&key);
            *position = hash << 1 & mask as u32;
            // A vacant item is entered as 0, which leaves its slot vacant.
            *slot = if key == T::EMPTY {
                0
            } else {
                hash & !(mask as u32) | index
            };
            prefetch(slots.as_ptr().wrapping_add(*position as usize));
            index += 1;
        }
        for &(position, slot) in &waiting[..group.len()] {
            let mut position = position as usize & mask;
            while slots[position].load(Relaxed) != 0 || !sharing.replace(&slots[position], 0, slot)
            {
                position = (position + 1) & mask;
            }
        }
    }
}
