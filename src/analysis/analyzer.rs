//! The ways to ask for an analysis, and its options.

use std::ops::ControlFlow;

use super::judge::judge;
use super::runner::Runner;
use super::space::Space;
use super::verdict::Analysis;
use crate::base::budget::{Budget, Watch};
use crate::cells::Cells;
use crate::{Board, Limits, Progress, Result, Rule, Simulation, Threads};

/// A pattern whose centre is further than this from (0, 0) is moved there first, so that it has
/// practically the whole plane to grow in.
const MAX_CENTRE_OFFSET: u64 = 1 << 32;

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

/// The options of an analysis.
///
/// ```
/// use std::ops::ControlFlow;
/// use sparse_life::analysis::{Analyzer, Kind};
/// use sparse_life::{Board, ErrorKind, Simulation};
///
/// let r_pentomino = Board::from([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]);
/// let analysis = Analyzer::new().with_max_population(100).analyze(&r_pentomino)?;
/// assert_eq!(analysis.kind(), Kind::Unknown);
///
/// let simulation = Simulation::from(r_pentomino);
/// assert_eq!(Analyzer::new().analyze_simulation(&simulation)?.lifespan(), Some(1103));
///
/// let stopped = Analyzer::new().analyze_simulation_with(&simulation, |_| ControlFlow::Break(()));
/// assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Analyzer {
    generations: u64,
    max_population: Option<u64>,
    limits: Limits,
    threads: Threads,
}

impl Default for Analyzer {
    fn default() -> Analyzer {
        Analyzer {
            generations: 100_000,
            max_population: None,
            limits: Limits::default(),
            threads: Threads::default(),
        }
    }
}

impl Analyzer {
    /// The default options.
    pub fn new() -> Analyzer {
        Analyzer::default()
    }

    /// Sets the longest period or lifespan to look for: 100,000 generations by default.
    #[must_use]
    pub fn with_generations(self, generations: u64) -> Analyzer {
        Analyzer {
            generations,
            ..self
        }
    }

    /// Gives up, with the verdict `unknown`, on finding that the pattern has more cells than this.
    ///
    /// That keeps the analysis of an explosion short. The default is a million cells more than
    /// four times the starting population.
    #[must_use]
    pub fn with_max_population(self, cells: u64) -> Analyzer {
        Analyzer {
            max_population: Some(cells),
            ..self
        }
    }

    /// Sets the limits. The memory cap holds for the analysis as a whole, but not for the pattern given.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Analyzer {
        Analyzer { limits, ..self }
    }

    /// Sets how many threads the simulations may use.
    #[must_use]
    pub fn with_threads(self, threads: Threads) -> Analyzer {
        Analyzer { threads, ..self }
    }

    /// Says what `board` is. On an unbounded axis, the answer is the same wherever it stands.
    ///
    /// See [`Analyzer`] for an example of this and the methods below.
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
        self.run(board, board.rule(), &mut watch)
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
        self.run(simulation.cells(), simulation.rule(), &mut watch)
    }

    fn run(&self, pattern: &dyn Cells, rule: Rule, watch: Watch) -> Result<Analysis> {
        pattern.check_grid(rule.topology())?;
        let space = Space::new(rule);
        let population = u64::try_from(pattern.population()).unwrap_or(u64::MAX);
        let default_max_population = population.saturating_mul(4).saturating_add(1_000_000);
        let mut budget = Budget::new(self.limits).with_threads(self.threads);
        budget.progress.total = self.generations;
        let max_population = self.max_population.unwrap_or(default_max_population);
        let watch = &mut crate::base::budget::latched(watch);
        let runner = &mut Runner::new(&space, budget.with_watch(watch), max_population);

        let (x, y) = (pattern.bounds()).map_or((0, 0), |bounds| space.centre(bounds));
        if x.unsigned_abs().max(y.unsigned_abs()) <= MAX_CENTRE_OFFSET {
            return judge(runner, pattern, (0, 0), self.generations);
        }
        let (x, y) = (x.max(-i64::MAX), y.max(-i64::MAX));
        let centred = runner.copy(pattern)?.translated((-x, -y))?;
        judge(runner, centred.cells(), (x, y), self.generations)
    }
}
