//! Conversions between arrays and the plane.

use super::array::{Value, check_value, check_width, is_alive};
use crate::base::plural::counted;
use crate::{Board, Cell, Error, ErrorKind, Limits, Rect, Result, Simulation};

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
                "a buffer of {} is not a whole number of rows of {width}",
                counted(cells.len() as u128, "cell")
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
                cells.push(cell_at(origin, x, y)?);
            }
        }
    }
    Ok(Board::from_iter(cells))
}

/// The cell for row `y` and column `x` of an array that starts at `origin`.
fn cell_at(origin: Cell, x: usize, y: usize) -> Result<Cell> {
    let along = |start: i64, offset: usize| start.checked_add_unsigned(offset as u64);
    along(origin.0, x).zip(along(origin.1, y)).ok_or_else(|| {
        let cause = format!(
            "from the origin {origin:?}, the live cell in row {y}, column {x} is past the edge of \
             the i64 plane"
        );
        Error::new(ErrorKind::OutsidePlane, cause)
    })
}

/// The allocation of each row of a nested array counts as this many cells against the limit.
const CELLS_PER_ROW: u64 = 16;
/// A nested array may always have this many rows, however low the limit is.
const MIN_ROW_LIMIT: u64 = 1 << 16;

impl Board {
    /// The cells of `window` as rows of 0 and 1, or of `bool`. `rows[0][0]` is its top-left corner.
    ///
    /// ```
    /// use sparse_life::{Board, Rect};
    ///
    /// let board = Board::from([(0, 0), (1, -1), (99, 99)]);
    /// assert_eq!(board.to_grid::<u8>(Rect::new((0, -1), (2, 0)))?, [[0, 1, 0], [1, 0, 0]]);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the window is larger than the default [`Limits::array_cells`], or cannot be allocated. For
    /// other limits, use [`Simulation::to_grid`].
    pub fn to_grid<T: Value>(&self, window: Rect) -> Result<Vec<Vec<T>>> {
        ArrayShape::new(window, Limits::default())?.rows(self.cells_in(window))
    }

    /// The bounding box as rows, and the position of `rows[0][0]`.
    ///
    /// [`from_grid_at`](Board::from_grid_at) takes the two back. An empty board gives no rows, at
    /// `(0, 0)`.
    ///
    /// ```
    /// use sparse_life::Board;
    ///
    /// let board = Board::from([(5, 7), (6, 8)]);
    /// let (rows, origin) = board.to_cropped_grid::<u8>()?;
    /// assert_eq!((&rows, origin), (&vec![vec![1, 0], vec![0, 1]], (5, 7)));
    /// assert_eq!(Board::from_grid_at(&rows, origin)?, board);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`to_grid`](Board::to_grid).
    pub fn to_cropped_grid<T: Value>(&self) -> Result<(Vec<Vec<T>>, Cell)> {
        match self.bounds() {
            Some(bounds) => Ok((self.to_grid(bounds)?, bounds.min())),
            None => Ok((Vec::new(), (0, 0))),
        }
    }

    /// The cells of `window` in one buffer, row after row.
    ///
    /// ```
    /// use sparse_life::{Board, Rect};
    ///
    /// let board = Board::from([(1, 0), (0, 1)]);
    /// assert_eq!(board.to_flat::<u8>(Rect::new((0, 0), (1, 1)))?, [0, 1, 1, 0]);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`to_grid`](Board::to_grid).
    pub fn to_flat<T: Value>(&self, window: Rect) -> Result<Vec<T>> {
        ArrayShape::new(window, Limits::default())?.flat(self.cells_in(window))
    }
}

impl Simulation {
    /// The cells of `window` as rows, like [`Board::to_grid`], which has an example.
    ///
    /// # Errors
    /// If the window is larger than this simulation's [`Limits::array_cells`], or cannot be allocated.
    pub fn to_grid<T: Value>(&self, window: Rect) -> Result<Vec<Vec<T>>> {
        ArrayShape::new(window, self.limits())?.rows(self.cells_in(window))
    }

    /// The cells of `window` in one buffer, row after row.
    ///
    /// See [`Board::to_flat`] for an example.
    ///
    /// # Errors
    /// As for [`to_grid`](Simulation::to_grid).
    pub fn to_flat<T: Value>(&self, window: Rect) -> Result<Vec<T>> {
        ArrayShape::new(window, self.limits())?.flat(self.cells_in(window))
    }
}

/// A rectangle that is small enough to become an array.
struct ArrayShape {
    origin: Cell,
    width: usize,
    height: usize,
    limit: u64,
}

impl ArrayShape {
    fn new(rect: Rect, limits: Limits) -> Result<ArrayShape> {
        let (width, height) = (rect.width(), rect.height());
        let limit = limits.array_cells().min(isize::MAX as u64);
        if rect.area() > u128::from(limit) {
            let cause = format!(
                "a window of {width}×{height} is more than the limit of {} for an array; \
                 ask for a smaller one, or raise the Limits of a Simulation",
                counted(limit.into(), "cell")
            );
            return Err(Error::new(ErrorKind::LimitExceeded, cause));
        }
        Ok(ArrayShape {
            origin: rect.min(),
            width: width as usize,
            height: height as usize,
            limit,
        })
    }

    fn rows<T: Value>(&self, cells: impl Iterator<Item = Cell>) -> Result<Vec<Vec<T>>> {
        let max_rows = (self.limit / CELLS_PER_ROW).max(MIN_ROW_LIMIT);
        if self.height as u64 > max_rows {
            let cause = format!(
                "a window of {} rows is more than the limit of {max_rows} for a nested array; ask \
                 for a flat one",
                self.height
            );
            return Err(Error::new(ErrorKind::LimitExceeded, cause));
        }
        let mut rows = self.allocate(self.height, Vec::new())?;
        for row in &mut rows {
            *row = self.allocate(self.width, T::from(false))?;
        }
        for (x, y) in cells.map(|cell| self.index(cell)) {
            rows[y][x] = T::from(true);
        }
        Ok(rows)
    }

    fn flat<T: Value>(&self, cells: impl Iterator<Item = Cell>) -> Result<Vec<T>> {
        let mut flat = self.allocate(self.width * self.height, T::from(false))?;
        for (x, y) in cells.map(|cell| self.index(cell)) {
            flat[y * self.width + x] = T::from(true);
        }
        Ok(flat)
    }

    fn index(&self, (x, y): Cell) -> (usize, usize) {
        (
            x.abs_diff(self.origin.0) as usize,
            y.abs_diff(self.origin.1) as usize,
        )
    }

    /// Like `vec![value; length]`, but returns an error if the allocation fails.
    fn allocate<T: Clone>(&self, length: usize, value: T) -> Result<Vec<T>> {
        let mut items = Vec::new();
        items.try_reserve_exact(length).map_err(|_| {
            let cause = format!(
                "there is no memory for an array of {}×{}",
                self.width, self.height
            );
            Error::new(ErrorKind::OutOfMemory, cause)
        })?;
        items.resize(length, value);
        Ok(items)
    }
}
