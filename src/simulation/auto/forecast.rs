//! What the tiles would cost, and how much of that a trial of another engine may lose.
//!
//! The tiles' work per generation, the *rate*, tells regular patterns from chaotic ones. The rate
//! of a periodic pattern is level, or rises along a straight line as the pattern grows, while the
//! rate of a chaotic one wanders. Work is in the units of
//! [`Budget::work`](crate::base::budget::Budget::work). The constants were checked on the tuning
//! half of the survey in `benches/peers`.

use crate::engine::Stride;

/// The share of the whole run that trials may lose. This is the overhead of Auto where HashLife
/// never helps.
const MAX_LOSS_SHARE: f64 = 0.3;
/// A pattern is fading if its last sample has less than this fraction of the population of its
/// first. Soups do so until they have settled.
const FADING_POPULATION_RATIO: f64 = 0.94;
/// How far a regular pattern's rates may lie from a straight line, as a fraction. Chaotic ones lie
/// about 20% off.
const MAX_REGULAR_DEVIATION: f64 = 0.05;
/// A pattern also counts as regular if its rate rises at every sample, by this factor in all.
const MIN_GROWTH_FACTOR: f64 = 1.7;
/// That test applies only above this rate, which methuselahs do not reach.
const MIN_GROWING_RATE: f64 = 25.0;
/// Added to both populations when the growth of the rate is estimated from them. The first cells
/// that a pattern gains are mostly ash, which costs the tiles nothing.
const ASH_POPULATION: f64 = 1200.0;
/// A pattern that is loaded as a tree was most likely made by HashLife. It is treated as a regular
/// pattern that has already run for this many generations.
const ASSUMED_AGE_OF_TREE: f64 = 16_384.0;
/// Above this many new leaves for each result, a pattern counts as chaotic. The first jump of a
/// soup makes 0.67 to 0.95. That of an engineered pattern makes at most 0.57, since its parts are
/// alike.
const MIN_CHAOTIC_NOVELTY: f64 = 0.63;
/// A regular pattern counts as this much older, so that a first trial is long enough for the common
/// periods. HashLife has seen every phase of period p after lcm(p, 8) generations.
const HEAD_START_GENERATIONS: f64 = 600.0;
/// The samples that the trend is judged from. With one fewer, half of the methuselahs looked
/// regular at some point.
const SAMPLES: usize = 5;
/// The smallest sample: two passes of the tiles, and enough work that the rate does not look level
/// by chance.
const MIN_SAMPLE: Stride = Stride {
    generations: 4,
    work: 128,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Trend {
    /// The population is falling, or there are too few samples to tell.
    #[default]
    Fading,
    Erratic,
    Regular,
}

#[derive(Clone, Copy, Debug, Default)]
struct RateSample {
    /// The pattern's age at the middle of the generations that the sample covers.
    age: f64,
    rate: f64,
    /// The population at the end of the sample. It is 0 only in a sample that has not been taken.
    population: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Forecast {
    /// The generations since the pattern was last edited.
    pub age: u64,
    /// The work that the tiles did in those generations, or would have done.
    past: f64,
    /// The value of `past` when the trend was last judged on the tiles, plus the head start.
    past_of_trend: f64,
    /// The work of one generation.
    pub rate: f64,
    /// The size of the pattern, in blocks.
    pub blocks: f64,
    pub trend: Trend,
    /// Whether HashLife's novelty showed the pattern to be chaotic. The trend misses this in a
    /// large soup, whose rate averages out.
    pub is_chaos: bool,
    /// The latest samples, oldest first. Each is taken at about 1.25 times the age of the one
    /// before.
    samples: [RateSample; SAMPLES],
    sampled_at: u64,
    /// The generations and the work of the tiles since the last sample.
    unsampled: Stride,
}

impl Forecast {
    pub fn has_begun(&self) -> bool {
        self.samples[SAMPLES - 1].population > 0.0
    }

    /// Starts the forecast for a pattern that is already in a tree. It assumes that, on tiles, all
    /// `blocks` would be awake and cost `rate` each.
    pub fn begin_on_tree(&mut self, population: u128, blocks: u64, rate: f64) {
        (self.blocks, self.rate) = (blocks as f64, blocks as f64 * rate);
        self.add_sample(population, 0);
        self.samples = [self.samples[SAMPLES - 1]; SAMPLES];
        (self.past, self.trend) = (self.rate * ASSUMED_AGE_OF_TREE, Trend::Regular);
        self.past_of_trend = self.past;
    }

    /// The generations until the next sample, which is 0 once it is due.
    pub fn until_sample(&self) -> u64 {
        // A sample stops all threads and says little while the population keeps falling, so samples
        // are then rarer.
        let is_burning_down = self.trend == Trend::Fading
            && (self.samples).is_sorted_by(|earlier, later| earlier.population > later.population);
        let by_age = self.sampled_at / if is_burning_down { 1 } else { 4 };
        let for_work = match self.has_begun() {
            true => (MIN_SAMPLE.work as f64 / self.rate.max(1.0)) as u64,
            false => 0,
        };
        let interval = by_age.max(for_work).max(MIN_SAMPLE.generations);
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
            self.is_chaos = novelty > MIN_CHAOTIC_NOVELTY;
        }
        if self.is_chaos {
            // A chaotic pattern loses the credit given to patterns that were loaded as trees.
            self.past = self.past.min(self.rate * self.age as f64);
        }
    }

    pub fn sample_tiles(&mut self, population: u128, blocks: u64) {
        let Stride { generations, work } = std::mem::take(&mut self.unsampled);
        (self.rate, self.blocks) = (work as f64 / generations.max(1) as f64, blocks as f64);
        self.add_sample(population, generations);
        self.past_of_trend = self.past + HEAD_START_GENERATIONS * self.rate;
        let [first, middle @ .., last] = self.samples;
        let is_in_line = |sample: &RateSample| {
            let expected = first.rate + self.slope() * (sample.age - first.age);
            (expected - sample.rate).abs() < MAX_REGULAR_DEVIATION * sample.rate
        };
        let is_building = last.rate > MIN_GROWING_RATE.max(MIN_GROWTH_FACTOR * first.rate)
            && self.samples.is_sorted_by_key(|sample| sample.rate);
        self.trend = if first.population == 0.0
            || last.population < FADING_POPULATION_RATIO * first.population
        {
            Trend::Fading
        } else if is_building || middle.iter().all(is_in_line) {
            Trend::Regular
        } else {
            Trend::Erratic
        };
    }

    /// Takes a sample while a tree engine runs, assuming that the tiles' rate would follow the
    /// population. Returns the work spared since the last sample beyond what `record_spared`
    /// counted.
    pub fn sample_tree(&mut self, population: u128) -> f64 {
        let growth_since = |sample: RateSample| {
            (population as f64 + ASH_POPULATION) / (sample.population + ASH_POPULATION)
        };
        let growth = growth_since(self.samples[SAMPLES - 1]);
        let more = self.rate * (growth - 1.0).max(0.0) * (self.age - self.sampled_at) as f64 / 2.0;
        self.past += more;
        (self.rate, self.blocks) = (self.rate * growth, self.blocks * growth);
        self.add_sample(population, 0);
        // One low sample may be only a phase of a regular pattern, and leaving the tree is
        // expensive, so two are required.
        let [first, .., previous, _] = self.samples;
        if growth_since(first) < FADING_POPULATION_RATIO
            && previous.population < FADING_POPULATION_RATIO * first.population
        {
            self.trend = Trend::Fading;
        }
        more
    }

    /// Records the current rate as a sample of the last `generations` generations.
    fn add_sample(&mut self, population: u128, generations: u64) {
        self.samples.rotate_left(1);
        self.samples[SAMPLES - 1] = RateSample {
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
        // A rise this small may be noise, which extrapolation over a long run would magnify.
        let has_risen = self.trend == Trend::Regular
            && self.rate > (1.0 + 2.0 * MAX_REGULAR_DEVIATION) * self.samples[0].rate;
        let (slope, remaining) = (if has_risen { self.slope() } else { 0.0 }, remaining as f64);
        (self.rate + slope * remaining / 2.0) * remaining
    }

    /// The total loss that a tree engine is allowed, with `remaining` generations to go.
    pub fn tolerance(&self, remaining: u64) -> f64 {
        // There are two bounds. A share of the whole run limits the loss if the forecast is right,
        // and a multiple of the past work limits it if the forecast is wrong. The slack is for
        // small patterns: HashLife memoises a gun in 0.3 ms, and most engineered patterns in 1.5
        // ms.
        let (by_past, slack) = match self.trend {
            Trend::Fading => return 0.0,
            // Allow only short trials, which check whether the pattern is still chaotic.
            _ if self.is_chaos => (0.1 * self.past, 0.0),
            // An erratic pattern may settle at any time, so budget from the work already done.
            Trend::Erratic => (0.25 * self.past, 8000.0),
            // HashLife loses 3.5 times the tiles' work until it has seen each phase, so this lets a
            // trial last about as long as the run before it. With more, a wrong guess could triple the time.
            Trend::Regular => (2.5 * self.past_of_trend + self.past, 45_000.0),
        };
        by_past.min(MAX_LOSS_SHARE * (self.past + self.work_to_come(remaining))) + slack
    }
}
