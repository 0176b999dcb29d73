//! Life 1.06: one `x y` pair for each live cell. Xlife's lists and pairs in brackets are read too.

use super::io::output::Output;
use super::io::text::{Text, split_tag};
use super::life105::{add_cell, list_origin, read_hash_line};
use super::raster::{Brackets, Item, starts_with_brackets};
use super::read::parsed::Parsed;
use super::write::document::Document;
use super::write::row_order::RunsInRowOrder;
use crate::Result;

pub(super) fn read(text: &mut Text<'_>, parsed: &mut Parsed) -> Result<()> {
    if starts_with_brackets(text) {
        return read_brackets(text, parsed);
    }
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

/// Reads pairs in brackets, such as `[(0, 1), (2, 3)]`.
fn read_brackets(text: &mut Text<'_>, parsed: &mut Parsed) -> Result<()> {
    let mut pair = Vec::new();
    Brackets::default().read(text, parsed, |line, item, parsed| {
        match (item, &pair[..]) {
            (Item::Value(word), [] | [_]) => pair.push(line.coordinate(word)?),
            (Item::RowEnd(_), &[x, y]) => {
                add_cell(line, (0, 0), (x, y), parsed)?;
                pair.clear();
            }
            (Item::Value(part) | Item::Row(part) | Item::RowEnd(part), _) => {
                return Err(line.error(part, "expected two integers, x and y"));
            }
        }
        Ok(())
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
