//! The [`Simulation`] type, its settings, and the queries on its cells.

use std::fmt;

use super::auto::Policy;
use super::engine::Engine;
use super::form::{Form, Forms};
use crate::base::budget::Budget;
use crate::cells::{Cells, Lazy};
use crate::{Board, Canceller, Cell, Limits, Rect, Result, Rule, Threads};

/// A pattern that stays in an engine's own form between calls.
///
/// It can hold far more cells than a [`Board`], and be queried and edited between advances without
/// any conversion. After an error it is whole, at the generation that it reports, and can go on.
///
/// It has a board's set operators `|`, `&`, `-` and `^`, with a simulation or a board on the right.
/// They take time in the variety of a pattern that HashLife holds, and not in its population.
/// Simulations are equal when their cells and rules are.
///
/// ```
/// use sparse_life::{Rect, Simulation, patterns};
///
/// let mut gun = Simulation::from(patterns::get("gosper-glider-gun")?);
/// gun.advance(1 << 40)?;
/// assert_eq!(gun.population(), 183_251_938_004);
/// assert!(gun.cells_in(Rect::new((0, 0), (99, 99))).count() < 200);
///
/// // Cut the gun off its stream, and put it far away.
/// let head = gun.cropped(Rect::new((0, 0), (35, 8)));
/// let moved = (&gun - &head) | head.translated((-1000, 0))?;
/// assert_eq!(moved.population(), gun.population());
/// assert!(moved != gun);
/// # Ok::<(), sparse_life::Error>(())
/// ```
pub struct Simulation {
    pub(super) forms: Forms,
    pub(super) rule: Rule,
    pub(super) generation: u64,
    pub(super) engine: Engine,
    pub(super) limits: Limits,
    pub(super) threads: Threads,
    pub(super) canceller: Option<Canceller>,
    /// No cell can be born off the `i64` plane within this many generations. A value above 0 also
    /// means that every live cell is known to lie on the grid.
    pub(super) safe_generations: u64,
    pub(super) policy: Policy,
}

impl Simulation {
    /// An empty plane under Conway's Life, at generation 0. [`toggle`](Self::toggle) has an example.
    pub fn new() -> Simulation {
        Simulation::from(Board::new())
    }

    /// An empty plane or grid under `rule`, at generation 0. [`stamp`](Self::stamp) has an example.
    pub fn with_rule(rule: Rule) -> Simulation {
        Simulation::from(Board::with_rule(rule))
    }

    /// A simulation of the cells in `form`, with this one's rule, generation and settings.
    pub(super) fn with_cells(&self, form: Form) -> Simulation {
        Simulation {
            generation: self.generation,
            engine: self.engine,
            threads: self.threads,
            ..Simulation::with_form(form, self.rule, self.limits)
        }
    }

    /// A clone without HashLife's memoised results, so that its cost depends only on the pattern.
    pub(crate) fn copy(&self) -> Simulation {
        self.with_cells(self.forms.copy_of_pattern(self.rule))
    }

    pub(super) fn with_form(form: Form, rule: Rule, limits: Limits) -> Simulation {
        Simulation {
            forms: Forms::new(form),
            rule,
            generation: 0,
            engine: Engine::Auto,
            limits,
            threads: Threads::ALL,
            canceller: None,
            safe_generations: 0,
            policy: Policy::default(),
        }
    }

