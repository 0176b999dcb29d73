//! Reading and writing pattern files.
//!
//! The short forms are [`Board::load`], [`Board::save`] and [`str::parse`], and the same for
//! [`Simulation`]. The long forms, [`ReadOptions`] and [`WriteOptions`], also take limits and a
//! format, and deal in [`Metadata`] and [`Warning`]s.
//!
//! ```
//! use sparse_life::Board;
//! use sparse_life::format::{Format, ReadOptions, WriteOptions};
//!
//! let loaded = ReadOptions::new().parse::<Board>("#N Glider\nbo$2bo$3o!")?;
//! assert_eq!(loaded.metadata().name(), Some("Glider"));
//!
//! let (glider, metadata) = loaded.into_parts();
//! let options = WriteOptions::new().with_format(Format::Plaintext).with_metadata(metadata);
//! let mut text = Vec::new();
//! options.write(&glider, &mut text)?;
//! assert_eq!(text, b"!Name: Glider\n.O.\n..O\nOOO\n");
//! # Ok::<(), sparse_life::Error>(())
//! ```

pub(crate) mod apgcode;
mod life105;
mod life106;
mod macrocell;
mod plaintext;
mod rle;

pub(crate) mod atomic;
mod cell_log;
mod contents;
mod detect;
mod gzip;
mod metadata;
mod read;
mod short_forms;
mod text;
mod warning;
mod write;

use std::fmt;
use std::path::Path;

pub use crate::simulation::Pattern;
#[allow(unused_imports)]
pub use atomic::*;
pub use metadata::Metadata;
pub use read::{Loaded, ReadOptions};
pub use warning::{Warning, WarningKind};
pub use write::WriteOptions;

#[cfg(doc)]
use crate::{Board, Simulation};

/// A way to write a pattern as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding (`.rle`), the usual format.
    Rle,
    /// A picture of `.` and `O` (`.cells`), with no rule, position or generation.
    Plaintext,
    /// Pictures of `.` and `*`, each with a position. It is only read.
    Life105,
    /// One `x y` pair for each live cell (`.lif`), with no rule, generation or comments.
    Life106,
    /// Golly's quadtree (`.mc`), whose size follows a pattern's variety and not its population.
    Macrocell,
    /// The code of one object, such as `xq4_153`. It is only read.
    Apgcode,
}

impl Format {
    /// The format that saving to `path` picks: `.rle`, `.cells`, `.lif` or `.mc`, perhaps with `.gz`.
    ///
    /// ```
    /// use sparse_life::format::Format;
    ///
    /// assert_eq!(Format::from_path("breeder.mc.gz"), Some(Format::Macrocell));
    /// assert_eq!(Format::from_path("breeder.png"), None);
    /// ```
    pub fn from_path(path: impl AsRef<Path>) -> Option<Format> {
        let name = lower_case_name(path.as_ref());
        match name
            .strip_suffix(".gz")
            .unwrap_or(&name)
            .rsplit_once('.')?
            .1
        {
            "rle" => Some(Format::Rle),
            "cells" => Some(Format::Plaintext),
            "lif" | "life" => Some(Format::Life106),
            "mc" => Some(Format::Macrocell),
            _ => None,
        }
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
        })
    }
}

fn lower_case_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().to_ascii_lowercase()
}
