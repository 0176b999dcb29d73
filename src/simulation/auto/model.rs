//! The cost model of [the parent module](super): what each engine would cost from here on.
//!
//! Work is in the units of [`Budget::work`](crate::base::budget::Budget::work). "The survey" is the
//! tuning half of the one in `benches/peers`.

use super::sketch::Sketch;
use crate::engine::Stride;

/// The generations from one of HashLife's windows to the next in the same place.
pub(super) const WINDOW_GENERATIONS: u64 = 8;
/// HashLife has a window for every 16×16 cells and 8 generations, and a pass covers 28×28 cells
/// and 2 generations.
const WINDOWS_PER_PASS: f64 = (28.0 * 28.0 * 2.0) / (16.0 * 16.0 * 8.0);
/// How far ahead a prediction is trusted, as a multiple of the pattern's age. The survey does as
/// well with 32, and worse with 16.
const LOOKAHEAD: f64 = 64.0;
/// The work of moving one block between the tiles and a tree. The survey's median is 750 ns.
const CONVERSION_WORK: f64 = 20.0;
/// The work for each block of starting on HashLife: the conversion, and about twice as much for the
/// first results of the blocks that sleep on the tiles. Measured on a unit cell of 13,000 blocks.
const ENTRY_WORK: f64 = 3.0 * CONVERSION_WORK;
/// The work that HashLife needs for even a small pattern. It learns a glider gun in 0.3 ms.
const SETUP_WORK: f64 = 8000.0;
/// The work of a jump whose results are all known, measured at a little over a microsecond.
pub(super) const JUMP_WORK: f64 = 40.0;
/// The share of the tiles' work that HashLife may lose. It did best in the survey: with 0.4,
/// machines are given up while HashLife is still learning their first period.
const MAX_LOSS_SHARE: f64 = 0.5;
/// Cells that are added to the population when the tiles' work is assumed to follow it. A small
/// pattern mostly gains ash and gliders, which cost the tiles nothing. Fitted on the survey.
const ASH_POPULATION: f64 = 1200.0;

/// The work of one tile's pass, and of one of HashLife's results.
#[derive(Clone, Copy, Debug)]
pub(in crate::simulation) struct Prices {
    pub pass: f64,
    pub result: f64,
}

/// The factor by which HashLife's counted work understates its time, after a jump that made this many
/// new leaves for each result. It is 1 if `novelty` is 0, which means unknown.
///
/// Where few leaves are new, most results are those of branches, which take many lookups each.
/// On LifeWiki's spiral growth those take three times as long as the survey's usual result.
pub(super) fn branch_surcharge(novelty: f64) -> f64 {
    const MAX_SURCHARGE: f64 = 3.0;
    const USUAL_NOVELTY: f64 = 0.2;
    match novelty > 0.0 {
        true => (MAX_SURCHARGE - (MAX_SURCHARGE - 1.0) * novelty / USUAL_NOVELTY).max(1.0),
        false => 1.0,
    }
}

/// What is known of the pattern, and of its caller, since the last edit.
#[derive(Clone, Debug, Default)]
pub(super) struct Model {
    /// The generations since the last edit.
    pub age: u64,
    /// The work that the tiles did in those generations, or would have done.
    pub past: f64,
    /// The tiles' work for one generation, averaged over the last quarter of the age.
    pub rate: f64,
    pub blocks: f64,
    pub sketch: Sketch,
    /// The ages at which the caller's current advance began and will end.
    advance_start: u64,
    advance_end: u64,
}

impl Model {
    /// Records that the caller's advance has `horizon` generations to go.
    pub fn record_horizon(&mut self, horizon: u64) {
        if self.age + horizon != self.advance_end {
            (self.advance_start, self.advance_end) = (self.age, self.age + horizon);
        }
    }

    pub fn record_tiles(&mut self, stride: Stride) {
        let (generations, work) = (stride.generations as f64, stride.work as f64);
        self.age += stride.generations;
        self.past += work;
        // Neither term is negative, so rounding cannot take the rate below zero.
        let span = generations.max(self.age as f64 / 4.0);
        self.rate = self.rate * (1.0 - generations / span) + work / span;
    }

    /// Records generations that ran on a tree, and returns the work that they spared the tiles.
    pub fn record_tree(&mut self, generations: u64) -> f64 {
        let spared = self.rate * generations as f64;
        self.age += generations;
        self.past += spared;
        spared
    }

    /// Scales the rate and the size with a population that went from `before` to `after` during the
    /// last `generations`. Returns the work that was spared beyond what `record_tree` counted.
    pub fn record_growth(&mut self, before: u128, after: u128, generations: u64) -> f64 {
        let growth = (after as f64 + ASH_POPULATION) / (before as f64 + ASH_POPULATION);
        let spared = self.rate * (growth - 1.0).max(0.0) * generations as f64 / 2.0;
        self.past += spared;
        self.rate *= growth;
        self.blocks *= growth;
        spared
    }

    /// The generations still expected: the rest of this advance, and as many as in all earlier ones.
    pub fn remaining(&self) -> f64 {
        self.advance_end.saturating_sub(self.age) as f64 + self.advance_start as f64
    }

    /// The age to extrapolate from. It has a head start, since a pattern that was just loaded has
    /// no past.
    fn assumed_age(&self) -> f64 {
        self.age as f64 + LOOKAHEAD
    }

    fn ahead(&self) -> f64 {
        self.remaining().min(LOOKAHEAD * self.assumed_age())
    }

    /// The tiles' work in the generations ahead.
    pub fn tiles_cost(&self) -> f64 {
        // If the total work grows as age^power, then the power is the present rate over the mean
        // rate. It is below 1 for a soup, 1 for an oscillator and 2 for a rake.
        let age = self.assumed_age();
        let past = self.past + self.rate * (age - self.age as f64);
        let power = (self.rate * age / past.max(1.0)).clamp(0.5, 2.0);
        self.rate * age / power * ((1.0 + self.ahead() / age).powf(power) - 1.0)
    }

    /// HashLife's work in the generations ahead, on which the tiles would spend `tiles_cost`.
    pub fn hashlife_cost(&self, tiles_cost: f64, prices: Prices) -> f64 {
        let windows = tiles_cost / prices.pass * WINDOWS_PER_PASS;
        // Each advance ends in short results, for the nodes that are too large for its length.
        let length = (self.advance_end - self.advance_start).max(1) as f64;
        let short_results = self.blocks * (WINDOW_GENERATIONS as f64 / length).min(1.0);
        let advance = JUMP_WORK + prices.result * short_results;
        prices.result * self.sketch.distinct_among(windows)
            + ENTRY_WORK * self.blocks
            + SETUP_WORK
            + self.ahead() / length * advance
    }

    /// The work of moving the pattern between the tiles and a tree.
    pub fn conversion_cost(&self) -> f64 {
        CONVERSION_WORK * self.blocks
    }

    /// The most that HashLife may lose, if the tiles would spend `tiles_cost` from here on.
    pub fn max_loss(&self, tiles_cost: f64) -> f64 {
        MAX_LOSS_SHARE * (self.past + tiles_cost) + SETUP_WORK
    }
}
