//! When to rebuild the tiles, how many threads to use, and when to look for escaped gliders.
//!
//! Costs are in steps, where a step is one pass over one tile. The numbers were tuned on
//! methuselahs and on soups of 16² to 4096² cells.

use super::epoch::EpochReport;

/// A rebuild takes about as long as stepping every tile this many times.
const REBUILD_STEPS_PER_TILE: u64 = 12;
/// A rebuild's allocations take about as long as rebuilding this many more tiles.
const REBUILD_OVERHEAD_TILES: u64 = 256;
/// Tiles are sorted again after this many times the cost of a rebuild, so that sorting takes under
/// 1%.
const STEPS_BETWEEN_REBUILDS: u64 = 128;
/// Fewer new tiles than this, some 25 KB, are not worth a rebuild to free them.
const MIN_GROWTH_TO_REBUILD: usize = 64;
/// More bands are made only for a run of this many times the cost of that rebuild. Two threads save
/// nearly half of the time, so they repay it even if the pattern dies down meanwhile.
const MIN_REBUILDS_TO_SPLIT: u64 = 8;
/// The number of awake tiles that each thread needs, under Life, to be worth using. An epoch then
/// takes each thread about 30 µs, and synchronising the threads takes a few µs.
const MIN_AWAKE_PER_THREAD: u64 = 128;

/// The fixed part of the interval between two searches for escaped gliders, in steps.
const SEARCH_INTERVAL: u64 = 384;
/// The minimum and maximum steps that each tile adds to that interval. A glider takes longer to get
/// clear of a large pattern, so the steps per tile rise by one for every
/// [`TILES_PER_LONGER_INTERVAL`] tiles.
const SEARCH_INTERVAL_PER_TILE: (u64, u64) = (16, 256);
const TILES_PER_LONGER_INTERVAL: u64 = 64;

/// What the tiles have done lately.
#[derive(Clone, Debug)]
pub(super) struct Schedule {
    /// About how many tiles the next pass will step.
    pub awake: u64,
    /// The steps since the last search for escaped gliders.
    pub steps_since_search: u64,
    /// The number of tiles at that search.
    tiles_at_search: usize,
    /// The number of bands requested from the last rebuild. It may have made fewer, for lack of
    /// rows or of memory.
    pub bands_asked_for: usize,
    /// The tiles that the last rebuild left, or that there were at the first advance.
    tiles_at_rebuild: Option<usize>,
    steps_since_rebuild: u64,
    /// Of those steps, the ones that the slowest thread made after an average thread had finished.
    steps_waited: u64,
}

impl Schedule {
    pub const NEW: Schedule = Schedule {
        awake: 0,
        steps_since_search: 0,
        tiles_at_search: 0,
        bands_asked_for: 1,
        tiles_at_rebuild: None,
        steps_since_rebuild: 0,
        steps_waited: 0,
    };

    pub fn record_start(&mut self, tiles: usize) {
        self.tiles_at_rebuild.get_or_insert(tiles);
        self.awake = self.awake.min(tiles as u64);
    }

    pub fn record_epoch(&mut self, report: EpochReport, threads: usize) {
        self.awake = report.steps / report.passes.max(1);
        self.steps_since_rebuild += report.steps;
        self.steps_waited += report.longest_thread - report.steps / threads as u64;
    }

    pub fn record_rebuild(&mut self, tiles: usize, bands: usize) {
        (self.tiles_at_rebuild, self.bands_asked_for) = (Some(tiles), bands);
        (self.steps_since_rebuild, self.steps_waited) = (0, 0);
    }

    /// Whether the tiles have doubled, have long been out of order, or have kept threads waiting
    /// for twice as long as a rebuild takes.
    pub fn is_rebuild_due(&self, tiles: usize) -> bool {
        let cost = REBUILD_STEPS_PER_TILE * (tiles as u64 + REBUILD_OVERHEAD_TILES);
        self.tiles_at_rebuild
            .is_some_and(|before| tiles > 2 * before + MIN_GROWTH_TO_REBUILD)
            || self.steps_since_rebuild > STEPS_BETWEEN_REBUILDS * cost
            || self.steps_waited > 2 * cost
    }

    /// How many threads have enough to do, if a step takes `cost` times as long as under Life.
    pub fn useful_threads(&self, cost: u64) -> usize {
        (self.awake * cost / MIN_AWAKE_PER_THREAD) as usize
    }

    /// Whether it pays to rebuild into more bands before `passes` more. Past work counts too, since
    /// a caller who has asked for many short advances is likely to go on.
    pub fn is_split_due(&self, tiles: usize, passes: u64) -> bool {
        let steps = passes
            .saturating_mul(self.awake)
            .saturating_add(self.steps_since_rebuild);
        steps > MIN_REBUILDS_TO_SPLIT * REBUILD_STEPS_PER_TILE * tiles as u64
    }

    pub fn record_search(&mut self, tiles: usize) {
        (self.steps_since_search, self.tiles_at_search) = (0, tiles);
    }

    /// A glider that is leaving keeps adding tiles, so there is no search while their number stays
    /// the same.
    pub fn is_search_due(&self, tiles: usize) -> bool {
        if tiles == self.tiles_at_search {
            return false;
        }
        let ((min, max), tiles) = (SEARCH_INTERVAL_PER_TILE, tiles as u64);
        let per_tile = (min + tiles / TILES_PER_LONGER_INTERVAL).min(max);
        self.steps_since_search > SEARCH_INTERVAL + tiles * per_tile
    }
}
