//! Run-length encoding: `3o2b$` is three live cells, two dead ones and the end of a row.

mod body;
mod header;
mod read;
mod write;

pub(super) use read::read;
pub(super) use write::write;
