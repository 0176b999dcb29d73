//! Rules that differ from a B/S rule in only a few neighbourhoods, as most isotropic rules in use do.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::bitmap::{Rows, above_even, below_odd};
use super::counts::{Life, Totalistic};
use super::formula::Formula;
use crate::rule::{Counts, Neighbourhood, Table};

/// With more exceptions than this, looking up every cell is faster.
const MOST_EXCEPTIONS: usize = 20;

/// A B/S rule, and the neighbourhoods in which its answer is flipped.
#[derive(Clone, Debug)]
pub(super) struct WithExceptions {
    /// `None` stands for Life.
    base: Option<Totalistic>,
    /// The three rows of each, with the leftmost cell in bit 2.
    exceptions: Vec<[u16; 3]>,
}

impl WithExceptions {
    pub fn new(table: &Table) -> Option<WithExceptions> {
        let counts = nearest_counts(table);
        let base = Table::from_counts(counts);
        let differing =
            Neighbourhood::all().filter(|&around| table.lives(around) != base.lives(around));
        let exceptions: Vec<_> = differing
            .map(|around| [6, 3, 0].map(|row| around.0 >> row & 7))
            .collect();
        let base = (counts != Counts::LIFE).then(|| Totalistic::new(counts));
        (exceptions.len() <= MOST_EXCEPTIONS).then_some(WithExceptions { base, exceptions })
    }

    #[inline(always)]
    fn base_with_flips<S: Simd>(&self, cells: Rows<S>) -> Rows<S> {
        // For each of the eight values of a row of three cells, where it is found.
        let (simd, left, right) = (cells.simd(), cells.left::<1>(), cells.right::<1>());
        let mut found = [[u32x16::splat(simd, 0); 4]; 8];
        let starts = [!left & !cells, !left & cells, left & !cells, left & cells];
        for (found, start) in found.as_chunks_mut().0.iter_mut().zip(starts) {
            *found = [with_ends(start & !right), with_ends(start & right)];
        }

        let mut next = match &self.base {
            None => Life.step(cells),
            Some(base) => base.step(cells),
        };
        for &[upper, middle, lower] in &self.exceptions {
            let row = |value: u16| &found[usize::from(value % 8)];
            let (upper, middle, lower) = (row(upper), row(middle), row(lower));
            next = next
                ^ Rows::from_fn(
                    simd,
                    #[inline(always)]
                    |i| upper[i] & middle[i + 1] & lower[i + 2],
                );
        }
        next
    }
}

impl Formula for WithExceptions {
    #[inline(never)]
    fn step<S: Simd>(&self, cells: Rows<S>) -> Rows<S> {
        cells.simd().vectorize(
            #[inline(always)]
            || self.base_with_flips(cells),
        )
    }
}

/// The even and the odd rows, between the rows above the first and the rows below the second.
#[inline(always)]
fn with_ends<S: Simd>(Rows([even, odd]): Rows<S>) -> [u32x16<S>; 4] {
    [above_even(odd), even, odd, below_odd(even)]
}

/// The B/S rule that agrees with `table` most often.
fn nearest_counts(table: &Table) -> Counts {
    let mut votes = [[0_i32; 9]; 2];
    for around in Neighbourhood::all() {
        let vote = if table.lives(around) { 1 } else { -1 };
        votes[usize::from(around.centre_is_alive())][around.count() as usize] += vote;
    }
    let [birth, survival] = votes.map(|votes| {
        (0..9)
            .map(|count| u16::from(votes[count] > 0) << count)
            .sum()
    });
    Counts { birth, survival }
}
