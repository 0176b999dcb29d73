//! What the subcommands have in common.

// The library keeps this private, so the binary compiles it again.
#[path = "../../../format/atomic.rs"]
pub mod atomic;
pub mod count;
pub mod engine;
pub mod failure;
pub mod input;
pub mod interrupt;
pub mod output;
pub mod progress;
pub mod start;
