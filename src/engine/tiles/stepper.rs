//! The tiles as a [`Stepper`], and as a source and a sink of cells.

use super::record::Recording;
use super::state::Tiles;
use crate::base::budget::{Budget, Halt};
use crate::base::geometry::Run;
use crate::cells::block::{Block, Edit};
use crate::cells::quadtree::CellState;
use crate::cells::{CellSink, CellSource, Cells, Lazy, send_blocks};
use crate::engine::contract::{Stepper, Stride};
use crate::engine::kernel::Kernel;
use crate::{Board, Cell, Rect, Result, Rule};

/// A block lies across at most three rows of three tiles.
const MAX_TILES_PER_BLOCK: usize = 9;

impl Tiles {
    /// Advances as [`Stepper::advance`] does, and keeps `recording` up to date. The budget's memory
    /// covers both.
    pub fn advance_recorded(
        &mut self,
        max_generations: u64,
        recording: &mut Recording,
        budget: &mut Budget,
    ) -> Result<Stride, Halt> {
        let memory = recording.begin(self, budget)?;
        let budget = &mut budget.part().with_memory(memory);
        self.advance_grid(max_generations, Some(recording), budget)
    }

    fn advance_grid(
        &mut self,
        max_generations: u64,
        recording: Option<&mut Recording>,
        budget: &mut Budget,
    ) -> Result<Stride, Halt> {
        match self.topology.has_seams() {
            true => self.advance_over_seams(max_generations, recording, budget),
            false => self.advance_plane(max_generations, recording, budget),
        }
    }
}

impl Stepper for Tiles {
    fn cells(&self) -> &dyn Cells {
        self
    }

    fn memory(&self) -> usize {
        self.memory()
    }

    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        self.change_rule(Kernel::new(rule.table()), rule.topology());
        Ok(())
    }

    fn advance(&mut self, max_generations: u64, budget: &mut Budget) -> Result<Stride, Halt> {
        self.advance_grid(max_generations, None, budget)
    }

    fn flip(&mut self, cell: Cell) {
        self.flip(cell);
    }
}

impl CellSink for Tiles {
    fn apply_blocks(
        &mut self,
        edit: Edit,
        blocks: &[Block],
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        for band in &mut self.bands {
            band.reserve(blocks.len() * MAX_TILES_PER_BLOCK, budget)?;
        }
        blocks.iter().for_each(|block| self.apply(edit, block));
        budget.check_memory(self.memory())
    }
}

impl CellSource for Tiles {
    fn send_to(
        &self,
        sink: &mut dyn CellSink,
        edit: Edit,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        send_blocks(self.blocks_in(Rect::PLANE), sink, edit, budget)
    }
}

impl Cells for Tiles {
    fn population(&self) -> u128 {
        self.population()
    }

    fn bounds(&self) -> Option<Rect> {
        self.bounds()
    }

    fn contains(&self, cell: Cell) -> bool {
        self.contains(cell)
    }

    fn has_any_of(&self, board: &Board, state: CellState) -> bool {
        self.has_any_of(board, state)
    }

    fn count_blocks(&self) -> u64 {
        self.count_blocks()
    }

    fn blocks_in(&self, rect: Rect) -> Lazy<'_, Block> {
        Lazy::new(self.blocks_in(rect))
    }

    fn any_block_in(&self, rect: Rect, test: &mut dyn FnMut(&Block) -> bool) -> bool {
        self.blocks_in(rect).any(|block| test(&block))
    }

    fn runs(&self) -> Lazy<'_, Run> {
        Lazy::new(Block::runs_of_strips(self.strips()))
    }
}
