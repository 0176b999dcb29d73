//! Copying a pattern from one tree to another: whole, cropped or moved. Each distinct square is
//! visited once, and no results come along.

use super::node::{NodeId, Quarters};
use super::tree::{LEAF_LEVEL, Quadtree, Square};
use crate::cells::block::{bits_between, transform_square};
use crate::rule::Isometry;
use crate::{FxHashMap, Rect, Transform};

impl Quadtree {
    /// The pattern of `source` among this tree's nodes, at the level that it has there.
    pub(super) fn import(&mut self, source: &Quadtree) -> NodeId {
        Copier::new(source, self, Transform::Identity).whole(source.root, source.level)
    }

    /// A tree with only the cells inside `rect`.
    pub fn cropped(&self, rect: Rect) -> Quadtree {
        let mut target = Quadtree::new();
        let root = Copier::new(self, &mut target, Transform::Identity).inside(
            self.root(),
            rect,
            &mut FxHashMap::default(),
        );
        target.replace_root(root, self.level);
        target
    }

    /// A tree with the image of the pattern.
    pub fn moved(&self, Isometry { transform, shift }: Isometry) -> Quadtree {
        // Nodes turn about the root's centre, (-1/2, 1/2), and not about the cell (0, 0). A shift
        // before the turn makes up the difference.
        let centre = transform.map((-1, 1));
        let after = (shift.0 + (centre.0 + 1) / 2, shift.1 + (centre.1 - 1) / 2);
        let (dx, dy) = transform.inverse().map(after);

        let distance = dx.unsigned_abs().max(dy.unsigned_abs());
        let level = self.level.max(u128::BITS - distance.leading_zeros() + 1) + 1;
        let (root, new_root) = (self.root(), Square::centred(NodeId::EMPTY, level));
        // Where the new root's corner lies before the shift, counted from the old root's.
        let corner = (new_root.left - dx - root.left, new_root.top - dy - root.top);
        let mut target = Quadtree::new();
        let mut copier = Copier::new(self, &mut target, transform);
        let root = copier.around_root(corner, level);
        target.replace_root(root, level);
        target
    }
}

struct Copier<'a> {
    source: &'a Quadtree,
    target: &'a mut Quadtree,
    /// What is done to each square, within its own bounds.
    transform: Transform,
    /// Which quarter of a square goes to each place.
    order: [usize; 4],
    /// The copies of whole branches and leaves, by their numbers. 0 stands for none yet.
    copies: [Vec<u32>; 2],
    /// The copies of the squares that straddle four nodes. A level has only one way to do that.
    straddling: FxHashMap<Quarters, NodeId>,
}

