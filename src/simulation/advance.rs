//! Advancing: the loop that hands an engine as many generations as are safe, until all are done.

use std::ops::ControlFlow;

use super::repeats::Repeats;
use super::{Engine, Form, Simulation};
use crate::board::check_births_past_edge;
use crate::engine::{Budget, Halt, Stride};
use crate::error::later_generation;
use crate::{Board, Canceller, Error, ErrorKind, Progress, Rect, Result};

impl Board {
    /// Advances by `generations` with the fastest engine, and comes back to the hash set.
    ///
    /// The cells are exactly those that as many calls of [`step`](Board::step) give. To advance
    /// again and again, keep a [`Simulation`], which skips the conversions.
    ///
    /// ```
    /// use sparse_life::Board;
    ///
    /// let mut glider: Board = "bo$2bo$3o!".parse()?;
    /// glider.advance(1_000_000)?;
    /// assert!(glider.contains((250_001, 250_000)));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Simulation::advance`] and [`Simulation::to_board`], under the default limits. The board
    /// is then unchanged.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        if generations > 0 {
            let mut simulation = Simulation::from(self.clone());
            simulation.advance(generations)?;
            *self = simulation.to_board()?;
        }
        Ok(())
    }
}

impl Simulation {
    /// Advances one generation.
    ///
    /// # Errors
    /// As [`advance`](Self::advance).
    pub fn step(&mut self) -> Result<()> {
        self.advance(1)
    }

