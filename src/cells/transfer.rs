//! The traits for sending cells, receiving them and querying them.

use std::borrow::Cow;

use crate::base::budget::{Budget, Halt};
use crate::base::geometry::Run;
use crate::cells::block::{Block, Edit};
use crate::cells::quadtree::{CellState, Keep, Quadtree};
use crate::rule::Topology;
use crate::{Board, Cell, Rect, Result, Rule};

/// The most blocks that are sent between two polls. They take about a millisecond and 160 KiB.
const MAX_BATCH: usize = 1024;

/// A type-erased iterator. It boxes a closure because the vtable of a `dyn Iterator` would compile
/// several more methods, each with its own inlined copy of `next`.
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
    /// Applies the live cells of `blocks`, in order. After a halt, some of them may have been
    /// applied.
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
    /// Sends every live cell to `sink`. Only a source that is a file may send a cell twice.
    fn send_to(&self, sink: &mut dyn CellSink, edit: Edit, budget: &mut Budget)
    -> Result<(), Halt>;
}

/// The live cells of a pattern, in whatever form.
pub(crate) trait Cells: CellSource + Sync {
    fn population(&self) -> u128;

    fn bounds(&self) -> Option<Rect>;

    fn contains(&self, cell: Cell) -> bool;

    /// Whether some live cell of `board` has this `state` here.
    fn has_any_of(&self, board: &Board, state: CellState) -> bool {
        board.iter().any(|cell| state.is(self.contains(cell)))
    }

    /// About how many blocks the cells make.
    fn count_blocks(&self) -> u64;

    /// The live cells inside `rect`, in no particular order and without visiting the rest. Each
    /// cell is in exactly one block, though the areas of the blocks may overlap.
    fn blocks_in(&self, rect: Rect) -> Lazy<'_, Block>;

    /// Whether `test` holds for any of the blocks of [`blocks_in`](Cells::blocks_in) that have live
    /// cells. Unlike that iterator, this allocates nothing.
    fn any_block_in(&self, rect: Rect, test: &mut dyn FnMut(&Block) -> bool) -> bool;

    fn cells_in(&self, rect: Rect) -> Lazy<'_, Cell> {
        Lazy::new(self.blocks_in(rect).flat_map(Block::cells))
    }

    /// The maximal runs of live cells, in row order.
    fn runs(&self) -> Lazy<'_, Run>;

    fn as_board(&self) -> Option<&Board> {
        None
    }

    fn as_tree(&self) -> Option<&Quadtree> {
        None
    }
}

// These are not provided methods of the trait, which would be compiled again for each implementor.
impl dyn Cells + '_ {
    /// Any live cell inside `rect`. Unlike [`cells_in`](Cells::cells_in), this spends no time on
    /// cells just outside `rect`, of which a tree may hold any number.
    pub fn any_cell_in(&self, rect: Rect) -> Option<Cell> {
        match self.as_tree() {
            Some(tree) => (&tree.cropped(rect) as &dyn Cells).cells_in(rect).next(),
            None => self.cells_in(rect).next(),
        }
    }

    /// One live cell on each side of the bounding box.
    pub fn outermost(&self) -> Vec<Cell> {
        let mut cells = Vec::new();
        if let Some(bounds) = self.bounds() {
            for &side in &bounds.sides() {
                if let Some(cell) = self.any_cell_in(side) {
                    cells.push(cell);
                }
            }
        }
        cells
    }

    /// The cells as a tree, which is built if they are in another form.
    pub fn to_tree(&self, budget: &mut Budget) -> Result<Cow<'_, Quadtree>, Halt> {
        if let Some(tree) = self.as_tree() {
            return Ok(Cow::Borrowed(tree));
        }
        let mut tree = Quadtree::new();
        self.send_to(&mut tree, Edit::Add, budget)?;
        Ok(Cow::Owned(tree))
    }

    /// The cells as a board at generation 0. They need not be on the grid of `rule`.
    pub fn to_board(&self, rule: Rule, budget: &mut Budget) -> Result<Board, Halt> {
        /// The most memory that a hash set takes for each cell, when it is just under half full.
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
    pub fn send_within(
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

    /// Fails if a live cell lies outside the grid of `topology`.
    pub fn check_grid(&self, topology: Topology) -> Result<()> {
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
    let apply = &mut |batch: &[Block], budget: &mut Budget| sink.apply_blocks(edit, batch, budget);
    send_in_batches(&mut || blocks.next(), apply, budget)
}

/// Gives one batch of blocks to a sink.
type ApplyBatch<'a> = &'a mut dyn FnMut(&[Block], &mut Budget) -> Result<(), Halt>;

/// The body of [`send_blocks`], which is compiled only once.
#[inline(never)]
fn send_in_batches(
    next_block: &mut dyn FnMut() -> Option<Block>,
    apply: ApplyBatch,
    budget: &mut Budget,
) -> Result<(), Halt> {
    // A sink checks its memory only after each batch, and a block may add a few kilobytes to the
    // sink. Under a small cap, the batches must therefore be small.
    let (mut batch, size) = (Vec::new(), (budget.memory >> 14).clamp(1, MAX_BATCH));
    loop {
        batch.clear();
        while batch.len() < size
            && let Some(block) = next_block()
        {
            batch.push(block);
        }
        apply(&batch, budget)?;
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
        self.edit_blocks(edit, blocks)?;
        if self.has_outgrown(budget.memory) {
            self.collect(&[], Keep::PinnedResults, budget)?;
        }
        budget.check_address_space(self.memory())?;
        budget.check_memory(self.memory_kept())
    }

    fn apply_tree(&mut self, edit: Edit, tree: &Quadtree, budget: &mut Budget) -> Result<(), Halt> {
        self.edit_tree(edit, tree);
        budget.check_memory(self.memory())
    }
}
