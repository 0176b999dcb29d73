//! A board's set operators and subset tests, and the macro that also gives a simulation its
//! operators.

use std::convert::identity;

use crate::Board;

/// Implements `|`, `&`, `-` and `^` and their assigning forms for `$Left`, owned or borrowed, with
/// `$Right` on the right.
///
/// `$Left` must have the methods `unite`, `intersect`, `subtract` and `toggle_all`. `$view`
/// converts a reference to the right operand into their argument. `$copy` makes an owned left
/// operand from a borrowed one. The operators are inline, so that only those in use are compiled.
macro_rules! set_operators {
    ($Left:ty, $copy:path, $Right:ty, $view:expr) => {
        set_operators!(
            $Left,
            $copy,
            $Right,
            $view,
            "The union.",
            BitOr::bitor,
            BitOrAssign::bitor_assign,
            unite
        );
        set_operators!(
            $Left,
            $copy,
            $Right,
            $view,
            "The intersection.",
            BitAnd::bitand,
            BitAndAssign::bitand_assign,
            intersect
        );
        set_operators!(
            $Left,
            $copy,
            $Right,
            $view,
            "The difference.",
            Sub::sub,
            SubAssign::sub_assign,
            subtract
        );
        set_operators!(
            $Left,
            $copy,
            $Right,
            $view,
            "The symmetric difference.",
            BitXor::bitxor,
            BitXorAssign::bitxor_assign,
            toggle_all
        );
    };
    (
        $Left:ty, $copy:path, $Right:ty, $view:expr,
        $doc:literal, $Op:ident::$op:ident, $Assign:ident::$assign:ident, $method:ident
    ) => {
        #[doc = $doc]
        /// The right side gives only its cells, and the left keeps its rule and generation.
        impl std::ops::$Assign<$Right> for $Left {
            #[inline]
            fn $assign(&mut self, other: $Right) {
                self.$method($view(&other));
            }
        }

        #[doc = $doc]
        /// The right side gives only its cells, and all else comes from the left.
        impl std::ops::$Op<$Right> for $Left {
            type Output = $Left;

            #[inline]
            fn $op(mut self, other: $Right) -> $Left {
                std::ops::$Assign::$assign(&mut self, other);
                self
            }
        }

        #[doc = $doc]
        /// The right side gives only its cells, and all else comes from the left.
        impl std::ops::$Op<$Right> for &$Left {
            type Output = $Left;

            #[inline]
            fn $op(self, other: $Right) -> $Left {
                std::ops::$Op::$op($copy(self), other)
            }
        }
    };
}

pub(crate) use set_operators;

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
        let mut absent = Vec::new();
        for cell in other {
            if !self.remove(cell) {
                absent.push(cell);
            }
        }
        self.extend(absent);
    }
}

set_operators!(Board, Board::clone, Board, identity::<&Board>);
set_operators!(Board, Board::clone, &Board, identity::<&Board>);
