//! The operators and comparisons of a set.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Sub, SubAssign};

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

/// Implements an operator and its assigning form, for owned and borrowed boards on either side.
macro_rules! operator {
    ($doc:literal, $Op:ident::$op:ident, $Assign:ident::$assign:ident, $method:ident) => {
        operator!($doc, $Op::$op, $Assign::$assign, $method, Board);
        operator!($doc, $Op::$op, $Assign::$assign, $method, &Board);
    };
    ($doc:literal, $Op:ident::$op:ident, $Assign:ident::$assign:ident, $method:ident, $Right:ty) => {
        #[doc = $doc]
        /// The left board keeps its rule and generation; the right one gives only its cells.
        impl $Assign<$Right> for Board {
            fn $assign(&mut self, other: $Right) {
                self.$method(&other);
            }
        }

        #[doc = $doc]
        /// The result has the left board's rule and generation; the right one gives only its cells.
        impl $Op<$Right> for Board {
            type Output = Board;

            fn $op(mut self, other: $Right) -> Board {
                self.$assign(other);
                self
            }
        }

        #[doc = $doc]
        /// The result has the left board's rule and generation; the right one gives only its cells.
        impl $Op<$Right> for &Board {
            type Output = Board;

            fn $op(self, other: $Right) -> Board {
                self.clone().$op(other)
            }
        }
    };
}

operator!("The union.", BitOr::bitor, BitOrAssign::bitor_assign, unite);
operator!(
    "The intersection.",
    BitAnd::bitand,
    BitAndAssign::bitand_assign,
    intersect
);
operator!("The difference.", Sub::sub, SubAssign::sub_assign, subtract);
operator!(
    "The symmetric difference.",
    BitXor::bitxor,
    BitXorAssign::bitxor_assign,
    toggle_all
);
