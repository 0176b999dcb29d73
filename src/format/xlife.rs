//! Recognises Xlife's `#` commands. [`life105`](super::life105) reads the sections that they start.

use super::io::text::{fields, is_integer, is_pair, paste, split_tag};
use crate::{Error, ErrorKind, Result};

/// What an Xlife command says about the lines below it, from the least telling to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum XlifeCommand {
    /// `#R`, `#T` or `#U` with a rule.
    Rule,
    /// `#A`, `#R` or `#D`: coordinates.
    List,
    /// `#P`: a picture.
    Picture,
    /// `#M`: RLE.
    Runs,
}

impl XlifeCommand {
    pub fn of(line: &str) -> Option<XlifeCommand> {
        let text = paste::trim(line);
        let (tag, rest) = text.starts_with('#').then(|| split_tag(text))?;
        let has_offset = || rest.is_empty() || is_pair(rest) && !rest.contains(',');
        match tag? {
            'P' => Some(XlifeCommand::Picture),
            'A' | 'R' | 'D' if has_offset() => Some(XlifeCommand::List),
            'M' if has_offset() => Some(XlifeCommand::Runs),
            'R' => Some(XlifeCommand::Rule),
            'T' if fields(rest).count() == 1 && rest.contains('/') => Some(XlifeCommand::Rule),
            'U' if fields(rest).count() == 1 => Some(XlifeCommand::Rule),
            _ => None,
        }
    }

    /// As [`XlifeCommand::of`], except that in a file that [`has_descriptions`] a bare `#D` is an empty one.
    pub fn in_file(line: &str, has_descriptions: bool) -> Option<XlifeCommand> {
        XlifeCommand::of(line).filter(|_| !has_descriptions || paste::trim(line) != "#D")
    }
}

/// Whether `head` uses `#D` for text above its first pair, as Life 1.05 does.
pub fn has_descriptions(head: &str) -> bool {
    let mut lines = (head.lines().map(paste::trim)).take_while(|text| !is_pair(text));
    lines.any(|text| {
        text.starts_with("#D") && split_tag(text).0.is_some() && XlifeCommand::of(text).is_none()
    })
}

/// Refuses an Xlife file that includes a sub-pattern (`#I`) or defines one (`#B` to `#E`), whatever
/// format the sub-patterns are in.
pub fn refuse_composite(head: &str, first_line: u64) -> Result<()> {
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

/// Whether `rest`, the text after a `#I`, is Xlife's inclusion of another pattern: a name followed
/// only by integers, at least `min_integers` of them.
pub fn is_inclusion(rest: &str, min_integers: usize) -> bool {
    fields(rest).count() > min_integers && fields(rest).skip(1).all(is_integer)
}

/// The error for an Xlife file that is composed of sub-patterns.
#[cold]
pub fn unsupported_xlife(line: u64) -> Error {
    let cause = "this Xlife file is put together from blocks or other files (#B, #I), which is \
                 not supported; have Xlife save it as one pattern";
    Error::new(ErrorKind::Unsupported, cause).at(line, 1)
}
