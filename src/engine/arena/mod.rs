//! The arena: a fixed bitmap of 512×512 cells, in which the analysis runs soups and other small
//! patterns.
//!
//! A soup is small, short-lived and one of millions. Its cost is dominated by what the general
//! engines can neglect: starting up, noticing that nothing changes any more, and listing the cells.
//! The arena makes these cheap by having a fixed size and running only B/S rules. It is not a
//! `Stepper`: the analysis drives it directly, and hands a soup that outgrows it to a `Simulation`.
//!
//! The bitmap is divided into *chunks* of 8×8 cells, and advances by *bursts* of eight generations.
//! If a cell and all cells within two of it are as they were two generations ago, the cell will be
//! the same again in two more. A change therefore spreads by at most one chunk in a burst. Only the
//! chunks around those that changed are *awake*, and get stepped. Everything else has period 2, so
//! when no chunk is awake the whole pattern is proven to have period 2.
//!
//! Awake chunks are stepped in *windows* of 8×8 chunks, which are held in SIMD registers. A
//! window's outer ring of chunks is its margin, and only the 6×6 chunks of its *interior* are
//! written back.
//!
//! | File | Job |
//! |---|---|
//! | `chunks` | Sets of chunks, and how windows are placed to cover them |
//! | `window` | Steps windows with SIMD |
//! | `bitmap` | The arena itself: its cells, which chunks are awake, and queries |

mod bitmap;
mod chunks;
#[cfg(test)]
mod tests;
mod window;

pub(crate) use bitmap::{Arena, BURST, SIDE};
pub(crate) use chunks::{
    ChunkPosition, ChunkRect, ChunkSet, SIDE_IN_CHUNKS, first_group, nonzero_bytes,
};
pub(crate) use window::{INTERIOR_CELLS, Window};
