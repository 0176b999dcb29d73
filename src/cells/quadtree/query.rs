//! Reading a tree without expanding it: its cells, bounds and counts.

use std::sync::MutexGuard;

use super::node::{NodeId, map4};
use super::tree::{LEAF_LEVEL, Node, PopulationCache, Quadtree, Square};
use crate::base::geometry::Run;
use crate::base::memory::discard;
use crate::cells::block::Block;
use crate::{Cell, FxHashMap, Rect};

/// The most squares that are listed for one strip of rows. Such a list takes a few megabytes, and
/// there is one for each level.
const MAX_STRIP_SQUARES: usize = 1 << 14;

impl Quadtree {
    pub fn contains(&self, cell: Cell) -> bool {
        let root = self.root();
        let (x, y) = (
            i128::from(cell.0) - root.left,
            i128::from(cell.1) - root.top,
        );
        let leaf = (LEAF_LEVEL..root.level)
            .rev()
            .fold(root.node, |node, level| {
                self.children(node)[(x >> level & 1 | (y >> level & 1) << 1) as usize]
            });
        (x | y) >> root.level == 0 && self.rows(leaf)[(y & 15) as usize] >> (x & 15) & 1 != 0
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

    /// The distance from one side of the root to the nearest live cell. `near` are the two quarters
    /// along that side, `far` are the other two, and `in_leaf` gives the same distance within a
    /// leaf.
    fn gap(
        &self,
        near: [usize; 2],
        far: [usize; 2],
        in_leaf: fn(&[u16; 16]) -> u32,
    ) -> Option<i128> {
        let (mut nearest, mut gap) = (vec![self.root], 0);
        for level in (LEAF_LEVEL..self.level).rev() {
            let mut children = self.distinct_children(&nearest, near);
            if children.is_empty() {
                children = self.distinct_children(&nearest, far);
                gap += 1 << level;
            }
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
            let square = self.next_block_square(&mut pending, |square| square.touches(rect))?;
            Some(self.block(square).clipped(rect))
        })
    }

    /// Whether `test` holds for any block of the live cells that are inside both `square` and `rect`.
    pub fn any_block_under(
        &self,
        square: Square,
        rect: Rect,
        test: &mut dyn FnMut(&Block) -> bool,
    ) -> bool {
        if square.node == NodeId::EMPTY || !square.touches(rect) {
            return false;
        } else if square.level == LEAF_LEVEL + 1 {
            let block = self.block(square).clipped(rect);
            return !block.is_empty() && test(&block);
        }
        let quarters = self.quarters(square);
        (quarters.iter()).any(|&quarter| self.any_block_under(quarter, rect, test))
    }

    /// Continues a depth-first walk of the `pending` stack, up to the next 32×32 square with live cells.
    /// The walk skips every square that is not `wanted`, and visits those of one row from left to right.
    #[inline]
    fn next_block_square(
        &self,
        pending: &mut Vec<Square>,
        wanted: impl Fn(&Square) -> bool,
    ) -> Option<Square> {
        loop {
            let square = pending.pop()?;
            if square.node == NodeId::EMPTY || !wanted(&square) {
                continue;
            } else if square.level == LEAF_LEVEL + 1 {
                return Some(square);
            }
            let [nw, ne, sw, se] = self.quarters(square);
            pending.extend_from_slice(&[se, sw, ne, nw]);
        }
    }

