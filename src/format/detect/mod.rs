//! Everything that is inferred about an input from its first lines.
//!
//! - [`start`] looks for one of the [`headers`], which decides the format.
//! - Without a header, [`surroundings`] reads what stands above and below the cells, and [`choice`]
//!   tries each of the [`layouts`] on the rest. [`sizes`] checks a stated size or count against the result.
//! - [`alphabet`] finds which symbol means alive, and [`names`] what a key or a heading means.

pub mod alphabet;
pub mod choice;
pub mod headers;
pub mod layouts;
pub mod names;
pub mod sizes;
pub mod start;
pub mod surroundings;
