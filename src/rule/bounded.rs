//! Putting a rule on a grid, and a cell on that grid.

use super::definition::Rule;
use super::topology::{MAX_SIDE, Topology};
use super::transform::in_plane;
use crate::{Cell, Error, ErrorKind, Result};

impl Rule {
    /// The same transitions on a torus: a grid whose opposite edges are joined.
    ///
    /// It replaces any grid that the rule had. As in `:T30,20`, the [`grid`](Rule::grid) is centred
    /// on `(0, 0)`, and a side of 0 is unbounded.
    ///
    /// ```
    /// use sparse_life::{Rect, Rule};
    ///
    /// let torus = Rule::LIFE.with_torus(30, 20)?;
    /// assert_eq!(torus.to_string(), "B3/S23:T30,20");
    /// assert_eq!(torus.grid(), Some(Rect::new((-15, -10), (14, 9))));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a side is over 2,000,000,000 cells.
    pub fn with_torus(&self, width: usize, height: usize) -> Result<Rule> {
        self.with_grid(Topology::torus, (width as u128, height as u128))
    }

    /// The same transitions on a grid with walls, outside which every cell stays dead.
    ///
    /// The grid is placed as by [`with_torus`](Rule::with_torus), and [`wrap`](Rule::wrap) has an
    /// example.
    ///
    /// # Errors
    /// If a side is over 2,000,000,000 cells.
    pub fn with_walls(&self, width: usize, height: usize) -> Result<Rule> {
        self.with_grid(Topology::plane, (width as u128, height as u128))
    }

    /// The cell of the grid that `cell` stands for, however many seams lie between them. It is `None`
    /// beyond a wall. A cell on the grid, or on the infinite plane, stands for itself.
    ///
    /// ```
    /// use sparse_life::Rule;
    ///
    /// // Each of these grids runs from -4 to 3.
    /// assert_eq!(Rule::LIFE.with_torus(8, 8)?.wrap((4, 1)), Some((-4, 1)));
    /// assert_eq!(Rule::LIFE.with_walls(8, 8)?.wrap((4, 1)), None);
    ///
    /// let klein_bottle: Rule = "B3/S23:K8,8*".parse()?;
    /// assert_eq!(klein_bottle.wrap((4, 1)), Some((-4, -2)));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    pub fn wrap(&self, cell: Cell) -> Option<Cell> {
        let (position, _) = self.topology.walk(cell, (0, 0))?;
        in_plane(position)
    }

    /// The same transitions on the grid that `kind` makes of a width and a height.
    pub(crate) fn with_grid(
        &self,
        kind: fn(u32, u32) -> Topology,
        (width, height): (u128, u128),
    ) -> Result<Rule> {
        if width.max(height) > MAX_SIDE.into() {
            let cause = format!(
                "{width}×{height} cells are too many for a bounded grid, whose sides are at most \
                 {MAX_SIDE}"
            );
            return Err(Error::new(ErrorKind::LimitExceeded, cause));
        }
        Ok(self.with_topology(match (width, height) {
            (0, 0) => Topology::Infinite,
            _ => kind(width as u32, height as u32),
        }))
    }
}
