//! What the subcommands have in common.

pub mod checkpoint;
pub mod colour;
pub mod count;
pub mod failure;
pub mod input;
pub mod interrupt;
pub mod output;
pub mod progress;
pub mod simulation;
pub mod stream;
mod system;
