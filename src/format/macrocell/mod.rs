//! Golly's macrocell format: a quadtree, children first, in which equal squares are written once.
//!
//! Each line after the header is one node, and the nodes are numbered from 1. A line is either an
//! 8×8 picture such as `.*$..*$***$`, or a level and the numbers of four quarters: `4 0 1 0 2`.

mod read;
mod write;

pub(super) use read::read;
pub(super) use write::write;
