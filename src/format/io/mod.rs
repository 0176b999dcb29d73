//! Bytes in and out, whatever the format.
//!
//! Reading goes from [`input`] through [`gzip`] to [`text`], which gives the parsers their lines.
//! Writing goes from [`output`] through [`gzip`] to a stream or an [`atomic`] file.

pub mod atomic;
pub mod gzip;
pub mod input;
pub mod output;
pub mod text;
