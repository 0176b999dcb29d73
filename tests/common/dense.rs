//! A naive step that shares nothing with the library, not even its reading of a rule's text.

use std::collections::BTreeSet;

use sparse_life::Cell;

/// A 3×3 square of cells, as `square[row][column]`.
pub type Square = [[bool; 3]; 3];

/// The grid of a rule. A side of 0 is unbounded.
#[derive(Clone, Copy, Debug, Default)]
pub struct Grid {
    pub width: i64,
    pub height: i64,
    pub wraps: bool,
}

impl Grid {
    pub fn contains(self, cell: Cell) -> bool {
        self.wrapped(cell) == cell
    }

    /// The cell of the grid that `cell` falls on when the grid is repeated over the plane.
    pub fn wrapped(self, (x, y): Cell) -> Cell {
        let wrap = |at: i64, side: i64| match side {
            0 => at,
            _ => (at + side / 2).rem_euclid(side) - side / 2,
        };
        (wrap(x, self.width), wrap(y, self.height))
    }
}

/// Visits every cell of the grid near the live ones. These must be close together, and off the
/// edges of `i64`.
pub fn dense_step(
    cells: &BTreeSet<Cell>,
    grid: Grid,
    lives: impl Fn(Square) -> bool,
) -> BTreeSet<Cell> {
    let alive = |cell| cells.contains(&if grid.wraps { grid.wrapped(cell) } else { cell });
    let span = |side: i64, along: fn(&Cell) -> i64| match side {
        0 => {
            cells.iter().map(along).min().unwrap_or(0) - 1
                ..cells.iter().map(along).max().unwrap_or(0) + 2
        }
        _ => -(side / 2)..side - side / 2,
    };
    let mut next = BTreeSet::new();
    for y in span(grid.height, |cell| cell.1) {
        for x in span(grid.width, |cell| cell.0) {
            if lives([-1, 0, 1].map(|dy| [-1, 0, 1].map(|dx| alive((x + dx, y + dy))))) {
                next.insert((x, y));
            }
        }
    }
    next
}

/// Conway's rule.
pub fn life(square: Square) -> bool {
    let total = square.as_flattened().iter().filter(|&&alive| alive).count();
    total == 3 || total == 4 && square[1][1]
}
