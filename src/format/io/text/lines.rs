//! The lines of an input, decoded as they are asked for.

use std::ops::{Range, RangeFrom};
use std::str::Lines;

use super::decode::Decoder;
use super::line::{Line, strip_opening_markup};
use crate::format::io::input::Input;
use crate::{ByteSize, Error, ErrorKind, Result};

/// A line of more bytes than this is returned in parts, if its format says where it can be split.
const LONG_LINE_BYTES: usize = 1 << 20;

/// An input as a stream of lines, whose start can be examined before any line is consumed.
pub struct Text<'a> {
    /// `None` for a sample, which is all in `buffer`.
    decoder: Option<Decoder<'a>>,
    /// Whether this is a sample that ends before its input does.
    is_cut: bool,
    buffer: String,
    cap: ByteSize,
    /// Where the next line starts in `buffer`.
    next: usize,
    lines_read: u64,
    /// The number of the line where the pattern starts.
    first_line: u64,
    /// Whether a closing fence or tag has ended the pattern.
    closed: bool,
    /// Returns the byte offset at which an unfinished long line can be split.
    end_of_part: fn(&str) -> Option<usize>,
    /// How many characters of the next line have been returned already, as earlier parts of it.
    returned_characters: u64,
}

impl<'a> Text<'a> {
    /// `cap` is the memory cap of the whole reading.
    pub fn new(input: Input<'a>, cap: ByteSize) -> Text<'a> {
        Text::of(Some(Decoder::new(input)), cap)
    }

    /// A copy of about `range` of `head`, whose first line has this number. It is cut after a line, or
    /// else after a field. `is_whole` tells whether `head` is all of the input.
    pub fn sample(head: &str, range: Range<usize>, first_line: u64, is_whole: bool) -> Text<'a> {
        let is_cut = !is_whole || range.end < head.len();
        let end = (0..=range.end.min(head.len())).rfind(|&end| head.is_char_boundary(end));
        let mut sample = &head[range.start..end.unwrap_or_default()];
        if is_cut
            && let Some(end) = sample
                .rfind('\n')
                .or_else(|| sample.rfind([',', ';', ' ', '\t']))
        {
            sample = &sample[..end];
        }
        let (buffer, lines_read) = (sample.into(), first_line - 1);
        Text {
            is_cut,
            buffer,
            lines_read,
            first_line,
            ..Text::of(None, ByteSize::bytes(u32::MAX.into()))
        }
    }

    fn of(decoder: Option<Decoder<'a>>, cap: ByteSize) -> Text<'a> {
        Text {
            decoder,
            is_cut: false,
            buffer: String::new(),
            cap,
            next: 0,
            lines_read: 0,
            first_line: 1,
            closed: false,
            end_of_part: |_| None,
            returned_characters: 0,
        }
    }

    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// Drops the first `count` lines, so that the head starts below them.
    pub fn skip_lines(&mut self, count: u64) -> Result<()> {
        while self.lines_read < count && self.next_range()?.is_some() {
            self.lines_read += 1;
        }
        self.buffer.drain(..self.next);
        (self.next, self.first_line) = (0, self.lines_read + 1);
        Ok(())
    }

    /// Decodes one more chunk, or returns false if there is none.
    fn decode_more(&mut self) -> Result<bool> {
        (self.decoder.as_mut()).map_or(Ok(false), |decoder| decoder.append_to(&mut self.buffer))
    }

    /// The most text that is held at once: an eighth of the cap, plus enough for any usual line.
    pub fn max_buffered_bytes(&self) -> usize {
        self.cap.as_usize() / 8 + 4 * LONG_LINE_BYTES
    }

    /// The start of the text, before any line is read: `length` bytes or more, unless there are fewer.
    pub fn head(&mut self, length: usize) -> Result<&str> {
        while self.buffer.len() < length && self.decode_more()? {}
        Ok(&self.buffer)
    }

    /// The pattern's lines that are already buffered, without consuming them. The last may be
    /// incomplete.
    pub fn preview(&self) -> PatternLines<'_> {
        let mut lines = self.buffer.lines();
        lines
            .by_ref()
            .take((self.first_line - self.lines_read - 1) as usize)
            .for_each(drop);
        PatternLines {
            lines,
            numbers: self.first_line..,
            first: self.first_line,
        }
    }

