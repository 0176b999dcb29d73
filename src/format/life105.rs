//! Life 1.05: pictures of `.` and `*`, each placed by a `#P x y` line. It grew from Xlife's format,
//! whose sections may also be lists of coordinates (`#A`, `#R`), steps from cell to cell (`#D`) and RLE (`#M`).

use super::detect::alphabet::Alphabet;
use super::detect::headers::header_format;
use super::io::text::{Line, Text, is_pair, outside_plane, split_tag};
use super::raster::{Indent, RasterBuilder};
use super::read::parsed::Parsed;
use super::rle;
use super::xlife::{XlifeCommand, has_descriptions, is_inclusion, unsupported_xlife};
use crate::base::geometry::moved;
use crate::rule::widen;
use crate::{Cell, Result};

/// What the lines below the last command are.
enum Section {
    /// Pairs that are relative to this cell.
    List(Cell),
    /// Pairs that are each relative to the one before, starting from this cell.
    Steps(Cell),
    /// A picture away from (0, 0). A list is refused here, because programs disagree on whether the
    /// `#P` applies to it.
    Picture,
    Runs(Box<rle::Section>),
}

/// Whether `first`, the first line that is no comment, is a section's first line under `command`.
pub(super) fn starts_section(first: &str, command: Option<XlifeCommand>) -> bool {
    let is_picture = !first.is_empty() && first.chars().all(|c| ".*Oo".contains(c));
    match command {
        Some(XlifeCommand::Runs) => true,
        Some(XlifeCommand::Picture) => is_picture || is_pair(first),
        Some(XlifeCommand::Rule | XlifeCommand::List) => is_picture,
        None => false,
    }
}

pub(super) fn read(text: &mut Text<'_>, parsed: &mut Parsed) -> Result<()> {
    let (mut alphabet, mut indent) = (Alphabet::PLAINTEXT, Indent::default());
    let (mut raster, mut section) = (RasterBuilder::at((0, 0)), Section::List((0, 0)));
    // Below a `#Life` header, `#D` is a description.
    let mut has_header = false;
    let has_descriptions = has_descriptions(text.head(0)?);
    while let Some(line) = text.next_line()? {
        if line.text.starts_with('#') {
            let (tag, offset) = split_tag(line.text);
            let next = match XlifeCommand::in_file(line.text, has_descriptions) {
                Some(XlifeCommand::Picture) => {
                    let corner = cell_or_origin(line, offset)?;
                    raster = RasterBuilder::at(corner);
                    if corner == (0, 0) {
                        Section::List(corner)
                    } else {
                        Section::Picture
                    }
                }
                Some(XlifeCommand::List) if tag != Some('D') => {
                    Section::List(cell_or_origin(line, offset)?)
                }
                Some(XlifeCommand::List) if !has_header => {
                    Section::Steps(cell_or_origin(line, offset)?)
                }
                Some(XlifeCommand::Runs) => {
                    Section::Runs(Box::new(rle::Section::at(cell_or_origin(line, offset)?)))
                }
                _ if header_format(line.text).is_some() && !has_header => {
                    has_header = true;
                    Section::List((0, 0))
                }
                _ => {
                    read_hash_line(line, parsed)?;
                    continue;
                }
            };
            std::mem::replace(&mut section, next).finish(parsed)?;
            continue;
        }
        match &mut section {
            _ if line.text.is_empty() => {}
            Section::Runs(runs) => runs.read_line(line, parsed)?,
            Section::List(origin) if is_pair(line.text) => {
                add_cell(line, *origin, line.cell(line.text)?, parsed)?
            }
            Section::Steps(last) if is_pair(line.text) => {
                let cell = moved(*last, line.cell(line.text)?);
                *last = cell.ok_or_else(|| line.locate(line.text, outside_plane()))?;
                add_cell(line, (0, 0), *last, parsed)?;
            }
            _ if line
                .text
                .starts_with(|c: char| c == '-' || c.is_ascii_digit())
                && !is_pair(line.text) =>
            {
                _ = line.cell(line.text)?
            }
            _ => {
                raster.draw(line, line.text, &mut alphabet, parsed)?;
                raster.end_row(line, parsed)?;
                indent.check(line)?;
            }
        }
    }
    section.finish(parsed)
}

impl Section {
    fn finish(self, parsed: &mut Parsed) -> Result<()> {
        match self {
            Section::Runs(runs) => runs.finish(parsed),
            _ => Ok(()),
        }
    }
}

/// The origin of the coordinates that follow, if `line` is Xlife's `#A`, `#R` or `#R x y`.
pub(super) fn list_origin(line: Line<'_>) -> Result<Option<Cell>> {
    match (split_tag(line.text), XlifeCommand::of(line.text)) {
        ((Some('A' | 'R'), offset), Some(XlifeCommand::List)) => {
            cell_or_origin(line, offset).map(Some)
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
        (Some('T' | 'U'), rule) if XlifeCommand::of(line.text).is_some() => {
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
