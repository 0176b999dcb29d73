//! A 32×32 square of cells, in memory and in registers.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::prelude::*;
use fearless_simd::{u32x8, u32x16};

/// A 32×32 square of cells in memory: the even rows and the odd rows, in the order of their lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Bitmap([[u32; 16]; 2]);

const fn lane(y: usize) -> usize {
    y / 2 % 2 * 8 + y / 4
}

/// Bit `y` in row `y`.
const ROW_BITS: Bitmap = {
    let (mut bitmap, mut y) = (Bitmap::EMPTY, 0);
    while y < 32 {
        *bitmap.row_mut(y) = 1 << y;
        y += 1;
    }
    bitmap
};

impl Bitmap {
    pub const EMPTY: Bitmap = Bitmap([[0; 16]; 2]);

    /// The bitmap that is alive wherever one of `columns` crosses one of `rows`.
    #[inline(always)]
    pub const fn crossing(columns: u32, rows: u32) -> Bitmap {
        let (mut bitmap, mut i) = (Bitmap::EMPTY, 0);
        while i < 32 {
            let is_chosen = rows & ROW_BITS.0[i / 16][i % 16] != 0;
            bitmap.0[i / 16][i % 16] = if is_chosen { columns } else { 0 };
            i += 1;
        }
        bitmap
    }

    /// From 32 rows in order.
    #[inline]
    pub fn from_rows(rows: &[u32]) -> Bitmap {
        let mut bitmap = Bitmap::EMPTY;
        for (y, &row) in rows[..32].iter().enumerate() {
            *bitmap.row_mut(y) = row;
        }
        bitmap
    }

    #[inline]
    pub fn rows(&self) -> [u32; 32] {
        std::array::from_fn(|y| self.row(y))
    }

    #[inline(always)]
    pub fn row(&self, y: usize) -> u32 {
        self.0[y % 2][lane(y)]
    }

    #[inline(always)]
    pub const fn row_mut(&mut self, y: usize) -> &mut u32 {
        &mut self.0[y % 2][lane(y)]
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.as_flattened().iter().fold(0, |any, row| any | row) == 0
    }

    /// Combines each row with the same row of `other`.
    #[inline]
    pub fn zip(mut self, other: &Bitmap, combine: impl Fn(u32, u32) -> u32) -> Bitmap {
        let rows = self.0.as_flattened_mut().iter_mut();
        for (row, &other) in rows.zip(other.0.as_flattened()) {
            *row = combine(*row, other);
        }
        self
    }

    /// Kills the cells outside `columns` or `rows`.
    #[inline]
    pub fn crop(&mut self, (columns, rows): (u32, u32)) {
        if columns & rows != u32::MAX {
            *self = self.intersection(&Bitmap::crossing(columns, rows));
        }
    }

    #[inline]
    pub fn intersection(self, other: &Bitmap) -> Bitmap {
        self.zip(other, |own, other| own & other)
    }

    pub fn union(self, other: &Bitmap) -> Bitmap {
        self.zip(other, |own, other| own | other)
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Rows<S> {
        Rows::from_fn(
            simd,
            #[inline(always)]
            |i| u32x16::load_array_ref(simd, &self.0[i]),
        )
    }
}

/// A [`Bitmap`] in registers: the even rows, and the odd rows.
#[derive(Clone, Copy)]
pub(crate) struct Rows<S: Simd>(pub [u32x16<S>; 2]);

impl<S: Simd> Rows<S> {
    /// `vectorize` makes this a function of its own, which the compiler boils down before it
    /// inlines it. Without that, the kernel takes minutes to compile.
    #[inline(always)]
    pub fn from_fn(simd: S, vector: impl Fn(usize) -> u32x16<S>) -> Rows<S> {
        simd.vectorize(
            #[inline(always)]
            || Rows([vector(0), vector(1)]),
        )
    }

    /// Row `y` is lane `y / 4` of quarter `y % 4`.
    #[inline(always)]
    pub fn from_quarters([a, b, c, d]: [u32x8<S>; 4]) -> Rows<S> {
        a.simd.vectorize(
            #[inline(always)]
            || Rows([a.combine(c), b.combine(d)]),
        )
    }

    #[inline(always)]
    pub fn quarters(self) -> [u32x8<S>; 4] {
        self.simd().vectorize(
            #[inline(always)]
            || {
                let ((a, c), (b, d)) = (self.0[0].split(), self.0[1].split());
                [a, b, c, d]
            },
        )
    }

    #[inline(always)]
    pub fn simd(self) -> S {
        self.0[0].simd
    }

    #[inline(always)]
    pub fn store(self) -> Bitmap {
        let [even, odd] = self.0;
        self.simd().vectorize(
            #[inline(always)]
            || Bitmap([even.into(), odd.into()]),
        )
    }

    /// The union of each even row and the odd row below it.
    #[inline(always)]
    pub fn pairs(self) -> u32x16<S> {
        self.0[0] | self.0[1]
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
        let [even, odd] = self.0;
        Rows([above_even(odd), even])
    }

    /// For each cell, the one below it.
    #[inline(always)]
    pub fn below(self) -> Rows<S> {
        let [even, odd] = self.0;
        Rows([odd, below_odd(even)])
    }
}

/// Moves each odd row to the lane of the even row below it.
#[inline(always)]
pub(super) fn above_even<S: Simd>(odd: u32x16<S>) -> u32x16<S> {
    odd.simd.vectorize(
        #[inline(always)]
        || {
            if has_wide_vectors(odd.simd) {
                return odd.swizzle_dyn(const { lanes_of_rows(31) });
            }
            let (b, d) = odd.split();
            slide::<S, 7>(d, d).combine(b)
        },
    )
}

/// Moves each even row to the lane of the odd row above it.
#[inline(always)]
pub(super) fn below_odd<S: Simd>(even: u32x16<S>) -> u32x16<S> {
    even.simd.vectorize(
        #[inline(always)]
        || {
            if has_wide_vectors(even.simd) {
                return even.swizzle_dyn(const { lanes_of_rows(2) });
            }
            let (a, c) = even.split();
            c.combine(slide::<S, 1>(a, a))
        },
    )
}

/// Whether 64 bytes fit in one register, and one instruction can put them in any order.
#[inline(always)]
pub(super) fn has_wide_vectors<S: Simd>(_: S) -> bool {
    S::u8s::LEN == 64
}

/// For the lane of each even row, the bytes of the lane of the row `distance` below it, modulo 32.
const fn lanes_of_rows(distance: usize) -> [u8; 64] {
    let (mut bytes, mut i) = ([0; 64], 0);
    while i < 64 {
        let (y, byte) = (i / 4 * 2, i % 4);
        bytes[4 * lane(y) + byte] = (4 * lane((y + distance) % 32) + byte) as u8;
        i += 1;
    }
    bytes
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
