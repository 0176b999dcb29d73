//! Run-length encoding: `3o2b$` is three live cells, two dead ones and the end of a row.
//!
//! An *item* is one letter with its optional count, such as `3o`.

mod body;
mod header;
mod read;
mod state_runs;
mod write;

pub(super) use read::{Section, has_marks, has_runs, read};
pub(super) use write::write;
