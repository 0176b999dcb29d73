//! A lazy search of a tree for local features, which looks only once at equal squares that have none.

use super::node::NodeId;
use super::tree::{LEAF_LEVEL, Quadtree, Square};
use crate::{FxHashSet, Rect};

/// A node and the eight around it, in reading order.
type Surroundings = [NodeId; 9];

/// A depth-first walk over squares that together hold all the live cells of one tree.
pub(crate) struct TreeSearch {
    /// The level of the squares that are searched cell by cell.
    lowest: u32,
    pending: Vec<SearchStep>,
    /// The number of squares in which something has been found.
    hits: u64,
    /// The surroundings of the squares in which nothing was found.
    barren: FxHashSet<Surroundings>,
}

enum SearchStep {
    /// Search this square, which is the middle of its surroundings.
    Enter(Square, Surroundings),
    /// The square with these surroundings has been searched.
    Leave {
        nodes: Surroundings,
        hits_before: u64,
    },
}

impl TreeSearch {
    /// Starts a search for a feature that depends only on the cells within `reach` of it.
    pub fn new(tree: &Quadtree, reach: u128) -> TreeSearch {
        let mut nodes = [NodeId::EMPTY; 9];
        nodes[4] = tree.root;
        TreeSearch {
            lowest: reach.next_power_of_two().ilog2().max(LEAF_LEVEL + 2),
            pending: vec![SearchStep::Enter(tree.root(), nodes)],
            hits: 0,
            barren: FxHashSet::default(),
        }
    }

    /// Calls `finds` on further squares of `tree`, until it returns true or none is left. Once it
    /// has found nothing in a square, squares with the same surroundings are skipped.
    pub fn resume(&mut self, tree: &Quadtree, finds: &mut dyn FnMut(Rect) -> bool) {
        while let Some(step) = self.pending.pop() {
            let (square, nodes) = match step {
                SearchStep::Enter(square, nodes) => (square, nodes),
                SearchStep::Leave { nodes, hits_before } => {
                    if self.hits == hits_before {
                        self.barren.insert(nodes);
                    }
                    continue;
                }
            };
            if square.node == NodeId::EMPTY || self.barren.contains(&nodes) {
                continue;
            }
            let hits_before = self.hits;
            self.pending.push(SearchStep::Leave { nodes, hits_before });
            let (Square { left, top, .. }, last) = (square, (1 << square.level) - 1);
            if square.level > self.lowest {
                self.push_quarters(tree, square, nodes);
            } else if finds(Rect::clamped((left, top), (left + last, top + last))) {
                self.hits += 1;
                return;
            }
        }
    }

    fn push_quarters(&mut self, tree: &Quadtree, square: Square, nodes: Surroundings) {
        let child = |x: usize, y: usize| tree.children(nodes[y / 2 * 3 + x / 2])[y % 2 * 2 + x % 2];
        let quarters = tree.quarters(square);
        for place in (0..4).rev() {
            let mut around = [NodeId::EMPTY; 9];
            for (i, node) in around.iter_mut().enumerate() {
                *node = child(1 + place % 2 + i % 3, 1 + place / 2 + i / 3);
            }
            self.pending
                .push(SearchStep::Enter(quarters[place], around));
        }
    }
}
