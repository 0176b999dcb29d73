//! Finds the format, and the line where the pattern starts, from the *head* of an input: the first
//! part of its text.
//!
//! A header decides both, whatever comes before it. Without a header, the first line that is neither a
//! comment nor a title starts the pattern, and the format is guessed from there.

use super::alphabet;
use super::guess::guess_format;
use super::headers::{header_format, is_inclusion, looks_like_pattern, unsupported_xlife};
use crate::format::apgcode;
use crate::format::io::text::{
    Line, Text, fields, is_comment, is_pair, lines_from, paste, split_tag, strip_opening_markup,
    strip_prefix_in_any_case,
};
use crate::format::kind::Format;
use crate::format::raster::BracketSurvey;
use crate::format::read::parsed::{Parsed, no_pattern};
use crate::format::warning::{Warning, WarningKind};
use crate::{Error, ErrorKind, Result};

/// The lengths of head to try, in bytes. A longer one is read only if the first half of the shorter
/// one is all comments.
const HEAD_LENGTHS: [usize; 3] = [1 << 18, 1 << 21, 1 << 24];

/// How many lines are examined to decide whether the first of them is a title. Without a bound, a
/// page of prose would take quadratic time.
const TITLE_CONTEXT_LINES: usize = 8;

struct PatternStart {
    format: Format,
    line: u64,
    /// A warning that text above `line` was skipped.
    skipped: Option<Warning>,
    /// A warning that the format is an uncertain guess.
    doubt: Option<Warning>,
}

impl PatternStart {
    fn new(format: Format, line: u64) -> PatternStart {
        PatternStart {
            format,
            line,
            skipped: None,
            doubt: None,
        }
    }
}

/// Sets `text` to start at the pattern. Returns the `chosen` format, or else the detected one.
///
/// Any raster with one row to a line, CSV included, is reported as plaintext.
pub fn detect(text: &mut Text, chosen: Option<Format>, parsed: &mut Parsed) -> Result<Format> {
    let is_whole = read_head(text)?;
    let head = text.head(0)?;
    refuse_other_files(head)?;
    refuse_composite_xlife(head)?;
    let start = match find_header(head)
        .or_else(|| find_cells(head))
        .or_else(|| find_hash_rows(head))
    {
        Some(start) => start,
        None if is_whole => return Err(no_pattern()),
        None => PatternStart::new(Format::Rle, 1),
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

/// Buffers the head of `text`, and returns whether the head is the whole input.
fn read_head(text: &mut Text) -> Result<bool> {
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

/// Refuses an Xlife file that includes a sub-pattern (`#I`) or defines one (`#B` to `#E`), whatever
/// format the sub-patterns are in.
fn refuse_composite_xlife(head: &str) -> Result<()> {
    if !head.contains("#I") && !head.contains("#B") {
        return Ok(());
    }
    let mut definition_line = None;
    for (number, text) in (1..).zip(head.lines().map(paste::trim)) {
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

/// Finds the first header, and warns if a line above it looks like cells.
fn find_header(head: &str) -> Option<PatternStart> {
    let mut lines = (1..).zip(head.lines().map(strip_opening_markup));
    let (line, format) = lines.find_map(|(line, text)| Some((line, header_format(text)?)))?;
    let mut above = (1..line).zip(head.lines().map(strip_opening_markup));
    let skipped = above
        .find(|(_, text)| looks_like_pattern(text))
        .map(|(skipped, _)| {
            let cause = format!(
                "this looks like cells, but the pattern starts at the header on line {line}"
            );
            Warning::new(WarningKind::SkippedText, cause).at(skipped)
        });
    Some(PatternStart {
        skipped,
        ..PatternStart::new(format, line)
    })
}

/// Finds the first line that is neither a comment nor a title, and guesses the format from there.
fn find_cells(head: &str) -> Option<PatternStart> {
    let mut start = PatternStart::new(Format::Plaintext, 1);
    let mut rest = head.lines();
    for number in 1.. {
        let lines = lines_from(rest.clone(), number);
        let whole = rest.next()?;
        let text = strip_opening_markup(whole);
        if text.len() < paste::trim(whole).len() {
            start = PatternStart::new(start.format, number + u64::from(text.is_empty()));
        }
        let inside = paste::before_closer(text).unwrap_or(text);
        if text.starts_with('!') {
            start = PatternStart::new(start.format, number);
        } else if text.starts_with('#') || text.is_empty() && start.skipped.is_none() {
            continue;
        } else if apgcode::looks_like(inside) {
            start.format = Format::Apgcode;
            return Some(start);
        } else if text.is_empty() || is_title(inside, lines.clone().take(TITLE_CONTEXT_LINES)) {
            let cause = "this was taken for a title, and is not part of the pattern";
            let skipped = Warning::new(WarningKind::SkippedText, cause).at(number);
            (start.line, start.skipped) = (number + 1, start.skipped.or(Some(skipped)));
            continue;
        }
        let comments = head.lines().take(number as usize).map(strip_opening_markup);
        let (format, doubt) = guess_format(comments, lines);
        let doubt = doubt.map(|cause| Warning::new(WarningKind::Ambiguous, cause).at(number));
        return Some(PatternStart {
            format,
            doubt,
            ..start
        });
    }
    None
}

/// Whether `text`, the first of `lines`, is a title: prose, or else a heading (`x,y`) or a count
/// above a list of coordinates.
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
        || alphabet::is_title(text) && BracketSurvey::of(lines).is_none()
}

/// Handles an input that seems to be all `#` comments. The lines below the last real comment may be
/// the rows of a picture whose live cells are `#`. Or a line may be Xlife's `#I`, which is left for
/// the Life 1.05 parser to refuse.
fn find_hash_rows(head: &str) -> Option<PatternStart> {
    let lines = (1..).zip(head.lines().map(strip_opening_markup));
    let mut lines = lines.filter(|(_, text)| !text.is_empty());
    if lines
        .clone()
        .any(|(_, text)| text.starts_with("#I ") && is_inclusion(&text[2..], 0))
    {
        return Some(PatternStart::new(Format::Life105, 1));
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
    is_picture.then(|| PatternStart {
        doubt: (last > 0 && !first.contains('.')).then_some(doubt),
        ..PatternStart::new(Format::Plaintext, line)
    })
}
