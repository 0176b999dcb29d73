//! Advancing a pattern. Every advance is a loop of *strides*, in [`Simulation::run`]. A stride is
//! one call to an engine, and the pattern is in a consistent state between any two.

use std::ops::ControlFlow;

use super::auto::SimulationEngines;
use super::cycles::CycleSkipper;
use super::edge::EdgeGuard;
use super::form::Forms;
use super::state::Simulation;
use crate::base::budget::{Budget, Halt, Watch, latched};
use crate::base::error::later_generation;
use crate::cells::Baseline;
use crate::{Board, Canceller, Changes, Error, ErrorKind, Progress, Rect, Result};

/// Makes a stride, in place of the simulation's own engine, and records its history. It advances by
/// at least one generation and at most the given number, and returns how many.
pub(super) type RecordedStride<'a> =
    &'a mut dyn FnMut(&mut Forms, u64, &mut Budget) -> Result<u64, Halt>;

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
            *self = self.advanced(generations)?;
        }
        Ok(())
    }

    /// A copy that is `generations` later.
    ///
    /// ```
    /// use sparse_life::patterns;
    ///
    /// let glider = patterns::get("glider")?;
    /// assert_eq!(glider.advanced(4)?, glider.translated((1, 1))?);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`advance`](Board::advance).
    pub fn advanced(&self, generations: u64) -> Result<Board> {
        let mut simulation = Simulation::from(self.clone());
        simulation.advance(generations)?;
        simulation.to_board()
    }
}

impl Simulation {
    /// Advances one generation. [`Simulation`] has an example of advancing.
    ///
    /// # Errors
    /// As [`advance`](Self::advance).
    pub fn step(&mut self) -> Result<()> {
        self.advance(1)
    }

    /// Advances one generation, and reports the cells that changed.
    ///
    /// # Errors
    /// As [`step_with_changes_in`](Self::step_with_changes_in), which has an example.
    pub fn step_with_changes(&mut self) -> Result<Changes> {
        self.step_with_changes_in(Rect::PLANE)
    }

    /// Advances one generation, and reports the cells inside `rect` that changed.
    ///
    /// ```
    /// use sparse_life::{Rect, Simulation};
    ///
    /// let mut blinker: Simulation = "3o!".parse()?;
    /// let changes = blinker.step_with_changes_in(Rect::new((0, 0), (1, 9)))?;
    /// assert_eq!((changes.births(), changes.deaths()), (&[(1, 1)][..], &[(0, 0)][..]));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`advance`](Self::advance), or before the step if `rect` holds more live cells than
    /// [`Limits::live_cells`](crate::Limits::live_cells).
    pub fn step_with_changes_in(&mut self, rect: Rect) -> Result<Changes> {
        let before = Baseline::new(self.cells(), rect);
        self.limits.check_live_cells(before.population())?;
        self.step()?;
        Ok(before.changes_to(self.cells()))
    }

    /// A copy that is `generations` later, with the same settings. It starts without the results
    /// that HashLife knows here. [`transformed`](Self::transformed) has an example.
    ///
    /// # Errors
    /// As [`advance`](Self::advance).
    pub fn advanced(&self, generations: u64) -> Result<Simulation> {
        let mut later = self.copy();
        later.advance(generations)?;
        Ok(later)
    }

    /// Advances by exactly `generations`. [`Simulation`] has an example.
    ///
    /// # Errors
    /// - [`OutsidePlane`](ErrorKind::OutsidePlane) at the last generation that fits `i64`.
    /// - [`OutsideGrid`](ErrorKind::OutsideGrid) if a live cell lies outside a bounded rule's grid.
    /// - [`GenerationOverflow`](ErrorKind::GenerationOverflow), before any work is done.
    /// - [`OutOfMemory`](ErrorKind::OutOfMemory) if the work cannot fit under the memory cap.
    /// - [`Unsupported`](ErrorKind::Unsupported) if HashLife or StreamLife is asked for on a bounded grid.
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
        self.advance_watched(generations, None, &mut watch)
    }

    /// The body of [`advance_with`](Self::advance_with).
    pub(super) fn advance_watched(
        &mut self,
        generations: u64,
        recorded: Option<RecordedStride>,
        watch: Watch,
    ) -> Result<()> {
        let (canceller, total) = (self.canceller.clone(), generations);
        let mut watch_or_cancel =
            latched(
                |progress| match canceller.as_ref().is_some_and(Canceller::take_request) {
                    true => ControlFlow::Break(()),
                    false => watch(progress),
                },
            );
        let budget = Budget::new(self.limits).with_threads(self.threads);
        self.run(
            generations,
            recorded,
            &mut budget.with_watch(&mut watch_or_cancel),
            |budget, progress| budget.progress = progress,
        )?;
        drop(watch_or_cancel);
        _ = watch(Progress { done: total, total });
        Ok(())
    }

    /// Advances as one part of a larger job, under that job's budget. The watcher goes on seeing
    /// the job's own progress, not the generations.
    pub(crate) fn advance_within(&mut self, generations: u64, budget: &mut Budget) -> Result<()> {
        self.run(generations, None, &mut budget.part(), |_, _| {})
    }

    /// Advances by exactly `total` generations. `report` is given the progress before each stride.
    fn run(
        &mut self,
        total: u64,
        mut recorded: Option<RecordedStride>,
        budget: &mut Budget,
        report: fn(&mut Budget, Progress),
    ) -> Result<()> {
        let end = later_generation(self.generation, total)?;
        if recorded.is_none() {
            self.check_engine_supports_rule()?;
        }
        let mut edge = EdgeGuard::new(total);
        let mut cycles = CycleSkipper::new(self, recorded.is_some());
        while self.generation < end {
            let remaining = end - self.generation;
            let done = total - remaining;
            budget.horizon = remaining;
            report(budget, Progress { done, total });
            budget.poll()?;

            let safe = edge.safe_generations(self, remaining, budget)?;
            let limit = cycles.plan_stride(self, &edge, safe);
            let advanced = match &mut recorded {
                Some(stride) => stride(&mut self.forms, limit, budget)?,
                None => self.stride(limit, budget)?,
            };
            self.generation += advanced;
            self.safe_generations = self.safe_generations.saturating_sub(advanced);
            cycles.skip_periods(self, end);
        }
        Ok(())
    }

    /// Has an engine advance by at least one generation and at most `limit`, and returns how many.
    fn stride(&mut self, limit: u64, budget: &mut Budget) -> Result<u64, Halt> {
        let (forms, rule) = (&mut self.forms, &self.rule);
        match self.engine.algorithm() {
            Some(algorithm) => {
                let engine = forms.convert_to(algorithm, rule, budget)?;
                Ok(engine.advance(limit, budget)?.generations)
            }
            None => {
                let engines = &mut SimulationEngines { forms, rule };
                self.policy.stride(engines, limit, budget)
            }
        }
    }

    fn check_engine_supports_rule(&self) -> Result<()> {
        let (algorithm, rule) = (self.engine.algorithm(), &self.rule);
        if algorithm.is_none_or(|algorithm| algorithm.can_run(rule)) {
            return Ok(());
        }
        let cause = format!("HashLife cannot run the bounded grid of {rule}; use tiles");
        Err(Error::new(ErrorKind::Unsupported, cause))
    }
}
