//! Formulas that count neighbours with bitwise adders: Life's own, and one for any B/S rule.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::bitmap::{Rows, above_even, below_odd};
use super::formula::Formula;
use crate::rule::Counts;

/// For each cell, a number from 0 to 3.
#[derive(Clone, Copy)]
pub(crate) struct Sum<S: Simd> {
    pub low: u32x16<S>,
    pub high: u32x16<S>,
}

impl<S: Simd> Sum<S> {
    #[inline(always)]
    pub fn of(a: u32x16<S>, b: u32x16<S>, c: u32x16<S>) -> Sum<S> {
        a.simd.vectorize(
            #[inline(always)]
            || Sum {
                low: a ^ b ^ c,
                high: majority(a, b, c),
            },
        )
    }

    /// How many of each cell and the two beside it are alive.
    #[inline(always)]
    fn across(cells: u32x16<S>) -> Sum<S> {
        Sum::of(cells << 1, cells >> 1, cells)
    }

    #[inline(always)]
    pub fn map(self, shift: impl Fn(u32x16<S>) -> u32x16<S>) -> Sum<S> {
        Sum {
            low: shift(self.low),
            high: shift(self.high),
        }
    }
}

/// The bits that are set in two or three. The compiler misses that AVX-512 has one instruction for it.
#[inline(always)]
fn majority<S: Simd>(a: u32x16<S>, b: u32x16<S>, c: u32x16<S>) -> u32x16<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = a.simd.level().as_avx512() {
        use std::arch::x86_64::{__m512i, _mm512_ternarylogic_epi32};
        fearless_simd::kernel!(
            #[inline(always)]
            fn native(_simd: Avx512, a: __m512i, b: __m512i, c: __m512i) -> __m512i {
                _mm512_ternarylogic_epi32::<0b1110_1000>(a, b, c)
            }
        );
        return native(avx512, a.into(), b.into(), c.into()).simd_into(a.simd);
    }
    a & b | (a ^ b) & c
}

/// A B/S rule as logic gates, whatever the layout of the cells.
pub(crate) trait Gates {
    /// The next state of the cells that are now `alive`, given the sums across their three rows. Two
    /// rows of cells can have the same `pair`, and the gates that use only that then run once for both.
    fn fates<S: Simd>(&self, alive: u32x16<S>, pair: [Sum<S>; 2], third: Sum<S>) -> u32x16<S>;
}

#[inline(always)]
fn step_by<S: Simd>(gates: &impl Gates, Rows([even, odd]): Rows<S>) -> Rows<S> {
    even.simd.vectorize(
        #[inline(always)]
        || {
            let sums = [Sum::across(even), Sum::across(odd)];
            Rows([
                gates.fates(even, sums, sums[1].map(above_even)),
                gates.fates(odd, sums, sums[0].map(below_odd)),
            ])
        },
    )
}

/// Conway's Life.
pub(crate) struct Life;

impl Formula for Life {
    #[inline(always)]
    fn step<S: Simd>(&self, cells: Rows<S>) -> Rows<S> {
        step_by(self, cells)
    }
}

impl Gates for Life {
    /// The cells whose three sums add up to 3, or to 4 if they are alive. The gates come from a search
    /// for the fewest.
    #[inline(always)]
    fn fates<S: Simd>(&self, alive: u32x16<S>, [a, b]: [Sum<S>; 2], c: Sum<S>) -> u32x16<S> {
        alive.simd.vectorize(
            #[inline(always)]
            || {
                let (one_low, one_high) = (a.low ^ b.low, a.high ^ b.high);
                let mixed_lows = one_low | (b.low ^ c.low);
                let odd_or_alive = (one_low ^ c.low) | alive;
                let three_or_four_mod_four = !(one_high ^ c.high ^ mixed_lows);
                let in_range = (mixed_lows | (a.low ^ one_high)) ^ (a.high & b.high);
                odd_or_alive & three_or_four_mod_four & in_range
            },
        )
    }
}

/// Any B/S rule, as a polynomial over the bits of the 3×3 square's total, with XOR for its sum.
///
/// Term n is the product of the bits that are set in n. For each, this holds its factor for a dead
/// cell, and whether a live cell's differs from that, as all ones or all zeros.
#[derive(Clone, Debug)]
pub(crate) struct Totalistic([[u32; 2]; 10]);

impl Totalistic {
    pub fn new(Counts { birth, survival }: Counts) -> Totalistic {
        // A term's factor is the parity of the fates of the totals whose bits are all in it.
        let factor = |fates: u16, term: usize| {
            let within = (0..=term).filter(|total| total & !term == 0);
            u32::MAX * within.fold(0, |parity, total| parity ^ u32::from(fates >> total & 1))
        };
        let fates = [birth, birth ^ survival << 1];
        Totalistic(std::array::from_fn(|term| {
            fates.map(|fates| factor(fates, term))
        }))
    }

    /// An even term and the next, less the bits that they share.
    #[inline(always)]
    fn two_terms<S: Simd>(&self, alive: u32x16<S>, one: u32x16<S>, term: usize) -> u32x16<S> {
        self.factor(alive, term) ^ one & self.factor(alive, term + 1)
    }

    #[inline(always)]
    fn factor<S: Simd>(&self, alive: u32x16<S>, term: usize) -> u32x16<S> {
        let [if_dead, differs] = self.0[term];
        alive & differs ^ if_dead
    }
}

impl Formula for Totalistic {
    #[inline(always)]
    fn step<S: Simd>(&self, cells: Rows<S>) -> Rows<S> {
        step_by(self, cells)
    }
}

impl Gates for Totalistic {
    /// No rule has a constant term, since an empty square stays empty.
    #[inline(always)]
    fn fates<S: Simd>(&self, alive: u32x16<S>, [a, b]: [Sum<S>; 2], c: Sum<S>) -> u32x16<S> {
        alive.simd.vectorize(
            #[inline(always)]
            || {
                let ones = Sum::of(a.low, b.low, c.low);
                let twos = Sum::of(a.high, b.high, c.high);
                let (one, two, carry) = (ones.low, twos.low ^ ones.high, twos.low & ones.high);
                let (four, eight) = (twos.high ^ carry, twos.high & carry);

                let below_two = one & self.factor(alive, 1);
                let below_four = below_two ^ two & self.two_terms(alive, one, 2);
                let with_four = self.two_terms(alive, one, 4) ^ two & self.two_terms(alive, one, 6);
                below_four ^ four & with_four ^ eight & self.two_terms(alive, one, 8)
            },
        )
    }
}
