//! What the tiles would cost, and how much of that a trial of another engine may lose.
//!
//! The numbers were chosen on the tuning half of the survey in `benches/peers`.

/// The change of population, from one sample to the next, of a machine. Soups lose more than this
/// until they are nearly ash.
const STEADY: std::ops::Range<f64> = 0.95..1.12;
/// Between samples, the tiles' work per generation doubles for a rake and stays level for chaos.
const GROWING: f64 = 1.4;
/// About a millisecond, which no user misses.
const SLACK: f64 = 40_000.0;
/// What a trial may lose on any pattern, as a share of the tiles' whole run. Over 5% shows in chaotic
/// runs, and with much less a gun would not get to HashLife.
const SHARE_IN_DOUBT: f64 = 0.06;
/// The same for a machine. HashLife wins on nearly all of them, but only after it has lost this much.
const SHARE_OF_MACHINE: f64 = 0.5;
/// A pattern that comes in a tree was most likely made by HashLife. It counts as a machine that has
/// run for this many generations.
const PAST_OF_A_TREE: f64 = 1024.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Trend {
    /// It is burning out, and will cost the tiles less than it does now.
    #[default]
    Fading,
    Erratic,
    Steady,
    /// The tiles' work per generation has grown at two samples in a row.
    Growing,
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
    rate: f64,
    /// The size of the pattern, in blocks.
    pub blocks: f64,
    pub trend: Trend,
    has_grown: bool,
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
        self.sample(population, self.rate * growth, self.blocks * growth);
        more
    }

    fn sample(&mut self, population: u128, rate: f64, blocks: f64) {
        let population = (population as f64).max(1.0);
        let change = population / self.latest.population;
        let has_grown = self.rate > 0.0 && rate > GROWING * self.rate;
        self.trend = match change {
            _ if STEADY.contains(&change) => Trend::Steady,
            ..1.0 => Trend::Fading,
            _ if has_grown && self.has_grown => Trend::Growing,
            _ => Trend::Erratic,
        };
        (self.rate, self.blocks, self.has_grown) = (rate, blocks, has_grown);
        self.latest = Sample {
            age: self.age,
            done: self.done,
            population,
        };
    }

    /// How much more than the tiles another engine may have taken in all, with `remaining`
    /// generations to go.
    pub fn tolerance(&self, remaining: u64) -> f64 {
        let (past, remaining) = (self.done + self.spared, remaining as f64);
        let level = self.rate * remaining;
        let whole_run = past
            + match self.trend {
                Trend::Fading => 0.0,
                Trend::Erratic | Trend::Steady => level,
                Trend::Growing => level * (1.0 + remaining / self.age as f64 / 2.0),
            };
        let in_doubt = SHARE_IN_DOUBT * whole_run;
        let of_machine = in_doubt.max(SHARE_OF_MACHINE * (whole_run - SLACK));
        // Any pattern may die tomorrow, so the past bounds the loss too.
        match self.trend {
            // Chaos costs HashLife less than 8 times the tiles' work, so a machine can go on learning.
            Trend::Steady => of_machine.min(8.0 * past),
            // Growth is only guessed at on a tree, so what was spared does not count.
            Trend::Growing => of_machine.min(4.0 * self.done),
            // A fifth, with the conversions, stays within the 1.3 times that Auto aims at.
            Trend::Erratic | Trend::Fading => in_doubt.min(8.0 * past).min(past / 5.0 + SLACK),
        }
    }
}
