//! Growing a pattern by one cell in every direction.

use crate::rule::{Neighbourhood, in_plane};
use crate::{Board, Cell, Error, ErrorKind, Result};

impl Board {
    /// The live cells and their eight neighbours: all that the pattern can affect in one generation.
    ///
    /// The neighbours are those of the rule's grid, so they cross its seams and end at its walls.
    /// All eight count, even under a hexagonal or von Neumann rule.
    ///
    /// ```
    /// use sparse_life::{Board, Rect};
    ///
    /// let block = Board::from_iter(Rect::new((0, 0), (1, 1)).cells());
    /// assert_eq!(block.dilated()?, Rect::new((-1, -1), (2, 2)).cells().collect());
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a neighbour lies past the edge of the `i64` plane, or a live cell outside a bounded grid.
    #[inline] // Only the crates that call it compile it.
    pub fn dilated(&self) -> Result<Board> {
        let topology = self.rule.topology();
        topology.check_cells(self)?;
        let mut dilated = self.clone();
        for cell in self {
            for offset in Neighbourhood::OFFSETS {
                if let Some((position, _)) = topology.walk(cell, offset) {
                    dilated.insert(in_plane(position).ok_or_else(|| on_the_edge(cell))?);
                }
            }
        }
        Ok(dilated)
    }
}

fn on_the_edge(cell: Cell) -> Error {
    let cause = format!("the cell {cell:?} has neighbours past the edge of the i64 plane");
    Error::new(ErrorKind::OutsidePlane, cause).at_cell(cell)
}
