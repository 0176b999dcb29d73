//! Arrays that are the whole of a bounded rule's grid.

use super::array::Value;
use crate::{Board, Error, ErrorKind, Rect, Result, Rule, Simulation};

impl Board {
    /// The board under a bounded `rule` whose whole [grid](Rule::grid) is `rows`.
    ///
    /// ```
    /// use sparse_life::{Board, Rule};
    ///
    /// // A blinker on the top edge reaches round to the bottom one.
    /// let rows = [[0, 1, 1, 1, 0], [0; 5], [0; 5], [0; 5]];
    /// let mut torus = Board::from_whole_grid(&rows, Rule::LIFE.with_torus(5, 4)?)?;
    /// torus.step()?;
    /// let middle = [0, 0, 1, 0, 0];
    /// assert_eq!(torus.to_whole_grid::<u8>()?, [middle, middle, [0; 5], middle]);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`from_grid`](Board::from_grid), or if the rule's grid is unbounded or of another size.
    pub fn from_whole_grid<T: Value, Row: AsRef<[T]>>(rows: &[Row], rule: Rule) -> Result<Board> {
        let width = rows.first().map_or(0, |row| row.as_ref().len());
        let grid = grid_of_size(rule, width, rows.len())?;
        let mut board = Board::from_grid_at(rows, grid.min())?;
        board.set_rule(rule)?;
        Ok(board)
    }

    /// The whole grid of the board's rule as rows. See [`from_whole_grid`](Board::from_whole_grid).
    ///
    /// # Errors
    /// As for [`to_grid`](Board::to_grid), or if the grid is unbounded or a live cell lies outside it.
    pub fn to_whole_grid<T: Value>(&self) -> Result<Vec<Vec<T>>> {
        let grid = finite_grid(self.rule())?;
        self.rule().topology().check_cells(self)?;
        self.to_grid(grid)
    }
}

impl Simulation {
    /// As [`Board::from_whole_grid`], which has an example.
    ///
    /// # Errors
    /// As for [`Board::from_whole_grid`].
    pub fn from_whole_grid<T: Value, Row: AsRef<[T]>>(
        rows: &[Row],
        rule: Rule,
    ) -> Result<Simulation> {
        Board::from_whole_grid(rows, rule).map(Simulation::from)
    }

    /// The whole grid of the rule as rows. [`Board::from_whole_grid`] has an example.
    ///
    /// # Errors
    /// As for [`to_grid`](Simulation::to_grid), or if the grid is unbounded or a live cell lies
    /// outside it.
    pub fn to_whole_grid<T: Value>(&self) -> Result<Vec<Vec<T>>> {
        let grid = finite_grid(self.rule())?;
        self.cells().check_grid(self.rule().topology())?;
        self.to_grid(grid)
    }
}

/// The rule's grid, if both of its sides are bounded.
fn finite_grid(rule: Rule) -> Result<Rect> {
    match (rule.grid(), rule.topology().sides()) {
        (Some(grid), (1.., 1..)) => Ok(grid),
        _ => {
            let cause = format!("the grid of {rule} is unbounded, so no array holds all of it");
            Err(Error::new(ErrorKind::InvalidArgument, cause))
        }
    }
}

fn grid_of_size(rule: Rule, width: usize, height: usize) -> Result<Rect> {
    let grid = finite_grid(rule)?;
    if (grid.width(), grid.height()) == (width as u128, height as u128) {
        return Ok(grid);
    }
    let cause = format!(
        "the array is {width} wide and {height} tall, but the grid of {rule} is {} wide and {} tall",
        grid.width(),
        grid.height()
    );
    Err(Error::new(ErrorKind::InvalidArray, cause))
}
