//! The cells of an RLE file. Line breaks and spaces mean nothing here, even inside an item.

use std::hint::select_unpredictable;

use crate::format::io::text::Line;
use crate::format::read::parsed::Parsed;
use crate::{Cell, Error, ErrorKind, Result};

/// Multi-state RLE writes states 1 to 24 as `A` to `X`, the next 24 as `pA` to `pX`, and so on.
const STATES_PER_PREFIX: u64 = 24;

/// Maps `b` to no bits, `o` to all bits and any other byte to `None`. A table avoids the branch of a `match`.
const LETTER_MASKS: [Option<i8>; 256] = {
    let mut masks = [None; 256];
    (masks[b'b' as usize], masks[b'o' as usize]) = (Some(0), Some(!0));
    masks
};

pub(super) struct Body {
    origin: Cell,
    // Wider than a coordinate, since dead cells may run off the plane.
    x: i128,
    y: i128,
    count: Option<u64>,
    /// A letter from `p` to `y`: a live cell, unless a capital follows and the two make one state.
    prefix: Option<u8>,
    closed: bool,
    /// The line and column where a line last ended in the middle of an item, for error messages.
    unfinished_item: (u64, u64),
}

impl Body {
    pub fn new(origin: Cell) -> Body {
        Body {
            origin,
            x: origin.0.into(),
            y: origin.1.into(),
            count: None,
            prefix: None,
            closed: false,
            unfinished_item: (1, 1),
        }
    }

    /// Whether the final `!` has been read.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// How many rows have been begun.
    pub fn rows(&self) -> u128 {
        self.y.abs_diff(self.origin.1.into()) + u128::from(self.column() > 0)
    }

    /// How many cells the current row has so far.
    pub fn column(&self) -> u128 {
        self.x.abs_diff(self.origin.0.into())
    }

    pub fn read_line(&mut self, line: Line<'_>, cells: &str, parsed: &mut Parsed) -> Result<()> {
        let mut rest = cells;
        while !self.closed {
            rest = self.read_short_items(line, rest, parsed)?;
            let mut characters = rest.chars();
            let Some(character) = characters.next() else {
                break;
            };
            if !self
                .read(character, parsed)
                .map_err(|error| line.locate(rest, error))?
            {
                return Err(line.unexpected(rest, "a count, b, o, $ or !"));
            }
            rest = characters.as_str();
        }
        if self.closed {
            parsed.warn_if_more_pattern(line, rest.trim_start());
        } else if self.count.is_some() || self.prefix.is_some() {
            self.unfinished_item = (line.number, line.column(&cells[cells.len()..]));
        }
        Ok(())
    }

    pub fn finish(&mut self, parsed: &mut Parsed) -> Result<()> {
        let (line, column) = self.unfinished_item;
        if self.prefix.take().is_some() {
            self.add_cells(true, parsed)
                .map_err(|error| error.at(line, column))?;
        }
        if self.count.is_some() && !self.closed {
            let cause = "the pattern ends inside a run count, so it is cut short";
            return Err(Error::new(ErrorKind::Parse, cause).at(line, column));
        }
        Ok(())
    }

