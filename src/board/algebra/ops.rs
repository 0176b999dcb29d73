//! The operators and comparisons of a set.

use std::convert::identity;

use super::operators::set_operators;
use crate::Board;

impl Board {
    /// Whether every live cell is alive in `other` too. Rules do not count.
    ///
    /// ```
    /// use sparse_life::Board;
    ///
    /// let (part, whole) = (Board::from([(0, 0)]), Board::from([(0, 0), (1, 0)]));
    /// assert!(part.is_subset(&whole) && whole.is_superset(&part));
    /// assert!(part.is_disjoint(&(&whole - &part)));
    /// ```
    pub fn is_subset(&self, other: &Board) -> bool {
        self.cells.is_subset(&other.cells)
    }

    /// Whether every live cell of `other` is alive here too. Rules do not count.
    ///
    /// See [`is_subset`](Board::is_subset) for an example.
    pub fn is_superset(&self, other: &Board) -> bool {
        other.is_subset(self)
    }

    /// Whether no cell is alive in both boards. Rules do not count.
    ///
    /// See [`is_subset`](Board::is_subset) for an example.
    pub fn is_disjoint(&self, other: &Board) -> bool {
        self.cells.is_disjoint(&other.cells)
    }

    fn unite(&mut self, other: &Board) {
        self.extend(other);
    }

    fn intersect(&mut self, other: &Board) {
        self.retain(|cell| other.contains(cell));
    }

    fn subtract(&mut self, other: &Board) {
        if self.population() < other.population() {
            self.retain(|cell| !other.contains(cell));
        } else {
            for cell in other {
                self.remove(cell);
            }
        }
    }

    fn toggle_all(&mut self, other: &Board) {
        let absent: Vec<_> = other.iter().filter(|&cell| !self.remove(cell)).collect();
        self.extend(absent);
    }
}

set_operators!(Board, Board::clone, Board, identity::<&Board>);
set_operators!(Board, Board::clone, &Board, identity::<&Board>);
