//! Jobs that look a single generation ahead, and leave the tiles as they are.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::band::Band;
use super::layout::CORE;
use super::pass::{Walls, surround};
use crate::Rect;
use crate::engine::kernel::{Bitmap, Formula, Job, Rows};

/// Fills `into` with the next generation of the tiles from number `first` on.
pub(super) struct Peek<'a> {
    pub band: &'a Band,
    pub walls: Option<Rect>,
    pub first: usize,
    pub into: &'a mut [Bitmap],
}

impl Job for Peek<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, formula: &impl Formula) {
        for (tile, cells) in (self.first..).zip(self.into) {
            *cells = step_once(simd, formula, self.band, self.walls, tile).store();
        }
    }
}

/// Counts the live cells of a band's own tiles: the stored ones, or those a generation `later`.
pub(super) struct Population<'a> {
    pub band: &'a Band,
    pub walls: Option<Rect>,
    pub later: bool,
}

impl Job for Population<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, formula: &impl Formula) -> u64 {
        let Population { band, walls, later } = self;
        let mut counts = u64x8::splat(simd, 0);
        for (tile, (key, cells)) in band.keys.iter().zip(&band.cells).enumerate().skip(1) {
            if band.owns(key.row) {
                let Rows([even, odd]) = match later {
                    true => step_once(simd, formula, band, walls, tile),
                    false => cells.load(simd),
                };
                counts += even.bitcast::<u64x8<S>>().count_ones();
                counts += odd.bitcast::<u64x8<S>>().count_ones();
            }
        }
        counts.reduce_sum()
    }
}

#[inline(always)]
fn step_once<S: Simd>(
    simd: S,
    formula: &impl Formula,
    band: &Band,
    walls: Option<Rect>,
    tile: usize,
) -> Rows<S> {
    let window = surround(band.cells[tile].load(simd), &band.cells, &band.links[tile]);
    walls.confine(formula.step(window), &band.keys, tile) & CORE.load(simd)
}
