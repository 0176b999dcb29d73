//! Two-state rules: one table over the 3×3 neighbourhood, and the shape of the grid.

mod bounded;
mod definition;
mod hensel;
mod neighbourhood;
mod notation;
mod table;
mod topology;
mod transform;

pub use definition::Rule;
pub use hensel::Transition;
pub(crate) use neighbourhood::Neighbourhood;
pub(crate) use notation::States;
pub(crate) use table::{Counts, Table};
pub(crate) use topology::Topology;
pub use transform::Transform;
pub(crate) use transform::{Isometry, Position, in_plane, nearest_cell, widen};
