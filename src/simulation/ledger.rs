//! The accounts on which the automatic choice of engine rests.
//!
//! Tiles are never very slow, but HashLife may be a thousand times faster once it has learnt the
//! pattern, and the only way to find out is to try. So HashLife gets an allowance that is a small
//! share of what the tiles would cost. Every generation that it covers earns it what the tiles would
//! have spent, and when the allowance runs out, the tiles take over again. All amounts are work and
//! not time, which makes the choice the same on every run.

use crate::engine::{FIRST_JUMP, Stride};

/// The shares of the tiles' work that HashLife may lose: of what is done, and of what is to come.
const SHARE_OF_PAST: f64 = 0.05;
const SHARE_OF_FUTURE: f64 = 0.07;
const SHARE_OF_STEADY_FUTURE: f64 = 0.22;
/// However long the run, HashLife may lose no more than this many times the tiles' work so far.
const WORST_LOSS: f64 = 6.0;
/// The work of moving one block from one engine to the other.
const CONVERSION: f64 = 12.0;
/// What a jump costs even if all its futures are known.
const JUMP_OVERHEAD: f64 = 40.0;
/// With less than this, HashLife could not learn even a small pattern.
const LEAST_ALLOWANCE: f64 = 4000.0;
/// The tiles are looked at when the ledger is this old, and each time that its age has doubled.
const FIRST_LOOK: u64 = 64;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ledger {
    /// The generations since the ledger was opened.
    age: u64,
    /// The work that tiles took for them, or would have.
    tile_work: f64,
    /// How much more than that they did take. It is negative when HashLife has paid off.
    loss: f64,
    /// Work that is taken as done, for a pattern with no past.
    trust: f64,
    last_look: Look,
    forecast: Forecast,
    /// The allowance with which HashLife was last tried.
    last_try: f64,
    /// The work of one generation in the last jump.
    jump_rate: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Look {
    age: u64,
    tile_work: f64,
    population: f64,
    is_steady: bool,
}

/// What the tiles are expected to cost.
#[derive(Clone, Copy, Debug, Default)]
struct Forecast {
    /// The age and the size of the pattern when this was made.
    age: u64,
    blocks: f64,
    /// The work of one generation, and how much that rises with each.
    rate: f64,
    acceleration: f64,
    /// How much of that work HashLife may lose.
    share: f64,
}

impl Ledger {
    fn allowance(&self, remaining: u64) -> f64 {
        let (forecast, remaining) = (self.forecast, remaining as f64);
        let to_come = (forecast.rate + forecast.acceleration * remaining / 2.0) * remaining;
        let share = SHARE_OF_PAST * self.tile_work + forecast.share * to_come;
        share.min(WORST_LOSS * (self.tile_work + self.trust)) - self.loss
    }

    /// Credits HashLife with what the tiles would have done.
    fn earn(&mut self, work: f64) {
        self.tile_work += work;
        self.loss -= work;
    }

    pub fn until_next_look(&self) -> u64 {
        let next = self.last_look.age.saturating_mul(2).max(FIRST_LOOK);
        next.saturating_sub(self.age).max(1)
    }

    pub fn record_tiles(&mut self, stride: Stride) {
        self.tile_work += stride.work as f64;
        self.age = self.age.saturating_add(stride.generations);
    }

    /// Makes a new forecast from how the tiles have fared since the last look.
    pub fn look(&mut self, population: u128, blocks: u64) {
        let Ledger {
            age,
            tile_work,
            last_look: last,
            ..
        } = *self;
        let (population, blocks) = (population as f64, blocks as f64);
        let growth = population / last.population;
        let is_steady = last.age == 0 || (0.96..1.1).contains(&growth);
        let rate = (tile_work - last.tile_work) / (age - last.age).max(1) as f64;
        self.last_look = Look {
            age,
            tile_work,
            population,
            is_steady,
        };
        self.forecast = Forecast {
            age,
            blocks,
            rate,
            // An area that is being filled has an ever longer border.
            acceleration: if growth > 3.0 { rate / age as f64 } else { 0.0 },
            share: match growth {
                _ if last.age == 0 => 0.0,
                // This is likely a machine, which is what HashLife is best at.
                _ if is_steady && last.is_steady => SHARE_OF_STEADY_FUTURE,
                0.96.. => SHARE_OF_FUTURE,
                // This is burning out, and will cost the tiles less than it does now.
                _ => 0.0,
            },
        };
    }

    /// Each try needs twice the allowance of the last, so failures cost little in all.
    pub fn is_worth_a_try(&self, remaining: u64) -> bool {
        let least = LEAST_ALLOWANCE + 4.0 * CONVERSION * self.forecast.blocks;
        remaining >= FIRST_JUMP
            && self.forecast.share > 0.0
            && self.allowance(remaining) > least.max(2.0 * self.last_try)
    }

    /// Charges for the way to a tree of `blocks` and back.
    pub fn start_try(&mut self, remaining: u64, blocks: u64) {
        (self.last_try, self.jump_rate) = (self.allowance(remaining), 0.0);
        self.loss += 2.0 * CONVERSION * self.forecast.blocks;
        self.forecast.blocks = blocks as f64;
    }

    pub fn has_forecast(&self) -> bool {
        self.forecast.blocks > 0.0
    }

    /// Makes a forecast for a tree that has not run on tiles, supposing that all of it is awake.
    pub fn guess(&mut self, blocks: u64, cost_of_rule: u64) {
        let (age, blocks) = (self.age, blocks as f64);
        let rate = blocks * cost_of_rule as f64 / 2.0;
        let share = SHARE_OF_STEADY_FUTURE;
        self.forecast = Forecast {
            age,
            blocks,
            rate,
            acceleration: 0.0,
            share,
        };
        // It was most likely made by HashLife, so it is trusted as if it had run for a while.
        self.trust = rate * 4096.0;
    }

    /// Whether the forecast is both old and what holds HashLife back.
    pub fn is_out_of_date(&self, remaining: u64) -> bool {
        self.age / 2 >= self.forecast.age
            && self.allowance(remaining) < 4.0 * self.jump_rate * self.age as f64
    }

    /// Scales the forecast to the pattern's present size, and gives the factor.
    pub fn resize(&mut self, blocks: u64) -> f64 {
        let (old, age, blocks) = (self.forecast, self.age, blocks as f64);
        let growth = blocks / old.blocks.max(1.0);
        self.earn(old.rate * (growth - 1.0).max(0.0) * (age - old.age) as f64 / 2.0);
        self.forecast = Forecast {
            age,
            blocks,
            rate: old.rate * growth,
            ..old
        };
        growth
    }

    /// The longest jump to make, and the work that it may take.
    pub fn grant(&self, remaining: u64) -> (u64, u64) {
        // Leaving would cost a conversion, so that much is better spent on staying.
        let allowance = self.allowance(remaining) + CONVERSION * self.forecast.blocks;
        // A jump that is not finished earns nothing, so it should take well under the allowance.
        let affordable = (allowance / 2.0 / self.jump_rate) as u64;
        (
            affordable.max(FIRST_JUMP),
            (allowance + LEAST_ALLOWANCE / 2.0) as u64,
        )
    }

    /// Records a jump, which covered no generations if it was not finished.
    pub fn record_jump(&mut self, Stride { generations, work }: Stride) {
        let work = work as f64 + JUMP_OVERHEAD;
        self.loss += work;
        if generations > 0 {
            self.earn(self.forecast.rate * generations as f64);
            self.age = self.age.saturating_add(generations);
            self.jump_rate = work / generations as f64;
        }
    }

    /// Finding out that the tiles do not fit in `memory` is costly, so it is put off ever longer.
    pub fn record_tiles_too_large(&mut self, memory: usize) {
        self.last_try = 2.0 * self.last_try.max(memory as f64);
        self.loss = -self.last_try;
    }
}
