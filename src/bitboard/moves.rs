//! Translating, rotating, reflecting and dilating a bitboard, and splitting it into components.

use super::set::Bitboard;
use crate::Transform;
use crate::engine::kernel::{Level, Simd, Vector, rotate_rows, with_simd};

/// A bitboard with the words of each vector written twice, so that one load reads a vector of it
/// after any vertical move.
#[repr(align(64))]
pub(super) struct Repeated([[[u64; 8]; 2]; 8]);

impl Repeated {
    #[inline(always)]
    pub fn new(cells: &Bitboard) -> Repeated {
        let mut repeated = Repeated([[[0; 8]; 2]; 8]);
        for (twice, &words) in repeated.0.iter_mut().zip(&cells.0) {
            *twice = [words; 2];
        }
        repeated
    }

    /// Vector `i` of the bitboard, after a move of `dy` rows down.
    #[inline(always)]
    pub fn moved_down<S: Simd>(&self, simd: S, dy: i64, i: usize) -> S::Vector {
        let first_row = i.wrapping_sub(dy as usize) % 64;
        let words = &self.0[first_row % 8].as_flattened()[first_row / 8..];
        simd.load_words(&words.as_chunks().0[0])
    }
}

impl Bitboard {
    /// A copy moved `dx` cells to the right and `dy` down. Cells wrap round the torus.
    ///
    /// ```
    /// use sparse_life::Bitboard;
    ///
    /// let cells = Bitboard::from_iter([(0, 0), (30, 0)]);
    /// assert!(cells.translated((2, -1)).iter().eq([(-32, -1), (2, -1)]));
    /// ```
    #[must_use]
    pub fn translated(&self, (dx, dy): (i64, i64)) -> Bitboard {
        with_simd!(Level::current(), simd => {
            let (source, mut moved) = (Repeated::new(self), Bitboard::new());
            for (i, words) in moved.0.iter_mut().enumerate() {
                *words = rotate_rows(source.moved_down(simd, dy, i), dx as u32 % 64).words();
            }
            moved
        })
    }

    /// A copy rotated or reflected about the cell (0, 0). A coordinate of -32 is its own negative.
    ///
    /// ```
    /// use sparse_life::{Bitboard, Transform};
    ///
    /// let cells = Bitboard::from_iter([(1, 0), (2, -32)]);
    /// assert!(cells.transformed(Transform::Rotate90).iter().eq([(0, 1), (-32, 2)]));
    /// ```
    #[must_use]
    pub fn transformed(&self, transform: Transform) -> Bitboard {
        // The image of this cell shows whether the axes are swapped, and which are then negated.
        let (x, y) = transform.map((1_i8, 2));
        let mut source = *self;
        if x.abs() == 2 {
            source.transpose();
        }
        if x < 0 {
            for row in source.0.as_flattened_mut() {
                *row = row.reverse_bits().rotate_left(1);
            }
        }
        let mut image = source;
        if y < 0 {
            for index in 0..64 {
                *image.row_mut(index) = source.row(64 - index);
            }
        }
        image
    }

    /// Swaps rows and columns, by swapping the off-diagonal quarters of ever smaller squares.
    fn transpose(&mut self) {
        self.swap_quarters::<32>();
        self.swap_quarters::<16>();
        self.swap_quarters::<8>();
        self.swap_quarters::<4>();
        self.swap_quarters::<2>();
        self.swap_quarters::<1>();
    }

    /// Swaps the top-right and the bottom-left quarter of each square of side `2 * HALF`.
    fn swap_quarters<const HALF: usize>(&mut self) {
        let left_halves = u64::MAX / ((1 << HALF) + 1);
        for i in 0..8 {
            for upper in [0, 8, 16, 24, 32, 40, 48, 56].map(|first| first + i) {
                if upper & HALF == 0 {
                    let lower = upper + HALF;
                    let difference = (self.row(upper) >> HALF ^ self.row(lower)) & left_halves;
                    *self.row_mut(upper) ^= difference << HALF;
                    *self.row_mut(lower) ^= difference;
                }
            }
        }
    }

    /// The live cells and their eight neighbours: all that the pattern can affect in one generation.
    ///
    /// See [`Bitboard`] for an example.
    #[must_use]
    pub fn dilated(&self) -> Bitboard {
        with_simd!(Level::current(), simd => {
            let (mut wide, mut dilated) = ([simd.splat(0); 8], Bitboard::new());
            for (wide, words) in wide.iter_mut().zip(&self.0) {
                let rows = simd.load_words(words);
                *wide = rows | rotate_rows(rows, 1) | rotate_rows(rows, 63);
            }
            for (i, words) in dilated.0.iter_mut().enumerate() {
                let above = if i == 0 { wide[7].previous_words() } else { wide[i - 1] };
                let below = if i == 7 { wide[0].next_words() } else { wide[i + 1] };
                *words = (above | wide[i] | below).words();
            }
            dilated
        })
    }

    /// The groups of live cells that touch, by a side or a corner, in the row order of their first
    /// cells. Unlike a [`Board`](crate::Board::components)'s, a group may cross a seam.
    ///
    /// ```
    /// use sparse_life::Bitboard;
    ///
    /// let cells = Bitboard::from_iter([(-32, 0), (31, 1), (29, 1)]);
    /// assert!(cells.components().map(|group| group.population()).eq([2, 1]));
    /// assert!(cells.components_within(2).eq([cells]));
    /// ```
    #[inline]
    pub fn components(&self) -> impl Iterator<Item = Bitboard> + use<> {
        self.components_within(1)
    }

    /// Like [`components`](Bitboard::components), but joins cells up to `distance` king's moves
    /// apart.
    ///
    /// At a distance of 2, no two groups can affect each other in the next generation. See
    /// [`components`](Bitboard::components) for an example.
    #[inline]
    pub fn components_within(&self, distance: u64) -> impl Iterator<Item = Bitboard> + use<> {
        let mut rest = *self;
        std::iter::from_fn(move || rest.take_component(distance))
    }

    /// Removes and returns the component of the first live cell.
    fn take_component(&mut self, distance: u64) -> Option<Bitboard> {
        let mut group = Bitboard::new();
        group.insert(self.iter().next()?);
        loop {
            let mut grown = group;
            // No two cells of the torus are more than 32 moves apart.
            for _ in 0..distance.min(32) {
                grown = grown.dilated();
            }
            grown &= *self;
            if grown == group {
                *self -= group;
                return Some(group);
            }
            group = grown;
        }
    }
}
