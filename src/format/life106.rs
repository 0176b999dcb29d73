//! Life 1.06, which has one `x y` pair for each live cell, and home-made lists and tables like it.

use super::detect::alphabet::unquoted;
use super::detect::names::Name;
use super::detect::surroundings::{HashLines, Reading, split_fields};
use super::io::output::Output;
use super::io::text::{Line, Text, is_pair, is_separator, split_tag};
use super::life105::{add_cell, list_origin, read_hash_line};
use super::raster::{state, whole_number};
use super::read::parsed::{Parsed, no_pattern};
use super::warning::WarningKind;
use super::write::document::Document;
use super::write::row_order::RunsInRowOrder;
use crate::Result;

pub(super) fn read(text: &mut Text<'_>, parsed: &mut Parsed) -> Result<()> {
    let mut origin = (0, 0);
    while let Some(line) = text.next_line()? {
        if !line.text.starts_with('#') {
            if !line.text.is_empty() {
                add_cell(line, origin, line.cell(line.text)?, parsed)?;
            }
        } else if split_tag(line.text).0 == Some('P') {
            return Err(line.error(line.text, "Life 1.06 has no #P; its pairs are absolute"));
        } else if let Some(start) = list_origin(line)? {
            origin = start;
        } else {
            read_hash_line(line, parsed)?;
        }
    }
    Ok(())
}

/// Whether the first of `rows` is a pair, and they are not a sheet of ones with empty dead cells.
pub(super) fn are_pairs(rows: &[Line]) -> bool {
    let has_gap =
        |row: &Line| split_fields(row.text.trim_end_matches(is_separator)).any(str::is_empty);
    let is_ones = |row: &Line| row.text.chars().all(|c| c == '1' || is_separator(c));
    rows.first().is_some_and(|row| is_pair(row.text))
        && !(rows.iter().all(is_ones) && rows.iter().any(has_gap))
}

/// Reads pairs that have no header.
pub(super) fn read_pairs(
    text: &mut Text<'_>,
    reading: &mut Reading,
    parsed: &mut Parsed,
) -> Result<()> {
    reading.for_each_row(
        text,
        HashLines::AreComments,
        parsed,
        &mut |line, parsed| match line.text.chars().all(is_separator) {
            true => Ok(()),
            false => add_cell(line, (0, 0), line.cell(line.text)?, parsed),
        },
    )
}

/// Reads a table whose headings say which columns are x, y and any state.
pub(super) fn read_table(
    text: &mut Text<'_>,
    reading: &mut Reading,
    parsed: &mut Parsed,
) -> Result<()> {
    let headings = reading
        .start
        .headings
        .take()
        .filter(|headings| headings.name_axes())
        .ok_or_else(no_pattern)?;
    let (names, mut rows_read) = (&headings.names[..], 0);
    if names
        .iter()
        .any(|name| !matches!(name, Name::X | Name::Y | Name::State | Name::Index))
    {
        let cause = "the columns other than x, y and the state were ignored";
        parsed.warn(WarningKind::SkippedText, headings.line, cause);
    }
    reading.for_each_row(text, HashLines::AreComments, parsed, &mut |line, parsed| {
        if line.text.chars().all(is_separator) {
            return Ok(());
        }
        // The heading above the rows' numbers is empty, and so is lost between spaces or tabs.
        let row = split_fields(line.text);
        let has_number = || row.clone().next().and_then(whole_number) == Some(rows_read);
        let is_numbered = !line.text.contains([',', ';'])
            && row.clone().count() == names.len() + 1
            && has_number();
        let mut fields = row.skip(is_numbered.into());
        rows_read += 1;
        let (mut cell, mut is_alive) = ([0; 2], true);
        for &name in names {
            let field = fields.next().unwrap_or(&line.text[line.text.len()..]);
            if let Name::X | Name::Y = name {
                let number = whole_number(field)
                    .map_or_else(|| line.coordinate(unquoted(field).unwrap_or(field)), Ok);
                cell[usize::from(name == Name::Y)] = number?;
            } else if name == Name::State {
                let expected = || {
                    line.error(
                        field,
                        format!("the state \"{field:.30}\" is neither 0 nor 1"),
                    )
                };
                is_alive = state(field).ok_or_else(expected)?;
            }
        }
        match fields.find(|field| !field.is_empty()) {
            Some(extra) => Err(line.error(extra, "this column has no heading")),
            None if is_alive => add_cell(line, (0, 0), cell.into(), parsed),
            None => Ok(()),
        }
    })
}

pub(super) fn write(document: &Document, out: &mut Output) -> Result<()> {
    writeln!(out, "#Life 1.06")?;
    let mut runs = RunsInRowOrder::new(document.cells, out.budget);
    while let Some(run) = runs.next(out.budget)? {
        for x in run.first..=run.last {
            writeln!(out, "{x} {}", run.y)?;
        }
    }
    Ok(())
}
