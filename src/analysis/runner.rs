//! Runs patterns for an analysis, within its limits and under its caller's eye.

use std::ops::ControlFlow;

use super::space::Space;
use crate::{Board, Cell, Error, Limits, Progress, Result, Simulation, Threads};

pub(super) struct Runner<'a> {
    pub space: &'a Space,
    pub limits: Limits,
    pub threads: Threads,
    /// A pattern with more cells than this is given up.
    pub max_population: u64,
    /// What `watch` is told.
    pub progress: Progress,
    pub watch: &'a mut dyn FnMut(Progress) -> ControlFlow<()>,
}

impl Runner<'_> {
    /// A simulation of `cells`, at generation 0.
    pub fn start(&self, cells: &[Cell]) -> Simulation {
        let mut board = Board::with_rule(self.space.rule);
        board.extend(cells);
        let mut simulation = Simulation::from(board);
        simulation.set_limits(self.limits);
        simulation.set_threads(self.threads);
        simulation
    }

    /// Gives the caller a chance to cancel.
    pub fn poll(&mut self) -> Result<()> {
        match (self.watch)(self.progress) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::cancelled()),
        }
    }

    /// Polls at every so many of the small items of a long loop.
    pub fn poll_at(&mut self, index: usize) -> Result<()> {
        if index % 1024 == 1023 {
            self.poll()
        } else {
            Ok(())
        }
    }

    pub fn advance_to(&mut self, simulation: &mut Simulation, generation: u64) -> Result<()> {
        self.poll()?;
        let remaining = generation - simulation.generation();
        simulation.advance_with(remaining, |_| (self.watch)(self.progress))
    }

    pub fn is_outgrown_by(&self, simulation: &Simulation) -> bool {
        simulation.population() > u128::from(self.max_population)
    }
}
