//! The formats, and their names.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::{Error, ErrorKind, Result};

/// A way to write a pattern as text.
///
/// It parses from its usual file ending or its name, in either case.
///
/// ```
/// use sparse_life::format::Format;
///
/// assert_eq!("json".parse::<Format>()?, Format::Json);
/// assert_eq!("Life 1.05".parse::<Format>()?, Format::Life105);
/// assert!(Format::Json.is_writable() && !Format::Life105.is_writable());
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding (`.rle`), the usual format.
    Rle,
    /// A picture of `.` and `O` (`.cells`), with no rule, position or generation. Any usual pair of
    /// characters is read.
    Plaintext,
    /// Pictures of `.` and `*`, each with a position. It is only read.
    Life105,
    /// One `x y` pair for each live cell (`.lif`), with no rule, generation or comments.
    Life106,
    /// Golly's quadtree (`.mc`), whose size follows a pattern's variety and not its population.
    Macrocell,
    /// The code of one object, such as `xq4_153`. It is only read.
    Apgcode,
    /// Rows in nested brackets (`.json`), such as `[[0,1],[1,1]]`. The arrays of Python, numpy and
    /// other languages are read too.
    Json,
    /// Rows of 0 and 1 with commas between them (`.csv`). Any usual separator is read.
    Csv,
    /// A Netpbm bitmap (`.pbm`), in which black is alive. The plain kind is written, and the raw
    /// kind is read too.
    Pbm,
    /// A two-state file of Mirek's Cellebration. It is only read.
    MCell,
    /// Plaintext with counts in its rows, such as `.2O`. It is only read.
    DbLife,
}

/// What a format keeps of a pattern that is written in it.
#[derive(Clone, Copy, PartialEq)]
enum Writes {
    /// The cells, their position, the rule and the generation.
    Everything,
    /// The coordinates of the live cells.
    Coordinates,
    /// Every cell of a rectangle, dead or alive, but not the rectangle's position.
    Raster,
    /// The format can only be read.
    Nothing,
}

/// Each format with its short name, its display name and what it writes. The short name of a
/// writable format is its file ending. Messages list the formats in this order.
const FORMATS: [(Format, &str, &str, Writes); 11] = [
    (Format::Rle, "rle", "RLE", Writes::Everything),
    (Format::Macrocell, "mc", "macrocell", Writes::Everything),
    (Format::Plaintext, "cells", "plaintext", Writes::Raster),
    (Format::Life106, "lif", "Life 1.06", Writes::Coordinates),
    (Format::Json, "json", "JSON", Writes::Raster),
    (Format::Csv, "csv", "CSV", Writes::Raster),
    (Format::Pbm, "pbm", "PBM", Writes::Raster),
    (Format::Life105, "life105", "Life 1.05", Writes::Nothing),
    (Format::Apgcode, "apgcode", "apgcode", Writes::Nothing),
    (Format::MCell, "mcell", "MCell", Writes::Nothing),
    (Format::DbLife, "dblife", "dbLife", Writes::Nothing),
];

impl Format {
    /// The format that saving to `path` picks: `.rle`, `.mc`, `.cells`, `.lif`, `.json`, `.csv` or
    /// `.pbm`, perhaps with `.gz`.
    ///
    /// ```
    /// use sparse_life::format::Format;
    ///
    /// assert_eq!(Format::from_path("breeder.mc.gz"), Some(Format::Macrocell));
    /// assert_eq!(Format::from_path("breeder.png"), None);
    /// ```
    pub fn from_path(path: impl AsRef<Path>) -> Option<Format> {
        Format::of_file_name(path.as_ref()).0
    }

    /// The file ending, without its dot, of each format that can be written.
    ///
    /// ```
    /// use sparse_life::format::Format;
    ///
    /// assert!(Format::writable_endings().any(|ending| ending == "rle"));
    /// assert!(Format::writable_endings().all(|ending| ending.parse().is_ok_and(Format::is_writable)));
    /// ```
    pub fn writable_endings() -> impl Iterator<Item = &'static str> {
        let formats = FORMATS.iter();
        formats.filter_map(|&(_, ending, _, writes)| (writes != Writes::Nothing).then_some(ending))
    }

    /// Whether it can be written as well as read. [`Format`] has an example.
    pub fn is_writable(self) -> bool {
        self.row().3 != Writes::Nothing
    }

    /// Whether the format is written as every cell of a rectangle, dead or alive.
    pub(super) fn is_raster(self) -> bool {
        self.row().3 == Writes::Raster
    }

    pub(super) fn holds_rule_and_generation(self) -> bool {
        self.row().3 == Writes::Everything
    }

    /// The writable format that the ending of `path` names, and whether `.gz` follows that ending.
    pub(super) fn of_file_name(path: &Path) -> (Option<Format>, bool) {
        let name = path.file_name().unwrap_or_default();
        let name = name.to_string_lossy().to_ascii_lowercase();
        let without_gz = name.strip_suffix(".gz");
        let format = (without_gz.unwrap_or(&name).rsplit_once('.'))
            .and_then(|(_, ending)| Format::of_short_name(ending))
            .filter(|format| format.is_writable());
        (format, without_gz.is_some())
    }

    /// The error for a file whose ending is not that of a writable format.
    pub(super) fn unknown_ending() -> Error {
        let mut endings = Vec::new();
        Format::writable_endings().for_each(|ending| endings.push(ending));
        let last = endings.pop().unwrap_or_default();
        let others = endings.join(", .");
        let cause =
            format!("the ending names no format; use .{others} or .{last}, perhaps with .gz");
        Error::new(ErrorKind::Unsupported, cause)
    }

    pub(super) fn short_name(self) -> &'static str {
        self.row().1
    }

    fn of_short_name(name: &str) -> Option<Format> {
        // `.life` is another ending in use for `.lif` files.
        let name = if name == "life" { "lif" } else { name };
        let row = FORMATS.iter().find(|&&(_, short, ..)| short == name);
        row.map(|&(format, ..)| format)
    }

    fn row(self) -> (Format, &'static str, &'static str, Writes) {
        let row = FORMATS.iter().find(|&&(format, ..)| format == self);
        *row.expect("the table has every format")
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.row().2)
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Format> {
        let normalised = |name: &str| name.replace([' ', '.', '-', '_'], "").to_ascii_lowercase();
        let name = normalised(text);
        if let Some(format) = Format::of_short_name(&name) {
            return Ok(format);
        }
        let mut short_names = Vec::new();
        for &(format, short_name, display_name, _) in &FORMATS {
            if normalised(display_name) == name {
                return Ok(format);
            }
            short_names.push(short_name);
        }
        let names = short_names.join(", ");
        let cause = format!("{text:?} is not a format; the formats are {names}");
        Err(Error::new(ErrorKind::Parse, cause))
    }
}
