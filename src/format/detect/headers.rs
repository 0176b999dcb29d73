//! Looks for a header, such as `#Life 1.06` or `x = 3, y = 3`, in the *head* of an input: the first
//! part of its text. A header decides the format and the line where the pattern starts.

use crate::format::io::text::{
    Text, is_comment, is_made_of, paste, strip_opening_markup, strip_prefix_in_any_case, value_of,
};
use crate::format::kind::Format;
use crate::format::read::parsed::Parsed;
use crate::format::warning::WarningKind;
use crate::format::xlife::{self, XlifeCommand, is_inclusion, unsupported_xlife};
use crate::{Error, ErrorKind, Result};

pub const MACROCELL_HEADER: &str = "[M2]";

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
    xlife::refuse_composite(head, first_line)?;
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
    let is_row = |text: &&str| !text.is_empty() && !text.starts_with(['#', '!']);
    let has_brackets = format == Format::Life106
        && below.find(is_row).is_some_and(|row| {
            row.starts_with(|c: char| !c.is_ascii_digit()) && row.contains(['(', '[', '{'])
        });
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
    for length in HEAD_LENGTHS.into_iter().filter(|&n| n <= max_length) {
        let head = text.head(length)?;
        let is_early = |line: &&str| line.as_ptr().addr() - head.as_ptr().addr() < length / 2;
        let mut early = head.lines().take_while(is_early).map(paste::trim);
        if head.len() < length {
            return Ok(true);
        } else if !early.all(|line| is_comment(line) || is_made_of(line, "#")) {
            break;
        }
    }
    Ok(false)
}

/// Names the kind of file if it is one that is commonly mistaken for a pattern.
fn refuse_other_files(head: &str, first_line: u64) -> Result<()> {
    let text = head.trim_start();
    let has = |mark| strip_prefix_in_any_case(text, mark).is_some();
    let (kind, what) = if ["<!doctype", "<html", "<head", "<body"]
        .into_iter()
        .any(has)
    {
        (ErrorKind::Parse, "an HTML page, not a pattern")
    } else if has("<?xml") {
        (ErrorKind::Parse, "an XML document, not a pattern")
    } else if has("@rule") {
        (ErrorKind::Unsupported, "a rule table, not a pattern")
    } else if has("pk\x03\x04") {
        (ErrorKind::Unsupported, "a zip archive; unpack it first")
    } else {
        return Ok(());
    };
    let line = head[..head.len() - text.len()].matches('\n').count() as u64 + first_line;
    Err(Error::new(kind, format!("this is {what}")).at(line, 1))
}

/// The format that `text` is the header of.
pub fn header_format(text: &str) -> Option<Format> {
    let is_version = |text: &str| !text.trim_start().starts_with(|c: char| !c.is_ascii_digit());
    let after = |mark| strip_prefix_in_any_case(text, mark);
    match after("#life").map(str::trim_start) {
        Some(version) if version.starts_with("1.05") => Some(Format::Life105),
        Some(version) if version.starts_with("1.06") => Some(Format::Life106),
        _ if text.starts_with(MACROCELL_HEADER) => Some(Format::Macrocell),
        _ if after("#mcell").or(after("#mclife")).is_some_and(is_version) => Some(Format::MCell),
        _ => is_rle_header(text).then_some(Format::Rle),
    }
}

pub fn is_pbm_header(text: &str) -> bool {
    text.split([' ', '\t', '#']).next() == Some("P1")
}

/// Whether `text` starts with `x =`, and is not source code such as `x = [[0, 1]]`.
pub fn is_rle_header(text: &str) -> bool {
    value_of(text, "x").is_some_and(|value| {
        value.starts_with(|c: char| c.is_ascii_digit()) || !value.contains(['[', '(', '{'])
    })
}

/// Whether `text`, a line that is being skipped, looks like RLE, a raster's row or a header.
pub fn looks_like_pattern(text: &str) -> bool {
    let is_rle = text.contains(['$', '!'])
        && text.contains(['o', 'A'])
        && text.contains(|c: char| c == '$' || c.is_ascii_digit())
        && is_made_of(text, "0123456789bo.A$!");
    let is_row = |dead, live: &[char], characters| {
        text.len() > 2 && text.contains(dead) && text.contains(live) && is_made_of(text, characters)
    };
    is_rle
        || is_row('.', &['O', 'o', '*', 'X'], ".Oo*X")
        || is_row('0', &['1'], "01 ,;[]")
        || header_format(text).is_some()
}

/// The error for `head`, whose lines from `first_line` on are all comments or prose.
#[cold]
pub fn no_cells(head: &str, first_line: u64) -> Error {
    let mut lines = (first_line..).zip(head.lines().map(paste::trim));
    match lines.find(|(_, text)| text.starts_with("#I ") && is_inclusion(&text[2..], 0)) {
        Some((line, _)) => unsupported_xlife(line),
        None => no_pattern(),
    }
}

pub fn no_pattern() -> Error {
    let cause = "there is no pattern: the input is empty, or only comments, headings and prose";
    Error::new(ErrorKind::Parse, cause)
}

#[cold]
pub fn binary_data() -> Error {
    Error::new(ErrorKind::Parse, "this is binary data, not a pattern")
}
