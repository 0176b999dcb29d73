//! Reading the cells of the present generation.

use std::cmp::Reverse;

use super::band::Band;
use super::layout::{SIDE, TileKey};
use super::pass::peek;
use super::state::Tiles;
use crate::base::sort::sort_by_key;
use crate::cells::block::Block;
use crate::engine::kernel::Bitmap;
use crate::{Cell, Rect};

/// The tiles that are stepped at a time to count an owed generation: enough for the processor to
/// overlap them, and few enough for their buffer to be cheap to initialise.
const COUNTED_TOGETHER: usize = 16;

impl Tiles {
    /// About how many blocks the cells make.
    pub fn count_blocks(&self) -> u64 {
        (self.len() + self.escaped.len()) as u64
    }

    pub fn population(&self) -> u128 {
        let counts = self.bands.iter().map(|band| self.population_of(band));
        counts.map(u128::from).sum::<u128>() + 5 * self.escaped.len() as u128
    }

    fn population_of(&self, band: &Band) -> u64 {
        let (kernel, end) = (&self.kernel, band.cells.len());
        let with_ghosts = if self.owes_generation {
            let (walls, mut scratch) = (self.topology.walls(), [Bitmap::EMPTY; COUNTED_TOGETHER]);
            let counts = (1..end).step_by(COUNTED_TOGETHER).map(|first| {
                let cells = &mut scratch[..COUNTED_TOGETHER.min(end - first)];
                peek(kernel, walls, band, first, cells);
                kernel.population(cells)
            });
            counts.sum()
        } else {
            kernel.population(&band.cells)
        };
        let count = |ghost| kernel.population(&[self.cells_of(band, ghost)]);
        with_ghosts - band.ghosts().map(count).sum::<u64>()
    }

    pub fn bounds(&self) -> Option<Rect> {
        let gliders = self.gliders_in(Rect::PLANE);
        let gliders = gliders.filter_map(|block| block.bounds());
        self.own_tiles()
            .fold(gliders.reduce(Rect::union), |bounds, (band, tile)| {
                let key = band.keys[tile];
                if bounds.is_some_and(|bounds| key.overlap(bounds) == (u32::MAX, u32::MAX)) {
                    return bounds;
                }
                let cells = self.cells_of(band, tile);
                let own = (!cells.is_empty())
                    .then(|| key.block(&cells).bounds())
                    .flatten();
                own.into_iter().chain(bounds).reduce(Rect::union)
            })
    }

    pub fn contains(&self, cell: Cell) -> bool {
        let (key, x, y) = TileKey::locate(cell);
        self.find(key)
            .is_some_and(|(band, tile)| self.cells_of(band, tile).row(y) >> x & 1 != 0)
            || self.gliders_in(Rect::new(cell, cell)).next().is_some()
    }

    /// The live cells inside `rect`, in time proportional to its area or to the number of tiles,
    /// whichever is less.
    pub fn blocks_in(&self, rect: Rect) -> impl Iterator<Item = Block> + '_ {
        let places = (rect.width() / u128::from(SIDE) + 2) * (rect.height() / u128::from(SIDE) + 2);
        let few_places = places < self.len() as u128;
        let probed = few_places.then(|| TileKey::covering(rect).filter_map(|key| self.find(key)));
        let overlaps = move |&(band, tile): &(&Band, usize)| {
            !matches!(band.keys[tile].overlap(rect), (0, _) | (_, 0))
        };
        let scanned = (!few_places).then(|| self.own_tiles().filter(overlaps));
        let mut tiles = (probed.into_iter().flatten()).chain(scanned.into_iter().flatten());
        let mut gliders = self.gliders_in(rect);
        // A chain of iterator adaptors would spend a third of the time on copying blocks.
        std::iter::from_fn(move || {
            for (band, tile) in tiles.by_ref() {
                let (key, mut cells) = (band.keys[tile], self.cells_of(band, tile));
                cells.crop(key.overlap(rect));
                if !cells.is_empty() {
                    return Some(key.block(&cells));
                }
            }
            gliders.next()
        })
    }

    /// Every live cell, as rows of blocks from top to bottom, each from left to right.
    ///
    /// Escaped gliders are cut into tiles only when their rows are reached, which keeps the memory
    /// small.
    pub fn strips(&self) -> impl Iterator<Item = Vec<Block>> + '_ {
        let mut keys = Vec::with_capacity(self.len());
        keys.extend(self.own_tiles().map(|(band, tile)| band.keys[tile]));
        keys.sort_unstable();
        let mut keys = keys.into_iter().peekable();
        let mut gliders = self
            .escaped
            .blocks_from_top(self.owes_generation)
            .peekable();
        // The gliders' cells in this row of tiles and the next, as one entry for each glider and
        // tile.
        let mut pieces: Vec<(TileKey, Bitmap)> = Vec::new();
        let first_row = |glider: &Block| TileKey::locate((0, glider.top as i64)).0.row;
        std::iter::from_fn(move || {
            let next_rows = [
                keys.peek().map(|key| key.row),
                pieces.last().map(|(key, _)| key.row),
                gliders.peek().map(first_row),
            ];
            let row = next_rows.into_iter().flatten().min()?;
            while let Some(glider) = gliders.next_if(|glider| first_row(glider) == row) {
                TileKey::cut(&glider, |key, cells| pieces.push((key, *cells)));
            }
            sort_by_key(&mut pieces, |&(key, _)| Reverse(key));
            let mut strip = Vec::new();
            loop {
                let next_keys = [keys.peek().copied(), pieces.last().map(|&(key, _)| key)];
                let Some(key) = next_keys
                    .into_iter()
                    .flatten()
                    .min()
                    .filter(|key| key.row == row)
                else {
                    return Some(strip);
                };
                let tile = keys.next_if_eq(&key).and_then(|key| self.find(key));
                let mut cells =
                    tile.map_or(Bitmap::EMPTY, |(band, tile)| self.cells_of(band, tile));
                while let Some((_, piece)) = pieces.pop_if(|piece| piece.0 == key) {
                    cells = cells.union(&piece);
                }
                if !cells.is_empty() {
                    strip.push(key.block(&cells));
                }
            }
        })
    }

    fn gliders_in(&self, rect: Rect) -> impl Iterator<Item = Block> + '_ {
        self.escaped.blocks_in(rect, self.owes_generation)
    }

    #[inline]
    fn cells_of(&self, band: &Band, tile: usize) -> Bitmap {
        if self.owes_generation {
            self.peek(band, tile)
        } else {
            band.cells[tile]
        }
    }

    /// A tile's cells one generation after the stored ones.
    pub(super) fn peek(&self, band: &Band, tile: usize) -> Bitmap {
        let mut cells = [Bitmap::EMPTY];
        peek(&self.kernel, self.topology.walls(), band, tile, &mut cells);
        cells[0]
    }
}
