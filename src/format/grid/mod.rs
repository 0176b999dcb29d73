//! Grids, which spell out every cell: pictures, rows of numbers, nested brackets and PBM.
//!
//! They differ in how a row is cut into symbols, which is worked out from the first rows. An
//! [`Alphabet`] then tells which symbol is alive, and a [`Canvas`] takes the cells.

mod alphabet;
mod array;
mod brackets;
mod canvas;
mod layout;
mod pbm;
mod rows;
mod write;

pub(super) use alphabet::{Alphabet, is_title};
pub(super) use array::{Sample, read as read_brackets, starts_with_brackets};
pub(super) use brackets::{Brackets, Item};
pub(super) use canvas::{Canvas, Indent};
pub(super) use pbm::{read as read_pbm, read_raw as read_raw_pbm};
pub(super) use rows::read as read_rows;
pub(super) use write::write;
