//! Plaintext: a picture of `.` and `O`, with `!` before each comment.

use std::io::{self, Write};

use super::contents::Contents;
use super::detect::no_pattern;
use super::metadata::Prefixes;
use super::text::{Line, Text};
use super::{Metadata, Pattern};
use crate::{Rect, Result};

const PREFIXES: Prefixes = Prefixes {
    name: "!Name:",
    author: "!Author:",
    comment: "!",
};

pub(super) fn read(text: &mut Text<'_>, contents: &mut Contents) -> Result<()> {
    let mut rows = Rows::default();
    let (mut width, mut y) = (0, 0);
    let mut height = 0;
    while let Some(line) = text.next_line()? {
        if let Some(comment) = line.text.strip_prefix('!') {
            contents.add_labelled_comment(line, comment);
        } else if line.text.starts_with('#') {
            read_hash_line(line, contents)?;
        } else {
            if !line.text.is_empty() {
                rows.read(line, (0, y), contents)?;
                (width, height) = (width.max(line.text.len()), y + 1);
            }
            y += 1;
        }
    }
    if height == 0 {
        return Err(no_pattern());
    }
    contents.centre_on_grid((width as u128, height.unsigned_abs()));
    Ok(())
}

/// Keeps a comment in another format's style, but not what may be a row drawn with `#`.
fn read_hash_line(line: Line<'_>, contents: &mut Contents) -> Result<()> {
    if !line
        .text
        .contains(|c: char| c.is_alphanumeric() && !matches!(c, 'O' | 'o'))
    {
        return Err(line.unexpected(line.text, Rows::EXPECTED));
    }
    contents.add_hash_comment(line);
    Ok(())
}

/// Reads the rows of a picture, which Life 1.05 has too.
#[derive(Default)]
pub(super) struct Rows {
    indent: Option<usize>,
}

impl Rows {
    const EXPECTED: &str = "a row of . for dead cells and O or * for live ones";

    pub fn read(
        &mut self,
        line: Line<'_>,
        (left, y): (i128, i128),
        contents: &mut Contents,
    ) -> Result<()> {
        let is_cell = |byte| matches!(byte, b'.' | b'O' | b'*' | b'o');
        if let Some(offset) = line.text.bytes().position(|byte| !is_cell(byte)) {
            return Err(line.unexpected(&line.text[offset..], Rows::EXPECTED));
        }
        for (offset, cells) in (0..).step_by(64).zip(line.text.as_bytes().chunks(64)) {
            let bits = cells
                .iter()
                .rev()
                .fold(0, |bits, &cell| bits << 1 | u64::from(cell != b'.'));
            let added = contents.add_bits(left + offset as i128, y, bits);
            added.map_err(|error| line.locate(&line.text[offset..], error))?;
        }
        // The extra spaces might be an indent, or dead cells.
        if *self.indent.get_or_insert(line.indent()) != line.indent() {
            return Err(line.error(
                line.text,
                "the rows are indented unevenly; write dead cells as .",
            ));
        }
        Ok(())
    }
}

pub(super) fn write(
    pattern: &impl Pattern,
    metadata: &Metadata,
    out: &mut impl Write,
) -> io::Result<()> {
    metadata.write(&PREFIXES, out)?;
    // An empty board is one dead cell, since a file of only comments is an error.
    let bounds = pattern
        .cells()
        .bounds()
        .unwrap_or(Rect::new((0, 0), (0, 0)));
    let ((left, top), (_, bottom)) = (bounds.min(), bounds.max());
    let mut runs = pattern.cells().runs().peekable();
    let mut row = Vec::new();
    for y in top..=bottom {
        row.clear();
        row.resize(bounds.width() as usize, b'.');
        while let Some(run) = runs.next_if(|run| run.y == y) {
            row[run.first.abs_diff(left) as usize..=run.last.abs_diff(left) as usize].fill(b'O');
        }
        row.push(b'\n');
        out.write_all(&row)?;
    }
    Ok(())
}
