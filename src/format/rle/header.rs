//! What stands above the cells of an RLE file: `#` lines, and the line `x = 3, y = 3, rule = B3/S23`.

use crate::format::contents::{Contents, is_directive, split_tag};
use crate::format::detect::strip_prefix_in_any_case;
use crate::format::text::{Line, is_separator};
use crate::{Cell, Result};

const EXTENSION: &str = "#CXRLE";

#[derive(Default)]
pub(super) struct Header {
    pub position: Option<Cell>,
    /// As stated, which is often wrong.
    pub size: Option<(u128, u128)>,
}

pub(in crate::format) fn is_header(text: &str) -> bool {
    value_of(text, "x").is_some()
}

impl Header {
    /// Reads a line that comes before any cells, and returns the part of it that is cells.
    pub fn read_line<'a>(&mut self, line: Line<'a>, contents: &mut Contents) -> Result<&'a str> {
        if line.text.starts_with('#') {
            self.read_hash_line(line, contents).map(|()| "")
        } else if self.size.is_none() && is_header(line.text) {
            let (width, rest) = read_side(line, line.text, "x")?;
            let (height, rest) = read_side(line, rest, "y")?;
            self.size = Some((width, height));
            read_rule(line, rest, contents)
        } else if value_of(line.text, "rule").is_some() {
            read_rule(line, line.text, contents)
        } else {
            Ok(line.text)
        }
    }

    fn read_hash_line(&mut self, line: Line<'_>, contents: &mut Contents) -> Result<()> {
        if let Some(fields) = strip_prefix_in_any_case(line.text, EXTENSION) {
            return self.read_extension(line, fields, contents);
        }
        let (tag, rest) = split_tag(line.text);
        match (tag, rest.trim_start()) {
            (Some('P' | 'R' | 'r'), "") => {}
            (Some('R'), rule) if rule.contains(|c: char| c == '/' || c.is_alphabetic()) => {
                contents.set_rule(line, rule)?
            }
            (Some('P' | 'R'), position) => self.position = Some(line.cell(position)?),
            (Some('r'), rule) => contents.set_rule(line, rule)?,
            _ => contents.add_hash_comment(line),
        }
        Ok(())
    }

    /// Reads Golly's `Pos=x,y Gen=n`. Other keys are for other programs.
    fn read_extension(
        &mut self,
        line: Line<'_>,
        fields: &str,
        contents: &mut Contents,
    ) -> Result<()> {
        for (start, _) in fields.char_indices() {
            if let Some(value) = value_of(&fields[start..], "pos") {
                self.position = Some(line.cell(up_to_next_key(value))?);
            } else if let Some(value) = value_of(&fields[start..], "gen") {
                contents.generation = line.generation(up_to_next_key(value))?;
            }
        }
        Ok(())
    }
}

/// Reads a `#` line that comes among the cells, where it is too late to place them or set the rule.
pub(super) fn read_late_comment(line: Line<'_>, contents: &mut Contents) -> Result<()> {
    if is_directive(line.text) {
        return Err(line.error(
            line.text,
            "a position, rule or generation must come before the cells",
        ));
    }
    contents.add_hash_comment(line);
    Ok(())
}

/// What follows `key =` at the start of `text`.
fn value_of<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let rest = strip_prefix_in_any_case(text, key)?.trim_start();
    Some(rest.strip_prefix('=')?.trim_start())
}

/// The first word of `text`, and any later ones that do not start with a letter.
fn up_to_next_key(text: &str) -> &str {
    let mut gaps = text.match_indices(is_separator);
    let key = gaps.find(|(start, gap)| text[start + gap.len()..].starts_with(char::is_alphabetic));
    key.map_or(text, |(start, _)| text[..start].trim_end())
}

/// Reads `key = number`, and returns what follows it too.
fn read_side<'a>(line: Line<'_>, text: &'a str, key: &str) -> Result<(u128, &'a str)> {
    let expected = |part| line.error(part, format!("expected `{key} =` and a size in the header"));
    let value = value_of(text, key).ok_or_else(|| expected(text))?;
    let rest = value.trim_start_matches(|c: char| c.is_ascii_digit());
    match &value[..value.len() - rest.len()] {
        "" => Err(expected(value)),
        digits => Ok((
            digits.parse().unwrap_or(u128::MAX),
            rest.trim_start_matches(is_separator),
        )),
    }
}

/// Reads any `rule = ...`, and returns the cells that follow it if a paste has joined the lines.
fn read_rule<'a>(line: Line<'_>, text: &'a str, contents: &mut Contents) -> Result<&'a str> {
    let has_cells = |text: &str| text.contains(['$', '!']) && !text.contains('=');
    let Some(value) = value_of(text, "rule") else {
        if text.is_empty() || has_cells(text) {
            return Ok(text);
        }
        return Err(line.error(text, "expected `rule =` or the end of the header"));
    };
    let (rule, cells) = match value.split_once(char::is_whitespace) {
        Some((rule, cells)) if has_cells(cells) => (rule, cells),
        _ => (value, ""),
    };
    match rule.trim_end_matches(is_separator) {
        "" => {}
        rule => contents.set_rule(line, rule)?,
    }
    Ok(cells)
}
