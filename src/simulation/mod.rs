//! A pattern that stays in an engine's own form between calls.

mod advance;
mod algebra;
mod auto;
mod edge;
mod edit;
mod engine;
mod find;
mod form;
mod iter;
mod ops;
mod pattern;
mod repeats;
mod snapshot;
mod state;
mod tube;

pub use engine::Engine;
pub use iter::LiveCells;
pub use pattern::Pattern;
pub(crate) use pattern::Storage;
pub use snapshot::Snapshot;
pub use state::Simulation;
