//! Writes RLE as Golly does: short lines that never split a count from its letter, and no dead
//! cells at the end of a row. A history has the letters `.` and `A` to `E` for its states.

use super::state_runs::StateRuns;
use crate::base::geometry::Run;
use crate::format::io::output::Output;
use crate::format::write::document::{Document, Prefixes};
use crate::format::write::row_order::RunsInRowOrder;
use crate::{Cell, Result};

const MAX_LINE_LENGTH: usize = 70;

pub fn write(document: &Document, out: &mut Output) -> Result<()> {
    let Document {
        rule,
        generation,
        rect: bounds,
        ..
    } = *document;
    let (left, top) = bounds.map_or((0, 0), |bounds| bounds.min());
    // Golly looks for `#CXRLE` on the first line only. Under a bounded rule, a file without a
    // position would be centred on the grid.
    if generation != 0 {
        writeln!(out, "#CXRLE Pos={left},{top} Gen={generation}")?;
    } else if (left, top) != (0, 0) || rule.grid().is_some() {
        writeln!(out, "#CXRLE Pos={left},{top}")?;
    }
    document.write_metadata(&Prefixes::HASH, out)?;
    let (width, height) = bounds.map_or((0, 0), |bounds| (bounds.width(), bounds.height()));
    let name = match document.layers {
        Some(_) => rule.name_with_history(),
        None => rule.to_string(),
    };
    writeln!(out, "x = {width}, y = {height}, rule = {name}")?;

    let mut items = ItemWriter {
        column: 0,
        left,
        next: (left, top),
    };
    if let Some([envelope, marks, start_cells]) = document.layers {
        let mut runs = StateRuns::new([document.cells, envelope, marks, start_cells]);
        while let Some((run, state)) = runs.next() {
            items.write_run(run, b'.', b'A' + state as u8 - 1, out)?;
        }
    } else {
        let mut runs = RunsInRowOrder::new(document.cells, out.budget);
        while let Some(run) = runs.next(out.budget)? {
            items.write_run(run, b'b', b'o', out)?;
        }
    }
    items.write(1, b'!', out)?;
    out.push(b"\n")
}

/// Writes items such as `12o`, and wraps the lines.
struct ItemWriter {
    column: usize,
    /// Where every row starts.
    left: i64,
    /// The first cell that no item has covered.
    next: Cell,
}

impl ItemWriter {
    /// Writes the way to `run`, with the letter `gap` for empty cells, and then the run itself.
    #[inline]
    fn write_run(&mut self, run: Run, gap: u8, letter: u8, out: &mut Output) -> Result<()> {
        let (mut x, y) = self.next;
        if run.y != y {
            self.write(run.y.abs_diff(y), b'$', out)?;
            x = self.left;
        }
        self.next = (run.last.saturating_add(1), run.y);
        self.write(run.first.abs_diff(x), gap, out)?;
        self.write(run.last.abs_diff(run.first) + 1, letter, out)
    }

    #[inline]
    fn write(&mut self, count: u64, letter: u8, out: &mut Output) -> Result<()> {
        let digits = match count {
            0 => return Ok(()),
            1 => 0,
            _ => count.ilog10() as usize + 1,
        };
        if self.column + digits + 1 > MAX_LINE_LENGTH {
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
