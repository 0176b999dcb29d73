//! Life 1.06, which has one `x y` pair for each live cell, and home-made lists and tables like it.

use super::detect::alphabet::read_state;
use super::detect::headings::split_fields;
use super::detect::names::Name;
use super::detect::reading::{HashLines, Reading};
use super::io::output::Output;
use super::io::text::{
    Line, Text, fields, is_pair, is_separator, split_tag, whole_number, without_comment,
};
use super::life105::{add_cell, list_origin, read_hash_line};
use super::read::parsed::{Parsed, no_pattern};
use super::warning::WarningKind;
use super::write::document::Document;
use super::write::row_order::RunsInRowOrder;
use crate::{Cell, Result};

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

/// Whether the first of `rows` is a pair, and they are not a sheet of ones with empty dead cells. Pairs
/// with quotes or decimal points count only if they cannot be an array, or if their axes `are_named`.
pub(super) fn are_pairs(rows: &[Line], are_named: bool) -> bool {
    let has_gap =
        |row: &Line| split_fields(row.text.trim_end_matches(is_separator)).any(str::is_empty);
    let is_ones = |row: &Line| row.text.chars().all(|c| c == '1' || is_separator(c));
    let is_beyond_array =
        |row: &Line| loose_pair(*row).is_some_and(|(x, y)| !matches!((x, y), (0 | 1, 0 | 1)));
    rows.first().is_some_and(|&row| {
        is_pair(without_comment(row.text))
            || loose_pair(row).is_some() && (are_named || rows.iter().any(is_beyond_array))
    }) && !(rows.iter().all(is_ones) && rows.iter().any(has_gap))
}

/// The two whole numbers that `line` consists of, as in `3.0 4.0` or `"3","4"`.
fn loose_pair(line: Line) -> Option<Cell> {
    let mut numbers = fields(line.text).map(whole_number);
    let pair = (numbers.next()??, numbers.next()??);
    numbers.next().is_none().then_some(pair)
}

/// Reads pairs that have no header.
pub(super) fn read_pairs(
    text: &mut Text,
    reading: &mut Reading,
    parsed: &mut Parsed,
) -> Result<()> {
    let is_loose = (text.preview().next()).is_some_and(|first| !is_pair(first.text));
    let x_first = reading.take_order();
    // The last pair with its line, and the least coordinate before it.
    let (mut last, mut least) = (None, i64::MAX);
    reading.for_each_row(text, HashLines::AreComments, parsed, &mut |line, parsed| {
        if line.text.chars().all(is_separator) {
            return Ok(());
        }
        let loose = is_loose.then(|| loose_pair(line)).flatten();
        let (x, y) = loose.map_or_else(|| line.cell(without_comment(line.text)), Ok)?;
        if let Some((_, (x, y))) = last.replace((line.number, (x, y))) {
            least = least.min(x).min(y);
        }
        add_cell(line, (0, 0), x_first((x, y)), parsed)
    })?;
    if let Some((line, (x @ (-1 | 0), y))) = last
        && x == y
        && (x + 1..i64::MAX).contains(&least)
    {
        let cause = "this was read as a cell, but may only mark the end of the list";
        parsed.warn(WarningKind::Ambiguous, line, cause);
    }
    Ok(())
}

/// Reads a table whose headings say which columns are x, y and any state.
pub(super) fn read_table(
    text: &mut Text,
    reading: &mut Reading,
    parsed: &mut Parsed,
) -> Result<()> {
    let headings = reading.take_axes().ok_or_else(no_pattern)?;
    let (line, names) = (headings.line.unwrap_or(reading.start.line), headings.names);
    let is_unknown = |name: &Name| !matches!(name, Name::X | Name::Y | Name::State | Name::Index);
    if names.iter().any(is_unknown) {
        let cause = "the columns other than x, y and the state were ignored";
        parsed.warn(WarningKind::SkippedText, line, cause);
    }
    let mut rows_read = 0;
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
        let (mut cell, mut is_alive) = ((0, 0), true);
        for name in &names {
            let field = fields.next().unwrap_or(&line.text[line.text.len()..]);
            match name {
                Name::X => cell.0 = line.loose_coordinate(field)?,
                Name::Y => cell.1 = line.loose_coordinate(field)?,
                Name::State => is_alive = read_state(line, field)?,
                _ => {}
            }
        }
        match fields.find(|field| !field.is_empty()) {
            Some(extra) => Err(line.error(extra, "this column has no heading")),
            None if is_alive => add_cell(line, (0, 0), cell, parsed),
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
