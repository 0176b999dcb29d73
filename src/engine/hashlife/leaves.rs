//! The base case of the recursion: a family of four leaves becomes one 32×32 bitmap for the kernel.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use crate::cells::quadtree::Leaf;
use crate::engine::kernel::{Formula, Job, Rows, slide};

/// The number of bitmaps that are stepped in turn. A generation depends on the one before, so a
/// single bitmap would leave the processor waiting.
const INTERLEAVED_BITMAPS: usize = 4;

/// Finds the centres of families of four leaves, after up to 8 generations.
pub(super) struct LeafCentres<'a> {
    pub families: &'a [[Leaf; 4]],
    pub generations: u64,
    pub centres: &'a mut [Leaf],
}

impl Job for LeafCentres<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, formula: &impl Formula) {
        for (centres, families) in (self.centres.chunks_mut(INTERLEAVED_BITMAPS))
            .zip(self.families.chunks(INTERLEAVED_BITMAPS))
        {
            let mut bitmaps = [load_family(simd, &families[0]); INTERLEAVED_BITMAPS];
            let bitmaps = &mut bitmaps[..centres.len()];
            for (cells, family) in bitmaps.iter_mut().zip(families).skip(1) {
                *cells = load_family(simd, family);
            }
            for _ in 0..self.generations {
                for cells in &mut *bitmaps {
                    *cells = formula.step(*cells);
                }
            }
            for (centre, &cells) in centres.iter_mut().zip(&*bitmaps) {
                *centre = centre_leaf(cells);
            }
        }
    }
}

/// The 32×32 bitmap of a family of leaves.
#[inline(always)]
pub(crate) fn load_family<S: Simd>(simd: S, family: &[Leaf; 4]) -> Rows<S> {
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

/// The 16×16 cells at the centre of a bitmap.
#[inline(always)]
pub(crate) fn centre_leaf<S: Simd>(cells: Rows<S>) -> Leaf {
    let [a, b, c, d] = cells.quarters();
    let upper = (a >> 8) & 0xFFFF | (b << 8) & 0xFFFF_0000;
    let lower = (c >> 8) & 0xFFFF | (d << 8) & 0xFFFF_0000;
    let (upper, _) = slide::<S, 2>(upper, upper).split();
    let (lower, _) = slide::<S, 2>(lower, lower).split();
    Leaf(upper.combine(lower).to_array())
}

/// Words 0 to 3 of both leaves in one vector, and words 4 to 7 of both in another.
#[inline(always)]
fn stack<S: Simd>(simd: S, north: &Leaf, south: &Leaf) -> (u32x8<S>, u32x8<S>) {
    let north = u32x8::load_array_ref(simd, &north.0).split();
    let south = u32x8::load_array_ref(simd, &south.0).split();
    (north.0.combine(south.0), north.1.combine(south.1))
}
