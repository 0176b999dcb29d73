//! What the subcommands have in common.

pub mod bounds;
pub mod checkpoint;
pub mod colour;
pub mod count;
pub mod destination;
pub mod failure;
pub mod grid;
pub mod input;
pub mod interrupt;
pub mod memory;
pub mod output;
pub mod pattern;
pub mod progress;
pub mod simulation;
pub mod stream;
pub mod system;
