//! Changing a tree's cells: by blocks, by whole trees, and from the bottom up as a macrocell file
//! lists them.

use super::node::{Leaf, NodeId, map4};
use super::tree::{LEAF_LEVEL, Quadtree, Square};
use crate::base::budget::Halt;
use crate::cells::block::{Block, Edit};
use crate::{Error, ErrorKind, FxHashMap, Result};

/// The cells of an edit that fall in one leaf. `(x, y)` is the leaf's position, counted in leaves
/// from the one that starts at the root's centre.
#[derive(Clone, Copy)]
struct LeafPatch {
    x: i64,
    y: i64,
    rows: [u16; 16],
}

impl Quadtree {
    /// Adds, removes or flips the live cells of `blocks`. This is fastest if the blocks lie close
    /// together. If the system refuses the memory, the cells stay as they were.
    pub fn edit_blocks(&mut self, edit: Edit, blocks: &[Block]) -> Result<(), Halt> {
        let mut patches = Vec::new();
        for block in blocks {
            cut_into_patches(block, &mut patches);
        }
        let bits = |place: i64| i64::BITS - (place ^ place >> 63).leading_zeros();
        let mut level = self.level;
        for patch in &patches {
            level = level.max(bits(patch.x).max(bits(patch.y)) + LEAF_LEVEL + 1);
        }
        // Widening the root adds five branches for each level, and narrowing it adds one.
        self.branches
            .try_reserve(5 * (level - self.level) as usize)?;
        let widened = Square::centred(self.root_at(level), level);
        let root = self.patched(widened, &mut patches, edit)?;
        self.branches.try_reserve(level as usize)?;
        self.replace_root(root, level);
        Ok(())
    }

    /// Adds, removes or flips the live cells of `other`. The time depends on the number of distinct
    /// squares in both trees, and not on their populations.
    pub fn edit_tree(&mut self, edit: Edit, other: &Quadtree) {
        let (imported, level) = (self.import(other).0, self.level.max(other.level));
        let (old, incoming) = (
            self.root_at(level),
            self.widened(imported, other.level..level),
        );
        let root = combine(
            self,
            edit,
            [old, incoming],
            level,
            &mut FxHashMap::default(),
        );
        let root = root.expect("a bare tree never halts");
        self.replace_root(root, level);
    }

    /// The node of `square` after applying `patches`, which all lie inside it.
    fn patched(
        &mut self,
        square: Square,
        patches: &mut [LeafPatch],
        edit: Edit,
    ) -> Result<NodeId, Halt> {
        if patches.is_empty() {
            return Ok(square.node);
        } else if square.level == LEAF_LEVEL {
            let rows = patches.iter().fold(self.rows(square.node), |rows, patch| {
                edited(rows, edit, patch.rows)
            });
            self.leaves.try_reserve(1)?;
            return Ok(self.leaf(rows));
        }
        let [nw, ne, sw, se] = self.quarters(square);
        let (middle_x, middle_y) = (
            (se.left >> LEAF_LEVEL) as i64,
            (se.top >> LEAF_LEVEL) as i64,
        );
        let (north, south) = partition(patches, |patch| patch.y < middle_y);
        let north = partition(north, |patch| patch.x < middle_x);
        let south = partition(south, |patch| patch.x < middle_x);
        let children = [
            self.patched(nw, north.0, edit)?,
            self.patched(ne, north.1, edit)?,
            self.patched(sw, south.0, edit)?,
            self.patched(se, south.1, edit)?,
        ];
        self.branches.try_reserve(1)?;
        Ok(self.join(children))
    }
}

/// Whatever holds the tree that [`combine`] adds nodes to. An engine uses this to apply its budget.
pub(crate) trait TreeOwner {
    fn tree(&mut self) -> &mut Quadtree;

    /// Called before each new pair of branches is combined, with the bytes that the cache may need.
    fn poll(&mut self, cache_bytes: usize) -> Result<(), Halt>;
}

impl TreeOwner for Quadtree {
    fn tree(&mut self) -> &mut Quadtree {
        self
    }

    fn poll(&mut self, _: usize) -> Result<(), Halt> {
        Ok(())
    }
}

/// The node `old` after the cells of `incoming` are added, removed or flipped. Both are nodes of one
/// `level` in the owner's tree. `cache` holds the pairs that have been combined so far.
pub(crate) fn combine(
    owner: &mut impl TreeOwner,
    edit: Edit,
    pair @ [old, incoming]: [NodeId; 2],
    level: u32,
    cache: &mut FxHashMap<[NodeId; 2], NodeId>,
) -> Result<NodeId, Halt> {
    let tree = owner.tree();
    if incoming == NodeId::EMPTY {
        return Ok(old);
    } else if old == NodeId::EMPTY {
        return Ok(if edit == Edit::Remove { old } else { incoming });
    } else if old == incoming {
        return Ok(if edit == Edit::Add {
            old
        } else {
            NodeId::EMPTY
        });
    } else if level == LEAF_LEVEL {
        let (Leaf(mut words), Leaf(others)) = (tree.cells_of(old), tree.cells_of(incoming));
        for i in 0..words.len() {
            words[i] = edit.apply(words[i], others[i]);
        }
        return Ok(NodeId::of_leaf(tree.leaves.intern(&Leaf(words))));
    } else if let Some(&node) = cache.get(&pair) {
        return Ok(node);
    }
    let (mut children, others) = (tree.children(old), tree.children(incoming));
    // A map holds two tables while it grows.
    owner.poll(2 * cache.allocation_size())?;
    for i in 0..4 {
        children[i] = combine(owner, edit, [children[i], others[i]], level - 1, cache)?;
    }
    let node = owner.tree().join(children);
    cache.insert(pair, node);
    Ok(node)
}

