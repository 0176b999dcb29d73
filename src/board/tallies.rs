//! The hash map in which a step counts neighbours: one entry for each cell that is alive or next to
//! a live one.

use std::hash::BuildHasher;

use hashbrown::HashTable;

use crate::Cell;
use crate::base::hash::Salt;
use crate::rule::Neighbourhood;

/// A map from each cell to the live cells around it.
///
/// It is hashbrown's `HashTable`, which unlike its `HashMap` takes the hash from the caller. Most
/// of the work of hashing a cell can then be shared with its neighbours.
#[derive(Default)]
pub(super) struct Tallies {
    table: HashTable<(Cell, Neighbourhood)>,
    salt: Salt,
}

impl Tallies {
    /// Counts the live cell `(x, y)` in the tallies of the nine cells that can see it. It must not
    /// lie on the edge of the plane.
    #[inline(always)]
    pub fn add_around(&mut self, (x, y): Cell) {
        let Some(hasher) = self.salt.around((x, y)) else {
            for (dx, dy) in Neighbourhood::OFFSETS {
                self.add((x + dx, y + dy), (dx, dy));
            }
            return;
        };
        for dy in [-1, 0, 1] {
            let (left, middle, right) = ((x - 1, y + dy), (x, y + dy), (x + 1, y + dy));
            self.entry(left, hasher.hash(left)).add(1, -dy);
            self.entry(middle, hasher.hash(middle)).add(0, -dy);
            self.entry(right, hasher.hash(right)).add(-1, -dy);
        }
    }

    /// Counts a live cell in the tally of `neighbour`, which lies `(dx, dy)` from it.
    #[inline(never)]
    pub fn add(&mut self, neighbour: Cell, (dx, dy): (i64, i64)) {
        self.entry(neighbour, self.salt.hash_one(neighbour))
            .add(-dx, -dy);
    }

    #[inline(always)]
    fn entry(&mut self, cell: Cell, hash: u64) -> &mut Neighbourhood {
        let salt = &self.salt;
        // Most cells have a tally already. Looking first spares them the search for a free bucket.
        match self.table.find_entry(hash, |entry| entry.0 == cell) {
            Ok(entry) => &mut entry.into_mut().1,
            Err(absent) => {
                let (entry, table) = ((cell, Neighbourhood::default()), absent.into_table());
                let entry = table.insert_unique(hash, entry, |entry| salt.hash_one(entry.0));
                &mut entry.into_mut().1
            }
        }
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &(Cell, Neighbourhood)> {
        self.table.iter()
    }

    pub fn len(&self) -> usize {
        self.table.len()
    }

    pub fn capacity(&self) -> usize {
        self.table.capacity()
    }

    pub fn allocation_size(&self) -> usize {
        self.table.allocation_size()
    }

    pub fn clear(&mut self) {
        self.table.clear();
    }

    /// Gives the map, which must be empty, this `salt` and space for `capacity` tallies.
    pub fn prepare(&mut self, salt: Salt, capacity: usize) {
        self.salt = salt;
        if self.capacity() < capacity {
            // The old table is freed first, so that the two are never held together.
            self.table = HashTable::new();
            self.table = HashTable::with_capacity(capacity);
        }
    }
}
