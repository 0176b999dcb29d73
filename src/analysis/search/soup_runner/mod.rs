//! Takes a soup from its first generation to its objects, in the [arena](crate::engine::arena).
//!
//! The arena only steps cells. This module adds what needs a knowledge of objects.
//!
//! | File | Job |
//! |---|---|
//! | `shapes` | Identifies the objects in a piece of the bitmap, and caches the answers |
//! | `ships` | Removes isolated spaceships from the arena, and puts them back before they hit anything |
//! | `run` | Runs one soup until it is proven to have settled, or must be handed over to a `Simulation` |

mod run;
mod shapes;
mod ships;
#[cfg(test)]
mod tests;

pub(super) use run::{SoupEnding, SoupRunner};
