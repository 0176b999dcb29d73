//! Golly's macrocell format: a quadtree, children first, in which equal squares are written once.

mod numbered;
mod read;
mod write;

pub(super) use read::read;
pub(super) use write::write;
