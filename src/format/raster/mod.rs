//! Rasters, the formats that spell out every cell, dead or alive: pictures such as plaintext, rows
//! of numbers such as CSV, nested brackets such as JSON, and PBM.
//!
//! They differ in how a row is split into symbols. Every text reader here then asks an
//! [`Alphabet`](super::detect::alphabet::Alphabet) whether a symbol is alive, and gives the cell to
//! a [`RasterBuilder`].

mod array;
mod brackets;
mod builder;
mod pbm;
mod rows;
mod write;

pub(super) use array::{BracketSurvey, read as read_brackets, starts_with_brackets};
pub(super) use brackets::{Brackets, Item};
pub(super) use builder::{Indent, RasterBuilder};
pub(super) use pbm::{read as read_pbm, read_raw as read_raw_pbm};
pub(super) use rows::read as read_rows;
pub(super) use write::write;
