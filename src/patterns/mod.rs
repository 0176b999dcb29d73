//! Several hundred patterns of Conway's Life, by name: still lifes, oscillators, spaceships, guns,
//! puffers, catalysts, active objects and methuselahs.
//!
//! ```
//! use sparse_life::patterns;
//!
//! let glider = patterns::get("glider")?;
//! assert_eq!(glider.to_string(), ".O.\n..O\nOOO");
//! assert_eq!(patterns::get("Kok's galaxy")?, patterns::get("koks-galaxy")?);
//! assert!(patterns::names().any(|name| name == "gosper-glider-gun"));
//! # Ok::<(), sparse_life::Error>(())
//! ```
//!
//! The names, cells and discoverers are those recorded by the contributors to LifeWiki. A census
//! takes its names from the same table, so [`get`] accepts every name that a census gives.

mod entry;
mod table;

use crate::{Board, Error, ErrorKind, Result};
use entry::Entry;
use table::TABLE;

const ABBREVIATIONS: [(&str, &str); 6] = [
    ("lwss", "lightweight-spaceship"),
    ("mwss", "middleweight-spaceship"),
    ("hwss", "heavyweight-spaceship"),
    ("eater", "eater-1"),
    ("pi", "pi-heptomino"),
    ("queen-bee-shuttle", "cis-queen-bee-shuttle"),
];

/// The number of classics at the top of the table, which an error gives as examples.
const CLASSICS: usize = 18;

/// The names of all the patterns: the classics first, and then the others by kind.
/// [The module](self) has an example.
pub fn names() -> impl ExactSizeIterator<Item = &'static str> {
    TABLE.iter().map(|entry| entry.name)
}

/// The pattern of that name, with its top-left corner at `(0, 0)`.
///
/// Case, blanks, hyphens, underscores and apostrophes do not matter. The short names `lwss`, `mwss`,
/// `hwss`, `eater`, `pi` and `queen-bee-shuttle` are known too. [The module](self) has an example.
///
/// # Errors
/// If no pattern has that name. The message lists the first of the [`names`].
#[inline] // Only the crates that call it compile it.
pub fn get(name: &str) -> Result<Board> {
    rle(name)?.parse()
}

/// The RLE file of a pattern, with its description and, where known, its discoverer.
///
/// ```
/// assert!(sparse_life::patterns::rle("acorn")?.contains("Charles Corderman"));
/// # Ok::<(), sparse_life::Error>(())
/// ```
///
/// # Errors
/// As for [`get`].
pub fn rle(name: &str) -> Result<&'static str> {
    let abbreviation = ABBREVIATIONS.iter().find(|row| is_same_name(row.0, name));
    match find(abbreviation.map_or(name, |row| row.1)) {
        Some(entry) => Ok(entry.rle),
        None => Err(unknown_name(name)),
    }
}

/// The name that a census gives to the object or source with this canonical `apgcode` in Life.
pub(crate) fn census_name(apgcode: &str) -> Option<&'static str> {
    let mut objects = TABLE.iter().filter_map(|entry| entry.in_census.as_ref());
    Some(objects.find(|object| object.apgcode == apgcode)?.name)
}

fn find(name: &str) -> Option<&'static Entry> {
    TABLE.iter().find(|entry| is_same_name(entry.name, name))
}

/// Whether two names differ only in case and punctuation. The carets and the dollar sign are those
/// of census names such as `long^3 boat` and `$rats`.
fn is_same_name(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        let matters = |byte: &u8| !matches!(byte, b' ' | b'-' | b'_' | b'\'' | b'^' | b'$');
        (name.bytes().filter(matters)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}

fn unknown_name(name: &str) -> Error {
    let mut cause = format!("no pattern is named {name:?}; the names are ");
    for entry in &TABLE[..CLASSICS] {
        cause += entry.name;
        cause += ", ";
    }
    let others = TABLE.len() - CLASSICS;
    cause += &format!("and {others} more in patterns::names()");
    Error::new(ErrorKind::InvalidArgument, cause)
}
