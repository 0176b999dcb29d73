//! Advancing: the loop that hands an engine as many generations as are safe, until all are done.

use std::ops::ControlFlow;

use super::auto::Contenders;
use super::edge::EdgeWatch;
use super::repeats::Repeats;
use super::state::Simulation;
use crate::base::budget::{Budget, Halt, latched};
use crate::base::error::later_generation;
use crate::{Board, Canceller, Changes, Error, ErrorKind, Progress, Rect, Result};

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
        let mut changed = self.cropped(rect);
        self.limits.check_live_cells(changed.population())?;
        self.step()?;
        changed ^= self.cropped(rect);
        let cells = changed
            .cells()
            .runs()
            .flat_map(|run| (run.first..=run.last).map(move |x| (x, run.y)));
        let (births, deaths) = cells.partition(|&cell| self.contains(cell));
        Ok(Changes::new(births, deaths))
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
            &mut budget.with_watch(&mut watch_or_cancel),
            |budget, done| budget.progress = Progress { done, total },
        )?;
        drop(watch_or_cancel);
        _ = watch(Progress { done: total, total });
        Ok(())
    }

    /// Advances as part of a larger job: under that job's budget, whose progress it leaves alone.
    pub(crate) fn advance_within(&mut self, generations: u64, budget: &mut Budget) -> Result<()> {
        self.run(generations, &mut budget.part(), |_, _| {})
    }

    fn run(
        &mut self,
        total: u64,
        budget: &mut Budget,
        mut report: impl FnMut(&mut Budget, u64),
    ) -> Result<()> {
        let end = later_generation(self.generation, total)?;
        let is_bounded = self.rule.grid().is_some();
        if !self
            .engine
            .algorithm()
            .is_none_or(|algorithm| algorithm.can_run(&self.rule))
        {
            let cause = format!(
                "HashLife cannot run the bounded grid of {}; use tiles",
                self.rule
            );
            return Err(Error::new(ErrorKind::Unsupported, cause));
        }
        let (mut edge, mut repeats) = (EdgeWatch::new(total), Repeats::new(self.generation));
        while self.generation < end {
            let remaining = end - self.generation;
            budget.horizon = remaining;
            report(budget, total - remaining);
            budget.poll()?;

            let safe = edge.safe_generations(self, remaining, budget)?;
            let algorithm = self.forms.algorithm();
            let is_walled_in = is_bounded && !algorithm.is_on_tree();
            let is_hemmed_in = is_walled_in || edge.is_in_the_way_of(algorithm);
            let most = match (is_walled_in, is_hemmed_in) {
                (true, _) => safe.min(repeats.until_next_sample(self.generation)),
                (_, true) => repeats.end_at_sample(self.generation, safe),
                _ => safe,
            };
            let advanced = self.stride(most, budget)?;
            self.generation += advanced;
            self.safe_generations = self.safe_generations.saturating_sub(advanced);

            if is_hemmed_in && let Some(period) = repeats.period(self) {
                self.generation = end - (end - self.generation) % period;
            }
        }
        Ok(())
    }

    /// Advances by up to `most` generations, and gives how many that was.
    fn stride(&mut self, most: u64, budget: &mut Budget) -> Result<u64, Halt> {
        match self.engine.algorithm() {
            Some(algorithm) => Ok(self
                .forms
                .convert_to(algorithm, &self.rule, budget)?
                .advance(most, budget)?
                .generations),
            None => {
                let (forms, rule) = (&mut self.forms, &self.rule);
                self.policy
                    .stride(&mut Contenders { forms, rule }, most, budget)
            }
        }
    }
}
