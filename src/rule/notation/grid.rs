//! The suffixes `:Pw,h` and `:Tw,h` of bounded grids.

use super::cursor::Cursor;
use crate::Result;
use crate::rule::Topology;

/// Golly's limit.
const LONGEST_SIDE: u32 = 2_000_000_000;

const TWISTED_GRIDS: [(&str, &str); 3] = [
    ("K", "a Klein bottle"),
    ("C", "a cross-surface"),
    ("S", "a sphere"),
];

/// Reads what follows the colon. A single size stands for both sides.
pub(super) fn parse(cursor: &mut Cursor) -> Result<Topology> {
    if let Some((_, name)) = TWISTED_GRIDS.iter().find(|(letter, _)| cursor.sees(letter)) {
        return Err(refuse(cursor, &format!("{name}, a twisted grid")));
    }
    let is_torus = cursor.eat("T");
    if !is_torus && !cursor.eat("P") {
        return Err(cursor.invalid("expected a grid such as :T30,20 or :P30,20"));
    }
    let width = side(cursor)?;
    let height = if cursor.eat_separator(",") {
        side(cursor)?
    } else {
        width
    };
    Ok(match (width, height) {
        (0, 0) => Topology::Infinite,
        _ if is_torus => Topology::Torus { width, height },
        _ => Topology::Plane { width, height },
    })
}

fn side(cursor: &mut Cursor) -> Result<u32> {
    let start = *cursor;
    let size = cursor
        .digits()
        .parse()
        .ok()
        .filter(|&size| size <= LONGEST_SIDE);
    if cursor.sees("*") {
        return Err(refuse(cursor, "a twisted grid"));
    }
    if (cursor.eat("+") || cursor.eat("-")) && cursor.digits() != "0" {
        return Err(refuse(cursor, "a shifted grid"));
    }
    size.ok_or_else(|| start.invalid(&format!("expected a side from 0 to {LONGEST_SIDE}")))
}

fn refuse(cursor: &Cursor, grid: &str) -> crate::Error {
    cursor.unsupported(&format!(
        "on {grid}; only the plane (:P) and the plain torus (:T) are supported"
    ))
}

pub(super) fn print(topology: Topology) -> String {
    match topology {
        Topology::Infinite => String::new(),
        Topology::Plane { width, height } => format!(":P{width},{height}"),
        Topology::Torus { width, height } => format!(":T{width},{height}"),
    }
}
