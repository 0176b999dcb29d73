//! The one layer between bytes and the parsers, which see only clean lines.

mod decode;
pub(super) mod paste;

use std::io::Read;
use std::num::{IntErrorKind, ParseIntError};
use std::ops::Range;

use decode::Decoder;

use crate::{Cell, Error, ErrorKind, Result};

/// The length past which a line of RLE is handed over in parts.
const LONG_LINE: usize = 1 << 20;

/// The lines of an input, decoded as they are asked for.
pub(super) struct Text<'a> {
    decoder: Decoder<'a>,
    buffer: String,
    /// Where the next line starts in `buffer`.
    next: usize,
    lines_read: u64,
    first_line: u64,
    closed: bool,
    splits_long_lines: bool,
    /// How many characters of the next line have been handed over already.
    split_off: u64,
}

impl<'a> Text<'a> {
    pub fn new(input: Box<dyn Read + 'a>) -> Text<'a> {
        Text {
            decoder: Decoder::new(input),
            buffer: String::new(),
            next: 0,
            lines_read: 0,
            first_line: 1,
            closed: false,
            splits_long_lines: false,
            split_off: 0,
        }
    }

    /// The start of the text: `length` bytes or more, unless there are fewer.
    pub fn head(&mut self, length: usize) -> Result<&str> {
        while self.buffer.len() < length && self.decoder.append_to(&mut self.buffer)? {}
        Ok(&self.buffer)
    }

    /// Passes over the lines above this one, except for `#` comments.
    pub fn start_at(&mut self, line: u64) {
        self.first_line = line;
    }

    /// For RLE, where a line break means nothing: a long line is never held whole.
    pub fn split_long_lines(&mut self) {
        self.splits_long_lines = true;
    }

    /// The next line of the pattern, which ends with the input or at a closing fence or tag.
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>> {
        while !self.closed {
            let earlier_parts = self.split_off;
            let Some(range) = self.next_range()? else {
                break;
            };
            self.lines_read += u64::from(earlier_parts == 0);
            if self.lines_read >= self.first_line
                || unwrapped(&self.buffer[range.clone()]).starts_with('#')
            {
                return Ok(self.clean(range, earlier_parts));
            }
        }
        Ok(None)
    }

    fn clean(&mut self, range: Range<usize>, earlier_parts: u64) -> Option<Line<'_>> {
        let (whole, number) = (&self.buffer[range], self.lines_read);
        let mut text = if number <= self.first_line {
            unwrapped(whole)
        } else {
            paste::trim(whole)
        };
        if !text.starts_with(['#', '!'])
            && let Some(before) = paste::before_closer(text)
        {
            (text, self.closed) = (before, true);
        }
        (!self.closed || !text.is_empty()).then_some(Line {
            text,
            whole,
            number,
            earlier_parts,
        })
    }

    fn next_range(&mut self) -> Result<Option<Range<usize>>> {
        let mut searched = self.next;
        loop {
            if let Some(offset) = self.buffer[searched..].find('\n') {
                let range = self.next..searched + offset;
                (self.next, self.split_off) = (range.end + 1, 0);
                return Ok(Some(range));
            }
            self.buffer.drain(..self.next);
            if let Some(end) = self.end_of_part(searched - self.next) {
                self.next = end;
                self.split_off += self.buffer[..end].chars().count() as u64;
                return Ok(Some(0..end));
            }
            (self.next, searched) = (0, self.buffer.len());
            if !self.decoder.append_to(&mut self.buffer)? {
                self.next = searched;
                return Ok((searched > 0).then_some(0..searched));
            }
        }
    }

    /// Where to split the unfinished line in the buffer: before a cell at or after `from`.
    fn end_of_part(&self, from: usize) -> Option<usize> {
        let is_cell = |c| matches!(c, 'b' | 'o' | '.' | 'A' | '$');
        // Only a line that plainly is cells: the later parts of a comment would turn into them.
        let mut start = self
            .buffer
            .chars()
            .take(80)
            .skip_while(|c| c.is_ascii_digit() || c.is_whitespace());
        if !self.splits_long_lines
            || self.buffer.len() < LONG_LINE
            || !start.next().is_some_and(is_cell)
        {
            return None;
        }
        let end = from + self.buffer[from..].rfind(is_cell)?;
        (end > 0).then_some(end)
    }
}

/// A line that may be a pattern's first, without what pasting put in front of it.
pub(super) fn unwrapped(line: &str) -> &str {
    paste::strip_openers(paste::trim(line))
}

/// One line of a pattern. Where a method takes a `part`, that is a slice of the line's `text`.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// Without the indent, and without space at the end.
    pub text: &'a str,
    pub number: u64,
    whole: &'a str,
    /// The characters that come before `whole`, if this is a later part of a long line.
    earlier_parts: u64,
}

impl Line<'_> {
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

    /// Reads `part` as two coordinates, with spaces or a comma between them.
    pub fn cell(&self, part: &str) -> Result<Cell> {
        let mut words = part.split(is_separator).filter(|word| !word.is_empty());
        match (words.next(), words.next(), words.next()) {
            (Some(x), Some(y), None) => Ok((self.coordinate(x)?, self.coordinate(y)?)),
            _ => Err(self.error(part, "expected two integers, x and y")),
        }
    }

    fn coordinate(&self, word: &str) -> Result<i64> {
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

pub(super) fn is_separator(character: char) -> bool {
    character.is_whitespace() || character == ','
}

pub(super) fn outside_plane() -> Error {
    Error::new(
        ErrorKind::OutsidePlane,
        "the position is outside the range of i64 coordinates",
    )
}
