//! One generation of 64×64 cells in eight vectors: a `Bitboard`, or a window of the arena.
//!
//! A row of cells is a `u64` with its leftmost cell in bit 0. Row `y` is word `y / 8` of vector
//! `y % 8`. The rows above and below those of one vector are thus in the previous and the next
//! vector, and only the first and the last vector need their words moved.

use super::counts::{Gates, Sum};
use super::simd::{Simd, Vector};

/// 64×64 cells in memory. Row `y` is `[y % 8][y / 8]`.
pub(crate) type Torus = [[u64; 8]; 8];

/// Moves the cells of every row to the right by `columns`, which is below 64, and wraps them round.
#[inline(always)]
pub(crate) fn rotate_rows<V: Vector>(rows: V, columns: u32) -> V {
    rows.shl_words(columns) | rows.shr_words(columns.wrapping_neg() % 64)
}

/// Replaces `torus` with its next generation. The top and the bottom row are always neighbours. The
/// first and the last column are neighbours only if `JOINS_SIDES`, which costs a fifth more
/// instructions with AVX2.
///
/// Each vector is written back as soon as it is known, since AVX2's registers cannot hold them all.
#[inline(always)]
pub(crate) fn step_torus<S: Simd, const JOINS_SIDES: bool>(
    simd: S,
    rule: &impl Gates,
    torus: &mut Torus,
) {
    let sum = sum_across::<S, JOINS_SIDES>;
    let (first, last) = (sum(simd, &torus[0]), sum(simd, &torus[7]));
    let (mut above, mut upper) = (last.map(Vector::previous_words), first);
    // Step two adjacent rows at a time, since they share two of their three row sums.
    for i in [0, 2, 4, 6] {
        let lower = match i {
            6 => last,
            _ => sum(simd, &torus[i + 1]),
        };
        let alive = simd.load_words(&torus[i]);
        torus[i] = rule.next_state(simd, alive, [upper, lower], above).words();
        let below = match i {
            6 => first.map(Vector::next_words),
            _ => sum(simd, &torus[i + 2]),
        };
        let alive = simd.load_words(&torus[i + 1]);
        torus[i + 1] = rule.next_state(simd, alive, [upper, lower], below).words();
        (above, upper) = (lower, below);
    }
}

/// For each cell, the number of live cells among itself and its left and right neighbours.
#[inline(always)]
fn sum_across<S: Simd, const JOINS_SIDES: bool>(simd: S, rows: &[u64; 8]) -> Sum<S::Vector> {
    let cells = simd.load_words(rows);
    simd.vectorize(
        #[inline(always)]
        || match JOINS_SIDES {
            true => Sum::of(rotate_rows(cells, 1), rotate_rows(cells, 63), cells),
            false => Sum::of(cells.shl_words(1), cells.shr_words(1), cells),
        },
    )
}
