//! The formula for any rule at all: byte shuffles that look each cell up in a table.
//!
//! Cells are looked up in 2×2 squares, one square for each byte of a vector. All four cells have
//! the whole square in their neighbourhood, so they share that part of the index. For the top-left
//! cell:
//!
//! ```text
//! b b b     The square (s) and the two cells beside it (n) select one of 64 bytes.
//! n s s     The three cells beyond it (b) select one bit of that byte.
//! n s s
//! ```
//!
//! The other three cells are mirror images, with tables of their own. The code depends on the width
//! of the processor's registers, so it is written directly on fearless_simd.

use std::hint::black_box;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u32x16, u64x8};

use super::bitmap::Bitmap;
use super::simd::Vector;
use super::torus::Torus;
use crate::rule::{Neighbourhood, Table};

/// The tables for the upper and the lower cell, of a square's left column and of its right column.
#[derive(Clone, Debug)]
pub(crate) struct Lookup(Box<[[Deaths; 2]; 2]>);

/// The table of one cell of the square. A bit is set if the cell is dead in the next generation.
///
/// An index holds, from bit 0: the square's upper row, its lower row, the cell beside the upper
/// row, and the cell beside the lower row.
#[derive(Clone, Copy, Debug)]
struct Deaths {
    bytes: [u8; 64],
    /// `changes[lower][square]` is the XOR of the two entries of `bytes` that differ only in the
    /// cell beside the upper row. `lower` is the state of the cell beside the lower row.
    changes: [[u8; 16]; 2],
}

impl Deaths {
    fn new(bytes: [u8; 64]) -> Deaths {
        let mut changes = [[0; 16]; 2];
        for square in 0..16 {
            changes[0][square] = bytes[square] ^ bytes[16 + square];
            changes[1][square] = bytes[32 + square] ^ bytes[48 + square];
        }
        Deaths { bytes, changes }
    }
}

/// Maps the four cells above or below the square to a mask of one bit of a table entry. The
/// square's left column (`BITS[0]`) uses the left three cells, and its right column (`BITS[1]`) the
/// right three.
const BITS: [[u8; 16]; 2] = [
    [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128],
    [1, 1, 2, 2, 4, 4, 8, 8, 16, 16, 32, 32, 64, 64, 128, 128],
];

impl Lookup {
    pub fn new(table: &Table) -> Lookup {
        let mut bytes = [[[0; 64]; 2]; 2];
        for around in Neighbourhood::all().filter(|&around| !table.lives(around)) {
            // `Neighbourhood` keeps its top-left cell in bit 8, but a bitmap row keeps its leftmost
            // cell in bit 0. Reverse the nine bits to get the bitmap's order.
            let cells = usize::from(around.0.reverse_bits() >> 7);
            let (above, level, below) = (cells % 8, cells / 8 % 8, cells / 64);
            for (row, upper, lower, beyond) in [(0, level, below, above), (1, above, level, below)]
            {
                let left = upper >> 1 | lower >> 1 << 2 | (upper & 1) << 4 | (lower & 1) << 5;
                let right = upper & 3 | (lower & 3) << 2 | upper >> 2 << 4 | lower >> 2 << 5;
                bytes[0][row][left] |= 1 << beyond;
                bytes[1][row][right] |= 1 << beyond;
            }
        }
        let column = |[upper, lower]: [[u8; 64]; 2]| [Deaths::new(upper), Deaths::new(lower)];
        Lookup(Box::new([column(bytes[0]), column(bytes[1])]))
    }

    /// The next states of the middle two of four rows, shifted one bit up. Each turn of the loop
    /// looks up the square in bits 5 and 6 of every byte, and then shifts the next square there.
    ///
    /// A row is 32 cells, or in a torus 64 cells whose ends are joined.
    #[inline(always)]
    fn middle_two<S: Simd, const IS_TORUS: bool>(
        &self,
        simd: S,
        mut rows: [S::u32s; 4],
    ) -> [S::i8s; 2] {
        let mut next = [S::i8s::splat(simd, 0); 2];
        for _ in 0..4 {
            // With only 16 registers, reloading the tables is faster than letting the compiler
            // spill them.
            let tables = match has_wide_vectors(simd) {
                true => &*self.0,
                false => black_box(&*self.0),
            };
            let [above, upper, lower, below] = rows;
            let square = (upper >> 5 & 0x0303_0303 | lower >> 3 & 0x0C0C_0C0C).bitcast();
            for (row, beyond) in [above, below].into_iter().enumerate() {
                let beyond: S::u8s = (beyond >> 4 & 0x0F0F_0F0F).bitcast();
                for (column, beside) in [(1, 7), (0, 4)] {
                    let deaths =
                        look_up(simd, &tables[column][row], square, [upper, lower], beside);
                    let bit = pick(simd, &BITS[column], beyond);
                    let lives = (deaths & bit).simd_eq(0);
                    next[row] = next[row] + next[row] - lives.to_vector().bitcast::<S::i8s>();
                }
            }
            rows = [above << 2, upper << 2, lower << 2, below << 2];
            if IS_TORUS {
                for (row, before) in rows.iter_mut().zip([above, upper, lower, below]) {
                    let words: S::u64s = before.bitcast();
                    *row = (words << 2 | words >> 62).bitcast();
                }
            }
        }
        next
    }

    /// A later generation, as [`Formula::advance`](super::Formula::advance) gives it.
    #[inline(never)]
    pub fn advance(&self, level: Level, cells: &Bitmap, generations: usize) -> Bitmap {
        dispatch!(level, simd => {
            let mut cells = *cells;
            for _ in 0..generations {
                cells = self.step_with(simd, &cells);
            }
            cells
        })
    }

