//! Drawing a board or a simulation, in bands of rows that keep the work stoppable and small.

use std::ops::ControlFlow;

use super::canvas::{self, Canvas};
use super::tally::Tally;
use super::tree;
use super::view::View;
use crate::base::budget::Budget;
use crate::cells::Cells;
use crate::{Board, Error, ErrorKind, Limits, Progress, Result, Simulation};

/// The pattern may fill the memory cap, so drawing gets only this fraction more.
const SHARE_OF_THE_CAP: usize = 16;
const LEAST_MEMORY: usize = 1 << 20;

/// Filling this many pixels, between two polls, takes some milliseconds.
const LARGEST_BAND: usize = 1 << 24;

impl Board {
    /// Fills `shades` with the picture that `view` shows. [`render`](crate::render) has an example.
    ///
    /// # Errors
    /// If `shades` does not have [`View::pixel_count`] items, or there is no memory to work in. It
    /// is then unchanged.
    pub fn draw(&self, view: View, shades: &mut [u8]) -> Result<()> {
        draw(self, view, shades, Budget::new(Limits::default()))
    }
}

impl Simulation {
    /// Fills `shades` with the picture that `view` shows. [`render`](crate::render) has an example.
    ///
    /// # Errors
    /// As [`Board::draw`].
    pub fn draw(&self, view: View, shades: &mut [u8]) -> Result<()> {
        draw(self.cells(), view, shades, Budget::new(self.limits()))
    }

    /// Draws like [`draw`](Self::draw), and often shows `watch` how many rows are finished.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use sparse_life::render::View;
    /// use sparse_life::{ErrorKind, Simulation};
    ///
    /// let glider: Simulation = "bo$2bo$3o!".parse()?;
    /// let mut shades = vec![0; 800 * 600];
    /// let outcome = glider.draw_with(View::new(800, 600), &mut shades, |_| ControlFlow::Break(()));
    /// assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Board::draw`], and [`Cancelled`](ErrorKind::Cancelled) if `watch` breaks. Only the
    /// finished rows of `shades` are then of use.
    pub fn draw_with(
        &self,
        view: View,
        shades: &mut [u8],
        mut watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<()> {
        let budget = Budget::new(self.limits()).with_watch(&mut watch);
        draw(self.cells(), view, shades, budget)
    }
}

fn draw(cells: &dyn Cells, view: View, shades: &mut [u8], mut budget: Budget) -> Result<()> {
    let (width, height) = view.size();
    if shades.len() != view.pixel_count() {
        let length = shades.len();
        let cause = format!("a buffer of {length} shades does not fit a view of {width}×{height}");
        return Err(Error::new(ErrorKind::InvalidArray, cause));
    }
    if shades.is_empty() {
        return Ok(());
    }
    budget.memory = (budget.memory / SHARE_OF_THE_CAP).max(LEAST_MEMORY);
    let bytes_per_pixel = match cells.as_tree() {
        Some(_) => 1,
        None => Tally::bytes_per_pixel(view.zoom().shift),
    };
    let band_height = ((budget.memory / bytes_per_pixel).min(LARGEST_BAND) / width).max(1);
    budget.progress.total = height as u64;
    for (top, band) in (0..view.height())
        .step_by(band_height)
        .zip(shades.chunks_mut(band_height * width))
    {
        budget.progress.done = top.into();
        budget.poll()?;
        canvas::draw(view, top, band, |canvas| paint(cells, canvas, &mut budget))?;
    }
    Ok(())
}

fn paint(cells: &dyn Cells, canvas: Canvas, budget: &mut Budget) -> Result<()> {
    if let Some(tree) = cells.as_tree() {
        return Ok(tree::draw(tree, canvas, budget)?);
    }
    let window = canvas.window();
    Tally::draw(canvas, |tally| match cells.as_board() {
        Some(board) => (board.cells_in(window).enumerate()).try_for_each(|(index, cell)| {
            tally.add_cell(cell);
            budget.poll_at(index)
        }),
        None => (cells.blocks_in(window).enumerate()).try_for_each(|(index, block)| {
            tally.add_block(&block);
            budget.poll_at(index)
        }),
    })
}
