//! The one layer between bytes and the parsers, which see only clean lines.

mod decode;
mod line;
mod lines;
pub mod paste;
mod words;

pub use line::{Line, outside_plane, unwrapped};
pub(super) use lines::{Text, lines_from};
pub use words::*;
