//! [`Simulation`]: a pattern that stays in an engine's own data structure, its *form*, between
//! calls.
//!
//! Start at `Simulation::run` in `advance.rs`, which is the loop that drives the engines.

mod advance;
mod algebra;
mod auto;
mod cycles;
mod edge;
mod edit;
mod engine;
mod form;
mod history;
mod history_state;
mod pattern;
mod snapshot;
mod state;
mod tube;

pub use engine::Engine;
pub use history::History;
pub use history_state::HistoryState;
pub use pattern::Pattern;
pub(crate) use pattern::Storage;
pub use snapshot::Snapshot;
pub use state::{LiveCells, Simulation};
