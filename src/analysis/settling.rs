//! Runs a pattern in the general engines, and makes the attempts that its schedule calls for: to
//! prove that it has settled, or that it grows for ever.

use super::give_up::{Attempt, GiveUp, if_possible};
use super::growth::{Growth, prove_growth};
use super::objects::ash::prove_settled;
use super::objects::catalogue::Catalogue;
use super::objects::object::Object;
use super::runner::Runner;
use super::schedule::{PopulationSample, Proof, Schedule};
use crate::{Result, Simulation};

pub(super) enum SettlingOutcome {
    /// From the current generation on, the pattern consists only of these objects.
    Settled(Vec<Object>),
    Grows(Growth),
    /// Nothing was proven before the horizon or the limit.
    Unsettled,
    /// The population exceeded its limit, or the final attempt did not fit under the memory cap.
    Outgrown,
}

/// A running pattern, with the schedule of proof attempts.
pub(super) struct Settling {
    simulation: Simulation,
    schedule: Schedule,
    has_lacked_room: bool,
}

impl Settling {
    /// Prepares to run `simulation` from its current generation up to generation `limit`.
    /// `max_source_effort` limits period × population in a proof of growth.
    pub fn new(simulation: Simulation, limit: u64, max_source_effort: u128) -> Settling {
        Settling {
            schedule: Schedule::new(sample_of(&simulation), limit, max_source_effort),
            simulation,
            has_lacked_room: false,
        }
    }

    pub fn generation(&self) -> u64 {
        self.simulation.generation()
    }

    /// Whether any attempt gave up for lack of room, and so might have succeeded under a higher cap.
    pub fn has_lacked_room(&self) -> bool {
        self.has_lacked_room
    }

    /// Runs the pattern until a proof succeeds, or until `horizon` or the limit is reached.
    pub fn run_until(
        &mut self,
        runner: &mut Runner,
        catalogue: &mut Catalogue,
        horizon: u64,
    ) -> Result<SettlingOutcome> {
        loop {
            runner.advance_to(&mut self.simulation, self.schedule.next_sample())?;
            runner.budget.progress.done = self.generation();
            self.schedule.add_sample(sample_of(&self.simulation));
            if runner.is_outgrown_by(&self.simulation) {
                return Ok(SettlingOutcome::Outgrown);
            }
            if let Some(max_period) = self.schedule.take_attempt(Proof::Growth) {
                let attempt = prove_growth(runner, catalogue, &self.simulation, max_period);
                if let Some(growth) = self.result_of(attempt)? {
                    return Ok(SettlingOutcome::Grows(growth));
                }
            }
            if let Some(max_period) = self.schedule.take_attempt(Proof::Settling) {
                let attempt = (runner.list(self.simulation.cells()))
                    .and_then(|cells| prove_settled(runner, catalogue, cells, max_period));
                let is_outgrown =
                    matches!(attempt, Err(GiveUp::NoRoom)) && self.schedule.is_at_limit();
                if let Some(objects) = self.result_of(attempt)? {
                    return Ok(SettlingOutcome::Settled(objects));
                } else if is_outgrown {
                    return Ok(SettlingOutcome::Outgrown);
                }
            }
            if self.generation() >= horizon || self.schedule.is_at_limit() {
                return Ok(SettlingOutcome::Unsettled);
            }
        }
    }

    /// The result of `attempt`, if it has one. A lack of room is recorded.
    fn result_of<T>(&mut self, attempt: Attempt<T>) -> Result<Option<T>> {
        self.has_lacked_room |= matches!(attempt, Err(GiveUp::NoRoom));
        if_possible(attempt)
    }
}

fn sample_of(simulation: &Simulation) -> PopulationSample {
    PopulationSample {
        generation: simulation.generation(),
        population: simulation.population(),
    }
}
