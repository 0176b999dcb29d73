//! The one way for cells into and out of a board, an engine or a file.
//!
//! A [`CellSource`] sends its cells to a [`CellSink`], as batches of blocks or as a whole quadtree,
//! together with the [`Edit`](block::Edit) to make with them. Loading, converting, `extend` and the
//! set operators all go through that call. Every structure that holds a pattern also answers the
//! queries of [`Cells`].

pub(crate) mod block;
mod changes;
mod compare;
mod gather;
mod holders;
pub(crate) mod quadtree;
mod transfer;

pub(crate) use changes::Baseline;
pub(crate) use gather::{Gatherer, send_cells};
pub(crate) use transfer::{CellSink, CellSource, Cells, Lazy, send_blocks};
