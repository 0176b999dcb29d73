//! Two-dimensional `ndarray` arrays, in which `array[[y, x]]` is the cell `(x, y)`.

use ndarray::{Array2, ArrayRef2};

use crate::grid::Value;
use crate::grid::convert::board_from_rows;
use crate::{Board, Cell, Error, ErrorKind, Rect, Result, Simulation};

impl Board {
    /// The board of an array or view in any memory order, with `array[[0, 0]]` at `origin`.
    ///
    /// The first axis is y. This needs the feature `ndarray`.
    ///
    /// ```
    /// use sparse_life::{Board, Rect};
    ///
    /// let mut board = Board::from_ndarray(&ndarray::array![[1, 1, 1]], (-1, 0))?;
    /// board.step()?;
    /// let column = board.to_ndarray::<u8>(Rect::new((0, -1), (1, 1)))?;
    /// assert_eq!(column, ndarray::array![[1, 0], [1, 0], [1, 0]]);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a value is neither 0 nor 1, or a live cell would lie past the edge of `i64`.
    pub fn from_ndarray<T: Value>(array: &ArrayRef2<T>, origin: Cell) -> Result<Board> {
        // An array with no columns may have any number of rows.
        let rows = if array.is_empty() { 0 } else { array.nrows() };
        board_from_rows((0..rows).map(|y| array.row(y)), origin)
    }

    /// The cells of `window` as an array whose first axis is y. This needs the feature `ndarray`.
    ///
    /// See [`Board::from_ndarray`] for an example.
    ///
    /// # Errors
    /// As for [`to_grid`](Board::to_grid).
    pub fn to_ndarray<T: Value>(&self, window: Rect) -> Result<Array2<T>> {
        shaped(self.to_flat(window)?, window)
    }
}

impl Simulation {
    /// The cells of `window` as an array whose first axis is y. This needs the feature `ndarray`.
    ///
    /// See [`Board::from_ndarray`] for an example.
    ///
    /// # Errors
    /// As for [`to_grid`](Simulation::to_grid).
    pub fn to_ndarray<T: Value>(&self, window: Rect) -> Result<Array2<T>> {
        shaped(self.to_flat(window)?, window)
    }
}

fn shaped<T>(flat: Vec<T>, window: Rect) -> Result<Array2<T>> {
    Array2::from_shape_vec((window.height() as usize, window.width() as usize), flat)
        .map_err(|error| Error::new(ErrorKind::LimitExceeded, error.to_string()))
}
