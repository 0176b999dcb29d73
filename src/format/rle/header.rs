//! What comes before the cells of an RLE file: `#` lines, and the line `x = 3, y = 3, rule = B3/S23`.

use crate::format::detect::headers::is_rle_header;
use crate::format::io::text::{
    Line, is_directive, is_separator, split_tag, strip_prefix_in_any_case, value_of,
};
use crate::format::read::parsed::Parsed;
use crate::format::warning::WarningKind;
use crate::format::xlife::XlifeCommand;
use crate::rule::States;
use crate::{Cell, Result, Rule};

const EXTENSION: &str = "#CXRLE";

#[derive(Default)]
pub(super) struct Header {
    pub position: Option<Cell>,
    /// The width and height that the header states, which in real files are often wrong.
    pub size: Option<(u128, u128)>,
    /// False if the header has only `x =`. The height is then 0.
    pub has_height: bool,
    /// Whether there was a `rule =`, which wins over `#r` as in Golly.
    has_rule: bool,
    /// The line number and the rule of a `#r` line, held until it is known whether `rule =` overrides it.
    hash_rule: Option<(u64, Result<(Rule, States)>)>,
}

impl Header {
    /// Reads a line that comes before any cells, and returns the part of it that is cells.
    pub fn read_line<'a>(&mut self, line: Line<'a>, parsed: &mut Parsed) -> Result<&'a str> {
        if line.text.starts_with('#') {
            self.read_hash_line(line, parsed).map(|()| "")
        } else if self.size.is_none() && is_rle_header(line.text) {
            let (width, rest) = read_side(line, line.text, "x")?;
            self.size = Some((width, 0));
            self.read_height(line, rest, parsed)
        } else if self.size.is_some() && !self.has_height && value_of(line.text, "y").is_some() {
            self.read_height(line, line.text, parsed)
        } else if value_of(line.text, "rule").is_some() {
            self.read_fields(line, line.text, parsed)
        } else {
            Ok(line.text)
        }
    }

    /// Reads `y =`, if `text` starts with it, and then the other fields.
    fn read_height<'a>(
        &mut self,
        line: Line<'_>,
        mut text: &'a str,
        parsed: &mut Parsed,
    ) -> Result<&'a str> {
        if let (Some(size), Some(_)) = (&mut self.size, value_of(text, "y")) {
            (size.1, text) = read_side(line, text, "y")?;
            self.has_height = true;
        }
        self.read_fields(line, text, parsed)
    }

    /// Applies the rule of a `#r` line, or warns if `rule =` has overridden it with another.
    #[inline]
    pub fn apply_rule(&mut self, parsed: &mut Parsed) -> Result<()> {
        match self.hash_rule.take() {
            Some((_, rule)) if !self.has_rule => parsed.accept_rule(rule)?,
            Some((line, rule)) if !rule.as_ref().is_ok_and(|own| own.0 == parsed.file_rule) => {
                let cause = "this rule is ignored, since the header has another";
                parsed.warn(WarningKind::SkippedText, line, cause);
            }
            _ => {}
        }
        Ok(())
    }

    /// Reads a `#` line that comes among the cells, where it is too late to place them or set the rule.
    pub fn read_late_comment(&mut self, line: Line<'_>, parsed: &mut Parsed) -> Result<()> {
        if is_directive(line.text) && !(self.has_rule && split_tag(line.text).0 == Some('r')) {
            let cause = "a position, rule or generation must come before the cells";
            return Err(line.error(line.text, cause));
        }
        self.read_hash_line(line, parsed)
    }

    fn read_hash_line(&mut self, line: Line<'_>, parsed: &mut Parsed) -> Result<()> {
        if let Some(fields) = strip_prefix_in_any_case(line.text, EXTENSION) {
            return self.read_extension(line, fields, parsed);
        }
        let (tag, rest) = split_tag(line.text);
        let has_rule = tag == Some('r') || rest.contains(|c: char| c == '/' || c.is_alphabetic());
        match (tag, rest.trim_start()) {
            (Some('P' | 'R' | 'r'), "") => {}
            (Some('R' | 'r'), name) if has_rule => {
                let rule = Rule::parse_with_states(name).map_err(|error| line.locate(name, error));
                self.hash_rule = Some((line.number, rule));
            }
            (Some('T' | 'U'), name) if XlifeCommand::of(line.text).is_some() => {
                match Rule::parse_with_states(name) {
                    Ok(rule) => self.hash_rule = Some((line.number, Ok(rule))),
                    Err(_) => parsed.set_labelled_rule(line, name)?,
                }
            }
            (Some('P' | 'R'), position) => self.position = Some(line.cell(position)?),
            _ => parsed.add_hash_comment(line),
        }
        Ok(())
    }

    /// Reads the header's fields after its sizes. Returns the cells that follow them, if a paste has
    /// joined the lines.
    fn read_fields<'a>(
        &mut self,
        line: Line<'_>,
        mut text: &'a str,
        parsed: &mut Parsed,
    ) -> Result<&'a str> {
        while !text.is_empty() && !has_cells(text) {
            let expected = || line.error(text, "expected `rule =` or the end of the header");
            let (key, value) = split_key(text).ok_or_else(expected)?;
            let (value, rest) = split_value(value);
            if key.eq_ignore_ascii_case("rule") || key.eq_ignore_ascii_case("r") {
                if !value.is_empty() {
                    parsed.set_rule(line, value)?;
                    self.has_rule = true;
                }
            } else if !self.has_rule && value.contains('/') {
                // The value looks like a rule under a misspelt key. Ignoring it would run the wrong rule.
                return Err(expected());
            } else {
                let cause = format!("the header's field {key:?} is unknown, and is ignored");
                parsed.warn(WarningKind::SkippedText, line.number, cause);
            }
            text = rest;
        }
        Ok(text)
    }

    /// Reads Golly's `Pos=x,y Gen=n`. Other keys are for other programs.
    fn read_extension(&mut self, line: Line<'_>, fields: &str, parsed: &mut Parsed) -> Result<()> {
        for (start, _) in fields.char_indices() {
            if let Some(value) = value_of(&fields[start..], "pos") {
                self.position = Some(line.cell(up_to_next_key(value))?);
            } else if let Some(value) = value_of(&fields[start..], "gen") {
                parsed.generation = line.generation(up_to_next_key(value))?;
            }
        }
        Ok(())
    }
}

