//! [`History`]: a simulation with its envelope and its marks.

use std::fmt;
use std::ops::ControlFlow;

use super::engine::Algorithm;
use super::form::{Form, Forms};
use super::history_state::HistoryState;
use super::pattern::{Pattern, Storage};
use super::snapshot::Snapshot;
use super::state::Simulation;
use crate::base::budget::{Budget, Halt, Watch};
use crate::cells::block::Edit;
use crate::cells::quadtree::Quadtree;
use crate::cells::{CellSource, Cells};
use crate::engine::{Recorder, Recording, Tiles};
use crate::{Board, Cell, Limits, Progress, Rect, Result, Rule};

/// A [`Simulation`] that remembers its *envelope*, which is every cell that has been alive, and
/// keeps *marks* on cells of your choice. This is Golly's LifeHistory, for any rule and grid.
///
/// ```
/// use sparse_life::{History, HistoryState, patterns};
///
/// let mut history = History::from(patterns::get("blinker")?);
/// history.set_state((1, 1), HistoryState::MarkedDead);
/// history.advance(1_000_000_001)?;
/// assert_eq!(history.simulation().population(), 3);
/// assert_eq!(history.envelope().population(), 5);
/// assert_eq!(history.state((0, 0)), HistoryState::Envelope);
/// assert_eq!(history.state((1, 1)), HistoryState::MarkedAlive);
/// # Ok::<(), sparse_life::Error>(())
/// ```
///
/// It always runs on the tiles, whichever [`engine`](Simulation::engine) the simulation asks for,
/// since HashLife does not visit every generation. Whole periods are skipped once the entire pattern
/// repeats in place. A spaceship's trail grows for ever, so a long enough run ends at the memory cap,
/// which covers the envelope and the marks too.
///
/// [`load`](Self::load) and [`save`](Self::save) keep every state in RLE, and
/// [`draw`](Self::draw) shows them.
#[derive(Clone)]
pub struct History {
    simulation: Simulation,
    /// It includes the live cells. This set and the next two are the *layers*, which are never
    /// advanced.
    envelope: Simulation,
    marks: Simulation,
    /// The cells in the state [`HistoryState::Start`], which are all alive and marked.
    start_cells: Simulation,
    /// Every edit must reset this.
    recorder: Recorder,
}

impl History {
    /// The live cells, the rule, the generation and the settings.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// Drops the envelope and the marks.
    pub fn into_simulation(self) -> Simulation {
        self.simulation
    }

    /// Every cell that has been alive, those that still are included, as a pattern of its own under
    /// the same rule. [`History`] has an example.
    pub fn envelope(&self) -> &Simulation {
        &self.envelope
    }

