//! Rebuilding: one operation that frees empty tiles, sorts the rest, and divides them among bands.

use std::sync::Mutex;

use super::band::Band;
use super::layout::TileKey;
use super::state::Tiles;
use crate::base::budget::{Budget, Halt};
use crate::base::memory::discard;
use crate::base::sort::sort_by_key;

/// The most tiles to sort between two polls, which takes some 5 ms.
const MAX_TILES_SORTED_PER_POLL: usize = 1 << 17;
/// The tiles that a new band can hold beyond twice its first size. The next rebuild is due soon
/// after the tiles have doubled, but an epoch may overshoot that.
const SPARE_CAPACITY: usize = 256;

/// A tile that survives a rebuild.
struct Survivor {
    key: TileKey,
    tile: u32,
    band: u16,
    awake: u8,
}

impl Tiles {
    /// Lays the tiles out afresh in at most `bands` bands, with about the same number of awake
    /// tiles in each. The old bands stay whole until the end, in case the rebuild is halted.
    #[inline(never)]
    pub(in crate::engine) fn rebuild(
        &mut self,
        bands: usize,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        for band in &mut self.bands {
            band.discard_next();
        }
        // The new bands, with their spare capacity, reserve under twice what the tiles are charged.
        budget.check_address_space(2 * self.memory())?;
        let mut survivors = self.survivors(budget)?;
        sort(&mut survivors, budget)?;
        let (mut unfilled, mut first_row) = (Vec::new(), *Band::ALL_ROWS.start());
        for &last_row in &last_rows(&survivors, bands.min(u16::MAX.into())) {
            let start = survivors.partition_point(|tile| tile.key.row < first_row - 1);
            let end = survivors.partition_point(|tile| tile.key.row <= last_row + 1);
            // The capacity covers all growth until the next rebuild. Pages that are never touched
            // cost nothing.
            let band = Band::new(
                first_row..=last_row,
                end - start,
                2 * (end - start) + SPARE_CAPACITY,
            );
            unfilled.push((band, &survivors[start..end]));
            first_row = last_row + 1;
        }
        // The bands were allocated on this thread, since allocators keep freed memory for the
        // thread that allocated it.
        let (count, unfilled) = (unfilled.len(), Mutex::new(unfilled));
        let mut rebuilt = budget.share(count, |_, budget| {
            let next = unfilled.lock().ok().and_then(|mut bands| bands.pop());
            let (band, tiles) = next.expect("there is a band for each thread");
            self.fill(band, tiles, budget)
        })?;
        sort_by_key(&mut rebuilt, |band| *band.rows.start());
        drop(unfilled);
        discard(survivors);
        let old = std::mem::replace(&mut self.bands, rebuilt);
        for band in old {
            band.discard();
        }
        self.schedule.record_rebuild(self.len(), bands);
        Ok(())
    }

    fn fill(&self, mut band: Band, tiles: &[Survivor], budget: &mut Budget) -> Result<Band, Halt> {
        // A new band starts with a burst of one pass. The old awake flags were set for a burst at
        // least that long, so they can be copied unchanged.
        band.tuner = self.bands[tiles.first().map_or(0, |tile| tile.band.into())].tuner;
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

/// Puts the tiles in row order, in parts that are short enough to poll between.
fn sort(survivors: &mut [Survivor], budget: &mut Budget) -> Result<(), Halt> {
    if survivors.len() <= MAX_TILES_SORTED_PER_POLL {
        // Most are in order from the last rebuild, which a stable sort makes use of.
        survivors.sort_by_key(|survivor| survivor.key);
        return Ok(());
    }
    // A quicksort, whose pivot is the median of three keys. All keys differ, so neither side is
    // empty.
    let key_at = |quarters: usize| survivors[survivors.len() / 4 * quarters].key;
    let pivot = key_at(2).clamp(key_at(1).min(key_at(3)), key_at(1).max(key_at(3)));
    let mut upper = 0;
    for tile in 0..survivors.len() {
        if survivors[tile].key <= pivot {
            survivors.swap(upper, tile);
            upper += 1;
        }
    }
    let (upper, lower) = survivors.split_at_mut(upper);
    budget.poll()?;
    sort(upper, budget)?;
    sort(lower, budget)
}

/// The last row of each of at most `bands` bands, which share the awake tiles evenly.
fn last_rows(survivors: &[Survivor], bands: usize) -> Vec<i64> {
    let count_awake = |tiles: &[Survivor]| {
        let mut count = 0;
        for tile in tiles {
            count += usize::from(tile.awake != 0);
        }
        count
    };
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

#[test]
fn many_tiles_are_sorted_in_parts() {
    let count = 3 * MAX_TILES_SORTED_PER_POLL as i64;
    let key = |n: i64| TileKey {
        row: n / 500,
        column: n % 500,
    };
    let survivor = |n| Survivor {
        key: key(n * 7919 % count),
        tile: 0,
        band: 0,
        awake: 0,
    };
    let mut survivors = Vec::from_iter((0..count).map(survivor));
    Budget::unlimited(|budget| sort(&mut survivors, budget));
    assert!(
        survivors
            .iter()
            .map(|tile| tile.key)
            .eq((0..count).map(key))
    );
}
