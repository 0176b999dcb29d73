//! The layouts in brackets: an array of every cell, or a list of the live ones.
//!
//! An input may hold several arrays. A [`Survey`] of its [`tokens`] picks one by its key and its shape.
//! The parsers in [`read`] then take the items of that [`array`], and any rule, name and size beside it.

mod array;
mod read;
mod survey;
mod tokens;

pub use read::*;
pub use survey::Survey;