    /// Advances by exactly `generations`.
    ///
    /// # Errors
    /// - [`OutsidePlane`](ErrorKind::OutsidePlane) at the last generation that fits `i64`.
    /// - [`OutsideGrid`](ErrorKind::OutsideGrid) if a live cell lies outside a bounded rule's grid.
    /// - [`GenerationOverflow`](ErrorKind::GenerationOverflow), before any work is done.
    /// - [`OutOfMemory`](ErrorKind::OutOfMemory) if the work cannot fit under the memory cap.
    /// - [`Unsupported`](ErrorKind::Unsupported) if HashLife is asked for on a bounded grid.
    /// - [`Cancelled`](ErrorKind::Cancelled) if the [`canceller`](Self::canceller) was used.
    ///
    /// The simulation is then whole, at the generation that it reports, and can go on.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_with(generations, |_| ControlFlow::Continue(()))
    }

    /// Advances like [`advance`](Self::advance), and calls `watch` every few milliseconds or
    /// sooner, and once more at the end. `watch` may stop the advance, even in the middle of a HashLife jump.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use sparse_life::{ErrorKind, Simulation};
    ///
    /// let mut acorn: Simulation = "bo$3bo$2o2b3o!".parse()?;
    /// let outcome = acorn.advance_with(1 << 60, |progress| match progress.done() {
    ///     0..1000 => ControlFlow::Continue(()),
    ///     _ => ControlFlow::Break(()),
    /// });
    /// assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
    /// assert!(acorn.generation() >= 1000);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`advance`](Self::advance), and [`Cancelled`](ErrorKind::Cancelled) if `watch` breaks.
    pub fn advance_with(
        &mut self,
        generations: u64,
        mut watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<()> {
        let canceller = self.canceller.clone();
        self.run(generations, &mut |progress| {
            canceller.as_ref().is_some_and(Canceller::take_request) || watch(progress).is_break()
        })?;
        let (done, total) = (generations, generations);
        _ = watch(Progress { done, total });
        Ok(())
    }

    fn run(&mut self, total: u64, is_cancelled: &mut dyn FnMut(Progress) -> bool) -> Result<()> {
        let end = later_generation(self.generation, total)?;
        let memory = self.limits.memory().as_usize();
        let (is_bounded, mut repeats) = (self.rule.grid().is_some(), Repeats::new(self.generation));
        if is_bounded && self.engine == Engine::HashLife {
            let cause = format!(
                "HashLife cannot run the bounded grid of {}; use tiles",
                self.rule
            );
            return Err(Error::new(ErrorKind::Unsupported, cause));
        }
        while self.generation < end {
            let remaining = end - self.generation;
            let done = total - remaining;
            let is_cancelled = &mut || is_cancelled(Progress { done, total });
            let budget = &mut Budget::new(memory, is_cancelled);
            budget.horizon = remaining;
            budget.poll().map_err(|halt| self.explain(halt))?;

            let safe = self.safe_generations(remaining)?;
            let is_hemmed_in = is_bounded || safe < remaining / 1024;
            let most = match (is_bounded, is_hemmed_in) {
                (true, _) => safe.min(repeats.until_next_look(self.generation)),
                (_, true) => repeats.end_at_look(self.generation, safe),
                _ => safe,
            };
            let advanced = self
                .stride(most, budget)
                .map_err(|halt| self.explain(halt))?;
            self.generation += advanced;
            self.clearance = self.clearance.saturating_sub(advanced);

            if is_hemmed_in && let Some(period) = repeats.period(self) {
                self.generation = end - (end - self.generation) % period;
            }
        }
        Ok(())
    }

    /// How many of the `wanted` generations cannot take a live cell off the plane: at least one.
    fn safe_generations(&mut self, wanted: u64) -> Result<u64> {
        if self.clearance >= wanted {
            return Ok(wanted);
        }
        // Measuring takes a look at the whole pattern, so a large clearance is used up first.
        if self.clearance < 1 << 16 {
            self.form.check_grid(&self.rule)?;
            self.clearance = self.bounds().map_or(u64::MAX, clearance);
        }
        if self.clearance == 0 {
            let on_edge = Rect::PLANE
                .sides()
                .into_iter()
                .flat_map(|side| self.cells_in(side));
            check_births_past_edge(&self.rule, on_edge)?;
        }
        Ok(self.clearance.clamp(1, wanted))
    }

    /// Advances by up to `most` generations, and gives how many that was.
    fn stride(&mut self, most: u64, budget: &mut Budget) -> Result<u64, Halt> {
        match self.engine {
            Engine::Auto => self.stride_by_choice(most, budget),
            Engine::Sparse => self.step_set(budget),
            Engine::Tiles => Ok(self.stride_on_tiles(most, budget)?.generations),
            Engine::HashLife => self.jump(most, budget),
        }
    }

    pub(super) fn step_set(&mut self, budget: &mut Budget) -> Result<u64, Halt> {
        const BETWEEN_POLLS: usize = 1024;
        self.hold_as_set(budget)?;
        let Form::Set(board) = &mut self.form else {
            return Ok(0);
        };
        let (mut counted, mut verdict) = (0, Ok(()));
        board.set_generation(0);
        // The grid and the edge of the plane were checked before, so only a halt can fail the step.
        let stepped = board.step_polling(|board| {
            if counted % BETWEEN_POLLS == 0 {
                let peak = board.peak_memory(BETWEEN_POLLS.min(board.population()));
                verdict = budget.check_memory(peak).and_then(|()| budget.poll());
            }
            counted += 1;
            verdict.map_err(|_| Error::cancelled())
        });
        verdict.map(|()| stepped.is_ok().into())
    }

    pub(super) fn stride_on_tiles(
        &mut self,
        most: u64,
        budget: &mut Budget,
    ) -> Result<Stride, Halt> {
        self.hold_as_tiles(budget)?;
        let Form::Tiles(tiles) = &mut self.form else {
            return Ok(Stride::default());
        };
        // The idle tree is a luxury, and goes as soon as memory gets short.
        self.idle_tree
            .take_if(|tree| tree.memory() + 2 * tiles.memory() > budget.memory);
        tiles.advance(most, budget, self.threads)
    }

    pub(super) fn explain(&self, halt: Halt) -> Error {
        match halt {
            Halt::OutOfMemory => self.limits.out_of_memory(),
            Halt::Cancelled | Halt::OutOfWork => Error::cancelled(),
        }
    }
}

/// How many cells lie between `rect` and the nearest edge of the plane.
pub(super) fn clearance(rect: Rect) -> u64 {
    let ((left, top), (right, bottom)) = (rect.min(), rect.max());
    i64::MIN
        .abs_diff(left.min(top))
        .min(i64::MAX.abs_diff(right.max(bottom)))
}
