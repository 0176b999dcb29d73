//! Collects a raster's cells in row order, and adds them to the parsed pattern 64 at a time.

use crate::format::detect::alphabet::{Alphabet, is_variation_selector};
use crate::format::detect::stated::Extent;
use crate::format::io::text::Line;
use crate::format::read::parsed::{ITEMS_BETWEEN_POLLS, Parsed, no_pattern};
use crate::rule::widen;
use crate::{Cell, Error, ErrorKind, Result};

#[derive(Default)]
pub struct RasterBuilder {
    corner: (i128, i128),
    /// How many cells the current row has so far.
    x: u64,
    y: u64,
    /// The cells of the current row that are not yet added, from the last multiple of 64 up to `x`.
    bits: u64,
    /// The width of the widest row.
    width: u64,
    /// The number of rows, not counting empty lines at the end.
    height: u64,
    /// Whether the rows differ in length.
    has_short_rows: bool,
}

impl RasterBuilder {
    pub fn at(corner: Cell) -> RasterBuilder {
        RasterBuilder {
            corner: widen(corner),
            ..RasterBuilder::default()
        }
    }

    /// The width and the height of the finished rows.
    pub fn size(&self) -> (u64, u64) {
        (self.width, self.height)
    }

    /// Starts below `count` empty rows.
    pub fn below(count: u64) -> RasterBuilder {
        RasterBuilder {
            y: count,
            ..RasterBuilder::default()
        }
    }

    /// How many cells the current row has so far.
    pub fn column(&self) -> u64 {
        self.x
    }

    /// Whether no cell of the current row has reached the pattern yet. They are added 64 at a time.
    pub fn can_drop_row(&self) -> bool {
        self.x < 64
    }

    #[inline]
    pub fn push(&mut self, alive: bool, line: Line<'_>, parsed: &mut Parsed) -> Result<()> {
        self.push_bits(alive.into(), 1, line, parsed)
    }

    /// Adds `count` cells, which must not reach past a multiple of 64.
    #[inline]
    fn push_bits(&mut self, bits: u64, count: u64, line: Line, parsed: &mut Parsed) -> Result<()> {
        self.bits |= bits << (self.x % 64);
        self.x += count;
        if self.x.is_multiple_of(64) {
            self.flush(self.x - 64, line, parsed)?;
        }
        Ok(())
    }

    /// Adds the buffered cells, of which the first is in column `x`.
    fn flush(&mut self, x: u64, line: Line<'_>, parsed: &mut Parsed) -> Result<()> {
        if (x + 64).is_multiple_of(ITEMS_BETWEEN_POLLS) {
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
            for symbol in rest.chars() {
                let cell;
                (cell, rest) = rest.split_at(symbol.len_utf8());
                if !is_variation_selector(symbol) {
                    let alive = alphabet.read_field(Some(symbol), line, cell)?;
                    self.push(alive, line, parsed)?;
                    if self.x.is_multiple_of(64) {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    /// Refuses the current row unless it is as long as those above.
    pub fn check_width(&self, line: Line<'_>, part: &str) -> Result<()> {
        if self.height == 0 || self.x == self.width {
            return Ok(());
        }
        Err(ragged(line, part, self.x, self.width))
    }

    pub fn end_row(&mut self, line: Line<'_>, parsed: &mut Parsed) -> Result<()> {
        self.flush(self.x / 64 * 64, line, parsed)?;
        self.has_short_rows |= self.y > 0 && self.x != self.width;
        self.y += 1;
        if self.x > 0 {
            (self.width, self.height) = (self.width.max(self.x), self.y);
        }
        self.x = 0;
        Ok(())
    }

    /// The rectangle of the finished rows. Fails if there is no cell, dead or alive.
    pub fn extent(&self) -> Result<Extent> {
        let (size, has_short_rows) = (self.size(), self.has_short_rows);
        (self.height > 0)
            .then_some(Extent {
                size,
                has_short_rows,
            })
            .ok_or_else(no_pattern)
    }
}

/// The fast path: converts up to 64 cells to bits, if the two symbols of `alphabet` are ASCII and
/// every cell is exactly one of them.
#[inline]
fn plain_bits(cells: &[u8], alphabet: Alphabet) -> Option<u64> {
    let byte = |symbol: Option<char>| symbol.filter(char::is_ascii).map(|symbol| symbol as u8);
    let (dead, live) = (byte(alphabet.dead)?, byte(alphabet.live)?);
    // The compiler vectorises `fold`, but not `all`.
    let is_plain = |all, &cell: &u8| all & (cell == dead || cell == live);
    let with_cell = |bits, &cell: &u8| bits << 1 | u64::from(cell == live);
    (cells.iter().fold(true, is_plain)).then(|| cells.iter().rev().fold(0, with_cell))
}

/// The error for a row whose length differs from that of the first row.
#[cold]
fn ragged(line: Line<'_>, part: &str, length: u64, width: u64) -> Error {
    let cause = format!("this row's length is {length}, but the first row's is {width}");
    line.locate(part, Error::new(ErrorKind::InvalidArray, cause))
}

/// Checks that all rows of a picture have the same indent. It is not used where spaces are dead cells.
#[derive(Default)]
pub struct Indent(Option<usize>);

impl Indent {
    pub fn check(&mut self, line: Line<'_>) -> Result<()> {
        // Extra spaces are ambiguous: they might be an indent, or dead cells.
        if *self.0.get_or_insert(line.indent()) != line.indent() {
            let cause = "the rows are indented unevenly; write all dead cells in one way";
            return Err(line.error(line.text, cause));
        }
        Ok(())
    }
}