fn edited(old: [u16; 16], edit: Edit, incoming: [u16; 16]) -> [u16; 16] {
    std::array::from_fn(|y| edit.apply(old[y].into(), incoming[y].into()) as u16)
}

/// Cuts a block along the borders of leaves, and appends the parts that have live cells.
fn cut_into_patches(block: &Block, patches: &mut Vec<LeafPatch>) {
    let (first_x, first_y) = (block.left >> LEAF_LEVEL, (block.top - 1) >> LEAF_LEVEL);
    let (right, down) = ((block.left & 15) as u32, ((block.top - 1) & 15) as usize);
    let mut leaves = [[0; 16]; 9];
    for (y, &row) in (down..).zip(&block.rows) {
        for column in 0..3 {
            leaves[y / 16 * 3 + column][y % 16] = (u64::from(row) << right >> (16 * column)) as u16;
        }
    }
    for (i, &rows) in leaves.iter().enumerate() {
        if rows != [0; 16] {
            let (x, y) = (first_x as i64 + i as i64 % 3, first_y as i64 + i as i64 / 3);
            patches.push(LeafPatch { x, y, rows });
        }
    }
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

/// The lowest level at which a root covers the whole `i64` plane. Level 64 falls one row short,
/// because a root is centred one row below the plane's centre.
const PLANE_LEVEL: u32 = 65;

/// The level of an 8×8 picture. The side of a square is 2^level.
pub(crate) const PICTURE_LEVEL: u32 = 3;

/// 8×8 cells, as rows from the top. Bit 0 of a row is its leftmost cell.
pub(crate) type Picture = [u8; 8];

/// A square of any size, for building a tree from the bottom up.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    /// A square smaller than a leaf, in the top-left corner of the picture.
    Small(Picture),
    Large(NodeId),
}

impl Part {
    pub const EMPTY: Part = Part::Small([0; 8]);

    pub fn of_cell(alive: bool) -> Part {
        Part::Small([alive.into(), 0, 0, 0, 0, 0, 0, 0])
    }

    pub fn is_empty(self) -> bool {
        self.picture() == [0; 8] && self.id() == NodeId::EMPTY
    }

    fn picture(self) -> Picture {
        if let Part::Small(picture) = self {
            picture
        } else {
            [0; 8]
        }
    }

    fn id(self) -> NodeId {
        if let Part::Large(id) = self {
            id
        } else {
            NodeId::EMPTY
        }
    }
}

impl Quadtree {
    /// The square of this `level` with these north-west, north-east, south-west and south-east quarters.
    pub fn assemble(&mut self, level: u32, quarters: [Part; 4]) -> Part {
        if level > LEAF_LEVEL {
            return Part::Large(self.join(map4(quarters, Part::id)));
        }
        let half = 1 << (level - 1);
        let mut rows = [0_u16; 16];
        for (place, quarter) in quarters.into_iter().enumerate() {
            for (y, &row) in quarter.picture()[..half].iter().enumerate() {
                rows[place / 2 * half + y] |= u16::from(row) << (place % 2 * half);
            }
        }
        match level {
            LEAF_LEVEL => Part::Large(self.leaf(rows)),
            _ => Part::Small(std::array::from_fn(|y| rows[y] as u8)),
        }
    }

    /// Makes `square` the whole pattern, centred as a root is.
    ///
    /// Fails, and leaves the tree empty, if a live cell would lie off the `i64` plane.
    pub fn set_pattern(&mut self, level: u32, square: Part) -> Result<()> {
        if level > LEAF_LEVEL {
            self.replace_root(square.id(), level);
        } else {
            let root = self.surround(level, square);
            self.replace_root(root, LEAF_LEVEL + 1);
        }
        if self.level <= PLANE_LEVEL && (self.root == NodeId::EMPTY || self.bounds().is_some()) {
            return Ok(());
        }
        self.clear();
        let cause = "the pattern has live cells past the edge of the i64 plane";
        Err(Error::new(ErrorKind::OutsidePlane, cause))
    }

    /// A branch of four leaves with `square`, which is a leaf or smaller, at its centre.
    fn surround(&mut self, level: u32, square: Part) -> NodeId {
        let margin = 16 - (1 << (level - 1));
        let mut leaves = [[0; 16]; 4];
        for y in 0..16 {
            let row = match square {
                Part::Large(leaf) => u32::from(self.rows(leaf)[y]),
                Part::Small(picture) => picture.get(y).map_or(0, |&row| row.into()),
            };
            let (row, y) = (row << margin, y + margin);
            leaves[y / 16 * 2][y % 16] = row as u16;
            leaves[y / 16 * 2 + 1][y % 16] = (row >> 16) as u16;
        }
        let leaves = map4(leaves, |rows| self.leaf(rows));
        self.join(leaves)
    }
}
