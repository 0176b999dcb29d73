//! Rasters, the formats that spell out every cell, dead or alive: pictures such as plaintext, rows
//! of numbers such as CSV, nested brackets such as JSON, and PBM.
//!
//! They differ in how a row is split into symbols. Every text reader here then asks an
//! [`Alphabet`](super::detect::alphabet::Alphabet) whether a symbol is alive, and gives the cell to
//! a [`RasterBuilder`].

pub(super) mod brackets;
mod builder;
mod pbm;
pub(super) mod rows;
pub(super) mod style;
mod write;

pub(super) use builder::{Indent, RasterBuilder};
pub(super) use pbm::{read as read_pbm, read_raw as read_raw_pbm};
pub(super) use write::write;
