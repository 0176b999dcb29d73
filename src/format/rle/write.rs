//! Writes RLE as Golly does: short lines of whole items, and no trailing dead cells.

use crate::Result;
use crate::format::document::Document;
use crate::format::metadata::Prefixes;
use crate::format::output::Output;
use crate::format::row_order::for_each_run;

const LINE_LENGTH: usize = 70;

pub fn write(document: &Document, out: &mut Output) -> Result<()> {
    let Document {
        rule,
        generation,
        rect: bounds,
        ..
    } = *document;
    let (left, top) = bounds.map_or((0, 0), |bounds| bounds.min());
    // Golly looks for this on the first line only. Without it, a bounded rule would centre the cells.
    if generation != 0 {
        writeln!(out, "#CXRLE Pos={left},{top} Gen={generation}")?;
    } else if (left, top) != (0, 0) || rule.grid().is_some() {
        writeln!(out, "#CXRLE Pos={left},{top}")?;
    }
    document.metadata.write(&Prefixes::HASH, out)?;
    let (width, height) = bounds.map_or((0, 0), |bounds| (bounds.width(), bounds.height()));
    writeln!(out, "x = {width}, y = {height}, rule = {rule}")?;

    let mut items = Items { column: 0 };
    let (mut x, mut y) = (left, top);
    for_each_run(document.cells, out, |run, out| {
        if run.y != y {
            items.write(run.y.abs_diff(y), b'$', out)?;
            (x, y) = (left, run.y);
        }
        items.write(run.first.abs_diff(x), b'b', out)?;
        items.write(run.last.abs_diff(run.first) + 1, b'o', out)?;
        x = run.last.saturating_add(1);
        Ok(())
    })?;
    items.write(1, b'!', out)?;
    out.push(b"\n")
}

struct Items {
    column: usize,
}

impl Items {
    #[inline]
    fn write(&mut self, count: u64, letter: u8, out: &mut Output) -> Result<()> {
        let digits = match count {
            0 => return Ok(()),
            1 => 0,
            _ => count.ilog10() as usize + 1,
        };
        if self.column + digits + 1 > LINE_LENGTH {
            out.push(b"\n")?;
            self.column = 0;
        }
        self.column += digits + 1;
        match digits {
            0 => out.push(&[letter]),
            1 => out.push(&[b'0' + count as u8, letter]),
            _ => write!(out, "{count}{}", char::from(letter)),
        }
    }
}
