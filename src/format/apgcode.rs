//! Apgcodes: the short names, such as `xq4_153`, that spell out an object's cells.
//!
//! After the prefix come strips of five rows, joined by `z`. Each column of a strip is one base-32
//! digit with its top cell in bit 0, and `w`, `x` and `y` abbreviate runs of blank columns.

use std::borrow::Borrow;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::io::text::Text;
use super::life105::read_hash_line;
use super::read::parsed::{Parsed, no_pattern};
use crate::base::plural::counted;
use crate::base::sort::sort_in_row_order;
use crate::{Board, Cell, Error, ErrorKind, Limits, Rect, Result, Transform};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const STRIP_HEIGHT: i64 = 5;
/// The places that a column takes in an unrolled strip: its height, rounded up to a power of two.
const UNROLLED_COLUMN: i64 = 8;
/// The most blank columns that one `y` and its digit stand for.
const MAX_BLANK_RUN: i64 = 39;
/// A wider or taller object is not spelt out, since even its blank space would take many characters.
const MAX_SIDE: u128 = 1 << 16;

/// The name of a still life, oscillator or spaceship that spells out its cells, such as `xq4_153`.
///
/// [`Analysis::apgcode`](crate::analysis::Analysis::apgcode) gives the canonical one, which is the
/// same for every position, orientation and phase. Parsing checks the spelling and keeps it as it
/// is. In a census, an object too large to spell out has a code such as `ov_p1024`, with no cells.
/// In a [`Search`](crate::analysis::Search), so has a gun, rake or puffer: `ys`, its period, the longer
/// and the shorter side of its displacement, and a hash of its output.
///
/// ```
/// use sparse_life::analysis::Apgcode;
///
/// let block: Apgcode = "xs4_33".parse()?;
/// assert_eq!(block.to_board()?.to_string(), "OO\nOO");
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Apgcode(Arc<str>);

impl Apgcode {
    /// The code as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The cells, from (0, 0), under Conway's Life. A code does not say which rule it is for.
    /// [`Apgcode`] has an example.
    ///
    /// # Errors
    /// If the code is that of an oversized object or a source, or has more cells than the
    /// default [`Limits`].
    pub fn to_board(&self) -> Result<Board> {
        decode(&self.0, &Limits::default())
    }

    /// The code with this `prefix` and a `spelling` from [`spell`]. Without a spelling, it is the
    /// `ov_` code of an oversized object.
    pub(crate) fn new(prefix: Prefix, spelling: Option<&str>) -> Apgcode {
        let (letter, number) = match prefix {
            Prefix::StillLife { population } => ('s', population),
            Prefix::Oscillator { period } => ('p', period),
            Prefix::Spaceship { period } => ('q', period),
        };
        Apgcode(match spelling {
            Some(spelling) => format!("x{letter}{number}_{spelling}").into(),
            None => format!("ov_{letter}{number}").into(),
        })
    }

    /// The `ys` code of a gun, rake or puffer. `output` counts the objects that it makes in each period.
    pub(crate) fn of_source<'a>(
        period: u64,
        (dx, dy): Cell,
        output: impl Iterator<Item = (&'a Apgcode, u64)>,
    ) -> Apgcode {
        // Codes are saved, so the hash must never change. It is 32-bit FNV-1a.
        let mut hash = 0x811c_9dc5_u32;
        for (code, count) in output {
            for byte in format!("{code} {count}\n").bytes() {
                hash = (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
            }
        }
        let (long, short) = (dx.abs().max(dy.abs()), dx.abs().min(dy.abs()));
        Apgcode(format!("ys{period}_{long}_{short}_{hash:08x}").into())
    }

    /// The period that the code states, if it spells out an object.
    pub(crate) fn period(&self) -> Option<u64> {
        match split(&self.0)?.0 {
            Prefix::StillLife { .. } => Some(1),
            Prefix::Oscillator { period } | Prefix::Spaceship { period } => Some(period),
        }
    }

    pub(crate) fn is_oversized(&self) -> bool {
        is_oversized(&self.0)
    }

    pub(crate) fn is_of_source(&self) -> bool {
        is_of_source(&self.0)
    }
}

impl fmt::Display for Apgcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl AsRef<str> for Apgcode {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Apgcode {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl FromStr for Apgcode {
    type Err = Error;

