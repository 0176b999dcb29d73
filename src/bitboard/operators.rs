//! A bitboard's set operators and comparisons.

use std::hash::{Hash, Hasher};
use std::hint::black_box;
use std::ops::{
    BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Sub, SubAssign,
};

use super::set::Bitboard;
use crate::engine::kernel::{Level, with_simd};

impl Bitboard {
    /// Whether every cell is dead.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.is_disjoint(self)
    }

    /// Whether every live cell is alive in `other` too.
    ///
    /// ```
    /// use sparse_life::Bitboard;
    ///
    /// let (part, whole) = (Bitboard::from_iter([(0, 0)]), Bitboard::from_iter([(0, 0), (1, 0)]));
    /// assert!(part.is_subset(&whole) && whole.is_superset(&part));
    /// assert!(part.is_disjoint(&(whole - part)));
    /// ```
    pub fn is_subset(&self, other: &Bitboard) -> bool {
        with_simd!(Level::current(), _simd => self.combines_to_nothing(other, |own, other| own & !other))
    }

    /// Whether every live cell of `other` is alive here too.
    ///
    /// See [`is_subset`](Bitboard::is_subset) for an example.
    #[inline]
    pub fn is_superset(&self, other: &Bitboard) -> bool {
        other.is_subset(self)
    }

    /// Whether no cell is alive in both.
    ///
    /// See [`is_subset`](Bitboard::is_subset) for an example.
    pub fn is_disjoint(&self, other: &Bitboard) -> bool {
        with_simd!(Level::current(), _simd => self.combines_to_nothing(other, |own, other| own & other))
    }

    /// These two are compiled into the caller, where `a & b == c` becomes one pass with no copy.
    #[inline(always)]
    fn combined(&self, other: &Bitboard, combine: impl Fn(u64, u64) -> u64) -> Bitboard {
        let mut result = Bitboard::new();
        for i in 0..8 {
            for j in 0..8 {
                result.0[i][j] = combine(self.0[i][j], other.0[i][j]);
            }
        }
        result
    }

    #[inline(always)]
    fn combines_to_nothing(&self, other: &Bitboard, combine: impl Fn(u64, u64) -> u64) -> bool {
        let mut any = 0;
        for i in 0..8 {
            for j in 0..8 {
                any |= combine(self.0[i][j], other.0[i][j]);
            }
        }
        // If the compiler sees the comparison, it makes 64 scalar ones, and branches on each.
        black_box(any) == 0
    }
}

macro_rules! operators {
    ($($doc:literal $Op:ident::$op:ident, $Assign:ident::$assign:ident, $combine:expr;)*) => {$(
        #[doc = $doc]
        impl $Op for Bitboard {
            type Output = Bitboard;

            #[inline(always)]
            fn $op(self, other: Bitboard) -> Bitboard {
                self.combined(&other, $combine)
            }
        }

        #[doc = $doc]
        impl $Assign for Bitboard {
            #[inline(always)]
            fn $assign(&mut self, other: Bitboard) {
                *self = self.combined(&other, $combine);
            }
        }
    )*};
}

operators! {
    "The union." BitOr::bitor, BitOrAssign::bitor_assign, |own, other| own | other;
    "The intersection." BitAnd::bitand, BitAndAssign::bitand_assign, |own, other| own & other;
    "The difference." Sub::sub, SubAssign::sub_assign, |own, other| own & !other;
    "The symmetric difference." BitXor::bitxor, BitXorAssign::bitxor_assign, |own, other| own ^ other;
}

/// The complement: the cells of the torus that are dead here.
impl Not for Bitboard {
    type Output = Bitboard;

    #[inline(always)]
    fn not(self) -> Bitboard {
        self.combined(&self, |own, _| !own)
    }
}

impl PartialEq for Bitboard {
    #[inline(always)]
    fn eq(&self, other: &Bitboard) -> bool {
        self.combines_to_nothing(other, |own, other| own ^ other)
    }
}

impl Eq for Bitboard {}

impl Hash for Bitboard {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        u64::hash_slice(self.0.as_flattened(), state);
    }
}
