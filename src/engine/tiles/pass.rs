//! The hot loops: two generations of every tile that is awake, and a look one generation ahead.

use std::hint::select_unpredictable;

use super::band::Band;
use super::layout::{CORE, HALF, SIDE};
use super::links::{LinkTable, Linked, Links, NOWHERE};
use super::reach::{ChangeSummary, Directions, Reach};
use crate::Rect;
use crate::engine::kernel::{Bitmap, Formula, Job, Kernel, Rows, Simd, Vector};

/// [`wake`] handles tiles in batches of this size, and checks for missing neighbours once per
/// batch.
const WAKING_BATCH: usize = 8;

/// Runs `count` passes over a band, or as many as leave it with no more than `max_tiles`. Returns
/// the number of passes, and of the tile steps in them.
pub(super) struct Passes<'a> {
    pub band: &'a mut Band,
    pub count: u64,
    pub max_tiles: usize,
    pub walls: Option<Rect>,
    /// The [`Kernel::cost`] of the rule.
    pub cost: u64,
}

impl Job for Passes<'_> {
    type Output = (u64, u64);

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, formula: &impl Formula) -> (u64, u64) {
        let (band, mut done, mut steps) = (self.band, 0, 0);
        let special = &mut SpecialTiles::default();
        let has_special_tiles = self.walls.is_some() || band.log.is_some();
        while done < self.count {
            band.extend_next();
            list_awake(simd, band);
            if has_special_tiles && !special.list_first(band, self.walls, self.max_tiles) {
                // Zero steps would mean that nothing is awake.
                return (done, steps + band.queue.len() as u64);
            }
            let stepped = band.queue.len();
            band.queue.push(NOWHERE);
            let passes = band.reach.passes.min(self.count - done);
            let next_reach = Reach::of(band.tuner.passes().min(self.count));
            if band.changes.len() < stepped {
                band.changes.resize(stepped, ChangeSummary::NONE);
            }
            for _ in 1..passes {
                pass(simd, formula, band, special, next_reach, 0);
                std::mem::swap(&mut band.cells, &mut band.next);
            }
            pass(simd, formula, band, special, next_reach, stepped);
            let (stepped, changed) = (stepped as u64, wake(band, next_reach));
            band.tuner.record(stepped, changed, self.cost);
            steps += passes * stepped;
            if !band.finish_burst(next_reach, self.max_tiles) {
                return (done + passes - 1, steps);
            }
            done += passes;
        }
        (done, steps)
    }
}

/// Moves the tiles that are awake into the queue, in the order of memory.
#[inline(always)]
fn list_awake<S: Simd>(simd: S, band: &mut Band) {
    band.queue.clear();
    for (chunk, flags) in band.awake.as_chunks_mut::<64>().0.iter_mut().enumerate() {
        let mut awake = simd.load_bytes(flags).nonzero_bytes();
        if awake != 0 {
            *flags = [0; 64];
            // A range has an exact length, which spares `extend` a check of the capacity for each
            // tile.
            band.queue.extend((0..awake.count_ones()).map(|_| {
                let tile = chunk as u32 * 64 + awake.trailing_zeros();
                awake &= awake - 1;
                tile
            }));
        }
    }
}

/// The tiles at the front of the queue, which need more than [`step_tiles`] does: those whose
/// windows cross a wall, and all others too if the band has a log.
#[derive(Default)]
struct SpecialTiles {
    count: usize,
    /// For each tile at a wall, the cells that lie in the grid. These tiles come first.
    masks: Vec<Bitmap>,
}

