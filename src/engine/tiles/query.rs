//! Reading the cells of the present generation.

use std::cmp::Reverse;

use super::band::Band;
use super::escaped::GlidersIn;
use super::layout::{Covering, SIDE, TileKey};
use super::pass::peek;
use super::state::{OwnTiles, Tiles};
use crate::base::sort::{sort_by_key, sort_in_row_order};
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
        let mut population = 5 * self.escaped.len() as u128;
        for band in &self.bands {
            population += u128::from(self.population_of(band));
        }
        population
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
        let mut population = with_ghosts;
        for ghost in band.ghosts() {
            population -= kernel.population(&[self.cells_of(band, ghost)]);
        }
        population
    }

    pub fn bounds(&self) -> Option<Rect> {
        let with = |bounds: Option<Rect>, block: &Block| match (bounds, block.bounds()) {
            (Some(bounds), Some(own)) => Some(bounds.union(own)),
            (bounds, own) => bounds.or(own),
        };
        let mut bounds = None;
        for glider in self.gliders_in(Rect::PLANE) {
            bounds = with(bounds, &glider);
        }
        for (band, tile) in self.own_tiles() {
            let key = band.keys[tile];
            if bounds.is_some_and(|bounds| key.overlap(bounds) == (u32::MAX, u32::MAX)) {
                continue;
            }
            let cells = self.cells_of(band, tile);
            if !cells.is_empty() {
                bounds = with(bounds, &key.block(&cells));
            }
        }
        bounds
    }

    pub fn contains(&self, cell: Cell) -> bool {
        let (key, x, y) = TileKey::locate(cell);
        self.find(key)
            .is_some_and(|(band, tile)| self.cells_of(band, tile).row(y) >> x & 1 != 0)
            || self.has_glider_on(cell)
    }

    #[inline]
    pub(super) fn has_glider_on(&self, cell: Cell) -> bool {
        self.escaped.len() > 0 && self.gliders_in(Rect::new(cell, cell)).next().is_some()
    }

    /// The live cells inside `rect`, in time proportional to its area or to the number of tiles,
    /// whichever is less.
    pub fn blocks_in(&self, rect: Rect) -> impl Iterator<Item = Block> + '_ {
        let places = (rect.width() / u128::from(SIDE) + 2) * (rect.height() / u128::from(SIDE) + 2);
        BlocksIn {
            tiles: self,
            rect,
            candidates: if places < self.len() as u128 {
                Candidates::Probed(TileKey::covering(rect))
            } else {
                Candidates::Scanned(self.own_tiles())
            },
            gliders: self.gliders_in(rect),
        }
    }

    /// Every live cell, as rows of blocks from top to bottom, each from left to right.
    ///
    /// Escaped gliders are cut into tiles only when their rows are reached, which keeps the memory
    /// small.
    pub fn strips(&self) -> impl Iterator<Item = Vec<Block>> + '_ {
        let mut places = Vec::with_capacity(self.len());
        for (band, tile) in self.own_tiles() {
            places.push((band.keys[tile].column, band.keys[tile].row));
        }
        sort_in_row_order(&mut places);
        let keys = places
            .into_iter()
            .map(|(column, row)| TileKey { row, column });
        let mut keys = keys.peekable();
        let mut gliders = self
            .escaped
            .blocks_from_top(self.owes_generation)
            .peekable();
        // The gliders' cells in this row of tiles and the next, as one entry for each glider and
        // tile.
        let mut pieces: Vec<(TileKey, Bitmap)> = Vec::new();
        let first_row = |glider: &Block| TileKey::locate((0, glider.top as i64)).0.row;
        std::iter::from_fn(move || {
            let next_key = lesser(keys.peek().copied(), pieces.last().map(|piece| piece.0));
            let row = lesser(next_key.map(|key| key.row), gliders.peek().map(first_row))?;
            while let Some(glider) = gliders.next_if(|glider| first_row(glider) == row) {
                TileKey::cut(&glider, |key, cells| pieces.push((key, *cells)));
            }
            sort_by_key(&mut pieces, |&(key, _)| Reverse(key));
            let mut strip = Vec::new();
            loop {
                let next_key = lesser(keys.peek().copied(), pieces.last().map(|piece| piece.0));
                let Some(key) = next_key.filter(|key| key.row == row) else {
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

    fn gliders_in(&self, rect: Rect) -> GlidersIn<'_> {
        self.escaped.blocks_in(rect, self.owes_generation)
    }

    #[inline]
    pub(super) fn cells_of(&self, band: &Band, tile: usize) -> Bitmap {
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

/// The lesser of the values that are present.
fn lesser<T: Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
    match (one, other) {
        (Some(one), Some(other)) => Some(one.min(other)),
        (one, other) => one.or(other),
    }
}

/// The iterator that [`Tiles::blocks_in`] returns. A chain of iterator adaptors would spend a third
/// of the time on copying blocks.
struct BlocksIn<'a> {
    tiles: &'a Tiles,
    rect: Rect,
    candidates: Candidates<'a>,
    gliders: GlidersIn<'a>,
}

/// The unvisited tiles that may overlap a rectangle.
enum Candidates<'a> {
    Probed(Covering),
    Scanned(OwnTiles<'a>),
}

impl Iterator for BlocksIn<'_> {
    type Item = Block;

    #[inline(never)]
    fn next(&mut self) -> Option<Block> {
        loop {
            let found = match &mut self.candidates {
                Candidates::Probed(keys) => keys.find_map(|key| self.tiles.find(key)),
                Candidates::Scanned(tiles) => tiles.next(),
            };
            let Some((band, tile)) = found else {
                return self.gliders.next();
            };
            let key = band.keys[tile];
            let overlap = key.overlap(self.rect);
            if overlap.0 != 0 && overlap.1 != 0 {
                let mut cells = self.tiles.cells_of(band, tile);
                cells.crop(overlap);
                if !cells.is_empty() {
                    return Some(key.block(&cells));
                }
            }
        }
    }
}