/// The first word of `text`, and any later ones that do not start with a letter.
fn up_to_next_key(text: &str) -> &str {
    let mut gaps = text.match_indices(is_separator);
    let key = gaps.find(|(start, gap)| text[start + gap.len()..].starts_with(char::is_alphabetic));
    key.map_or(text, |(start, _)| text[..start].trim_end())
}

/// Reads `key = number`. Returns the number and the text after it.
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

fn has_cells(text: &str) -> bool {
    !text.contains('=') && text.contains(['$', '!'])
}

/// Splits `key = rest`.
fn split_key(text: &str) -> Option<(&str, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let value = rest.trim_start().strip_prefix('=')?;
    (text.starts_with(char::is_alphabetic))
        .then(|| (&text[..text.len() - rest.len()], value.trim_start()))
}

/// Splits a value, which may hold commas and spaces, from the next field or the cells.
fn split_value(text: &str) -> (&str, &str) {
    let gaps = text.match_indices(is_separator);
    let mut ends = gaps.map(|(start, gap)| (gap, start + gap.len()));
    // Only the first few separators are tried: a rule's name has few, and each call of `has_cells`
    // may scan the rest of a long line.
    let end = ends.by_ref().take(16).find(|&(gap, end)| {
        split_key(&text[end..]).is_some() || gap.trim().is_empty() && has_cells(&text[end..])
    });
    let (value, rest) = text.split_at(end.map_or(text.len(), |(_, end)| end));
    (value.trim_end_matches(is_separator), rest)
}
