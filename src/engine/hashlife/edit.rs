//! Changing a tree's cells and the size of its root.

use super::{LEAF_LEVEL, NodeId, Square, Tree};
use crate::engine::{Block, Budget, Halt};
use crate::{Cell, Error, ErrorKind, Result};

/// The lowest level of a root that covers the whole `i64` plane, since it is not quite centred.
const PLANE_LEVEL: u32 = 65;

/// Cells for one leaf, which is `(x, y)` leaves from the one that starts at the root's centre.
#[derive(Clone, Copy)]
struct Patch {
    x: i64,
    y: i64,
    rows: [u16; 16],
}

impl Tree {
    /// Makes `node` the whole pattern, placed as [`Tree::root`] says. `level` is above a leaf's.
    ///
    /// Fails, and leaves the tree empty, if a live cell would lie off the `i64` plane.
    pub fn set_root(&mut self, node: NodeId, level: u32) -> Result<()> {
        self.replace_root(node, level);
        if self.level <= PLANE_LEVEL && (self.root == NodeId::EMPTY || self.bounds().is_some()) {
            return Ok(());
        }
        self.clear();
        let cause = "the pattern has live cells past the edge of the i64 plane";
        Err(Error::new(ErrorKind::OutsidePlane, cause))
    }

    /// Kills every cell, and keeps the known futures.
    pub fn clear(&mut self) {
        (self.root, self.level) = (NodeId::EMPTY, LEAF_LEVEL + 1);
    }

    /// Takes a new root, without its empty border.
    pub(super) fn replace_root(&mut self, node: NodeId, level: u32) {
        (self.root, self.level) = (node, level);
        while self.level > LEAF_LEVEL + 1 && self.has_empty_border() {
            self.root = self.centre(self.root, self.level);
            self.level -= 1;
        }
    }

    fn has_empty_border(&self) -> bool {
        let mut children = self.children(self.root).into_iter().enumerate();
        children.all(|(place, child)| {
            let mut grandchildren = self.children(child).into_iter().enumerate();
            grandchildren.all(|(inner, node)| inner == 3 - place || node == NodeId::EMPTY)
        })
    }

    /// The root with an empty border that brings it up to `level`.
    pub(super) fn root_at(&mut self, level: u32) -> NodeId {
        (self.level..level).fold(self.root, |root, _| {
            let children = self.children(root);
            let wider = std::array::from_fn(|place| {
                let mut grandchildren = [NodeId::EMPTY; 4];
                grandchildren[3 - place] = children[place];
                self.join(grandchildren)
            });
            self.join(wider)
        })
    }

    pub fn flip(&mut self, cell: Cell) {
        let mut patches: Vec<Patch> = patches(&Block::of_cell(cell)).collect();
        self.apply(&mut patches, |old, new| old ^ new);
    }

    /// Brings the live cells of `blocks` to life. It is fastest if they come in some spatial order.
    ///
    /// If it is halted, some of them have been added.
    pub fn paint(
        &mut self,
        mut blocks: impl Iterator<Item = Block>,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let mut batch = Vec::new();
        loop {
            batch.clear();
            for block in blocks.by_ref().take(2048) {
                batch.extend(patches(&block));
            }
            if batch.is_empty() {
                return Ok(());
            }
            self.apply(&mut batch, |old, new| old | new);
            self.trim_to(budget.memory);
            budget.check_memory(self.memory_kept)?;
            budget.poll()?;
        }
    }

    fn apply(&mut self, patches: &mut [Patch], combine: fn(u16, u16) -> u16) {
        let bits = |place: i64| i64::BITS - (place ^ place >> 63).leading_zeros();
        let widest = patches
            .iter()
            .map(|patch| bits(patch.x).max(bits(patch.y)))
            .max();
        let level = self.level.max(widest.unwrap_or(0) + LEAF_LEVEL + 1);
        (self.root, self.level) = (self.root_at(level), level);
        let root = self.patched(self.root(), patches, combine);
        self.replace_root(root, level);
    }

    fn patched(
        &mut self,
        square: Square,
        patches: &mut [Patch],
        combine: fn(u16, u16) -> u16,
    ) -> NodeId {
        if patches.is_empty() {
            return square.node;
        } else if square.level == LEAF_LEVEL {
            let rows = patches.iter().fold(self.rows(square.node), |rows, patch| {
                std::array::from_fn(|y| combine(rows[y], patch.rows[y]))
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
            .map(|(quarter, patches)| self.patched(quarter, patches, combine));
        self.join(children)
    }
}

/// Cuts a block along the borders of leaves.
fn patches(block: &Block) -> impl Iterator<Item = Patch> {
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
