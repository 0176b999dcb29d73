//! Life 1.05: pictures of `.` and `*`, each placed by a `#P x y` line. It grew from Xlife's format,
//! whose lists of coordinates may stand between the pictures.

use super::grid::{Alphabet, Canvas, Indent};
use super::headers::header_format;
use super::parsed::Parsed;
use super::text::{Line, Text, fields, is_integer, is_pair, split_tag};
use crate::rule::widen;
use crate::{Cell, Error, ErrorKind, Result};

pub(super) fn read(text: &mut Text<'_>, parsed: &mut Parsed) -> Result<()> {
    let (mut alphabet, mut indent) = (Alphabet::PLAINTEXT, Indent::default());
    let mut canvas = Canvas::at((0, 0));
    // Where coordinates count from. Programs disagree on those that follow a `#P`.
    let mut origin = Some((0, 0));
    while let Some(line) = text.next_line()? {
        if line.text.starts_with('#') {
            if let (Some('P'), position) = split_tag(line.text) {
                let corner = cell_or_origin(line, position)?;
                (canvas, origin) = (Canvas::at(corner), (corner == (0, 0)).then_some(corner));
            } else if let Some(start) = list_origin(line)? {
                origin = Some(start);
            } else {
                read_hash_line(line, parsed)?;
            }
        } else if let Some(origin) = origin.filter(|_| is_pair(line.text)) {
            add_cell(line, origin, line.cell(line.text)?, parsed)?;
        } else if !line.text.is_empty() {
            canvas.draw(line, line.text, &mut alphabet, parsed)?;
            canvas.end_row(line, parsed)?;
            indent.check(line)?;
        }
    }
    Ok(())
}

/// Where the coordinates below count from, if this is Xlife's `#A`, `#R` or `#R x y`.
pub(super) fn list_origin(line: Line<'_>) -> Result<Option<Cell>> {
    match split_tag(line.text) {
        (Some('A' | 'R'), rest) if rest.is_empty() || is_pair(rest) && !rest.contains(',') => {
            cell_or_origin(line, rest).map(Some)
        }
        _ => Ok(None),
    }
}

fn cell_or_origin(line: Line<'_>, part: &str) -> Result<Cell> {
    if part.is_empty() {
        return Ok((0, 0));
    }
    line.cell(part)
}

pub(super) fn add_cell(
    line: Line<'_>,
    origin: Cell,
    cell: Cell,
    parsed: &mut Parsed,
) -> Result<()> {
    let ((left, top), (x, y)) = (widen(origin), widen(cell));
    let added = parsed.add_bits(left + x, top + y, 1);
    added.map_err(|error| line.locate(line.text, error))
}

/// Reads the header, a rule or a comment, which are the same in Life 1.06.
pub(super) fn read_hash_line(line: Line<'_>, parsed: &mut Parsed) -> Result<()> {
    match split_tag(line.text) {
        (Some('N'), "") => parsed.set_rule(line, "B3/S23")?,
        (Some('R' | 'r'), rule) => parsed.set_rule(line, rule.trim_start())?,
        (Some('U'), rule) if fields(rule).count() == 1 => {
            parsed.set_rule(line, rule.trim_start())?
        }
        (Some('I'), rest) if is_inclusion(rest, 0) => return Err(xlife_blocks(line.number)),
        (Some('E'), "") => return Err(xlife_blocks(line.number)),
        (Some('D'), comment) => {
            parsed.add_labelled_comment(line, comment.strip_prefix(' ').unwrap_or(comment))
        }
        _ if header_format(line.text).is_some() => {}
        _ => parsed.add_hash_comment(line),
    }
    Ok(())
}

/// Whether what follows a `#I` is a name and then only numbers, at least `least` of them.
pub(super) fn is_inclusion(rest: &str, least: usize) -> bool {
    fields(rest).count() > least && fields(rest).skip(1).all(is_integer)
}

pub(super) fn xlife_blocks(line: u64) -> Error {
    let cause = "this Xlife file is put together from blocks or other files (#B, #I), which is \
                 not supported; have Xlife save it as one pattern";
    Error::new(ErrorKind::Unsupported, cause).at(line, 1)
}
