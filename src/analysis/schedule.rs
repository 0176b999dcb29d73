//! When each proof is tried.
//!
//! The population is sampled at intervals. A proof is expensive, so it is attempted only when the
//! samples suggest that it will succeed. Samples never decide a verdict themselves.

use super::objects::ash::MAX_ROUTINE_PERIOD;
use super::period::motion::Motion;

/// After each sample, a proof is attempted by the first of its rows that is due and whose condition
/// holds. Every row is due at the limit.
#[rustfmt::skip]
const SCHEDULE: [Row; 5] = {
    use {Due::*, Proof::*, Schedule as S};
    [
        // By generation 480 the smallest guns have emitted enough output for the proof.
        row(Growth,   From { first: 480, factor: 2 },  S::has_grown,       S::source_period),
        // A large gun's population may oscillate by more than it has gained so far.
        row(Growth,   AtLimit,                         S::has_ever_risen,  S::source_period),
        // Ash with a long period does not look steady.
        row(Settling, From { first: 4096, factor: 4 }, S::has_not_grown,   S::long_period),
        row(Settling, EverySample,                     S::is_steady,       S::routine_period),
        row(Settling, AtLimit,                         |_| true,           S::routine_period),
    ]
};

/// Every interval between samples is a multiple of this, and so of the periods of nearly all
/// natural objects. Settled ash therefore has the same population at each sample.
const MIN_INTERVAL: u64 = 60;
/// The interval grows with the generation, so that about this many samples are taken while the
/// generation doubles.
const SAMPLES_PER_DOUBLING: u64 = 12;
/// While the population stays the same after a failed proof, the interval doubles up to this many
/// times. Ships are then in flight, which the engines cover far faster in long strides.
const MAX_STEADY_DOUBLINGS: usize = 3;
/// A proof on more cells than this takes seconds. Above it, growth is not attempted, and settling
/// only if the population equals an earlier sample.
const MAX_SPECULATIVE_POPULATION: u128 = 1 << 22;
/// The effort is divided by this when the population grows unevenly. Such growth mostly comes from
/// replicators, which never repeat and would use up the whole effort.
const EFFORT_DIVISOR_IF_UNEVEN: u128 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Proof {
    /// That the pattern grows for ever.
    Growth,
    /// That the pattern consists of periodic objects that never meet.
    Settling,
}

#[derive(Clone, Copy)]
enum Due {
    EverySample,
    /// At generation `first`, and again whenever the generation has grown by `factor`. An attempt
    /// in the last fifth of the run is left to the one at the limit.
    From {
        first: u64,
        factor: u64,
    },
    AtLimit,
}

struct Row {
    proof: Proof,
    due: Due,
    condition: fn(&Schedule) -> bool,
    /// The longest period to look for.
    max_period: fn(&Schedule) -> u64,
}

