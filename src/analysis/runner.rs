//! Creates and advances the simulations of an analysis, and divides its memory cap among them.
//!
//! An analysis holds up to three simulations at a time, so each gets a third of the cap. Lists and
//! tables of cells may also take a third. That is safe because a pattern small enough to be listed
//! takes far less than its share as tiles.

use super::give_up::{Attempt, GiveUp};
use super::space::Space;
use crate::base::budget::{Budget, Halt};
use crate::cells::block::Edit;
use crate::cells::{CellSink, CellSource, Cells, send_cells};
use crate::simulation::Storage;
use crate::{Board, Cell, Limits, Rect, Result, Simulation};

const MEMORY_SHARES: usize = 3;
/// The bytes that a proof needs for each cell, in its lists, groups and zones. Measured on the ash
/// of a large soup.
const BYTES_PER_LISTED_CELL: usize = 96;
/// Under a small cap, lists may also take this much of the 16 MiB by which a job may exceed its cap.
/// The process was measured to grow by 1.5 times what the lists are allowed.
const SPARE_MEMORY: usize = 6 << 20;
/// Up to this size, which is that of 2^17 cells, lists may take half of the cap and the spare memory.
const MAX_SMALL_LIST_MEMORY: usize = BYTES_PER_LISTED_CELL << 17;

/// The context that every step of an analysis shares: the rule, the budget and the limits.
pub(crate) struct Runner<'a> {
    pub space: &'a Space,
    pub budget: Budget<'a>,
    /// The analysis gives up on a pattern that has more cells than this.
    pub max_population: u64,
    /// This runner's part of [`SPARE_MEMORY`], which the threads of one job must share.
    pub spare_memory: usize,
}

impl<'a> Runner<'a> {
    pub fn new(space: &'a Space, budget: Budget<'a>, max_population: u64) -> Runner<'a> {
        Runner {
            space,
            budget,
            max_population,
            spare_memory: SPARE_MEMORY,
        }
    }

    /// A simulation of the few `cells` of one object, at generation 0. Creating it ignores the
    /// budget.
    #[inline(never)]
    pub fn start(&self, cells: &[Cell]) -> Simulation {
        let mut board = Board::with_rule(self.space.rule);
        board.extend(cells);
        Simulation::from(board)
    }

    /// A simulation of any number of `cells`, at generation 0, created within the budget.
    pub fn start_large(&mut self, cells: &[Cell]) -> Result<Simulation> {
        self.load(&CellSlice(cells), cells.len() as u128)
    }

    /// A simulation of `pattern`, at generation 0. A quadtree is copied as a tree, not cell by
    /// cell.
    #[inline(never)]
    pub fn copy(&mut self, pattern: &dyn Cells) -> Result<Simulation> {
        let Some(tree) = pattern.as_tree() else {
            return self.load(pattern, pattern.population());
        };
        let tree = tree.cropped(Rect::PLANE);
        let mut simulation =
            Simulation::from_tree(tree, Limits::default(), &mut self.simulation_budget())?;
        simulation.set_rule(self.space.rule)?;
        Ok(simulation)
    }

    /// A simulation of the at most `count` cells that `cells` sends, created within the budget.
    #[inline(never)]
    pub fn load(&mut self, cells: &dyn CellSource, count: u128) -> Result<Simulation> {
        let limits = Limits::default();
        let mut simulation =
            Simulation::from_source(cells, count, limits, &mut self.simulation_budget())?;
        simulation.set_rule(self.space.rule)?;
        Ok(simulation)
    }

    /// The budget of one simulation.
    fn simulation_budget(&mut self) -> Budget<'_> {
        let memory = self.budget.memory / MEMORY_SHARES;
        self.budget.part().with_memory(memory)
    }

    /// Gives the caller a chance to cancel.
    #[inline(never)]
    pub fn poll(&mut self) -> Result<()> {
        Ok(self.budget.poll()?)
    }

    /// Polls at regular intervals of `index`, for long loops whose iterations are cheap.
    pub fn poll_at(&mut self, index: usize) -> Result<()> {
        Ok(self.budget.poll_at(index)?)
    }

    #[inline(never)]
    pub fn advance_to(&mut self, simulation: &mut Simulation, generation: u64) -> Result<()> {
        self.poll()?;
        simulation.advance_within(
            generation - simulation.generation(),
            &mut self.simulation_budget(),
        )
    }

    /// Whether `simulation` has more cells than [`max_population`](Self::max_population).
    pub fn is_outgrown_by(&self, simulation: &Simulation) -> bool {
        simulation.population() > u128::from(self.max_population)
    }

    /// The bytes that lists and tables of cells may take.
    pub fn list_memory(&self) -> usize {
        self.budget.memory / MEMORY_SHARES
    }

    /// Gives up unless a table of `bytes` fits under the memory cap.
    pub fn check_memory(&self, bytes: u128) -> Attempt<()> {
        let small = (self.budget.memory / 2 + self.spare_memory).min(MAX_SMALL_LIST_MEMORY);
        match bytes <= self.list_memory().max(small) as u128 {
            true => Ok(()),
            false => Err(GiveUp::NoRoom),
        }
    }

    /// Gives up unless there is room for a proof on `population` cells.
    pub fn check_room_for(&self, population: u128) -> Attempt<()> {
        self.check_memory(population.saturating_mul(BYTES_PER_LISTED_CELL as u128))
    }

    /// The cells of `pattern`, if there is room for a proof on that many.
    #[inline(never)]
    pub fn list(&mut self, pattern: &dyn Cells) -> Attempt<Vec<Cell>> {
        let population = pattern.population();
        self.check_room_for(population)?;
        let mut cells = Vec::with_capacity(population as usize);
        for (index, cell) in pattern.cells_in(Rect::PLANE).enumerate() {
            self.poll_at(index)?;
            cells.push(cell);
        }
        Ok(cells)
    }

    /// The cells that `cells` become after `generations`, if there is room to [`list`](Self::list) them.
    #[inline(never)]
    pub fn list_after(&mut self, cells: &[Cell], generations: u64) -> Attempt<Vec<Cell>> {
        let mut simulation = self.start_large(cells)?;
        self.advance_to(&mut simulation, generations)?;
        self.list(simulation.cells())
    }
}

struct CellSlice<'a>(&'a [Cell]);

impl CellSource for CellSlice<'_> {
    fn send_to(
        &self,
        sink: &mut dyn CellSink,
        edit: Edit,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        send_cells(self.0.iter().copied(), sink, edit, budget)
    }
}
