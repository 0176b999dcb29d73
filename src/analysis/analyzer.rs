//! An analysis from start to verdict.

use std::ops::ControlFlow;

use super::ash::groups_within;
use super::catalogue::Catalogue;
use super::lifespan::lifespan;
use super::motion::{Motion, common_period};
use super::object::Object;
use super::recurrence::recurrence;
use super::runner::Runner;
use super::settling::{Outcome, Settling};
use super::space::Space;
use super::verdict::Verdict;
use super::zones::RANGE;
use super::{Analysis, Census, species};
use crate::budget::Budget;
use crate::{Board, Cell, Limits, Progress, Result, Threads};

const FIRST_HORIZON: u64 = 64;
const HORIZON_GROWTH: u64 = 16;

impl Board {
    /// Says what this pattern is, if that shows within `generations`. [`Analyzer`] has more options.
    ///
    /// # Errors
    /// As for [`Analyzer::analyze`].
    pub fn analyze(&self, generations: u64) -> Result<Analysis> {
        Analyzer::new().with_generations(generations).analyze(self)
    }
}

/// The options of an analysis.
///
/// ```
/// use sparse_life::Board;
/// use sparse_life::analysis::{Analyzer, Kind};
///
/// let r_pentomino = Board::from([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]);
/// let analysis = Analyzer::new().with_max_population(100).analyze(&r_pentomino)?;
/// assert_eq!(analysis.kind(), Kind::Unknown);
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
    /// That keeps the analysis of endless growth short. The default is a million cells more than
    /// four times the starting population.
    #[must_use]
    pub fn with_max_population(self, cells: u64) -> Analyzer {
        Analyzer {
            max_population: Some(cells),
            ..self
        }
    }

    /// Sets the limits of each simulation that the analysis runs. It holds up to three at a time.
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
        let space = Space::new(board.rule());
        let cells: Vec<Cell> = board.iter_sorted().collect();
        cells
            .iter()
            .try_for_each(|&cell| space.rule.topology().check(cell))?;
        let cells = space.centred(cells);
        let roomy = 1_000_000 + 4 * board.population() as u64;
        let budget = Budget::new(self.limits).with_threads(self.threads);
        let max_population = self.max_population.unwrap_or(roomy);
        let mut runner = Runner::new(&space, budget.with_watch(&mut watch), max_population);
        runner.budget.progress.total = self.generations;
        judge(&mut runner, &cells, self.generations).map(Analysis)
    }
}

/// Looks for a period and for an ending by turns, so that neither waits for the other's limit.
fn judge(runner: &mut Runner, cells: &[Cell], limit: u64) -> Result<Verdict> {
    let mut settling = Settling::new(runner.start(cells), limit);
    let mut catalogue = Catalogue::default();
    let mut horizon = FIRST_HORIZON.min(limit);
    loop {
        if let Some(motion) = recurrence(runner, cells, horizon)? {
            return describe(runner, cells, motion);
        }
        let outgrown_at = match settling.run_until(runner, &mut catalogue, horizon)? {
            Outcome::Settled(objects) => {
                let end = settling.generation();
                drop(settling);
                return conclude(runner, cells, &objects, end, limit);
            }
            Outcome::Unsettled if horizon < limit => {
                let has_periods_left = horizon < Motion::LONGEST_PERIOD;
                horizon = if has_periods_left {
                    limit.min(horizon * HORIZON_GROWTH)
                } else {
                    limit
                };
                continue;
            }
            Outcome::Unsettled => None,
            Outcome::Outgrown => Some(settling.generation()),
        };
        return Ok(Verdict::Unknown { outgrown_at });
    }
}

/// The verdict on `cells`, which are only `objects` from generation `end` on.
fn conclude(
    runner: &mut Runner,
    cells: &[Cell],
    objects: &[Object],
    end: u64,
    limit: u64,
) -> Result<Verdict> {
    let lifespan = lifespan(runner, runner.start(cells), objects, end)?;
    let motions = || objects.iter().map(|object| object.species.motion);
    let moves_as_one = motions()
        .next()
        .is_some_and(|first| motions().all(|motion| motion.velocity() == first.velocity()));
    if lifespan > 0 || !moves_as_one {
        let census = Census::of(objects);
        return Ok(Verdict::Settles { lifespan, census });
    }
    // The parts showed their periods before the whole could show its own.
    let period = motions().map(|motion| motion.period).fold(1, common_period);
    match recurrence(runner, cells, period.min(limit))? {
        Some(motion) => describe(runner, cells, motion),
        None => Ok(Verdict::Unknown { outgrown_at: None }),
    }
}

/// The verdict on `cells`, which have the given `motion`.
fn describe(runner: &mut Runner, cells: &[Cell], motion: Motion) -> Result<Verdict> {
    let (mut apgcode, mut census) = (None, None);
    if species::is_describable(cells.len() as u128, motion) {
        apgcode = species::apgcode(runner, cells, motion)?;
        let (mut catalogue, mut objects, mut is_whole) = (Catalogue::default(), Vec::new(), true);
        // No signal crosses such a gap within a period, so each group repeats by itself.
        for group in groups_within(runner.space, cells.to_vec(), RANGE * motion.period) {
            is_whole &= catalogue.identify(runner, &group, motion.period, &mut objects)?;
        }
        census = is_whole.then(|| Census::of(&objects));
    }
    Ok(Verdict::Periodic {
        motion,
        apgcode,
        census,
    })
}
