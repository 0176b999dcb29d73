//! The shape of the grid that a rule runs on.

use crate::{Cell, Error, ErrorKind, Rect, Result};

/// The shape of a grid. A side of 0 is unbounded, and at least one side of a bounded grid is not 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Topology {
    Infinite,
    /// Cells outside the grid stay dead.
    Plane {
        width: u32,
        height: u32,
    },
    /// Opposite edges of the grid are joined.
    Torus {
        width: u32,
        height: u32,
    },
}

impl Topology {
    /// The width and the height, with 0 for an unbounded side.
    pub fn sides(self) -> (u32, u32) {
        match self {
            Topology::Infinite => (0, 0),
            Topology::Plane { width, height } | Topology::Torus { width, height } => {
                (width, height)
            }
        }
    }

    /// The cells of a bounded grid, placed as Golly places them.
    pub fn grid(self) -> Option<Rect> {
        let span = |side: u32| match i64::from(side) {
            0 => (i64::MIN, i64::MAX),
            side => (-(side / 2), side - side / 2 - 1),
        };
        let (width, height) = self.sides();
        let ((left, right), (top, bottom)) = (span(width), span(height));
        (self != Topology::Infinite).then(|| Rect::new((left, top), (right, bottom)))
    }

    /// Refuses a live cell outside the grid.
    pub fn check(self, cell: Cell) -> Result<()> {
        match self.grid() {
            Some(grid) if !grid.contains(cell) => {
                let cause = format!("the live cell {cell:?} is outside the rule's grid, {grid}");
                Err(Error::new(ErrorKind::OutsideGrid, cause))
            }
            _ => Ok(()),
        }
    }

    /// The position one step `(dx, dy)` from `cell`, or `None` beyond a wall. It may not fit `i64`.
    pub fn neighbour(self, (x, y): Cell, (dx, dy): (i64, i64)) -> Option<(i128, i128)> {
        let along = |start: i64, step: i64, side: u32| {
            let (end, side) = (i128::from(start) + i128::from(step), i128::from(side));
            let from_edge = end + side / 2;
            match self {
                _ if side == 0 || (0..side).contains(&from_edge) => Some(end),
                Topology::Torus { .. } => Some(from_edge.rem_euclid(side) - side / 2),
                _ => None,
            }
        };
        let (width, height) = self.sides();
        along(x, dx, width).zip(along(y, dy, height))
    }
}