    /// The maximal horizontal runs of live cells, in row order.
    pub fn runs(&self) -> impl Iterator<Item = Run> + '_ {
        Run::merge(
            self.strips()
                .flat_map(|(top, squares)| self.runs_in_strip(top, squares)),
        )
    }

    /// The runs in the 32 rows from `top`, which lie within `squares`. Runs that touch are not merged.
    fn runs_in_strip(&self, top: i128, squares: Vec<Square>) -> impl Iterator<Item = Run> + '_ {
        let is_listed = squares[0].level == LEAF_LEVEL + 1;
        let mut listed = is_listed
            .then(|| Block::runs(squares.iter().map(|&square| self.block(square)).collect()));
        // A strip that is too wide to list is walked once for each of its rows.
        let (mut rows, mut y) = (0..32, 0);
        let (mut pending, mut in_block) = (Vec::new(), None);
        std::iter::from_fn(move || {
            if let Some(runs) = &mut listed {
                return runs.next();
            }
            loop {
                if let Some(run) = in_block.as_mut().and_then(Iterator::next) {
                    return Some(run);
                }
                let holds_strip =
                    |square: &Square| (0..1 << square.level).contains(&(top - square.top));
                if let Some(square) = self.next_block_square(&mut pending, holds_strip) {
                    in_block = Some(self.block(square).runs_in_row(y));
                } else {
                    y = rows.next()?;
                    pending.extend(squares.iter().rev());
                }
            }
        })
    }

    /// For each strip of 32 rows that has live cells: its top row, and squares of one level that
    /// cover its cells, from left to right. The squares are 32×32, unless that would make too many
    /// to list.
    fn strips(&self) -> impl Iterator<Item = (i128, Vec<Square>)> + '_ {
        struct PendingStrip {
            top: i128,
            level: u32,
            squares: Vec<Square>,
            /// Empty until the strip is too wide to list. From then on `squares` are no longer
            /// split, and these distinct nodes of `level` show which halves of the strip have live
            /// cells.
            nodes: Vec<NodeId>,
        }
        let root = self.root();
        let squares = if root.node == NodeId::EMPTY {
            Vec::new()
        } else {
            vec![root]
        };
        let mut pending = vec![PendingStrip {
            top: root.top,
            level: root.level,
            squares,
            nodes: Vec::new(),
        }];
        std::iter::from_fn(move || {
            loop {
                let PendingStrip {
                    top,
                    level,
                    squares,
                    mut nodes,
                } = pending.pop()?;
                if squares.is_empty() {
                    continue;
                } else if level == LEAF_LEVEL + 1 {
                    return Some((top, squares));
                } else if squares.len() > MAX_STRIP_SQUARES && nodes.is_empty() {
                    nodes.extend(squares.iter().map(|square| square.node));
                }
                for (half, top) in [([2, 3], top + (1 << (level - 1))), ([0, 1], top)] {
                    let is_wide = !nodes.is_empty();
                    let nodes = self.distinct_children(&nodes, half);
                    let squares = if !is_wide {
                        self.live_quarters(&squares, half)
                    } else if nodes.is_empty() {
                        continue;
                    } else {
                        squares.clone()
                    };
                    pending.push(PendingStrip {
                        top,
                        level: level - 1,
                        squares,
                        nodes,
                    });
                }
            }
        })
    }

    /// The non-empty quarters of `squares` at two of the four `places`, in order.
    fn live_quarters(&self, squares: &[Square], places: [usize; 2]) -> Vec<Square> {
        let mut live = Vec::new();
        for &square in squares {
            let quarters = self.quarters(square);
            for &place in &places {
                if quarters[place].node != NodeId::EMPTY {
                    live.push(quarters[place]);
                }
            }
        }
        live
    }

    /// The distinct non-empty children of `nodes` at two of the four `places`.
    fn distinct_children(&self, nodes: &[NodeId], places: [usize; 2]) -> Vec<NodeId> {
        let mut children = Vec::new();
        for &node in nodes {
            let all = self.children(node);
            for &place in &places {
                if all[place] != NodeId::EMPTY {
                    children.push(all[place]);
                }
            }
        }
        children.sort_unstable();
        children.dedup();
        children
    }

    /// The cells of a branch of four leaves.
    pub fn block(
        &self,
        Square {
            node, left, top, ..
        }: Square,
    ) -> Block {
        let leaves = map4(self.children(node), |leaf| self.rows(leaf));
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

/// A cached value of this or more is not a population: it is this plus an index into the large
/// counts.
const FIRST_LARGE: u32 = 1 << 31;
/// Smaller counts of blocks are not cached. They are quick to recount, and scattered cells would
/// fill the cache with them.
const MIN_CACHED_BLOCKS: u64 = 8;

/// Counts live cells, and caches the count of each branch until the next garbage collection.
pub(crate) struct Populations<'a> {
    tree: &'a Quadtree,
    cache: MutexGuard<'a, PopulationCache>,
}

impl Populations<'_> {
    /// The population of `node`. It saturates at `u128::MAX`, which only a wholly live plane
    /// exceeds.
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
        match self.cache.small[node.index()] {
            0 => {}
            small @ ..FIRST_LARGE => return small.into(),
            large => return self.cache.large[(large - FIRST_LARGE) as usize],
        }
        let mut population = 0_u128;
        for &child in &self.tree.children(node) {
            population = population.saturating_add(self.count(child, level - 1));
        }
        let PopulationCache { small, large } = &mut *self.cache;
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
        let (mut cache, branches) = (self.population_cache(), self.branches.len());
        if cache.small.len() < branches {
            // Start a new cache. Fresh zeroed pages cost nothing until they are touched, whereas
            // copying the old cache would touch them all.
            discard(std::mem::take(&mut *cache).small);
            cache.small = vec![0; branches + branches / 2];
        }
        Populations { tree: self, cache }
    }

    pub fn population(&self) -> u128 {
        self.populations().of(self.root_node())
    }

    /// The number of blocks that the pattern expands to, saturating at `u64::MAX`.
    pub fn count_blocks(&self) -> u64 {
        self.count_blocks_under(self.root, self.level, &mut FxHashMap::default())
    }

    fn count_blocks_under(
        &self,
        node: NodeId,
        level: u32,
        cache: &mut FxHashMap<NodeId, u64>,
    ) -> u64 {
        // Caching only every other level halves the memory and costs little time.
        let is_cached = level.is_multiple_of(2) && level > LEAF_LEVEL + 2;
        if node == NodeId::EMPTY || level == LEAF_LEVEL + 1 {
            return (node != NodeId::EMPTY).into();
        } else if is_cached && let Some(&count) = cache.get(&node) {
            return count;
        }
        let mut count = 0_u64;
        for &child in &self.children(node) {
            count = count.saturating_add(self.count_blocks_under(child, level - 1, cache));
        }
        if is_cached && count >= MIN_CACHED_BLOCKS {
            cache.insert(node, count);
        }
        count
    }
}
