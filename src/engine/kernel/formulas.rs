//! Ways to apply a rule: Life's own, one for B/S rules, and one for any table.

use std::ops::{BitAnd, BitOr, BitXor};

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u32x8};

use super::Rows;
use super::bitmap::{lower, raise};
use crate::rule::{Counts, Neighbourhood, Table};

/// A rule that can step a whole window.
pub(crate) trait Formula {
    /// The next generation. The cells on the window's border are spoiled.
    ///
    /// Only Life's is inlined. The others are long enough for a call not to matter.
    fn step<S: Simd>(&self, cells: Rows<S>) -> Rows<S>;
}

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
    /// The work goes a vector at a time, so that it fits in sixteen registers.
    #[inline(always)]
    fn step<S: Simd>(&self, Rows([a, b, c, d]): Rows<S>) -> Rows<S> {
        let (first, last) = (Sum::across(a), Sum::across(d));
        let (above, below) = (last.map(lower), first.map(raise));
        let (second, third) = (Sum::across(b), Sum::across(c));
        Rows([
            life(a, [first, second], above),
            life(b, [first, second], third),
            life(c, [third, last], second),
            life(d, [third, last], below),
        ])
    }
}

/// For each cell, how many of it and the two beside it are alive.
#[derive(Clone, Copy)]
struct Sum<S: Simd> {
    low: u32x8<S>,
    high: u32x8<S>,
}

impl<S: Simd> Sum<S> {
    #[inline(always)]
    fn across(cells: u32x8<S>) -> Sum<S> {
        cells.simd.vectorize(
            #[inline(always)]
            || {
                let (low, high) = add(cells << 1, cells >> 1, cells);
                Sum { low, high }
            },
        )
    }

    #[inline(always)]
    fn map(self, shift: impl Fn(u32x8<S>) -> u32x8<S>) -> Sum<S> {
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
fn life<S: Simd>(alive: u32x8<S>, [a, b]: [Sum<S>; 2], c: Sum<S>) -> u32x8<S> {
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

/// Any rule at all. The three cells above a cell and the three in its row pick one of 64 bytes,
/// and the three below pick a bit of it.
#[derive(Clone, Debug)]
pub(super) struct Lookup([[u8; 16]; 4]);

impl Lookup {
    pub fn new(table: &Table) -> Lookup {
        let mut bytes = [[0; 16]; 4];
        for around in Neighbourhood::all().filter(|&around| table.lives(around)) {
            // A neighbourhood has its first cell in its highest bit, and a row in its lowest.
            let cells = usize::from(around.0.reverse_bits() >> 7);
            bytes.as_flattened_mut()[cells % 64] |= 1 << (cells / 64);
        }
        Lookup(bytes)
    }

    /// For each byte of `upper` and `lower`, 0x80 if the cell lives and otherwise 0.
    #[inline(always)]
    fn look_up<S: Simd>(&self, upper: u8x32<S>, lower: u8x32<S>) -> u8x32<S> {
        let (simd, nibble) = (upper.simd, upper & 15);
        let (odd_part, high_half) = ((upper & 16).simd_eq(16), (upper & 32).simd_eq(32));
        let [a, b, c, d] = &self.0;
        let low = odd_part.select(pick(b, nibble), pick(a, nibble));
        let high = odd_part.select(pick(d, nibble), pick(c, nibble));
        let bit = pick(
            &[1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0],
            lower,
        );
        let dies = (high_half.select(high, low) & bit).simd_eq(0);
        dies.select(u8x32::splat(simd, 0), u8x32::splat(simd, 0x80))
    }

    /// Each round does one cell of every byte, and pushes the answer in from the byte's top.
    #[inline(always)]
    fn in_eight_rounds<S: Simd>(&self, mut cells: Rows<S>) -> Rows<S> {
        let simd = cells.simd();
        let mut next = Rows([u32x8::splat(simd, 0); 4]);
        for _ in 0..8 {
            let level = cells & Rows([u32x8::splat(simd, 0x0707_0707); 4]);
            let (upper, lower) = (level.above() | level.left::<3>(), level.below());
            next = next.right::<1>();
            for i in 0..4 {
                let lives = self.look_up(upper.0[i].to_bytes(), lower.0[i].to_bytes());
                next.0[i] |= u32x8::from_bytes(lives);
            }
            cells = cells.right::<1>();
        }
        next.left::<1>()
    }
}

impl Formula for Lookup {
    #[inline(never)]
    fn step<S: Simd>(&self, cells: Rows<S>) -> Rows<S> {
        cells.simd().vectorize(
            #[inline(always)]
            || self.in_eight_rounds(cells),
        )
    }
}

#[inline(always)]
fn pick<S: Simd>(table: &[u8; 16], indices: u8x32<S>) -> u8x32<S> {
    let table = u8x16::load_array_ref(indices.simd, table);
    u8x32::block_splat(table).swizzle_dyn_within_blocks(indices)
}
