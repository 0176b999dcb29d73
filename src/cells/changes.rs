//! The cells that differ between two generations, whatever forms the two are in.
//!
//! Both generations are copied onto the same lattice of bitmaps, where births and deaths are found
//! a word at a time and come out in row order. Two trees first cancel what they have in common, so
//! that a large pattern with few changes is never expanded.

use super::block::{Block, Edit};
use super::quadtree::Quadtree;
use super::transfer::Cells;
use crate::base::bits::set_bits;
use crate::base::sort::sort_in_row_order;
use crate::{Cell, Changes, FxHashMap, Rect};

/// A copy of the cells in a rectangle, to compare a later generation with.
pub(crate) struct Baseline {
    rect: Rect,
    cells: BaselineCells,
}

enum BaselineCells {
    Tree(Box<Quadtree>),
    Bitmaps(BitmapPairs),
}

impl Baseline {
    pub fn new(cells: &dyn Cells, rect: Rect) -> Baseline {
        let cells = match cells.as_tree() {
            Some(tree) => BaselineCells::Tree(Box::new(tree.cropped(rect))),
            None => BaselineCells::Bitmaps(BitmapPairs::starting_with(cells, rect)),
        };
        Baseline { rect, cells }
    }

    pub fn population(&self) -> u128 {
        match &self.cells {
            BaselineCells::Tree(tree) => tree.population(),
            BaselineCells::Bitmaps(bitmaps) => bitmaps.population(Generation::Before).into(),
        }
    }

    /// The births and the deaths in the rectangle that lead to `later`.
    pub fn changes_to(self, later: &dyn Cells) -> Changes {
        let rect = self.rect;
        let mut born;
        let (mut bitmaps, later): (_, &dyn Cells) = match (self.cells, later.as_tree()) {
            (BaselineCells::Bitmaps(bitmaps), _) => (bitmaps, later),
            (BaselineCells::Tree(before), None) => {
                (BitmapPairs::starting_with(&*before, rect), later)
            }
            (BaselineCells::Tree(before), Some(after)) => {
                born = after.cropped(rect);
                let mut died = (*before).clone();
                died.edit_tree(Edit::Remove, &born);
                born.edit_tree(Edit::Remove, &before);
                (BitmapPairs::starting_with(&died, rect), &born)
            }
        };
        bitmaps.add(Generation::After, later, rect);
        bitmaps.into_changes()
    }
}

#[derive(Clone, Copy)]
enum Generation {
    Before,
    After,
}

const WIDTH_BITS: u32 = u64::BITS.ilog2();
/// A block is as tall as a bitmap, and so overlaps at most two rows of them.
const HEIGHT: usize = 32;
const HEIGHT_BITS: u32 = HEIGHT.ilog2();

/// 64×32 cells. Bit 0 of a row is its leftmost cell.
type WideBitmap = [u64; HEIGHT];

/// The column and the row of a bitmap in the lattice.
type LatticePosition = (i64, i64);

/// For each position that has a live cell in either [`Generation`], the bitmaps of both.
#[derive(Default)]
struct BitmapPairs {
    indices: FxHashMap<LatticePosition, usize>,
    positions: Vec<LatticePosition>,
    pairs: Vec<[WideBitmap; 2]>,
}

impl BitmapPairs {
    fn starting_with(before: &dyn Cells, rect: Rect) -> BitmapPairs {
        let mut bitmaps = BitmapPairs::default();
        bitmaps.add(Generation::Before, before, rect);
        bitmaps
    }

    fn add(&mut self, generation: Generation, cells: &dyn Cells, rect: Rect) {
        // A board's blocks hold one cell each, which is quicker to set by itself.
        if cells.as_board().is_some() {
            for (x, y) in cells.cells_in(rect) {
                let bitmap = self.bitmap_at(generation, (x >> WIDTH_BITS, y >> HEIGHT_BITS));
                bitmap[y as usize % HEIGHT] |= 1 << (x as u32 % u64::BITS);
            }
        } else {
            cells.any_block_in(rect, &mut |block| {
                self.add_block(generation, block);
                false
            });
        }
    }

    /// Shares out `block` among the up to four bitmaps that it overlaps.
    fn add_block(&mut self, generation: Generation, block: &Block) {
        let column = (block.left >> WIDTH_BITS) as i64;
        let row = (block.top >> HEIGHT_BITS) as i64;
        let (indent, top) = (block.left as u32 % u64::BITS, block.top as usize % HEIGHT);
        let (upper, lower) = block.rows.split_at(HEIGHT - top);
        for (rows, row, top) in [(upper, row, top), (lower, row + 1, 0)] {
            let columns = u128::from(rows.iter().fold(0, |all, bits| all | bits)) << indent;
            if columns as u64 != 0 {
                let bitmap = self.bitmap_at(generation, (column, row));
                for (word, &bits) in bitmap[top..].iter_mut().zip(rows) {
                    *word |= u64::from(bits) << indent;
                }
            }
            if columns >> u64::BITS != 0 {
                let bitmap = self.bitmap_at(generation, (column + 1, row));
                for (word, &bits) in bitmap[top..].iter_mut().zip(rows) {
                    *word |= u64::from(bits) >> (u64::BITS - indent);
                }
            }
        }
    }

    fn bitmap_at(&mut self, generation: Generation, position: LatticePosition) -> &mut WideBitmap {
        let index = *self.indices.entry(position).or_insert(self.pairs.len());
        if index == self.pairs.len() {
            self.positions.push(position);
            self.pairs.push([[0; HEIGHT]; 2]);
        }
        &mut self.pairs[index][generation as usize]
    }

    fn population(&self, generation: Generation) -> u64 {
        let mut population = 0;
        for pair in &self.pairs {
            for word in &pair[generation as usize] {
                population += u64::from(word.count_ones());
            }
        }
        population
    }

    fn into_changes(mut self) -> Changes {
        // From here on, `Before` holds only the deaths and `After` only the births.
        for [before, after] in &mut self.pairs {
            for (before, after) in before.iter_mut().zip(after) {
                (*before, *after) = (*before & !*after, *after & !*before);
            }
        }
        sort_in_row_order(&mut self.positions);
        Changes::new(self.list(Generation::After), self.list(Generation::Before))
    }

    /// The live cells in row order. `positions` must be in that order.
    fn list(&self, generation: Generation) -> Vec<Cell> {
        let mut cells = Vec::with_capacity(self.population(generation) as usize);
        let mut strip = Vec::new();
        for positions in self.positions.chunk_by(|a, b| a.1 == b.1) {
            strip.clear();
            for position in positions {
                let bitmap = &self.pairs[self.indices[position]][generation as usize];
                if *bitmap != [0; HEIGHT] {
                    strip.push((position.0 << WIDTH_BITS, bitmap));
                }
            }
            for row in 0..HEIGHT {
                let y = (positions[0].1 << HEIGHT_BITS) + row as i64;
                for &(left, bitmap) in &strip {
                    for x in set_bits(bitmap[row]) {
                        cells.push((left + x as i64, y));
                    }
                }
            }
        }
        cells
    }
}
