//! Drawing a pattern. The picture is drawn in strips of rows, which bounds the
//! scratch memory and the time between two polls.

use std::ops::ControlFlow;

use super::canvas::{self, Canvas, zeros};
use super::counts::PixelCounts;
use super::tree;
use super::view::View;
use crate::base::budget::Budget;
use crate::base::plural::counted;
use crate::cells::Cells;
use crate::simulation::Storage;
use crate::{Board, Error, ErrorKind, History, HistoryState, Limits, Progress, Result, Simulation};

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
        draw(self, None, view, shades, Budget::new(Limits::default()))
    }
}

impl Simulation {
    /// Fills `shades` with the picture that `view` shows. [`render`](crate::render) has an example.
    ///
    /// # Errors
    /// As [`Board::draw`].
    pub fn draw(&self, view: View, shades: &mut [u8]) -> Result<()> {
        draw(self.cells(), None, view, shades, Budget::new(self.limits()))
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
        draw(self.cells(), None, view, shades, budget)
    }
}

impl History {
    /// Draws the live cells as [`Simulation::draw`] does, and the other states in shades that it
    /// leaves unused: a cell that is in the envelope or marked has its [`HistoryState`]'s number,
    /// from 2 to 5. So one palette colours them all.
    ///
    /// A pixel of many cells counts as alive if any of them is, and likewise as marked or as once
    /// alive. For the density of one layer, draw the [`envelope`](Self::envelope) or the
    /// [`marks`](Self::marks) themselves.
    ///
    /// ```
    /// use sparse_life::History;
    /// use sparse_life::render::{View, Zoom};
    ///
    /// let history: History = "x = 6, y = 1, rule = LifeHistory\nA.BCDE!".parse()?;
    /// let mut shades = [0; 6];
    /// history.draw(View::of(history.bounds().unwrap(), Zoom::ONE)?, &mut shades)?;
    /// assert_eq!(shades, [255, 0, 2, 3, 4, 5]);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Board::draw`].
    pub fn draw(&self, view: View, shades: &mut [u8]) -> Result<()> {
        let budget = Budget::new(self.limits());
        draw(self.cells(), self.layers(), view, shades, budget)
    }
}

fn draw(
    cells: &dyn Cells,
    layers: Option<[&dyn Cells; 3]>,
    view: View,
    shades: &mut [u8],
    mut budget: Budget,
) -> Result<()> {
    let (width, height) = view.size();
    if shades.len() != view.pixel_count() {
        let length = counted(shades.len() as u128, "shade");
        let cause = format!("a buffer of {length} does not fit a view of {width}×{height}");
        return Err(Error::new(ErrorKind::InvalidArray, cause));
    }
    if shades.is_empty() {
        return Ok(());
    }
    budget.memory = (budget.memory / CAP_DIVISOR).max(MIN_MEMORY);
    let bytes_per_pixel = match (cells.as_tree(), layers) {
        (Some(_), None) => 1,
        (None, None) => PixelCounts::bytes_per_pixel(view.zoom().shift),
        (_, Some(_)) => PixelCounts::bytes_per_pixel(view.zoom().shift) + 2,
    };
    let strip_height = ((budget.memory / bytes_per_pixel).min(MAX_STRIP_PIXELS) / width).max(1);
    budget.progress.total = height as u64;
    for (top, strip) in (0..view.height())
        .step_by(strip_height)
        .zip(shades.chunks_mut(strip_height * width))
    {
        budget.progress.done = top.into();
        budget.poll()?;
        canvas::draw(view, top, strip, |canvas| match layers {
            Some(layers) => paint_history(cells, layers, canvas, &mut budget),
            None => paint(cells, canvas, &mut budget),
        })?;
    }
    Ok(())
}

fn paint_history(
    live: &dyn Cells,
    layers: [&dyn Cells; 3],
    canvas: Canvas,
    budget: &mut Budget,
) -> Result<()> {
    // For each pixel, a bit for each layer that it has a cell of.
    let mut bits: Vec<u8> = zeros(canvas.shades.len())?;
    let mut shades = zeros(canvas.shades.len())?;
    for (bit, layer) in layers.into_iter().enumerate() {
        paint(layer, canvas.with_shades(&mut shades), budget)?;
        for (bits, &shade) in bits.iter_mut().zip(&shades) {
            *bits |= u8::from(shade != 0) << bit;
        }
    }
    paint(live, canvas.with_shades(&mut shades), budget)?;
    for ((pixel, &shade), bits) in canvas.shades.iter_mut().zip(&shades).zip(bits) {
        *pixel = match HistoryState::of([shade != 0, bits & 1 != 0, bits & 2 != 0, bits & 4 != 0]) {
            HistoryState::Alive => shade,
            state => state as u8,
        };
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
