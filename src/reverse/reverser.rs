//! The public search for predecessors: its settings, its limits and its outcomes.

use std::fmt;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::encoding::Encoding;
use super::formula::Formula;
use super::question::{Question, Surroundings};
use super::solver::MAX_BYTES;
use crate::base::budget::{Budget, Watch};
use crate::{Board, ByteSize, Cell, Error, ErrorKind, Limits, Progress, Rect, Result};

/// The answer of [`Reverser::find`]. It prints as `found`, `orphan`, `none within margin` or
/// `unknown`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// A predecessor, which has been checked by running it forward.
    Found(Board),
    /// The target's rectangle, with its dead cells, cannot arise, whatever surrounds it. On a grid,
    /// that holds only for its place on that grid.
    Orphan,
    /// The rectangle is no orphan, but there is no predecessor within the margin and the maximum
    /// population, apart from those that were found before.
    NoneWithinMargin,
    /// The limit of time or conflicts was reached.
    Unknown,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Outcome::Found(_) => "found",
            Outcome::Orphan => "orphan",
            Outcome::NoneWithinMargin => "none within margin",
            Outcome::Unknown => "unknown",
        })
    }
}

/// A search for the boards that become one target, in place and under its rule.
///
/// Each [`find`](Self::find) gives another, and the same calls always give the same ones, unless a
/// timeout cuts one short. This asks for fewer and fewer live cells:
///
/// ```
/// use sparse_life::patterns;
/// use sparse_life::reverse::{Outcome, Reverser};
///
/// let mut reverser = Reverser::new(&patterns::get("block")?);
/// let mut fewest = 0;
/// while let Outcome::Found(parent) = reverser.find()? {
///     fewest = parent.population() as u64;
///     reverser = reverser.with_max_population(fewest - 1);
/// }
/// assert_eq!(fewest, 3);
/// # Ok::<(), sparse_life::Error>(())
/// ```
///
/// The search starts afresh when the generations, the margin, the rectangle or the free cells are
/// set. It goes on from where it was after any other setting, after `Unknown`, and after an error.
pub struct Reverser {
    question: Question,
    max_population: u64,
    max_conflicts: u64,
    timeout: Option<Duration>,
    limits: Limits,
    encoding: Encoding,
    state: State,
}

/// What has been worked out about the question so far.
#[derive(Default)]
struct State {
    predecessors: Option<Formula>,
    /// Whether all predecessors within the margin have been found.
    is_exhausted: bool,
    /// The formula with arbitrary surroundings, until it has been decided.
    orphan_proof: Option<Formula>,
    is_orphan: Option<bool>,
}

impl Reverser {
    /// A search for the parents of `target`, with no limit of time or conflicts.
    pub fn new(target: &Board) -> Reverser {
        Reverser {
            question: Question {
                target: target.clone(),
                free_cells: Board::new(),
                generations: 1,
                margin: None,
                rect: None,
            },
            max_population: u64::MAX,
            max_conflicts: u64::MAX,
            timeout: None,
            limits: Limits::default(),
            encoding: Encoding::new(target.rule().table()),
            state: State::default(),
        }
    }

    /// How many generations to go back. The default is 1.
    #[must_use]
    pub fn with_generations(self, generations: u64) -> Reverser {
        self.with_changed_question(|question| question.generations = generations)
    }

    /// How many cells outside the target's rectangle a predecessor may reach, across any seams. The
    /// default is three more than the generations.
    #[must_use]
    pub fn with_margin(self, margin: u64) -> Reverser {
        self.with_changed_question(|question| question.margin = Some(margin))
    }

    /// Extends the target's rectangle, which by default is its bounds, to hold `rect`. Its dead cells
    /// count in a proof that it is an orphan, and the margin lies around it.
    #[must_use]
    pub fn with_rect(self, rect: Rect) -> Reverser {
        self.with_changed_question(|question| question.rect = Some(rect))
    }

    /// Lets these cells end up alive or dead, whatever the target has there.
    ///
    /// ```
    /// use sparse_life::reverse::{Outcome, Reverser};
    /// use sparse_life::{Board, Rect};
    ///
    /// // These two cells must be alive, and what lies around them does not matter.
    /// let target = Board::from([(0, 0), (0, 2)]);
    /// let around = Rect::new((-2, -2), (2, 4)).cells().filter(|&cell| !target.contains(cell));
    /// let mut reverser = Reverser::new(&target).with_free_cells(around).with_max_population(3);
    /// assert_eq!(reverser.find()?, Outcome::Found(Board::from([(-1, 1), (0, 1), (1, 1)])));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    #[must_use]
    pub fn with_free_cells(self, cells: impl IntoIterator<Item = Cell>) -> Reverser {
        self.with_changed_question(|question| question.free_cells = cells.into_iter().collect())
    }

