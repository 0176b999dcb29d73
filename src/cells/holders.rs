//! [`Board`] and [`Quadtree`] as sources, sinks and holders of cells.

use super::gather::send_cells;
use super::transfer::{CellSink, CellSource, Cells, Lazy};
use crate::base::budget::{Budget, Halt};
use crate::base::geometry::Run;
use crate::cells::block::{Block, Edit};
use crate::cells::quadtree::Quadtree;
use crate::{Board, Cell, Rect};

impl CellSink for Board {
    fn apply_blocks(
        &mut self,
        edit: Edit,
        blocks: &[Block],
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let mut applied = 0;
        for block in blocks {
            for cell in block.cells() {
                match edit {
                    Edit::Add => self.insert(cell),
                    Edit::Remove => self.remove(cell),
                    Edit::Flip => self.toggle(cell),
                };
                budget.poll_at(applied)?;
                applied += 1;
            }
        }
        budget.check_memory(self.memory())
    }
}

impl CellSource for Board {
    fn send_to(
        &self,
        sink: &mut dyn CellSink,
        edit: Edit,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        send_cells(self, sink, edit, budget)
    }
}

impl Cells for Board {
    fn population(&self) -> u128 {
        self.population() as u128
    }

    fn bounds(&self) -> Option<Rect> {
        self.bounds()
    }

    fn contains(&self, cell: Cell) -> bool {
        self.contains(cell)
    }

    fn count_blocks(&self) -> u64 {
        self.population() as u64
    }

    fn blocks_in(&self, rect: Rect) -> Lazy<'_, Block> {
        Lazy::new(self.cells_in(rect).map(Block::of_cell))
    }

    fn any_block_in(&self, rect: Rect, test: &mut dyn FnMut(&Block) -> bool) -> bool {
        self.cells_in(rect).any(|cell| test(&Block::of_cell(cell)))
    }

    fn cells_in(&self, rect: Rect) -> Lazy<'_, Cell> {
        Lazy::new(self.cells_in(rect))
    }

    fn runs(&self) -> Lazy<'_, Run> {
        Lazy::new(Run::join(self.iter_sorted()))
    }

    fn as_board(&self) -> Option<&Board> {
        Some(self)
    }
}

impl CellSource for Quadtree {
    fn send_to(
        &self,
        sink: &mut dyn CellSink,
        edit: Edit,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        sink.apply_tree(edit, self, budget)
    }
}

impl Cells for Quadtree {
    fn population(&self) -> u128 {
        self.population()
    }

    fn bounds(&self) -> Option<Rect> {
        self.bounds()
    }

    fn contains(&self, cell: Cell) -> bool {
        self.contains(cell)
    }

    fn count_blocks(&self) -> u64 {
        self.count_blocks()
    }

    fn blocks_in(&self, rect: Rect) -> Lazy<'_, Block> {
        Lazy::new(self.blocks_in(rect))
    }

    fn any_block_in(&self, rect: Rect, test: &mut dyn FnMut(&Block) -> bool) -> bool {
        self.any_block_under(self.root(), rect, test)
    }

    fn runs(&self) -> Lazy<'_, Run> {
        Lazy::new(self.runs())
    }

    fn as_tree(&self) -> Option<&Quadtree> {
        Some(self)
    }
}
