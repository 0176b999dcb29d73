//! How a board's two tables grow and shrink, so that their cost follows the population.

use std::hash::Hash;

use hashbrown::HashSet;

use super::Board;
use super::tallies::Tallies;
use crate::Cell;
use crate::rule::Neighbourhood;

/// One cell in this many is sampled to size the tallies, which costs under 1% of a step.
const CELLS_PER_SAMPLE: usize = 1024;
/// Fewer samples give a poor estimate, and a table that small grows cheaply anyway.
const MIN_SAMPLES: usize = 16;
/// With this many samples, the estimate for a soup is within about 2%.
const MAX_SAMPLES: usize = 256;

impl Board {
    /// Reserves capacity for `additional` more live cells.
    pub(crate) fn reserve(&mut self, additional: usize) {
        self.reserve_salted(additional, additional);
    }

    /// Like [`reserve`](Board::reserve), but returns false if the memory cannot be had.
    pub(crate) fn try_reserve(&mut self, additional: usize) -> bool {
        self.has_capacity_for(additional) || self.try_grow(additional, additional)
    }

    /// Like [`reserve`](Board::reserve). If the table grows, its hash function gets a new salt that
    /// is derived from `seed`, so `seed` should differ between boards of the same size.
    #[inline]
    pub(super) fn reserve_salted(&mut self, additional: usize, seed: impl Hash) {
        if !self.has_capacity_for(additional) && !self.try_grow(additional, seed) {
            self.cells.reserve(additional);
        }
    }

    #[inline]
    fn has_capacity_for(&self, additional: usize) -> bool {
        additional <= self.cells.capacity() - self.cells.len()
    }

    /// Moves the cells to a larger table with a new salt, since they may be arriving in the order
    /// of another board's table.
    #[cold]
    fn try_grow(&mut self, additional: usize, seed: impl Hash) -> bool {
        let mut larger = HashSet::with_hasher(self.cells.hasher().next(seed));
        let capacity = self
            .population()
            .saturating_add(additional.max(self.population()));
        let has_grown = larger.try_reserve(capacity).is_ok();
        if has_grown {
            larger.extend(self.iter());
            self.cells = larger;
        }
        has_grown
    }

    /// Empties the map of tallies, and gives it the set's salt and the size that the next step
    /// needs.
    ///
    /// With the same salt, the step accesses both tables in order. The map must then not grow by
    /// much, for the reason given at [`Salt`](crate::base::hash::Salt).
    pub(super) fn prepare_tallies(&mut self) {
        self.neighbours.clear();
        self.neighbours
            .prepare(*self.cells.hasher(), self.expected_tallies());
    }

    /// About how many cells are alive or next to a live one, or 0 for a small board.
    fn expected_tallies(&self) -> usize {
        let samples = (self.population() / CELLS_PER_SAMPLE).min(MAX_SAMPLES);
        if samples < MIN_SAMPLES {
            return 0;
        }
        let towards = |(x, y): Cell, (dx, dy)| (x.wrapping_add(dx), y.wrapping_add(dy));
        let mut shares = 0.0;
        for sample in self.iter().take(samples) {
            for &step in &Neighbourhood::OFFSETS {
                // A cell with n live cells in its neighbourhood is reached from each of them, so
                // weight it by 1/n to count it once in total.
                let (cell, mut alive) = (towards(sample, step), 0);
                for &step in &Neighbourhood::OFFSETS {
                    alive += u32::from(self.contains(towards(cell, step)));
                }
                shares += 1.0 / f64::from(alive);
            }
        }
        (shares / samples as f64 * self.population() as f64) as usize
    }

    /// The bytes that the tables hold.
    pub(crate) fn memory(&self) -> usize {
        self.cells.allocation_size() + self.neighbours.allocation_size()
    }

    /// The most bytes that the tables will hold if the current step counts the neighbours of
    /// `cells` more live cells and then applies the rule.
    pub(crate) fn peak_memory(&self, cells: usize) -> usize {
        let (map, capacity) = (
            self.neighbours.allocation_size(),
            self.neighbours.capacity(),
        );
        let expected = if self.neighbours.len() == 0 {
            self.expected_tallies()
        } else {
            0
        };
        // A table that grows holds its old allocation and one of twice the size.
        let (map, growing) = if expected > capacity {
            (tallies_memory(expected), 0)
        } else if self.neighbours.len() + 9 * cells > capacity {
            (map, map)
        } else {
            (map, 0)
        };
        let set = self.cells.allocation_size();
        (set + 2 * growing.max(set)).saturating_add(map)
    }

    /// Shrinks the tables with the population, since iterating over one takes time in proportion to
    /// its capacity.
    pub(super) fn release_spare_capacity(&mut self) {
        if self.cells.capacity() > 8 * self.cells.len() + 64 {
            self.cells.shrink_to(2 * self.cells.len());
            self.neighbours = Tallies::default();
        }
    }
}

/// The bytes of a map for `count` tallies: hashbrown fills 7 buckets in 8, and tags each with a
/// byte.
fn tallies_memory(count: usize) -> usize {
    let buckets = (count / 7).saturating_mul(8).checked_next_power_of_two();
    buckets
        .unwrap_or(usize::MAX)
        .saturating_mul(size_of::<(Cell, Neighbourhood)>() + 1)
}
