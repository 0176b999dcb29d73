//! The decisions of `Engine::Auto`, apart from the engines that carry them out.

use super::forecast::{Forecast, Trend};
use crate::base::budget::{Budget, Halt};
use crate::engine::{FIRST_JUMP, Stride, rounded_jump};
use crate::simulation::engine::Algorithm;

/// The work of moving one block between the tiles and a tree, as measured on soups.
const CONVERSION: f64 = 12.0;
/// What a jump costs even if all its memoised results are known: about a microsecond.
const JUMP_OVERHEAD: f64 = 40.0;
/// With less than this, HashLife could not learn even a glider gun.
const LEAST_TRIAL: f64 = 4000.0;
/// A run with less work to come, about a millisecond, has too little to gain from a trial.
const SHORTEST_RUN: f64 = 50_000.0;
/// A tree that is within this factor of the tiles' speed stays, whatever it has lost, since it is
/// still learning and they are not.
const NEARLY_LEVEL: f64 = 1.7;
/// Asking which tree engine suits the pattern takes up to 4 ms, so it is done only after this much
/// work, some 20 ms, and then whenever the work has grown by a quarter.
const FIRST_REVIEW: f64 = 6e5;

/// Another tree engine must learn much afresh, so the work to come should be this many times that done.
const WORTH_A_CHANGE: f64 = 2.0;
/// After this much, some 300 ms, the present call may be only one of many, and is no guide to the rest.
const LONG_RUN: f64 = 1e7;

/// The engines, as the policy sees them.
pub(in crate::simulation) trait Engines {
    /// The one that holds the cells.
    fn active(&self) -> Algorithm;

    fn can_run(&self, algorithm: Algorithm) -> bool;

    fn population(&self) -> u128;

    fn count_blocks(&self) -> u64;

    /// The tiles' work for one generation of one block that is awake.
    fn rate_per_block(&self) -> f64;

    /// The new leaves for each result in the latest jump.
    fn novelty(&self) -> f64;

    /// Which of the engines that share the active one's tree promises to be the fastest.
    fn fittest_on_tree(&self, budget: &Budget) -> Algorithm;

    /// Converts to `algorithm` if need be, and advances as an engine does.
    fn advance(
        &mut self,
        algorithm: Algorithm,
        most: u64,
        budget: &mut Budget,
    ) -> Result<Stride, Halt>;
}

/// What has been learnt of the engines' costs since the pattern was last edited.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::simulation) struct Policy {
    forecast: Forecast,
    /// How much more the tree has taken than the tiles would have. It is negative once it has paid.
    loss: f64,
    /// The next trial needs at least this allowance.
    next_trial: f64,
    /// Whether the tiles have been sampled since the last trial, as they must be before the next.
    may_try: bool,
    /// The work of one generation in the last jump.
    jump_rate: f64,
    /// The work on the tree so far, and at the last review of its engine.
    tree_work: f64,
    reviewed_at: f64,
}

impl Policy {
    /// Advances by up to `most` generations, and gives how many that was.
    pub fn stride(
        &mut self,
        engines: &mut impl Engines,
        most: u64,
        budget: &mut Budget,
    ) -> Result<u64, Halt> {
        let outcome = if engines.can_run(Algorithm::HashLife) {
            self.stride_on_tiles_or_tree(engines, most, budget)
        } else {
            (engines.advance(Algorithm::Tiles, most, budget)).map(|stride| stride.generations)
        };
        match outcome {
            // Widely scattered cells take the least room as a set.
            Err(Halt::OutOfMemory(_)) if engines.active() == Algorithm::Sparse => Ok(engines
                .advance(Algorithm::Sparse, most, budget)?
                .generations),
            outcome => outcome,
        }
    }

    fn stride_on_tiles_or_tree(
        &mut self,
        engines: &mut impl Engines,
        mut most: u64,
        budget: &mut Budget,
    ) -> Result<u64, Halt> {
        let is_on_tree = engines.active().is_on_tree();
        if is_on_tree && !self.forecast.has_begun() {
            (self.forecast).begin_on_tree(
                engines.population(),
                engines.count_blocks(),
                engines.rate_per_block(),
            );
        }
        let mut uses_tree = is_on_tree;
        if !is_on_tree && self.is_worth_a_trial(budget.horizon) {
            // An odd jump costs as much as a round one and teaches little, so the tiles make it.
            match most % FIRST_JUMP {
                odd @ 1.. if most > FIRST_JUMP => most = odd,
                _ => {
                    self.begin_trial(budget.horizon);
                    uses_tree = true;
                }
            }
        }
        if uses_tree {
            match self.stride_on_tree(engines, most, budget) {
                Err(Halt::OutOfWork) => {}
                Err(Halt::OutOfMemory(_)) => return self.stride_on_tiles(engines, most, budget),
                outcome => return outcome,
            }
        }
        match self.stride_on_tiles(engines, most, budget) {
            Err(Halt::OutOfMemory(_)) => {
                // Finding out that the tiles do not fit is costly, so it is put off ever longer.
                self.next_trial = 2.0 * self.next_trial.max(budget.memory as f64);
                self.loss = -self.next_trial;
                let algorithm = self.tree_engine(engines, budget);
                Ok(engines.advance(algorithm, most, budget)?.generations)
            }
            outcome => outcome,
        }
    }

