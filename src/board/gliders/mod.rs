//! Life's gliders as values, which move by arithmetic.
//!
//! | File | Job |
//! |---|---|
//! | `glider` | A glider's direction, lane and timing, and the cells that those stand for |
//! | `find` | Listing and rewinding a board's gliders |
//! | `infinity` | Whether a set of gliders can have come from infinity |

mod find;
mod glider;
mod infinity;

pub(crate) use glider::PHASES;
pub use glider::{Direction, Glider};
