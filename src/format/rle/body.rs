//! The cells of an RLE file. Line breaks and spaces mean nothing here, even inside an item.

use std::hint::select_unpredictable;

use crate::format::parsed::Parsed;
use crate::format::text::Line;
use crate::{Cell, Error, ErrorKind, Result};

/// How many states share one prefix: `A` to `X`.
const LETTERS: u64 = 24;

/// The bit of each byte that is a plain cell. A lookup, unlike a `match`, takes no branch.
const LETTER_BITS: [Option<u8>; 256] = {
    let mut bits = [None; 256];
    (bits[b'b' as usize], bits[b'o' as usize]) = (Some(0), Some(1));
    bits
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
    /// The line and column where the cells so far end, if that is inside an item.
    loose_end: (u64, u64),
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
            loose_end: (1, 1),
        }
    }

    /// Whether the `!` has come.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// How many rows have been begun.
    pub fn rows(&self) -> u128 {
        self.y.abs_diff(self.origin.1.into()) + u128::from(self.x != self.origin.0.into())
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
            parsed.pass_over(line, rest.trim_start());
        } else if self.count.is_some() || self.prefix.is_some() {
            self.loose_end = (line.number, line.column(&cells[cells.len()..]));
        }
        Ok(())
    }

    pub fn finish(&mut self, parsed: &mut Parsed) -> Result<()> {
        let (line, column) = self.loose_end;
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

    /// A fast way through the commonest items, for as long as they last. Returns the rest.
    fn read_short_items<'a>(
        &mut self,
        line: Line<'_>,
        mut rest: &'a str,
        parsed: &mut Parsed,
    ) -> Result<&'a str> {
        // Near the edge, the slow way finds the exact item at fault.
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
            if items.width <= ShortItems::ROOMY_WIDTH {
                break;
            }
        }
        Ok(rest)
    }

    /// Returns whether RLE has such a character.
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
                let block = self.prefix.take().map_or(0, |prefix| prefix - b'o');
                let state = u64::from(block) * LETTERS + u64::from(character as u8 - b'A') + 1;
                self.add_cells(parsed.is_alive(state)?, parsed)?;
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

/// Successive items that are a `b` or an `o` with at most one digit, as the bits of their cells.
struct ShortItems {
    bits: u64,
    width: u32,
    /// In bytes of text.
    length: usize,
}

impl ShortItems {
    /// Up to this width, any further item still fits the bits.
    const ROOMY_WIDTH: u32 = 64 - 9;

    /// Nothing here branches on the items, which in a soup are as good as random.
    fn at_start_of(text: &[u8]) -> ShortItems {
        let (mut bits, mut width, mut length) = (0, 0, 0);
        while let Some(&[first, second]) = text[length..].first_chunk()
            && width <= ShortItems::ROOMY_WIDTH
        {
            let has_count = matches!(first, b'1'..=b'9');
            let (count, letter) =
                select_unpredictable(has_count, (first.wrapping_sub(b'0'), second), (1, first));
            let Some(alive) = LETTER_BITS[usize::from(letter)] else {
                break;
            };
            bits |= ((u64::from(alive) << count) - u64::from(alive)) << width;
            width += u32::from(count);
            length += 1 + usize::from(has_count);
        }
        ShortItems {
            bits,
            width,
            length,
        }
    }
}

/// Where a long line may be cut: before its last cell. Only a line that plainly is cells is cut,
/// since the later parts of a comment would turn into them.
pub(super) fn end_of_part(line: &str) -> Option<usize> {
    let is_cell = |c| matches!(c, 'b' | 'o' | '.' | 'A' | '$');
    let mut start = line.chars().take(80);
    let first = start.find(|c| !c.is_ascii_digit() && !c.is_whitespace())?;
    line.rfind(is_cell).filter(|_| is_cell(first))
}