    fn stride_on_tiles(
        &mut self,
        engines: &mut impl Engines,
        most: u64,
        budget: &mut Budget,
    ) -> Result<u64, Halt> {
        let forecast = &mut self.forecast;
        let stride = engines.advance(
            Algorithm::Tiles,
            most.min(forecast.until_sample().max(1)),
            budget,
        )?;
        forecast.record_tiles(stride);
        if forecast.until_sample() == 0 {
            forecast.sample_tiles(engines.population(), engines.count_blocks());
            self.may_try = true;
        }
        Ok(stride.generations)
    }

    fn allowance(&self, remaining: u64) -> f64 {
        self.forecast.tolerance(remaining) - self.loss
    }

    fn is_worth_a_trial(&self, remaining: u64) -> bool {
        // Each conversion, there and back, should leave as much again for learning.
        let least = LEAST_TRIAL + 4.0 * CONVERSION * self.forecast.blocks;
        self.may_try
            && remaining >= FIRST_JUMP
            && self.forecast.trend != Trend::Fading
            && self.forecast.work_to_come(remaining) > least.max(SHORTEST_RUN)
            && self.allowance(remaining) > least.max(self.next_trial)
    }

    /// Charges for the way to the tree and back.
    fn begin_trial(&mut self, remaining: u64) {
        // Each trial is half as large as all before it, so that few are made.
        self.next_trial = (self.allowance(remaining) + self.loss.max(0.0)) / 2.0;
        self.loss += 2.0 * CONVERSION * self.forecast.blocks;
        (self.may_try, self.jump_rate) = (false, 0.0);
    }

    fn stride_on_tree(
        &mut self,
        engines: &mut impl Engines,
        most: u64,
        budget: &mut Budget,
    ) -> Result<u64, Halt> {
        // Counting cells walks the tree, so it is done only while the forecast holds the tree back.
        let needed = 4.0 * self.jump_rate * self.forecast.age as f64;
        if self.forecast.until_sample() == 0
            && (self.loss > 0.0 || self.allowance(budget.horizon) < needed)
        {
            self.loss -= self.forecast.sample_tree(engines.population());
        }
        // Leaving would cost a conversion, so that much is better spent on staying.
        let mut allowance = self.allowance(budget.horizon) + CONVERSION * self.forecast.blocks;
        let level_rate = NEARLY_LEVEL * self.forecast.rate;
        if self.jump_rate > 0.0 && self.jump_rate < level_rate && !self.forecast.is_chaos {
            allowance = allowance.max(level_rate * self.forecast.age as f64 / 2.0);
        }
        // A jump that is not finished earns nothing, so it should take well under the allowance.
        let affordable = (allowance / 2.0 / self.jump_rate) as u64;
        let longest = affordable
            .min(self.forecast.age.saturating_mul(16))
            .max(FIRST_JUMP);
        let granted = (allowance + LEAST_TRIAL / 4.0) as u64;
        if granted == 0 {
            return Err(Halt::OutOfWork);
        }

        let algorithm = self.tree_engine(engines, budget);
        let budget = &mut budget.part();
        budget.work = granted;
        let outcome = engines.advance(algorithm, rounded_jump(most, longest), budget);
        let work = (granted - budget.work) as f64 + JUMP_OVERHEAD;
        self.loss += work;
        self.tree_work += work;
        self.forecast.record_novelty(engines.novelty());
        let generations = outcome?.generations;
        self.loss -= self.forecast.record_spared(generations);
        self.jump_rate = work / generations as f64;
        Ok(generations)
    }

    fn is_review_due(&self, remaining: u64) -> bool {
        let is_nearly_over = self.tree_work < LONG_RUN
            && self.jump_rate * (remaining as f64) < WORTH_A_CHANGE * self.tree_work;
        self.tree_work >= FIRST_REVIEW.max(1.25 * self.reviewed_at) && !is_nearly_over
    }

    fn tree_engine(&mut self, engines: &impl Engines, budget: &Budget) -> Algorithm {
        let active = engines.active();
        if !active.is_on_tree() {
            Algorithm::HashLife
        } else if !self.is_review_due(budget.horizon) {
            active
        } else {
            self.reviewed_at = self.tree_work;
            engines.fittest_on_tree(budget)
        }
    }
}
