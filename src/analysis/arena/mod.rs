//! Takes a small pattern from its first generation to its objects, in the
//! [arena](crate::engine::arena).
//!
//! The arena only steps cells. This module adds what needs a knowledge of objects.
//!
//! | File | Job |
//! |---|---|
//! | `shapes` | Identifies the objects in a piece of the bitmap, and caches the answers |
//! | `ships` | Removes isolated spaceships from the arena, and puts them back before they hit anything |
//! | `checkpoints` | Keeps a copy of the pattern from shortly before it settled |
//! | `run` | Runs one pattern until it is proven to have settled, or must be handed over to a `Simulation` |

mod checkpoints;
mod run;
mod shapes;
mod ships;
#[cfg(test)]
mod tests;

pub(super) use checkpoints::Checkpoints;
pub(super) use run::{ArenaEnding, ArenaRunner};
