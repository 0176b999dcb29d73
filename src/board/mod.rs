//! The board: an infinite plane that stores only its live cells, in a hash set.

pub(crate) mod algebra;
mod capacity;
mod gliders;
mod iter;
mod set;
mod step;
mod tallies;

pub(crate) use gliders::PHASES;
pub use gliders::{Direction, Glider};
pub use iter::{IntoIter, Iter};
pub use set::Board;
pub use step::Changes;
pub(crate) use step::{birth_past_edge, check_births_past_edge};
