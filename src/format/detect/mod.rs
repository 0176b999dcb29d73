//! Everything that is inferred about an input from its first lines.
//!
//! 1. [`headers`] looks for a header, which decides the format.
//! 2. Without a header, [`above`] lists the lines where the cells may start. It collects what stands
//!    above each: a title, [`headings`], and the sizes and counts that are [`stated`].
//! 3. [`choice`] tries each of the [`layouts`] from each start, and runs the best.
//! 4. A layout's parser takes its rows from a [`reading`], which handles comments and a note below.
//!
//! [`alphabet`] finds which symbol means alive, [`names`] what a key or a heading means, and
//! [`mentions`] a rule in a comment.
//!
//! For example, `3 3` above a glider's five pairs has two starts. From line 1 the layout of pairs reads
//! six cells. From line 2 it reads five, which confirm the size. Both account for every line, so the
//! second wins on its evidence, and a warning names the first.

pub mod above;
pub mod alphabet;
pub mod choice;
pub mod headers;
pub mod headings;
pub mod layouts;
pub mod mentions;
pub mod names;
pub mod reading;
pub mod stated;
