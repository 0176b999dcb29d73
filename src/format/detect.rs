//! Tells the format, and the line where the pattern starts, from the first lines of an input.
//!
//! A header settles both, whatever stands above it. Without one, the first line that is neither a
//! comment nor a title starts the pattern, and the format is guessed from there.

use super::guess::guess_format;
use super::headers::{header_format, looks_like_pattern};
use super::kind::Format;
use super::life105::{is_inclusion, xlife_blocks};
use super::parsed::{Parsed, no_pattern};
use super::text::{
    Line, Text, fields, is_comment, is_pair, lines_from, paste, split_tag,
    strip_prefix_in_any_case, unwrapped,
};
use super::warning::{Warning, WarningKind};
use super::{apgcode, grid};
use crate::{Error, ErrorKind, Result};

/// How much of the input is looked at: the least of these that reaches well past its comments.
const HEAD_LENGTHS: [usize; 3] = [1 << 18, 1 << 21, 1 << 24];

/// How many lines tell whether the first is a title. A bound keeps a page of prose from costing its square.
const TITLE_CONTEXT: usize = 8;

struct Start {
    format: Format,
    line: u64,
    /// About what stands above that line.
    skipped: Option<Warning>,
    /// About the format.
    doubt: Option<Warning>,
}

impl Start {
    fn new(format: Format, line: u64) -> Start {
        Start {
            format,
            line,
            skipped: None,
            doubt: None,
        }
    }
}

/// Has `text` start at the pattern, and returns its format unless the caller has `chosen` one.
///
/// Plaintext stands for any grid with one row to a line.
pub(super) fn detect(
    text: &mut Text,
    chosen: Option<Format>,
    parsed: &mut Parsed,
) -> Result<Format> {
    let is_whole = read_head(text)?;
    let head = text.head(0)?;
    refuse_other_files(head)?;
    refuse_xlife_blocks(head)?;
    let start = match find_header(head)
        .or_else(|| find_cells(head))
        .or_else(|| find_hash_rows(head))
    {
        Some(start) => start,
        None if is_whole => return Err(no_pattern()),
        None => Start::new(Format::Rle, 1),
    };
    let mut lines = head.lines().take(start.line as usize);
    if lines.any(|line| line.contains('\0')) {
        let cause = "this is binary data, not a pattern";
        return Err(Error::new(ErrorKind::Parse, cause));
    }
    text.start_at(start.line);
    parsed.warnings.extend(start.skipped);
    parsed
        .warnings
        .extend(start.doubt.filter(|_| chosen.is_none()));
    Ok(chosen.unwrap_or(start.format))
}

/// Returns whether the head is the whole input.
fn read_head(text: &mut Text) -> Result<bool> {
    let room = text.room();
    for length in HEAD_LENGTHS.into_iter().filter(|&length| length <= room) {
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

fn refuse_other_files(head: &str) -> Result<()> {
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
            let line = head[..head.len() - text.len()].matches('\n').count() as u64 + 1;
            Err(Error::new(kind, format!("this is {what}")).at(line, 1))
        }
        None => Ok(()),
    }
}

/// Refuses a file that places a block, or defines one, whatever format its blocks are in.
fn refuse_xlife_blocks(head: &str) -> Result<()> {
    if !head.contains("#I") && !head.contains("#B") {
        return Ok(());
    }
    let mut block = None;
    for (number, text) in (1..).zip(head.lines().map(paste::trim)) {
        match text.starts_with('#').then(|| split_tag(text)) {
            Some((Some('I'), rest)) if is_inclusion(rest, 2) => return Err(xlife_blocks(number)),
            Some((Some('B'), _)) => block = block.or(Some(number)),
            Some((Some('E'), "")) => block.map_or(Ok(()), |line| Err(xlife_blocks(line)))?,
            _ => {}
        }
    }
    Ok(())
}

