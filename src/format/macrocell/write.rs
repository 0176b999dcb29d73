//! Writes a quadtree node for node. Other holders of cells are first copied into a tree. If that
//! tree would exceed the memory budget, they are copied and written one quarter at a time, recursively.

use crate::base::budget::Halt;
use crate::cells::Cells;
use crate::cells::block::Edit;
use crate::cells::quadtree::{LEAF_LEVEL, Node, Picture, Quadtree};
use crate::format::detect::headers::MACROCELL_HEADER;
use crate::format::io::output::Output;
use crate::format::write::document::{Document, Prefixes};
use crate::{FxHashMap, Rect, Result};

const PREFIXES: Prefixes = Prefixes {
    // Golly's macrocell reader takes lines of 10,000 characters.
    max_text_bytes: 9_980,
    ..Prefixes::HASH
};

/// The peak memory per entry of the table of written pictures, which occurs while the table grows.
const BYTES_PER_PICTURE: usize = 48;

/// Growing the table cannot be cancelled, and takes 50 ms at this size.
const MAX_REMEMBERED_PICTURES: usize = 1 << 22;

pub fn write(document: &Document, out: &mut Output) -> Result<()> {
    writeln!(
        out,
        "{MACROCELL_HEADER} (sparse-life)\n#R {}",
        document.rule
    )?;
    if document.generation != 0 {
        writeln!(out, "#G {}", document.generation)?;
    }
    document.write_metadata(&PREFIXES, out)?;
    let mut writer = NodeWriter {
        out,
        count: 0,
        pictures: FxHashMap::default(),
    };
    match (document.cells.as_tree(), document.rect) {
        (Some(tree), _) => writer.write_subtree(tree, tree.root_node()),
        (None, Some(bounds)) => {
            writer.write_cells(document.cells, bounds, NodeArea::around(bounds), None)
        }
        (None, None) => Ok(0),
    }
    .map(drop)
}

/// The square of the plane that a node covers. Its side is 2^`level`.
#[derive(Clone, Copy)]
struct NodeArea {
    level: u32,
    left: i128,
    top: i128,
}

impl NodeArea {
    /// The smallest root that holds `bounds`. As in Golly, a root's south-east quarter starts at (0, 1).
    fn around(bounds: Rect) -> NodeArea {
        let root = |level: u32| {
            let half = 1 << (level - 1);
            let (left, top) = (-half, 1 - half);
            NodeArea { level, left, top }
        };
        let mut roots = (LEAF_LEVEL + 1..65).map(root);
        (roots.find(|root| root.within(bounds) == Some(bounds))).unwrap_or(root(65))
    }

    fn quarter(self, place: usize) -> NodeArea {
        let level = self.level - 1;
        NodeArea {
            level,
            left: self.left + (((place & 1) as i128) << level),
            top: self.top + (((place >> 1) as i128) << level),
        }
    }

    /// The part of `bounds` inside this square.
    fn within(self, bounds: Rect) -> Option<Rect> {
        let span = |start: i128, first: i64, last: i64| {
            let (first, last) = (
                start.max(first.into()),
                (start + (1 << self.level) - 1).min(last.into()),
            );
            (first <= last).then_some((first as i64, last as i64))
        };
        let (left, right) = span(self.left, bounds.min().0, bounds.max().0)?;
        let (top, bottom) = span(self.top, bounds.min().1, bounds.max().1)?;
        Some(Rect::new((left, top), (right, bottom)))
    }
}

/// Each method writes a node, unless it is empty or known to be written already, and returns the
/// node's number in the file. The empty node is number 0.
struct NodeWriter<'a, 'b, 'c> {
    out: &'a mut Output<'b, 'c>,
    /// How many nodes have been written.
    count: u32,
    /// The numbers of the 8×8 pictures that have been written.
    pictures: FxHashMap<Picture, u32>,
}

/// The file's numbers for one tree's branches and for its leaves, each by index in the tree. A node
/// that is not yet written has 0.
type NodeNumbers = [Vec<u32>; 2];

