//! How four leaves go through the kernel.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use crate::cells::quadtree::Leaf;
use crate::engine::kernel::{Formula, Job, Rows, slide};

/// Each generation waits for the last, so this many windows take turns to keep the processor busy.
const TOGETHER: usize = 4;

/// Finds the centres of families of four leaves, after up to 8 generations.
pub(super) struct Centres<'a> {
    pub families: &'a [[Leaf; 4]],
    pub generations: u64,
    pub centres: &'a mut [Leaf],
}

impl Job for Centres<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, formula: &impl Formula) {
        for (centres, families) in
            (self.centres.chunks_mut(TOGETHER)).zip(self.families.chunks(TOGETHER))
        {
            let mut windows = [window(simd, &families[0]); TOGETHER];
            let windows = &mut windows[..centres.len()];
            for (cells, family) in windows.iter_mut().zip(families).skip(1) {
                *cells = window(simd, family);
            }
            for _ in 0..self.generations {
                for cells in &mut *windows {
                    *cells = formula.step(*cells);
                }
            }
            for (centre, &cells) in centres.iter_mut().zip(&*windows) {
                *centre = middle(cells);
            }
        }
    }
}

#[inline(always)]
pub(crate) fn window<S: Simd>(simd: S, family: &[Leaf; 4]) -> Rows<S> {
    let [north_west, north_east, south_west, south_east] = family;
    let (west_upper, west_lower) = stack(simd, north_west, south_west);
    let (east_upper, east_lower) = stack(simd, north_east, south_east);
    Rows::from_quarters([
        west_upper & 0xFFFF | east_upper << 16,
        west_upper >> 16 | east_upper & 0xFFFF_0000,
        west_lower & 0xFFFF | east_lower << 16,
        west_lower >> 16 | east_lower & 0xFFFF_0000,
    ])
}

#[inline(always)]
pub(crate) fn middle<S: Simd>(cells: Rows<S>) -> Leaf {
    let [a, b, c, d] = cells.quarters();
    let upper = (a >> 8) & 0xFFFF | (b << 8) & 0xFFFF_0000;
    let lower = (c >> 8) & 0xFFFF | (d << 8) & 0xFFFF_0000;
    let (upper, _) = slide::<S, 2>(upper, upper).split();
    let (lower, _) = slide::<S, 2>(lower, lower).split();
    Leaf(upper.combine(lower).to_array())
}

/// The first four words of both leaves, and the last four.
#[inline(always)]
fn stack<S: Simd>(simd: S, north: &Leaf, south: &Leaf) -> (u32x8<S>, u32x8<S>) {
    let north = u32x8::load_array_ref(simd, &north.0).split();
    let south = u32x8::load_array_ref(simd, &south.0).split();
    (north.0.combine(south.0), north.1.combine(south.1))
}
