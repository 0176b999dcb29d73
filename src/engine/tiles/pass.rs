//! The hot loop: two generations of every tile that is awake.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x8, u8x64, u32x8};

use super::band::{Band, Links, NOWHERE};
use super::layout::{CORE, HALF, Key, SEEN_FROM, SIDE};
use crate::Rect;
use crate::engine::kernel::{Job, Law, Rows, Window, slide};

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
            Some((columns, rows)) => cells & Window::crossing(columns, rows).load(cells.simd()),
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
    fn run<S: Simd>(self, simd: S, law: &impl Law) -> u64 {
        let mut stepped = 0;
        for _ in 0..self.count {
            list_awake(simd, self.band);
            stepped += self.band.queue.len() as u64;
            step_listed(simd, law, self.band, self.walls);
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
fn step_listed<S: Simd>(simd: S, law: &impl Law, band: &mut Band, walls: impl Walls) {
    let tiles = band.cells.len();
    let (cells, next) = (&band.cells[..], &mut band.next[..tiles]);
    let (links, awake) = (&band.links[..tiles], &mut band.awake[..tiles]);
    // Short loops let the processor overlap several tiles, and a batch stays in the nearest cache.
    for batch in band.queue.chunks(32) {
        let batch = batch.iter().map(|&tile| tile as usize);
        for tile in batch.clone() {
            let window = surround(cells[tile].load(simd), cells, &links[tile]);
            next[tile] = walls.confine(law.step(window), &band.keys, tile).store();
        }
        for tile in batch.clone() {
            let after = walls.confine(law.step(next[tile].load(simd)), &band.keys, tile);
            next[tile] = (after & CORE.load(simd)).store();
        }
        for tile in batch {
            // Waking has no branch to mispredict: the links that a change misses point nowhere.
            let reached = reach(cells[tile].load(simd) ^ next[tile].load(simd));
            let links = u32x8::load_array_ref(simd, &links[tile]);
            let woken = reached
                .select(links, u32x8::splat(simd, NOWHERE))
                .to_array();
            for direction in [0, 1, 2, 3, 5, 6, 7] {
                awake[woken[direction] as usize] = 1;
            }
            let missing = reached & links.simd_eq(NOWHERE);
            if missing.any_true() {
                band.growth.push((tile as u32, missing.to_bitmask() as u8));
            }
        }
    }
}

/// Fills a tile's margin from its six neighbours. Margins are stored empty, so no mask is needed.
#[inline(always)]
fn surround<S: Simd>(own: Rows<S>, cells: &[Window], links: &Links) -> Rows<S> {
    let simd = own.simd();
    let [up_left, up_right, left, _, _, right, down_left, down_right] = *links;
    let beside = cells[left as usize].load(simd).right::<SIDE>()
        | cells[right as usize].load(simd).left::<SIDE>();
    let up = cells[up_left as usize].load(simd).right::<HALF>()
        | cells[up_right as usize].load(simd).left::<HALF>();
    let down = cells[down_left as usize].load(simd).right::<HALF>()
        | cells[down_right as usize].load(simd).left::<HALF>();
    // Rows 28 and 29 from above become rows 0 and 1; rows 2 and 3 from below, 30 and 31.
    let zero = u32x8::splat(simd, 0);
    let ends = Rows([
        slide::<S, 7>(up.0[0], zero),
        slide::<S, 7>(up.0[1], zero),
        slide::<S, 1>(zero, down.0[2]),
        slide::<S, 1>(zero, down.0[3]),
    ]);
    own | beside | ends
}

/// [`super::layout::reach`] in registers.
#[inline(always)]
fn reach<S: Simd>(Rows([a, b, c, d]): Rows<S>) -> mask32x8<S> {
    let simd = a.simd;
    let (with_bottom, with_top) = (a | b, c | d);
    let mut any = with_bottom | with_top;
    any |= slide::<S, 4>(any, any);
    any |= any.slide_within_blocks::<2>(any);
    any |= any.slide_within_blocks::<1>(any);
    let top = with_top & u32x8::load_array(simd, [!0, 0, 0, 0, 0, 0, 0, 0]);
    let ends = top | with_bottom & u32x8::load_array(simd, [0, 0, 0, 0, 0, 0, 0, !0]);
    let ends = ends | u32x8::from_bytes(swap_pairs(ends));
    let columns = ends | any & u32x8::load_array(simd, [0, 0, !0, !0, !0, !0, 0, 0]);
    !(columns & u32x8::load_array(simd, SEEN_FROM)).simd_eq(0)
}

/// Swaps lanes 0 and 1, 2 and 3, and so on.
#[inline(always)]
fn swap_pairs<S: Simd>(lanes: u32x8<S>) -> fearless_simd::u8x32<S> {
    let order = fearless_simd::u8x32::from_fn(lanes.simd, |byte| (byte as u8 % 16) ^ 4);
    lanes.to_bytes().swizzle_dyn_within_blocks(order)
}

/// One tile's own cells a single generation ahead.
pub(super) struct Peek<'a> {
    pub band: &'a Band,
    pub tile: usize,
    pub walls: Option<Rect>,
}

impl Job for Peek<'_> {
    type Output = Window;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, law: &impl Law) -> Window {
        let Peek { band, tile, walls } = self;
        let window = surround(band.cells[tile].load(simd), &band.cells, &band.links[tile]);
        (walls.confine(law.step(window), &band.keys, tile) & CORE.load(simd)).store()
    }
}
