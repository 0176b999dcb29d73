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
mod dblife;
mod grid;
mod life105;
mod life106;
mod macrocell;
mod mcell;
mod rle;

pub(crate) mod atomic;
mod detect;
mod document;
mod guess;
mod gzip;
mod headers;
mod input;
mod kind;
mod loaded;
mod losses;
mod metadata;
mod output;
mod packed_runs;
mod parsed;
mod placement;
mod read;
mod row_order;
mod short_forms;
mod text;
mod warning;
mod write;

pub use crate::simulation::Pattern;
pub use atomic::AtomicFile;
pub use kind::Format;
pub use loaded::Loaded;
pub use metadata::Metadata;
pub use read::ReadOptions;
pub use warning::{Warning, WarningKind};
pub use write::WriteOptions;

#[cfg(doc)]
use crate::{Board, Simulation};
