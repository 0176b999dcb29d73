//! From arrays to the plane.

use super::Value;
use crate::{Board, Cell, Error, ErrorKind, Result};

impl Board {
    /// The board on which `rows[y][x]` is the cell `(x, y)`, under Conway's Life.
    ///
    /// ```
    /// use sparse_life::Board;
    ///
    /// let board = Board::from([(1, 0), (0, 1)]);
    /// assert_eq!(Board::from_grid(&[[0, 1], [1, 0]])?, board);
    /// assert_eq!(Board::from_grid(&[vec![false, true], vec![true, false]])?, board);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the rows differ in length, or a value is neither 0 nor 1.
    pub fn from_grid<T: Value, Row: AsRef<[T]>>(rows: &[Row]) -> Result<Board> {
        Board::from_grid_at(rows, (0, 0))
    }

    /// Like [`from_grid`](Board::from_grid), with `rows[0][0]` at `origin`.
    ///
    /// See [`to_cropped_grid`](Board::to_cropped_grid) for an example.
    ///
    /// # Errors
    /// As for [`from_grid`](Board::from_grid), or if a live cell would lie past the edge of `i64`.
    pub fn from_grid_at<T: Value, Row: AsRef<[T]>>(rows: &[Row], origin: Cell) -> Result<Board> {
        let width = rows.first().map_or(0, |row| row.as_ref().len());
        for (y, row) in rows.iter().enumerate() {
            check_width(row.as_ref(), y, width)?;
        }
        board_from_rows(rows.iter().map(AsRef::as_ref), origin)
    }

    /// The board of a flat buffer that holds rows of `width` cells, with its first cell at `origin`.
    ///
    /// ```
    /// use sparse_life::Board;
    ///
    /// let board = Board::from_flat(&[0_u8, 1, 0, 1, 0, 0], 3, (10, 20))?;
    /// assert_eq!(board, Board::from([(11, 20), (10, 21)]));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the buffer is not a whole number of rows, a value is neither 0 nor 1, or a live cell would
    /// lie past the edge of `i64`.
    pub fn from_flat<T: Value>(cells: &[T], width: usize, origin: Cell) -> Result<Board> {
        if !cells.len().is_multiple_of(width) {
            let cause = format!(
                "{} cells are not a whole number of rows of {width}",
                cells.len()
            );
            return Err(Error::new(ErrorKind::InvalidArray, cause));
        }
        board_from_rows(cells.chunks(width.max(1)), origin)
    }
}

pub(crate) fn board_from_rows<'a, T: Value + 'a>(
    rows: impl IntoIterator<Item = impl IntoIterator<Item = &'a T>>,
    origin: Cell,
) -> Result<Board> {
    let mut cells = Vec::new();
    for (y, row) in rows.into_iter().enumerate() {
        for (x, &value) in row.into_iter().enumerate() {
            check_value(value, x, y)?;
            if is_alive(value) {
                cells.push(place(origin, x, y)?);
            }
        }
    }
    Ok(Board::from_iter(cells))
}

fn place(origin: Cell, x: usize, y: usize) -> Result<Cell> {
    let along = |start: i64, offset: usize| start.checked_add_unsigned(offset as u64);
    along(origin.0, x).zip(along(origin.1, y)).ok_or_else(|| {
        let cause = format!(
            "from the origin {origin:?}, the live cell in row {y}, column {x} is past the edge of \
             the i64 plane"
        );
        Error::new(ErrorKind::OutsidePlane, cause)
    })
}

pub(super) fn is_alive<T: Value>(value: T) -> bool {
    value == T::from(true)
}

pub(super) fn check_row<T: Value>(row: &[T], y: usize, width: usize) -> Result<()> {
    check_width(row, y, width)?;
    row.iter()
        .enumerate()
        .try_for_each(|(x, &value)| check_value(value, x, y))
}

fn check_width<T>(row: &[T], y: usize, width: usize) -> Result<()> {
    if row.len() == width {
        return Ok(());
    }
    let cause = format!(
        "row {y} has length {}, but row 0 has length {width}",
        row.len()
    );
    Err(Error::new(ErrorKind::InvalidArray, cause))
}

#[inline]
fn check_value<T: Value>(value: T, x: usize, y: usize) -> Result<()> {
    if value == T::from(is_alive(value)) {
        return Ok(());
    }
    let cause = format!("row {y}, column {x} holds {value}, but a cell must be 0 or 1");
    Err(Error::new(ErrorKind::InvalidArray, cause))
}
