//! The board, its rules, arrays, the classic patterns and other crates' types.

#[path = "../common/mod.rs"]
mod common;

mod arrays;
mod dilation;
mod gliders;
mod grids;
mod interop;
mod patterns;
mod rules;
mod set;
mod step;
