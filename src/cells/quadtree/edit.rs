//! Changing a tree's cells, by blocks and by whole trees.

use super::node::NodeId;
use super::tree::{LEAF_LEVEL, Quadtree, Square};
use crate::FxHashMap;
use crate::cells::block::{Block, Edit};

/// Cells for one leaf, which is `(x, y)` leaves from the one that starts at the root's centre.
#[derive(Clone, Copy)]
struct Patch {
    x: i64,
    y: i64,
    rows: [u16; 16],
}

impl Quadtree {
    /// Applies the live cells of `blocks`. It is fastest if they lie close together.
    pub fn edit_blocks(&mut self, edit: Edit, blocks: &[Block]) {
        let patches = &mut Vec::from_iter(blocks.iter().flat_map(patches))[..];
        let bits = |place: i64| i64::BITS - (place ^ place >> 63).leading_zeros();
        let widest = patches
            .iter()
            .map(|patch| bits(patch.x).max(bits(patch.y)))
            .max();
        let level = self.level.max(widest.unwrap_or(0) + LEAF_LEVEL + 1);
        (self.root, self.level) = (self.root_at(level), level);
        let root = self.patched(self.root(), patches, edit);
        self.replace_root(root, level);
    }

    /// Applies the pattern of `other`, in time that follows the distinct squares of both.
    pub fn edit_tree(&mut self, edit: Edit, other: &Quadtree) {
        let (imported, level) = (self.import(other), self.level.max(other.level));
        let (old, incoming) = (
            self.root_at(level),
            self.widened(imported, other.level..level),
        );
        let root = self.combined(edit, [old, incoming], level, &mut FxHashMap::default());
        self.replace_root(root, level);
    }

    fn combined(
        &mut self,
        edit: Edit,
        pair @ [old, incoming]: [NodeId; 2],
        level: u32,
        known: &mut FxHashMap<(NodeId, NodeId), NodeId>,
    ) -> NodeId {
        if incoming == NodeId::EMPTY {
            return old;
        } else if old == NodeId::EMPTY {
            return if edit == Edit::Remove { old } else { incoming };
        } else if old == incoming {
            return if edit == Edit::Add {
                old
            } else {
                NodeId::EMPTY
            };
        } else if level == LEAF_LEVEL {
            return self.leaf(edited(self.rows(old), edit, self.rows(incoming)));
        } else if let Some(&node) = known.get(&(old, incoming)) {
            return node;
        }
        let [olds, incomings] = pair.map(|node| self.children(node));
        let children =
            std::array::from_fn(|i| self.combined(edit, [olds[i], incomings[i]], level - 1, known));
        let node = self.join(children);
        known.insert((old, incoming), node);
        node
    }

    fn patched(&mut self, square: Square, patches: &mut [Patch], edit: Edit) -> NodeId {
        if patches.is_empty() {
            return square.node;
        } else if square.level == LEAF_LEVEL {
            let rows = patches.iter().fold(self.rows(square.node), |rows, patch| {
                edited(rows, edit, patch.rows)
            });
            return self.leaf(rows);
        }
        let [nw, ne, sw, se] = self.quarters(square);
        let (middle_x, middle_y) = (
            (se.left >> LEAF_LEVEL) as i64,
            (se.top >> LEAF_LEVEL) as i64,
        );
        let (north, south) = partition(patches, |patch| patch.y < middle_y);
        let north = partition(north, |patch| patch.x < middle_x);
        let south = partition(south, |patch| patch.x < middle_x);
        let children = [(nw, north.0), (ne, north.1), (sw, south.0), (se, south.1)]
            .map(|(quarter, patches)| self.patched(quarter, patches, edit));
        self.join(children)
    }
}

fn edited(old: [u16; 16], edit: Edit, incoming: [u16; 16]) -> [u16; 16] {
    std::array::from_fn(|y| edit.apply(old[y].into(), incoming[y].into()) as u16)
}

/// Cuts a block along the borders of leaves.
fn patches(block: &Block) -> impl Iterator<Item = Patch> + use<> {
    let (first_x, first_y) = (block.left >> LEAF_LEVEL, (block.top - 1) >> LEAF_LEVEL);
    let (right, down) = ((block.left & 15) as u32, ((block.top - 1) & 15) as usize);
    let mut leaves = [[0; 16]; 9];
    for (y, &row) in (down..).zip(&block.rows) {
        for column in 0..3 {
            leaves[y / 16 * 3 + column][y % 16] = (u64::from(row) << right >> (16 * column)) as u16;
        }
    }
    let live = (0..).zip(leaves).filter(|(_, rows)| *rows != [0; 16]);
    live.map(move |(i, rows)| Patch {
        x: first_x as i64 + i % 3,
        y: first_y as i64 + i / 3,
        rows,
    })
}

/// Splits `items` into those that pass `test` and the others.
fn partition<T>(items: &mut [T], test: impl Fn(&T) -> bool) -> (&mut [T], &mut [T]) {
    let mut passed = 0;
    for i in 0..items.len() {
        if test(&items[i]) {
            items.swap(passed, i);
            passed += 1;
        }
    }
    items.split_at_mut(passed)
}
