//! Grids with seams, as a plane on which the grid is surrounded by copies of itself.
//!
//! A border of copies n cells wide keeps the grid's cells exact for n generations, after which it
//! is removed. A reflected or rotated copy evolves like the grid only if the rule has that
//! symmetry. Otherwise the border is made afresh for each generation.

use super::record::Recording;
use super::state::Tiles;
use crate::Rect;
use crate::base::budget::{Budget, Halt};
use crate::cells::block::{Block, Edit};
use crate::engine::contract::Stride;

/// The maximum width of a border, which is one tile. Making a border costs about as much as
/// stepping its tiles for the generations that it lasts.
const MAX_BORDER: u64 = 28;

impl Tiles {
    pub(super) fn advance_over_seams(
        &mut self,
        generations: u64,
        recording: Option<&mut Recording>,
        budget: &mut Budget,
    ) -> Result<Stride, Halt> {
        let border = match generations {
            1 => 1,
            _ => generations.min(self.widest_border()),
        };
        for block in self.border_blocks(border as u32) {
            self.apply(Edit::Add, &block);
        }
        let stride = self.advance_plane(border, recording, budget);
        self.pay_owed_generation();
        self.crop(self.topology.grid().unwrap_or(Rect::PLANE));
        stride
    }

    fn widest_border(&self) -> u64 {
        let is_symmetric = |&turn| self.kernel.table().is_symmetric(turn);
        if !self.topology.turns().iter().all(is_symmetric) {
            return 1;
        }
        // A wide border round a tiny grid would be made of thousands of copies.
        let longer_side = self
            .topology
            .grid()
            .map_or(u128::MAX, |grid| grid.width().max(grid.height()));
        2 * longer_side.min((MAX_BORDER / 2).into()) as u64
    }

    /// The live cells of the grid's copies, as far as `width` cells from it.
    fn border_blocks(&self, width: u32) -> Vec<Block> {
        let mut blocks = Vec::new();
        for strip in self.topology.border(width) {
            for piece in self.topology.pieces(strip, (0, 0)) {
                let onto_border = piece.onto_grid.inverse();
                if let Some(source) = piece.onto_grid.map_rect(piece.area) {
                    for block in self.blocks_in(source) {
                        blocks.push(block.moved(onto_border));
                    }
                }
            }
        }
        blocks
    }
}