    /// Steps only as many lanes at a time as fit in one register, since the intermediate values for
    /// those lanes already occupy all 16 registers of AVX2.
    #[inline(always)]
    fn step_with<S: Simd>(&self, simd: S, cells: &Bitmap) -> Bitmap {
        align_stack();
        let even = u32x16::load_array_ref(simd, &cells.0[0]);
        let odd = u32x16::load_array_ref(simd, &cells.0[1]);
        let (above, below, lanes) = (odd.above_even(), even.below_odd(), S::u32s::LEN);
        let mut next = [u32x16::splat(simd, 0); 2];
        for start in (0..16).step_by(lanes) {
            let rows = [
                S::u32s::from_slice(simd, &above.as_slice()[start..][..lanes]),
                S::u32s::from_slice(simd, &even.as_slice()[start..][..lanes]),
                S::u32s::from_slice(simd, &odd.as_slice()[start..][..lanes]),
                S::u32s::from_slice(simd, &below.as_slice()[start..][..lanes]),
            ];
            for (next, bytes) in next.iter_mut().zip(self.middle_two::<S, false>(simd, rows)) {
                let rows = bytes.bitcast::<S::u32s>() >> 1;
                rows.store_slice(&mut next.as_mut_slice()[start..][..lanes]);
            }
        }
        Bitmap([next[0].into(), next[1].into()])
    }

    /// Replaces `torus` with its next generation.
    pub fn step_torus(&self, level: Level, torus: &mut Torus) {
        dispatch!(level, simd => self.step_torus_with(simd, torus));
    }

    #[inline(always)]
    fn step_torus_with<S: Simd>(&self, simd: S, torus: &mut Torus) {
        align_stack();
        // The eight vectors, between the rows above the first and the rows below the last.
        let first: u32x16<S> = u64x8::load_array_ref(simd, &torus[0]).bitcast();
        let last: u32x16<S> = u64x8::load_array_ref(simd, &torus[7]).bitcast();
        let mut padded = [[0; 8]; 10];
        padded[0] = last.previous_words().words();
        padded[1..9].copy_from_slice(torus);
        padded[9] = first.next_words().words();
        let words = S::u64s::LEN;
        for i in (0..8).step_by(2) {
            for start in (0..8).step_by(words) {
                let mut rows = [S::u32s::splat(simd, 0); 4];
                for (row, vector) in rows.iter_mut().zip(&padded[i..]) {
                    *row = S::u64s::from_slice(simd, &vector[start..][..words]).bitcast();
                }
                let next = self.middle_two::<S, true>(simd, rows);
                for (vector, bytes) in torus[i..].iter_mut().zip(next) {
                    let rows: S::u64s = bytes.bitcast();
                    (rows >> 1 | rows << 63).store_slice(&mut vector[start..][..words]);
                }
            }
        }
    }
}

/// Whether one instruction can look up 64 bytes in a table of 64, as AVX-512 with VBMI can.
pub(super) fn has_wide_shuffles(level: Level) -> bool {
    dispatch!(level, simd => has_wide_vectors(simd))
}

#[inline(always)]
fn has_wide_vectors<S: Simd>(_: S) -> bool {
    S::u8s::LEN == 64
}

/// Aligns the caller's stack frame for vectors. Otherwise the compiler spills them unaligned, and a
/// spill that crosses a page boundary stalls every step.
#[inline(always)]
pub(crate) fn align_stack() {
    #[repr(align(64))]
    struct Aligned;

    black_box(&mut (Aligned, 0_u8));
}

/// The bytes of `table` for each `square`, with the cells beside it in bit `beside` of its rows.
#[inline(always)]
fn look_up<S: Simd>(
    simd: S,
    table: &Deaths,
    square: S::u8s,
    [upper, lower]: [S::u32s; 2],
    beside: u32,
) -> S::u8s {
    if has_wide_vectors(simd) {
        let beside =
            upper >> (beside - 4) & 0x1010_1010 | (lower >> (beside - 4)) << 1 & 0x2020_2020;
        return S::u8s::from_slice(simd, &table.bytes)
            .swizzle_dyn(square | beside.bitcast::<S::u8s>());
    }
    let (upper, lower) = (upper << (7 - beside), lower << (7 - beside));
    lower.bitcast::<S::i8s>().simd_lt(0).select(
        look_up_half(simd, table, 1, square, upper.bitcast()),
        look_up_half(simd, table, 0, square, upper.bitcast()),
    )
}

/// Like [`look_up`], in one half of the table, with the cell beside the upper row in the top bit of
/// `upper`.
#[inline(always)]
fn look_up_half<S: Simd>(
    simd: S,
    table: &Deaths,
    half: usize,
    square: S::u8s,
    upper: S::u8s,
) -> S::u8s {
    let if_alive = pick(simd, &table.bytes.as_chunks().0[2 * half + 1], square);
    // An AVX2 shuffle gives 0 for an index with its top bit set, which cancels the XOR where
    // `upper` is alive. That avoids a blend instruction, which would compete with the shuffles for
    // an execution port.
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if simd.level().as_avx2().is_some() {
        return if_alive ^ pick(simd, &table.changes[half], square | upper & 0x80);
    }
    let is_alive = upper.bitcast::<S::i8s>().simd_lt(0);
    is_alive.select(
        if_alive,
        if_alive ^ pick(simd, &table.changes[half], square),
    )
}

#[inline(always)]
fn pick<S: Simd>(simd: S, table: &[u8; 16], indices: S::u8s) -> S::u8s {
    S::u8s::block_splat(u8x16::load_array_ref(simd, table)).swizzle_dyn_within_blocks(indices)
}
