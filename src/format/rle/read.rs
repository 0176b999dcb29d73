//! Reads an RLE file: the header, the cells, and any comments just after them.

use super::body::{Body, end_of_part};
use super::header::Header;
use crate::Result;
use crate::format::io::text::{Text, split_tag};
use crate::format::read::parsed::{Parsed, no_pattern};
use crate::format::warning::WarningKind;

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
    if body.is_none() && header.size.is_none() {
        return Err(no_pattern());
    }
    let mut body = body.unwrap_or_else(|| Body::new((0, 0)));
    body.finish(parsed)?;
    let (rows, height) = (body.rows(), header.size.map_or(0, |(_, height)| height));
    if !body.is_closed() && (rows < height || parsed.is_strict) {
        let after = if rows < height {
            format!(" after {rows} of its {height} rows")
        } else {
            String::new()
        };
        let cause = format!("the pattern ends without `!`{after}, so it may be cut short");
        parsed.warn(WarningKind::Truncated, last_line, cause);
    }
    match (header.position, header.size) {
        (None, Some(size)) => parsed.centre_on_grid(size),
        (Some(corner), Some(size)) => parsed.set_size(corner, size),
        (_, None) => {}
    }
    Ok(())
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
