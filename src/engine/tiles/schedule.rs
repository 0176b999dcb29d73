//! When it is time to rebuild the tiles, to share them among threads, or to look for escaped gliders.
//!
//! Costs are in steps, where a step is one pass over one tile.

use super::epoch::Load;

/// A rebuild takes about as long as stepping every tile this many times.
const REBUILD_COST: u64 = 8;
/// What a rebuild's allocations cost, as a number of tiles more.
const REBUILD_OVERHEAD: u64 = 256;
/// Tiles are put back in order after this many times the cost of that, so it takes under 1%.
const BETWEEN_REBUILDS: u64 = 128;
/// Fewer new tiles than this, some 25 KB, are not worth freeing.
const HARMLESS_GROWTH: usize = 64;
/// Two threads save nearly half of the work, which repays a rebuild well before this many times its
/// cost, even if the pattern dies down meanwhile.
const WORTH_SPLITTING: u64 = 8;
/// The fewest tiles that must be awake in a band, under Life, for its thread to pay. An epoch then
/// takes some 30 µs, and a meeting of the threads a few.
const AWAKE_PER_BAND: u64 = 128;

/// The steps between two searches for gliders: a fixed number, and so many for each tile. Searching
/// then takes up to a fifth of a small soup's time, and spares it the steps of gliders in flight.
const BETWEEN_SEARCHES: (u64, u64) = (384, 16);
/// A large pattern takes longer to get clear of, so the steps for each tile go up by one with every so
/// many tiles, to at most this.
const RARER_SEARCHES: (u64, u64) = (64, 256);

/// What the tiles have done lately.
#[derive(Clone, Debug, Default)]
pub(super) struct Schedule {
    /// About how many tiles the next pass will step.
    pub awake: u64,
    /// The steps since the last search for escaped gliders.
    pub since_search: u64,
    /// Whether the last rebuild found too few rows, or too little room, for a second band.
    pub cannot_split: bool,
    /// The tiles that the last rebuild left, or that there were at the first advance.
    kept: Option<usize>,
    /// The steps since the last rebuild.
    stepped: u64,
    /// Of those, the ones that the busiest band made while an average one had finished.
    waited: u64,
}

impl Schedule {
    pub fn record_start(&mut self, tiles: usize) {
        self.kept.get_or_insert(tiles);
        self.awake = self.awake.min(tiles as u64);
    }

    pub fn record_epoch(&mut self, load: Load, bands: usize) {
        self.awake = load.steps / load.passes.max(1);
        self.stepped += load.steps;
        self.waited += load.busiest_band - load.steps / bands as u64;
    }

    pub fn record_rebuild(&mut self, tiles: usize) {
        (self.kept, self.stepped, self.waited) = (Some(tiles), 0, 0);
    }

    /// Whether the tiles have doubled, have long been out of order, or have kept threads waiting for
    /// twice as long as a rebuild takes.
    pub fn is_rebuild_due(&self, tiles: usize) -> bool {
        let cost = REBUILD_COST * (tiles as u64 + REBUILD_OVERHEAD);
        self.kept
            .is_some_and(|kept| tiles > 2 * kept + HARMLESS_GROWTH)
            || self.stepped > BETWEEN_REBUILDS * cost
            || self.waited > 2 * cost
    }

    /// How many bands have enough to do, if a step takes `cost` times as long as under Life.
    pub fn useful_bands(&self, cost: u64) -> usize {
        (self.awake * cost / AWAKE_PER_BAND) as usize
    }

    /// Whether it pays to split one band before `passes` more. Past work counts too, since a caller
    /// who has asked for many short advances is likely to go on.
    pub fn is_split_due(&self, tiles: usize, passes: u64) -> bool {
        let steps = passes.saturating_mul(self.awake);
        !self.cannot_split
            && steps.saturating_add(self.stepped) > WORTH_SPLITTING * REBUILD_COST * tiles as u64
    }

    pub fn is_search_due(&self, tiles: usize) -> bool {
        let ((fixed, per_tile), (every, most)) = (BETWEEN_SEARCHES, RARER_SEARCHES);
        let tiles = tiles as u64;
        self.since_search > fixed + tiles * (per_tile + tiles / every).min(most)
    }
}