    /// The rule that the pattern runs under.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Changes the rule and keeps the cells. [`Board::set_rule`] has an example.
    ///
    /// # Errors
    /// If the rule is bounded and a live cell lies outside its grid.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        self.cells().check_grid(rule.topology())?;
        if rule != self.rule {
            self.forms.set_rule(rule)?;
            self.note_edit(Rect::PLANE);
        }
        self.rule = rule;
        Ok(())
    }

    /// How many generations have passed.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Renumbers the current generation. The cells stay as they are.
    pub fn set_generation(&mut self, generation: u64) {
        self.generation = generation;
    }

    /// The engine that was asked for: [`Engine::Auto`] unless it was set.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// Asks for an engine. The conversion, and any error from it, comes with the next advance.
    pub fn set_engine(&mut self, engine: Engine) {
        self.engine = engine;
    }

    /// The engine that holds the cells now, which is the last one used. It is never `Auto`.
    /// Before any advance, it depends on where the cells came from.
    pub fn active_engine(&self) -> Engine {
        self.forms.algorithm().into()
    }

    /// The caps on memory, and on the size of a board, array or file made from this pattern.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Sets the [`limits`](Self::limits).
    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    /// How many threads an advance may use: all of them unless it was set.
    pub fn threads(&self) -> Threads {
        self.threads
    }

    /// Sets the [`threads`](Self::threads).
    pub fn set_threads(&mut self, threads: Threads) {
        self.threads = threads;
    }

    /// The number of live cells.
    pub fn population(&self) -> u128 {
        self.cells().population()
    }

    /// Whether every cell is dead.
    pub fn is_empty(&self) -> bool {
        self.cells().is_empty()
    }

    /// The smallest rectangle around the live cells, or `None` if there are none.
    pub fn bounds(&self) -> Option<Rect> {
        self.cells().bounds()
    }

    /// Whether `cell` is alive. [`stamp`](Self::stamp) has an example.
    pub fn contains(&self, cell: Cell) -> bool {
        self.cells().contains(cell)
    }

    /// The live cells, in no particular order. They are found lazily, however many there are.
    /// [`LiveCells`](crate::LiveCells) has an example.
    pub fn iter(&self) -> impl Iterator<Item = Cell> + '_ {
        self.cells_in(Rect::PLANE)
    }

    /// The live cells inside `rect`, in no particular order, without visiting the rest.
    /// [`Simulation`] has an example.
    pub fn cells_in(&self, rect: Rect) -> impl Iterator<Item = Cell> + '_ {
        self.cells().cells_in(rect)
    }

    /// The same cells, rule and generation as a [`Board`]. [`restore`](Self::restore) has an example.
    ///
    /// # Errors
    /// At once, if there are more live cells than [`Limits::live_cells`].
    pub fn to_board(&self) -> Result<Board> {
        self.limits.check_live_cells(self.population())?;
        let budget = &mut Budget::new(self.limits).with_memory(usize::MAX);
        let mut board = self.cells().to_board(self.rule, budget)?;
        board.set_generation(self.generation);
        Ok(board)
    }

    /// A handle with which another thread can stop this simulation's advance.
    ///
    /// A clone of the simulation does not answer to it. [`Canceller`] has an example.
    pub fn canceller(&mut self) -> Canceller {
        self.canceller.get_or_insert_with(Canceller::new).clone()
    }

    pub(crate) fn cells(&self) -> &dyn Cells {
        self.forms.active().cells()
    }
}

impl Default for Simulation {
    fn default() -> Simulation {
        Simulation::new()
    }
}

impl From<Board> for Simulation {
    fn from(board: Board) -> Simulation {
        let (rule, generation) = (board.rule(), board.generation());
        let simulation = Simulation::with_form(Form::Set(board), rule, Limits::default());
        Simulation {
            generation,
            ..simulation
        }
    }
}

impl Clone for Simulation {
    fn clone(&self) -> Simulation {
        Simulation {
            forms: self.forms.clone(),
            canceller: None,
            policy: self.policy.clone(),
            ..*self
        }
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation")
            .field("rule", &format_args!("{}", self.rule))
            .field("generation", &self.generation)
            .field("population", &self.population())
            .field("bounds", &self.bounds())
            .field("active_engine", &self.active_engine())
            .finish_non_exhaustive()
    }
}

/// The live cells of a borrowed [`Simulation`], in no particular order.
///
/// ```
/// use sparse_life::Simulation;
///
/// let blinker: Simulation = "3o!".parse()?;
/// for (x, y) in &blinker {
///     assert!(x < 3 && y == 0);
/// }
/// assert_eq!(blinker.iter().count(), 3);
/// # Ok::<(), sparse_life::Error>(())
/// ```
pub struct LiveCells<'a>(Lazy<'a, Cell>);

impl Iterator for LiveCells<'_> {
    type Item = Cell;

    fn next(&mut self) -> Option<Cell> {
        self.0.next()
    }
}

impl fmt::Debug for LiveCells<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LiveCells").finish_non_exhaustive()
    }
}

impl<'a> IntoIterator for &'a Simulation {
    type Item = Cell;
    type IntoIter = LiveCells<'a>;

    fn into_iter(self) -> LiveCells<'a> {
        LiveCells(self.cells().cells_in(Rect::PLANE))
    }
}
