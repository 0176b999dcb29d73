//! Formulas that count neighbours with bitwise adders: Life's own, and one for any B/S rule.

use std::ops::{BitAnd, BitOr, BitXor};

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::bitmap::{Rows, above_even, below_odd};
use super::formula::Formula;
use crate::rule::Counts;

/// Adds three bits for each cell, and gives the sum's low and high bit.
#[inline(always)]
fn add<T>(a: T, b: T, c: T) -> (T, T)
where
    T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T>,
{
    (a ^ b ^ c, a & b | (a ^ b) & c)
}

/// Conway's Life.
pub(super) struct Life;

impl Formula for Life {
    #[inline(always)]
    fn step<S: Simd>(&self, Rows([even, odd]): Rows<S>) -> Rows<S> {
        let sums = [Sum::across(even), Sum::across(odd)];
        Rows([
            life(even, sums, sums[1].map(above_even)),
            life(odd, sums, sums[0].map(below_odd)),
        ])
    }
}

/// For each cell, how many of it and the two beside it are alive.
#[derive(Clone, Copy)]
struct Sum<S: Simd> {
    low: u32x16<S>,
    high: u32x16<S>,
}

impl<S: Simd> Sum<S> {
    #[inline(always)]
    fn across(cells: u32x16<S>) -> Sum<S> {
        cells.simd.vectorize(
            #[inline(always)]
            || {
                let (low, high) = add(cells << 1, cells >> 1, cells);
                Sum { low, high }
            },
        )
    }

    #[inline(always)]
    fn map(self, shift: impl Fn(u32x16<S>) -> u32x16<S>) -> Sum<S> {
        Sum {
            low: shift(self.low),
            high: shift(self.high),
        }
    }
}

/// The cells whose three sums add up to 3, or to 4 if they are alive.
///
/// The gates come from a search for the fewest. Four of them use only `a` and `b`, which two rows
/// have in common, and so are computed once for both.
#[inline(always)]
fn life<S: Simd>(alive: u32x16<S>, [a, b]: [Sum<S>; 2], c: Sum<S>) -> u32x16<S> {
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

/// Any B/S rule. For each number of neighbours it holds the fate of a dead cell, and whether a
/// live cell's differs from that, each as all ones or all zeros.
#[derive(Clone, Debug)]
pub(super) struct Totalistic([[u32; 2]; 9]);

impl Totalistic {
    pub fn new(Counts { birth, survival }: Counts) -> Totalistic {
        Totalistic(std::array::from_fn(|count| {
            [birth, birth ^ survival].map(|set| u32::MAX * u32::from(set >> count & 1))
        }))
    }

    /// The cells' fates if each had `count` neighbours.
    #[inline(always)]
    fn fate<S: Simd>(&self, alive: Rows<S>, count: usize) -> Rows<S> {
        let [born, differs] = self.0[count];
        Rows::from_fn(
            alive.simd(),
            #[inline(always)]
            |i| alive.0[i] & differs ^ born,
        )
    }

    #[inline(always)]
    fn by_binary_search<S: Simd>(&self, alive: Rows<S>) -> Rows<S> {
        // Each row's sums of three cells serve both the row above and the row below.
        let (left, right) = (alive.left::<1>(), alive.right::<1>());
        let (low, high) = add(left, right, alive);
        let (one, carried_two) = add(low.above(), left ^ right, low.below());
        let (two, four) = add(high.above(), left & right, high.below());
        let (two, carried_four) = (two ^ carried_two, two & carried_two);
        let (four, eight) = (four ^ carried_four, four & carried_four);

        let zero_or_one = choose(one, self.fate(alive, 1), self.fate(alive, 0));
        let two_or_three = choose(one, self.fate(alive, 3), self.fate(alive, 2));
        let four_or_five = choose(one, self.fate(alive, 5), self.fate(alive, 4));
        let six_or_seven = choose(one, self.fate(alive, 7), self.fate(alive, 6));
        let below_four = choose(two, two_or_three, zero_or_one);
        let from_four = choose(two, six_or_seven, four_or_five);
        choose(
            eight,
            self.fate(alive, 8),
            choose(four, from_four, below_four),
        )
    }
}

impl Formula for Totalistic {
    #[inline(never)]
    fn step<S: Simd>(&self, cells: Rows<S>) -> Rows<S> {
        cells.simd().vectorize(
            #[inline(always)]
            || self.by_binary_search(cells),
        )
    }
}

/// `set` where `condition` is 1, and `clear` elsewhere.
#[inline(always)]
fn choose<S: Simd>(condition: Rows<S>, set: Rows<S>, clear: Rows<S>) -> Rows<S> {
    clear ^ condition & (set ^ clear)
}
