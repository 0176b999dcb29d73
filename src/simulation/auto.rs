//! The automatic choice of engine.
//!
//! Tiles are never very slow, but HashLife may be a thousand times faster once it has learnt the
//! pattern, and the only way to find out is to try. So the choice keeps a ledger in units of work,
//! which makes it the same on every run. HashLife gets an allowance that is a small share of what
//! the tiles would cost. Every generation that it covers earns it what the tiles would have spent,
//! and when the allowance runs out, the tiles take over again.

use super::pace::FIRST_JUMP;
use super::{Form, Simulation};
use crate::engine::{Budget, Halt};

/// The shares of the tiles' work that HashLife may lose: of what is done, and of what is to come.
const SHARE_OF_PAST: f64 = 0.05;
const SHARE_OF_STEADY_FUTURE: f64 = 0.22;
const SHARE_OF_GROWING_FUTURE: f64 = 0.07;
/// However long the run, HashLife may be no more than this many times slower than the tiles.
const WORST_SLOWDOWN: f64 = 16.0;
/// The work of moving one block from one engine to the other.
const CONVERSION: f64 = 12.0;
/// With less than this, HashLife could not learn even a small pattern.
const LEAST_ALLOWANCE: f64 = 6000.0;
/// The pattern is looked at when it is this old, and each time its age has doubled.
const FIRST_LOOK: u64 = 64;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ledger {
    /// The generations since the ledger was opened.
    age: u64,
    /// The work that tiles took for them, or would have.
    tile_work: f64,
    /// How much more than that they did take. It is negative when HashLife has paid off.
    loss: f64,
    last_look: Look,
    /// The work of one generation on tiles, when the pattern had that many blocks.
    rate: f64,
    blocks: f64,
    /// The age at which those were last scaled to the size of the tree.
    resized: u64,
    /// How much the rate is expected to rise with each generation.
    acceleration: f64,
    share_of_future: f64,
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
}

impl Ledger {
    fn allowance(&self, remaining: u64) -> f64 {
        let remaining = remaining as f64;
        let to_come = (self.rate + self.acceleration * remaining / 2.0) * remaining;
        let share = SHARE_OF_PAST * self.tile_work + self.share_of_future * to_come;
        share.min(WORST_SLOWDOWN * self.tile_work) - self.loss
    }

    /// Each try needs twice the allowance of the last, so failures cost little in all.
    fn is_worth_a_try(&self, remaining: u64) -> bool {
        let least = LEAST_ALLOWANCE + 4.0 * CONVERSION * self.blocks;
        remaining >= FIRST_JUMP
            && self.share_of_future > 0.0
            && self.allowance(remaining) > least.max(2.0 * self.last_try)
    }

    fn until_next_look(&self) -> u64 {
        let next = self.last_look.age.saturating_mul(2).max(FIRST_LOOK);
        next.saturating_sub(self.age).max(1)
    }

    fn look(&mut self, population: f64, blocks: f64) {
        let Ledger { age, tile_work, .. } = *self;
        let last = std::mem::replace(
            &mut self.last_look,
            Look {
                age,
                tile_work,
                population,
            },
        );
        self.rate = (tile_work - last.tile_work) / (age - last.age).max(1) as f64;
        self.blocks = blocks;
        // A falling population is burning out, and will cost the tiles less than it does now.
        // A steady one is likely a machine, which is what HashLife is best at.
        let growth = population / last.population;
        self.share_of_future = match growth {
            _ if last.age == 0 => 0.0,
            ..0.96 => 0.0,
            ..1.1 => SHARE_OF_STEADY_FUTURE,
            _ => SHARE_OF_GROWING_FUTURE,
        };
        // An area that is being filled has an ever longer border.
        self.acceleration = if growth > 3.0 {
            self.rate / age as f64
        } else {
            0.0
        };
    }

    /// Opens the ledger for a tree that has never run on tiles, supposing that all of it is awake.
    fn guess(&mut self, blocks: f64, cost: u64) {
        (self.blocks, self.rate) = (blocks, blocks * cost as f64 / 2.0);
        self.tile_work = self.rate * 1024.0;
        self.share_of_future = SHARE_OF_STEADY_FUTURE;
    }

    /// Whether the tiles' rate is both old and what holds HashLife back.
    fn is_out_of_date(&self, remaining: u64) -> bool {
        self.age / 2 >= self.resized.max(self.last_look.age)
            && self.allowance(remaining) < 4.0 * self.jump_rate * self.age as f64
    }

