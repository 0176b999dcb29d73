//! Pictures of any part of the plane, at any zoom.
//!
//! A [`View`] says what to show. [`Board::draw`] and [`Simulation::draw`] fill a buffer of yours
//! with one shade for each of its pixels, row after row.
//!
//! ```
//! use sparse_life::Board;
//! use sparse_life::render::View;
//!
//! let glider: Board = "bo$2bo$3o!".parse()?;
//! let mut view = View::new(3, 3);
//! view.fit(glider.bounds().unwrap());
//!
//! let mut shades = [0; 9];
//! glider.draw(view, &mut shades)?;
//! assert_eq!(shades, [0, 255, 0, 0, 0, 255, 255, 255, 255]);
//! # Ok::<(), sparse_life::Error>(())
//! ```
//!
//! # Shades
//! A pixel is 0 if it has no live cell, and 255 if it has no dead one. In between, it rises from 64
//! with the square root of the density, so that a lone cell shows at any zoom and thin ash has some
//! contrast. Shades serve as grey levels, or as indices into a palette. They depend only on the
//! cells and the view, never on the engine.
//!
//! # Time
//! A pattern that HashLife holds is drawn in time that follows the pixels, however many cells lie
//! behind them. Tiles add a look at each tile in view, and a set at each live cell.

mod canvas;
mod tally;
mod tree;
mod view;
mod zoom;

use canvas::Canvas;
use tally::Tally;
pub use view::{Pixel, View};
pub use zoom::Zoom;

use crate::cells::Cells;
use crate::{Board, Result, Simulation};

impl Board {
    /// Fills `shades` with the picture that `view` shows. See [`render`](crate::render).
    ///
    /// # Errors
    /// If `shades` does not have [`View::pixel_count`] items, or there is no memory to work in. It
    /// is then unchanged.
    pub fn draw(&self, view: View, shades: &mut [u8]) -> Result<()> {
        canvas::draw(view, shades, |canvas| draw_cells(self, canvas))
    }
}

impl Simulation {
    /// Fills `shades` with the picture that `view` shows. See [`render`](crate::render).
    ///
    /// # Errors
    /// As [`Board::draw`].
    pub fn draw(&self, view: View, shades: &mut [u8]) -> Result<()> {
        canvas::draw(view, shades, |canvas| draw_cells(self.cells(), canvas))
    }
}

fn draw_cells(cells: &dyn Cells, canvas: Canvas) -> Result<()> {
    let window = canvas.window();
    if let Some(tree) = cells.as_tree() {
        tree::draw(tree, canvas);
        return Ok(());
    }
    Tally::draw(canvas, |tally| match cells.as_board() {
        Some(board) => board.cells_in(window).for_each(|cell| tally.add_cell(cell)),
        None => cells
            .blocks_in(window)
            .for_each(|block| tally.add_block(&block)),
    })
}