impl SpecialTiles {
    /// Moves the special tiles to the front of the queue.
    ///
    /// Logged flips cannot be taken back, so a band that has a log must not start a burst whose
    /// growth might exceed `max_tiles`. This then leaves the queued tiles awake, and returns false.
    #[inline(never)]
    fn list_first(&mut self, band: &mut Band, walls: Option<Rect>, max_tiles: usize) -> bool {
        self.masks.clear();
        if let Some(grid) = walls {
            for position in 0..band.queue.len() {
                let (columns, rows) = band.keys[band.queue[position] as usize].overlap(grid);
                if columns & rows != u32::MAX {
                    band.queue.swap(position, self.masks.len());
                    self.masks.push(Bitmap::crossing(columns, rows));
                }
            }
        }
        self.count = self.masks.len();
        let max_growth = band.open_sides.min(6 * band.queue.len());
        let fits = band.len() + max_growth <= max_tiles;
        match &mut band.log {
            None => {}
            Some(log) if fits => {
                log.expect(&band.queue, band.cells.len());
                self.count = band.queue.len();
            }
            Some(_) => {
                for &tile in &band.queue {
                    band.awake[tile as usize] = 1;
                }
                return false;
            }
        }
        true
    }
}

/// Writes the queued tiles, two generations on, to `band.next`. The changes of the first
/// `summaries` of them go to `band.changes`.
#[inline(always)]
fn pass<S: Simd>(
    simd: S,
    formula: &impl Formula,
    band: &mut Band,
    special: &SpecialTiles,
    reach: &Reach,
    summaries: usize,
) {
    let (special_tiles, inside) = band.queue.split_at(special.count);
    let (special_changes, changes) =
        band.changes[..summaries].split_at_mut(summaries.min(special.count));
    let (links, cells) = (&band.links, &band.cells[..]);
    if !special_tiles.is_empty() {
        step_special_tiles(
            simd,
            formula,
            links.with_items(cells),
            special_tiles,
            &special.masks,
            &mut band.next,
            reach,
            special_changes,
            band.log.as_mut().map_or(&mut [], |log| &mut log.cells),
        );
    }
    step_tiles(
        simd,
        formula,
        links,
        cells,
        inside,
        &mut band.next,
        reach,
        changes,
    );
}

/// A tile's own cells, with the margin filled from its six neighbours. Margins are stored empty, so
/// no mask is needed.
#[inline(always)]
fn window<S: Simd>(simd: S, cells: &Linked<Bitmap>, tile: usize) -> Rows<S> {
    let (up_left, up_right) = (cells.neighbour(tile, 0), cells.neighbour(tile, 1));
    let (left, right) = (
        cells.neighbour(tile, 2).load(simd),
        cells.neighbour(tile, 3).load(simd),
    );
    let (down_left, down_right) = (cells.neighbour(tile, 4), cells.neighbour(tile, 5));
    // Rows 28 and 29 of the tiles above become rows 0 and 1, in the first lane. Rows 2 and 3 of the
    // tiles below become rows 30 and 31, in the last lane.
    let from_left = Rows::new(
        simd,
        left.even
            .shr_with_ends(SIDE, [up_left.row(28), down_left.row(2)], HALF),
        left.odd
            .shr_with_ends(SIDE, [up_left.row(29), down_left.row(3)], HALF),
    );
    let from_right = Rows::new(
        simd,
        right
            .even
            .shl_with_ends(SIDE, [up_right.row(28), down_right.row(2)], HALF),
        right
            .odd
            .shl_with_ends(SIDE, [up_right.row(29), down_right.row(3)], HALF),
    );
    cells.item(tile).load(simd) | from_left | from_right
}

/// The innermost loop, which steps all of `tiles` but the last. It is a function of its own so that
/// its pointers stay in registers.
#[inline(never)]
#[expect(
    clippy::too_many_arguments,
    reason = "separate references tell the compiler that none overlap"
)]
fn step_tiles<S: Simd>(
    simd: S,
    formula: &impl Formula,
    links: &LinkTable,
    cells: &[Bitmap],
    tiles: &[u32],
    next: &mut [Bitmap],
    reach: &Reach,
    changes: &mut [ChangeSummary],
) {
    simd.vectorize(
        #[inline(always)]
        move || {
            let (before, reach) = (links.with_items(cells), *reach);
            let next = &mut next[..links.as_slice().len()];
            let mut tile = tiles[0] as usize;
            let mut current = window(simd, &before, tile);
            for (position, &upcoming) in tiles[1..].iter().enumerate() {
                // Each window is loaded one iteration early, so that stepping does not wait for
                // memory.
                let gathered = match upcoming {
                    NOWHERE => current,
                    _ => window(simd, &before, upcoming as usize),
                };
                let after = formula.advance(current, 2) & CORE.load(simd);
                next[tile] = after.store();
                if let Some(changes) = changes.get_mut(position) {
                    *changes = reach.summarise(after ^ before.item(tile).load(simd));
                }
                (tile, current) = (upcoming as usize, gathered);
            }
        },
    );
}

