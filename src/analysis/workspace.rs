//! What a classifier keeps from one pattern to the next, and the way from a pattern to its objects:
//! through the arena if the pattern fits, and then through the general engines.

use super::arena::{ArenaEnding, ArenaRunner, Checkpoints};
use super::objects::catalogue::Catalogue;
use super::runner::Runner;
use super::settling::{Settling, SettlingOutcome};
use crate::cells::Cells;
use crate::engine::Level;
use crate::{Cell, Rect, Result, Simulation};

/// The arena's cache of shapes may take the memory cap divided by this.
pub(super) const SHAPE_CACHE_DIVISOR: usize = 8;
/// The limit on period × population when looking for a gun, rake or puffer. It is enough to find
/// Noah's ark, of period 1,344, among 12,000 cells. A higher limit would waste time on soups that
/// never repeat, such as HighLife's replicators.
const MAX_SOURCE_EFFORT: u128 = 1 << 24;

/// A pattern at generation 0, in a form that either the arena or a simulation can take in. Its centre
/// is far from the edge of the plane.
pub(super) trait Specimen {
    /// A rectangle around its cells.
    fn area(&self) -> Rect;

    /// Puts its cells into `cells`, which is empty. This is called only if the area is small.
    fn list(&self, cells: &mut Vec<Cell>);

    fn load(&self, runner: &mut Runner) -> Result<Simulation>;
}

/// A caller's pattern.
pub(super) struct Given<'a> {
    pub cells: &'a dyn Cells,
    pub area: Rect,
    /// What must be added to a position in `cells` to get the caller's.
    pub offset: Cell,
}

impl Specimen for Given<'_> {
    fn area(&self) -> Rect {
        self.area
    }

    fn list(&self, cells: &mut Vec<Cell>) {
        cells.reserve(self.cells.population() as usize);
        for cell in self.cells.cells_in(Rect::PLANE) {
            cells.push(cell);
        }
    }

    fn load(&self, runner: &mut Runner) -> Result<Simulation> {
        runner.copy(self.cells)
    }
}

/// The caches and buffers for one rule. They save time and never change an answer.
#[derive(Default)]
pub(super) struct Workspace {
    pub catalogue: Catalogue,
    /// It is made for the first pattern that fits.
    arena: Option<Box<ArenaRunner>>,
    cells: Vec<Cell>,
}

impl Workspace {
    /// Runs `pattern` in the arena for at most `limit` generations. Returns `None` if the arena
    /// cannot take it.
    pub fn run_in_arena(
        &mut self,
        runner: &mut Runner,
        pattern: &dyn Specimen,
        limit: u64,
        checkpoints: Option<&mut Checkpoints>,
    ) -> Result<Option<ArenaEnding>> {
        let area = pattern.area();
        let Some(counts) = ArenaRunner::accepts(runner, area) else {
            return Ok(None);
        };
        // An error leaves cells in the arena, so it is put back only after a success.
        let mut arena = self.arena.take().unwrap_or_else(|| {
            let memory = runner.budget.memory / SHAPE_CACHE_DIVISOR;
            Box::new(ArenaRunner::new(Level::best(), counts, memory))
        });
        self.cells.clear();
        pattern.list(&mut self.cells);
        let (catalogue, start) = (&mut self.catalogue, (&self.cells[..], area));
        let ending = arena.run(runner, catalogue, start, limit, checkpoints)?;
        self.arena = Some(arena);
        Ok(Some(ending))
    }

    /// Runs `pattern` until it is proven to settle or to grow, for at most `limit` generations.
    pub fn settle(
        &mut self,
        runner: &mut Runner,
        pattern: &dyn Specimen,
        limit: u64,
    ) -> Result<SettlingOutcome> {
        let simulation = match self.run_in_arena(runner, pattern, limit, None)? {
            Some(ArenaEnding::Settled { objects, .. }) => {
                return Ok(SettlingOutcome::Settled(objects));
            }
            Some(ArenaEnding::HandedOver { cells, generation }) => {
                let mut simulation = runner.start_large(&cells)?;
                simulation.set_generation(generation);
                simulation
            }
            None => pattern.load(runner)?,
        };
        let mut settling = Settling::new(simulation, limit, MAX_SOURCE_EFFORT);
        match settling.run_until(runner, &mut self.catalogue, limit)? {
            // The pattern might have settled with more memory. The cap must not change a census, so
            // this is an error.
            SettlingOutcome::Unsettled | SettlingOutcome::Outgrown
                if settling.has_lacked_room() =>
            {
                Err(runner.budget.out_of_memory().into())
            }
            outcome => Ok(outcome),
        }
    }
}
