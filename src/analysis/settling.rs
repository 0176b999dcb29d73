//! Runs a pattern, and decides when to try to prove that it has settled or that it grows for ever.
//!
//! The population is sampled at intervals. A proof is expensive, so it is attempted only when the
//! samples suggest that it will succeed, and at a few scheduled generations. Samples never decide a
//! verdict themselves.

use super::give_up::{Attempt, GiveUp, if_possible};
use super::growth::{Growth, prove_growth};
use super::objects::ash::prove_settled;
use super::objects::catalogue::Catalogue;
use super::objects::object::Object;
use super::period::motion::Motion;
use super::runner::Runner;
use crate::{Result, Simulation};

/// Every interval between samples is a multiple of this, and so of the periods of nearly all
/// natural objects. Settled ash therefore has the same population at each sample.
const MIN_INTERVAL: u64 = 60;
/// The interval grows with the generation, so that about this many samples are taken while the
/// generation doubles.
const SAMPLES_PER_DOUBLING: u64 = 12;
/// The longest period that a routine attempt looks for.
const MAX_ROUTINE_PERIOD: u64 = 64;
/// The generation of the first *thorough* attempt, which looks for long periods and is made even if
/// the population is not steady.
const FIRST_THOROUGH_ATTEMPT: u64 = 4096;
/// The generation of the first attempt to prove growth. By then the smallest guns have emitted
/// enough output for the proof.
const FIRST_GROWTH_ATTEMPT: u64 = 480;
/// A proof on more cells than this takes seconds. Above it, growth is not attempted, and settling
/// only if the population equals an earlier sample.
const MAX_SPECULATIVE_POPULATION: u128 = 1 << 22;
/// The effort is divided by this when the population grows unevenly. Such growth mostly comes from
/// replicators, which never repeat and would use up the whole effort.
const EFFORT_DIVISOR_IF_UNEVEN: u128 = 16;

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
    limit: u64,
    /// The limit on period × population when looking for a gun, rake or puffer. A failed attempt
    /// takes time in proportion to that product.
    pub max_source_effort: u128,
    /// Whether any attempt gave up for lack of room, and so might have succeeded under a higher cap.
    pub has_lacked_room: bool,
    /// The generation and the population of each sample.
    samples: Vec<(u64, u128)>,
    next_thorough_attempt: u64,
    next_growth_attempt: u64,
}

impl Settling {
    /// Prepares to run `simulation` from its current generation up to generation `limit`.
    pub fn new(simulation: Simulation, limit: u64) -> Settling {
        Settling {
            samples: vec![(simulation.generation(), simulation.population())],
            simulation,
            limit,
            max_source_effort: u128::MAX,
            has_lacked_room: false,
            next_thorough_attempt: FIRST_THOROUGH_ATTEMPT,
            next_growth_attempt: FIRST_GROWTH_ATTEMPT,
        }
    }

    pub fn generation(&self) -> u64 {
        self.simulation.generation()
    }

    /// Runs the pattern until a proof succeeds, or until `horizon` or the limit is reached.
    pub fn run_until(
        &mut self,
        runner: &mut Runner,
        catalogue: &mut Catalogue,
        horizon: u64,
    ) -> Result<SettlingOutcome> {
        loop {
            self.take_sample(runner)?;
            if runner.is_outgrown_by(&self.simulation) {
                return Ok(SettlingOutcome::Outgrown);
            }
            if let Some(max_period) = self.schedule_growth_attempt() {
                let attempt = prove_growth(runner, catalogue, &self.simulation, max_period);
                if let Some(growth) = self.result_of(attempt)? {
                    return Ok(SettlingOutcome::Grows(growth));
                }
            }
            if let Some(max_period) = self.schedule_settling_attempt() {
                let attempt = (runner.list(self.simulation.cells()))
                    .and_then(|cells| prove_settled(runner, catalogue, cells, max_period));
                let is_outgrown =
                    matches!(attempt, Err(GiveUp::NoRoom)) && self.generation() == self.limit;
                if let Some(objects) = self.result_of(attempt)? {
                    return Ok(SettlingOutcome::Settled(objects));
                } else if is_outgrown {
                    return Ok(SettlingOutcome::Outgrown);
                }
            }
            if self.generation() >= horizon.min(self.limit) {
                return Ok(SettlingOutcome::Unsettled);
            }
        }
    }