/// Steps [`SpecialTiles`]. It kills the cells outside a tile's mask, if it has one, after both
/// generations, and adds the cells that flip to `flips`, unless that is empty.
#[inline(never)]
#[expect(clippy::too_many_arguments, reason = "as for `step_tiles`")]
fn step_special_tiles<S: Simd>(
    simd: S,
    formula: &impl Formula,
    before: Linked<Bitmap>,
    tiles: &[u32],
    masks: &[Bitmap],
    next: &mut [Bitmap],
    reach: &Reach,
    changes: &mut [ChangeSummary],
    flips: &mut [Bitmap],
) {
    static NO_MASK: Bitmap = Bitmap::crossing(u32::MAX, u32::MAX);
    simd.vectorize(
        #[inline(always)]
        move || {
            for (position, &tile) in tiles.iter().enumerate() {
                let (tile, mask) = (tile as usize, masks.get(position).unwrap_or(&NO_MASK));
                let between = formula.step(window(simd, &before, tile)) & mask.load(simd);
                let after = formula.step(between) & mask.load(simd) & CORE.load(simd);
                next[tile] = after.store();
                let changed = after ^ before.item(tile).load(simd);
                if let Some(flips) = flips.get_mut(tile) {
                    *flips = (flips.load(simd) | changed | (between ^ after)).store();
                }
                if let Some(changes) = changes.get_mut(position) {
                    *changes = reach.summarise(changed);
                }
            }
        },
    );
}

/// Wakes the tiles within `reach` of the latest changes, and lists in `band.growth` those that are
/// missing. Returns the number of tiles that changed.
///
/// There is no branch to mispredict: for a neighbour that is out of reach, a tile wakes itself
/// again, and a tile that has not changed sets the spare flag at the end.
#[inline(never)]
fn wake(band: &mut Band, reach: &Reach) -> u64 {
    let (links, spare, reach) = (band.links.as_slice(), band.cells.len(), *reach);
    let (awake, mut changed) = (&mut band.awake[..=spare], 0);
    for (tiles, changes) in band.queue[..band.queue.len() - 1]
        .chunks(WAKING_BATCH)
        .zip(band.changes.chunks(WAKING_BATCH))
    {
        for (&tile, &changes) in tiles.iter().zip(changes) {
            let neighbours = &links[tile as usize];
            let own = select_unpredictable(changes.is_empty(), spare as u32, tile);
            awake[own as usize] = 1;
            for (direction, &neighbour) in neighbours.iter().enumerate() {
                let woken =
                    select_unpredictable(reach.includes(changes, direction), neighbour, own);
                awake[woken as usize] = 1;
            }
            changed += u64::from(!changes.is_empty());
        }
        if awake[NOWHERE as usize] != 0 {
            awake[NOWHERE as usize] = 0;
            list_missing(tiles, changes, &reach, links, &mut band.growth);
        }
    }
    awake[spare] = 0;
    changed
}

/// Adds to `growth` the missing neighbours that are within reach of the `changes` of `tiles`.
#[inline(never)]
fn list_missing(
    tiles: &[u32],
    changes: &[ChangeSummary],
    reach: &Reach,
    links: &[Links],
    growth: &mut Vec<(u32, Directions)>,
) {
    for (&tile, &changes) in tiles.iter().zip(changes) {
        let mut missing = 0;
        for (direction, &neighbour) in links[tile as usize].iter().enumerate() {
            missing |= u8::from(neighbour == NOWHERE) << direction;
        }
        missing &= reach.directions(changes);
        if missing != 0 {
            growth.push((tile, missing));
        }
    }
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
        let before = self.band.links.with_items(&self.band.cells);
        for (tile, next) in (self.first..).zip(self.into) {
            let window = window(simd, &before, tile);
            *next = (formula.step(window) & CORE.load(simd)).store();
        }
    }
}
