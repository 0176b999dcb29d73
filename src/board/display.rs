//! A board as text, small however large the board is.

use std::fmt::{self, Write};

use super::Board;

const WIDEST_PICTURE: u128 = 80;
const TALLEST_PICTURE: u128 = 64;
const MOST_LISTED_CELLS: usize = 64;

/// Draws the bounding box with `O` and `.`, or gives a one-line summary if it is over 80×64.
///
/// ```
/// use sparse_life::Board;
///
/// assert_eq!(Board::from([(1, 0), (0, 1), (1, 1)]).to_string(), ".O\nOO");
/// assert_eq!(Board::from([(0, 0), (999, 9)]).to_string(), "2 live cells in (0, 0) to (999, 9)");
/// ```
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(bounds) = self.bounds() else {
            return f.write_str("no live cells");
        };
        if bounds.width() > WIDEST_PICTURE || bounds.height() > TALLEST_PICTURE {
            return write!(f, "{} live cells in {bounds}", self.population());
        }
        for cell in bounds.cells() {
            if cell.0 == bounds.min().0 && cell != bounds.min() {
                f.write_char('\n')?;
            }
            f.write_char(if self.contains(cell) { 'O' } else { '.' })?;
        }
        Ok(())
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut board = f.debug_struct("Board");
        board
            .field("rule", &format_args!("{}", self.rule))
            .field("generation", &self.generation);
        if self.population() <= MOST_LISTED_CELLS {
            let cells: Vec<_> = self.iter_sorted().collect();
            board.field("cells", &format_args!("{cells:?}")).finish()
        } else {
            board
                .field("population", &self.population())
                .field("bounds", &self.bounds());
            board.finish_non_exhaustive()
        }
    }
}
