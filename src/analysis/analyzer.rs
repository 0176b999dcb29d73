//! The options of an analysis.

use super::runner::Runner;
use super::space::Space;
use crate::base::budget::Budget;
use crate::{Limits, Threads};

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
    /// four times the starting population. A limit below 65,536 makes small patterns that settle
    /// several times slower to analyse, since the fastest engine for them does not count cells.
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

    pub(super) fn generations(&self) -> u64 {
        self.generations
    }

    /// A budget with these limits and threads, and no watcher.
    pub(super) fn budget<'a>(&self) -> Budget<'a> {
        let mut budget = Budget::new(self.limits).with_threads(self.threads);
        budget.progress.total = self.generations;
        budget
    }

    /// The runner for a pattern that starts with `population` cells.
    pub(super) fn runner<'a>(
        &self,
        space: &'a Space,
        budget: Budget<'a>,
        population: u128,
    ) -> Runner<'a> {
        let population = u64::try_from(population).unwrap_or(u64::MAX);
        let default = population.saturating_mul(4).saturating_add(1_000_000);
        Runner::new(space, budget, self.max_population.unwrap_or(default))
    }
}
