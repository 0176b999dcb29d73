//! Life 1.05: pictures of `.` and `*`, each placed by a `#P x y` line.

use super::contents::{Contents, split_tag};
use super::detect::header_format;
use super::plaintext::Rows;
use super::text::{Line, Text};
use crate::Result;

pub(super) fn read(text: &mut Text<'_>, contents: &mut Contents) -> Result<()> {
    let mut rows = Rows::default();
    let (mut left, mut y) = (0, 0);
    while let Some(line) = text.next_line()? {
        if line.text.starts_with('#') {
            if let (Some('P'), position) = split_tag(line.text) {
                let corner = if position.is_empty() {
                    (0, 0)
                } else {
                    line.cell(position)?
                };
                (left, y) = (corner.0.into(), corner.1.into());
            } else {
                read_hash_line(line, contents)?;
            }
        } else if !line.text.is_empty() {
            rows.read(line, (left, y), contents)?;
            y += 1;
        }
    }
    Ok(())
}

/// Reads the header, a rule or a comment, which are the same in Life 1.06.
pub(super) fn read_hash_line(line: Line<'_>, contents: &mut Contents) -> Result<()> {
    match split_tag(line.text) {
        (Some('N'), "") => contents.set_rule(line, "B3/S23")?,
        (Some('R' | 'r'), rule) => contents.set_rule(line, rule.trim_start())?,
        (Some('D'), comment) => {
            contents.add_labelled_comment(line, comment.strip_prefix(' ').unwrap_or(comment))
        }
        _ if header_format(line.text).is_some() => {}
        _ => contents.add_hash_comment(line),
    }
    Ok(())
}
