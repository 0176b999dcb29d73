//! Looks for a header in the *head* of an input: the first part of its text.
//!
//! A header decides the format and the line where the pattern starts, whatever comes before it.

use super::headers::{
    XlifeCommand, binary_data, header_format, is_inclusion, looks_like_pattern, unsupported_xlife,
};
use crate::format::io::text::{
    Text, is_comment, paste, split_tag, strip_opening_markup, strip_prefix_in_any_case,
};
use crate::format::kind::Format;
use crate::format::read::parsed::Parsed;
use crate::format::warning::WarningKind;
use crate::{Error, ErrorKind, Result};

/// The lengths of head to try, in bytes. A longer one is read only if the first half of the shorter
/// one is all comments.
const HEAD_LENGTHS: [usize; 3] = [1 << 18, 1 << 21, 1 << 24];

const FORMATS_WITH_HEADERS: [Format; 5] = [
    Format::Rle,
    Format::Macrocell,
    Format::Life105,
    Format::Life106,
    Format::MCell,
];

/// Refuses files that are not patterns. If there is a header, sets `text` to start there, and returns
/// the `chosen` format or else the header's.
pub fn find_header(
    text: &mut Text,
    chosen: Option<Format>,
    parsed: &mut Parsed,
) -> Result<Option<Format>> {
    let (first_line, head) = (text.first_line(), text.head(0)?);
    refuse_other_files(head, first_line)?;
    refuse_composite_xlife(head, first_line)?;
    let (mut lines, mut has_cells) = ((first_line..).zip(head.lines()), false);
    let (line, whole, format) = loop {
        let Some((number, whole)) = lines.next() else {
            // These two formats have no entry in the table of layouts.
            let has_no_layout =
                |format| format == Format::MCell || format == Format::Macrocell && has_cells;
            return Ok(chosen.filter(|&format| has_no_layout(format)));
        };
        let text = strip_opening_markup(whole);
        if let Some(format) = header_format(text) {
            break (number, whole, format);
        } else if XlifeCommand::of(text) == Some(XlifeCommand::Runs) {
            // An RLE header below Xlife's `#M` belongs to that section alone.
            return Ok(None);
        } else if !text.is_empty() && !text.starts_with('#') {
            has_cells = true;
        }
    };
    let mut below = lines.map(|(_, whole)| paste::trim(whole));
    let is_row = |text: &&str| !text.is_empty() && !text.starts_with('#');
    let has_brackets = format == Format::Life106
        && below
            .find(is_row)
            .is_some_and(|row| row.starts_with(['(', '[', '{']));
    if has_brackets || chosen.is_some_and(|chosen| !FORMATS_WITH_HEADERS.contains(&chosen)) {
        return Ok(None);
    }
    let above = &head[..whole.as_ptr().addr() - head.as_ptr().addr()];
    if above.contains('\0') || whole.contains('\0') {
        return Err(binary_data());
    } else if has_cells {
        let mut lines = (first_line..).zip(above.lines().map(strip_opening_markup));
        if let Some((cells, _)) = lines.find(|(_, text)| looks_like_pattern(text)) {
            let cause = format!(
                "this looks like cells, but the pattern starts at the header on line {line}"
            );
            parsed.warn(WarningKind::SkippedText, cells, cause);
        }
        parsed.read_lines_above(above, first_line);
    }
    text.start_at(line);
    Ok(Some(chosen.unwrap_or(format)))
}

/// Buffers the head of `text`, and returns whether the head is the whole input.
pub fn read_head(text: &mut Text) -> Result<bool> {
    let max_length = text.max_buffered_bytes();
    for length in HEAD_LENGTHS
        .into_iter()
        .filter(|&length| length <= max_length)
    {
        let head = text.head(length)?;
        let is_early = |line: &&str| line.as_ptr().addr() - head.as_ptr().addr() < length / 2;
        let may_be_comment = |line: &str| is_comment(line) || line.chars().all(|c| c == '#');
        if head.len() < length {
            return Ok(true);
        } else if !head
            .lines()
            .take_while(is_early)
            .map(paste::trim)
            .all(may_be_comment)
        {
            break;
        }
    }
    Ok(false)
}

/// Names the kind of file if it is one that is commonly mistaken for a pattern.
fn refuse_other_files(head: &str, first_line: u64) -> Result<()> {
    const HTML: (ErrorKind, &str) = (ErrorKind::Parse, "an HTML page, not a pattern");
    const OTHERS: [(&str, (ErrorKind, &str)); 7] = [
        ("<!doctype", HTML),
        ("<html", HTML),
        ("<head", HTML),
        ("<body", HTML),
        (
            "<?xml",
            (ErrorKind::Parse, "an XML document, not a pattern"),
        ),
        (
            "@rule",
            (ErrorKind::Unsupported, "a rule table, not a pattern"),
        ),
        (
            "pk\x03\x04",
            (ErrorKind::Unsupported, "a zip archive; unpack it first"),
        ),
    ];
    let text = head.trim_start();
    match OTHERS
        .iter()
        .find(|(mark, _)| strip_prefix_in_any_case(text, mark).is_some())
    {
        Some(&(_, (kind, what))) => {
            let line = head[..head.len() - text.len()].matches('\n').count() as u64 + first_line;
            Err(Error::new(kind, format!("this is {what}")).at(line, 1))
        }
        None => Ok(()),
    }
}

/// Refuses an Xlife file that includes a sub-pattern (`#I`) or defines one (`#B` to `#E`), whatever
/// format the sub-patterns are in.
fn refuse_composite_xlife(head: &str, first_line: u64) -> Result<()> {
    if !head.contains("#I") && !head.contains("#B") {
        return Ok(());
    }
    let mut definition_line = None;
    for (number, text) in (first_line..).zip(head.lines().map(paste::trim)) {
        match text.starts_with('#').then(|| split_tag(text)) {
            Some((Some('I'), rest)) if is_inclusion(rest, 2) => {
                return Err(unsupported_xlife(number));
            }
            Some((Some('B'), _)) => definition_line = definition_line.or(Some(number)),
            Some((Some('E'), "")) => {
                definition_line.map_or(Ok(()), |line| Err(unsupported_xlife(line)))?
            }
            _ => {}
        }
    }
    Ok(())
}
