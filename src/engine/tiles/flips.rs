//! The cells of a band that have flipped, which a pass logs for a [recording](super::record).

use crate::engine::kernel::Bitmap;

/// The cells of each tile that were born or died since the log was last drained.
#[derive(Clone, Debug, Default)]
pub(super) struct FlipLog {
    /// By the tile's number. The margins hold garbage.
    pub cells: Vec<Bitmap>,
    /// The tiles that were stepped, so that draining does not visit those that slept.
    stepped: Vec<u32>,
    is_stepped: Vec<bool>,
}

impl FlipLog {
    pub const BYTES_PER_TILE: usize = size_of::<Bitmap>() + size_of::<u32>() + size_of::<bool>();

    /// Prepares to log `tiles`, whose numbers are all below `end`.
    pub fn expect(&mut self, tiles: &[u32], end: usize) {
        if self.cells.len() < end {
            self.cells.resize(end, Bitmap::EMPTY);
            self.is_stepped.resize(end, false);
        }
        for &tile in tiles {
            if !std::mem::replace(&mut self.is_stepped[tile as usize], true) {
                self.stepped.push(tile);
            }
        }
    }

    /// Takes one tile's entry out of the log.
    pub fn pop(&mut self) -> Option<(usize, Bitmap)> {
        let tile = self.stepped.pop()? as usize;
        self.is_stepped[tile] = false;
        Some((
            tile,
            std::mem::replace(&mut self.cells[tile], Bitmap::EMPTY),
        ))
    }
}
