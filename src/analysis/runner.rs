//! Runs patterns for an analysis, and deals out its budget.
//!
//! An analysis holds up to three simulations at a time, so each gets a third of the memory. Lists of
//! cells get a third too: a pattern whose cells fit in a list takes far less as tiles.

use super::space::Space;
use crate::base::budget::{Budget, Halt};
use crate::cells::block::Edit;
use crate::cells::{CellSink, CellSource, Cells, send_cells};
use crate::simulation::Storage;
use crate::{Board, Cell, Limits, Rect, Result, Simulation};

const MEMORY_SHARES: usize = 3;
/// What a proof holds for each cell of ash, in its lists, groups and zones. Measured on a large soup.
const BYTES_PER_LISTED_CELL: usize = 96;
/// So many cells are listed under any cap, since they fit in the 16 MiB that a job may take beyond it.
const ALWAYS_LISTED: usize = 1 << 17;

pub(crate) struct Runner<'a> {
    pub space: &'a Space,
    pub budget: Budget<'a>,
    /// A pattern with more cells than this is given up.
    pub max_population: u64,
    /// Raised when some work is left undone because it does not fit under the cap.
    pub lacked_room: bool,
}

impl<'a> Runner<'a> {
    pub fn new(space: &'a Space, budget: Budget<'a>, max_population: u64) -> Runner<'a> {
        Runner {
            space,
            budget,
            max_population,
            lacked_room: false,
        }
    }

    /// A simulation of the `cells` of one object, at generation 0.
    pub fn start(&self, cells: &[Cell]) -> Simulation {
        let mut board = Board::with_rule(self.space.rule);
        board.extend(cells);
        Simulation::from(board)
    }

    /// A simulation of any number of `cells`, at generation 0.
    pub fn start_large(&mut self, cells: &[Cell]) -> Result<Simulation> {
        self.load(&Listed(cells), cells.len() as u128)
    }

    /// A simulation of `pattern`, at generation 0. A tree stays a tree.
    pub fn copy(&mut self, pattern: &dyn Cells) -> Result<Simulation> {
        let Some(tree) = pattern.as_tree() else {
            return self.load(pattern, pattern.population());
        };
        let tree = tree.cropped(Rect::PLANE);
        let mut simulation = Simulation::from_tree(tree, Limits::default(), &mut self.share())?;
        simulation.set_rule(self.space.rule)?;
        Ok(simulation)
    }

    fn load(&mut self, cells: &dyn CellSource, count: u128) -> Result<Simulation> {
        let limits = Limits::default();
        let mut simulation = Simulation::from_source(cells, count, limits, &mut self.share())?;
        simulation.set_rule(self.space.rule)?;
        Ok(simulation)
    }

    fn share(&mut self) -> Budget<'_> {
        let memory = self.budget.memory / MEMORY_SHARES;
        self.budget.part().with_memory(memory)
    }

    /// Gives the caller a chance to cancel.
    pub fn poll(&mut self) -> Result<()> {
        Ok(self.budget.poll()?)
    }

    /// Polls at every so many of the small items of a long loop.
    pub fn poll_at(&mut self, index: usize) -> Result<()> {
        Ok(self.budget.poll_at(index)?)
    }

    pub fn advance_to(&mut self, simulation: &mut Simulation, generation: u64) -> Result<()> {
        self.poll()?;
        simulation.advance_within(generation - simulation.generation(), &mut self.share())
    }

    pub fn is_outgrown_by(&self, simulation: &Simulation) -> bool {
        simulation.population() > u128::from(self.max_population)
    }

    /// The bytes that lists and tables of cells may take.
    pub fn list_memory(&self) -> usize {
        self.budget.memory / MEMORY_SHARES
    }

    /// Whether a table of `bytes` fits under the cap.
    pub fn has_room_for(&mut self, bytes: u128) -> bool {
        let room = (self.list_memory()).max(ALWAYS_LISTED * BYTES_PER_LISTED_CELL);
        self.lacked_room |= bytes > room as u128;
        bytes <= room as u128
    }

    /// The cells of `pattern`, unless they are too many to work on under the cap.
    pub fn list(&mut self, pattern: &dyn Cells) -> Result<Option<Vec<Cell>>> {
        let population = pattern.population();
        if !self.has_room_for(population.saturating_mul(BYTES_PER_LISTED_CELL as u128)) {
            return Ok(None);
        }
        let mut cells = Vec::with_capacity(population as usize);
        for (index, cell) in pattern.cells_in(Rect::PLANE).enumerate() {
            self.poll_at(index)?;
            cells.push(cell);
        }
        Ok(Some(cells))
    }
}

struct Listed<'a>(&'a [Cell]);

impl CellSource for Listed<'_> {
    fn send_to(
        &self,
        sink: &mut dyn CellSink,
        edit: Edit,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        send_cells(self.0.iter().copied(), sink, edit, budget)
    }
}
