//! A 32×32 square of cells, in memory and in registers.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

/// A 32×32 square of cells in memory. Row `y` is `self.0[y % 4][y / 4]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Bitmap(pub [[u32; 8]; 4]);

impl Bitmap {
    pub const EMPTY: Bitmap = Bitmap([[0; 8]; 4]);

    /// The window that is alive wherever one of `columns` crosses one of `rows`.
    #[inline(always)]
    pub const fn crossing(columns: u32, rows: u32) -> Bitmap {
        let mut window = Bitmap::EMPTY;
        let mut y = 0;
        while y < 32 {
            window.0[y % 4][y / 4] = columns * (rows >> y & 1);
            y += 1;
        }
        window
    }

    pub fn row(&self, y: usize) -> u32 {
        self.0[y % 4][y / 4]
    }

    pub fn row_mut(&mut self, y: usize) -> &mut u32 {
        &mut self.0[y % 4][y / 4]
    }

    pub fn is_empty(&self) -> bool {
        self.0.as_flattened().iter().fold(0, |any, row| any | row) == 0
    }

    pub fn population(&self) -> u32 {
        let rows = self.0.as_flattened().iter();
        rows.map(|row| row.count_ones()).sum()
    }

    /// Combines each row with the same row of `other`.
    pub fn zip(mut self, other: &Bitmap, combine: impl Fn(u32, u32) -> u32) -> Bitmap {
        let rows = self.0.as_flattened_mut().iter_mut();
        for (row, &other) in rows.zip(other.0.as_flattened()) {
            *row = combine(*row, other);
        }
        self
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Rows<S> {
        Rows::from_fn(
            simd,
            #[inline(always)]
            |i| u32x8::load_array_ref(simd, &self.0[i]),
        )
    }
}

/// A [`Bitmap`] in registers.
#[derive(Clone, Copy)]
pub(crate) struct Rows<S: Simd>(pub [u32x8<S>; 4]);

impl<S: Simd> Rows<S> {
    /// `vectorize` makes this a function of its own, which the compiler boils down before it
    /// inlines it. Without that, the kernel takes minutes to compile.
    #[inline(always)]
    pub fn from_fn(simd: S, vector: impl Fn(usize) -> u32x8<S>) -> Rows<S> {
        simd.vectorize(
            #[inline(always)]
            || Rows([vector(0), vector(1), vector(2), vector(3)]),
        )
    }

    #[inline(always)]
    pub fn simd(self) -> S {
        self.0[0].simd
    }

    #[inline(always)]
    pub fn store(self) -> Bitmap {
        let [a, b, c, d] = self.0;
        self.simd().vectorize(
            #[inline(always)]
            || Bitmap([a.into(), b.into(), c.into(), d.into()]),
        )
    }

    /// For each cell, the one `DISTANCE` to its left.
    #[inline(always)]
    pub fn left<const DISTANCE: u32>(self) -> Rows<S> {
        Rows::from_fn(
            self.simd(),
            #[inline(always)]
            |i| self.0[i] << DISTANCE,
        )
    }

    /// For each cell, the one `DISTANCE` to its right.
    #[inline(always)]
    pub fn right<const DISTANCE: u32>(self) -> Rows<S> {
        Rows::from_fn(
            self.simd(),
            #[inline(always)]
            |i| self.0[i] >> DISTANCE,
        )
    }

    /// For each cell, the one above it.
    #[inline(always)]
    pub fn above(self) -> Rows<S> {
        let [a, b, c, d] = self.0;
        Rows([lower(d), a, b, c])
    }

    /// For each cell, the one below it.
    #[inline(always)]
    pub fn below(self) -> Rows<S> {
        let [a, b, c, d] = self.0;
        Rows([b, c, d, raise(a)])
    }
}

/// Moves each row to the next lane, which is four rows down.
#[inline(always)]
pub(super) fn lower<S: Simd>(rows: u32x8<S>) -> u32x8<S> {
    slide::<S, 7>(u32x8::splat(rows.simd, 0), rows)
}

/// Moves each row to the previous lane, which is four rows up.
#[inline(always)]
pub(super) fn raise<S: Simd>(rows: u32x8<S>) -> u32x8<S> {
    slide::<S, 1>(rows, u32x8::splat(rows.simd, 0))
}

/// The eight lanes from `START` on, of `first` followed by `second`.
#[inline(always)]
pub(crate) fn slide<S: Simd, const START: usize>(first: u32x8<S>, second: u32x8<S>) -> u32x8<S> {
    first.simd.vectorize(
        #[inline(always)]
        || first.slide::<START>(second),
    )
}

macro_rules! bitwise {
    ($($operator:ident $method:ident),*) => {$(
        impl<S: Simd> $operator for Rows<S> {
            type Output = Rows<S>;

            #[inline(always)]
            fn $method(self, other: Rows<S>) -> Rows<S> {
                Rows::from_fn(self.simd(), #[inline(always)] |i| self.0[i].$method(other.0[i]))
            }
        }
    )*};
}

bitwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<S: Simd> Not for Rows<S> {
    type Output = Rows<S>;

    #[inline(always)]
    fn not(self) -> Rows<S> {
        Rows::from_fn(
            self.simd(),
            #[inline(always)]
            |i| !self.0[i],
        )
    }
}
