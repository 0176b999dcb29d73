//! Gathering single cells and runs into blocks, so that a sink receives few, full blocks.

use super::transfer::{CellSink, send_blocks};
use crate::base::budget::{Budget, Halt};
use crate::base::geometry::Run;
use crate::base::sort::sort_in_row_order;
use crate::cells::block::{Block, Edit};
use crate::{Cell, FxHashMap};

/// The most memory that a gathered block takes, including spare capacity in the vectors and the
/// map.
const BYTES_PER_BLOCK: usize = 360;
/// Sorting more blocks than this takes over 20 ms, during which the budget is not polled.
const MAX_BLOCKS: usize = 1 << 18;

/// The column and the row of a block. Its top-left cell is at 32 times these numbers.
type BlockPosition = (i64, i64);

/// Accepts cells in any order, and sends them to the sink whenever they fill an eighth of the
/// memory cap.
pub(crate) struct Gatherer<'a, 'b> {
    sink: &'a mut dyn CellSink,
    edit: Edit,
    budget: &'a mut Budget<'b>,
    /// The index of each block in `positions` and `blocks`.
    indices: FxHashMap<BlockPosition, usize>,
    positions: Vec<BlockPosition>,
    blocks: Vec<[u32; 32]>,
    /// The index of the block last written to. Cells that come in row order usually fall in that
    /// block or the next, which saves a lookup.
    latest: usize,
    /// Counts the writes, to decide when to poll.
    writes: usize,
}

impl<'a, 'b> Gatherer<'a, 'b> {
    pub fn new(sink: &'a mut dyn CellSink, edit: Edit, budget: &'a mut Budget<'b>) -> Self {
        Gatherer {
            sink,
            edit,
            budget,
            indices: FxHashMap::default(),
            blocks: Vec::new(),
            positions: Vec::new(),
            latest: 0,
            writes: 0,
        }
    }

    /// Adds the cell n to the right of `(left, y)` for each bit n that is set.
    #[inline]
    pub fn add_bits(&mut self, (left, y): Cell, mut bits: u64) -> Result<(), Halt> {
        while bits != 0 {
            let offset = bits.trailing_zeros();
            let x = left + i64::from(offset);
            let in_block = (bits >> offset) as u32 & u32::MAX >> (x & 31);
            self.block_at((x >> 5, y >> 5))?[(y & 31) as usize] |= in_block << (x & 31);
            bits ^= u64::from(in_block) << offset;
        }
        Ok(())
    }

    pub fn add_run(&mut self, Run { y, first, last }: Run) -> Result<(), Halt> {
        let mut x = first;
        while x <= last {
            self.add_bits((x, y), u64::MAX >> (63 - last.abs_diff(x).min(63)))?;
            let Some(next) = x.checked_add(64) else { break };
            x = next;
        }
        Ok(())
    }

    /// Polls the budget as [`Budget::poll_at`] does. Adding cells polls by itself.
    pub fn poll_at(&mut self, index: usize) -> Result<(), Halt> {
        self.budget.poll_at(index)
    }

    /// Sends the cells that are left.
    pub fn finish(mut self) -> Result<(), Halt> {
        self.send()
    }

    #[inline]
    fn block_at(&mut self, position: BlockPosition) -> Result<&mut [u32; 32], Halt> {
        self.writes = self.writes.wrapping_add(1);
        self.budget.poll_at(self.writes)?;
        self.latest = match self.positions[self.latest..] {
            [same, ..] if same == position => self.latest,
            [_, next, ..] if next == position => self.latest + 1,
            _ => match self.indices.get(&position) {
                Some(&index) => index,
                None => self.add_block(position)?,
            },
        };
        Ok(&mut self.blocks[self.latest])
    }

    fn add_block(&mut self, position: BlockPosition) -> Result<usize, Halt> {
        if self.blocks.len() >= (self.budget.memory / 8 / BYTES_PER_BLOCK).min(MAX_BLOCKS) {
            self.send()?;
        }
        self.indices.insert(position, self.blocks.len());
        self.positions.push(position);
        self.blocks.push([0; 32]);
        Ok(self.blocks.len() - 1)
    }

    /// Sends the blocks in row order, in which every sink takes them fastest.
    fn send(&mut self) -> Result<(), Halt> {
        sort_in_row_order(&mut self.positions);
        let blocks = self.positions.iter().map(|position| Block {
            left: i128::from(position.0) << 5,
            top: i128::from(position.1) << 5,
            rows: self.blocks[self.indices[position]],
        });
        let outcome = send_blocks(blocks, self.sink, self.edit, self.budget);
        self.indices.clear();
        self.positions.clear();
        self.blocks.clear();
        self.latest = 0;
        outcome
    }
}

/// Sends `cells`, which may come in any order. For [`Edit::Flip`], they must be distinct.
pub(crate) fn send_cells(
    cells: impl IntoIterator<Item = Cell>,
    sink: &mut dyn CellSink,
    edit: Edit,
    budget: &mut Budget,
) -> Result<(), Halt> {
    let mut gatherer = Gatherer::new(sink, edit, budget);
    cells
        .into_iter()
        .try_for_each(|cell| gatherer.add_bits(cell, 1))?;
    gatherer.finish()
}