    /// The marked cells, alive or dead, as a pattern of its own under the same rule.
    ///
    /// ```
    /// use sparse_life::{History, HistoryState, patterns};
    ///
    /// let mut glider = History::from(patterns::get("glider")?);
    /// glider.set_state((50, 50), HistoryState::MarkedDead);
    /// glider.advance(100)?;
    /// assert!(glider.marks().is_disjoint(glider.envelope()));
    /// glider.advance(200)?;
    /// assert!(glider.marks().is_subset(glider.envelope()));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    pub fn marks(&self) -> &Simulation {
        &self.marks
    }

    /// The smallest rectangle around the envelope and the marks, or `None` if both are empty.
    pub fn bounds(&self) -> Option<Rect> {
        match (self.envelope.bounds(), self.marks.bounds()) {
            (Some(envelope), Some(marks)) => Some(envelope.union(marks)),
            (envelope, marks) => envelope.or(marks),
        }
    }

    /// The state of `cell`. [`History`] has an example.
    pub fn state(&self, cell: Cell) -> HistoryState {
        HistoryState::of(self.sets().map(|set| set.contains(cell)))
    }

    /// Gives `cell` a state, whatever its past. [`History`] has an example.
    pub fn set_state(&mut self, cell: Cell, state: HistoryState) {
        for (set, is_member) in self.sets_mut().into_iter().zip(state.sets()) {
            if set.contains(cell) != is_member {
                set.toggle(cell);
            }
        }
    }

    /// Lets `change` alter the simulation's cells, rule or settings, and returns its result. This
    /// takes time in proportion to the size of the envelope.
    ///
    /// The cells that are alive afterwards join the envelope, but not those of any generations that
    /// `change` runs through. The past and the marks of cells outside the rule's grid are dropped.
    ///
    /// ```
    /// use sparse_life::{History, Threads, patterns};
    ///
    /// let mut history = History::from(patterns::get("block")?);
    /// history.edit(|simulation| {
    ///     simulation.set_threads(Threads::ONE);
    ///     simulation.clear();
    ///     simulation.stamp(&patterns::get("glider")?, (10, 10))
    /// })?;
    /// assert_eq!(history.envelope().population(), 4 + 5);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Simulation) -> T) -> T {
        let [live, ..] = self.sets_mut();
        let result = change(live);
        self.follow_simulation();
        result
    }

    /// Forgets the past, so that the envelope is just the live cells. The marks stay.
    ///
    /// ```
    /// use sparse_life::{History, patterns};
    ///
    /// let mut glider = History::from(patterns::get("glider")?);
    /// glider.advance(100)?;
    /// glider.clear_envelope();
    /// assert_eq!(glider.envelope(), glider.simulation());
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    pub fn clear_envelope(&mut self) {
        self.envelope.clear();
        self.edit(|_| ());
    }

    /// The state of every cell, the rule and the generation, for [`restore`](Self::restore), which
    /// has an example.
    #[must_use]
    pub fn snapshot(&self) -> Snapshot {
        let [live, layers @ ..] = self.sets();
        let mut snapshot = live.snapshot();
        for layer in layers {
            snapshot.layers.push(layer.snapshot());
        }
        snapshot
    }

    /// Goes back to a snapshot, like [`Simulation::restore`]. If it is a plain simulation's, the
    /// envelope starts afresh and the marks stay.
    ///
    /// ```
    /// use sparse_life::{History, patterns};
    ///
    /// let mut blinker = History::from(patterns::get("blinker")?);
    /// let start = blinker.snapshot();
    /// blinker.advance(2)?;
    /// assert_eq!(blinker.envelope().population(), 5);
    /// blinker.restore(&start);
    /// assert_eq!(blinker.envelope().population(), 3);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.envelope.clear();
        let [_, layers @ ..] = self.sets_mut();
        for (layer, saved) in layers.into_iter().zip(&snapshot.layers) {
            layer.restore(saved);
        }
        self.edit(|simulation| simulation.restore(snapshot));
    }

    /// Advances one generation.
    ///
    /// # Errors
    /// As [`advance`](Self::advance).
    pub fn step(&mut self) -> Result<()> {
        self.advance(1)
    }

    /// Advances by exactly `generations`. [`History`] has an example.
    ///
    /// # Errors
    /// As [`Simulation::advance`]. The live cells, the envelope and the marks are then all at the
    /// generation that the simulation reports, and can go on.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_with(generations, |_| ControlFlow::Continue(()))
    }

    /// Advances under a watcher, like [`Simulation::advance_with`], which has an example.
    ///
    /// # Errors
    /// As [`advance`](Self::advance), and [`Cancelled`](crate::ErrorKind::Cancelled) if `watch` breaks.
    pub fn advance_with(
        &mut self,
        generations: u64,
        mut watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<()> {
        self.advance_watched(generations, &mut watch)
    }

    fn advance_watched(&mut self, generations: u64, watch: Watch) -> Result<()> {
        let rule = &self.simulation.rule();
        let stride = &mut |live: &mut Forms, limit: u64, budget: &mut Budget| {
            let mut free = budget
                .memory
                .saturating_sub(self.marks.forms.active().memory());
            let budget = &mut budget.part().with_memory(free);
            let live = tiles_within(live, rule, &mut free, budget)?;
            let recording = &mut Recording {
                recorder: &mut self.recorder,
                envelope: tiles_within(&mut self.envelope.forms, rule, &mut free, budget)?,
                unchanged: tiles_within(&mut self.start_cells.forms, rule, &mut free, budget)?,
            };
            Ok(live.advance_recorded(limit, recording, budget)?.generations)
        };
        self.simulation
            .advance_watched(generations, Some(stride), watch)
    }

    /// The live cells, the envelope, the marks and the start cells.
    fn sets(&self) -> [&Simulation; 4] {
        [
            &self.simulation,
            &self.envelope,
            &self.marks,
            &self.start_cells,
        ]
    }

    /// The same sets, to be edited.
    fn sets_mut(&mut self) -> [&mut Simulation; 4] {
        self.recorder = Recorder::default();
        [
            &mut self.simulation,
            &mut self.envelope,
            &mut self.marks,
            &mut self.start_cells,
        ]
    }

    /// Starts the history of a pattern that has been read, if its envelope fits the budget too.
    fn within(simulation: Simulation, budget: &Budget) -> Result<History> {
        budget.check_memory(simulation.forms.active().memory().saturating_mul(2))?;
        Ok(simulation.into())
    }

    /// Brings the layers into line with the simulation's rule, limits and live cells.
    fn follow_simulation(&mut self) {
        let live = &self.simulation;
        for layer in [&mut self.envelope, &mut self.marks, &mut self.start_cells] {
            // The rule is refused only if a cell lies outside its grid.
            if let (Err(_), Some(grid)) = (layer.set_rule(live.rule), live.rule.grid()) {
                let form = Form::part(layer.cells(), grid, live.rule);
                *layer = Simulation::with_form(form, live.rule, live.limits);
            }
            layer.limits = live.limits;
        }
        self.envelope |= live;
        self.start_cells &= live;
    }
}

