//! Testing a pattern at all 4,096 offsets at once.
//!
//! A set of offsets is a bitboard too. The offsets that put one cell of a pattern on a live cell
//! are the live cells, moved back by that cell's position. So a pattern costs one move of the whole
//! bitboard for each of its cells, and not one comparison for each offset.

use super::moves::Repeated;
use super::set::{Bitboard, coordinate};
use super::step::BitboardRule;
use crate::base::bits::set_bits;
use crate::engine::kernel::{Level, Totalistic, Vector, rotate_rows, with_simd};
use crate::rule::Counts;

impl Bitboard {
    /// The offsets by which `alive` and `dead` can be [moved](Bitboard::translated) so that all
    /// cells of `alive` are alive here, and all cells of `dead` are dead.
    ///
    /// ```
    /// use sparse_life::{Bitboard, Rect};
    ///
    /// let block = Bitboard::from_iter(Rect::new((0, 0), (1, 1)).cells());
    /// let mut cells = block.translated((5, -7)) | block.translated((20, 0));
    /// cells.insert((22, 0));
    /// assert_eq!(cells.matching_offsets(&block, &Bitboard::new()).population(), 2);
    ///
    /// // Only one of the two blocks stands alone.
    /// let margin = block.dilated() - block;
    /// assert!(cells.matching_offsets(&block, &margin).iter().eq([(5, -7)]));
    /// ```
    #[must_use]
    pub fn matching_offsets(&self, alive: &Bitboard, dead: &Bitboard) -> Bitboard {
        let mut misses = Bitboard::new();
        misses.add_overlaps(&!*self, alive);
        // Live cells are rare, so few offsets tend to be left. Trying one of them took about as
        // long as four cells of `dead` do.
        if 4 * (64 * 64 - misses.population()) >= dead.population() {
            misses.add_overlaps(self, dead);
            return !misses;
        }
        let mut matches = !misses;
        for offset in matches.iter() {
            if !dead.translated(offset).is_disjoint(self) {
                matches.remove(offset);
            }
        }
        matches
    }

    /// The offsets by which `other` can be [moved](Bitboard::translated) so that it and these cells
    /// disturb each other under Life: they share a live cell, or their next generation together is
    /// not the union of their next generations apart.
    ///
    /// The time follows the size of `other`, so make that the smaller pattern.
    ///
    /// ```
    /// use sparse_life::{Bitboard, Rect};
    ///
    /// let block = Bitboard::from_iter(Rect::new((0, 0), (1, 1)).cells());
    /// let offsets = block.interacting_offsets(&block);
    /// assert!(offsets.contains((3, 1)));
    /// assert!(!offsets.contains((3, 0))); // the bi-block
    /// ```
    #[must_use]
    pub fn interacting_offsets(&self, other: &Bitboard) -> Bitboard {
        self.interactions_by_counts(other, Counts::LIFE)
    }

    /// [`interacting_offsets`](Bitboard::interacting_offsets) under a B/S rule.
    ///
    /// Unless the patterns share a cell, their counts of neighbours add up. So the cells around
    /// `other` are taken by their [`Surroundings`], and each kind must keep off the cells here with
    /// which it clashes. Both sets are what one step of some B/S rule leaves.
    fn interactions_by_counts(&self, other: &Bitboard, rule: Counts) -> Bitboard {
        let (mut offsets, mut remaining) = (Bitboard::new(), other.dilated());
        for theirs in Surroundings::all() {
            let cells = other.cells_with(|kind| kind == theirs);
            if cells.is_empty() {
                continue;
            }
            offsets.add_overlaps(&self.cells_with(|ours| ours.clashes(theirs, rule)), &cells);
            remaining -= cells;
            if remaining.is_empty() {
                break;
            }
        }
        offsets
    }

    /// The live cells and their neighbours whose surroundings pass `test`.
    fn cells_with(&self, test: impl Fn(Surroundings) -> bool) -> Bitboard {
        let [mut birth, mut survival] = [0; 2];
        for kind in Surroundings::all() {
            let counts = if kind.is_alive {
                &mut survival
            } else {
                &mut birth
            };
            *counts |= u16::from(test(kind)) << kind.neighbours;
        }
        let mut cells = *self;
        cells.step_through(&Totalistic::new(Counts { birth, survival }));
        cells
    }

    /// Adds the offsets that put a live cell of `pattern` on a live cell of `cells`.
    fn add_overlaps(&mut self, cells: &Bitboard, pattern: &Bitboard) {
        let rows = pattern.occupied_lines().1;
        with_simd!(Level::current(), simd => {
            let source = Repeated::new(cells);
            for y in set_bits(rows) {
                for x in set_bits(pattern.row(y)) {
                    for (i, words) in self.0.iter_mut().enumerate() {
                        let raised = source.moved_down(simd, -coordinate(y), i);
                        let moved = rotate_rows(raised, -coordinate(x) as u32 % 64);
                        *words = (simd.load_words(words) | moved).words();
                    }
                }
            }
        });
    }
}

impl BitboardRule {
    /// [`Bitboard::interacting_offsets`] under this rule.
    ///
    /// Under a rule that looks at more than the number of neighbours, it takes one step for each
    /// offset at which the patterns come within two cells of each other.
    #[must_use]
    pub fn interacting_offsets(&self, cells: &Bitboard, other: &Bitboard) -> Bitboard {
        if let Some(counts) = self.counts() {
            return cells.interactions_by_counts(other, counts);
        }
        let next = |mut cells| {
            self.step(&mut cells);
            cells
        };
        let mut offsets = Bitboard::new();
        offsets.add_overlaps(cells, other);
        let (own_next, other_next) = (next(*cells), next(*other));
        for offset in (offsets.dilated().dilated() - offsets).iter() {
            if next(*cells | other.translated(offset)) != own_next | other_next.translated(offset) {
                offsets.insert(offset);
            }
        }
        offsets
    }
}

/// All that a B/S rule sees of a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Surroundings {
    is_alive: bool,
    neighbours: u32,
}

impl Surroundings {
    /// Every kind, from the fewest neighbours to the most, but for that of empty space.
    fn all() -> impl Iterator<Item = Surroundings> {
        (1..18).map(|kind| Surroundings {
            is_alive: kind % 2 == 1,
            neighbours: kind / 2,
        })
    }

    fn lives(self, rule: Counts) -> bool {
        let counts = if self.is_alive {
            rule.survival
        } else {
            rule.birth
        };
        u32::from(counts) >> self.neighbours & 1 != 0
    }

    /// Whether two patterns disturb each other at a cell that has these surroundings in one, and
    /// `other` in the other.
    fn clashes(self, other: Surroundings, rule: Counts) -> bool {
        let both = Surroundings {
            is_alive: self.is_alive || other.is_alive,
            neighbours: self.neighbours + other.neighbours,
        };
        self.is_alive && other.is_alive
            || both.lives(rule) != (self.lives(rule) || other.lives(rule))
    }
}
