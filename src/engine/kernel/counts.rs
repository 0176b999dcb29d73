//! Formulas that count neighbours with bitwise adders: Life's own, and one for any B/S rule.

use super::bitmap::{Formula, Rows};
use super::simd::{Simd, Vector};
use crate::rule::Counts;

/// For each cell, a number from 0 to 3, as its two bits.
#[derive(Clone, Copy)]
pub(crate) struct Sum<V> {
    pub low: V,
    pub high: V,
}

impl<V: Vector> Sum<V> {
    /// A full adder.
    #[inline(always)]
    pub fn of(a: V, b: V, c: V) -> Sum<V> {
        let (low, high) = a.full_add(b, c);
        Sum { low, high }
    }

    #[inline(always)]
    pub fn map(self, permute: impl Fn(V) -> V) -> Sum<V> {
        Sum {
            low: permute(self.low),
            high: permute(self.high),
        }
    }
}

/// A B/S rule as logic gates, whatever the layout of the cells.
pub(crate) trait Gates {
    /// The next state of the cells whose present state is `alive`, given the horizontal sums of the
    /// three rows of their neighbourhoods.
    ///
    /// Two adjacent rows of cells have two of those sums in common. If both calls pass them as
    /// `pair`, the compiler runs the gates that depend only on `pair` once.
    fn next_state<S: Simd>(
        &self,
        simd: S,
        alive: S::Vector,
        pair: [Sum<S::Vector>; 2],
        third: Sum<S::Vector>,
    ) -> S::Vector;
}

impl<G: Gates> Formula for G {
    #[inline(always)]
    fn step<S: Simd>(&self, Rows { simd, even, odd }: Rows<S>) -> Rows<S> {
        simd.vectorize(
            #[inline(always)]
            || {
                let pair = [sum_across(simd, even), sum_across(simd, odd)];
                let (above, below) = (
                    pair[1].map(Vector::above_even),
                    pair[0].map(Vector::below_odd),
                );
                Rows::new(
                    simd,
                    self.next_state(simd, even, pair, above),
                    self.next_state(simd, odd, pair, below),
                )
            },
        )
    }
}

/// How many of each cell and the two beside it are alive.
#[inline(always)]
fn sum_across<S: Simd>(simd: S, cells: S::Vector) -> Sum<S::Vector> {
    simd.vectorize(
        #[inline(always)]
        || Sum::of(cells.shl(1), cells.shr(1), cells),
    )
}

/// Conway's Life.
pub(crate) struct Life;

impl Gates for Life {
    /// A cell lives if the three sums add up to 3, or to 4 if it is alive. The circuit comes from a
    /// computer search for the fewest gates.
    #[inline(always)]
    fn next_state<S: Simd>(
        &self,
        simd: S,
        alive: S::Vector,
        [a, b]: [Sum<S::Vector>; 2],
        c: Sum<S::Vector>,
    ) -> S::Vector {
        simd.vectorize(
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

/// Any B/S rule, in algebraic normal form: an XOR of products of the bits of the 3×3 square's
/// total.
///
/// Term n is the product of the bits that are set in n. Each term has two masks of all ones or all
/// zeros: its coefficient for a dead cell, and whether a live cell's coefficient differs from that.
#[derive(Clone, Debug)]
pub(crate) struct Totalistic([[u32; 2]; 10]);

impl Totalistic {
    pub fn new(Counts { birth, survival }: Counts) -> Totalistic {
        // A live cell counts itself, so its totals are one higher than its numbers of neighbours.
        let mut columns = [birth, birth ^ survival << 1];
        // A term's coefficient is the XOR of the next states for all totals whose set bits are a
        // subset of the term's. Each turn sums over one of the four bits.
        for (bit, totals_with_bit) in [(1, 0xAAAA), (2, 0xCCCC), (4, 0xF0F0), (8, 0xFF00)] {
            for column in &mut columns {
                *column ^= *column << bit & totals_with_bit;
            }
        }
        let mut coefficients = [[0; 2]; 10];
        for (term, masks) in coefficients.iter_mut().enumerate() {
            *masks = columns.map(|column| u32::MAX * u32::from(column >> term & 1));
        }
        Totalistic(coefficients)
    }

    /// The XOR of the terms numbered `term`, which is even, and `term + 1`, without their common
    /// factor. The caller multiplies by that factor. `one` is the lowest bit of the total.
    #[inline(always)]
    fn two_terms<S: Simd>(
        &self,
        simd: S,
        alive: S::Vector,
        one: S::Vector,
        term: usize,
    ) -> S::Vector {
        self.coefficient(simd, alive, term) ^ one & self.coefficient(simd, alive, term + 1)
    }

    #[inline(always)]
    fn coefficient<S: Simd>(&self, simd: S, alive: S::Vector, term: usize) -> S::Vector {
        let [if_dead, differs] = self.0[term];
        simd.vectorize(
            #[inline(always)]
            || alive & simd.splat(differs) ^ simd.splat(if_dead),
        )
    }
}

impl Gates for Totalistic {
    /// No rule has a constant term, since an empty square stays empty.
    #[inline(always)]
    fn next_state<S: Simd>(
        &self,
        simd: S,
        alive: S::Vector,
        [a, b]: [Sum<S::Vector>; 2],
        c: Sum<S::Vector>,
    ) -> S::Vector {
        simd.vectorize(
            #[inline(always)]
            || {
                let ones = Sum::of(a.low, b.low, c.low);
                let twos = Sum::of(a.high, b.high, c.high);
                let (one, two, carry) = (ones.low, twos.low ^ ones.high, twos.low & ones.high);
                let (four, eight) = (twos.high ^ carry, twos.high & carry);

                let below_two = one & self.coefficient(simd, alive, 1);
                let below_four = below_two ^ two & self.two_terms(simd, alive, one, 2);
                let with_four =
                    self.two_terms(simd, alive, one, 4) ^ two & self.two_terms(simd, alive, one, 6);
                below_four ^ four & with_four ^ eight & self.two_terms(simd, alive, one, 8)
            },
        )
    }
}