impl<'a> Copier<'a> {
    fn new(source: &'a Quadtree, target: &'a mut Quadtree, transform: Transform) -> Copier<'a> {
        let order = [(-1, -1), (1, -1), (-1, 1), (1, 1)].map(|place| {
            let (x, y) = transform.inverse().map(place);
            usize::from(x > 0) + 2 * usize::from(y > 0)
        });
        Copier {
            source,
            target,
            transform,
            order,
            copies: [source.branches.len(), source.leaves.len()].map(|len| vec![0; len]),
            straddling: FxHashMap::default(),
        }
    }

    fn leaf(&mut self, rows: [u16; 16]) -> NodeId {
        if self.transform == Transform::Identity {
            return self.target.leaf(rows);
        }
        let rows = transform_square(rows.map(u32::from), self.transform);
        self.target.leaf(rows.map(|row| row as u16))
    }

    fn join(&mut self, children: Quarters) -> NodeId {
        self.target.join(self.order.map(|place| children[place]))
    }

    #[inline]
    fn whole(&mut self, node: NodeId, level: u32) -> NodeId {
        let known = NodeId(self.copies[usize::from(node.is_leaf())][node.index()]);
        if known != NodeId::EMPTY || node == NodeId::EMPTY {
            return known;
        }
        self.whole_anew(node, level)
    }

    fn whole_anew(&mut self, node: NodeId, level: u32) -> NodeId {
        let copy = if level == LEAF_LEVEL {
            self.leaf(self.source.rows(node))
        } else {
            let children = self
                .source
                .children(node)
                .map(|child| self.whole(child, level - 1));
            self.join(children)
        };
        self.copies[usize::from(node.is_leaf())][node.index()] = copy.0;
        copy
    }

    /// A side of `rect` cuts all the squares of a level alike, so `known` only says which sides do.
    fn inside(
        &mut self,
        square: Square,
        rect: Rect,
        known: &mut FxHashMap<(NodeId, [bool; 4]), NodeId>,
    ) -> NodeId {
        let key = (square.node, square.overhangs(rect));
        if square.node == NodeId::EMPTY || !square.touches(rect) {
            return NodeId::EMPTY;
        } else if key.1 == [false; 4] {
            return self.whole(square.node, square.level);
        } else if square.level == LEAF_LEVEL {
            let columns = bits_between(square.left, rect.min().0, rect.max().0) as u16;
            let kept = bits_between(square.top, rect.min().1, rect.max().1);
            let rows = self.source.rows(square.node);
            return self.leaf(std::array::from_fn(|y| {
                rows[y] & (columns * (kept >> y & 1) as u16)
            }));
        } else if let Some(&copy) = known.get(&key) {
            return copy;
        }
        let children = self
            .source
            .quarters(square)
            .map(|quarter| self.inside(quarter, rect, known));
        let copy = self.join(children);
        known.insert(key, copy);
        copy
    }

    /// The square, at least as large as the source's root, that starts at `(x, y)` from its corner.
    fn around_root(&mut self, (x, y): (i128, i128), level: u32) -> NodeId {
        let (root, side) = (self.source.root(), 1_i128 << level);
        let misses = |start: i128| start >= 1 << root.level || start + side <= 0;
        if misses(x) || misses(y) {
            return NodeId::EMPTY;
        } else if level == root.level {
            let mut nodes = [NodeId::EMPTY; 4];
            nodes[usize::from(x < 0) + 2 * usize::from(y < 0)] = root.node;
            return self.straddle(nodes, (x & (side - 1), y & (side - 1)), level);
        }
        let half = side / 2;
        let children = [(x, y), (x + half, y), (x, y + half), (x + half, y + half)]
            .map(|corner| self.around_root(corner, level - 1));
        self.join(children)
    }

    /// The square that starts at `(x, y)` within the first of four nodes of its own size.
    fn straddle(&mut self, mut nodes: Quarters, (x, y): (i128, i128), level: u32) -> NodeId {
        // Nodes that the square does not reach must not tell equal squares apart.
        if x == 0 {
            (nodes[1], nodes[3]) = (NodeId::EMPTY, NodeId::EMPTY);
        }
        if y == 0 {
            (nodes[2], nodes[3]) = (NodeId::EMPTY, NodeId::EMPTY);
        }
        if nodes == [NodeId::EMPTY; 4] || (x, y) == (0, 0) {
            return self.whole(nodes[0], level);
        } else if level == LEAF_LEVEL {
            let [nw, ne, sw, se] = nodes.map(|leaf| self.source.rows(leaf));
            let row = |west: u16, east: u16| {
                ((u32::from(west) | u32::from(east) << 16) >> x as u32) as u16
            };
            let halves: [[u16; 16]; 2] = [(nw, ne), (sw, se)]
                .map(|(west, east)| std::array::from_fn(|i| row(west[i], east[i])));
            let rows = &halves.as_flattened()[y as usize..][..16];
            return self.leaf(std::array::from_fn(|i| rows[i]));
        } else if let Some(&copy) = self.straddling.get(&nodes) {
            return copy;
        }
        let [nw, ne, sw, se] = nodes.map(|node| self.source.children(node));
        let grid = [
            [nw[0], nw[1], ne[0], ne[1]],
            [nw[2], nw[3], ne[2], ne[3]],
            [sw[0], sw[1], se[0], se[1]],
            [sw[2], sw[3], se[2], se[3]],
        ];
        let half = 1 << (level - 1);
        let children = std::array::from_fn(|place| {
            let (column, row) = (
                usize::from(x >= half) + place % 2,
                usize::from(y >= half) + place / 2,
            );
            let (upper, lower) = (&grid[row][column..], &grid[row + 1][column..]);
            self.straddle(
                [upper[0], upper[1], lower[0], lower[1]],
                (x & (half - 1), y & (half - 1)),
                level - 1,
            )
        });
        let copy = self.join(children);
        self.straddling.insert(nodes, copy);
        copy
    }
}
