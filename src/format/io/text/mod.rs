//! Turns bytes into lines for the parsers: decoded to UTF-8, trimmed, and without the markup that
//! comes with a pasted pattern.

mod decode;
mod line;
mod lines;
pub mod paste;
mod words;

pub use line::{Line, outside_plane, strip_opening_markup};
pub use lines::Text;
pub use words::*;