    /// Makes `next_line` skip the lines above `line`, except for `#` comments.
    pub fn start_at(&mut self, line: u64) {
        self.first_line = line;
    }

    pub fn first_line(&self) -> u64 {
        self.first_line
    }

    /// Makes `next_line` return a long line in parts, split at the offsets that `end_of_part` gives.
    pub fn split_long_lines(&mut self, end_of_part: fn(&str) -> Option<usize>) {
        self.end_of_part = end_of_part;
    }

    /// The next line of the pattern. The pattern ends with the input, or at a closing fence or tag.
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>> {
        while !self.closed {
            let column_offset = self.returned_characters;
            let Some(range) = self.next_range()? else {
                break;
            };
            self.lines_read += u64::from(column_offset == 0);
            let number = self.lines_read;
            if number >= self.first_line
                || strip_opening_markup(&self.buffer[range.clone()]).starts_with('#')
            {
                let (mut line, closes) =
                    Line::new(&self.buffer[range], number, number <= self.first_line);
                (line.column_offset, self.closed) = (column_offset, closes);
                return Ok((!closes || !line.text.is_empty()).then_some(line));
            }
        }
        Ok(None)
    }

    /// The lines that follow the last one that was read, as far as the next `length` bytes.
    pub fn rest(&mut self, length: usize) -> Result<impl Iterator<Item = Line<'_>>> {
        self.head(self.next + length)?;
        let lines = (self.lines_read + u64::from(self.returned_characters == 0)..)
            .zip(self.buffer[self.next..].lines());
        Ok(lines.map(|(number, whole)| Line::new(whole, number, true).0))
    }

    /// The range in `buffer` of the next line or part of a line. Decodes more input as needed.
    fn next_range(&mut self) -> Result<Option<Range<usize>>> {
        let (mut searched, mut long) = (self.next, LONG_LINE_BYTES);
        loop {
            if let Some(offset) = self.buffer[searched..].find('\n') {
                let range = self.next..searched + offset;
                (self.next, self.returned_characters) = (range.end + 1, 0);
                return Ok(Some(range));
            }
            self.buffer.drain(..self.next);
            (self.next, searched) = (0, self.buffer.len());
            if searched >= long {
                if let Some(end @ 1..) = (self.end_of_part)(&self.buffer) {
                    self.next = end;
                    self.returned_characters += self.buffer[..end].chars().count() as u64;
                    return Ok(Some(0..end));
                }
                long = searched.saturating_mul(2);
            }
            if searched > self.max_buffered_bytes() {
                let cause = format!("this line is too long for the memory cap of {}", self.cap);
                let line = self.lines_read + u64::from(self.returned_characters == 0);
                return Err(Error::new(ErrorKind::OutOfMemory, cause).at(line, 1));
            }
            if !self.decode_more()? {
                self.next = searched;
                return Ok((searched > 0).then_some(0..searched));
            }
        }
    }
}

/// An iterator over buffered lines, which stops at a closing fence or tag.
#[derive(Clone)]
pub struct PatternLines<'a> {
    lines: Lines<'a>,
    numbers: RangeFrom<u64>,
    first: u64,
}

impl<'a> Iterator for PatternLines<'a> {
    type Item = Line<'a>;

    // The many callers each run once per file, and inlining into them added a second to the build.
    #[inline(never)]
    fn next(&mut self) -> Option<Line<'a>> {
        let number = self.numbers.next()?;
        let (line, closes) = Line::new(self.lines.next()?, number, number == self.first);
        if closes {
            self.lines = "".lines();
        }
        Some(line)
    }
}
