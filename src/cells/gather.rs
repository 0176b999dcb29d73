//! Gathering loose cells and runs into blocks, so that a sink gets each place once.

use super::transfer::{CellSink, send_blocks};
use crate::base::budget::{Budget, Halt};
use crate::base::geometry::Run;
use crate::cells::block::{Block, Edit};
use crate::{Cell, FxHashMap};

/// What a gathered block takes at most, with the room that its list and its map grow into.
const BYTES_PER_BLOCK: usize = 360;
/// More blocks than this take over 20 ms to sort, in which nothing polls.
const MOST_BLOCKS: usize = 1 << 18;

/// The row and the column of a block, which starts at 32 times those.
type Place = (i64, i64);

/// Takes cells in any order, and sends them on whenever an eighth of the cap is full.
pub(crate) struct Gatherer<'a, 'b> {
    sink: &'a mut dyn CellSink,
    edit: Edit,
    budget: &'a mut Budget<'b>,
    numbers: FxHashMap<Place, usize>,
    places: Vec<Place>,
    blocks: Vec<[u32; 32]>,
    /// The last block written to. Cells in row order go on in that one or the next.
    latest: usize,
    writes: usize,
}

impl<'a, 'b> Gatherer<'a, 'b> {
    pub fn new(sink: &'a mut dyn CellSink, edit: Edit, budget: &'a mut Budget<'b>) -> Self {
        Gatherer {
            sink,
            edit,
            budget,
            numbers: FxHashMap::default(),
            blocks: Vec::new(),
            places: Vec::new(),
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
            self.block_at((y >> 5, x >> 5))?[(y & 31) as usize] |= in_block << (x & 31);
            bits ^= u64::from(in_block) << offset;
        }
        Ok(())
    }

    pub fn add_run(&mut self, Run { y, first, last }: Run) -> Result<(), Halt> {
        (first..=last)
            .step_by(64)
            .try_for_each(|x| self.add_bits((x, y), u64::MAX >> (63 - last.abs_diff(x).min(63))))
    }

    /// Sends the cells that are left.
    pub fn finish(mut self) -> Result<(), Halt> {
        self.send()
    }

    #[inline]
    fn block_at(&mut self, place: Place) -> Result<&mut [u32; 32], Halt> {
        self.writes = self.writes.wrapping_add(1);
        self.budget.poll_at(self.writes)?;
        self.latest = match self.places[self.latest..] {
            [same, ..] if same == place => self.latest,
            [_, next, ..] if next == place => self.latest + 1,
            _ => match self.numbers.get(&place) {
                Some(&number) => number,
                None => self.add_block(place)?,
            },
        };
        Ok(&mut self.blocks[self.latest])
    }

    fn add_block(&mut self, place: Place) -> Result<usize, Halt> {
        if self.blocks.len() >= (self.budget.memory / 8 / BYTES_PER_BLOCK).min(MOST_BLOCKS) {
            self.send()?;
        }
        self.numbers.insert(place, self.blocks.len());
        self.places.push(place);
        self.blocks.push([0; 32]);
        Ok(self.blocks.len() - 1)
    }

    /// Sends the blocks in row order, in which every sink takes them fastest.
    fn send(&mut self) -> Result<(), Halt> {
        let mut places: Vec<(Place, usize)> = self.places.drain(..).zip(0..).collect();
        self.numbers.clear();
        self.latest = 0;
        places.sort_unstable();
        let blocks = places.into_iter().map(|((row, column), number)| Block {
            left: i128::from(column) << 5,
            top: i128::from(row) << 5,
            rows: self.blocks[number],
        });
        send_blocks(blocks, self.sink, self.edit, self.budget)?;
        self.blocks.clear();
        Ok(())
    }
}

/// Sends `cells`, which may come in any order. To be flipped, they must be distinct.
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
