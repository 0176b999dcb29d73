//! Comparing the cells of two patterns, in any two forms.
//!
//! Every comparison is a search of one pattern for a live cell that is alive, or dead, in the
//! other. It reads both where they are and stops at the first such cell, so it allocates nothing,
//! unless both patterns are large trees.

use super::block::Block;
use super::quadtree::CellState;
use super::transfer::Cells;
use crate::Rect;

/// Reading one block of a tree is taken to cost as much as this many lookups, which is about one
/// for each of its rows.
const LOOKUPS_PER_TREE_BLOCK: u64 = 32;

impl dyn Cells + '_ {
    pub fn is_empty(&self) -> bool {
        !self.any_block_in(Rect::PLANE, &mut |_| true)
    }

    /// Whether every live cell is alive in `other` too. If `other` is the smaller, a cell that it
    /// lacks must turn up early, so the time follows the smaller side.
    pub fn is_subset(&self, other: &dyn Cells) -> bool {
        !self.has_cell_that_is(CellState::Dead, other)
    }

    /// Whether no cell is alive in both. The search goes through the smaller side.
    pub fn is_disjoint(&self, other: &dyn Cells) -> bool {
        let size = |cells: &dyn Cells| match cells.as_tree() {
            Some(_) => u64::MAX,
            None => cells.count_blocks(),
        };
        let (small, large): (&dyn Cells, &dyn Cells) = match size(self) <= size(other) {
            true => (self, other),
            false => (other, self),
        };
        // A tree's size is unknown until it is walked. So walk it for as long as the other side
        // would take, in case the tree is the smaller after all.
        if large.as_tree().is_some() && small.as_tree().is_none() {
            let mut blocks_left = size(small) / LOOKUPS_PER_TREE_BLOCK;
            let was_stopped = blocks_left == 0
                || large.any_block_in(Rect::PLANE, &mut |block| {
                    blocks_left -= 1;
                    blocks_left == 0 || block.has_cell_that_is(CellState::Alive, small)
                });
            if blocks_left > 0 {
                return !was_stopped;
            }
        }
        !small.has_cell_that_is(CellState::Alive, large)
    }

    /// Whether some live cell has this `state` in `other`.
    fn has_cell_that_is(&self, state: CellState, other: &dyn Cells) -> bool {
        if let Some(board) = self.as_board() {
            return other.has_any_of(board, state);
        } else if let (Some(ours), Some(theirs)) = (self.as_tree(), other.as_tree()) {
            return ours.has_cell_that_is(state, theirs);
        }
        self.any_block_in(Rect::PLANE, &mut |block| {
            block.has_cell_that_is(state, other)
        })
    }
}

impl Block {
    /// Whether some live cell has this `state` in `other`.
    fn has_cell_that_is(&self, state: CellState, other: &dyn Cells) -> bool {
        if let Some(board) = other.as_board() {
            return self.cells().any(|cell| state.is(board.contains(cell)));
        }
        let mut unmatched = self.rows;
        if let Some(bounds) = self.bounds() {
            other.any_block_in(bounds, &mut |theirs| {
                // Both blocks hold a cell of `bounds`, so they are less than a side apart.
                let (right, down) = (
                    (theirs.left - self.left) as i32,
                    (theirs.top - self.top) as i32,
                );
                let skipped = |rows: i32| rows.max(0) as usize;
                let pairs = unmatched[skipped(down)..]
                    .iter_mut()
                    .zip(&theirs.rows[skipped(-down)..]);
                for (ours, &theirs) in pairs {
                    *ours &= !(theirs << right.max(0) >> (-right).max(0));
                }
                false
            });
        }
        match state {
            CellState::Alive => unmatched != self.rows,
            CellState::Dead => unmatched != [0; 32],
        }
    }
}
