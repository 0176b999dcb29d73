//! A pattern that stays in an engine's own form between calls.

mod advance;
mod auto;
mod edge;
mod engine;
mod form;
mod ledger;
mod pattern;
mod repeats;
mod state;

pub use engine::Engine;
pub use pattern::Pattern;
pub use state::Simulation;