    /// Supposes that the tiles' rate has grown with the pattern, and gives the factor.
    fn resize(&mut self, blocks: f64) -> f64 {
        let growth = blocks / self.blocks.max(1.0);
        let since = self.age - self.resized.max(self.last_look.age);
        self.earn(self.rate * (growth - 1.0).max(0.0) * since as f64 / 2.0);
        (self.rate, self.blocks, self.resized) = (self.rate * growth, blocks, self.age);
        growth
    }

    /// Credits HashLife with what the tiles would have done.
    fn earn(&mut self, work: f64) {
        self.tile_work += work;
        self.loss -= work;
    }
}

impl Simulation {
    /// Advances by up to `most` generations, and gives how many that was.
    pub(super) fn stride_by_choice(&mut self, most: u64, budget: &mut Budget) -> Result<u64, Halt> {
        let on_tree = matches!(self.form, Form::Tree(_));
        let outcome = if self.rule.grid().is_some() {
            self.stride_on_tiles(most, budget)
                .map(|stride| stride.generations)
        } else if on_tree || self.ledger.is_worth_a_try(budget.horizon) {
            match self.try_hashlife(most, budget) {
                Err(Halt::OutOfWork) => self.tiles_or_else_tree(most, budget),
                Err(Halt::OutOfMemory) => self.observe_tiles(most, budget),
                outcome => outcome,
            }
        } else {
            self.tiles_or_else_tree(most, budget)
        };
        match outcome {
            // Widely scattered cells take the least room as a set.
            Err(Halt::OutOfMemory) if matches!(self.form, Form::Set(_)) => self.step_set(budget),
            outcome => outcome,
        }
    }

    fn tiles_or_else_tree(&mut self, most: u64, budget: &mut Budget) -> Result<u64, Halt> {
        match self.observe_tiles(most, budget) {
            Err(Halt::OutOfMemory) => {
                // Finding that out is costly, so HashLife is left alone for a good while.
                let ledger = &mut self.ledger;
                ledger.loss = -2.0 * ledger.last_try.max(budget.memory as f64);
                ledger.last_try = -ledger.loss;
                self.jump(most, budget)
            }
            outcome => outcome,
        }
    }

    fn observe_tiles(&mut self, most: u64, budget: &mut Budget) -> Result<u64, Halt> {
        let until_look = self.ledger.until_next_look();
        let stride = self.stride_on_tiles(most.min(until_look), budget)?;
        self.ledger.tile_work += stride.work as f64;
        self.ledger.age = self.ledger.age.saturating_add(stride.generations);
        if stride.generations == until_look {
            self.ledger
                .look(self.population() as f64, self.form.count_blocks() as f64);
        }
        Ok(stride.generations)
    }

    /// Jumps, if HashLife can within its allowance.
    fn try_hashlife(&mut self, most: u64, budget: &mut Budget) -> Result<u64, Halt> {
        if !matches!(self.form, Form::Tree(_)) {
            self.ledger.last_try = self.ledger.allowance(budget.horizon);
            self.ledger.jump_rate = 0.0;
            self.ledger.loss += 2.0 * CONVERSION * self.ledger.blocks;
            self.hold_as_tree(budget)?;
            self.ledger.blocks = self.form.count_blocks() as f64;
        } else if self.ledger.blocks == 0.0 {
            self.ledger
                .guess(self.form.count_blocks() as f64, self.kernel().cost());
        } else if self.ledger.is_out_of_date(budget.horizon) {
            self.ledger.resize(self.form.count_blocks() as f64);
        }
        match self.jump_on_allowance(most, budget) {
            Err(Halt::OutOfWork) if self.ledger.resize(self.form.count_blocks() as f64) > 1.5 => {
                self.jump_on_allowance(most, budget)
            }
            outcome => outcome,
        }
    }

    fn jump_on_allowance(&mut self, most: u64, budget: &mut Budget) -> Result<u64, Halt> {
        // Leaving would cost a conversion, so that much is better spent on staying.
        let allowance = self.ledger.allowance(budget.horizon) + CONVERSION * self.ledger.blocks;
        // A jump that is not finished earns nothing, so it should take well under the allowance.
        let affordable = (allowance / 2.0 / self.ledger.jump_rate) as u64;
        let longest = 1 << affordable.max(FIRST_JUMP).ilog2();
        let granted = (allowance + LEAST_ALLOWANCE / 2.0) as u64;
        let budget = &mut budget.with_work(granted);
        let outcome = self.jump(most.min(longest), budget);

        let (ledger, work) = (&mut self.ledger, (granted - budget.work) as f64);
        ledger.loss += work;
        let generations = outcome?;
        ledger.earn(ledger.rate * generations as f64);
        ledger.age = ledger.age.saturating_add(generations);
        ledger.jump_rate = work / generations as f64;
        Ok(generations)
    }
}
