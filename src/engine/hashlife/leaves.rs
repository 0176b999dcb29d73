//! The base case of the recursion: a family of four leaves becomes one 32×32 bitmap for the kernel.

use crate::cells::quadtree::Leaf;
use crate::engine::kernel::{Formula, Job, Rows, Simd, Vector};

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
        for (centre, family) in self.centres.iter_mut().zip(self.families) {
            let cells = formula.advance(load_family(simd, family), self.generations as usize);
            *centre = centre_leaf(cells);
        }
    }
}

/// The 32×32 bitmap of a family of leaves.
#[inline(always)]
pub(crate) fn load_family<S: Simd>(simd: S, family: &[Leaf; 4]) -> Rows<S> {
    let [north_west, north_east, south_west, south_east] = family;
    let (west, east) = (
        stack(simd, north_west, south_west),
        stack(simd, north_east, south_east),
    );
    let (low_half, high_half) = (simd.splat(0xFFFF), simd.splat(0xFFFF_0000));
    Rows::new(
        simd,
        west & low_half | east.shl(16),
        west.shr(16) | east & high_half,
    )
}

/// The 16×16 cells at the centre of a bitmap.
#[inline(always)]
pub(crate) fn centre_leaf<S: Simd>(Rows { simd, even, odd }: Rows<S>) -> Leaf {
    let (low_half, high_half) = (simd.splat(0xFFFF), simd.splat(0xFFFF_0000));
    let rows = (even.shr(8) & low_half | odd.shl(8) & high_half).lanes();
    Leaf([
        rows[2], rows[3], rows[4], rows[5], rows[10], rows[11], rows[12], rows[13],
    ])
}

/// Two leaves, one above the other. Each lane holds the two rows that have that lane in a bitmap.
#[inline(always)]
fn stack<S: Simd>(simd: S, north: &Leaf, south: &Leaf) -> S::Vector {
    let (north, south) = (north.0.as_chunks().0, south.0.as_chunks().0);
    simd.load_quarters([&north[0], &south[0], &north[1], &south[1]])
}
