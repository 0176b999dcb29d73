//! What a pattern is, and what soups leave behind.

pub use crate::format::apgcode::Apgcode;
