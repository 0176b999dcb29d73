//! Runs a pattern, and chooses the moments at which to try to prove what it will be for ever.

use super::growth::{Growth, prove_growth};
use super::objects::ash::prove_settled;
use super::objects::catalogue::Catalogue;
use super::objects::object::Object;
use super::period::motion::Motion;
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
/// When to make the first attempt at endless growth: late enough for the smallest guns' trails.
const FIRST_GROWTH_ATTEMPT: u64 = 480;
/// More cells than this take seconds to look through, so that is not done on the off chance.
const MOST_CELLS_ON_A_CHANCE: u128 = 1 << 22;
/// Uneven growth is mostly that of replicators, which never repeat and would use up all the effort.
const EFFORT_DIVISOR_IF_UNEVEN: u128 = 16;

pub(super) enum Outcome {
    /// From the simulation's generation on, there are only these objects.
    Settled(Vec<Object>),
    Grows(Growth),
    Unsettled,
    /// The population passed its limit, or was too large for the last attempt to fit under the cap.
    Outgrown,
}

pub(super) struct Settling {
    simulation: Simulation,
    limit: u64,
    /// The most that the period of a gun, rake or puffer times the population may be. A search that
    /// fails takes time in proportion.
    pub source_effort: u128,
    /// The generation and the population at the end of each stride.
    samples: Vec<(u64, u128)>,
    next_thorough_attempt: u64,
    next_growth_attempt: u64,
}

impl Settling {
    /// Goes on from the generation of `simulation`, up to the generation `limit`.
    pub fn new(simulation: Simulation, limit: u64) -> Settling {
        Settling {
            samples: vec![(simulation.generation(), simulation.population())],
            simulation,
            limit,
            source_effort: u128::MAX,
            next_thorough_attempt: FIRST_THOROUGH_ATTEMPT,
            next_growth_attempt: FIRST_GROWTH_ATTEMPT,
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
            if let Some(max_period) = self.source_period_worth_trying()
                && let Some(growth) = prove_growth(runner, catalogue, &self.simulation, max_period)?
            {
                return Ok(Outcome::Grows(growth));
            }
            if let Some(max_period) = self.period_worth_trying() {
                if let Some(cells) = runner.list(self.simulation.cells())? {
                    if let Some(objects) = prove_settled(runner, catalogue, cells, max_period)? {
                        return Ok(Outcome::Settled(objects));
                    }
                } else if self.generation() == self.limit {
                    return Ok(Outcome::Outgrown);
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

    /// The longest period of an object to look for now, if it is worth looking at all.
    fn period_worth_trying(&mut self) -> Option<u64> {
        let (now, population) = (self.generation(), self.simulation.population());
        let mut earlier = self.samples.iter().rev().skip(1);
        if population > MOST_CELLS_ON_A_CHANCE && earlier.all(|sample| sample.1 != population) {
            return None;
        }
        let routine = ROUTINE_PERIOD.min(self.limit);
        let is_last = now == self.limit;
        if is_last || now >= self.next_thorough_attempt {
            self.next_thorough_attempt = now.saturating_mul(4);
            if !self.is_growing() {
                return Some((now / 4).clamp(routine, Motion::LONGEST_PERIOD));
            }
        }
        // While the population stays the same, a failed attempt is made again ever more seldom.
        let alike = self
            .samples
            .iter()
            .rev()
            .take_while(|sample| sample.1 == population);
        let is_steady = alike.count().saturating_sub(2).is_power_of_two();
        (is_last || is_steady || population == 0).then_some(routine)
    }

    /// The longest period of a source to look for now, if it is worth looking at all.
    fn source_period_worth_trying(&mut self) -> Option<u64> {
        let (now, population) = (self.generation(), self.simulation.population());
        let is_last = now == self.limit;
        if now < self.next_growth_attempt && !is_last || population > MOST_CELLS_ON_A_CHANCE {
            return None;
        }
        self.next_growth_attempt = now.saturating_mul(2);
        let has_doubled = self.samples[0].0 <= now / 2;
        // A large gun's population may swing by more than it has gained yet.
        let has_last_chance = is_last && !self.samples.windows(2).all(|two| two[1].1 <= two[0].1);
        let effort = match self.has_gained_evenly() {
            true => self.source_effort,
            false => self.source_effort / EFFORT_DIVISOR_IF_UNEVEN,
        };
        let affordable = (effort / population.max(1)).min(Motion::LONGEST_PERIOD.into());
        (has_doubled && self.is_growing() || has_last_chance)
            .then(|| (now / 3).min(affordable as u64))
    }

    /// Whether the population has gained alike in two equal spans that end now. It has if they are
    /// whole periods of a source.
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
        let mut first_half = self.samples.iter().take_while(|sample| sample.0 <= now / 2);
        first_half.all(|&(_, earlier)| earlier < population)
    }
}
