//! How four leaves go through the kernel.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use crate::engine::kernel::{Formula, Job, Rows, slide};
use crate::quadtree::Leaf;

/// The centre of four leaves, after up to 8 generations.
pub(super) struct Centre<'a> {
    pub quarters: [&'a Leaf; 4],
    pub generations: u64,
}

impl Job for Centre<'_> {
    type Output = Leaf;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, formula: &impl Formula) -> Leaf {
        let [north_west, north_east, south_west, south_east] = self.quarters;
        let (west_upper, west_lower) = stack(simd, north_west, south_west);
        let (east_upper, east_lower) = stack(simd, north_east, south_east);
        let mut cells = Rows::from_quarters([
            west_upper & 0xFFFF | east_upper << 16,
            west_upper >> 16 | east_upper & 0xFFFF_0000,
            west_lower & 0xFFFF | east_lower << 16,
            west_lower >> 16 | east_lower & 0xFFFF_0000,
        ]);
        for _ in 0..self.generations {
            cells = formula.step(cells);
        }
        let [a, b, c, d] = cells.quarters();
        let upper = (a >> 8) & 0xFFFF | (b << 8) & 0xFFFF_0000;
        let lower = (c >> 8) & 0xFFFF | (d << 8) & 0xFFFF_0000;
        let (upper, _) = slide::<S, 2>(upper, upper).split();
        let (lower, _) = slide::<S, 2>(lower, lower).split();
        Leaf(upper.combine(lower).to_array())
    }
}

/// The first four words of both leaves, and the last four.
#[inline(always)]
fn stack<S: Simd>(simd: S, north: &Leaf, south: &Leaf) -> (u32x8<S>, u32x8<S>) {
    let north = u32x8::load_array_ref(simd, &north.0).split();
    let south = u32x8::load_array_ref(simd, &south.0).split();
    (north.0.combine(south.0), north.1.combine(south.1))
}
