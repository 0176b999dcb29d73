//! The hot loop: two generations of every tile that is awake.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u32x16};

use super::band::{Band, Links, NOWHERE, count_missing};
use super::layout::{CORE, HALF, Key, SIDE, Spread};
use crate::Rect;
use crate::engine::kernel::{Bitmap, Formula, Job, Rows};

/// Short loops let the processor overlap several tiles, and this many stay in the nearest cache.
const BATCH: usize = 32;
/// A tile wakes others this many tiles after it is stepped, when its changes have long been known.
/// Waking at once stalls the processor, and made a soup a tenth slower.
const LAG: usize = 3;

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

/// Runs `count` passes over a band, or as many as leave it with no more than `most_tiles`. Gives
/// their number, and the tiles that they stepped.
pub(super) struct Passes<'a, W> {
    pub band: &'a mut Band,
    pub count: u64,
    pub most_tiles: usize,
    pub walls: W,
}

impl<W: Walls> Job for Passes<'_, W> {
    type Output = (u64, u64);

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, formula: &impl Formula) -> (u64, u64) {
        let (changes, mut steps) = (&mut [u32x16::splat(simd, 0); BATCH], 0);
        for passes in 0..self.count {
            self.band.extend_next();
            list_awake(simd, self.band);
            steps += self.band.queue.len() as u64;
            step_listed(simd, formula, self.band, self.walls, changes);
            if !self.band.finish_pass(self.most_tiles) {
                return (passes, steps);
            }
        }
        (self.count, steps)
    }
}

/// Moves the tiles that are awake into the queue, in the order of memory.
#[inline(always)]
fn list_awake<S: Simd>(simd: S, band: &mut Band) {
    band.queue.clear();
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
fn step_listed<S: Simd>(
    simd: S,
    formula: &impl Formula,
    band: &mut Band,
    walls: impl Walls,
    changes: &mut [u32x16<S>; BATCH],
) {
    let tiles = band.cells.len();
    let (cells, next) = (&band.cells[..], &mut band.next[..tiles]);
    let (links, awake) = (&band.links[..tiles], &mut band.awake[..tiles + 1]);
    for batch in band.queue.chunks(BATCH) {
        for tile in batch.iter().map(|&tile| tile as usize) {
            let window = surround(cells[tile].load(simd), cells, &links[tile]);
            next[tile] = walls
                .confine(formula.step(window), &band.keys, tile)
                .store();
        }
        for (place, tile) in batch.iter().map(|&tile| tile as usize).enumerate() {
            if let Some(earlier) = place.checked_sub(LAG) {
                wake(batch[earlier], changes[earlier % BATCH], links, awake);
            }
            let after = walls.confine(formula.step(next[tile].load(simd)), &band.keys, tile);
            let after = after & CORE.load(simd);
            changes[place % BATCH] = (after ^ cells[tile].load(simd)).pairs();
            next[tile] = after.store();
        }
        for place in batch.len().saturating_sub(LAG)..batch.len() {
            wake(batch[place], changes[place % BATCH], links, awake);
        }
        if std::mem::take(&mut awake[NOWHERE as usize]) != 0 {
            for (&tile, &changed) in batch.iter().zip(&*changes) {
                let changed = Spread::of(changed);
                if count_missing(changed, &links[tile as usize]) > 0 {
                    band.growth.push((tile, changed));
                }
            }
        }
    }
    awake[tiles] = 0;
}

/// Wakes the tiles that see a change. If one is missing, that wakes `NOWHERE`.
///
/// There is no branch to mispredict: where a neighbour sees nothing, the tile wakes itself again, and
/// a tile that has not changed wakes the spare flag at the end.
#[inline(always)]
fn wake<S: Simd>(tile: u32, changed: u32x16<S>, links: &[Links], awake: &mut [u8]) {
    let changed = Spread::of(changed);
    let own = select_unpredictable(changed.is_empty(), awake.len() as u32 - 1, tile);
    awake[own as usize] = 1;
    for (direction, &link) in links[tile as usize].iter().enumerate() {
        let woken = select_unpredictable(changed.is_seen_from(direction), link, own);
        awake[woken as usize] = 1;
    }
}

/// Fills a tile's margin from its six neighbours. Margins are stored empty, so no mask is needed.
#[inline(always)]
pub(super) fn surround<S: Simd>(own: Rows<S>, cells: &[Bitmap], links: &Links) -> Rows<S> {
    let simd = own.simd();
    let [up_left, up_right, left, right, down_left, down_right] = *links;
    let beside = cells[left as usize].load(simd).right::<SIDE>()
        | cells[right as usize].load(simd).left::<SIDE>();
    let across = |left: u32, right: u32, y: usize| {
        cells[left as usize].row(y) >> HALF | cells[right as usize].row(y) << HALF
    };
    // Rows 28 and 29 from above become rows 0 and 1; rows 2 and 3 from below, 30 and 31.
    let mut ends = Bitmap::EMPTY;
    for y in 0..2 {
        *ends.row_mut(y) = across(up_left, up_right, 28 + y);
        *ends.row_mut(30 + y) = across(down_left, down_right, 2 + y);
    }
    own | beside | ends.load(simd)
}
