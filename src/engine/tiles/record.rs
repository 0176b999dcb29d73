//! Recording which cells *flip*, that is, are born or die, while the tiles advance.
//!
//! The flips are all that a history needs. A cell that was ever alive either was alive at first or
//! has flipped, and a cell has been alive all along if it was at first and has not flipped.
//!
//! A pass [logs](super::flips) the flips of both generations of each tile that it steps. A sleeping
//! tile repeats those of the last pass that stepped it, so it needs no work, provided that every
//! tile was woken when the recording began. Escaped gliders leave [trails](super::trails). At the
//! end of each slice, the flips are applied to the history's own tiles, which are never stepped.

use super::flips::FlipLog;
use super::layout::{CORE, TileKey};
use super::state::Tiles;
use super::trails::{GENERATIONS_PER_BLOCK, Trails};
use crate::base::budget::{Budget, Halt};
use crate::cells::block::Edit;
use crate::engine::kernel::Bitmap;

/// The memory that is not the history's own is divided into this many shares.
const SHARES: usize = 8;
/// The shares of the live tiles. Their log takes up to one more, and the tiles that they may add to
/// the envelope as many again. That leaves one share for the trails.
const SHARES_OF_TILES: usize = 3;
const _: () = assert!(SHARES_OF_TILES * FlipLog::BYTES_PER_TILE <= Tiles::memory_for(1));
/// A block of a trail is a diagonal, which crosses at most two tiles in each of three rows.
const MAX_TILES_PER_TRAIL_BLOCK: usize = 6;
/// The most blocks of trails to draw between two polls, some 10 ms.
const MAX_TRAIL_BLOCKS_PER_SLICE: usize = 1 << 14;

/// What a recording keeps between advances. It is valid only for the tiles that it was last used
/// with, or a clone of them, and only until they are edited or advanced without it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recorder {
    has_begun: bool,
    /// An empty log for each band, kept for its allocation.
    logs: Vec<FlipLog>,
    trails: Trails,
}

/// A [`Recorder`], and the cells that it keeps up to date.
pub(crate) struct Recording<'a> {
    pub recorder: &'a mut Recorder,
    /// Gains the cells that flip.
    pub envelope: &'a mut Tiles,
    /// Loses the cells that flip.
    pub unchanged: &'a mut Tiles,
}

impl Recording<'_> {
    /// Makes `tiles` ready to be recorded. Returns the part of the budget's memory that they may use.
    pub(super) fn begin(&mut self, tiles: &mut Tiles, budget: &Budget) -> Result<usize, Halt> {
        if !std::mem::replace(&mut self.recorder.has_begun, true) {
            tiles.pay_owed_generation();
            tiles.tracks_sleep = false;
        }
        let held = self.envelope.memory() + self.unchanged.memory() + self.recorder.trails.memory();
        budget.check_memory(held)?;
        Ok((budget.memory - held) / SHARES * SHARES_OF_TILES)
    }

    /// Gives each band a log. Returns how many of `generations` the slice may cover, so that the
    /// trails fit in their share of the memory and are drawn in time for the next poll.
    pub(super) fn start_slice(
        &mut self,
        tiles: &mut Tiles,
        mut generations: u64,
        budget: &Budget,
    ) -> Result<u64, Halt> {
        let Recorder { logs, trails, .. } = self.recorder;
        trails.follow_new_gliders(&tiles.escaped);
        if trails.len() > 0 {
            let bytes_per_block = Tiles::memory_for(MAX_TILES_PER_TRAIL_BLOCK);
            let affordable = budget.memory / SHARES_OF_TILES / bytes_per_block;
            if affordable < trails.len() {
                return Err(budget.out_of_memory());
            }
            let blocks = (affordable.min(MAX_TRAIL_BLOCKS_PER_SLICE) / trails.len()).max(1);
            // A trail starts up to a period into its first block, and an owed generation is redrawn.
            generations = generations.min(blocks as u64 * GENERATIONS_PER_BLOCK - 4);
        }
        for band in &mut tiles.bands {
            let log = logs.pop().filter(|log| log.cells.len() <= band.cells.len());
            band.log = Some(log.unwrap_or_default());
        }
        logs.clear();
        Ok(generations)
    }

    /// Takes back the logs, and applies all that has flipped since the gliders' clock showed `since`.
    pub(super) fn finish_slice(&mut self, tiles: &mut Tiles, since: i128) {
        let grid = tiles.topology.grid();
        for number in (0..tiles.bands.len()).rev() {
            let mut log = tiles.bands[number].log.take().unwrap_or_default();
            let band = &tiles.bands[number];
            if tiles.owes_generation {
                band.for_each_awake(&mut |tile| {
                    log.expect(&[tile as u32], band.cells.len());
                    let flips = tiles.peek(band, tile).zip(&band.cells[tile], |a, b| a ^ b);
                    log.cells[tile] = flips.union(&log.cells[tile]);
                });
            }
            while let Some((tile, flips)) = log.pop() {
                let (key, mut flips) = (band.keys[tile], flips.intersection(&CORE));
                if let Some(grid) = grid {
                    // Beyond a seam lie copies of the grid.
                    flips.crop(key.overlap(grid));
                }
                if band.owns(key.row) && !flips.is_empty() {
                    apply(key, &flips, self.envelope, self.unchanged);
                }
            }
            self.recorder.logs.push(log);
        }
        let now = tiles.escaped.clock + i128::from(tiles.owes_generation);
        self.recorder.trails.draw(since, now, &mut |block| {
            TileKey::cut(block, |key, flips| {
                apply(key, flips, self.envelope, self.unchanged)
            });
        });
    }
}

fn apply(key: TileKey, flips: &Bitmap, envelope: &mut Tiles, unchanged: &mut Tiles) {
    envelope.apply_to_tile(Edit::Add, key, flips);
    if unchanged.len() > 0 {
        unchanged.apply_to_tile(Edit::Remove, key, flips);
    }
}
