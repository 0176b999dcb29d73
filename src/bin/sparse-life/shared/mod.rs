//! What the subcommands have in common.

pub mod count;
pub mod engine;
pub mod failure;
pub mod input;
pub mod interrupt;
pub mod output;
pub mod progress;
