//! What the tiles would cost, and how much of that a trial of another engine may lose.
//!
//! The tiles' own work tells machines from chaos. That of anything periodic is level, or rises along
//! a straight line as it builds, while that of chaos wanders. Work is in the units of
//! [`Budget::work`](crate::base::budget::Budget::work), and the numbers were checked on the tuning half of
//! the survey in `benches/peers`.

use crate::engine::Stride;

/// The share of the whole run that trials may lose, and so what Auto costs where HashLife never pays.
const SHARE: f64 = 0.3;
/// A soup keeps less than this of its population from the first sample to the last, until it is ash.
const FADING: f64 = 0.94;
/// How far a regular pattern's samples stray from a straight line. Chaos strays by some 20%.
const WOBBLE: f64 = 0.05;
/// Work that rises from each sample to the next, and by this factor in all, is a machine's too, once it
/// is more in a generation than a methuselah's gets.
const BUILDING: f64 = 1.7;
const BUSIER_THAN_CHAOS: f64 = 25.0;
/// The first cells that a pattern gains are mostly ash, which costs the tiles nothing.
const ASH: f64 = 1200.0;
/// A pattern that comes in a tree was most likely made by HashLife. It counts as a regular one that
/// has run for this many generations.
const PAST_OF_A_TREE: f64 = 16_384.0;
/// The first jump of a soup makes 0.67 to 0.95 new leaves for each result. That of a machine makes 0.57
/// at most, since its parts are alike.
const NOVELTY_OF_CHAOS: f64 = 0.63;
/// A regular pattern counts as this much older, so that a first trial is long enough for the common
/// periods. HashLife has seen every phase of period p after lcm(p, 8) generations.
const HEAD_START: f64 = 600.0;
/// With one fewer, every other methuselah looked regular at some time.
const SAMPLES: usize = 5;
/// A sample covers at least two passes, and so much work that it does not come out level by chance.
const LEAST_SAMPLE: Stride = Stride {
    generations: 4,
    work: 128,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Trend {
    /// It is burning out, or is too young to tell.
    #[default]
    Fading,
    Erratic,
    Regular,
}

#[derive(Clone, Copy, Debug, Default)]
struct Sample {
    /// The middle of the generations that it covers.
    age: f64,
    rate: f64,
    /// At their end. It is 0 only in a sample that has not been taken.
    population: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Forecast {
    /// The generations since the pattern was last edited.
    pub age: u64,
    /// The work that the tiles did for them, or would have done.
    past: f64,
    /// What that was when the tiles last showed the trend, with the head start.
    past_of_trend: f64,
    /// The work of one generation.
    pub rate: f64,
    /// The size of the pattern, in blocks.
    pub blocks: f64,
    pub trend: Trend,
    /// Whether HashLife found it so. There is so much of a large soup that its work does not wander.
    pub is_chaos: bool,
    /// The latest, each a quarter later than the last.
    samples: [Sample; SAMPLES],
    sampled_at: u64,
    /// What the tiles have done since then.
    unsampled: Stride,
}

impl Forecast {
    pub fn has_begun(&self) -> bool {
        self.samples[SAMPLES - 1].population > 0.0
    }

    /// Supposes that all of a tree's `blocks` would be awake, at `rate` each.
    pub fn begin_on_tree(&mut self, population: u128, blocks: u64, rate: f64) {
        (self.blocks, self.rate) = (blocks as f64, blocks as f64 * rate);
        self.add_sample(population, 0);
        self.samples = [self.samples[SAMPLES - 1]; SAMPLES];
        (self.past, self.trend) = (self.rate * PAST_OF_A_TREE, Trend::Regular);
        self.past_of_trend = self.past;
    }

    /// The generations until the next sample, which is 0 once it is due.
    pub fn until_sample(&self) -> u64 {
        // A sample stops all threads, and has little news while a soup burns down.
        let is_burning_down = self.trend == Trend::Fading
            && (self.samples).is_sorted_by(|earlier, later| earlier.population > later.population);
        let by_age = self.sampled_at / if is_burning_down { 1 } else { 4 };
        let for_work = match self.has_begun() {
            true => (LEAST_SAMPLE.work as f64 / self.rate.max(1.0)) as u64,
            false => 0,
        };
        let interval = by_age.max(for_work).max(LEAST_SAMPLE.generations);
        (self.sampled_at.saturating_add(interval / 2 * 2)).saturating_sub(self.age)
    }

    pub fn record_tiles(&mut self, stride: Stride) {
        self.age = self.age.saturating_add(stride.generations);
        self.past += stride.work as f64;
        self.unsampled.generations += stride.generations;
        self.unsampled.work += stride.work;
    }

    /// Records generations that another engine ran, and gives the work that they spared the tiles.
    pub fn record_spared(&mut self, generations: u64) -> f64 {
        let work = self.rate * generations as f64;
        self.age = self.age.saturating_add(generations);
        self.past += work;
        work
    }

    pub fn record_novelty(&mut self, novelty: f64) {
        if novelty > 0.0 {
            self.is_chaos = novelty > NOVELTY_OF_CHAOS;
        }
        if self.is_chaos {
            // It has not earned the past that a tree is given.
            self.past = self.past.min(self.rate * self.age as f64);
        }
    }

    pub fn sample_tiles(&mut self, population: u128, blocks: u64) {
        let Stride { generations, work } = std::mem::take(&mut self.unsampled);
        (self.rate, self.blocks) = (work as f64 / generations.max(1) as f64, blocks as f64);
        self.add_sample(population, generations);
        self.past_of_trend = self.past + HEAD_START * self.rate;
        let [first, middle @ .., last] = self.samples;
        let is_in_line = |sample: &Sample| {
            let expected = first.rate + self.slope() * (sample.age - first.age);
            (expected - sample.rate).abs() < WOBBLE * sample.rate
        };
        let is_building = last.rate > BUSIER_THAN_CHAOS.max(BUILDING * first.rate)
            && self.samples.is_sorted_by_key(|sample| sample.rate);
        self.trend = if first.population == 0.0 || last.population < FADING * first.population {
            Trend::Fading
        } else if is_building || middle.iter().all(is_in_line) {
            Trend::Regular
        } else {
            Trend::Erratic
        };
    }

    /// Supposes that the tiles' work follows the population. Gives the work that they were spared
    /// since the last sample, beyond what was recorded.
    pub fn sample_tree(&mut self, population: u128) -> f64 {
        let growth_since = |sample: Sample| (population as f64 + ASH) / (sample.population + ASH);
        let growth = growth_since(self.samples[SAMPLES - 1]);
        let more = self.rate * (growth - 1.0).max(0.0) * (self.age - self.sampled_at) as f64 / 2.0;
        self.past += more;
        (self.rate, self.blocks) = (self.rate * growth, self.blocks * growth);
        self.add_sample(population, 0);
        // One low sample may be a machine's swing, and leaving the tree costs much.
        let [first, .., previous, _] = self.samples;
        if growth_since(first) < FADING && previous.population < FADING * first.population {
            self.trend = Trend::Fading;
        }
        more
    }

    /// Notes the present rate as that of the last so many `generations`.
    fn add_sample(&mut self, population: u128, generations: u64) {
        self.samples.rotate_left(1);
        self.samples[SAMPLES - 1] = Sample {
            age: self.age as f64 - generations as f64 / 2.0,
            rate: self.rate,
            population: (population as f64).max(1.0),
        };
        self.sampled_at = self.age;
    }

    /// How much the rate has risen with each generation.
    fn slope(&self) -> f64 {
        let [first, .., last] = self.samples;
        (last.rate - first.rate) / (last.age - first.age).max(1.0)
    }

    pub fn work_to_come(&self, remaining: u64) -> f64 {
        // A rise within the wobble may be chance, and would be multiplied by a long run.
        let has_risen =
            self.trend == Trend::Regular && self.rate > (1.0 + 2.0 * WOBBLE) * self.samples[0].rate;
        let (slope, remaining) = (if has_risen { self.slope() } else { 0.0 }, remaining as f64);
        (self.rate + slope * remaining / 2.0) * remaining
    }

    /// How much more than the tiles another engine may have taken in all, with `remaining`
    /// generations to go.
    pub fn tolerance(&self, remaining: u64) -> f64 {
        // A share of the whole run bounds the loss if the forecast holds, and the past if it does not.
        // The slack is for small patterns: HashLife learns a gun in 0.3 ms, and most machines in 1.5.
        let (by_past, slack) = match self.trend {
            Trend::Fading => return 0.0,
            // Trials only look whether it has changed.
            _ if self.is_chaos => (0.1 * self.past, 0.0),
            // It may end tomorrow, so the past is all the run that is sure.
            Trend::Erratic => (0.25 * self.past, 8000.0),
            // HashLife loses 3.5 times the tiles' work until it has seen each phase, so this lets a
            // trial last about as long as the run before it. With more, a wrong guess could triple the time.
            Trend::Regular => (2.5 * self.past_of_trend + self.past, 45_000.0),
        };
        by_past.min(SHARE * (self.past + self.work_to_come(remaining))) + slack
    }
}
