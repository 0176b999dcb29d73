//! Life 1.06: one `x y` pair for each live cell.

use std::io::{self, Write};

use super::Pattern;
use super::contents::{Contents, split_tag};
use super::life105::read_hash_line;
use super::text::Text;
use crate::Result;

pub(super) fn read(text: &mut Text<'_>, contents: &mut Contents) -> Result<()> {
    while let Some(line) = text.next_line()? {
        if line.text.starts_with('#') {
            if split_tag(line.text).0 == Some('P') {
                return Err(line.error(line.text, "Life 1.06 has no #P; its pairs are absolute"));
            }
            read_hash_line(line, contents)?;
        } else if !line.text.is_empty() {
            let (x, y) = line.cell(line.text)?;
            let added = contents.add_bits(x.into(), y.into(), 1);
            added.map_err(|error| line.locate(line.text, error))?;
        }
    }
    Ok(())
}

pub(super) fn write(pattern: &impl Pattern, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "#Life 1.06")?;
    for run in pattern.cells().runs() {
        for x in run.first..=run.last {
            writeln!(out, "{x} {}", run.y)?;
        }
    }
    Ok(())
}
