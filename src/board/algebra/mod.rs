//! Boards as values: combined, moved, turned, split, searched, and drawn at random.

mod components;
mod find;
mod moves;
pub(crate) mod operators;
mod ops;
mod soup;

pub(crate) use components::{Partition, clusters};
pub use find::Occurrence;
pub use soup::{Soup, Symmetry};
