//! Copying a pattern from one tree to another: whole, cropped or moved. Each distinct square is
//! visited once. Memoised results are not copied.

use super::node::{NodeId, Quarters, map4};
use super::tree::{LEAF_LEVEL, Quadtree, Square};
use crate::cells::block::{bits_between, transform_square};
use crate::rule::Isometry;
use crate::{FxHashMap, Rect, Transform};

impl Quadtree {
    /// Copies the root of `source` into this tree's stores. Returns the copy, which has the same
    /// level, and the number of distinct nodes with live cells in it.
    pub(super) fn import(&mut self, source: &Quadtree) -> (NodeId, u64) {
        let mut copier = Copier::new(source, self, Transform::Identity);
        (copier.whole(source.root, source.level), copier.copied)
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

    /// A tree with the pattern transformed and then shifted.
    pub fn moved(&self, Isometry { transform, shift }: Isometry) -> Quadtree {
        // Transforming nodes turns the pattern about the root's centre, (-1/2, 1/2), and not about
        // the cell (0, 0). The shift, which is applied before the transform, makes up the
        // difference.
        let centre = transform.map((-1, 1));
        let after = (shift.0 + (centre.0 + 1) / 2, shift.1 + (centre.1 - 1) / 2);
        let (dx, dy) = transform.inverse().map(after);

        let distance = dx.unsigned_abs().max(dy.unsigned_abs());
        let level = self.level.max(u128::BITS - distance.leading_zeros() + 1) + 1;
        let (root, new_root) = (self.root(), Square::centred(NodeId::EMPTY, level));
        // The new root's top-left corner before the shift, relative to the old root's.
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
    /// Applied to each copied square, within the square's own bounds.
    transform: Transform,
    /// For each quarter of a copy, the quarter of the original that it comes from.
    order: [usize; 4],
    /// The copies of whole branches and of whole leaves, by index. 0 means not copied yet.
    copies: [Vec<u32>; 2],
    /// The number of whole nodes that have been copied.
    copied: u64,
    /// The copies of squares that straddle four nodes. Within one level every such square has the
    /// same offset, so the four nodes are enough of a key.
    straddling: FxHashMap<Quarters, NodeId>,
}

impl<'a> Copier<'a> {
    fn new(source: &'a Quadtree, target: &'a mut Quadtree, transform: Transform) -> Copier<'a> {
        let order = map4([(-1, -1), (1, -1), (-1, 1), (1, 1)], |place| {
            let (x, y) = transform.inverse().map(place);
            usize::from(x > 0) + 2 * usize::from(y > 0)
        });
        Copier {
            source,
            target,
            transform,
            order,
            copies: [vec![0; source.branches.len()], vec![0; source.leaves.len()]],
            copied: 0,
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
        self.target.join(map4(self.order, |place| children[place]))
    }

    /// The copy of a whole node.
    #[inline]
    fn whole(&mut self, node: NodeId, level: u32) -> NodeId {
        let copy = NodeId(self.copies[usize::from(node.is_leaf())][node.index()]);
        if copy != NodeId::EMPTY || node == NodeId::EMPTY {
            return copy;
        }
        self.copy_uncached(node, level)
    }

    fn copy_uncached(&mut self, node: NodeId, level: u32) -> NodeId {
        let copy = if level == LEAF_LEVEL {
            self.leaf(self.source.rows(node))
        } else {
            let children = map4(self.source.children(node), |child| {
                self.whole(child, level - 1)
            });
            self.join(children)
        };
        self.copies[usize::from(node.is_leaf())][node.index()] = copy.0;
        self.copied += 1;
        copy
    }

    /// The copy of the part of `square` that is inside `rect`. A side of `rect` cuts all the
    /// squares of a level at the same offset, so the key of `cache` only needs to say which sides
    /// cut.
    fn inside(
        &mut self,
        square: Square,
        rect: Rect,
        cache: &mut FxHashMap<(NodeId, [bool; 4]), NodeId>,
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
        } else if let Some(&copy) = cache.get(&key) {
            return copy;
        }
        let children = map4(self.source.quarters(square), |quarter| {
            self.inside(quarter, rect, cache)
        });
        let copy = self.join(children);
        cache.insert(key, copy);
        copy
    }

    /// The copy of the square of `level` whose corner is at `(x, y)` from the corner of the
    /// source's root. `level` is at least the root's.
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
        let children = map4(
            [(x, y), (x + half, y), (x, y + half), (x + half, y + half)],
            |corner| self.around_root(corner, level - 1),
        );
        self.join(children)
    }

    /// The copy of the square of `level` whose corner is at `(x, y)` within the first of 2×2
    /// `nodes`, which are of the same level.
    fn straddle(&mut self, mut nodes: Quarters, (x, y): (i128, i128), level: u32) -> NodeId {
        // Blank the nodes that the square does not overlap, so that equal squares get equal keys.
        if x == 0 {
            (nodes[1], nodes[3]) = (NodeId::EMPTY, NodeId::EMPTY);
        }
        if y == 0 {
            (nodes[2], nodes[3]) = (NodeId::EMPTY, NodeId::EMPTY);
        }
        if nodes == [NodeId::EMPTY; 4] || (x, y) == (0, 0) {
            return self.whole(nodes[0], level);
        } else if level == LEAF_LEVEL {
            let [nw, ne, sw, se] = map4(nodes, |leaf| self.source.rows(leaf));
            let row = |west: u16, east: u16| {
                ((u32::from(west) | u32::from(east) << 16) >> x as u32) as u16
            };
            let (mut tall, mut rows) = ([0; 32], [0; 16]);
            for i in 0..16 {
                (tall[i], tall[i + 16]) = (row(nw[i], ne[i]), row(sw[i], se[i]));
            }
            rows.copy_from_slice(&tall[y as usize..][..16]);
            return self.leaf(rows);
        } else if let Some(&copy) = self.straddling.get(&nodes) {
            return copy;
        }
        let [nw, ne, sw, se] = map4(nodes, |node| self.source.children(node));
        let grandchildren = [
            [nw[0], nw[1], ne[0], ne[1]],
            [nw[2], nw[3], ne[2], ne[3]],
            [sw[0], sw[1], se[0], se[1]],
            [sw[2], sw[3], se[2], se[3]],
        ];
        let half = 1 << (level - 1);
        let children = map4([0, 1, 2, 3], |place: usize| {
            let (column, row) = (
                usize::from(x >= half) + place % 2,
                usize::from(y >= half) + place / 2,
            );
            let (upper, lower) = (
                &grandchildren[row][column..],
                &grandchildren[row + 1][column..],
            );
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
