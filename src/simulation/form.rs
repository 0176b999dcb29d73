//! The three forms that a simulation's cells can be in, and what all of them answer.

use super::Engine;
use crate::engine::{Block, Kernel, Tiles, Tree};
use crate::{Board, Cell, Rect, Result, Rule};

#[derive(Clone, Debug)]
pub(crate) enum Form {
    /// The board's own generation is not kept up.
    Set(Board),
    Tiles(Tiles),
    Tree(Box<Tree>),
}

impl Form {
    pub fn engine(&self) -> Engine {
        match self {
            Form::Set(_) => Engine::Sparse,
            Form::Tiles(_) => Engine::Tiles,
            Form::Tree(_) => Engine::HashLife,
        }
    }

    pub fn memory(&self) -> usize {
        match self {
            Form::Set(board) => board.memory(),
            Form::Tiles(tiles) => tiles.memory(),
            Form::Tree(tree) => tree.memory(),
        }
    }

    /// About how many 32×32 blocks the cells make.
    pub fn count_blocks(&self) -> u64 {
        match self {
            Form::Set(board) => board.population() as u64,
            Form::Tiles(tiles) => tiles.count_blocks(),
            Form::Tree(tree) => tree.count_blocks(),
        }
    }

    pub fn population(&self) -> u128 {
        match self {
            Form::Set(board) => board.population() as u128,
            Form::Tiles(tiles) => tiles.population(),
            Form::Tree(tree) => tree.population(),
        }
    }

    pub fn bounds(&self) -> Option<Rect> {
        match self {
            Form::Set(board) => board.bounds(),
            Form::Tiles(tiles) => tiles.bounds(),
            Form::Tree(tree) => tree.bounds(),
        }
    }

    pub fn contains(&self, cell: Cell) -> bool {
        match self {
            Form::Set(board) => board.contains(cell),
            Form::Tiles(tiles) => tiles.contains(cell),
            Form::Tree(tree) => tree.contains(cell),
        }
    }

    pub fn cells_in(&self, rect: Rect) -> Box<dyn Iterator<Item = Cell> + Send + Sync + '_> {
        match self {
            Form::Set(board) => Box::new(board.cells_in(rect)),
            Form::Tiles(tiles) => Box::new(tiles.blocks_in(rect).flat_map(Block::cells)),
            Form::Tree(tree) => Box::new(tree.blocks_in(rect).flat_map(Block::cells)),
        }
    }

    /// An engine's cells as rows of blocks, from top to bottom and each from left to right.
    pub fn strips(&self) -> Option<Box<dyn Iterator<Item = Vec<Block>> + '_>> {
        match self {
            Form::Set(_) => None,
            Form::Tiles(tiles) => Some(Box::new(tiles.strips())),
            Form::Tree(tree) => Some(Box::new(tree.strips())),
        }
    }

    /// Flips a cell. The garbage that edits leave in a tree is kept within `memory`.
    pub fn flip(&mut self, cell: Cell, memory: usize) {
        match self {
            Form::Set(board) => _ = board.toggle(cell),
            Form::Tiles(tiles) => tiles.flip(cell),
            Form::Tree(tree) => {
                tree.flip(cell);
                tree.trim_to(memory);
            }
        }
    }

    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let kernel = Kernel::new(rule.table());
        match self {
            Form::Set(board) => board.set_rule(rule)?,
            Form::Tiles(tiles) => tiles.set_rule(kernel, rule.topology()),
            Form::Tree(tree) => tree.set_kernel(kernel),
        }
        Ok(())
    }

    /// Refuses a live cell outside the grid of `rule`.
    pub fn check_grid(&self, rule: &Rule) -> Result<()> {
        if rule.grid().is_none() {
            return Ok(());
        }
        // If any cell is outside, then so is all of one side of the bounds.
        let mut outermost = self.bounds().into_iter().flat_map(Rect::sides);
        outermost.try_for_each(|side| match self.cells_in(side).next() {
            Some(cell) => rule.topology().check(cell),
            None => Ok(()),
        })
    }
}
