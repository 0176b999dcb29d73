//! The suffixes of bounded grids, such as `:P30,20`, `:T30+5,20` and `:K30*,20`.

use super::cursor::Cursor;
use crate::Result;
use crate::rule::topology::{Edges, MAX_SIDE, Shift, Topology};

/// A width or a height, with the twist and the shift of the two edges that have that length.
#[derive(Clone, Copy)]
struct Side {
    length: u32,
    is_twisted: bool,
    /// Reduced modulo `length`, keeping its sign.
    shift: i32,
}

/// Reads what follows the colon. A single size stands for both sides.
pub(super) fn parse(cursor: &mut Cursor) -> Result<Topology> {
    let start = *cursor;
    let letter = cursor.next_if(|c| Some(c.to_ascii_uppercase()).filter(|&c| "PTKCS".contains(c)));
    let letter =
        letter.ok_or_else(|| start.invalid("expected a grid such as :T30,20 or :P30,20"))?;
    let across = side(cursor)?;
    let down = match cursor.eat_separator(",") {
        true => side(cursor)?,
        false => Side {
            length: across.length,
            is_twisted: false,
            shift: 0,
        },
    };
    topology(letter, across, down).map_err(|grid| cursor.unsupported(&format!("on {grid}")))
}

/// The grid that the letter and the sides describe, or else why there is none.
fn topology(letter: char, across: Side, down: Side) -> Result<Topology, &'static str> {
    let (width, height) = (across.length, down.length);
    let is_unbounded = width == 0 || height == 0;
    let shifted = match (across.shift, down.shift) {
        (0, 0) => None,
        (shift, 0) => Some((Edges::Horizontal, shift)),
        (0, shift) => Some((Edges::Vertical, shift)),
        _ => return Err("a grid with two shifted pairs of edges; at most one can be"),
    };
    match (letter, shifted) {
        ('K', _) if across.is_twisted && down.is_twisted => {
            Err("a Klein bottle with two twisted pairs of edges; that is a cross-surface (:C)")
        }
        ('P' | 'T' | 'C' | 'S', _) if across.is_twisted || down.is_twisted => {
            Err("a grid with twisted edges (*), which only a Klein bottle (:K) takes")
        }
        ('P' | 'C' | 'S', Some(_)) => {
            Err("a grid with shifted edges, which only a torus (:T) or Klein bottle (:K) takes")
        }
        ('P' | 'T', None) if (width, height) == (0, 0) => Ok(Topology::Infinite),
        ('P', None) => Ok(Topology::Plane { width, height }),
        ('T', None) => Ok(Topology::Torus { width, height }),
        _ if is_unbounded => {
            Err("a shifted or twisted grid with a side of 0; both must be bounded")
        }
        ('T', Some((edges, shift))) => {
            let shift = Shift::new(
                shift,
                if edges == Edges::Horizontal {
                    width
                } else {
                    height
                },
            );
            Ok(Topology::ShiftedTorus {
                width,
                height,
                edges,
                shift,
            })
        }
        ('K', _) => {
            let (twisted, length) = match across.is_twisted {
                true => (Edges::Horizontal, width),
                false => (Edges::Vertical, height),
            };
            if shifted.is_some_and(|(edges, _)| edges != twisted) {
                return Err("a Klein bottle whose shifted edges are not its twisted ones");
            }
            // As in Golly, any shift counts as 1 along an even side, and as none along an odd one.
            let is_shifted = shifted.is_some() && length % 2 == 0;
            Ok(Topology::KleinBottle {
                width,
                height,
                twisted,
                is_shifted,
            })
        }
        ('C', _) => Ok(Topology::CrossSurface { width, height }),
        _ if width == height => Ok(Topology::Sphere { side: width }),
        _ => Err("a sphere with two sizes; it has one, as in :S30"),
    }
}

fn side(cursor: &mut Cursor) -> Result<Side> {
    let length = number(cursor, "side")?;
    let is_twisted = cursor.eat("*");
    let sign = cursor.next_if(|c| match c {
        '+' => Some(1),
        '-' => Some(-1),
        _ => None,
    });
    let shift = match sign {
        Some(sign) => {
            let cells = number(cursor, "shift")?;
            sign * cells.checked_rem(length).unwrap_or(cells) as i32
        }
        None => 0,
    };
    Ok(Side {
        length,
        is_twisted,
        shift,
    })
}

fn number(cursor: &mut Cursor, meaning: &str) -> Result<u32> {
    let start = *cursor;
    match cursor.digits().parse::<u64>() {
        Ok(number) if number <= MAX_SIDE.into() => Ok(number as u32),
        _ => Err(start.invalid(&format!("expected a {meaning} from 0 to {MAX_SIDE}"))),
    }
}

pub(super) fn print(topology: Topology) -> String {
    let (width, height) = topology.sides();
    let marked = |letter: char, edges: Edges, mark: &str| match edges {
        Edges::Horizontal => format!(":{letter}{width}{mark},{height}"),
        Edges::Vertical => format!(":{letter}{width},{height}{mark}"),
    };
    match topology {
        Topology::Infinite => String::new(),
        Topology::Plane { .. } => format!(":P{width},{height}"),
        Topology::Torus { .. } => format!(":T{width},{height}"),
        Topology::ShiftedTorus { edges, shift, .. } => {
            marked('T', edges, &format!("{:+}", shift.written))
        }
        Topology::KleinBottle {
            twisted,
            is_shifted,
            ..
        } => marked('K', twisted, if is_shifted { "*+1" } else { "*" }),
        Topology::CrossSurface { .. } => format!(":C{width},{height}"),
        Topology::Sphere { side } => format!(":S{side}"),
    }
}
