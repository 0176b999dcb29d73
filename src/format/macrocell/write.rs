//! Writes a quadtree node for node. A pattern in another form becomes a tree first, in as many
//! parts as the memory cap needs.

use crate::base::budget::Halt;
use crate::cells::Cells;
use crate::cells::block::Edit;
use crate::cells::quadtree::{LEAF_LEVEL, Node, Picture, Quadtree};
use crate::format::document::Document;
use crate::format::headers::MACROCELL;
use crate::format::metadata::Prefixes;
use crate::format::output::Output;
use crate::{FxHashMap, Rect, Result};

const PREFIXES: Prefixes = Prefixes {
    // Golly's macrocell reader takes lines of 10,000 characters.
    longest: 9_980,
    ..Prefixes::HASH
};

/// The most that the table of pictures takes for each, as it grows.
const BYTES_PER_PICTURE: usize = 48;

pub fn write(document: &Document, out: &mut Output) -> Result<()> {
    writeln!(out, "{MACROCELL} (sparse-life)\n#R {}", document.rule)?;
    if document.generation != 0 {
        writeln!(out, "#G {}", document.generation)?;
    }
    document.metadata.write(&PREFIXES, out)?;
    let mut writer = Writer {
        out,
        count: 0,
        pictures: FxHashMap::default(),
    };
    match (document.cells.as_tree(), document.rect) {
        (Some(tree), _) => writer.subtree(tree, tree.root_node()),
        (None, Some(bounds)) => writer.part(document.cells, bounds, Square::around(bounds), None),
        (None, None) => Ok(0),
    }
    .map(drop)
}

/// The place of a node.
#[derive(Clone, Copy)]
struct Square {
    level: u32,
    left: i128,
    top: i128,
}

impl Square {
    /// The smallest root that holds `bounds`. Its south-east quarter starts at (0, 1).
    fn around(bounds: Rect) -> Square {
        let root = |level: u32| {
            let half = 1 << (level - 1);
            let (left, top) = (-half, 1 - half);
            Square { level, left, top }
        };
        let mut roots = (LEAF_LEVEL + 1..65).map(root);
        (roots.find(|root| root.within(bounds) == Some(bounds))).unwrap_or(root(65))
    }

    fn quarter(self, place: usize) -> Square {
        let level = self.level - 1;
        Square {
            level,
            left: self.left + (((place & 1) as i128) << level),
            top: self.top + (((place >> 1) as i128) << level),
        }
    }

    /// The part of `bounds` that it covers.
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

/// Its methods write a square unless it has been written already, and return its number.
struct Writer<'a, 'b, 'c> {
    out: &'a mut Output<'b, 'c>,
    count: u32,
    pictures: FxHashMap<Picture, u32>,
}

/// The numbers of one tree's leaves and branches, by their index, with 0 for those not yet written.
type Numbers = [Vec<u32>; 2];

impl Writer<'_, '_, '_> {
    /// Writes the cells in `square`, which is the root or lies in the root's quarter `side`.
    fn part(
        &mut self,
        cells: &dyn Cells,
        bounds: Rect,
        square: Square,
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
                *number = self.part(cells, bounds, square.quarter(place), side.or(Some(place)))?;
            }
            return self.branch(square.level, numbers);
        }
        sent?;
        let Some(side) = side else {
            return self.subtree(&tree, tree.root_node());
        };
        // The tree's root is centred, and is only as large as these cells need.
        let mut node = tree.root_node().quarters()[side];
        while node.level() > square.level {
            let quarters = node.quarters();
            node = quarters
                .into_iter()
                .find(|quarter| !quarter.is_empty())
                .unwrap_or(quarters[0]);
        }
        let mut number = self.subtree(&tree, node)?;
        for level in node.level() + 1..=square.level {
            let mut numbers = [0; 4];
            numbers[3 - side] = number;
            number = self.branch(level, numbers)?;
        }
        Ok(number)
    }

    fn subtree(&mut self, tree: &Quadtree, node: Node) -> Result<u32> {
        // Zeroed pages take no memory until they are written to.
        self.node(node, &mut [(); 2].map(|()| vec![0; tree.len()]))
    }

    fn node(&mut self, node: Node, written: &mut Numbers) -> Result<u32> {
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
                self.picture(std::array::from_fn(|y| (rows[top + y] >> left) as u8))?
            } else {
                self.node(node.quarters()[place], written)?
            };
        }
        let number = self.branch(node.level(), numbers)?;
        written[usize::from(is_leaf)][index] = number;
        Ok(number)
    }

    fn branch(&mut self, level: u32, numbers @ [nw, ne, sw, se]: [u32; 4]) -> Result<u32> {
        if numbers == [0; 4] {
            return Ok(0);
        }
        writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?;
        self.count += 1;
        Ok(self.count)
    }

    fn picture(&mut self, picture: Picture) -> Result<u32> {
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
        // A picture that is not remembered is only written again. The table's growth cannot be
        // stopped, and takes 50 ms at the larger bound.
        if self.pictures.len() < (self.out.budget.memory / 2 / BYTES_PER_PICTURE).min(1 << 22) {
            self.pictures.insert(picture, self.count);
        }
        Ok(self.count)
    }
}
