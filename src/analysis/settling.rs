//! Runs a pattern, and chooses the moments at which to try to prove that it has settled.

use super::ash::prove_settled;
use super::catalogue::{Catalogue, Object};
use super::motion::Motion;
use super::runner::Runner;
use crate::{Result, Simulation};

/// Every stride is a multiple of this, and so of the periods of nearly all natural objects.
const SHORTEST_STRIDE: u64 = 60;
/// Strides double as time goes on, so that there are about this many to each doubling of it.
const STRIDES_PER_DOUBLING: u64 = 12;
/// The longest period that a routine attempt looks for.
const ROUTINE_PERIOD: u64 = 64;
/// When to make the first attempt that waits for no steady population and looks for long periods.
const FIRST_THOROUGH_ATTEMPT: u64 = 4096;

pub(super) enum Outcome {
    /// From the simulation's generation on, there are only these objects.
    Settled(Vec<Object>),
    Unsettled,
    /// The population passed its limit.
    Outgrown,
}

pub(super) struct Settling {
    simulation: Simulation,
    limit: u64,
    /// The generation and the population at the end of each stride.
    samples: Vec<(u64, u128)>,
    next_thorough_attempt: u64,
}

impl Settling {
    pub fn new(simulation: Simulation, limit: u64) -> Settling {
        Settling {
            samples: vec![(0, simulation.population())],
            simulation,
            limit,
            next_thorough_attempt: FIRST_THOROUGH_ATTEMPT,
        }
    }

    pub fn generation(&self) -> u64 {
        self.simulation.generation()
    }

    /// Takes strides until the pattern's fate is known, or `horizon` or the limit is reached.
    pub fn run_until(
        &mut self,
        runner: &mut Runner,
        catalogue: &mut Catalogue,
        horizon: u64,
    ) -> Result<Outcome> {
        loop {
            self.stride(runner)?;
            if runner.is_outgrown_by(&self.simulation) {
                return Ok(Outcome::Outgrown);
            }
            if let Some(max_period) = self.period_worth_trying() {
                let cells = self.simulation.iter().collect();
                if let Some(objects) = prove_settled(runner, catalogue, cells, max_period)? {
                    return Ok(Outcome::Settled(objects));
                }
            }
            if self.generation() >= horizon.min(self.limit) {
                return Ok(Outcome::Unsettled);
            }
        }
    }

    fn stride(&mut self, runner: &mut Runner) -> Result<()> {
        let doublings =
            (self.generation() / (SHORTEST_STRIDE * STRIDES_PER_DOUBLING)).checked_ilog2();
        let stride = SHORTEST_STRIDE << doublings.unwrap_or(0);
        let end = self.generation().saturating_add(stride).min(self.limit);
        runner.advance_to(&mut self.simulation, end)?;
        runner.budget.progress.done = end;
        self.samples.push((end, self.simulation.population()));
        Ok(())
    }

    /// The longest period to look for now, if it is worth looking at all.
    fn period_worth_trying(&mut self) -> Option<u64> {
        let (now, population) = (self.generation(), self.simulation.population());
        let routine = ROUTINE_PERIOD.min(self.limit);
        let is_last = now == self.limit;
        if is_last || now >= self.next_thorough_attempt {
            self.next_thorough_attempt = now.saturating_mul(4);
            let mut first_half = self
                .samples
                .iter()
                .take_while(|&&(then, _)| then <= now / 2);
            let is_growing = first_half.all(|&(_, earlier)| earlier < population);
            if !is_growing {
                return Some((now / 4).clamp(routine, Motion::LONGEST_PERIOD));
            }
        }
        let is_steady =
            matches!(self.samples[..], [.., (_, a), (_, b), (_, c)] if a == b && b == c);
        (is_last || is_steady || population == 0).then_some(routine)
    }
}
