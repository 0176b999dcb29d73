//! One line of an input, and the errors that point into it.

use std::num::{IntErrorKind, ParseIntError};

use super::paste;
use super::words::{fields, unquote, whole_number};
use crate::{Cell, Error, ErrorKind, Result};

/// `line`, trimmed and without opening fences or tags. Only a pattern's first lines can have those.
pub fn strip_opening_markup(line: &str) -> &str {
    paste::strip_openers(paste::trim(line))
}

/// One line of a pattern. Where a method takes a `part`, that is a slice of the line.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// The line without its indent, trailing space and paste markup.
    pub text: &'a str,
    pub number: u64,
    /// The line as it is in the input. `text` is a slice of it.
    whole: &'a str,
    /// How many characters come before `whole`, if this is a later part of a long line that was split.
    pub(super) column_offset: u64,
}

impl<'a> Line<'a> {
    /// Strips the paste markup from `whole`, and also returns whether a closing fence or tag was
    /// found. Opening fences and tags are stripped only if `may_open`.
    pub fn new(whole: &'a str, number: u64, may_open: bool) -> (Line<'a>, bool) {
        let text = if may_open {
            strip_opening_markup(whole)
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
            column_offset: 0,
        };
        (line, inside.is_some())
    }

    /// Whether the line has a fence or a tag before its text.
    pub fn has_opening_markup(&self) -> bool {
        strip_opening_markup(self.whole).len() < paste::trim(self.whole).len()
    }

    /// The text with the white space on both sides of it, which in a raster may be dead cells or
    /// empty columns.
    pub fn padded(&self) -> &'a str {
        let before = self.before(self.text);
        let after = &self.whole[before.len() + self.text.len()..];
        &self.whole[before.trim_end().len()..self.whole.len() - after.trim_start().len()]
    }

    /// How many characters of white space and `>` quote marks start the line.
    pub fn indent(&self) -> usize {
        self.before(paste::trim(self.whole)).chars().count()
    }

    /// The column where `part` starts.
    pub fn column(&self, part: &str) -> u64 {
        self.column_offset + self.before(part).chars().count() as u64 + 1
    }

    fn before(&self, part: &str) -> &str {
        let offset = part
            .as_ptr()
            .addr()
            .wrapping_sub(self.whole.as_ptr().addr());
        self.whole.get(..offset).unwrap_or_default()
    }

    /// Sets the position of `error` to that of `part`. If the error already has a column, that is
    /// taken as relative to `part`.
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
                _ => self.error(
                    word,
                    format!("expected two integers, x and y, but found \"{word:.30}\""),
                ),
            })
    }

    /// Reads `field` as one coordinate, which may also be in quotes or have a decimal point.
    pub fn loose_coordinate(&self, field: &str) -> Result<i64> {
        whole_number(field).map_or_else(|| self.coordinate(unquote(field)), Ok)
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
