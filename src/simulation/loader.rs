//! Builds a simulation from a stream of runs.

use super::Simulation;
use crate::geometry::Run;
use crate::{Board, Limits, Result};

/// Builds a simulation from runs of live cells. They may overlap and come in any order.
pub(crate) struct Loader {
    board: Board,
    limits: Limits,
}

impl Loader {
    pub fn new(limits: Limits) -> Loader {
        Loader {
            board: Board::new(),
            limits,
        }
    }

    /// Fails only at the memory cap. Counting cells against their limit is up to the caller.
    pub fn add(&mut self, run: Run) -> Result<()> {
        for x in run.first..=run.last {
            self.board.insert((x, run.y));
        }
        Ok(())
    }

    /// The cells under Conway's Life, at generation 0, with the loader's limits.
    pub fn finish(self) -> Result<Simulation> {
        let mut simulation = Simulation::from(self.board);
        simulation.set_limits(self.limits);
        Ok(simulation)
    }
}