    /// The result of `attempt`, if it has one. A lack of room is recorded.
    fn result_of<T>(&mut self, attempt: Attempt<T>) -> Result<Option<T>> {
        self.has_lacked_room |= matches!(attempt, Err(GiveUp::NoRoom));
        if_possible(attempt)
    }

    /// Advances by one interval, and records the population.
    fn take_sample(&mut self, runner: &mut Runner) -> Result<()> {
        let doublings = (self.generation() / (MIN_INTERVAL * SAMPLES_PER_DOUBLING)).checked_ilog2();
        let interval = MIN_INTERVAL << doublings.unwrap_or(0);
        let end = self.generation().saturating_add(interval).min(self.limit);
        runner.advance_to(&mut self.simulation, end)?;
        runner.budget.progress.done = end;
        self.samples.push((end, self.simulation.population()));
        Ok(())
    }

    /// Decides whether to try now to prove that the pattern has settled, and updates the schedule.
    /// If so, returns the longest period of an object to look for.
    fn schedule_settling_attempt(&mut self) -> Option<u64> {
        let (now, population) = (self.generation(), self.simulation.population());
        let mut earlier = self.samples[..self.samples.len() - 1].iter();
        if population > MAX_SPECULATIVE_POPULATION && earlier.all(|sample| sample.1 != population) {
            return None;
        }
        let routine = MAX_ROUTINE_PERIOD.min(self.limit);
        let is_last = now == self.limit;
        if is_last || now >= self.next_thorough_attempt {
            self.next_thorough_attempt = now.saturating_mul(4);
            if !self.is_growing() {
                return Some((now / 4).clamp(routine, Motion::MAX_PERIOD));
            }
        }
        // Try when the last 3, 4, 6, 10, 18, ... samples are equal, so that a failed attempt is
        // repeated at doubling intervals.
        let last_change = self
            .samples
            .iter()
            .rposition(|sample| sample.1 != population);
        let equal_samples = self.samples.len() - last_change.map_or(0, |index| index + 1);
        let is_steady = equal_samples.saturating_sub(2).is_power_of_two();
        (is_last || is_steady || population == 0).then_some(routine)
    }

    /// Decides whether to try now to prove endless growth, and updates the schedule. If so, returns
    /// the longest period of a source to look for.
    fn schedule_growth_attempt(&mut self) -> Option<u64> {
        let (now, population) = (self.generation(), self.simulation.population());
        let is_last = now == self.limit;
        if now < self.next_growth_attempt && !is_last || population > MAX_SPECULATIVE_POPULATION {
            return None;
        }
        self.next_growth_attempt = now.saturating_mul(2);
        // `is_growing` means nothing unless there is a sample from the first half of the run.
        let has_early_sample = self.samples[0].0 <= now / 2;
        // A large gun's population may oscillate by more than it has gained so far. At the limit,
        // therefore, try any pattern whose population has ever risen.
        let has_last_chance = is_last && !self.samples.windows(2).all(|two| two[1].1 <= two[0].1);
        let effort = match self.has_gained_evenly() {
            true => self.max_source_effort,
            false => self.max_source_effort / EFFORT_DIVISOR_IF_UNEVEN,
        };
        let affordable = (effort / population.max(1)).min(Motion::MAX_PERIOD.into());
        (has_early_sample && self.is_growing() || has_last_chance)
            .then(|| (now / 3).min(affordable as u64))
    }

    /// Whether the population has gained the same amount in two equal, consecutive spans that end
    /// now. That holds when the spans are whole periods of a source.
    fn has_gained_evenly(&self) -> bool {
        let (now, population) = (self.generation(), self.simulation.population());
        self.samples.iter().any(|&(middle, then)| {
            let start = (middle.checked_sub(now - middle)).zip((2 * then).checked_sub(population));
            then < population && start.is_some_and(|start| self.samples.contains(&start))
        })
    }

    /// Whether the population is greater than at any time in the first half of the run.
    fn is_growing(&self) -> bool {
        let (now, population) = (self.generation(), self.simulation.population());
        for &(generation, earlier) in &self.samples {
            if generation > now / 2 {
                break;
            } else if earlier >= population {
                return false;
            }
        }
        true
    }
}
