//! Reading a tree without expanding it.

use super::node::NodeId;
use super::tree::{LEAF_LEVEL, Quadtree, Square};
use crate::base::geometry::Run;
use crate::cells::block::Block;
use crate::{Cell, Rect};

/// The most squares that a strip may list. That takes a few megabytes at each level.
const WIDEST_STRIP: usize = 1 << 14;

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
        let squares = self.descend(self.root(), LEAF_LEVEL + 1, move |square| {
            square.touches(rect)
        });
        squares.map(move |square| self.block(square).clipped(rect))
    }

    /// The live squares of one `level` under `top` that are `wanted`, as all above them must be.
    /// Those of one row come from left to right.
    fn descend(
        &self,
        top: Square,
        level: u32,
        wanted: impl Fn(&Square) -> bool,
    ) -> impl Iterator<Item = Square> {
        let mut pending = vec![top];
        std::iter::from_fn(move || {
            loop {
                let square = pending.pop()?;
                if square.node == NodeId::EMPTY || !wanted(&square) {
                    continue;
                } else if square.level == level {
                    return Some(square);
                }
                pending.extend(self.quarters(square).into_iter().rev());
            }
        })
    }

    /// The longest runs of live cells, in row order.
    pub fn runs(&self) -> impl Iterator<Item = Run> + '_ {
        let runs = self.strips().flat_map(move |(top, sources)| {
            let blocks = move |sources: &[Square]| {
                let holds_strip =
                    move |square: &Square| (0..1 << square.level).contains(&(top - square.top));
                let sources = Vec::from(sources).into_iter();
                let squares = sources
                    .flat_map(move |source| self.descend(source, LEAF_LEVEL + 1, holds_strip));
                squares.map(|square| self.block(square))
            };
            let is_listed = sources[0].level == LEAF_LEVEL + 1;
            let listed = is_listed
                .then(|| Block::runs(sources.iter().map(|&square| self.block(square)).collect()));
            // A strip that is too wide to list is walked once for each of its rows.
            let rows = (0..32).filter(move |_| !is_listed);
            let walked = rows
                .flat_map(move |y| blocks(&sources).flat_map(move |block| block.runs_in_row(y)));
            listed.into_iter().flatten().chain(walked)
        });
        Run::merge(runs)
    }

    /// The top of each strip of 32 rows that has live cells, and squares of one level that hold it.
    fn strips(&self) -> impl Iterator<Item = (i128, Vec<Square>)> + '_ {
        struct Strip {
            top: i128,
            level: u32,
            squares: Vec<Square>,
            /// Its distinct nodes, once it is too wide to list and `squares` have stayed behind.
            nodes: Vec<NodeId>,
        }
        let root = self.root();
        let squares = Vec::from_iter((root.node != NodeId::EMPTY).then_some(root));
        let mut pending = vec![Strip {
            top: root.top,
            level: root.level,
            squares,
            nodes: Vec::new(),
        }];
        std::iter::from_fn(move || {
            loop {
                let Strip {
                    top,
                    level,
                    squares,
                    mut nodes,
                } = pending.pop()?;
                if squares.is_empty() {
                    continue;
                } else if level == LEAF_LEVEL + 1 {
                    return Some((top, squares));
                } else if squares.len() > WIDEST_STRIP && nodes.is_empty() {
                    nodes.extend(squares.iter().map(|square| square.node));
                }
                for (half, top) in [([2, 3], top + (1 << (level - 1))), ([0, 1], top)] {
                    let is_wide = !nodes.is_empty();
                    let nodes = self.distinct_children(&nodes, half);
                    let squares = if !is_wide {
                        let quarters = squares.iter().map(|&square| self.quarters(square));
                        let halves = quarters.flat_map(|quarters| half.map(|i| quarters[i]));
                        halves
                            .filter(|square| square.node != NodeId::EMPTY)
                            .collect()
                    } else if nodes.is_empty() {
                        continue;
                    } else {
                        squares.clone()
                    };
                    pending.push(Strip {
                        top,
                        level: level - 1,
                        squares,
                        nodes,
                    });
                }
            }
        })
    }

    /// The live children of `nodes` at two `places`, each once.
    fn distinct_children(&self, nodes: &[NodeId], places: [usize; 2]) -> Vec<NodeId> {
        let all = nodes
            .iter()
            .flat_map(|&node| places.map(|i| self.children(node)[i]));
        let mut children: Vec<NodeId> = all.filter(|&child| child != NodeId::EMPTY).collect();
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