const fn row(
    proof: Proof,
    due: Due,
    condition: fn(&Schedule) -> bool,
    max_period: fn(&Schedule) -> u64,
) -> Row {
    Row {
        proof,
        due,
        condition,
        max_period,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct PopulationSample {
    pub generation: u64,
    pub population: u128,
}

/// The samples of one run, and its place in the [`SCHEDULE`].
pub(super) struct Schedule {
    limit: u64,
    /// The limit on period × population when looking for a gun, rake or puffer. A failed attempt
    /// takes time in proportion to that product.
    max_source_effort: u128,
    now: PopulationSample,
    earlier: Vec<PopulationSample>,
    /// For each row, the generation at which it was last due, or 0.
    last_due: [u64; SCHEDULE.len()],
}

impl Schedule {
    /// The schedule of a run from `start` up to generation `limit`.
    pub fn new(start: PopulationSample, limit: u64, max_source_effort: u128) -> Schedule {
        Schedule {
            limit,
            max_source_effort,
            now: start,
            earlier: Vec::new(),
            last_due: [0; _],
        }
    }

    pub fn is_at_limit(&self) -> bool {
        self.now.generation == self.limit
    }

    /// The generation at which to take the next sample.
    pub fn next_sample(&self) -> u64 {
        let now = self.now.generation;
        let doublings = (now / (MIN_INTERVAL * SAMPLES_PER_DOUBLING)).checked_ilog2();
        let interval = MIN_INTERVAL << doublings.unwrap_or(0);
        let factor = 1
            << self
                .equal_samples()
                .saturating_sub(3)
                .min(MAX_STEADY_DOUBLINGS);
        (now.saturating_add(interval.saturating_mul(factor))).min(self.limit)
    }

    pub fn add_sample(&mut self, sample: PopulationSample) {
        self.earlier.push(std::mem::replace(&mut self.now, sample));
    }

    /// If `proof` is to be attempted at this sample, returns the longest period to look for. Call it
    /// once for each sample and proof.
    pub fn take_attempt(&mut self, proof: Proof) -> Option<u64> {
        if !self.is_affordable(proof) {
            return None;
        }
        let now = self.now.generation;
        for (index, row) in SCHEDULE.iter().enumerate() {
            let is_due = match row.due {
                Due::EverySample => true,
                Due::From { first, factor } => {
                    now >= first.max(self.last_due[index].saturating_mul(factor))
                        && now < self.limit - self.limit / 5
                }
                Due::AtLimit => false,
            };
            if row.proof == proof && (is_due || self.is_at_limit()) {
                self.last_due[index] = now;
                if (row.condition)(self) {
                    return Some((row.max_period)(self));
                }
            }
        }
        None
    }

    fn is_affordable(&self, proof: Proof) -> bool {
        let population = self.now.population;
        population <= MAX_SPECULATIVE_POPULATION
            || proof == Proof::Settling
                && (self.earlier.iter()).any(|sample| sample.population == population)
    }

    /// The greatest population in the first half of the run. There is none soon after a hand-over
    /// from the arena.
    fn early_peak(&self) -> Option<u128> {
        let is_early = |sample: &&PopulationSample| sample.generation <= self.now.generation / 2;
        let early = self.earlier.iter().take_while(is_early);
        early.map(|sample| sample.population).max()
    }

    fn has_grown(&self) -> bool {
        (self.early_peak()).is_some_and(|peak| self.now.population > peak)
    }

    fn has_not_grown(&self) -> bool {
        (self.early_peak()).is_some_and(|peak| self.now.population <= peak)
    }

    fn has_ever_risen(&self) -> bool {
        let samples = self.earlier.iter().chain([&self.now]);
        !samples.is_sorted_by(|one, next| next.population <= one.population)
    }

    /// How many of the last samples have the present population.
    fn equal_samples(&self) -> usize {
        let is_equal = |sample: &&PopulationSample| sample.population == self.now.population;
        1 + self.earlier.iter().rev().take_while(is_equal).count()
    }

    /// Whether the pattern is dead, or just the last 3, 4, 6, 10, 18, ... samples are equal. A failed
    /// attempt is thus repeated ever more seldom.
    fn is_steady(&self) -> bool {
        self.equal_samples().saturating_sub(2).is_power_of_two() || self.now.population == 0
    }

    /// Whether the population has gained the same amount in two equal, consecutive spans that end
    /// now. That holds when the spans are whole periods of a source.
    fn has_gained_evenly(&self) -> bool {
        let now = self.now;
        self.earlier.iter().any(|middle| {
            let generation = (middle.generation).checked_sub(now.generation - middle.generation);
            let population = (2 * middle.population).checked_sub(now.population);
            let start =
                (generation.zip(population)).map(|(generation, population)| PopulationSample {
                    generation,
                    population,
                });
            middle.population < now.population
                && start.is_some_and(|start| self.earlier.contains(&start))
        })
    }

    fn routine_period(&self) -> u64 {
        MAX_ROUTINE_PERIOD.min(self.limit)
    }

    fn long_period(&self) -> u64 {
        (self.now.generation / 4).clamp(self.routine_period(), Motion::MAX_PERIOD)
    }

    fn source_period(&self) -> u64 {
        let effort = match self.has_gained_evenly() {
            true => self.max_source_effort,
            false => self.max_source_effort / EFFORT_DIVISOR_IF_UNEVEN,
        };
        let affordable = (effort / self.now.population.max(1)).min(Motion::MAX_PERIOD.into());
        (self.now.generation / 3).min(affordable as u64)
    }
}