    /// The fast path: reads consecutive [`ShortItems`], and returns the text after them.
    fn read_short_items<'a>(
        &mut self,
        line: Line<'_>,
        mut rest: &'a str,
        parsed: &mut Parsed,
    ) -> Result<&'a str> {
        // Near the edge of the plane this is left to `read`, so that an error names the exact item.
        while self.count.is_none()
            && self.prefix.is_none()
            && self.x.max(self.y) < i128::from(i64::MAX - 64)
        {
            let items = ShortItems::at_start_of(rest.as_bytes());
            parsed
                .add_bits(self.x, self.y, items.bits)
                .map_err(|error| line.locate(rest, error))?;
            self.x += i128::from(items.width);
            rest = &rest[items.length..];
            if items.width <= ShortItems::MAX_EXTENSIBLE_WIDTH {
                break;
            }
        }
        Ok(rest)
    }

    /// Reads one character. Returns false if it is not valid in RLE.
    #[inline]
    fn read(&mut self, character: char, parsed: &mut Parsed) -> Result<bool> {
        if self.prefix.is_some() && !matches!(character, 'A'..='X') && !character.is_whitespace() {
            self.prefix = None;
            self.add_cells(true, parsed)?;
        }
        match character {
            '0'..='9' => self.add_digit(character as u8 - b'0')?,
            'b' | '.' => self.add_cells(false, parsed)?,
            'o' | 'z' => self.add_cells(true, parsed)?,
            'p'..='y' => self.prefix = Some(character as u8),
            'A'..='X' => {
                let group = self.prefix.take().map_or(0, |prefix| prefix - b'o');
                let state =
                    u64::from(group) * STATES_PER_PREFIX + u64::from(character as u8 - b'A') + 1;
                let length = self.take_count()?;
                parsed.add_run_in_state(self.x, self.y, length, state)?;
                self.x += i128::from(length);
            }
            '$' => {
                self.y += i128::from(self.take_count()?);
                self.x = self.origin.0.into();
            }
            '!' => self.closed = true,
            _ => return Ok(character.is_whitespace()),
        }
        Ok(true)
    }

    #[inline]
    fn add_digit(&mut self, digit: u8) -> Result<()> {
        let tens = self.count.unwrap_or(0).checked_mul(10);
        let count = tens.and_then(|tens| tens.checked_add(digit.into()));
        self.count =
            Some(count.ok_or_else(|| Error::new(ErrorKind::Parse, "the run count is too large"))?);
        Ok(())
    }

    #[inline]
    fn add_cells(&mut self, alive: bool, parsed: &mut Parsed) -> Result<()> {
        let length = self.take_count()?;
        if alive {
            parsed.add_run(self.x, self.y, length)?;
        }
        self.x += i128::from(length);
        Ok(())
    }

    #[inline]
    fn take_count(&mut self) -> Result<u64> {
        match self.count.take() {
            Some(0) => Err(Error::new(ErrorKind::Parse, "a run count of zero")),
            count => Ok(count.unwrap_or(1)),
        }
    }
}

/// Consecutive items that are each a `b` or an `o` with at most one digit, decoded to a bit mask.
struct ShortItems {
    bits: u64,
    /// How many cells the items cover.
    width: u32,
    /// How many bytes of text the items take.
    length: usize,
}

impl ShortItems {
    /// The greatest width at which one more item, of up to 9 cells, is sure to end below bit 64.
    const MAX_EXTENSIBLE_WIDTH: u32 = 63 - 9;

    /// The loop avoids branching on the kind of item, which in a soup is unpredictable.
    fn at_start_of(text: &[u8]) -> ShortItems {
        // `next` has one bit set: that of the first cell after the items so far.
        let (mut bits, mut next, mut rest) = (0, 1_u64, text);
        while let &[first, second, ..] = rest
            && next <= 1 << ShortItems::MAX_EXTENSIBLE_WIDTH
        {
            let has_count = matches!(first, b'1'..=b'9');
            let (count, letter) =
                select_unpredictable(has_count, (first & 0xf, second), (1, first));
            let Some(mask) = LETTER_MASKS[usize::from(letter)] else {
                break;
            };
            let end = next << count;
            bits |= (end - next) & mask as u64;
            (next, rest) = (end, &rest[1 + usize::from(has_count)..]);
        }
        ShortItems {
            bits,
            width: next.trailing_zeros(),
            length: text.len() - rest.len(),
        }
    }
}

/// Where a long line may be split: before its last cell. Only a line that starts with cells is split,
/// since the later parts of a comment would otherwise be read as cells.
pub(super) fn end_of_part(line: &str) -> Option<usize> {
    let is_cell = |c| matches!(c, 'b' | 'o' | '.' | 'A' | '$');
    let mut start = line.chars().take(80);
    let first = start.find(|c| !c.is_ascii_digit() && !c.is_whitespace())?;
    line.rfind(is_cell).filter(|_| is_cell(first))
}
