//! Reading a tree without expanding it.

use std::sync::{MutexGuard, PoisonError};

use super::{LEAF_LEVEL, NodeId, Square, Tree};
use crate::engine::Block;
use crate::{Cell, FxHashMap, Rect};

/// Populations as bytes, which take less room than a `u128` with its alignment.
pub(super) type Known = FxHashMap<NodeId, [u8; 16]>;

/// Counts live cells, and remembers the counts until the next garbage collection.
pub(crate) struct Populations<'a> {
    tree: &'a Tree,
    known: MutexGuard<'a, Known>,
}

impl Populations<'_> {
    /// The live cells of `node`. Only a plane that is wholly alive has one more than this reports.
    pub fn of(&mut self, node: NodeId, level: u32) -> u128 {
        if node == NodeId::EMPTY {
            return 0;
        } else if level == LEAF_LEVEL {
            return self.tree.leaves.items[node.index()].population().into();
        } else if is_remembered(level)
            && let Some(&known) = self.known.get(&node)
        {
            return u128::from_ne_bytes(known);
        }
        let children = self
            .tree
            .children(node)
            .map(|child| self.of(child, level - 1));
        let population = children.into_iter().fold(0, u128::saturating_add);
        if is_remembered(level) {
            self.known.insert(node, population.to_ne_bytes());
        }
        population
    }
}

/// Counts are kept for every other level, which halves their memory and costs little time.
fn is_remembered(level: u32) -> bool {
    level.is_multiple_of(2)
}

impl Square {
    fn touches(&self, rect: Rect) -> bool {
        let ((left, top), (right, bottom)) = (rect.min(), rect.max());
        let crosses = |start: i128, first: i64, last: i64| {
            start <= last.into() && start + (1 << self.level) > first.into()
        };
        crosses(self.left, left, right) && crosses(self.top, top, bottom)
    }
}

impl Tree {
    pub fn populations(&self) -> Populations<'_> {
        let known = self
            .populations
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        Populations { tree: self, known }
    }

    pub fn population(&self) -> u128 {
        self.populations().of(self.root, self.level)
    }

    /// How many blocks the pattern expands to, or `u64::MAX` if it is more.
    pub fn count_blocks(&self) -> u64 {
        self.count_blocks_under(self.root, self.level, &mut FxHashMap::default())
    }

    fn count_blocks_under(
        &self,
        node: NodeId,
        level: u32,
        known: &mut FxHashMap<NodeId, u64>,
    ) -> u64 {
        if node == NodeId::EMPTY || level == LEAF_LEVEL + 1 {
            return (node != NodeId::EMPTY).into();
        } else if is_remembered(level)
            && let Some(&count) = known.get(&node)
        {
            return count;
        }
        let counts = self
            .children(node)
            .map(|child| self.count_blocks_under(child, level - 1, known));
        let count = counts.into_iter().fold(0, u64::saturating_add);
        if is_remembered(level) {
            known.insert(node, count);
        }
        count
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.blocks_in(Rect::new(cell, cell))
            .any(|block| !block.is_empty())
    }

    /// The rectangle around the live cells, if there are any and they all lie on the plane.
    pub fn bounds(&self) -> Option<Rect> {
        let root = self.root();
        let last = (1 << root.level) - 1;
        let left = root.left + self.gap([0, 2], [1, 3], |rows| columns(rows).trailing_zeros())?;
        let right =
            root.left + last - self.gap([1, 3], [0, 2], |rows| columns(rows).leading_zeros())?;
        let top = root.top + self.gap([0, 1], [2, 3], |rows| blank(rows.iter()))?;
        let bottom = root.top + last - self.gap([2, 3], [0, 1], |rows| blank(rows.iter().rev()))?;
        let cell = |x: i128, y: i128| x.try_into().ok().zip(y.try_into().ok());
        Some(Rect::new(cell(left, top)?, cell(right, bottom)?))
    }

    /// How far the nearest live cell is from one side of the root. `near` are the quarters along
    /// that side, `far` the others, and `in_leaf` answers for a leaf.
    fn gap(
        &self,
        near: [usize; 2],
        far: [usize; 2],
        in_leaf: fn(&[u16; 16]) -> u32,
    ) -> Option<i128> {
        let (mut nearest, mut gap) = (vec![self.root], 0);
        for level in (LEAF_LEVEL..self.level).rev() {
            let live_quarters = |side: [usize; 2]| -> Vec<NodeId> {
                let all = nearest
                    .iter()
                    .flat_map(|&node| side.map(|i| self.children(node)[i]));
                all.filter(|&child| child != NodeId::EMPTY).collect()
            };
            let mut children = live_quarters(near);
            if children.is_empty() {
                children = live_quarters(far);
                gap += 1 << level;
            }
            children.sort_unstable();
            children.dedup();
            nearest = children;
        }
        let in_leaves = nearest
            .iter()
            .map(|&leaf| in_leaf(&self.rows(leaf)))
            .min()?;
        Some(gap + i128::from(in_leaves))
    }

    /// The live cells inside `rect`, found lazily.
    pub fn blocks_in(&self, rect: Rect) -> impl Iterator<Item = Block> + '_ {
        let mut pending = vec![self.root()];
        std::iter::from_fn(move || {
            loop {
                let square = pending.pop()?;
                if square.node == NodeId::EMPTY || !square.touches(rect) {
                    continue;
                } else if square.level == LEAF_LEVEL + 1 {
                    return Some(self.block(square).clipped(rect));
                }
                pending.extend(self.quarters(square).into_iter().rev());
            }
        })
    }

    /// Every live cell, as rows of blocks from top to bottom, each from left to right.
    pub fn strips(&self) -> impl Iterator<Item = Vec<Block>> + '_ {
        let mut pending = vec![vec![self.root()]];
        std::iter::from_fn(move || {
            loop {
                let mut strip = pending.pop()?;
                strip.retain(|square| square.node != NodeId::EMPTY);
                match strip.first() {
                    None => continue,
                    Some(first) if first.level == LEAF_LEVEL + 1 => {
                        return Some(strip.into_iter().map(|square| self.block(square)).collect());
                    }
                    Some(_) => pending.extend([[2, 3], [0, 1]].map(|half| {
                        let squares = strip.iter().map(|&square| self.quarters(square));
                        squares
                            .flat_map(|quarters| half.map(|i| quarters[i]))
                            .collect()
                    })),
                }
            }
        })
    }

    /// The cells of a branch of four leaves.
    pub fn block(
        &self,
        Square {
            node, left, top, ..
        }: Square,
    ) -> Block {
        let leaves = self.children(node).map(|leaf| self.rows(leaf));
        let rows = std::array::from_fn(|y| {
            let (west, east) = (&leaves[y / 16 * 2], &leaves[y / 16 * 2 + 1]);
            u32::from(west[y % 16]) | u32::from(east[y % 16]) << 16
        });
        Block { left, top, rows }
    }
}

/// The columns of a leaf that hold a live cell.
fn columns(rows: &[u16; 16]) -> u16 {
    rows.iter().fold(0, |columns, row| columns | row)
}

/// How many rows come before the first with a live cell.
fn blank<'a>(rows: impl Iterator<Item = &'a u16>) -> u32 {
    rows.take_while(|&&row| row == 0).count() as u32
}
