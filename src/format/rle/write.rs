//! Writes RLE as Golly does: short lines of whole items, and no trailing dead cells.

use std::io::{self, Write};

use crate::format::metadata::Prefixes;
use crate::format::{Metadata, Pattern};

const LINE_LENGTH: usize = 70;

pub(in crate::format) fn write(
    pattern: &impl Pattern,
    metadata: &Metadata,
    out: &mut impl Write,
) -> io::Result<()> {
    let (rule, generation, bounds) = (
        pattern.rule(),
        pattern.generation(),
        pattern.cells().bounds(),
    );
    let (left, top) = bounds.map_or((0, 0), |bounds| bounds.min());
    // Golly looks for this on the first line only. Without it, a bounded rule would centre the cells.
    if generation != 0 {
        writeln!(out, "#CXRLE Pos={left},{top} Gen={generation}")?;
    } else if (left, top) != (0, 0) || rule.grid().is_some() {
        writeln!(out, "#CXRLE Pos={left},{top}")?;
    }
    metadata.write(&Prefixes::HASH, out)?;
    let (width, height) = bounds.map_or((0, 0), |bounds| (bounds.width(), bounds.height()));
    writeln!(out, "x = {width}, y = {height}, rule = {rule}")?;

    let mut items = Items { out, column: 0 };
    let (mut x, mut y) = (left, top);
    for run in pattern.cells().runs() {
        if run.y != y {
            items.write(run.y.abs_diff(y), b'$')?;
            (x, y) = (left, run.y);
        }
        items.write(run.first.abs_diff(x), b'b')?;
        items.write(run.last.abs_diff(run.first) + 1, b'o')?;
        x = run.last.saturating_add(1);
    }
    items.write(1, b'!')?;
    writeln!(out)
}

struct Items<'a, W> {
    out: &'a mut W,
    column: usize,
}

impl<W: Write> Items<'_, W> {
    fn write(&mut self, count: u64, letter: u8) -> io::Result<()> {
        let digits = match count {
            0 => return Ok(()),
            1 => 0,
            _ => count.ilog10() as usize + 1,
        };
        if self.column + digits + 1 > LINE_LENGTH {
            self.out.write_all(b"\n")?;
            self.column = 0;
        }
        self.column += digits + 1;
        match digits {
            0 => self.out.write_all(&[letter]),
            1 => self.out.write_all(&[b'0' + count as u8, letter]),
            _ => write!(self.out, "{count}{}", char::from(letter)),
        }
    }
}
