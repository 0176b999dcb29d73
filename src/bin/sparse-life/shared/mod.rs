//! What the subcommands have in common.

pub mod checkpoint;
pub mod count;
pub mod engine;
pub mod failure;
pub mod input;
pub mod interrupt;
pub mod output;
pub mod pattern_file;
pub mod progress;
pub mod shade;
pub mod start;
pub mod stream;
mod system;
pub mod text;