fn find_header(head: &str) -> Option<Start> {
    let mut lines = (1..).zip(head.lines().map(unwrapped));
    let (line, format) = lines.find_map(|(line, text)| Some((line, header_format(text)?)))?;
    let mut above = (1..line).zip(head.lines().map(unwrapped));
    let skipped = above
        .find(|(_, text)| looks_like_pattern(text))
        .map(|(skipped, _)| {
            let cause = format!(
                "this looks like cells, but the pattern starts at the header on line {line}"
            );
            Warning::new(WarningKind::SkippedText, cause).at(skipped)
        });
    Some(Start {
        skipped,
        ..Start::new(format, line)
    })
}

/// Finds the first line that is neither a comment nor a title.
fn find_cells(head: &str) -> Option<Start> {
    let mut start = Start::new(Format::Plaintext, 1);
    let mut rest = head.lines();
    for number in 1.. {
        let lines = lines_from(rest.clone(), number);
        let whole = rest.next()?;
        let text = unwrapped(whole);
        if text.len() < paste::trim(whole).len() {
            start = Start::new(start.format, number + u64::from(text.is_empty()));
        }
        let inside = paste::before_closer(text).unwrap_or(text);
        if text.starts_with('!') {
            start = Start::new(start.format, number);
        } else if text.starts_with('#') || text.is_empty() && start.skipped.is_none() {
            continue;
        } else if apgcode::looks_like(inside) {
            start.format = Format::Apgcode;
            return Some(start);
        } else if text.is_empty() || is_title(inside, lines.clone().take(TITLE_CONTEXT)) {
            let cause = "this was taken for a title, and is not part of the pattern";
            let skipped = Warning::new(WarningKind::SkippedText, cause).at(number);
            (start.line, start.skipped) = (number + 1, start.skipped.or(Some(skipped)));
            continue;
        }
        let comments = head.lines().take(number as usize).map(unwrapped);
        let (format, doubt) = guess_format(comments, lines);
        let doubt = doubt.map(|cause| Warning::new(WarningKind::Ambiguous, cause).at(number));
        return Some(Start {
            format,
            doubt,
            ..start
        });
    }
    None
}

/// Whether `text`, the first of `lines`, is words, or stands above coordinates as their heading or count.
fn is_title<'a>(text: &str, lines: impl Iterator<Item = Line<'a>> + Clone) -> bool {
    let mut pairs = lines.clone().skip(1).filter(|line| !line.text.is_empty());
    let is_axis = |word: &str| matches!(word.trim_matches('"'), "x" | "y" | "X" | "Y");
    let is_label = text.len() < 20
        && (text
            .parse::<u64>()
            .is_ok_and(|_| text.contains(|c| c > '1'))
            || text.contains(['y', 'Y']) && text.contains(['x', 'X']) && fields(text).all(is_axis));
    is_label
        && pairs.next().is_some_and(|line| is_pair(line.text))
        && pairs.all(|line| is_pair(line.text))
        || grid::is_title(text) && grid::Sample::of(lines).is_none()
}

/// Where every line starts with `#`, those below the last comment may be a picture's rows, or else
/// one of the comments may include another file.
fn find_hash_rows(head: &str) -> Option<Start> {
    let lines = (1..).zip(head.lines().map(unwrapped));
    let mut lines = lines.filter(|(_, text)| !text.is_empty());
    if lines
        .clone()
        .any(|(_, text)| text.starts_with("#I ") && is_inclusion(&text[2..], 0))
    {
        return Some(Start::new(Format::Life105, 1));
    }
    let above = lines
        .clone()
        .filter(|(_, text)| is_comment(text) || !text.starts_with('#'));
    let last = above.last().map_or(0, |(number, _)| number);
    let (line, first) = lines.find(|&(number, _)| number > last)?;
    let has_more = lines.any(|(_, text)| text != "#");
    let is_picture = has_more || first.len() > 1 && last == 0 || first.contains('.');
    let cause = "this was read as cells, though it may belong to the comments above";
    let doubt = Warning::new(WarningKind::Ambiguous, cause).at(line);
    is_picture.then(|| Start {
        doubt: (last > 0 && !first.contains('.')).then_some(doubt),
        ..Start::new(Format::Plaintext, line)
    })
}
