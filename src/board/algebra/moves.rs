//! Translating, rotating, reflecting, cropping and stamping.

use crate::base::sort::row_order;
use crate::rule::{Isometry, widen};
use crate::{Board, Cell, Rect, Result, Transform};

impl Board {
    /// A copy moved `dx` cells to the right and `dy` down.
    ///
    /// Cells never wrap, not even on a torus: [`stamp`](Board::stamp) does that. One that leaves a
    /// bounded rule's grid makes the next step an error, as after any other edit.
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
    pub fn translated(&self, offset: (i64, i64)) -> Result<Board> {
        self.moved(Isometry::translation(widen(offset)))
    }

    /// Adds the live cells of `pattern`, moved by `offset` and wrapped over the seams of the grid.
    ///
    /// The pattern's own rule plays no part. A wall is no seam: a cell beyond one makes the next
    /// step an error, as after any other edit.
    ///
    /// ```
    /// use sparse_life::Board;
    ///
    /// let mut torus = Board::with_rule("B3/S23:T8,8".parse()?); // from -4 to 3
    /// torus.stamp(&Board::from([(0, 0), (1, 0), (2, 0)]), (2, 0))?;
    /// assert!(torus.iter_sorted().eq([(-4, 0), (2, 0), (3, 0)]));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a cell would leave the `i64` plane. The board is then unchanged.
    pub fn stamp(&mut self, pattern: &Board, offset: (i64, i64)) -> Result<()> {
        let topology = self.rule.topology();
        self.extend(
            pattern.map_cells(|cell| topology.piece_at(cell, offset).onto_grid.apply(cell))?,
        );
        Ok(())
    }

    /// A copy rotated or reflected about the cell (0, 0).
    ///
    /// The rule is not transformed. Under one that tells directions apart, such as a hexagonal
    /// rule, the copy may evolve differently.
    ///
    /// ```
    /// use sparse_life::{Board, Transform};
    ///
    /// let turned = Board::from([(1, 0), (2, 0)]).transformed(Transform::Rotate90)?;
    /// assert_eq!(turned, Board::from([(0, 1), (0, 2)]));
    /// assert_eq!(turned.normalized()?, Board::from([(0, 0), (0, 1)]));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a coordinate of `i64::MIN` would change its sign.
    pub fn transformed(&self, transform: Transform) -> Result<Board> {
        self.moved(Isometry {
            transform,
            shift: (0, 0),
        })
    }

    /// A copy with only the cells inside `rect`, which stay where they are.
    ///
    /// ```
    /// use sparse_life::{Board, Rect};
    ///
    /// let board = Board::from([(1, 1), (5, 5)]);
    /// assert_eq!(board.cropped(Rect::new((4, 4), (9, 9))), Board::from([(5, 5)]));
    /// ```
    #[must_use]
    pub fn cropped(&self, rect: Rect) -> Board {
        self.with_cells(self.cells_in(rect))
    }

    /// A copy whose bounding box starts at (0, 0): the form that ignores position.
    ///
    /// See [`transformed`](Board::transformed) for an example.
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
    #[inline] // Only the crates that call it compile it.
    pub fn canonical(&self) -> Result<Board> {
        let rows_first = |board: &Board| {
            let mut cells = board.sorted_cells();
            for cell in &mut cells {
                *cell = row_order(*cell);
            }
            cells
        };
        let mut first = self.normalized()?;
        for &transform in &Transform::ALL[1..] {
            let candidate = self.normalized_after(transform)?;
            if rows_first(&candidate) < rows_first(&first) {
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

    /// A copy that is transformed, and then moved so that its bounding box starts at (0, 0).
    fn normalized_after(&self, transform: Transform) -> Result<Board> {
        let Some(bounds) = self.bounds() else {
            return Ok(self.clone());
        };
        let corners = [widen(bounds.min()), widen(bounds.max())];
        self.moved(Isometry::placing(transform, corners, (0, 0)))
    }

    pub(super) fn moved(&self, isometry: Isometry) -> Result<Board> {
        Ok(self.with_cells(self.map_cells(|cell| isometry.apply(cell))?))
    }

    /// The image of every live cell, or the first error.
    fn map_cells(&self, image: impl Fn(Cell) -> Result<Cell>) -> Result<Vec<Cell>> {
        let mut images = Vec::with_capacity(self.population());
        for cell in self {
            images.push(image(cell)?);
        }
        Ok(images)
    }
}
