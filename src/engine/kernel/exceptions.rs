//! Rules that differ from Life in only a few neighbourhoods, as many isotropic rules in use do.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::bitmap::Rows;
use super::counts::Life;
use super::formula::Formula;
use crate::rule::{Neighbourhood, Table};

/// With more exceptions than this, looking up every cell was faster with AVX2.
const MOST_EXCEPTIONS: usize = 10;

/// Life, and the neighbourhoods in which its answer is flipped: the three rows of each, with the
/// leftmost cell in bit 2.
#[derive(Clone, Debug)]
pub(super) struct WithExceptions(Vec<[u16; 3]>);

impl WithExceptions {
    pub fn new(table: &Table) -> Option<WithExceptions> {
        let differing =
            Neighbourhood::all().filter(|&around| table.lives(around) != Table::LIFE.lives(around));
        let exceptions: Vec<_> = differing
            .map(|around| [6, 3, 0].map(|row| around.0 >> row & 7))
            .collect();
        (exceptions.len() <= MOST_EXCEPTIONS).then_some(WithExceptions(exceptions))
    }
}

impl Formula for WithExceptions {
    #[inline(always)]
    fn step<S: Simd>(&self, cells: Rows<S>) -> Rows<S> {
        // For each of the eight values of a row of three cells, where it is found.
        let (simd, left, right) = (cells.simd(), cells.left::<1>(), cells.right::<1>());
        let mut found = [[u32x8::splat(simd, 0); 6]; 8];
        let starts = [!left & !cells, !left & cells, left & !cells, left & cells];
        for (found, start) in found.as_chunks_mut().0.iter_mut().zip(starts) {
            *found = [with_ends(start & !right), with_ends(start & right)];
        }

        let mut next = Life.step(cells);
        for &[upper, middle, lower] in &self.0 {
            let row = |value: u16| &found[usize::from(value % 8)];
            let (upper, middle, lower) = (row(upper), row(middle), row(lower));
            let flips = |i: usize| upper[i] & middle[i + 1] & lower[i + 2];
            next = next ^ Rows::from_quarters([flips(0), flips(1), flips(2), flips(3)]);
        }
        next
    }
}

/// The four quarters, between the rows above the first and the rows below the last.
#[inline(always)]
fn with_ends<S: Simd>(cells: Rows<S>) -> [u32x8<S>; 6] {
    let ([above, ..], [.., below]) = (cells.above().quarters(), cells.below().quarters());
    let [a, b, c, d] = cells.quarters();
    [above, a, b, c, d, below]
}
