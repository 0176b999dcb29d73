//! Comparisons that read each tile once. That matters most while a generation is owed, when
//! reading a tile means stepping it.

use super::band::Band;
use super::layout::TileKey;
use super::state::Tiles;
use crate::Board;
use crate::cells::quadtree::CellState;
use crate::engine::kernel::Bitmap;

impl Tiles {
    /// Whether some live cell of `board` has this `state` here.
    pub fn has_any_of(&self, board: &Board, state: CellState) -> bool {
        if !self.owes_generation {
            return board.iter().any(|cell| state.is(self.contains(cell)));
        }
        // The cells come in no order, so a few stepped tiles are cached. Those of one small object
        // have different slots.
        let (mut keys, mut cached) = ([None; 4], [Bitmap::EMPTY; 4]);
        board.iter().any(|cell| {
            let (key, x, y) = TileKey::locate(cell);
            let slot = (key.row & 1 | key.column & 2) as usize;
            if keys[slot].replace(key) != Some(key) {
                cached[slot] = self.cells_at(key);
            }
            state.is(cached[slot].row(y) >> x & 1 != 0 || self.has_glider_on(cell))
        })
    }

    /// Whether both have the same live cells, or `None` if that cannot be told tile by tile,
    /// because gliders have left the tiles.
    pub fn has_same_cells(&self, other: &Tiles) -> Option<bool> {
        if self.escaped.len() + other.escaped.len() > 0 {
            return None;
        }
        let mut shared = 0;
        for (band, tile) in self.own_tiles() {
            let theirs = other.find(band.keys[tile]);
            shared += usize::from(theirs.is_some());
            let theirs = theirs.map_or(Bitmap::EMPTY, |(band, tile)| other.cells_of(band, tile));
            if !self
                .cells_of(band, tile)
                .zip(&theirs, |a, b| a ^ b)
                .is_empty()
            {
                return Some(false);
            }
        }
        let is_shared_or_empty = |(band, tile): (&Band, usize)| {
            self.find(band.keys[tile]).is_some() || other.cells_of(band, tile).is_empty()
        };
        Some(shared == other.len() || other.own_tiles().all(is_shared_or_empty))
    }

    fn cells_at(&self, key: TileKey) -> Bitmap {
        (self.find(key)).map_or(Bitmap::EMPTY, |(band, tile)| self.cells_of(band, tile))
    }
}
