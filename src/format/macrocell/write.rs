//! Writes a quadtree node for node.

use std::io::{self, Write};

use super::HEADER;
use crate::budget::Budget;
use crate::format::metadata::Prefixes;
use crate::format::{Metadata, Pattern};
use crate::quadtree::{LEAF_LEVEL, Node, Picture};
use crate::{FxHashMap, Result};

pub(in crate::format) fn write(
    pattern: &impl Pattern,
    metadata: &Metadata,
    out: &mut impl Write,
) -> Result<()> {
    let tree = pattern
        .cells()
        .to_tree(&mut Budget::new(pattern.limits()))?;
    writeln!(out, "{HEADER} (sparse-life)\n#R {}", pattern.rule())?;
    if pattern.generation() != 0 {
        writeln!(out, "#G {}", pattern.generation())?;
    }
    metadata.write(&Prefixes::HASH, out)?;
    let mut writer = Writer {
        out,
        nodes: FxHashMap::default(),
        pictures: FxHashMap::default(),
    };
    writer.node(tree.root_node())?;
    Ok(())
}

/// Its methods write a square unless it has been written already, and return its number.
struct Writer<'a, W> {
    out: &'a mut W,
    nodes: FxHashMap<Node<'a>, u32>,
    pictures: FxHashMap<Picture, u32>,
}

impl<'a, W: Write> Writer<'a, W> {
    fn node(&mut self, node: Node<'a>) -> io::Result<u32> {
        let level = node.level();
        if node.is_empty() {
            return Ok(0);
        } else if let Some(&number) = self.nodes.get(&node) {
            return Ok(number);
        }
        let mut numbers = [0; 4];
        for (place, number) in numbers.iter_mut().enumerate() {
            *number = if level == LEAF_LEVEL {
                let (rows, left, top) = (node.rows(), place % 2 * 8, place / 2 * 8);
                self.picture(std::array::from_fn(|y| (rows[top + y] >> left) as u8))?
            } else {
                self.node(node.quarters()[place])?
            };
        }
        let [nw, ne, sw, se] = numbers;
        writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?;
        let number = self.next_number();
        self.nodes.insert(node, number);
        Ok(number)
    }

    fn picture(&mut self, picture: Picture) -> io::Result<u32> {
        let Some(last_row) = picture.iter().rposition(|&row| row != 0) else {
            return Ok(0);
        };
        if let Some(&number) = self.pictures.get(&picture) {
            return Ok(number);
        }
        for row in &picture[..=last_row] {
            let cells: [u8; 8] =
                std::array::from_fn(|x| if row >> x & 1 != 0 { b'*' } else { b'.' });
            self.out
                .write_all(&cells[..8 - row.leading_zeros() as usize])?;
            self.out.write_all(b"$")?;
        }
        self.out.write_all(b"\n")?;
        let number = self.next_number();
        self.pictures.insert(picture, number);
        Ok(number)
    }

    fn next_number(&self) -> u32 {
        (self.nodes.len() + self.pictures.len() + 1) as u32
    }
}
