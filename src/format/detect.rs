//! Tells the format, and the line where the pattern starts, from the first lines of an input.
//!
//! A header settles both, whatever stands above it. Without one, the first line that is neither a
//! comment nor a title starts the pattern, and its characters give the format.

use super::text::{Text, is_separator, paste, unwrapped};
use super::{Format, Warning, WarningKind, apgcode, macrocell, rle};
use crate::{Error, ErrorKind, Result};

/// How much of the input is looked at: the least of these that reaches well past its comments.
const HEAD_LENGTHS: [usize; 3] = [1 << 18, 1 << 21, 1 << 24];

pub(super) struct Start {
    pub format: Format,
    pub line: u64,
    pub warning: Option<Warning>,
}

impl Start {
    const FALLBACK: Start = Start {
        format: Format::Rle,
        line: 1,
        warning: None,
    };
}

pub(super) fn detect(text: &mut Text<'_>) -> Result<Start> {
    let mut is_whole = false;
    for length in HEAD_LENGTHS {
        let head = text.head(length)?;
        is_whole = head.len() < length;
        let early = |line: &&str| line.as_ptr().addr() - head.as_ptr().addr() < length / 2;
        let is_comment = |line: &str| line.is_empty() || line.starts_with(['#', '!']);
        if is_whole
            || !head
                .lines()
                .take_while(early)
                .map(paste::trim)
                .all(is_comment)
        {
            break;
        }
    }
    let head = text.head(0)?;
    refuse_other_files(head)?;
    let start = match find_header(head).or_else(|| guess(head)) {
        Some(start) => start,
        None if is_whole => return Err(no_pattern()),
        None => Start::FALLBACK,
    };
    if head
        .lines()
        .take(start.line as usize)
        .any(|line| line.contains('\0'))
    {
        return Err(Error::new(
            ErrorKind::Parse,
            "this is binary data, not a pattern",
        ));
    }
    Ok(start)
}

pub(super) fn no_pattern() -> Error {
    Error::new(
        ErrorKind::Parse,
        "there is no pattern: the input is empty, or only comments and prose",
    )
}

fn refuse_other_files(head: &str) -> Result<()> {
    const HTML: (ErrorKind, &str) = (ErrorKind::Parse, "an HTML page, not a pattern");
    const OTHERS: [(&str, (ErrorKind, &str)); 8] = [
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
            "#mcell",
            (
                ErrorKind::Unsupported,
                "an MCell file, which is not supported",
            ),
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
            let line = head[..head.len() - text.len()].matches('\n').count() as u64 + 1;
            Err(Error::new(kind, format!("this is {what}")).at(line, 1))
        }
        None => Ok(()),
    }
}

fn find_header(head: &str) -> Option<Start> {
    let mut lines = (1..).zip(head.lines().map(unwrapped));
    let (line, format) = lines.find_map(|(line, text)| Some((line, header_format(text)?)))?;
    let mut above = (1..line).zip(head.lines().map(unwrapped));
    let warning = above
        .find(|(_, text)| is_surely_cells(text))
        .map(|(skipped, _)| {
            let cause = format!(
                "this looks like cells, but the pattern starts at the header on line {line}"
            );
            Warning::new(WarningKind::SkippedText, cause).at(skipped)
        });
    Some(Start {
        format,
        line,
        warning,
    })
}

/// The format that `text` is the header of.
pub(super) fn header_format(text: &str) -> Option<Format> {
    match strip_prefix_in_any_case(text, "#life").map(str::trim_start) {
        Some(version) if version.starts_with("1.05") => Some(Format::Life105),
        Some(version) if version.starts_with("1.06") => Some(Format::Life106),
        _ if text.starts_with(macrocell::HEADER) => Some(Format::Macrocell),
        _ => rle::is_header(text).then_some(Format::Rle),
    }
}

fn guess(head: &str) -> Option<Start> {
    let mut start = Start::FALLBACK;
    let mut has_blocks = false;
    for (number, whole) in (1..).zip(head.lines()) {
        let text = unwrapped(whole);
        let is_opened = text.len() < paste::trim(whole).len();
        if is_opened {
            (start.line, start.warning) = (number + u64::from(text.is_empty()), None);
        }
        let inside = paste::before_closer(text).unwrap_or(text);
        if text.starts_with('!') {
            return Some(Start {
                format: Format::Plaintext,
                line: number,
                warning: None,
            });
        } else if text.starts_with('#') {
            has_blocks |= text.starts_with("#P") || text.starts_with("#R");
        } else if apgcode::looks_like(inside) {
            return Some(Start {
                format: Format::Apgcode,
                ..start
            });
        } else if is_title(inside) {
            let cause = "this was taken for a title, and is not part of the pattern";
            start
                .warning
                .get_or_insert(Warning::new(WarningKind::SkippedText, cause).at(number));
            start.line = number + 1;
        } else if !text.is_empty() {
            let below = head.lines().skip(number as usize).map(paste::trim);
            return Some(Start {
                format: format_of_cells(inside, below, has_blocks),
                ..start
            });
        } else if start.warning.is_some() {
            start.line = number + 1;
        }
    }
    None
}

fn format_of_cells<'a>(
    first: &'a str,
    below: impl Iterator<Item = &'a str>,
    has_blocks: bool,
) -> Format {
    let is_integer = |word: &str| {
        word.trim_start_matches(['-', '+'])
            .bytes()
            .all(|byte| byte.is_ascii_digit())
    };
    if first.contains(is_separator) && first.split(is_separator).all(is_integer) {
        return Format::Life106;
    }
    // Rows of only `.` and `o` are valid in both kinds, so the first other character decides.
    let rows = std::iter::once(first)
        .chain(below)
        .filter(|row| !row.starts_with(['#', '!']));
    let mut characters = rows.flat_map(str::chars);
    let is_rle = first.contains('$')
        || match characters.find(|&c| !matches!(c, '.' | 'o') && !c.is_whitespace()) {
            Some('0'..='9' | 'b' | 'A'..='N' | '$' | '!') => true,
            Some('p'..='z') => characters.any(|c| matches!(c, '$' | '!')),
            _ => false,
        };
    match (is_rle, has_blocks) {
        (true, _) => Format::Rle,
        (false, true) => Format::Life105,
        (false, false) => Format::Plaintext,
    }
}

/// Whether `text` is words, and could be neither damaged cells nor a header that names a rule.
fn is_title(text: &str) -> bool {
    let foreign = |c: &char| c.is_alphabetic() && !matches!(c, 'b' | 'o' | 'O' | 'A' | 'p'..='z');
    let count = text.chars().filter(foreign).count();
    count >= 2 && 5 * count >= text.chars().count() && !text.contains(['$', '=', '\0'])
}

fn is_surely_cells(text: &str) -> bool {
    text.contains('$')
        && text
            .chars()
            .all(|c| matches!(c, '0'..='9' | 'b' | 'o' | '$' | '!'))
}

pub(super) fn strip_prefix_in_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}
