//! Run-length encoding: `3o2b$` is three live cells, two dead ones and the end of a row.

mod body;
mod header;
mod write;

use body::Body;
use header::Header;
pub(super) use header::is_header;
pub(super) use write::write;

use super::contents::{Contents, split_tag};
use super::detect::no_pattern;
use super::text::Text;
use super::{Warning, WarningKind};
use crate::Result;

pub(super) fn read(text: &mut Text<'_>, contents: &mut Contents) -> Result<()> {
    text.split_long_lines();
    let mut header = Header::default();
    let mut body = None;
    let mut last_line = 1;
    while let Some(line) = text.next_line()? {
        let cells = match &body {
            None => header.read_line(line, contents)?,
            Some(_) if line.text.starts_with('#') => {
                header::read_late_comment(line, contents).map(|()| "")?
            }
            Some(_) => line.text,
        };
        last_line = line.number;
        if !cells.is_empty() {
            let body = body.get_or_insert_with(|| Body::new(header.position.unwrap_or_default()));
            body.read_line(line, cells, contents)?;
            if body.is_closed() {
                read_closing_comments(text, contents)?;
                break;
            }
        }
    }
    if body.is_none() && header.size.is_none() {
        return Err(no_pattern());
    }
    let mut body = body.unwrap_or_else(|| Body::new((0, 0)));
    body.finish(contents)?;
    if let Some((_, height)) = header.size
        && !body.is_closed()
        && body.rows() < height
    {
        let cause = format!(
            "the pattern ends without `!` after {} of its {height} rows, so it may be cut short",
            body.rows()
        );
        contents
            .warnings
            .push(Warning::new(WarningKind::Truncated, cause).at(last_line));
    }
    if let (None, Some(size)) = (header.position, header.size) {
        contents.centre_on_grid(size);
    }
    Ok(())
}

/// Keeps the comments just below the `!`.
fn read_closing_comments(text: &mut Text<'_>, contents: &mut Contents) -> Result<()> {
    while let Some(line) = text.next_line()? {
        if line.text.starts_with('#') && matches!(split_tag(line.text).0, Some('C' | 'c' | 'D')) {
            contents.add_hash_comment(line);
        } else if !line.text.is_empty() {
            break;
        }
    }
    Ok(())
}
