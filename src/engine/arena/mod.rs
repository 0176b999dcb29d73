//! The arena: a fixed bitmap of 512×512 cells, in which a soup search runs its soups.

mod bitmap;
mod chunks;
mod window;

pub(crate) use bitmap::{Arena, ROUND, SIDE};
pub(crate) use chunks::{CHUNKS, ChunkPosition, ChunkRect, ChunkSet, first_group, live_bytes};
pub(crate) use window::{INTERIOR_CELLS, Window, WindowKernel};
