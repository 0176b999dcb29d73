//! What can send cells, what can take them, and what can be asked about them.

use std::borrow::Cow;

use crate::base::budget::{Budget, Halt};
use crate::base::geometry::Run;
use crate::cells::block::{Block, Edit};
use crate::cells::quadtree::{Keep, Quadtree};
use crate::rule::Topology;
use crate::{Board, Cell, Rect, Result, Rule};

/// The blocks that are sent between two polls: a millisecond or so, and 160 KiB.
const BATCH: usize = 1024;

/// Any iterator. A boxed `dyn Iterator` would compile several more of its methods, each with a copy of `next`.
pub(crate) struct Lazy<'a, T>(Box<dyn FnMut() -> Option<T> + Send + Sync + 'a>);

impl<'a, T> Lazy<'a, T> {
    pub fn new(mut items: impl Iterator<Item = T> + Send + Sync + 'a) -> Lazy<'a, T> {
        Lazy(Box::new(move || items.next()))
    }
}

impl<T> Iterator for Lazy<'_, T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.0()
    }
}

pub(crate) trait CellSink {
    /// Applies the live cells of `blocks`, in order. If it is halted, it has applied some of them.
    fn apply_blocks(
        &mut self,
        edit: Edit,
        blocks: &[Block],
        budget: &mut Budget,
    ) -> Result<(), Halt>;

    /// Applies a whole tree's pattern. A sink that is a tree itself need not expand it.
    fn apply_tree(&mut self, edit: Edit, tree: &Quadtree, budget: &mut Budget) -> Result<(), Halt> {
        send_blocks(tree.blocks_in(Rect::PLANE), self, edit, budget)
    }
}

pub(crate) trait CellSource {
    /// Sends every live cell to `sink`. Only a file's cells may come twice.
    fn send_to(&self, sink: &mut dyn CellSink, edit: Edit, budget: &mut Budget)
    -> Result<(), Halt>;
}

/// The live cells of a pattern, in whatever form.
pub(crate) trait Cells: CellSource + Sync {
    fn population(&self) -> u128;

    fn bounds(&self) -> Option<Rect>;

    fn contains(&self, cell: Cell) -> bool;

    /// About how many blocks the cells make.
    fn count_blocks(&self) -> u64;

    /// The live cells inside `rect`, in no order and without visiting the rest. Each is in one
    /// block, but the blocks may overlap.
    fn blocks_in(&self, rect: Rect) -> Lazy<'_, Block>;

    fn cells_in(&self, rect: Rect) -> Lazy<'_, Cell> {
        Lazy::new(self.blocks_in(rect).flat_map(Block::cells))
    }

    /// The longest runs, in row order.
    fn runs(&self) -> Lazy<'_, Run>;

    fn as_board(&self) -> Option<&Board> {
        None
    }

    fn as_tree(&self) -> Option<&Quadtree> {
        None
    }

    /// A live cell inside `rect`. Unlike [`cells_in`](Self::cells_in), it takes no time for the cells
    /// just outside, of which a tree may hold any number.
    fn any_cell_in(&self, rect: Rect) -> Option<Cell> {
        match self.as_tree() {
            Some(tree) => tree
                .cropped(rect)
                .blocks_in(rect)
                .flat_map(Block::cells)
                .next(),
            None => self.cells_in(rect).next(),
        }
    }

    /// A live cell on each side of the bounds.
    fn outermost(&self) -> Vec<Cell> {
        let sides = self.bounds().into_iter().flat_map(Rect::sides);
        sides.filter_map(|side| self.any_cell_in(side)).collect()
    }

    /// The cells as a tree, which is built if they are in another form.
    fn to_tree(&self, budget: &mut Budget) -> Result<Cow<'_, Quadtree>, Halt> {
        if let Some(tree) = self.as_tree() {
            return Ok(Cow::Borrowed(tree));
        }
        let mut tree = Quadtree::new();
        self.send_to(&mut tree, Edit::Add, budget)?;
        Ok(Cow::Owned(tree))
    }

    /// The cells as a board at generation 0. They need not be on the grid of `rule`.
    fn to_board(&self, rule: Rule, budget: &mut Budget) -> Result<Board, Halt> {
        /// The most that a hash set takes for each cell: it may be under half full.
        const BYTES_PER_CELL: usize = 40;
        let population = usize::try_from(self.population()).unwrap_or(usize::MAX);
        budget.check_memory(population.saturating_mul(BYTES_PER_CELL))?;
        let mut board = Board::with_rule(rule);
        if !board.try_reserve(population) {
            return Err(budget.out_of_memory());
        }
        for (index, cell) in self.cells_in(Rect::PLANE).enumerate() {
            board.insert(cell);
            budget.poll_at(index)?;
        }
        Ok(board)
    }

    /// Sends the live cells inside `rect`, as [`send_to`](CellSource::send_to) sends them all.
    fn send_within(
        &self,
        rect: Rect,
        sink: &mut dyn CellSink,
        edit: Edit,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        match self.as_tree() {
            Some(tree) => sink.apply_tree(edit, &tree.cropped(rect), budget),
            None => send_blocks(self.blocks_in(rect), sink, edit, budget),
        }
    }

    /// Refuses a live cell outside the grid.
    fn check_grid(&self, topology: Topology) -> Result<()> {
        topology.check_cells(topology.outside().filter_map(|rect| self.any_cell_in(rect)))
    }
}

/// Sends `blocks` in batches, and polls between them.
pub(crate) fn send_blocks(
    mut blocks: impl Iterator<Item = Block>,
    sink: &mut (impl CellSink + ?Sized),
    edit: Edit,
    budget: &mut Budget,
) -> Result<(), Halt> {
    // A sink checks its memory after each batch, and a block may add a few kilobytes to it.
    let (mut batch, size) = (Vec::new(), (budget.memory >> 14).clamp(1, BATCH));
    loop {
        batch.clear();
        batch.extend(blocks.by_ref().take(size));
        sink.apply_blocks(edit, &batch, budget)?;
        if batch.len() < size {
            return Ok(());
        }
        budget.poll()?;
    }
}

impl CellSink for Quadtree {
    fn apply_blocks(
        &mut self,
        edit: Edit,
        blocks: &[Block],
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        self.edit_blocks(edit, blocks);
        if self.has_outgrown(budget.memory) {
            self.collect(&[], Keep::PinnedResults, budget)?;
        }
        budget.check_memory(self.memory_kept())
    }

    fn apply_tree(&mut self, edit: Edit, tree: &Quadtree, budget: &mut Budget) -> Result<(), Halt> {
        self.edit_tree(edit, tree);
        budget.check_memory(self.memory())
    }
}
