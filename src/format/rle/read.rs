//! Reads an RLE file: the header, the cells, and any comments just after them.

use super::body::{Body, end_of_part};
use super::header::Header;
use crate::base::plural::counted;
use crate::format::io::text::{Line, Text, split_tag};
use crate::format::read::parsed::{Parsed, no_pattern};
use crate::format::warning::WarningKind;
use crate::{Cell, Result};

pub fn read(text: &mut Text<'_>, parsed: &mut Parsed) -> Result<()> {
    text.split_long_lines(end_of_part);
    let mut header = Header::default();
    let mut body = None;
    let mut last_line = 1;
    while let Some(line) = text.next_line()? {
        let cells = match &body {
            None => header.read_line(line, parsed)?,
            Some(_) if line.text.starts_with('#') => {
                header.read_late_comment(line, parsed).map(|()| "")?
            }
            Some(_) => line.text,
        };
        last_line = line.number;
        if !cells.is_empty() {
            header.apply_rule(parsed)?;
            let body = body.get_or_insert_with(|| Body::new(header.position.unwrap_or_default()));
            body.read_line(line, cells, parsed)?;
            if body.is_closed() {
                read_closing_comments(text, parsed)?;
                break;
            }
        }
    }
    header.apply_rule(parsed)?;
    if body.is_none() && header.size.is_none_or(|_| !header.has_height) {
        return Err(no_pattern());
    }
    let mut body = body.unwrap_or_else(|| Body::new((0, 0)));
    body.finish(parsed)?;
    let (rows, height) = (body.rows(), header.size.map_or(0, |(_, height)| height));
    if !body.is_closed() && (rows < height || parsed.is_strict) {
        let after = if rows < height {
            format!(" after {rows} of its {}", counted(height, "row"))
        } else {
            String::new()
        };
        let cause = format!("the pattern ends without `!`{after}, so it may be cut short");
        parsed.warn(WarningKind::Truncated, last_line, cause);
    }
    if let Some((width, 2..)) = header.size
        && rows == 1
        && body.column() > width
    {
        let cause = format!(
            "the header says {width}×{height}, but the cells are one row of {}; each row must end with `$`",
            body.column()
        );
        parsed.warn(WarningKind::Ambiguous, text.first_line(), cause);
    }
    match (header.position, header.size) {
        (None, Some(size)) => parsed.centre_on_grid(size),
        (Some(corner), Some(size)) => parsed.set_size(corner, size),
        (_, None) => {}
    }
    Ok(())
}

/// The RLE below Xlife's `#M`, which has its own position and may have its own header.
pub struct Section {
    header: Option<Header>,
    body: Body,
}

impl Section {
    pub fn at(corner: Cell) -> Section {
        Section {
            header: Some(Header::default()),
            body: Body::new(corner),
        }
    }

    pub fn read_line(&mut self, line: Line<'_>, parsed: &mut Parsed) -> Result<()> {
        let cells = match self.header.take() {
            Some(mut header) => header.read_line(line, parsed)?,
            None => line.text,
        };
        self.body.read_line(line, cells, parsed)
    }

    pub fn finish(mut self, parsed: &mut Parsed) -> Result<()> {
        self.body.finish(parsed)
    }
}

fn is_letter(character: char) -> bool {
    matches!(character, 'b' | 'o' | 'A'..='N' | 'p'..='z')
}

/// Whether rows with no header are sure to be RLE, by their `$` and `!` or by a `#CXRLE` line.
pub fn has_marks(rows: &[Line], has_cxrle_line: bool) -> bool {
    let first = rows.first().map_or("", |row| row.text);
    let (mut has_letters, mut has_digits) = (false, false);
    // A line of numbers is a size, and a `$` within a line marks even damaged RLE, unless it is JSON.
    if first
        .chars()
        .all(|c| c.is_ascii_digit() || " x".contains(c))
    {
        return false;
    } else if first.trim_end_matches('$').contains('$')
        && first.contains(char::is_alphabetic)
        && !first.contains(['[', '{'])
    {
        return true;
    }
    for character in rows.iter().flat_map(|row| row.text.chars()) {
        match character {
            '$' | '!' if has_letters => return true,
            '!' => return !has_digits,
            '0' | '1' => has_digits = true,
            _ if is_letter(character) => has_letters = true,
            '2'..='9' | '.' | '$' | ' ' => {}
            _ => return false,
        }
    }
    has_cxrle_line && (has_letters || !has_digits)
}

/// Whether rows with no marks may be RLE: they have a count before a letter, or are one row with a `b`
/// or an `A`. Several lines of bare letters are a picture.
pub fn has_runs(rows: &[Line]) -> bool {
    let is_run = |pair: &[u8]| pair[0].is_ascii_digit() && matches!(pair[1], b'b' | b'o' | b'A');
    let has_count = |row: &Line| {
        row.text.contains(|c| ('1'..='9').contains(&c))
            && row.text.as_bytes().windows(2).any(is_run)
    };
    let is_cells = |row: &Line| {
        row.text.contains(['b', 'o', 'A'])
            && row
                .text
                .chars()
                .all(|c| is_letter(c) || c.is_ascii_digit() || ". ".contains(c))
    };
    match rows {
        [only]
            if only.text.contains(['b', 'A']) && only.text.chars().all(|c| "bo.A".contains(c)) =>
        {
            true
        }
        [first, ..] => is_cells(first) && rows.iter().any(has_count),
        [] => false,
    }
}

/// Keeps the comments just below the `!`.
fn read_closing_comments(text: &mut Text<'_>, parsed: &mut Parsed) -> Result<()> {
    while let Some(line) = text.next_line()? {
        if line.text.starts_with('#') && matches!(split_tag(line.text).0, Some('C' | 'c' | 'D')) {
            parsed.add_hash_comment(line);
        } else if !line.text.is_empty() {
            parsed.warn_if_more_pattern(line, line.text);
            break;
        }
    }
    Ok(())
}
