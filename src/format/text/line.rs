//! One line of an input, and the errors that point into it.

use std::num::{IntErrorKind, ParseIntError};

use super::paste;
use super::words::fields;
use crate::{Cell, Error, ErrorKind, Result};

/// A line that may be a pattern's first, without what pasting put in front of it.
pub fn unwrapped(line: &str) -> &str {
    paste::strip_openers(paste::trim(line))
}

/// One line of a pattern. Where a method takes a `part`, that is a slice of the line.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Without the indent, and without space at the end.
    pub text: &'a str,
    pub number: u64,
    whole: &'a str,
    /// The characters that come before `whole`, if this is a later part of a long line.
    pub(super) earlier_parts: u64,
}

impl<'a> Line<'a> {
    /// The line without what pasting put around it, and whether a closing fence or tag ends it.
    /// Only where `may_open` can an opening one start it.
    pub(super) fn new(whole: &'a str, number: u64, may_open: bool) -> (Line<'a>, bool) {
        let text = if may_open {
            unwrapped(whole)
        } else {
            paste::trim(whole)
        };
        let is_comment = text.starts_with(['#', '!']);
        let inside = if is_comment {
            None
        } else {
            paste::before_closer(text)
        };
        let line = Line {
            text: inside.unwrap_or(text),
            number,
            whole,
            earlier_parts: 0,
        };
        (line, inside.is_some())
    }

    /// The text with the white space on both sides of it, which in a grid may be cells or columns.
    pub fn padded(&self) -> &'a str {
        let before = self.before(self.text);
        let after = &self.whole[before.len() + self.text.len()..];
        &self.whole[before.trim_end().len()..self.whole.len() - after.trim_start().len()]
    }

    /// How many characters of indent and quote marks there are.
    pub fn indent(&self) -> usize {
        self.before(paste::trim(self.whole)).chars().count()
    }

    /// The column where `part` starts.
    pub fn column(&self, part: &str) -> u64 {
        self.earlier_parts + self.before(part).chars().count() as u64 + 1
    }

    fn before(&self, part: &str) -> &str {
        let offset = part
            .as_ptr()
            .addr()
            .wrapping_sub(self.whole.as_ptr().addr());
        self.whole.get(..offset).unwrap_or_default()
    }

    /// Gives `error` the place of `part`. A column that it already has counts from there.
    #[cold]
    pub fn locate(&self, part: &str, error: Error) -> Error {
        let offset = error.column().map_or(0, |column| column - 1);
        error.at(self.number, self.column(part) + offset)
    }

    /// A parse error at `part`.
    #[cold]
    pub fn error(&self, part: &str, cause: impl Into<String>) -> Error {
        self.locate(part, Error::new(ErrorKind::Parse, cause))
    }

    /// A parse error about the first character of `part`.
    #[cold]
    pub fn unexpected(&self, part: &str, expected: &str) -> Error {
        let found = part.chars().next().unwrap_or('\n');
        self.error(
            part,
            format!("unexpected character {found:?}; expected {expected}"),
        )
    }

    /// Reads `part` as two coordinates, with spaces, a comma or a semicolon between them.
    pub fn cell(&self, part: &str) -> Result<Cell> {
        let mut words = fields(part);
        match (words.next(), words.next(), words.next()) {
            (Some(x), Some(y), None) => Ok((self.coordinate(x)?, self.coordinate(y)?)),
            _ => Err(self.error(part, "expected two integers, x and y")),
        }
    }

    /// Reads `word` as one coordinate.
    pub fn coordinate(&self, word: &str) -> Result<i64> {
        word.parse()
            .map_err(|error: ParseIntError| match error.kind() {
                IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => {
                    self.locate(word, outside_plane())
                }
                _ => self.error(word, "expected two integers, x and y"),
            })
    }

    /// Reads `part` as a generation.
    pub fn generation(&self, part: &str) -> Result<u64> {
        part.replace(',', "")
            .parse()
            .map_err(|error: ParseIntError| match error.kind() {
                IntErrorKind::PosOverflow => {
                    let cause = "the generation is past the last one, 2^64 - 1";
                    self.locate(part, Error::new(ErrorKind::GenerationOverflow, cause))
                }
                _ => self.error(part, "expected a generation, from 0 up"),
            })
    }
}

pub fn outside_plane() -> Error {
    Error::new(
        ErrorKind::OutsidePlane,
        "the position is outside the range of i64 coordinates",
    )
}
