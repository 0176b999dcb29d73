//! Interning: a list of distinct items, and a flat hash table that finds an item's place in it.

use std::ops::{Index, IndexMut};

use crate::engine::{Budget, Halt};

/// Something that is stored once for each key.
pub(super) trait Interned: Copy {
    type Key: Copy + PartialEq;

    /// The item that is always at index 0.
    const EMPTY: Self;

    fn new(key: Self::Key) -> Self;
    fn key(&self) -> Self::Key;
    fn hash(key: Self::Key) -> u64;
}

/// Hashes 128 bits with one wide multiplication.
#[inline(always)]
pub(super) fn mix([a, b, c, d]: [u32; 4], seed: u64) -> u64 {
    let first = (u64::from(a) | u64::from(b) << 32) ^ 0x9E37_79B9_7F4A_7C15 ^ seed;
    let second = (u64::from(c) | u64::from(d) << 32) ^ 0xD1B5_4A32_D192_ED03;
    let product = u128::from(first) * u128::from(second);
    product as u64 ^ (product >> 64) as u64
}

/// Items stay in the order of their making, which keeps related ones in the same cache lines.
#[derive(Clone, Debug)]
pub(super) struct Store<T> {
    items: Vec<T>,
    /// A power of two of them, probed in sequence. A slot is 0 if vacant. Otherwise its low bits
    /// are an item's index, and its spare high bits repeat the hash, which saves visiting
    /// most wrong items.
    slots: Vec<u32>,
    /// The items before this one are in the slots. It lags only after an interrupted [`Store::prepare`].
    indexed: usize,
}

impl<T: Interned> Store<T> {
    /// Well below the point at which an index would run into a leaf's mark.
    const MOST_ITEMS: usize = 1 << 30;

    pub fn new() -> Store<T> {
        Store::from_items(vec![T::EMPTY])
    }

    /// A store of distinct `items`, which start with the empty one.
    pub fn from_items(items: Vec<T>) -> Store<T> {
        Store {
            slots: vec![0; Store::<T>::slots_for(items.len())],
            items,
            indexed: 1,
        }
    }

    pub fn into_items(self) -> Vec<T> {
        self.items
    }

    pub fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    fn slots_for(items: usize) -> usize {
        (2 * items).next_power_of_two().max(64)
    }

    pub fn memory(&self) -> usize {
        self.memory_with(0)
    }

    /// The bytes in use once there are `more` items.
    pub fn memory_with(&self, more: usize) -> usize {
        match self.len() + more {
            items if items > Self::MOST_ITEMS => usize::MAX / 4,
            items => items * size_of::<T>() + 4 * Self::slots_for(items).max(self.slots.len()),
        }
    }

    /// Starts loading the slot for `hash`, so that several lookups wait for memory together.
    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch(
            self.slots
                .as_ptr()
                .wrapping_add(hash as usize & (self.slots.len() - 1)),
        );
    }

    /// The index of the item with this key, which is added if it is new.
    #[inline(always)]
    pub fn intern(&mut self, key: T::Key, hash: u64) -> u32 {
        if key == T::EMPTY.key() {
            return 0;
        }
        if self.indexed < self.len() || 4 * self.len() > 3 * self.slots.len() {
            self.prepare_now();
        }
        let mask = self.slots.len() - 1;
        let (mut position, tag) = (hash as usize & mask, (hash >> 32) as u32 & !(mask as u32));
        loop {
            let slot = self.slots[position];
            if slot == 0 {
                let index = self.len() as u32;
                self.slots[position] = tag | index;
                self.items.push(T::new(key));
                self.indexed += 1;
                return index;
            }
            let index = slot ^ tag;
            if index as usize <= mask && self.items[index as usize].key() == key {
                return index;
            }
            position = (position + 1) & mask;
        }
    }

    /// Makes room for `more` items. With millions of items that takes a while, so it polls.
    pub fn prepare(&mut self, more: usize, budget: &mut Budget) -> Result<(), Halt> {
        const BETWEEN_POLLS: usize = 1 << 16;
        self.grow(more);
        while self.len() - self.indexed > BETWEEN_POLLS {
            self.index_up_to(self.indexed + BETWEEN_POLLS);
            budget.poll()?;
        }
        self.index_up_to(self.len());
        Ok(())
    }

    #[cold]
    fn prepare_now(&mut self) {
        self.grow(0);
        self.index_up_to(self.len());
    }

    fn grow(&mut self, more: usize) {
        let needed = Self::slots_for(self.len() + more);
        if needed > self.slots.len() {
            // The old table goes first, so that the two never take memory together.
            self.slots = Vec::new();
            self.slots = vec![0; needed];
            self.indexed = 1;
        }
    }

    fn index_up_to(&mut self, end: usize) {
        let mask = self.slots.len() - 1;
        for index in self.indexed..end {
            if let Some(later) = self.items.get(index + 16) {
                self.prefetch(T::hash(later.key()));
            }
            let hash = T::hash(self.items[index].key());
            let mut position = hash as usize & mask;
            while self.slots[position] != 0 {
                position = (position + 1) & mask;
            }
            self.slots[position] = (hash >> 32) as u32 & !(mask as u32) | index as u32;
        }
        self.indexed = end;
    }
}

impl<T> Index<usize> for Store<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        &self.items[index]
    }
}

impl<T> IndexMut<usize> for Store<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.items[index]
    }
}

#[inline(always)]
fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(_simd: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
            hint(sse2, address.cast());
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
