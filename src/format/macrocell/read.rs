//! The lines of a macrocell file.

use super::numbered::Nodes;
use crate::cells::quadtree::{PICTURE_LEVEL, Part, Picture};
use crate::format::headers::MACROCELL;
use crate::format::parsed::{ALLOWANCE, Parsed};
use crate::format::text::{Line, Text, split_tag};
use crate::format::warning::WarningKind;
use crate::{Error, ErrorKind, Result};

pub fn read(text: &mut Text<'_>, parsed: &mut Parsed) -> Result<()> {
    let mut nodes = Nodes::new();
    let mut root_line = 1;
    while let Some(line) = text.next_line()? {
        let is_header = nodes.is_blank() && line.text.starts_with(MACROCELL);
        if let Some(frame) = line.text.strip_prefix("#FRAME") {
            // A timeline's `#FRAME i node` keeps an earlier generation, apart from the root.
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
            // The tree goes on to be the pattern, so it gets no allowance.
            parsed.check_memory(nodes.memory() + ALLOWANCE)?;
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

fn read_node(line: Line<'_>, nodes: &mut Nodes, parsed: &Parsed) -> Result<(u32, Part)> {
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
