//! The hot loops: two generations of every tile that is awake, and a look one generation ahead.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u32x16};

use super::band::{Band, Links, NOWHERE, count_missing};
use super::layout::{CORE, HALF, Key, SIDE, Spread};
use crate::Rect;
use crate::engine::kernel::{Bitmap, Formula, Job, Kernel, Rows};

/// Short loops let the processor overlap several tiles, and this many stay in the nearest cache.
const BATCH: usize = 32;
/// A tile wakes others this many tiles after it is stepped, when its changes have long been known.
/// Waking at once stalls the processor, and made a soup a tenth slower.
const LAG: usize = 3;

/// Runs `count` passes over a band, or as many as leave it with no more than `most_tiles`. Gives
/// their number, and the tiles that they stepped.
pub(super) struct Passes<'a> {
    pub band: &'a mut Band,
    pub count: u64,
    pub most_tiles: usize,
    pub walls: Option<Rect>,
}

impl Job for Passes<'_> {
    type Output = (u64, u64);

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, formula: &impl Formula) -> (u64, u64) {
        let (changes, mut steps) = (&mut [u32x16::splat(simd, 0); BATCH], 0);
        let masks = &mut Vec::new();
        for passes in 0..self.count {
            self.band.extend_next();
            list_awake(simd, self.band);
            steps += self.band.queue.len() as u64;
            step_listed(simd, formula, self.band, self.walls, masks, changes);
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
    walls: Option<Rect>,
    masks: &mut Vec<Bitmap>,
    changes: &mut [u32x16<S>; BATCH],
) {
    let tiles = band.cells.len();
    let (cells, next) = (&band.cells[..], &mut band.next[..tiles]);
    let (links, awake) = (&band.links[..tiles], &mut band.awake[..tiles + 1]);
    for batch in band.queue.chunks(BATCH) {
        for tile in batch.iter().map(|&tile| tile as usize) {
            let window = surround(cells[tile].load(simd), cells, &links[tile]);
            next[tile] = formula.step(window).store();
        }
        if let Some(grid) = walls {
            confine(grid, batch, &band.keys, next, masks);
        }
        for (place, tile) in batch.iter().map(|&tile| tile as usize).enumerate() {
            if let Some(earlier) = place.checked_sub(LAG) {
                wake(batch[earlier], changes[earlier % BATCH], links, awake);
            }
            let own = masks.get(place).unwrap_or(&CORE).load(simd);
            let after = formula.step(next[tile].load(simd)) & own;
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

/// Kills a batch's cells beyond the walls. Lists in `masks` the own cells within the walls of each
/// tile, up to the last that has any beyond them.
fn confine(grid: Rect, batch: &[u32], keys: &[Key], cells: &mut [Bitmap], masks: &mut Vec<Bitmap>) {
    masks.clear();
    for (place, tile) in batch.iter().map(|&tile| tile as usize).enumerate() {
        let (columns, rows) = keys[tile].overlap(grid);
        if columns & rows != u32::MAX {
            let inside = Bitmap::crossing(columns, rows);
            cells[tile] = cells[tile].intersection(&inside);
            masks.resize(place, CORE);
            masks.push(CORE.intersection(&inside));
        }
    }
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
fn surround<S: Simd>(own: Rows<S>, cells: &[Bitmap], links: &Links) -> Rows<S> {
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

/// Fills `into` with the next generation of a band's tiles from number `first` on.
#[inline]
pub(super) fn peek(
    kernel: &Kernel,
    walls: Option<Rect>,
    band: &Band,
    first: usize,
    into: &mut [Bitmap],
) {
    kernel.run(Peek { band, first, into });
    if let Some(grid) = walls {
        for (cells, key) in into.iter_mut().zip(&band.keys[first..]) {
            cells.crop(key.overlap(grid));
        }
    }
}

struct Peek<'a> {
    band: &'a Band,
    first: usize,
    into: &'a mut [Bitmap],
}

impl Job for Peek<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, formula: &impl Formula) {
        let Band { cells, links, .. } = self.band;
        for (tile, next) in (self.first..).zip(self.into) {
            let window = surround(cells[tile].load(simd), cells, &links[tile]);
            *next = (formula.step(window) & CORE.load(simd)).store();
        }
    }
}