impl NodeWriter<'_, '_, '_> {
    /// Writes the cells in `square`, which is the root or lies in the root's quarter `side`.
    fn write_cells(
        &mut self,
        cells: &dyn Cells,
        bounds: Rect,
        square: NodeArea,
        side: Option<usize>,
    ) -> Result<u32> {
        let Some(rect) = square.within(bounds) else {
            return Ok(0);
        };
        let mut tree = Quadtree::new();
        let sent = if rect == bounds {
            cells.send_to(&mut tree, Edit::Add, self.out.budget)
        } else {
            cells.send_within(rect, &mut tree, Edit::Add, self.out.budget)
        };
        if matches!(sent, Err(Halt::OutOfMemory(_))) && square.level > LEAF_LEVEL + 1 {
            drop(tree);
            let mut numbers = [0; 4];
            for (place, number) in numbers.iter_mut().enumerate() {
                *number =
                    self.write_cells(cells, bounds, square.quarter(place), side.or(Some(place)))?;
            }
            return self.write_branch(square.level, numbers);
        }
        sent?;
        let Some(side) = side else {
            return self.write_subtree(&tree, tree.root_node());
        };
        // The new tree is centred on the origin, so its quarter `side` may be larger or smaller than
        // `square`. Descend from a larger one, or wrap a smaller one in parent nodes.
        let mut node = tree.root_node().quarters()[side];
        while node.level() > square.level {
            let quarters = node.quarters();
            node = *quarters
                .iter()
                .find(|quarter| !quarter.is_empty())
                .unwrap_or(&quarters[0]);
        }
        let mut number = self.write_subtree(&tree, node)?;
        for level in node.level()..square.level {
            let mut numbers = [0; 4];
            numbers[3 - side] = number;
            number = self.write_branch(level + 1, numbers)?;
        }
        Ok(number)
    }

    fn write_subtree(&mut self, tree: &Quadtree, node: Node) -> Result<u32> {
        // Zeroed pages take no memory until they are written to.
        self.write_node(node, &mut [vec![0; tree.len()], vec![0; tree.len()]])
    }

    fn write_node(&mut self, node: Node, written: &mut NodeNumbers) -> Result<u32> {
        let (is_leaf, index) = (node.level() == LEAF_LEVEL, node.index());
        let known = &mut written[usize::from(is_leaf)];
        if index >= known.len() {
            known.resize(index + 1, 0);
        }
        if node.is_empty() || known[index] != 0 {
            return Ok(known[index]);
        }
        let mut numbers = [0; 4];
        for (place, number) in numbers.iter_mut().enumerate() {
            *number = if is_leaf {
                let (rows, left, top) = (node.rows(), place % 2 * 8, place / 2 * 8);
                self.write_picture(std::array::from_fn(|y| (rows[top + y] >> left) as u8))?
            } else {
                self.write_node(node.quarters()[place], written)?
            };
        }
        let number = self.write_branch(node.level(), numbers)?;
        written[usize::from(is_leaf)][index] = number;
        Ok(number)
    }

    fn write_branch(&mut self, level: u32, numbers @ [nw, ne, sw, se]: [u32; 4]) -> Result<u32> {
        if numbers == [0; 4] {
            return Ok(0);
        }
        writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?;
        self.count += 1;
        Ok(self.count)
    }

    fn write_picture(&mut self, picture: Picture) -> Result<u32> {
        let Some(last_row) = picture.iter().rposition(|&row| row != 0) else {
            return Ok(0);
        };
        if let Some(&number) = self.pictures.get(&picture) {
            return Ok(number);
        }
        for row in &picture[..=last_row] {
            let cells: [u8; 8] =
                std::array::from_fn(|x| if row >> x & 1 != 0 { b'*' } else { b'.' });
            self.out.push(&cells[..8 - row.leading_zeros() as usize])?;
            self.out.push(b"$")?;
        }
        self.out.push(b"\n")?;
        self.count += 1;
        // Once the table is full, repeated pictures are written again. The file is larger but correct.
        if self.pictures.len()
            < (self.out.budget.memory / 2 / BYTES_PER_PICTURE).min(MAX_REMEMBERED_PICTURES)
        {
            self.pictures.insert(picture, self.count);
        }
        Ok(self.count)
    }
}
