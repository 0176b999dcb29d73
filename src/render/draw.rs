//! Drawing a board or a simulation. The picture is drawn in strips of rows, which bounds the
//! scratch memory and the time between two polls.

use std::ops::ControlFlow;

use super::canvas::{self, Canvas};
use super::counts::PixelCounts;
use super::tree;
use super::view::View;
use crate::base::budget::Budget;
use crate::cells::Cells;
use crate::{Board, Error, ErrorKind, Limits, Progress, Result, Simulation};

/// The pattern itself may fill the memory cap, so drawing may add only the cap divided by this.
const CAP_DIVISOR: usize = 16;
/// Drawing may always use this many bytes, however low the cap is.
const MIN_MEMORY: usize = 1 << 20;

/// The most pixels in a strip. Filling them, between two polls, takes a few milliseconds.
const MAX_STRIP_PIXELS: usize = 1 << 24;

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
    budget.memory = (budget.memory / CAP_DIVISOR).max(MIN_MEMORY);
    let bytes_per_pixel = match cells.as_tree() {
        Some(_) => 1,
        None => PixelCounts::bytes_per_pixel(view.zoom().shift),
    };
    let strip_height = ((budget.memory / bytes_per_pixel).min(MAX_STRIP_PIXELS) / width).max(1);
    budget.progress.total = height as u64;
    for (top, strip) in (0..view.height())
        .step_by(strip_height)
        .zip(shades.chunks_mut(strip_height * width))
    {
        budget.progress.done = top.into();
        budget.poll()?;
        canvas::draw(view, top, strip, |canvas| paint(cells, canvas, &mut budget))?;
    }
    Ok(())
}

fn paint(cells: &dyn Cells, canvas: Canvas, budget: &mut Budget) -> Result<()> {
    if let Some(tree) = cells.as_tree() {
        return Ok(tree::draw(tree, canvas, budget)?);
    }
    let visible = canvas.visible();
    PixelCounts::draw(canvas, |counts| match cells.as_board() {
        Some(board) => (board.cells_in(visible).enumerate()).try_for_each(|(index, cell)| {
            counts.add_cell(cell);
            budget.poll_at(index)
        }),
        None => (cells.blocks_in(visible).enumerate()).try_for_each(|(index, block)| {
            counts.add_block(&block);
            budget.poll_at(index)
        }),
    })
}
