//! The hot loop: two generations of every tile that is awake.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::band::{Band, Links, NOWHERE};
use super::layout::{CORE, HALF, Key, SIDE, Spread};
use crate::Rect;
use crate::engine::kernel::{Bitmap, Formula, Job, Rows};

/// What a rule's grid does to a tile's window after each generation.
pub(super) trait Walls: Copy {
    fn confine<S: Simd>(self, cells: Rows<S>, keys: &[Key], tile: usize) -> Rows<S>;
}

/// The walls of a plane that has none.
#[derive(Clone, Copy)]
pub(super) struct Open;

impl Walls for Open {
    #[inline(always)]
    fn confine<S: Simd>(self, cells: Rows<S>, _: &[Key], _: usize) -> Rows<S> {
        cells
    }
}

impl Walls for Option<Rect> {
    #[inline(always)]
    fn confine<S: Simd>(self, cells: Rows<S>, keys: &[Key], tile: usize) -> Rows<S> {
        match self.map(|grid| keys[tile].overlap(grid)) {
            None | Some((u32::MAX, u32::MAX)) => cells,
            Some((columns, rows)) => cells & Bitmap::crossing(columns, rows).load(cells.simd()),
        }
    }
}

/// Runs `count` passes over a band, and gives the number of tiles that they stepped.
pub(super) struct Passes<'a, W> {
    pub band: &'a mut Band,
    pub count: u64,
    pub walls: W,
}

impl<W: Walls> Job for Passes<'_, W> {
    type Output = u64;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, formula: &impl Formula) -> u64 {
        let mut stepped = 0;
        for _ in 0..self.count {
            self.band.extend_next();
            list_awake(simd, self.band);
            stepped += self.band.queue.len() as u64;
            step_listed(simd, formula, self.band, self.walls);
            self.band.finish_pass();
        }
        stepped
    }
}

/// Moves the tiles that are awake into the queue, in the order of memory.
#[inline(always)]
fn list_awake<S: Simd>(simd: S, band: &mut Band) {
    band.queue.clear();
    band.awake[NOWHERE as usize] = 0;
    for (chunk, flags) in band.awake.as_chunks_mut::<64>().0.iter_mut().enumerate() {
        let asleep = u8x64::load_array_ref(simd, flags).simd_eq(0);
        let mut awake = !asleep.to_bitmask();
        if awake != 0 {
            *flags = [0; 64];
            band.queue.extend((0..awake.count_ones()).map(|_| {
                let tile = chunk as u32 * 64 + awake.trailing_zeros();
                awake &= awake - 1;
                tile
            }));
        }
    }
}

#[inline(always)]
fn step_listed<S: Simd>(simd: S, formula: &impl Formula, band: &mut Band, walls: impl Walls) {
    let tiles = band.cells.len();
    let (cells, next) = (&band.cells[..], &mut band.next[..tiles]);
    let (links, awake) = (&band.links[..tiles], &mut band.awake[..tiles]);
    // Short loops let the processor overlap several tiles, and a batch stays in the nearest cache.
    for batch in band.queue.chunks(32) {
        let batch = batch.iter().map(|&tile| tile as usize);
        for tile in batch.clone() {
            let window = surround(cells[tile].load(simd), cells, &links[tile]);
            next[tile] = walls
                .confine(formula.step(window), &band.keys, tile)
                .store();
        }
        for tile in batch {
            let after = walls.confine(formula.step(next[tile].load(simd)), &band.keys, tile);
            let after = after & CORE.load(simd);
            next[tile] = after.store();
            let changed = Spread::of(after ^ cells[tile].load(simd));
            if !wake(changed, tile as u32, &links[tile], awake) {
                band.growth.push((tile as u32, changed));
            }
        }
    }
}

/// Wakes the tiles that see a change, and returns whether they all exist.
///
/// There is no branch to mispredict: where a neighbour sees nothing, the tile wakes itself again.
#[inline(always)]
fn wake(changed: Spread, tile: u32, links: &Links, awake: &mut [u8]) -> bool {
    let own = select_unpredictable(changed.is_empty(), NOWHERE, tile);
    awake[own as usize] = 1;
    // Taking 1 from a tile's number sets its top bit only if it is `NOWHERE`.
    let mut missing = 0;
    for (direction, &link) in links.iter().enumerate() {
        let woken = select_unpredictable(changed.is_seen_from(direction), link, own);
        awake[woken as usize] = 1;
        missing |= woken.wrapping_sub(1);
    }
    (missing & !own.wrapping_sub(1)) >> 31 == 0
}

/// Fills a tile's margin from its six neighbours. Margins are stored empty, so no mask is needed.
#[inline(always)]
fn surround<S: Simd>(own: Rows<S>, cells: &[Bitmap], links: &Links) -> Rows<S> {
    let simd = own.simd();
    let [up_left, up_right, left, right, down_left, down_right] = *links;
    let beside = cells[left as usize].load(simd).right::<SIDE>()
        | cells[right as usize].load(simd).left::<SIDE>();
    let across = |left: u32, right: u32, y: usize| {
        cells[left as usize].row(y) >> HALF | cells[right as usize].row(y) << HALF
    };
    // Rows 28 and 29 from above become rows 0 and 1; rows 2 and 3 from below, 30 and 31.
    let ends = Bitmap([
        [across(up_left, up_right, 28), 0, 0, 0, 0, 0, 0, 0],
        [across(up_left, up_right, 29), 0, 0, 0, 0, 0, 0, 0],
        [0, 0, 0, 0, 0, 0, 0, across(down_left, down_right, 2)],
        [0, 0, 0, 0, 0, 0, 0, across(down_left, down_right, 3)],
    ]);
    own | beside | ends.load(simd)
}

/// One tile's own cells a single generation ahead.
pub(super) struct Peek<'a> {
    pub band: &'a Band,
    pub tile: usize,
    pub walls: Option<Rect>,
}

impl Job for Peek<'_> {
    type Output = Bitmap;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, formula: &impl Formula) -> Bitmap {
        let Peek { band, tile, walls } = self;
        let window = surround(band.cells[tile].load(simd), &band.cells, &band.links[tile]);
        (walls.confine(formula.step(window), &band.keys, tile) & CORE.load(simd)).store()
    }
}
