//! Boards as values: combined, moved, turned, split, searched, and drawn at random.

mod components;
mod find;
mod ops;
mod soup;
mod transform;

pub(crate) use components::{Partition, clusters};
pub use soup::{Soup, Symmetry};
pub use transform::Transform;

use super::step::in_plane;
use crate::{Board, Cell, Error, ErrorKind, Rect, Result};

/// A position that may have left the `i64` plane.
type Position = (i128, i128);

impl Board {
    /// A copy moved `dx` cells to the right and `dy` down.
    ///
    /// Cells never wrap, not even on a torus. One that leaves a bounded rule's grid makes the next
    /// step an error, as after any other edit.
    ///
    /// ```
    /// use sparse_life::Board;
    ///
    /// assert_eq!(Board::from([(1, 1)]).translated((10, -1))?, Board::from([(11, 0)]));
    /// assert!(Board::from([(1, 1)]).translated((i64::MAX, 0)).is_err());
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a cell would leave the `i64` plane.
    pub fn translated(&self, (dx, dy): (i64, i64)) -> Result<Board> {
        self.moved(|(x, y)| (x + i128::from(dx), y + i128::from(dy)))
    }

    /// A copy rotated or reflected about the cell (0, 0).
    ///
    /// The rule is not transformed. Under one that tells directions apart, such as a hexagonal
    /// rule, the copy may evolve differently.
    ///
    /// # Errors
    /// If a coordinate of `i64::MIN` would change its sign.
    pub fn transformed(&self, transform: Transform) -> Result<Board> {
        self.moved(|position| transform.map(position))
    }

    /// A copy with only the cells inside `rect`, which stay where they are.
    #[must_use]
    pub fn cropped(&self, rect: Rect) -> Board {
        self.with_cells(self.cells_in(rect))
    }

    /// A copy whose bounding box starts at (0, 0): the form that ignores position.
    ///
    /// # Errors
    /// If the board is more than 2^63 cells wide or tall.
    pub fn normalized(&self) -> Result<Board> {
        self.normalized_after(Transform::Identity)
    }

    /// The form that ignores position and orientation.
    ///
    /// Of the eight orientations, each [normalized](Board::normalized), it is the one whose cells
    /// come first in row order. To ignore the phase too, compare
    /// [apgcodes](crate::analysis::Analysis::apgcode).
    ///
    /// ```
    /// use sparse_life::Board;
    ///
    /// let row = Board::from([(0, 0), (1, 0), (2, 0)]);
    /// let column = Board::from([(9, 4), (9, 5), (9, 6)]);
    /// assert_eq!(row.canonical()?, column.canonical()?);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the board is more than 2^63 cells wide or tall.
    pub fn canonical(&self) -> Result<Board> {
        let rows_first = |board: &Board| board.iter_sorted().map(|(x, y)| (y, x));
        let mut first = self.normalized()?;
        for &transform in &Transform::ALL[1..] {
            let candidate = self.normalized_after(transform)?;
            if rows_first(&candidate).lt(rows_first(&first)) {
                first = candidate;
            }
        }
        Ok(first)
    }

    /// A board of `cells`, with this one's rule and generation.
    pub(crate) fn with_cells(&self, cells: impl IntoIterator<Item = Cell>) -> Board {
        let mut board = Board::with_rule(self.rule);
        board.generation = self.generation;
        board.extend(cells);
        board
    }

    fn normalized_after(&self, transform: Transform) -> Result<Board> {
        let Some(bounds) = self.bounds() else {
            return Ok(self.clone());
        };
        let [one, other] = [bounds.min(), bounds.max()].map(|cell| transform.map(widen(cell)));
        let (left, top) = (one.0.min(other.0), one.1.min(other.1));
        self.moved(|position| {
            let (x, y) = transform.map(position);
            (x - left, y - top)
        })
    }

    fn moved(&self, destination: impl Fn(Position) -> Position) -> Result<Board> {
        let cells = self.iter().map(|cell| land(cell, destination(widen(cell))));
        Ok(self.with_cells(cells.collect::<Result<Vec<Cell>>>()?))
    }
}

fn widen((x, y): Cell) -> Position {
    (x.into(), y.into())
}

/// The cell at `destination`, or the error for moving `cell` there.
fn land(cell: Cell, destination: Position) -> Result<Cell> {
    in_plane(destination).ok_or_else(|| {
        let cause = format!(
            "the cell {cell:?} would move to {destination:?}, past the edge of the i64 plane"
        );
        Error::new(ErrorKind::OutsidePlane, cause)
    })
}
