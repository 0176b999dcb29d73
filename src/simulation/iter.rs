//! Walking a simulation's live cells.

use std::fmt;

use super::state::Simulation;
use crate::cells::Lazy;
use crate::{Cell, Rect};

/// The live cells of a borrowed [`Simulation`], in no particular order.
///
/// ```
/// use sparse_life::Simulation;
///
/// let blinker: Simulation = "3o!".parse()?;
/// for (x, y) in &blinker {
///     assert!(x < 3 && y == 0);
/// }
/// assert_eq!(blinker.iter().count(), 3);
/// # Ok::<(), sparse_life::Error>(())
/// ```
pub struct LiveCells<'a>(Lazy<'a, Cell>);

impl Iterator for LiveCells<'_> {
    type Item = Cell;

    fn next(&mut self) -> Option<Cell> {
        self.0.next()
    }
}

impl fmt::Debug for LiveCells<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LiveCells").finish_non_exhaustive()
    }
}

impl<'a> IntoIterator for &'a Simulation {
    type Item = Cell;
    type IntoIter = LiveCells<'a>;

    fn into_iter(self) -> LiveCells<'a> {
        LiveCells(self.cells().cells_in(Rect::PLANE))
    }
}
