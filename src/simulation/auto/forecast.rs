//! What the tiles would cost, and how much of that a trial of another engine may lose.
//!
//! The numbers were chosen on the tuning half of the survey in `benches/peers`.

/// The change of a machine's population from one sample to the next. Soups lose more than this until
/// they are ash.
const STEADY: std::ops::Range<f64> = 0.94..1.12;
/// The population of a machine with fewer blocks than this swings too much to tell anything.
const FEW_BLOCKS: f64 = 128.0;
/// About a millisecond, in which HashLife learns most oscillators and guns.
const SLACK: f64 = 55_000.0;
/// A pattern that comes in a tree was most likely made by HashLife. It counts as a machine that has
/// run for this many generations.
const PAST_OF_A_TREE: f64 = 1024.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Trend {
    /// It is burning out, and will cost the tiles less than it does now.
    #[default]
    Fading,
    Erratic,
    /// It has kept its population at two samples in a row, as a machine does.
    Steady,
}

/// Work is in the units of [`Budget::work`](crate::budget::Budget::work).
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Forecast {
    /// The generations since the pattern was last edited.
    pub age: u64,
    /// The work that the tiles did for them, and the work that another engine spared them.
    done: f64,
    spared: f64,
    /// The work of one generation.
    pub rate: f64,
    /// The size of the pattern, in blocks.
    pub blocks: f64,
    pub trend: Trend,
    was_steady: bool,
    latest: Sample,
}

#[derive(Clone, Copy, Debug, Default)]
struct Sample {
    age: u64,
    done: f64,
    population: f64,
}

impl Forecast {
    /// The age of the first sample. The next come each time that the age has doubled. Over fewer
    /// generations, chaos too would seem to keep its population.
    const BEGINNING: u64 = 32;

    pub fn has_begun(&self) -> bool {
        self.latest.population > 0.0
    }

    fn begin(&mut self, population: u128) {
        self.latest = Sample {
            age: self.age,
            done: self.done,
            population: (population as f64).max(1.0),
        };
    }

    /// Supposes that all of a tree's `blocks` would be awake, at `rate` each.
    pub fn begin_on_tree(&mut self, population: u128, blocks: u64, rate: f64) {
        (self.blocks, self.rate) = (blocks as f64, blocks as f64 * rate);
        (self.done, self.trend) = (self.rate * PAST_OF_A_TREE, Trend::Steady);
        self.was_steady = true;
        self.begin(population);
    }

    /// The generations until the next sample, which is 0 once it is due.
    pub fn until_sample(&self) -> u64 {
        self.latest
            .age
            .saturating_mul(2)
            .max(Forecast::BEGINNING)
            .saturating_sub(self.age)
    }

    pub fn record_tiles(&mut self, generations: u64, work: u64) {
        self.age = self.age.saturating_add(generations);
        self.done += work as f64;
    }

    /// Records generations that another engine ran, and gives the work that they spared the tiles.
    pub fn record_spared(&mut self, generations: u64) -> f64 {
        let work = self.rate * generations as f64;
        self.age = self.age.saturating_add(generations);
        self.spared += work;
        work
    }

    /// Starts a new interval between samples, for tiles that take over.
    pub fn restart_sample(&mut self) {
        (self.latest.age, self.latest.done) = (self.age, self.done);
    }

    pub fn sample_tiles(&mut self, population: u128, blocks: u64) {
        if !self.has_begun() {
            return self.begin(population);
        }
        let rate = (self.done - self.latest.done) / (self.age - self.latest.age).max(1) as f64;
        self.sample(population, rate, blocks as f64);
    }

    /// Supposes that the tiles' work follows the population. Gives the work that they were spared
    /// since the last sample, beyond what was recorded.
    pub fn sample_tree(&mut self, population: u128) -> f64 {
        let growth = (population as f64).max(1.0) / self.latest.population;
        let more = self.rate * (growth - 1.0).max(0.0) * (self.age - self.latest.age) as f64 / 2.0;
        self.spared += more;
        let trend = self.trend;
        self.sample(population, self.rate * growth, self.blocks * growth);
        if trend == Trend::Steady && self.blocks < FEW_BLOCKS {
            self.trend = trend;
        }
        more
    }

    fn sample(&mut self, population: u128, rate: f64, blocks: f64) {
        let population = (population as f64).max(1.0);
        let change = population / self.latest.population;
        let is_steady = STEADY.contains(&change);
        self.trend = match change {
            _ if is_steady && self.was_steady => Trend::Steady,
            _ if change < STEADY.start => Trend::Fading,
            _ => Trend::Erratic,
        };
        (self.rate, self.blocks, self.was_steady) = (rate, blocks, is_steady);
        self.latest = Sample {
            age: self.age,
            done: self.done,
            population,
        };
    }

    /// How much more than the tiles another engine may have taken in all, with `remaining`
    /// generations to go.
    pub fn tolerance(&self, remaining: u64) -> f64 {
        let past = self.done + self.spared;
        let whole_run = past + self.rate * remaining as f64;
        // A share of the whole run bounds the loss if the forecast holds, and the past if it does not.
        let (share, times_past) = match self.trend {
            Trend::Fading => return 0.0,
            // Chaos that ends tomorrow must not have cost much more than on the tiles.
            Trend::Erratic => (0.16, 0.5),
            // Learning costs HashLife less than 10 times the tiles' work, so a machine goes on to the
            // share, which with the conversions stays within the 1.3 times that Auto aims at.
            Trend::Steady => (0.25, 10.0),
        };
        (share * whole_run).min(times_past * past + SLACK)
    }
}
