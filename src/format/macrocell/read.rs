//! Reads a macrocell file, whose nodes go straight into a quadtree.

use crate::cells::quadtree::{PICTURE_LEVEL, Part, Picture, Quadtree};
use crate::format::detect::headers::MACROCELL_HEADER;
use crate::format::io::text::{Line, Text, split_tag};
use crate::format::read::parsed::{MEMORY_ALLOWANCE, Parsed};
use crate::format::warning::WarningKind;
use crate::{Error, ErrorKind, Result};

pub fn read(text: &mut Text<'_>, parsed: &mut Parsed) -> Result<()> {
    let mut nodes = NodeList::new();
    let mut root_line = 1;
    while let Some(line) = text.next_line()? {
        let is_header = nodes.is_blank() && line.text.starts_with(MACROCELL_HEADER);
        if let Some(frame) = line.text.strip_prefix("#FRAME") {
            // In Golly's timelines, `#FRAME i node` names the root of another generation. That node
            // is not under the last one, but is no sign of a truncated file.
            if let Some(Ok(number)) = frame.split_whitespace().nth(1).map(str::parse)
                && !frame.starts_with('S')
            {
                nodes.mark_used(number);
            }
        } else if line.text.starts_with('#') {
            read_hash_line(line, parsed)?;
        } else if !line.text.is_empty() && !is_header {
            let (level, square) = read_node(line, &mut nodes, parsed)?;
            nodes.push(level, square);
            // The tree becomes the pattern, so it must fit the cap itself, without the allowance.
            parsed.check_memory(nodes.memory() + MEMORY_ALLOWANCE)?;
            root_line = line.number;
        }
    }
    if nodes.has_unused() {
        let cause = "some nodes are not part of the last one, so the file may be cut short";
        parsed.warn(WarningKind::Truncated, root_line, cause);
    }
    parsed.tree = Some(nodes.into_tree().map_err(|error| error.at(root_line, 1))?);
    Ok(())
}

fn read_hash_line(line: Line<'_>, parsed: &mut Parsed) -> Result<()> {
    match split_tag(line.text) {
        (Some('R'), rule) => parsed.set_rule(line, rule.trim_start())?,
        (Some('G'), generation) => parsed.generation = line.generation(generation.trim_start())?,
        _ => parsed.add_hash_comment(line),
    }
    Ok(())
}

fn read_node(line: Line<'_>, nodes: &mut NodeList, parsed: &mut Parsed) -> Result<(u32, Part)> {
    if line.text.starts_with(['.', '*', '$']) {
        return Ok((PICTURE_LEVEL, Part::Small(read_picture(line)?)));
    }
    let [(level_word, level), parts @ ..] = read_numbers(line)?;
    let level = check_level(level, parsed).map_err(|error| line.locate(level_word, error))?;
    let mut quarters = [Part::EMPTY; 4];
    for (quarter, (word, number)) in quarters.iter_mut().zip(parts) {
        let value = match level {
            1 => parsed.is_alive(number).map(Part::of_cell),
            _ => nodes.child(number, level - 1),
        };
        *quarter = value.map_err(|error| line.locate(word, error))?;
    }
    Ok((level, nodes.join(level, quarters)))
}

fn check_level(level: u64, parsed: &Parsed) -> Result<u32> {
    let limit = parsed.limits.macrocell_depth();
    match u32::try_from(level) {
        Ok(0) => Err(Error::new(
            ErrorKind::Parse,
            "a node's level must be 1 or more",
        )),
        Ok(level) if level <= limit => Ok(level),
        _ => {
            let cause = format!("level {level} is deeper than the limit of {limit}");
            Err(Error::new(ErrorKind::LimitExceeded, cause))
        }
    }
}

/// The five numbers of a node, each with its text.
fn read_numbers(line: Line<'_>) -> Result<[(&str, u64); 5]> {
    let expected = |part| line.error(part, "expected a leaf of . * $, or a level and four nodes");
    let mut words = line.text.split_whitespace();
    let mut numbers = [("", 0); 5];
    for number in &mut numbers {
        let word = words.next().ok_or_else(|| expected(line.text))?;
        *number = (word, word.parse().map_err(|_| expected(word))?);
    }
    words
        .next()
        .map_or(Ok(numbers), |extra| Err(expected(extra)))
}

fn read_picture(line: Line<'_>) -> Result<Picture> {
    let mut rows = [0; 8];
    let (mut x, mut y) = (0, 0);
    for (offset, character) in line.text.char_indices() {
        let rest = &line.text[offset..];
        match character {
            '$' => (x, y) = (0, y + 1),
            '.' => x += 1,
            '*' if x < 8 && y < 8 => {
                rows[y] |= 1 << x;
                x += 1;
            }
            '*' => return Err(line.error(rest, "this cell is outside its 8×8 leaf")),
            _ => return Err(line.unexpected(rest, ". * or $")),
        }
    }
    Ok(rows)
}

struct NumberedNode {
    level: u32,
    square: Part,
    is_used: bool,
}

/// The nodes read so far, by number. Node 0 is the empty square of any level, and the last node
/// is the root.
struct NodeList {
    nodes: Vec<NumberedNode>,
    tree: Quadtree,
}

impl NodeList {
    fn new() -> NodeList {
        let empty = NumberedNode {
            level: PICTURE_LEVEL,
            square: Part::EMPTY,
            is_used: true,
        };
        NodeList {
            nodes: vec![empty],
            tree: Quadtree::new(),
        }
    }

    /// Whether no node has been read yet.
    fn is_blank(&self) -> bool {
        self.nodes.len() == 1
    }

    fn push(&mut self, level: u32, square: Part) {
        self.nodes.push(NumberedNode {
            level,
            square,
            is_used: false,
        });
    }

    fn memory(&self) -> usize {
        size_of_val(&self.nodes[..]) + self.tree.memory()
    }

    /// Marks node `number` as used, even if no other node refers to it.
    fn mark_used(&mut self, number: usize) {
        if let Some(node) = self.nodes.get_mut(number) {
            node.is_used = true;
        }
    }

    /// Marks node `number` as used and returns it. Fails unless it is empty or has this `level`.
    fn child(&mut self, number: u64, level: u32) -> Result<Part> {
        let cause = match usize::try_from(number)
            .ok()
            .and_then(|index| self.nodes.get_mut(index))
        {
            Some(node) if number == 0 || node.level == level => {
                node.is_used = true;
                return Ok(node.square);
            }
            Some(node) => format!(
                "node {number} is of level {}, where {level} is needed",
                node.level
            ),
            None => format!("node {number} is used before it is defined"),
        };
        Err(Error::new(ErrorKind::Parse, cause))
    }

    /// Whether a node other than the root has live cells but is never used.
    fn has_unused(&self) -> bool {
        self.nodes
            .iter()
            .rev()
            .skip(1)
            .any(|node| !node.is_used && !node.square.is_empty())
    }

    fn join(&mut self, level: u32, quarters: [Part; 4]) -> Part {
        self.tree.assemble(level, quarters)
    }

    /// Fails if a live cell is off the plane.
    fn into_tree(mut self) -> Result<Quadtree> {
        let NumberedNode { level, square, .. } = self.nodes[self.nodes.len() - 1];
        self.tree.set_pattern(level, square)?;
        Ok(self.tree)
    }
}
