//! What the tiles would cost, and how much of that a trial of another engine may lose.
//!
//! The numbers were chosen on the tuning half of the survey in `benches/peers`.

use crate::engine::Stride;

/// The change of a machine's population from one sample to the next. Soups lose more than this until
/// they are ash.
const STEADY: std::ops::Range<f64> = 0.94..1.12;
/// The population of a machine with fewer blocks than this swings too much to tell anything.
const FEW_BLOCKS: f64 = 128.0;
/// A machine that gains up to this factor is building something. One that gains more is wrecked.
const BUILDING: f64 = 1.5;
/// Fewer cells than this keep their number by chance.
const FEW_CELLS: f64 = 100.0;
/// Between samples, the tiles' work per generation doubles for a rake and stays level for chaos.
const GROWING: f64 = 1.4;
/// Chaos from a small seed seldom spreads over more blocks than this.
const MANY_BLOCKS: f64 = 512.0;
/// A population that grows by this factor between samples fills an area, whose border lengthens.
const FILLING: f64 = 3.0;
/// The first few thousand cells that a pattern gains are mostly ash, which costs the tiles nothing.
const ASH: f64 = 4000.0;
/// About a millisecond, in which HashLife learns most oscillators and guns.
const SLACK: f64 = 80_000.0;
/// A pattern that comes in a tree was most likely made by HashLife. It counts as a machine that has
/// run for this many generations.
const PAST_OF_A_TREE: f64 = 1024.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Trend {
    /// It is burning out, and will cost the tiles less than it does now.
    #[default]
    Fading,
    Erratic,
    /// It has kept its population at two samples in a row, or is large and takes ever more work.
    Machine,
}

/// Work is in the units of [`Budget::work`](crate::budget::Budget::work).
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Forecast {
    /// The generations since the pattern was last edited.
    pub age: u64,
    /// The work that the tiles did for them, and the work that another engine spared them.
    done: f64,
    spared: f64,
    /// The work of one generation, and how much that rises with each.
    pub rate: f64,
    acceleration: f64,
    /// The size of the pattern, in blocks.
    pub blocks: f64,
    pub trend: Trend,
    was_steady: bool,
    /// The age and the population at the last sample.
    sampled_at: u64,
    population: f64,
    /// What the tiles have done since then.
    unsampled: Stride,
}

impl Forecast {
    /// The age of the first sample. The next come each time that the age has doubled. Over fewer
    /// generations, chaos too would seem to keep its population.
    const BEGINNING: u64 = 32;

    pub fn has_begun(&self) -> bool {
        self.population > 0.0
    }

    fn begin(&mut self, population: u128) {
        (self.sampled_at, self.population) = (self.age, (population as f64).max(1.0));
        self.was_steady = true;
    }

    /// Supposes that all of a tree's `blocks` would be awake, at `rate` each.
    pub fn begin_on_tree(&mut self, population: u128, blocks: u64, rate: f64) {
        (self.blocks, self.rate) = (blocks as f64, blocks as f64 * rate);
        (self.done, self.trend) = (self.rate * PAST_OF_A_TREE, Trend::Machine);
        self.begin(population);
    }

    /// The generations until the next sample, which is 0 once it is due.
    pub fn until_sample(&self) -> u64 {
        let due = self.sampled_at.saturating_mul(2).max(Forecast::BEGINNING);
        due.saturating_sub(self.age)
    }

    pub fn record_tiles(&mut self, stride: Stride) {
        self.age = self.age.saturating_add(stride.generations);
        self.done += stride.work as f64;
        self.unsampled.generations += stride.generations;
        self.unsampled.work += stride.work;
    }

    /// Records generations that another engine ran, and gives the work that they spared the tiles.
    pub fn record_spared(&mut self, generations: u64) -> f64 {
        let work = self.rate * generations as f64;
        self.age = self.age.saturating_add(generations);
        self.spared += work;
        work
    }

    pub fn sample_tiles(&mut self, population: u128, blocks: u64) {
        let Stride { generations, work } = std::mem::take(&mut self.unsampled);
        let rate = work as f64 / generations.max(1) as f64;
        let has_grown = rate > GROWING * self.rate;
        (self.rate, self.blocks) = (rate, blocks as f64);
        if !self.has_begun() {
            return self.begin(population);
        }
        self.sample(population);
        if has_grown && self.blocks > MANY_BLOCKS && self.trend != Trend::Fading {
            (self.trend, self.acceleration) = (Trend::Machine, rate / self.age as f64);
        }
    }

    /// Supposes that the tiles' work follows the population. Gives the work that they were spared
    /// since the last sample, beyond what was recorded.
    pub fn sample_tree(&mut self, population: u128) -> f64 {
        let growth = (population as f64 + ASH) / (self.population + ASH);
        let more = self.rate * (growth - 1.0).max(0.0) * (self.age - self.sampled_at) as f64 / 2.0;
        self.spared += more;
        (self.rate, self.blocks) = (self.rate * growth, self.blocks * growth);
        let is_plausible = self.blocks < FEW_BLOCKS || (STEADY.start..BUILDING).contains(&growth);
        let stays_a_machine = self.trend == Trend::Machine && is_plausible;
        self.sample(population);
        if stays_a_machine {
            self.trend = Trend::Machine;
        }
        more
    }

    fn sample(&mut self, population: u128) {
        let population = (population as f64).max(1.0);
        let change = population / self.population;
        let is_steady = STEADY.contains(&change) && population > FEW_CELLS;
        self.trend = match change {
            _ if is_steady && self.was_steady => Trend::Machine,
            _ if change < STEADY.start => Trend::Fading,
            _ => Trend::Erratic,
        };
        self.acceleration = if change > FILLING {
            self.rate / self.age as f64
        } else {
            0.0
        };
        (self.sampled_at, self.population, self.was_steady) = (self.age, population, is_steady);
    }

    pub fn work_to_come(&self, remaining: u64) -> f64 {
        let remaining = remaining as f64;
        (self.rate + self.acceleration * remaining / 2.0) * remaining
    }

    /// How much more than the tiles another engine may have taken in all, with `remaining`
    /// generations to go.
    pub fn tolerance(&self, remaining: u64) -> f64 {
        let past = self.done + self.spared;
        let whole_run = past + self.work_to_come(remaining);
        // A share of the whole run bounds the loss if the forecast holds, and the past if it does not.
        let (share, times_past) = match self.trend {
            Trend::Fading => return 0.0,
            // Chaos that ends tomorrow must not have cost much more than on the tiles.
            Trend::Erratic => (0.25, 0.7),
            // Learning costs HashLife less than 10 times the tiles' work, so a machine goes on to the
            // share. That is large, since HashLife wins on nearly all machines in the end.
            Trend::Machine => (0.45, 10.0),
        };
        (share * whole_run).min(times_past * past + SLACK)
    }
}
