//! Takes a grid's cells one by one, and hands them on 64 at a time.

use super::alphabet::Alphabet;
use crate::format::parsed::{Parsed, no_pattern};
use crate::format::text::Line;
use crate::rule::widen;
use crate::{Cell, Error, ErrorKind, Result};

/// How many cells of one row are drawn between two polls: a few milliseconds' worth.
const BETWEEN_POLLS: u64 = 1 << 16;

pub struct Canvas {
    corner: (i128, i128),
    /// How many cells the present row has so far.
    x: u64,
    y: u64,
    /// The cells since the last multiple of 64.
    bits: u64,
    /// That of the widest row.
    width: u64,
    /// Up to the last row that had cells.
    height: u64,
}

impl Canvas {
    pub fn at(corner: Cell) -> Canvas {
        Canvas {
            corner: widen(corner),
            x: 0,
            y: 0,
            bits: 0,
            width: 0,
            height: 0,
        }
    }

    /// The width and the height of the finished rows.
    pub(super) fn size(&self) -> (u64, u64) {
        (self.width, self.height)
    }

    /// How many cells the present row has so far.
    pub(super) fn column(&self) -> u64 {
        self.x
    }

    #[inline]
    pub(super) fn push(&mut self, alive: bool, line: Line<'_>, parsed: &mut Parsed) -> Result<()> {
        self.push_bits(alive.into(), 1, line, parsed)
    }

    /// Adds `count` cells, which must not reach past a multiple of 64.
    #[inline]
    fn push_bits(&mut self, bits: u64, count: u64, line: Line, parsed: &mut Parsed) -> Result<()> {
        self.bits |= bits << (self.x % 64);
        self.x += count;
        if self.x.is_multiple_of(64) {
            self.hand_on(self.x - 64, line, parsed)?;
        }
        Ok(())
    }

    fn hand_on(&mut self, x: u64, line: Line<'_>, parsed: &mut Parsed) -> Result<()> {
        if (x + 64).is_multiple_of(BETWEEN_POLLS) {
            parsed.poll()?;
        }
        let (left, top) = self.corner;
        let bits = std::mem::take(&mut self.bits);
        let added = parsed.add_bits(left + i128::from(x), top + i128::from(self.y), bits);
        added.map_err(|error| line.locate(line.text, error))
    }

    /// Starts a row with one cell for each character of `part`.
    pub fn draw(
        &mut self,
        line: Line<'_>,
        part: &str,
        alphabet: &mut Alphabet,
        parsed: &mut Parsed,
    ) -> Result<()> {
        let mut rest = part;
        while !rest.is_empty() {
            let chunk = &rest.as_bytes()[..rest.len().min(64)];
            if let Some(bits) = plain_bits(chunk, *alphabet) {
                self.push_bits(bits, chunk.len() as u64, line, parsed)?;
                rest = &rest[chunk.len()..];
                continue;
            }
            for symbol in rest.chars().take(64) {
                let (cell, after) = rest.split_at(symbol.len_utf8());
                let alive = alphabet.read(symbol);
                self.push(
                    alive.ok_or_else(|| alphabet.refuse(line, cell))?,
                    line,
                    parsed,
                )?;
                rest = after;
            }
        }
        Ok(())
    }

    /// Refuses the present row unless it is as long as those above.
    pub(super) fn check_width(&self, line: Line<'_>, part: &str) -> Result<()> {
        if self.y == 0 || self.x == self.width {
            return Ok(());
        }
        Err(ragged(line, part, self.x, self.width))
    }

    pub fn end_row(&mut self, line: Line<'_>, parsed: &mut Parsed) -> Result<()> {
        self.hand_on(self.x / 64 * 64, line, parsed)?;
        self.y += 1;
        if self.x > 0 {
            (self.width, self.height) = (self.width.max(self.x), self.y);
        }
        self.x = 0;
        Ok(())
    }

    /// Gives the grid its rectangle and its place, or fails if it has no cell, dead or alive.
    pub(super) fn finish(self, parsed: &mut Parsed) -> Result<()> {
        if self.height == 0 {
            return Err(no_pattern());
        }
        parsed.centre_on_grid((self.width.into(), self.height.into()));
        Ok(())
    }
}

/// Up to 64 cells at once, if they all have the very symbols of `alphabet`, and those are ASCII.
#[inline]
fn plain_bits(cells: &[u8], alphabet: Alphabet) -> Option<u64> {
    let byte = |symbol: Option<char>| symbol.filter(char::is_ascii).map(|symbol| symbol as u8);
    let (dead, live) = (byte(alphabet.dead)?, byte(alphabet.live)?);
    // Folding, unlike `all`, is vectorised.
    let is_plain = |all, &cell: &u8| all & (cell == dead || cell == live);
    let with_cell = |bits, &cell: &u8| bits << 1 | u64::from(cell == live);
    (cells.iter().fold(true, is_plain)).then(|| cells.iter().rev().fold(0, with_cell))
}

#[cold]
pub(super) fn ragged(line: Line<'_>, part: &str, length: u64, width: u64) -> Error {
    let cause = format!("this row's length is {length}, but the first row's is {width}");
    line.locate(part, Error::new(ErrorKind::InvalidArray, cause))
}

/// The indent of a picture whose dead cells are not spaces, which all of its rows must share.
#[derive(Default)]
pub struct Indent(Option<usize>);

impl Indent {
    pub fn check(&mut self, line: Line<'_>) -> Result<()> {
        // The extra spaces might be an indent, or dead cells.
        if *self.0.get_or_insert(line.indent()) != line.indent() {
            let cause = "the rows are indented unevenly; write all dead cells in one way";
            return Err(line.error(line.text, cause));
        }
        Ok(())
    }
}
