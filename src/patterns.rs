//! Classic patterns of Conway's Life, by name.
//!
//! ```
//! use sparse_life::patterns;
//!
//! let glider = patterns::get("glider")?;
//! assert_eq!(glider.to_string(), ".O.\n..O\nOOO");
//! assert!(patterns::names().any(|name| name == "gosper-glider-gun"));
//! # Ok::<(), sparse_life::Error>(())
//! ```

use crate::{Board, Error, ErrorKind, Result};

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../patterns/", $name, ".rle")))),*]
    };
}

const CLASSICS: &[(&str, &str)] = files![
    "block",
    "beehive",
    "loaf",
    "boat",
    "blinker",
    "toad",
    "beacon",
    "pulsar",
    "pentadecathlon",
    "glider",
    "lightweight-spaceship",
    "middleweight-spaceship",
    "heavyweight-spaceship",
    "gosper-glider-gun",
    "r-pentomino",
    "acorn",
    "diehard",
    "puffer-train",
];

const ABBREVIATIONS: [(&str, &str); 3] = [
    ("lwss", "lightweight-spaceship"),
    ("mwss", "middleweight-spaceship"),
    ("hwss", "heavyweight-spaceship"),
];

/// The names of all the classics: still lifes, oscillators, ships, and patterns that run for long.
/// [The module](self) has an example.
pub fn names() -> impl ExactSizeIterator<Item = &'static str> {
    CLASSICS.iter().map(|&(name, _)| name)
}

/// The classic of that name, with its top-left corner at `(0, 0)`.
///
/// Case, blanks, hyphens and underscores do not matter, and `lwss`, `mwss` and `hwss` are known.
/// [The module](self) has an example.
///
/// # Errors
/// If no classic has that name. The message lists the [`names`].
#[inline] // Only the crates that call it compile it.
pub fn get(name: &str) -> Result<Board> {
    rle(name)?.parse()
}

/// The RLE file of a classic, with its description and, where known, its discoverer.
///
/// ```
/// assert!(sparse_life::patterns::rle("acorn")?.contains("Charles Corderman"));
/// # Ok::<(), sparse_life::Error>(())
/// ```
///
/// # Errors
/// As for [`get`].
pub fn rle(name: &str) -> Result<&'static str> {
    let look_up = |table: &[(&str, &'static str)], name| {
        let entry = table.iter().find(|(key, _)| letters(key) == letters(name));
        entry.map(|&(_, value)| value)
    };
    look_up(CLASSICS, look_up(&ABBREVIATIONS, name).unwrap_or(name)).ok_or_else(|| {
        let mut known = String::new();
        for name in names() {
            known += if known.is_empty() { "" } else { ", " };
            known += name;
        }
        let cause = format!("no pattern is named {name:?}; the names are {known}");
        Error::new(ErrorKind::InvalidArgument, cause)
    })
}

/// The characters of `name` that matter in a lookup, in lower case.
fn letters(name: &str) -> String {
    let mut letters = String::new();
    for c in name.chars() {
        if !matches!(c, ' ' | '-' | '_') {
            letters.push(c.to_ascii_lowercase());
        }
    }
    letters
}
