//! Counting a tree's cells and blocks, each distinct square once.

use std::sync::MutexGuard;

use super::node::NodeId;
use super::tree::{Counted, LEAF_LEVEL, Quadtree};
use super::walk::Node;
use crate::FxHashMap;
use crate::base::memory::discard;

/// A remembered count from this up is that much more than a place among the large counts.
const FIRST_LARGE: u32 = 1 << 31;
/// Fewer blocks are quick to count again, and scattered cells make a great many such squares.
const FEWEST_REMEMBERED_BLOCKS: u64 = 8;

/// Counts live cells, and remembers the counts until the next garbage collection.
pub(crate) struct Populations<'a> {
    tree: &'a Quadtree,
    known: MutexGuard<'a, Counted>,
}

impl Populations<'_> {
    /// The live cells of `node`. Only a plane that is wholly alive has one more than this reports.
    #[inline]
    pub fn of(&mut self, node: Node) -> u128 {
        self.count(node.id, node.level())
    }

    fn count(&mut self, node: NodeId, level: u32) -> u128 {
        if node == NodeId::EMPTY {
            return 0;
        } else if level == LEAF_LEVEL {
            return self.tree.cells_of(node).population().into();
        }
        match self.known.small[node.index()] {
            0 => {}
            small @ ..FIRST_LARGE => return small.into(),
            large => return self.known.large[(large - FIRST_LARGE) as usize],
        }
        let children = self
            .tree
            .children(node)
            .map(|child| self.count(child, level - 1));
        let population = children.into_iter().fold(0, u128::saturating_add);
        let Counted { small, large } = &mut *self.known;
        small[node.index()] = if population < FIRST_LARGE.into() {
            population as u32
        } else {
            large.push(population);
            FIRST_LARGE + (large.len() - 1) as u32
        };
        population
    }
}

impl Quadtree {
    pub fn populations(&self) -> Populations<'_> {
        let (mut known, branches) = (self.counted(), self.branches.len());
        if known.small.len() < branches {
            // New zeros cost nothing until they are touched, and copying would touch them all.
            discard(std::mem::take(&mut *known).small);
            known.small = vec![0; branches + branches / 2];
        }
        Populations { tree: self, known }
    }

    pub fn population(&self) -> u128 {
        self.populations().of(self.root_node())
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
        // Keeping every other level halves the memory and costs little time.
        let is_remembered = level.is_multiple_of(2) && level > LEAF_LEVEL + 2;
        if node == NodeId::EMPTY || level == LEAF_LEVEL + 1 {
            return (node != NodeId::EMPTY).into();
        } else if is_remembered && let Some(&count) = known.get(&node) {
            return count;
        }
        let counts = self
            .children(node)
            .map(|child| self.count_blocks_under(child, level - 1, known));
        let count = counts.into_iter().fold(0, u64::saturating_add);
        if is_remembered && count >= FEWEST_REMEMBERED_BLOCKS {
            known.insert(node, count);
        }
        count
    }
}
