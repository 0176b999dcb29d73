//! Runs patterns for an analysis, and deals out its budget.
//!
//! An analysis holds up to four simulations at a time, so each gets a quarter of the memory. While it
//! works on lists of cells it holds at most two large ones, and the lists get the other half.

use super::space::Space;
use crate::budget::Budget;
use crate::{Board, ByteSize, Cell, Limits, Result, Simulation};

const MOST_SIMULATIONS: usize = 4;
/// What a proof holds for each cell of ash, in its lists, groups and zones. Measured on a large soup.
const BYTES_PER_LISTED_CELL: usize = 96;

pub(super) struct Runner<'a> {
    pub space: &'a Space,
    pub budget: Budget<'a>,
    /// A pattern with more cells than this is given up.
    pub max_population: u64,
}

impl<'a> Runner<'a> {
    pub fn new(space: &'a Space, budget: Budget<'a>, max_population: u64) -> Runner<'a> {
        Runner {
            space,
            budget,
            max_population,
        }
    }

    /// A simulation of `cells`, at generation 0.
    pub fn start(&self, cells: &[Cell]) -> Simulation {
        let mut board = Board::with_rule(self.space.rule);
        board.extend(cells);
        let mut simulation = Simulation::from(board);
        let memory = ByteSize::bytes((self.budget.memory / MOST_SIMULATIONS) as u64);
        simulation.set_limits(Limits::default().with_memory(memory));
        simulation.set_threads(self.budget.threads);
        simulation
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
        let remaining = generation - simulation.generation();
        simulation.advance_with(remaining, |_| match self.budget.poll() {
            Ok(()) => std::ops::ControlFlow::Continue(()),
            Err(_) => std::ops::ControlFlow::Break(()),
        })
    }

    pub fn is_outgrown_by(&self, simulation: &Simulation) -> bool {
        simulation.population() > u128::from(self.max_population)
    }

    /// The bytes that lists and tables of cells may take.
    pub fn list_memory(&self) -> usize {
        self.budget.memory / 2
    }

    /// The cells of `simulation`, unless they are too many to work on under the cap.
    pub fn list(&mut self, simulation: &Simulation) -> Result<Option<Vec<Cell>>> {
        let population = simulation.population();
        if population > (self.list_memory() / BYTES_PER_LISTED_CELL) as u128 {
            return Ok(None);
        }
        let mut cells = Vec::with_capacity(population as usize);
        for (index, cell) in simulation.iter().enumerate() {
            self.poll_at(index)?;
            cells.push(cell);
        }
        Ok(Some(cells))
    }
}
