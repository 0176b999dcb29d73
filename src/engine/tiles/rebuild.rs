//! Rebuilding: one operation that frees empty tiles, sorts the rest, and shares them out among bands.

use super::Tiles;
use super::band::Band;
use super::epoch::Load;
use super::layout::Key;
use crate::Threads;
use crate::engine::kernel::Bitmap;
use crate::memory::discard;

/// A rebuild takes about as long as stepping every tile this many times.
const REBUILD_COST: u64 = 8;
/// The fewest tiles that must be awake in a band for its thread to pay.
const AWAKE_PER_BAND: u64 = 128;

/// What has happened since the last rebuild.
#[derive(Clone, Debug, Default)]
pub(super) struct SinceRebuild {
    /// The tiles that the last rebuild left, or that there were at the first advance.
    kept: usize,
    /// The tiles per pass in the latest epoch.
    pub awake: u64,
    stepped: u64,
    /// The steps that the busiest band made while an average one had finished.
    waited: u64,
    /// Whether the last rebuild found too few rows to make a second band of.
    cannot_split: bool,
}

impl SinceRebuild {
    pub fn record(&mut self, load: Load, passes: u64, bands: usize) {
        self.awake = load.total / passes;
        self.stepped += load.total;
        self.waited += load.busiest_band - load.total / bands as u64;
    }

    pub fn is_due(&self, tiles: usize) -> bool {
        let cost = REBUILD_COST * (tiles as u64 + 256);
        tiles > 2 * self.kept + 64 || self.stepped > 128 * cost || self.waited > 2 * cost
    }
}

/// A tile that survives a rebuild.
struct Survivor {
    key: Key,
    band: u32,
    tile: u32,
    awake: u8,
}

impl Tiles {
    /// The number of bands to rebuild into before `passes` more passes, if a rebuild would pay.
    pub(super) fn plan(&mut self, passes: u64, threads: Threads) -> Option<usize> {
        let tiles = self.len();
        if self.since_rebuild.stepped == 0 {
            self.since_rebuild.kept = tiles;
            self.since_rebuild.awake =
                self.bands.iter().map(Band::count_awake).sum::<usize>() as u64;
        }
        let SinceRebuild { awake, stepped, .. } = self.since_rebuild;
        let useful = (awake * self.kernel.cost() / AWAKE_PER_BAND) as usize;
        let bands = if useful < 2 {
            1
        } else {
            useful.min(threads.count())
        };
        let steps = stepped.saturating_add(passes.saturating_mul(awake));
        let more_would_pay = self.bands.len() == 1
            && bands > 1
            && !self.since_rebuild.cannot_split
            && steps > 8 * REBUILD_COST * tiles as u64;
        let too_many = self.bands.len() > 1 && self.bands.len() > threads.count();
        (self.since_rebuild.is_due(tiles) || more_would_pay || too_many).then_some(bands)
    }

    /// Lays the tiles out afresh in at most `bands` bands, with about as many awake in each.
    pub(in crate::engine) fn rebuild(&mut self, bands: usize) {
        let survivors = self.survivors();
        // Only the old cells are needed from here on, so the rest is freed first.
        let old: Vec<Vec<Bitmap>> = self.bands.drain(..).map(Band::into_cells).collect();
        let mut first_row = *Band::ALL_ROWS.start();
        for last_row in last_rows(&survivors, bands) {
            let start = survivors.partition_point(|tile| tile.key.row < first_row - 1);
            let end = survivors.partition_point(|tile| tile.key.row <= last_row + 1);
            // There is room for all the growth until the next rebuild, and untouched room is free.
            let mut band = Band::new(first_row..=last_row, end - start, 2 * (end - start) + 256);
            for survivor in &survivors[start..end] {
                // In row order, only the neighbours above and to the left exist so far.
                let tile = band.add(survivor.key, 3);
                band.cells[tile] = old[survivor.band as usize][survivor.tile as usize];
                band.awake[tile] = survivor.awake;
            }
            self.bands.push(band);
            first_row = last_row + 1;
        }
        old.into_iter().for_each(discard);
        discard(survivors);
        self.since_rebuild = SinceRebuild {
            kept: self.len(),
            awake: self.since_rebuild.awake,
            cannot_split: bands > 1 && self.bands.len() == 1,
            ..SinceRebuild::default()
        };
    }

    /// The tiles that are awake or hold a live cell in either generation, in row order.
    fn survivors(&self) -> Vec<Survivor> {
        let mut survivors = Vec::with_capacity(self.len());
        for (number, band) in self.bands.iter().enumerate() {
            let needed = band.own_tiles().filter(|&tile| {
                band.awake[tile] != 0
                    || !band.cells[tile].is_empty()
                    || !self.peek(band, tile).is_empty()
            });
            survivors.extend(needed.map(|tile| Survivor {
                key: band.keys[tile],
                band: number as u32,
                tile: tile as u32,
                awake: band.awake[tile],
            }));
        }
        // Most are in order from the last rebuild, which a stable sort makes use of.
        survivors.sort_by_key(|survivor| survivor.key);
        survivors
    }
}

/// The last row of each band.
fn last_rows(survivors: &[Survivor], bands: usize) -> Vec<i64> {
    let count_awake = |tiles: &[Survivor]| tiles.iter().filter(|tile| tile.awake != 0).count();
    let total = count_awake(survivors);
    let (mut last_rows, mut above) = (Vec::new(), 0);
    for row in survivors.chunk_by(|a, b| a.key.row == b.key.row) {
        // A row starts a new band if its middle is past the present band's share.
        let awake = count_awake(row);
        let past_share = (2 * above + awake) * bands > 2 * total * (last_rows.len() + 1);
        if past_share && above > 0 {
            last_rows.push(row[0].key.row - 1);
        }
        above += awake;
    }
    last_rows.push(*Band::ALL_ROWS.end());
    last_rows
}
