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

// One module for each format, or family of formats.
pub(crate) mod apgcode;
mod dblife;
mod life105;
mod life106;
mod macrocell;
mod mcell;
mod raster;
mod rle;
mod xlife;

// The stages that all formats share.
mod detect;
mod io;
mod read;
mod write;

// The rest of the public interface.
mod kind;
mod metadata;
mod short_forms;
mod warning;

pub use crate::simulation::Pattern;
pub(crate) use io::atomic;
pub use io::atomic::AtomicFile;
pub use kind::Format;
pub use metadata::Metadata;
pub use read::loaded::Loaded;
pub use read::options::ReadOptions;
pub use warning::{Warning, WarningKind};
pub use write::options::WriteOptions;

#[cfg(doc)]
use crate::{Board, Simulation};
