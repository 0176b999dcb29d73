//! What the tile engine holds, and what that costs.

use super::band::Band;
use super::escaped::Escaped;
use super::layout::TileKey;
use super::schedule::Schedule;
use crate::engine::kernel::Kernel;
use crate::rule::Topology;

/// The memory that is charged for a tile. Its items in a band's lists and map take 329 bytes. A
/// rebuild frees `next` and `changes`, and then holds two copies of the rest, which takes 386.
const BYTES_PER_TILE: usize = 400;
/// The initial capacity in tiles, which is enough for a small soup and its ash.
const FIRST_TILES: usize = 28;

/// A pattern as tiles.
#[derive(Clone, Debug)]
pub(crate) struct Tiles {
    pub(super) kernel: Kernel,
    pub(super) topology: Topology,
    /// From top to bottom. Together they own every row.
    pub(super) bands: Vec<Band>,
    /// Whether the pattern is one generation ahead of the stored cells.
    pub(super) owes_generation: bool,
    /// Whether the awake flags are up to date. If not, no generation is owed, edits wake nothing,
    /// and the next advance wakes every tile within reach of a live cell.
    pub(super) tracks_sleep: bool,
    pub(super) escaped: Escaped,
    pub(super) schedule: Schedule,
}

impl Tiles {
    pub fn new(kernel: Kernel, topology: Topology) -> Tiles {
        Tiles {
            kernel,
            topology,
            bands: vec![Band::new(Band::ALL_ROWS, FIRST_TILES, FIRST_TILES)],
            owes_generation: false,
            tracks_sleep: false,
            escaped: Escaped::default(),
            schedule: Schedule::NEW,
        }
    }

    /// Makes the next bursts `passes` long, whether or not that suits the pattern.
    #[cfg(test)]
    pub fn force_bursts(&mut self, passes: u64) {
        for band in &mut self.bands {
            band.tuner = super::reach::BurstTuner::starting_at(passes);
        }
    }

    pub fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    /// The number of tiles.
    pub(super) fn len(&self) -> usize {
        self.bands.iter().map(Band::len).sum()
    }

    pub fn memory(&self) -> usize {
        Tiles::memory_for(self.len()) + self.escaped.memory()
    }

    /// The bytes that `count` tiles take.
    pub const fn memory_for(count: usize) -> usize {
        count.saturating_mul(BYTES_PER_TILE)
    }

    /// The most tiles that fit in `memory`, beside the escaped gliders.
    pub(super) fn max_tiles(&self, memory: usize) -> usize {
        memory.saturating_sub(self.escaped.memory()) / BYTES_PER_TILE
    }

    /// The band that owns the tile at `key`, and the tile's number in it.
    pub(super) fn find(&self, key: TileKey) -> Option<(&Band, usize)> {
        let above = self
            .bands
            .partition_point(|band| *band.rows.end() < key.row);
        let band = &self.bands[above];
        Some((band, band.find(key)?))
    }

    /// Every tile that is not a ghost, as its band and its number in it.
    pub(super) fn own_tiles(&self) -> OwnTiles<'_> {
        OwnTiles {
            bands: &self.bands,
            tile: 0,
        }
    }
}

/// The iterator that [`Tiles::own_tiles`] returns.
pub(super) struct OwnTiles<'a> {
    /// The present band and those below it.
    bands: &'a [Band],
    /// The last tile visited in the present band. Tiles are numbered from 1.
    tile: usize,
}

impl<'a> Iterator for OwnTiles<'a> {
    type Item = (&'a Band, usize);

    #[inline]
    fn next(&mut self) -> Option<(&'a Band, usize)> {
        loop {
            let (band, below) = self.bands.split_first()?;
            self.tile += 1;
            match band.keys.get(self.tile) {
                Some(key) if band.owns(key.row) => return Some((band, self.tile)),
                Some(_) => {}
                None => (self.bands, self.tile) = (below, 0),
            }
        }
    }
}
