//! Rebuilding: one operation that frees empty tiles, sorts the rest, and shares them out among bands.

use std::sync::Mutex;

use super::band::Band;
use super::layout::Key;
use super::state::Tiles;
use crate::base::budget::{Budget, Halt};
use crate::base::memory::discard;
use crate::base::sort::sort_by_rank;

/// The most tiles to sort between two polls, which takes some 5 ms.
const MOST_TO_SORT: usize = 1 << 17;
/// A rebuild is due a little after the tiles have doubled, and an epoch may overshoot that.
const SPARE_ROOM: usize = 256;

/// A tile that survives a rebuild.
struct Survivor {
    key: Key,
    tile: u32,
    band: u16,
    awake: u8,
}

impl Tiles {
    /// Lays the tiles out afresh in at most `bands` bands, with about as many awake in each, and
    /// a thread for each. The old bands stay whole until the end, in case it is halted.
    pub(in crate::engine) fn rebuild(
        &mut self,
        bands: usize,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        self.bands.iter_mut().for_each(Band::discard_next);
        let mut survivors = self.survivors(budget)?;
        sort(&mut survivors, budget)?;
        let (mut unfilled, mut first_row) = (Vec::new(), *Band::ALL_ROWS.start());
        for last_row in last_rows(&survivors, bands.min(u16::MAX.into())) {
            let start = survivors.partition_point(|tile| tile.key.row < first_row - 1);
            let end = survivors.partition_point(|tile| tile.key.row <= last_row + 1);
            // There is room for all the growth until the next rebuild, and untouched room is free.
            let band = Band::new(
                first_row..=last_row,
                end - start,
                2 * (end - start) + SPARE_ROOM,
            );
            unfilled.push((band, &survivors[start..end]));
            first_row = last_row + 1;
        }
        // Only this thread allocates, since allocators keep what each thread has freed for it alone.
        let (count, unfilled) = (unfilled.len(), Mutex::new(unfilled));
        let mut rebuilt = budget.share(count, |_, budget| {
            let next = unfilled.lock().ok().and_then(|mut bands| bands.pop());
            let (band, tiles) = next.expect("there is a band for each thread");
            self.fill(band, tiles, budget)
        })?;
        sort_by_rank(&mut rebuilt, |band| ((*band.rows.start()).into(), 0));
        drop(unfilled);
        discard(survivors);
        let old = std::mem::replace(&mut self.bands, rebuilt);
        old.into_iter().for_each(Band::discard);
        self.schedule.record_rebuild(self.len());
        self.schedule.cannot_split = bands > 1 && self.bands.len() == 1;
        Ok(())
    }

    fn fill(&self, mut band: Band, tiles: &[Survivor], budget: &mut Budget) -> Result<Band, Halt> {
        for survivor in tiles {
            // In row order, only the neighbours above and to the left exist so far.
            let tile = band.add(survivor.key, 3);
            band.cells[tile] = self.bands[usize::from(survivor.band)].cells[survivor.tile as usize];
            band.awake[tile] = survivor.awake;
            budget.poll_at(tile)?;
        }
        Ok(band)
    }

    /// The tiles that are awake or hold a live cell in either generation.
    fn survivors(&self, budget: &mut Budget) -> Result<Vec<Survivor>, Halt> {
        let mut survivors = Vec::with_capacity(self.len());
        for (number, band) in self.bands.iter().enumerate() {
            for tile in band.own_tiles() {
                if band.awake[tile] != 0
                    || !band.cells[tile].is_empty()
                    || !self.peek(band, tile).is_empty()
                {
                    survivors.push(Survivor {
                        key: band.keys[tile],
                        tile: tile as u32,
                        band: number as u16,
                        awake: band.awake[tile],
                    });
                }
                budget.poll_at(tile)?;
            }
        }
        Ok(survivors)
    }
}

/// Puts the tiles in row order, a part at a time.
fn sort(survivors: &mut [Survivor], budget: &mut Budget) -> Result<(), Halt> {
    if survivors.len() <= MOST_TO_SORT {
        // Most are in order from the last rebuild, which a stable sort makes use of.
        survivors.sort_by_key(|survivor| survivor.key);
        return Ok(());
    }
    let middle = survivors.len() / 2;
    let (upper, _, lower) = survivors.select_nth_unstable_by_key(middle, |survivor| survivor.key);
    for half in [upper, lower] {
        budget.poll()?;
        sort(half, budget)?;
    }
    Ok(())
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
