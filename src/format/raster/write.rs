//! Writes every cell of a rectangle, as plaintext, JSON, CSV or PBM.

use crate::format::detect::mentions::{NO_RULE_NOTE, stated_rule};
use crate::format::io::output::Output;
use crate::format::kind::Format;
use crate::format::write::document::{Document, GOLLY_MAX_LINE_BYTES, Prefixes};
use crate::format::write::row_order::RunsInRowOrder;
use crate::{Error, ErrorKind, Rect, Result};

const PLAINTEXT_PREFIXES: Prefixes = Prefixes {
    name: "!Name:",
    author: "!Author:",
    comment: "!",
    max_text_bytes: GOLLY_MAX_LINE_BYTES - "!Author: ".len(),
};

struct Style {
    /// The text of a dead cell and of a live one.
    cells: [&'static str; 2],
    between_cells: &'static str,
    between_rows: &'static str,
    /// How many cells a line may have.
    per_line: u64,
}

impl Style {
    const PLAINTEXT: Style = Style {
        cells: [".", "O"],
        between_cells: "",
        between_rows: "\n",
        per_line: u64::MAX,
    };
    const CSV: Style = Style {
        cells: ["0", "1"],
        between_cells: ",",
        ..Style::PLAINTEXT
    };
    /// For CSV with two columns, which without quotes would be read back as coordinates.
    const QUOTED_CSV: Style = Style {
        cells: ["\"0\"", "\"1\""],
        ..Style::CSV
    };
    const JSON: Style = Style {
        between_rows: "],[",
        ..Style::CSV
    };
    /// The format allows 70 characters to a line.
    const PBM: Style = Style {
        between_cells: " ",
        per_line: 35,
        ..Style::CSV
    };
}

/// Consecutive cells of one row that are all dead or all alive.
#[derive(Clone, Copy)]
struct Stretch {
    is_alive: bool,
    /// The first cell's column, counted from the rectangle's left side.
    x: u64,
    length: u64,
    /// Whether the stretch starts a row other than the first.
    starts_next_row: bool,
}

pub fn write(format: Format, document: &Document, out: &mut Output) -> Result<()> {
    if format == Format::Json && document.rect.is_none() {
        return out.push(b"[]\n");
    }
    // In the other formats an empty board is one dead cell, since an empty file is an error.
    let rect = document.rect.unwrap_or(Rect::new((0, 0), (0, 0)));
    let (start, style, end) = match format {
        Format::Json => ("[[".into(), Style::JSON, "]]\n"),
        Format::Csv if rect.width() == 2 => (String::new(), Style::QUOTED_CSV, "\n"),
        Format::Csv => (String::new(), Style::CSV, "\n"),
        Format::Pbm => (
            format!("P1\n{} {}\n", rect.width(), rect.height()),
            Style::PBM,
            "\n",
        ),
        _ if rect.width() > GOLLY_MAX_LINE_BYTES as u128 => {
            return write_counted(document, rect, out);
        }
        _ => {
            write_comments(document, out)?;
            (String::new(), Style::PLAINTEXT, "\n")
        }
    };
    out.push(start.as_bytes())?;
    let later_cells = style.cells.map(|cell| [style.between_cells, cell].concat());
    for_each_stretch(document, rect, out, &mut |stretch, out| {
        if stretch.starts_next_row {
            out.push(style.between_rows.as_bytes())?;
        }
        let (mut x, end) = (stretch.x, stretch.x + stretch.length);
        while x < end {
            let column = if x < style.per_line {
                x
            } else {
                x % style.per_line
            };
            let count = (end - x).min(style.per_line - column);
            if column == 0 {
                out.push(if x > 0 { b"\n" } else { b"" })?;
                out.push(style.cells[usize::from(stretch.is_alive)].as_bytes())?;
            }
            let cell = later_cells[usize::from(stretch.is_alive)].as_bytes();
            out.repeat(cell, count - u64::from(column == 0))?;
            x += count;
        }
        Ok(())
    })?;
    out.push(end.as_bytes())
}

/// Writes plaintext's metadata, and a note if a line of it could be taken for the file's rule.
fn write_comments(document: &Document, out: &mut Output) -> Result<()> {
    document.write_metadata(&PLAINTEXT_PREFIXES, out)?;
    let metadata = document.metadata;
    let states_rule = |text: &String| {
        let text = text.replace('\0', " ");
        text.split(['\n', '\r'])
            .any(|line| stated_rule(line).is_some())
    };
    if metadata
        .name
        .iter()
        .chain(&metadata.author)
        .chain(&metadata.comments)
        .any(states_rule)
    {
        writeln!(out, "!{NO_RULE_NOTE}")?;
    }
    Ok(())
}

/// Writes plaintext whose rows would be too long for Golly, shortened with dbLife's counts such as
/// `12.`. Golly accepts those in a file that starts with `!`.
fn write_counted(document: &Document, rect: Rect, out: &mut Output) -> Result<()> {
    out.push(b"!\n")?;
    write_comments(document, out)?;
    let mut column = 0;
    for_each_stretch(document, rect, out, &mut |stretch, out| {
        if stretch.starts_next_row {
            column = 0;
            out.push(b"\n")?;
        }
        let cell = Style::PLAINTEXT.cells[usize::from(stretch.is_alive)];
        // The first row keeps its count, which gives the width and shows that the file has counts.
        let is_dead_row = stretch.starts_next_row
            && !stretch.is_alive
            && u128::from(stretch.length) == rect.width();
        let item = match stretch.length {
            count if count > 1 && !is_dead_row => format!("{count}{cell}"),
            _ => cell.into(),
        };
        column += item.len();
        if column > GOLLY_MAX_LINE_BYTES {
            let cause = "a row of this pattern is too long for Golly to read as plaintext; RLE \
                         (.rle) and macrocell (.mc) hold any width";
            return Err(Error::new(ErrorKind::LimitExceeded, cause));
        }
        out.push(item.as_bytes())
    })?;
    out.push(b"\n")
}

/// Visits, in row order, stretches that cover `rect`, which must contain every live cell.
fn for_each_stretch(
    document: &Document,
    rect: Rect,
    out: &mut Output,
    visit: &mut dyn FnMut(Stretch, &mut Output) -> Result<()>,
) -> Result<()> {
    // The limit on arrays keeps both sides, and their product, within 64 bits.
    let (width, (left, top)) = (rect.width() as u64, rect.min());
    let (mut x, mut y) = (0, 0);
    let mut fill_to = |(end_x, end_y): (u64, u64), is_alive, out: &mut Output| {
        while (y, x) < (end_y, end_x) {
            let length = if y < end_y { width } else { end_x } - x;
            let starts_next_row = x == 0 && y > 0;
            visit(
                Stretch {
                    is_alive,
                    x,
                    length,
                    starts_next_row,
                },
                out,
            )?;
            (x, y) = if x + length == width {
                (0, y + 1)
            } else {
                (x + length, y)
            };
        }
        Ok(())
    };
    let mut runs = RunsInRowOrder::new(document.cells, out.budget);
    while let Some(run) = runs.next(out.budget)? {
        let row = run.y.abs_diff(top);
        fill_to((run.first.abs_diff(left), row), false, out)?;
        fill_to((run.last.abs_diff(left) + 1, row), true, out)?;
    }
    fill_to((0, rect.height() as u64), false, out)
}
