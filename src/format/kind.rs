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

/// Each format with the shortest of its names, which is its file ending if it can be written.
const SHORT_NAMES: [(&str, Format); 11] = [
    ("rle", Format::Rle),
    ("mc", Format::Macrocell),
    ("cells", Format::Plaintext),
    ("lif", Format::Life106),
    ("json", Format::Json),
    ("csv", Format::Csv),
    ("pbm", Format::Pbm),
    ("life105", Format::Life105),
    ("apgcode", Format::Apgcode),
    ("mcell", Format::MCell),
    ("dblife", Format::DbLife),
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
        let name = lower_case_name(path.as_ref());
        let (_, ending) = name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.')?;
        Format::of_short_name(ending).filter(|format| format.is_writable())
    }

    /// Whether it can be written as well as read. [`Format`] has an example.
    pub fn is_writable(self) -> bool {
        !matches!(
            self,
            Format::Life105 | Format::Apgcode | Format::MCell | Format::DbLife
        )
    }

    /// Whether it spells out every cell of a rectangle, dead or alive.
    pub(super) fn is_array(self) -> bool {
        matches!(
            self,
            Format::Plaintext | Format::Json | Format::Csv | Format::Pbm
        )
    }

    fn of_short_name(name: &str) -> Option<Format> {
        let found = SHORT_NAMES.iter().find(|&&(short, _)| short == name);
        (found.map(|&(_, format)| format)).or((name == "life").then_some(Format::Life106))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Format::Rle => "RLE",
            Format::Plaintext => "plaintext",
            Format::Life105 => "Life 1.05",
            Format::Life106 => "Life 1.06",
            Format::Macrocell => "macrocell",
            Format::Apgcode => "apgcode",
            Format::Json => "JSON",
            Format::Csv => "CSV",
            Format::Pbm => "PBM",
            Format::MCell => "MCell",
            Format::DbLife => "dbLife",
        })
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Format> {
        let plain = |name: &str| name.replace([' ', '.', '-', '_'], "").to_ascii_lowercase();
        let name = plain(text);
        let mut formats = SHORT_NAMES.into_iter().map(|(_, format)| format);
        Format::of_short_name(&name)
            .or_else(|| formats.find(|format| plain(&format.to_string()) == name))
            .ok_or_else(|| {
                let names = SHORT_NAMES.map(|(short, _)| short).join(", ");
                let cause = format!("{text:?} is not a format; the formats are {names}");
                Error::new(ErrorKind::Parse, cause)
            })
    }
}

pub(super) fn lower_case_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().to_ascii_lowercase()
}
