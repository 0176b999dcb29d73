//! The one way for cells into and out of a board, an engine or a file.
//!
//! A [`CellSource`] sends its cells to a [`CellSink`], as batches of blocks or as a whole quadtree,
//! together with the [`Edit`](crate::cells::block::Edit) that they make. Loading, converting, `extend` and the set
//! operators are all that one call. Whatever holds a pattern also answers the queries of [`Cells`].

pub(crate) mod block;
mod gather;
mod holders;
pub(crate) mod quadtree;
mod transfer;

pub(crate) use gather::{Gatherer, send_cells};
pub(crate) use transfer::{CellSink, CellSource, Cells, Lazy, send_blocks};