    fn from_str(text: &str) -> Result<Apgcode> {
        if !is_oversized(text.trim()) && !is_of_source(text.trim()) {
            decode(text, &Limits::default())?;
        }
        Ok(Apgcode(text.trim().into()))
    }
}

/// What a code says about its object before the underscore.
#[derive(Clone, Copy)]
pub(crate) enum Prefix {
    StillLife { population: u64 },
    Oscillator { period: u64 },
    Spaceship { period: u64 },
}

/// Splits a code into its prefix and its spelling.
fn split(code: &str) -> Option<(Prefix, &str)> {
    let (prefix, spelling) = code.strip_prefix('x')?.split_once('_')?;
    Some((parse_prefix(prefix)?, spelling))
}

fn parse_prefix(text: &str) -> Option<Prefix> {
    let (letter, digits) = text.split_at_checked(1)?;
    let number = digits.parse().ok().filter(|_| !digits.starts_with('+'))?;
    match letter {
        "s" => Some(Prefix::StillLife { population: number }),
        "p" => Some(Prefix::Oscillator { period: number }),
        "q" => Some(Prefix::Spaceship { period: number }),
        _ => None,
    }
}

fn is_oversized(code: &str) -> bool {
    code.strip_prefix("ov_").and_then(parse_prefix).is_some()
}

fn is_of_source(code: &str) -> bool {
    let is_number = |text: &str, radix| !text.is_empty() && text.chars().all(|c| c.is_digit(radix));
    let mut fields = code.strip_prefix("ys").unwrap_or_default().split('_');
    for radix in [10, 10, 10, 16] {
        if !is_number(fields.next().unwrap_or_default(), radix) {
            return false;
        }
    }
    fields.next().is_none()
}

/// Whether `code` is an `ov_`, `ys` or `yl` code, which names an object without spelling it out.
fn holds_no_cells(code: &str) -> bool {
    let growth = code
        .strip_prefix("yl")
        .and_then(|rest| rest.split_once('_'));
    is_oversized(code)
        || is_of_source(code)
        || growth.is_some_and(|(period, _)| period.parse::<u64>().is_ok())
}

/// Whether `text` starts with an apgcode's prefix, which no other format can start with.
pub(crate) fn looks_like(text: &str) -> bool {
    let word = text.split_whitespace().next().unwrap_or_default();
    split(word).is_some() || holds_no_cells(word)
}

/// Reads a file that holds one apgcode, and perhaps `#` lines.
pub(super) fn read(text: &mut Text<'_>, parsed: &mut Parsed) -> Result<()> {
    let mut object = None;
    while let Some(line) = text.next_line()? {
        match line.text {
            "" => {}
            comment if comment.starts_with('#') => read_hash_line(line, parsed)?,
            extra if object.is_some() => {
                return Err(line.error(extra, "expected nothing after the apgcode"));
            }
            code => {
                let decoded = decode(code, &parsed.limits);
                object = Some(decoded.map_err(|error| line.locate(code, error))?);
            }
        }
    }
    let mut cells = object.ok_or_else(no_pattern)?.into_iter();
    cells.try_for_each(|(x, y)| parsed.add_bits(x.into(), y.into(), 1))
}

/// The cells of the apgcode in `text`, which may have white space around it.
pub(crate) fn decode(text: &str, limits: &Limits) -> Result<Board> {
    let code = text.trim();
    let start = text.len() - text.trim_start().len();
    let error = |kind, index: usize, cause: String| {
        let (mut line, mut column) = (1, 1);
        for symbol in text[..start + index].chars() {
            (line, column) = if symbol == '\n' {
                (line + 1, 1)
            } else {
                (line, column + 1)
            };
        }
        Error::new(kind, cause).at(line, column)
    };
    if holds_no_cells(code) {
        let cause = "an apgcode that starts with ov, yl or ys does not hold its object's cells";
        return Err(error(ErrorKind::Unsupported, 0, cause.into()));
    }
    let Some((prefix, spelling)) = split(code) else {
        let cause = "an apgcode starts with xs, xp or xq, a number and an underscore";
        return Err(error(ErrorKind::Parse, 0, cause.into()));
    };

    // Count the cells first, so that too many cells are refused before any is stored.
    let mut count = 0;
    read_cells(spelling, &mut |_| count += 1).map_err(|(index, cause)| {
        error(ErrorKind::Parse, code.len() - spelling.len() + index, cause)
    })?;
    limits.check_live_cells(u128::from(count))?;
    let contradiction = match prefix {
        Prefix::StillLife { population } if population != count => {
            let promised = counted(population.into(), "live cell");
            format!("the apgcode promises {promised} but spells out {count}")
        }
        Prefix::Oscillator { period: 0 } | Prefix::Spaceship { period: 0 } => {
            "an apgcode's period cannot be 0".into()
        }
        _ => {
            let mut board = Board::new();
            board.reserve(count as usize);
            let read = read_cells(spelling, &mut |cell| _ = board.insert(cell));
            debug_assert!(read.is_ok(), "counting the cells checked the spelling");
            return Ok(board);
        }
    };
    Err(error(ErrorKind::Parse, 2, contradiction))
}

/// Gives each live cell to `visit`, or returns the byte index and the cause of a fault.
fn read_cells(spelling: &str, visit: &mut dyn FnMut(Cell)) -> Result<(), (usize, String)> {
    if spelling.is_empty() {
        return Err((0, "the apgcode ends at its underscore".into()));
    }
    let (mut x, mut top) = (0, 0);
    let mut digits = spelling.char_indices().map(|(index, symbol)| {
        match symbol.to_digit(36).filter(|_| !symbol.is_ascii_uppercase()) {
            Some(value) => Ok((symbol, i64::from(value))),
            None => Err((index, format!("{symbol:?} has no place in an apgcode"))),
        }
    });
    let cut_short = || {
        (
            spelling.len(),
            "the apgcode ends before the count of a y".into(),
        )
    };
    while let Some(digit) = digits.next() {
        match digit? {
            ('w', _) => x += 2,
            ('x', _) => x += 3,
            ('y', _) => x += 4 + digits.next().ok_or_else(cut_short)??.1,
            ('z', _) => (x, top) = (0, top + STRIP_HEIGHT),
            (_, column) => {
                for row in 0..STRIP_HEIGHT {
                    if column >> row & 1 == 1 {
                        visit((x, top + row));
                    }
                }
                x += 1;
            }
        }
    }
    Ok(())
}

/// Spells out `cells` after `transform`, as the part of a code that follows the underscore. Returns
/// `None` if they lie too far apart.
pub(crate) fn spell(cells: &[Cell], transform: Transform) -> Option<String> {
    let Some(bounds) = Rect::around(cells.iter().copied()) else {
        return Some("0".into());
    };
    if bounds.width().max(bounds.height()) > MAX_SIDE {
        return None;
    }
    let turn = |(x, y): Cell| transform.map((x - bounds.min().0, y - bounds.min().1));
    let (left, top) = Rect::new((0, 0), turn(bounds.max())).min();
    // Each strip is unrolled into one row, column after column, so that row order is the order of
    // spelling.
    let mut unrolled = cells.to_vec();
    for cell in &mut unrolled {
        let (x, y) = turn(*cell);
        let (strip, row) = ((y - top) / STRIP_HEIGHT, (y - top) % STRIP_HEIGHT);
        *cell = ((x - left) * UNROLLED_COLUMN + row, strip);
    }
    sort_in_row_order(&mut unrolled);

    let mut spelling = String::new();
    let (mut current_strip, mut next_x) = (0, 0);
    let column_of = |&(place, strip): &Cell| (place / UNROLLED_COLUMN, strip);
    for column in unrolled.chunk_by(|a, b| column_of(a) == column_of(b)) {
        let (x, strip) = column_of(&column[0]);
        while current_strip < strip {
            spelling.push('z');
            (current_strip, next_x) = (current_strip + 1, 0);
        }
        spell_blanks(&mut spelling, x - next_x);
        let mut rows = 0;
        for &(place, _) in column {
            rows += 1 << (place % UNROLLED_COLUMN);
        }
        spelling.push(digit(rows));
        next_x = x + 1;
    }
    Some(spelling)
}

fn spell_blanks(spelling: &mut String, mut count: i64) {
    while count > 0 {
        let run = count.min(MAX_BLANK_RUN);
        match run {
            1 => spelling.push('0'),
            2 => spelling.push('w'),
            3 => spelling.push('x'),
            _ => {
                spelling.push('y');
                spelling.push(digit(run - 4));
            }
        }
        count -= run;
    }
}

fn digit(value: i64) -> char {
    char::from(DIGITS[value as usize])
}
