//! The board, its rules, arrays, the classic patterns and other crates' types.

#[path = "../common/mod.rs"]
mod common;

mod step;
