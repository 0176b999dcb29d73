//! Everything that is inferred about an input from its first lines.
//!
//! - [`start`] finds the format and the line where the pattern starts. It looks for one of the
//!   [`headers`], and falls back on [`guess`] if there is none.
//! - For a raster, [`layout`] finds how the rows split into cells, and [`alphabet`] finds which
//!   symbol means alive.

pub mod alphabet;
pub mod guess;
pub mod headers;
pub mod layout;
pub mod start;
