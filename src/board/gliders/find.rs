//! Listing and rewinding a board's gliders.

use super::glider::{Direction, Glider, PHASES};
use crate::board::algebra::clusters;
use crate::rule::widen;
use crate::{Board, Cell, Rect, Result};

impl Board {
    /// The gliders that touch no other live cell, in the row order of their first cells.
    ///
    /// They are found by their shapes in Conway's Life, whatever the board's rule, and not across
    /// the seams of a bounded grid.
    ///
    /// ```
    /// use sparse_life::{Direction, patterns};
    ///
    /// let gliders = patterns::get("gosper-glider-gun")?.advanced(90)?.gliders();
    /// assert_eq!(gliders.len(), 3);
    /// assert_eq!(gliders[0].direction(), Direction::SouthEast);
    /// assert_eq!(gliders[0].advanced(30)?, gliders[1]);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    #[inline] // Only the crates that call it compile it.
    pub fn gliders(&self) -> Vec<Glider> {
        let cells = self.sorted_cells();
        let groups = clusters(&cells, 1).split(cells);
        groups.iter().filter_map(|group| recognise(group)).collect()
    }

    /// A copy in which the [`gliders`](Board::gliders) are where they were `generations` ago.
    ///
    /// The other cells and the generation stay as they are, even if those cells are in a glider's
    /// way. To check a synthesis that starts from an object, advance the copy and compare.
    ///
    /// ```
    /// use sparse_life::Board;
    ///
    /// let glider_and_eater: Board = "bo$2bo$3o3$5b2o$5bobo$7bo$7b2o!".parse()?;
    /// let earlier = glider_and_eater.with_gliders_rewound(1000)?;
    /// assert!(earlier.contains((-249, -250)) && earlier.contains((5, 5)));
    /// assert_eq!(earlier.advanced(1000)?, glider_and_eater);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a glider would be past the edge of the `i64` plane, or outside a bounded rule's grid.
    #[inline] // Only the crates that call it compile it.
    pub fn with_gliders_rewound(&self, generations: u64) -> Result<Board> {
        let (gliders, mut board) = (self.gliders(), self.clone());
        for cell in gliders.iter().flat_map(|glider| glider.cells()) {
            board.remove(cell);
        }
        for glider in gliders {
            board.extend(glider.rewound(generations)?.cells());
        }
        self.rule().topology().check_cells(board.iter())?;
        Ok(board)
    }
}

/// The glider that has exactly these cells.
fn recognise(cells: &[Cell]) -> Option<Glider> {
    let cells = <[Cell; 5]>::try_from(cells).ok()?;
    let (left, top) = widen(Rect::around(cells)?.min());
    let positions = cells.map(widen);
    for direction in Direction::ALL {
        for phase in 0..PHASES.len() {
            let glider = Glider::centred((left + 1, top + 1), direction, phase);
            if glider.positions().iter().all(|at| positions.contains(at)) {
                return Some(glider);
            }
        }
    }
    None
}
