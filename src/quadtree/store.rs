//! Interning: a list of distinct items, and a flat hash table that finds an item's place in it.

use std::hint::select_unpredictable;

use super::node::{Interned, NodeId};
use crate::budget::{Budget, Halt};
use crate::memory::{discard, enlarge, list_with_room, prefetch};

/// The most keys that [`Store::intern_all`] takes at once.
pub(crate) const MOST_AT_ONCE: usize = 80;
/// Well below the point at which an index would run into a leaf's mark.
const MOST_ITEMS: usize = 1 << 30;

/// Items stay in the order of their making, which keeps related ones in the same cache lines.
#[derive(Clone, Debug)]
pub(crate) struct Store<T> {
    pub items: Vec<T>,
    /// A power of two of them, probed in sequence. A slot is 0 if vacant. Otherwise its low bits
    /// are an item's index, and its spare high bits are those of the item's hash, which saves
    /// visiting most wrong items.
    slots: Vec<u32>,
    /// The items before this one are in the slots. It lags while a new table is being filled, and
    /// is 0 while that is being cleared.
    indexed: usize,
}

impl<T: Interned> Store<T> {
    pub fn new() -> Store<T> {
        Store::from_items(vec![T::EMPTY])
    }

    /// A store of distinct `items`, which start with the empty one.
    pub fn from_items(items: Vec<T>) -> Store<T> {
        Store {
            items,
            slots: Vec::new(),
            indexed: 0,
        }
    }

    pub fn into_items(self) -> Vec<T> {
        discard(self.slots);
        self.items
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// The slots that keep the table at most 5/8 full.
    fn slots_for(items: usize) -> usize {
        (items / 5 * 8 + 64).next_power_of_two()
    }

    /// The bytes in use once there are `more` items.
    pub fn memory_with(&self, more: usize) -> usize {
        match self.len() + more {
            items if items > MOST_ITEMS => usize::MAX / 4,
            items => items * size_of::<T>() + 4 * Self::slots_for(items).max(self.slots.len()),
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        prefetch(self.items.as_ptr().wrapping_add(index));
    }

    /// The index of the item with this key, which is added if it is new.
    pub fn intern(&mut self, key: T::Key) -> u32 {
        self.ensure_room(1);
        self.find_or_add(&key, T::hash(&key))
    }

    /// Interns many keys in stages, so that their cache misses overlap. The first stages guess the
    /// answers, and have no branch to mispredict.
    #[inline(always)]
    pub fn intern_all(&mut self, keys: &[T::Key], indices: &mut [NodeId]) {
        self.ensure_room(keys.len());
        let (slots, items) = (&self.slots[..], &self.items[..]);
        let mask = slots.len() - 1;
        let mut hashes = [0; MOST_AT_ONCE];
        for (hash, key) in hashes.iter_mut().zip(keys) {
            *hash = T::hash(key);
            prefetch(slots.as_ptr().wrapping_add(*hash as usize & mask));
        }
        for (guess, &hash) in indices.iter_mut().zip(&hashes) {
            let (home, tag) = (hash as usize, hash & !(mask as u32));
            let index = (slots[home & mask] ^ tag).min(slots[(home + 1) & mask] ^ tag);
            guess.0 = select_unpredictable((index as usize) < items.len(), index, 0);
            self.prefetch(guess.0 as usize);
        }
        let (mut wrong, mut wrong_count) = ([0_u8; MOST_AT_ONCE], 0);
        for (i, (&guess, key)) in indices.iter().zip(keys).enumerate() {
            wrong[wrong_count] = i as u8;
            wrong_count += usize::from(!items[guess.0 as usize].has(key));
        }
        for i in wrong[..wrong_count].iter().map(|&i| usize::from(i)) {
            indices[i].0 = self.find_or_add(&keys[i], hashes[i]);
        }
    }

    #[inline(always)]
    fn find_or_add(&mut self, key: &T::Key, hash: u32) -> u32 {
        if T::EMPTY.has(key) {
            return 0;
        }
        let mask = self.slots.len() - 1;
        let (mut position, tag) = (hash as usize & mask, hash & !(mask as u32));
        loop {
            let slot = self.slots[position];
            if slot == 0 {
                let index = self.len() as u32;
                self.slots[position] = tag | index;
                self.items.push(T::new(*key));
                self.indexed += 1;
                return index;
            }
            let index = slot ^ tag;
            if index as usize <= mask && self.items[index as usize].has(key) {
                return index;
            }
            position = (position + 1) & mask;
        }
    }

    /// Makes room for `more` items. With millions of items that takes a while, so it polls.
    ///
    /// A list that must grow does so by `factor`: untouched room costs nothing, and growing does.
    pub fn prepare(&mut self, more: usize, factor: f64, budget: &mut Budget) -> Result<(), Halt> {
        if self.len() + more > self.items.capacity() {
            let capacity = (self.len() as f64 * factor) as usize + 2 * more;
            enlarge(&mut self.items, capacity);
        }
        while self.catch_up(more) {
            budget.poll()?;
        }
        Ok(())
    }

    /// For edits, which come unprepared.
    #[inline(always)]
    fn ensure_room(&mut self, more: usize) {
        if self.indexed < self.len() || 4 * (self.len() + more) > 3 * self.slots.len() {
            while self.catch_up(more) {}
        }
    }

    /// Does a few milliseconds' work towards a table with every item and room for `more`, and
    /// returns whether there is any left.
    #[cold]
    fn catch_up(&mut self, more: usize) -> bool {
        const PIECE: usize = 1 << 17;
        let needed = Self::slots_for(self.len() + more);
        if needed > self.slots.capacity() {
            // The old table goes first, so that the two never take memory together.
            discard(std::mem::take(&mut self.slots));
            (self.slots, self.indexed) = (list_with_room(needed), 0);
        }
        if self.indexed == 0 {
            let all = 1 << self.slots.capacity().ilog2();
            self.slots.resize(all.min(self.slots.len() + 16 * PIECE), 0);
            if self.slots.len() < all {
                return true;
            }
            self.indexed = 1;
        }
        self.index_up_to(self.len().min(self.indexed + PIECE));
        self.indexed < self.len()
    }

    #[inline(never)]
    fn index_up_to(&mut self, end: usize) {
        let mask = self.slots.len() - 1;
        for index in self.indexed..end {
            if let Some(later) = self.items.get(index + 24) {
                prefetch(&self.slots[T::hash(later.key()) as usize & mask]);
            }
            let hash = T::hash(self.items[index].key());
            let mut position = hash as usize & mask;
            while self.slots[position] != 0 {
                position = (position + 1) & mask;
            }
            self.slots[position] = hash & !(mask as u32) | index as u32;
        }
        self.indexed = end;
    }
}
