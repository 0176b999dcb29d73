//! Boards as values: set operators, transforms, dilation, connected components, pattern search and
//! random soups.

mod components;
mod dilation;
mod find;
mod moves;
pub(crate) mod operators;
mod soup;

pub(crate) use components::{Partition, clusters};
pub use find::Occurrence;
pub use soup::{Soup, Symmetry};