/// Converts `forms` to tiles within the `free` bytes, and deducts what they take.
fn tiles_within<'a>(
    forms: &'a mut Forms,
    rule: &Rule,
    free: &mut usize,
    budget: &mut Budget,
) -> Result<&'a mut Tiles, Halt> {
    let tiles = forms.convert_to_tiles(rule, &mut budget.part().with_memory(*free))?;
    *free = free.saturating_sub(tiles.memory());
    Ok(tiles)
}

impl Pattern for History {}

impl Storage for History {
    const HAS_LAYERS: bool = true;

    fn from_source(
        source: &dyn CellSource,
        count: u128,
        limits: Limits,
        budget: &mut Budget,
    ) -> Result<History> {
        History::within(
            Simulation::from_source(source, count, limits, budget)?,
            budget,
        )
    }

    fn from_tree(tree: Quadtree, limits: Limits, budget: &mut Budget) -> Result<History> {
        History::within(Simulation::from_tree(tree, limits, budget)?, budget)
    }

    fn set_rule_and_generation(&mut self, rule: Rule, generation: u64) -> Result<()> {
        self.simulation.set_generation(generation);
        self.sets_mut()
            .into_iter()
            .try_for_each(|set| set.set_rule(rule))
    }

    fn add_layers(&mut self, sources: [&dyn CellSource; 3], budget: &mut Budget) -> Result<()> {
        let [live, layers @ ..] = self.sets_mut();
        let mut free = budget.memory.saturating_sub(live.forms.active().memory());
        for (layer, source) in layers.into_iter().zip(sources) {
            let engine = layer.forms.active_mut();
            source.send_to(engine, Edit::Add, &mut budget.part().with_memory(free))?;
            free = free.saturating_sub(engine.memory());
        }
        Ok(())
    }

    fn cells(&self) -> &dyn Cells {
        self.simulation.cells()
    }

    fn layers(&self) -> Option<[&dyn Cells; 3]> {
        let [_, layers @ ..] = self.sets();
        Some(layers.map(Simulation::cells))
    }

    fn rule(&self) -> Rule {
        self.simulation.rule
    }

    fn generation(&self) -> u64 {
        self.simulation.generation
    }

    fn limits(&self) -> Limits {
        self.simulation.limits
    }
}

/// Starts a history at the simulation's present generation, with no marks.
impl From<Simulation> for History {
    fn from(mut simulation: Simulation) -> History {
        let (rule, limits) = (simulation.rule, simulation.limits);
        if simulation.cells().as_board().is_some() {
            // Tiles are far quicker to copy. If they do not fit, the first advance reports it.
            let budget = &mut Budget::new(limits);
            budget.memory /= 2;
            _ = simulation.forms.convert_to_tiles(&rule, budget);
        }
        let set = |form| Simulation::with_form(form, rule, limits);
        History {
            envelope: set(Form::part(simulation.cells(), Rect::PLANE, rule)),
            marks: set(Form::empty(Algorithm::Tiles, rule)),
            start_cells: set(Form::empty(Algorithm::Tiles, rule)),
            recorder: Recorder::default(),
            simulation,
        }
    }
}

/// Starts a history at the board's present generation, with no marks.
impl From<Board> for History {
    fn from(board: Board) -> History {
        Simulation::from(board).into()
    }
}

impl fmt::Debug for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("History")
            .field("simulation", &self.simulation)
            .field("envelope", &self.envelope.population())
            .field("marks", &self.marks.population())
            .finish_non_exhaustive()
    }
}
