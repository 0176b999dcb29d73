//! Running a pattern backwards: its predecessors, and proofs that it has none. Needs the feature
//! `reverse`.
//!
//! ```
//! use sparse_life::patterns;
//! use sparse_life::reverse::{Outcome, Reverser};
//!
//! let glider = patterns::get("glider")?;
//! let Outcome::Found(earlier) = Reverser::new(&glider).with_generations(2).find()? else {
//!     unreachable!("a glider comes from itself, if from nothing else");
//! };
//! assert_eq!(earlier.advanced(2)?, glider);
//! # Ok::<(), sparse_life::Error>(())
//! ```
//!
//! The question goes to a SAT solver, the crate batsat, with one variable for each cell in each
//! generation. The time that it takes is hard to foresee, and rises steeply with the generations, so
//! give a [`Reverser`] a limit.

mod area;
mod encoding;
mod formula;
mod question;
mod relation;
mod reverser;
mod solver;

pub use reverser::{Outcome, Reverser};
