//! A 32×32 square of cells, in memory and in registers.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::simd::{Simd, Vector};

/// A 32×32 square of cells in memory: the even rows and the odd rows, in the order of their lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Bitmap(pub(super) [[u32; 16]; 2]);

/// The lane that holds row `y`, in the vector of the even or of the odd rows.
const fn lane(y: usize) -> usize {
    y / 2 % 2 * 8 + y / 4
}

/// Row `y` has only bit `y` set.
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

    /// The cells that lie both in one of `columns` and in one of `rows`, which are bit masks.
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

    /// A mask with one bit for each byte of the vector that [`Rows::pairs`] returns. A bit is set
    /// if that byte covers a cell that lies both in `columns` and in `rows`.
    pub const fn bytes_of_pairs(columns: u32, rows: u32) -> u64 {
        let (mut bytes, mut i) = (0, 0);
        while i < 32 * 4 {
            let (y, byte) = (i / 4, i % 4);
            if rows >> y & 1 != 0 && columns.to_le_bytes()[byte] != 0 {
                bytes |= 1 << (4 * lane(y) + byte);
            }
            i += 1;
        }
        bytes
    }

    /// The bitmap of the first 32 of `rows`, from top to bottom.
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
        Rows::new(simd, simd.load(&self.0[0]), simd.load(&self.0[1]))
    }
}

/// A [`Bitmap`] in registers.
#[derive(Clone, Copy)]
pub(crate) struct Rows<S: Simd> {
    pub simd: S,
    pub even: S::Vector,
    pub odd: S::Vector,
}

/// A rule in a form that can step a whole bitmap.
pub(crate) trait Formula {
    /// The next generation. The cells on the bitmap's border come out wrong.
    fn step<S: Simd>(&self, cells: Rows<S>) -> Rows<S>;

    /// Several steps. A formula that is called out of line takes them in one call.
    #[inline(always)]
    fn advance<S: Simd>(&self, mut cells: Rows<S>, generations: usize) -> Rows<S> {
        for _ in 0..generations {
            cells = self.step(cells);
        }
        cells
    }
}

impl<S: Simd> Rows<S> {
    #[inline(always)]
    pub fn new(simd: S, even: S::Vector, odd: S::Vector) -> Rows<S> {
        Rows { simd, even, odd }
    }

    #[inline(always)]
    pub fn store(self) -> Bitmap {
        Bitmap([self.even.lanes(), self.odd.lanes()])
    }

    /// The union of each even row and the odd row below it.
    #[inline(always)]
    pub fn pairs(self) -> S::Vector {
        self.even | self.odd
    }

    /// For each cell, the one `DISTANCE` to its left.
    #[inline(always)]
    pub fn left<const DISTANCE: u32>(self) -> Rows<S> {
        Rows::new(self.simd, self.even.shl(DISTANCE), self.odd.shl(DISTANCE))
    }

    /// For each cell, the one `DISTANCE` to its right.
    #[inline(always)]
    pub fn right<const DISTANCE: u32>(self) -> Rows<S> {
        Rows::new(self.simd, self.even.shr(DISTANCE), self.odd.shr(DISTANCE))
    }

    /// For each cell, the one above it.
    #[inline(always)]
    pub fn above(self) -> Rows<S> {
        Rows::new(self.simd, self.odd.above_even(), self.even)
    }

    /// For each cell, the one below it.
    #[inline(always)]
    pub fn below(self) -> Rows<S> {
        Rows::new(self.simd, self.odd, self.even.below_odd())
    }
}

macro_rules! bitwise {
    ($($operator:ident $method:ident),*) => {$(
        impl<S: Simd> $operator for Rows<S> {
            type Output = Rows<S>;

            #[inline(always)]
            fn $method(self, other: Rows<S>) -> Rows<S> {
                self.simd.vectorize(
                    #[inline(always)]
                    || Rows::new(self.simd, self.even.$method(other.even), self.odd.$method(other.odd)),
                )
            }
        }
    )*};
}

bitwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<S: Simd> Not for Rows<S> {
    type Output = Rows<S>;

    #[inline(always)]
    fn not(self) -> Rows<S> {
        Rows::new(self.simd, !self.even, !self.odd)
    }
}
