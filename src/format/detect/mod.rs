//! Everything that is inferred about an input from its first lines.
//!
//! 1. [`headers`] looks for a header, which decides the format.
//! 2. Without a header, [`above`] lists the lines where the cells may start. The table of [`roles`]
//!    says what each line above them is: a comment, a title, [`headings`] or [`settings`].
//! 3. [`choice`] tries each of the [`layouts`] from each start, and runs the best. One test of a reading
//!    is whether its cells confirm the size or the count that is [`stated`].
//! 4. A layout's parser takes its rows from a [`reading`], which handles comments and a note below.
//!
//! [`alphabet`] finds which symbol means alive, [`names`] what a key or a heading means,
//! [`prose`] whether a line is words, and [`mentions`] a rule in a comment.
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
pub mod prose;
pub mod reading;
pub mod roles;
pub mod settings;
pub mod stated;
