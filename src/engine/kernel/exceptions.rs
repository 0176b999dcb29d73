//! Rules that differ from Life in only a few neighbourhoods, as many isotropic rules in use do.

use super::bitmap::{Formula, Rows};
use super::counts::Life;
use super::simd::Simd;
use crate::rule::{Neighbourhood, Table};

/// With more exceptions than this, looking up every cell was faster with AVX2.
const MAX_EXCEPTIONS: usize = 10;

/// Life, and the neighbourhoods in which its answer is flipped: the three rows of each, with the
/// leftmost cell in bit 2.
#[derive(Clone, Debug)]
pub(super) struct WithExceptions(Vec<[u16; 3]>);

impl WithExceptions {
    pub fn new(table: &Table) -> Option<WithExceptions> {
        let mut exceptions = Vec::new();
        for around in Neighbourhood::all() {
            if table.lives(around) != Table::LIFE.lives(around) {
                exceptions.push([around.0 >> 6, around.0 >> 3 & 7, around.0 & 7]);
            }
        }
        (exceptions.len() <= MAX_EXCEPTIONS).then_some(WithExceptions(exceptions))
    }
}

impl Formula for WithExceptions {
    #[inline(always)]
    fn step<S: Simd>(&self, cells: Rows<S>) -> Rows<S> {
        // For each of the eight values of a row of three cells, the places where it occurs.
        let (simd, left, right) = (cells.simd, cells.left::<1>(), cells.right::<1>());
        let (dead_dead, dead_live) = (!left & !cells, !left & cells);
        let (live_dead, live_live) = (left & !cells, left & cells);
        let places = [
            four_rows(dead_dead & !right),
            four_rows(dead_dead & right),
            four_rows(dead_live & !right),
            four_rows(dead_live & right),
            four_rows(live_dead & !right),
            four_rows(live_dead & right),
            four_rows(live_live & !right),
            four_rows(live_live & right),
        ];

        let mut next = Life.step(cells);
        for &[upper, middle, lower] in &self.0 {
            let row = |value: u16| &places[usize::from(value % 8)];
            let (upper, middle, lower) = (row(upper), row(middle), row(lower));
            let even = upper[0] & middle[1] & lower[2];
            let odd = upper[1] & middle[2] & lower[3];
            next = next ^ Rows::new(simd, even, odd);
        }
        next
    }
}

/// Four consecutive rows in each lane: the even and the odd row, between those above and below
/// them.
#[inline(always)]
fn four_rows<S: Simd>(cells: Rows<S>) -> [S::Vector; 4] {
    [cells.above().even, cells.even, cells.odd, cells.below().odd]
}
