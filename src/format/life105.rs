//! Life 1.05: pictures of `.` and `*`, each placed by a `#P x y` line. It grew from Xlife's format,
//! whose lists of coordinates may stand between the pictures.

use super::detect::alphabet::Alphabet;
use super::detect::headers::{header_format, is_inclusion, unsupported_xlife};
use super::io::text::{Line, Text, fields, is_pair, split_tag};
use super::raster::{Indent, RasterBuilder};
use super::read::parsed::Parsed;
use crate::rule::widen;
use crate::{Cell, Result};

pub(super) fn read(text: &mut Text<'_>, parsed: &mut Parsed) -> Result<()> {
    let (mut alphabet, mut indent) = (Alphabet::PLAINTEXT, Indent::default());
    let mut raster = RasterBuilder::at((0, 0));
    // The cell that listed coordinates are relative to. After a `#P` away from (0, 0) it is `None`
    // and a list is refused, because programs disagree on whether that `#P` applies to it.
    let mut origin = Some((0, 0));
    while let Some(line) = text.next_line()? {
        if line.text.starts_with('#') {
            if let (Some('P'), position) = split_tag(line.text) {
                let corner = cell_or_origin(line, position)?;
                (raster, origin) = (
                    RasterBuilder::at(corner),
                    (corner == (0, 0)).then_some(corner),
                );
            } else if let Some(start) = list_origin(line)? {
                origin = Some(start);
            } else {
                read_hash_line(line, parsed)?;
            }
        } else if let Some(origin) = origin.filter(|_| is_pair(line.text)) {
            add_cell(line, origin, line.cell(line.text)?, parsed)?;
        } else if !line.text.is_empty() {
            raster.draw(line, line.text, &mut alphabet, parsed)?;
            raster.end_row(line, parsed)?;
            indent.check(line)?;
        }
    }
    Ok(())
}

/// The origin of the coordinates that follow, if `line` is Xlife's `#A`, `#R` or `#R x y`.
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

/// Adds the live cell at the offset `cell` from `origin`.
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

/// Reads a `#` line with the header, a rule or a comment. Life 1.06 and apgcode files share these.
pub(super) fn read_hash_line(line: Line<'_>, parsed: &mut Parsed) -> Result<()> {
    match split_tag(line.text) {
        (Some('N'), "") => parsed.set_rule(line, "B3/S23")?,
        (Some('R' | 'r'), rule) => parsed.set_rule(line, rule.trim_start())?,
        (Some('U'), rule) if fields(rule).count() == 1 => {
            parsed.set_rule(line, rule.trim_start())?
        }
        (Some('I'), rest) if is_inclusion(rest, 0) => return Err(unsupported_xlife(line.number)),
        (Some('E'), "") => return Err(unsupported_xlife(line.number)),
        (Some('D'), comment) => {
            parsed.add_labelled_comment(line, comment.strip_prefix(' ').unwrap_or(comment))
        }
        _ if header_format(line.text).is_some() => {}
        _ => parsed.add_hash_comment(line),
    }
    Ok(())
}
