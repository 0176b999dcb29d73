//! Looking for something local in a pattern, without looking twice at equal surroundings.

use super::node::NodeId;
use super::tree::{LEAF_LEVEL, Quadtree, Square};
use crate::{FxHashSet, Rect};

/// A node and the eight around it, in reading order.
type Surroundings = [NodeId; 9];

impl Quadtree {
    /// Shows `finds` squares that together hold all the live cells. Its answer must depend only on
    /// the cells within `reach` of the square, since where it found nothing it is not asked again.
    pub fn search(&self, reach: u128, finds: &mut dyn FnMut(Rect) -> bool) {
        let mut nodes = [NodeId::EMPTY; 9];
        nodes[4] = self.root;
        let level = reach.next_power_of_two().ilog2().max(LEAF_LEVEL + 2);
        self.search_in(self.root(), nodes, level, finds, &mut FxHashSet::default());
    }

    fn search_in(
        &self,
        square: Square,
        nodes: Surroundings,
        lowest: u32,
        finds: &mut dyn FnMut(Rect) -> bool,
        barren: &mut FxHashSet<Surroundings>,
    ) -> bool {
        if square.node == NodeId::EMPTY || barren.contains(&nodes) {
            return false;
        }
        let found = if square.level <= lowest {
            let last = (1 << square.level) - 1;
            finds(Rect::clamped(
                (square.left, square.top),
                (square.left + last, square.top + last),
            ))
        } else {
            let child =
                |x: usize, y: usize| self.children(nodes[y / 2 * 3 + x / 2])[y % 2 * 2 + x % 2];
            let quarters = self.quarters(square).into_iter().enumerate();
            quarters.fold(false, |found, (place, quarter)| {
                let nodes =
                    std::array::from_fn(|i| child(1 + place % 2 + i % 3, 1 + place / 2 + i / 3));
                found | self.search_in(quarter, nodes, lowest, finds, barren)
            })
        };
        if !found {
            barren.insert(nodes);
        }
        found
    }
}
