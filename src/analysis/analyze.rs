//! The ways to ask for the analysis of one pattern.

use std::ops::ControlFlow;

use super::analyzer::Analyzer;
use super::classifier::Classifier;
use super::verdict::Analysis;
use crate::{Board, Progress, Result, Simulation};

impl Board {
    /// Says what this pattern is, if that shows within `generations`. [`Analyzer`] has more options.
    ///
    /// See [`Analysis`] for an example.
    ///
    /// # Errors
    /// As for [`Analyzer::analyze`].
    pub fn analyze(&self, generations: u64) -> Result<Analysis> {
        Analyzer::new().with_generations(generations).analyze(self)
    }
}

impl Simulation {
    /// Says what this pattern is, as [`Board::analyze`] does, under this simulation's limits and threads.
    ///
    /// A period is found on the engines' own forms, however many cells there are.
    ///
    /// ```
    /// use sparse_life::{Simulation, patterns};
    ///
    /// let mut blinkers = Simulation::from(patterns::get("blinker")?);
    /// blinkers.set_engine(sparse_life::Engine::HashLife);
    /// blinkers.step()?;
    /// for doubling in 3..43 {
    ///     blinkers |= blinkers.translated((1 << doubling, 0))?;
    /// }
    /// assert_eq!(blinkers.population(), 3 << 40);
    /// assert_eq!(blinkers.analyze(100)?.to_string(), "oscillator of period 2");
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Analyzer::analyze`].
    pub fn analyze(&self, generations: u64) -> Result<Analysis> {
        let analyzer = Analyzer::new().with_generations(generations);
        let analyzer = analyzer.with_limits(self.limits());
        analyzer
            .with_threads(self.threads())
            .analyze_simulation(self)
    }
}

impl Analyzer {
    /// Says what `board` is. On an unbounded axis, the answer is the same wherever it stands.
    ///
    /// See [`Analyzer`] for an example of this and the methods below. For many patterns, a
    /// [`Classifier`] is faster.
    ///
    /// # Errors
    /// If a live cell lies outside a bounded rule's grid, the pattern does not fit under the memory
    /// cap, or it grows wider or taller than the `i64` plane.
    pub fn analyze(&self, board: &Board) -> Result<Analysis> {
        self.analyze_with(board, |_| ControlFlow::Continue(()))
    }

    /// Like [`analyze`](Self::analyze), but often shows `watch` the generation reached.
    ///
    /// # Errors
    /// As for [`analyze`](Self::analyze), and [`Cancelled`](crate::ErrorKind::Cancelled) if `watch`
    /// breaks.
    pub fn analyze_with(
        &self,
        board: &Board,
        mut watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Analysis> {
        Classifier::new(*self).analyze_cells(board, board.rule(), &mut watch)
    }

    /// Like [`analyze`](Self::analyze), for a simulation. The limits and threads are this analyzer's.
    ///
    /// # Errors
    /// As for [`analyze`](Self::analyze).
    pub fn analyze_simulation(&self, simulation: &Simulation) -> Result<Analysis> {
        self.analyze_simulation_with(simulation, |_| ControlFlow::Continue(()))
    }

    /// Like [`analyze_with`](Self::analyze_with), for a simulation.
    ///
    /// # Errors
    /// As for [`analyze_with`](Self::analyze_with).
    pub fn analyze_simulation_with(
        &self,
        simulation: &Simulation,
        mut watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Analysis> {
        Classifier::new(*self).analyze_cells(simulation.cells(), simulation.rule(), &mut watch)
    }
}
