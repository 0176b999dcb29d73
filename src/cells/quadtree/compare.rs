//! Comparing the cells of two trees, node against node.

use super::node::NodeId;
use super::tree::{LEAF_LEVEL, Quadtree};
use crate::FxHashMap;

/// The pairs of branches that are compared before any is cached, so that comparing small patterns
/// allocates nothing. They take a few microseconds.
const UNCACHED_PAIRS: u32 = 256;

/// Whether a cell is alive or dead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CellState {
    Alive,
    Dead,
}

impl CellState {
    /// Whether this is the state of a cell, given whether that cell `is_alive`.
    #[inline]
    pub fn is(self, is_alive: bool) -> bool {
        is_alive == (self == CellState::Alive)
    }
}

impl Quadtree {
    /// Whether some live cell has this `state` in `other`. The time depends on the number of
    /// distinct pairs of squares, and not on the populations.
    pub fn has_cell_that_is(&self, state: CellState, other: &Quadtree) -> bool {
        let mut search = PairSearch {
            trees: [self, other],
            state,
            uncached_left: UNCACHED_PAIRS,
            searched: FxHashMap::default(),
        };
        let (our_quarters, their_quarters) = (self.children(self.root), other.children(other.root));
        for quarter in 0..4 {
            // Both roots have the same centre, so a quarter of the smaller lies in the inner
            // corner of the same quarter of the larger.
            let (mut ours, mut theirs) = (our_quarters[quarter], their_quarters[quarter]);
            for _ in self.level..other.level {
                theirs = other.children(theirs)[3 - quarter];
            }
            for _ in other.level..self.level {
                let mut outer = self.children(ours);
                ours = std::mem::replace(&mut outer[3 - quarter], NodeId::EMPTY);
                if state == CellState::Dead && outer != [NodeId::EMPTY; 4] {
                    return true;
                }
            }
            if search.finds([ours, theirs], self.level.min(other.level) - 1) {
                return true;
            }
        }
        false
    }
}

/// A search for a live cell of the first tree that has `state` in the second.
struct PairSearch<'a> {
    trees: [&'a Quadtree; 2],
    state: CellState,
    uncached_left: u32,
    /// The pairs in which nothing was found. The values are unused: this is the type of the cache
    /// of [`combine`](super::combine), so that no other table is compiled.
    searched: FxHashMap<[NodeId; 2], NodeId>,
}

impl PairSearch<'_> {
    /// Searches a node of each tree, which have the same position and `level`.
    fn finds(&mut self, pair @ [ours, theirs]: [NodeId; 2], level: u32) -> bool {
        let [our_tree, their_tree] = self.trees;
        if ours == NodeId::EMPTY {
            return false;
        } else if theirs == NodeId::EMPTY {
            return self.state == CellState::Dead;
        } else if level == LEAF_LEVEL {
            let (ours, theirs) = (our_tree.cells_of(ours).0, their_tree.cells_of(theirs).0);
            let flip = if self.state == CellState::Dead {
                u32::MAX
            } else {
                0
            };
            return (0..ours.len()).any(|word| ours[word] & (theirs[word] ^ flip) != 0);
        } else if self.uncached_left > 0 {
            self.uncached_left -= 1;
        } else if self.searched.insert(pair, NodeId::EMPTY).is_some() {
            return false;
        }
        let (ours, theirs) = (our_tree.children(ours), their_tree.children(theirs));
        (0..4).any(|quarter| self.finds([ours[quarter], theirs[quarter]], level - 1))
    }
}