    /// The most live cells that a predecessor may have. [`Reverser`] has an example.
    #[must_use]
    pub fn with_max_population(self, max_population: u64) -> Reverser {
        Reverser {
            max_population,
            ..self
        }
    }

    /// The most conflicts, or dead ends of the solver, for each call. It meets some 30,000 a second.
    /// Unlike a timeout, this gives the same outcome on every machine.
    #[must_use]
    pub fn with_max_conflicts(self, max_conflicts: u64) -> Reverser {
        Reverser {
            max_conflicts,
            ..self
        }
    }

    /// The most time for each call. A browser has no clock for it, so limit the conflicts there.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Reverser {
        let timeout = Some(timeout);
        Reverser { timeout, ..self }
    }

    /// Sets the memory cap. It covers the solver's variables and clauses, learnt ones included, by an
    /// estimate of their size.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Reverser {
        Reverser { limits, ..self }
    }

    /// The margin that was set, or else the default for the generations.
    pub fn margin(&self) -> u64 {
        self.question.margin()
    }

    /// Looks for a predecessor that has not been found before. If there is none at all, this goes on
    /// to decide whether the target is an orphan. [`Reverser`] has an example.
    ///
    /// # Errors
    /// - [`OutOfMemory`](ErrorKind::OutOfMemory), at once and with the size if the problem is too
    ///   large for the cap, or later if what the solver learns outgrows it.
    /// - [`OutsideGrid`](ErrorKind::OutsideGrid) if the target has a live cell outside its grid.
    /// - [`Unsupported`](ErrorKind::Unsupported) for a timeout where there is no clock.
    pub fn find(&mut self) -> Result<Outcome> {
        self.find_with(|_| ControlFlow::Continue(()))
    }

    /// Like [`find`](Self::find), and calls `watch` every few milliseconds or sooner. Its progress is
    /// this call's conflicts, out of their limit or else of `u64::MAX`.
    ///
    /// # Errors
    /// As [`find`](Self::find), and [`Cancelled`](ErrorKind::Cancelled) if `watch` breaks.
    pub fn find_with(
        &mut self,
        mut watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Outcome> {
        let outcome = self.within_limits(&mut watch, Reverser::next_outcome)?;
        Ok(outcome.unwrap_or(Outcome::Unknown))
    }

    /// Whether the target's rectangle cannot arise after the generations, whatever surrounds it, or
    /// `None` if a limit was reached. This is faster than [`find`](Self::find), and ignores the margin
    /// and the maximum population.
    ///
    /// ```
    /// use sparse_life::Board;
    /// use sparse_life::reverse::Reverser;
    ///
    /// // Under this rule nothing is born and nothing survives.
    /// let mut cell = Board::from([(0, 0)]);
    /// assert_eq!(Reverser::new(&cell).is_orphan()?, Some(false));
    /// cell.set_rule("B/S".parse()?)?;
    /// assert_eq!(Reverser::new(&cell).is_orphan()?, Some(true));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`find`](Self::find).
    pub fn is_orphan(&mut self) -> Result<Option<bool>> {
        self.is_orphan_with(|_| ControlFlow::Continue(()))
    }

    /// Like [`is_orphan`](Self::is_orphan), with a watcher as in [`find_with`](Self::find_with).
    ///
    /// # Errors
    /// As [`find_with`](Self::find_with).
    pub fn is_orphan_with(
        &mut self,
        mut watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Option<bool>> {
        self.within_limits(&mut watch, Reverser::decide_orphan)
    }

    fn with_changed_question(mut self, change: impl FnOnce(&mut Question)) -> Reverser {
        change(&mut self.question);
        self.state = State::default();
        self
    }

    /// Runs `job` under the limits, and gives `None` if it reaches that of time or of conflicts.
    fn within_limits<T>(
        &mut self,
        watch: Watch,
        job: fn(&mut Reverser, &mut Budget) -> Result<T>,
    ) -> Result<Option<T>> {
        let target = &self.question.target;
        target.rule().topology().check_cells(target.iter())?;
        if self.timeout.is_some() && cfg!(all(target_family = "wasm", target_os = "unknown")) {
            let cause = "there is no clock here for a timeout; limit the conflicts instead";
            return Err(Error::new(ErrorKind::Unsupported, cause));
        }
        let deadline = (self.timeout).and_then(|timeout| Instant::now().checked_add(timeout));
        let mut is_cancelled = false;
        let mut watch_and_time = |progress| {
            is_cancelled = watch(progress).is_break();
            match is_cancelled || deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        };
        let mut budget = Budget::new(self.limits).with_watch(&mut watch_and_time);
        budget.memory = budget.memory.min(MAX_BYTES);
        (budget.work, budget.progress.total) = (self.max_conflicts, self.max_conflicts);
        match job(self, &mut budget) {
            // Running out of work gives this kind of error too.
            Err(error) if error.kind() == ErrorKind::Cancelled && !is_cancelled => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    fn next_outcome(&mut self, budget: &mut Budget) -> Result<Outcome> {
        if !self.state.is_exhausted && self.state.is_orphan != Some(true) {
            let formula = match self.state.predecessors.take() {
                Some(formula) => formula,
                None => {
                    self.state.orphan_proof = None;
                    self.formula(Surroundings::Dead, budget)?
                }
            };
            let formula = self.state.predecessors.insert(formula);
            if let Some(cells) = formula.solve(self.max_population, budget)? {
                let predecessor = checked(cells, &self.question, budget)?;
                formula.exclude_solution();
                self.state.is_orphan = Some(false);
                return Ok(Outcome::Found(predecessor));
            } else if formula.solver.is_exhausted() {
                (self.state.predecessors, self.state.is_exhausted) = (None, true);
                // Nothing surrounds a whole grid, so the second formula would be the same.
                if self.question.target.rule().grid() == Some(self.question.rect()) {
                    self.state.is_orphan.get_or_insert(true);
                }
            }
        }
        Ok(match self.decide_orphan(budget)? {
            true => Outcome::Orphan,
            false => Outcome::NoneWithinMargin,
        })
    }

    fn decide_orphan(&mut self, budget: &mut Budget) -> Result<bool> {
        if let Some(is_orphan) = self.state.is_orphan {
            return Ok(is_orphan);
        }
        let held = (self.state.predecessors.as_ref()).map_or(0, |other| other.solver.memory());
        budget.memory = budget.memory.saturating_sub(held);
        let formula = match self.state.orphan_proof.take() {
            Some(formula) => formula,
            None => self.formula(Surroundings::Arbitrary, budget)?,
        };
        let formula = self.state.orphan_proof.insert(formula);
        let is_orphan = !formula.solver.solve(&[], budget)?;
        (self.state.orphan_proof, self.state.is_orphan) = (None, Some(is_orphan));
        Ok(is_orphan)
    }

    /// Builds a formula, unless it would be too large.
    fn formula(&self, surroundings: Surroundings, budget: &mut Budget) -> Result<Formula> {
        let question = &self.question;
        let cells = question.count_cells(surroundings);
        let bytes = cells * self.encoding.bytes_per_cell() as f64;
        if bytes > budget.memory as f64 {
            return Err(too_large(question, surroundings, bytes, budget.memory));
        }
        let formula = Formula::new(question, surroundings, &self.encoding, budget);
        Ok(formula?)
    }
}

/// The board with these `cells`, once it has been seen to become the target.
fn checked(cells: Vec<Cell>, question: &Question, budget: &mut Budget) -> Result<Board> {
    let mut predecessor = Board::with_rule(question.target.rule());
    predecessor.extend(cells);
    let mut later = predecessor.clone();
    for _ in 0..question.generations {
        later.step()?;
        budget.poll()?;
    }
    if !question.is_answered_by(&later) {
        let cause = "the solver's answer does not become the target, which is a bug in sparse-life";
        return Err(Error::new(ErrorKind::Unsupported, cause));
    }
    Ok(predecessor)
}

fn too_large(question: &Question, surroundings: Surroundings, bytes: f64, cap: usize) -> Error {
    let (rect, generations) = (question.rect(), question.generations);
    let mut cause = format!("going back from {} × {} cells", rect.width(), rect.height());
    if generations != 1 {
        cause += &format!(" by {generations} generations");
    }
    if surroundings == Surroundings::Dead {
        cause += &format!(", with a margin of {},", question.margin());
    }
    let size = |bytes: f64| match bytes / f64::from(1 << 20) {
        mib @ ..1e4 => format!("{mib:.1} MiB"),
        mib @ ..1e9 => format!("{:.0} GiB", mib / 1024.0),
        mib => format!("{:.1e} GiB", mib / 1024.0),
    };
    let (needed, cap) = (size(bytes), ByteSize::bytes(cap as u64));
    cause += &format!(" needs about {needed}, which is over the solver's memory cap of {cap}");
    Error::new(ErrorKind::OutOfMemory, cause)
}

impl fmt::Debug for Reverser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reverser")
            .field("rect", &self.question.rect())
            .field("generations", &self.question.generations)
            .field("margin", &self.margin())
            .finish_non_exhaustive()
    }
}
