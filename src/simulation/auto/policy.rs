//! The decisions of `Engine::Auto`, apart from the engines that carry them out.

use super::forecast::{Forecast, Trend};
use crate::base::budget::{Budget, Halt};
use crate::engine::{FIRST_JUMP, Stride, rounded_jump};
use crate::simulation::engine::Algorithm;

/// The work of moving one block between the tiles and a tree, as measured on soups.
const CONVERSION_WORK_PER_BLOCK: f64 = 12.0;
/// What a jump costs even if all its memoised results are known: about a microsecond.
const JUMP_OVERHEAD: f64 = 40.0;
/// The least work for a trial. With less, HashLife could not memoise even a glider gun.
const MIN_TRIAL_WORK: f64 = 4000.0;
/// A run with less work to come, about a millisecond, has too little to gain from a trial.
const MIN_REMAINING_WORK: f64 = 50_000.0;
/// A tree engine that is at most this many times slower than the tiles is kept, whatever it has
/// lost, since memoisation may still make it faster.
const MAX_TOLERATED_SLOWDOWN: f64 = 1.7;
/// Asking which tree engine suits the pattern takes up to 4 ms, so it is done only after this much
/// work, some 20 ms, and then whenever the work has grown by a quarter.
const FIRST_REVIEW_WORK: f64 = 6e5;

/// Switching between tree engines recomputes many results, so the remaining work should be at least
/// this many times the work done.
const MIN_REMAINING_RATIO_TO_SWITCH: f64 = 2.0;
/// After this much work, about 300 ms, the current advance may be only one of many, so its
/// remaining length no longer prevents a switch.
const LONG_RUN_WORK: f64 = 1e7;

/// The engines, as the policy sees them.
pub(in crate::simulation) trait Engines {
    /// The engine that holds the cells.
    fn active(&self) -> Algorithm;

    fn can_run(&self, algorithm: Algorithm) -> bool;

    fn population(&self) -> u128;

    fn count_blocks(&self) -> u64;

    /// The tiles' work for one generation of one block that is awake.
    fn rate_per_block(&self) -> f64;

    /// The new leaves for each result in the latest jump.
    fn novelty(&self) -> f64;

    /// Which of the engines that share the active one's tree promises to be the fastest.
    fn best_tree_engine(&self, budget: &Budget) -> Algorithm;

    /// Converts to `algorithm` if need be, and advances as an engine does.
    fn advance(
        &mut self,
        algorithm: Algorithm,
        limit: u64,
        budget: &mut Budget,
    ) -> Result<Stride, Halt>;
}

/// What has been learnt of the engines' costs since the pattern was last edited.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::simulation) struct Policy {
    forecast: Forecast,
    /// How much more work the tree engine has taken than the tiles would have. It is negative once
    /// the tree engine is ahead.
    loss: f64,
    /// The next trial needs at least this allowance.
    next_trial: f64,
    /// Whether the tiles have been sampled since the last trial, as they must be before the next.
    may_try: bool,
    /// The work of one generation in the last jump.
    jump_rate: f64,
    /// The work done on the tree so far, and its value when the choice of tree engine was last
    /// reviewed.
    tree_work: f64,
    reviewed_at: f64,
}

impl Policy {
    /// Advances by up to `limit` generations, and gives how many that was.
    pub fn stride(
        &mut self,
        engines: &mut impl Engines,
        limit: u64,
        budget: &mut Budget,
    ) -> Result<u64, Halt> {
        let outcome = if engines.can_run(Algorithm::HashLife) {
            self.stride_on_tiles_or_tree(engines, limit, budget)
        } else {
            (engines.advance(Algorithm::Tiles, limit, budget)).map(|stride| stride.generations)
        };
        match outcome {
            // Widely scattered cells take the least memory as a hash set.
            Err(Halt::OutOfMemory(_)) if engines.active() == Algorithm::Sparse => Ok(engines
                .advance(Algorithm::Sparse, limit, budget)?
                .generations),
            outcome => outcome,
        }
    }

    fn stride_on_tiles_or_tree(
        &mut self,
        engines: &mut impl Engines,
        mut limit: u64,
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
            // A jump of an irregular length costs as much as a round one, but its results are
            // seldom reused. So the tiles run the remainder first.
            match limit % FIRST_JUMP {
                odd @ 1.. if limit > FIRST_JUMP => limit = odd,
                _ => {
                    self.begin_trial(budget.horizon);
                    uses_tree = true;
                }
            }
        }
        if uses_tree {
            match self.stride_on_tree(engines, limit, budget) {
                Err(Halt::OutOfWork) => {}
                Err(Halt::OutOfMemory(_)) => return self.stride_on_tiles(engines, limit, budget),
                outcome => return outcome,
            }
        }
        match self.stride_on_tiles(engines, limit, budget) {
            Err(Halt::OutOfMemory(_)) => {
                // Finding out that the tiles do not fit is costly, so the wait before the next
                // attempt doubles each time.
                self.next_trial = 2.0 * self.next_trial.max(budget.memory as f64);
                self.loss = -self.next_trial;
                let algorithm = self.choose_tree_engine(engines, budget);
                Ok(engines.advance(algorithm, limit, budget)?.generations)
            }
            outcome => outcome,
        }
    }

    fn stride_on_tiles(
        &mut self,
        engines: &mut impl Engines,
        limit: u64,
        budget: &mut Budget,
    ) -> Result<u64, Halt> {
        let forecast = &mut self.forecast;
        let stride = engines.advance(
            Algorithm::Tiles,
            limit.min(forecast.until_sample().max(1)),
            budget,
        )?;
        forecast.record_tiles(stride);
        if forecast.until_sample() == 0 {
            forecast.sample_tiles(engines.population(), engines.count_blocks());
            self.may_try = true;
        }
        Ok(stride.generations)
    }

    /// How much more the tree engine may still lose, with `remaining` generations to go.
    fn allowance(&self, remaining: u64) -> f64 {
        self.forecast.tolerance(remaining) - self.loss
    }

    fn is_worth_a_trial(&self, remaining: u64) -> bool {
        // The allowance should cover the conversions to the tree and back, and as much again for
        // the trial itself.
        let min_work = MIN_TRIAL_WORK + 4.0 * CONVERSION_WORK_PER_BLOCK * self.forecast.blocks;
        self.may_try
            && remaining >= FIRST_JUMP
            && self.forecast.trend != Trend::Fading
            && self.forecast.work_to_come(remaining) > min_work.max(MIN_REMAINING_WORK)
            && self.allowance(remaining) > min_work.max(self.next_trial)
    }

    /// Charges the conversions to the tree and back to the loss.
    fn begin_trial(&mut self, remaining: u64) {
        // The next trial must have half the allowance of all trials so far, so that there are few
        // trials.
        self.next_trial = (self.allowance(remaining) + self.loss.max(0.0)) / 2.0;
        self.loss += 2.0 * CONVERSION_WORK_PER_BLOCK * self.forecast.blocks;
        (self.may_try, self.jump_rate) = (false, 0.0);
    }

    fn stride_on_tree(
        &mut self,
        engines: &mut impl Engines,
        limit: u64,
        budget: &mut Budget,
    ) -> Result<u64, Halt> {
        // Counting the population walks the tree, so a sample is taken only if the tree engine is
        // behind or short of allowance.
        let needed = 4.0 * self.jump_rate * self.forecast.age as f64;
        if self.forecast.until_sample() == 0
            && (self.loss > 0.0 || self.allowance(budget.horizon) < needed)
        {
            self.loss -= self.forecast.sample_tree(engines.population());
        }
        // Going back to the tiles would cost a conversion, so that much work is added to the
        // allowance for staying.
        let mut allowance =
            self.allowance(budget.horizon) + CONVERSION_WORK_PER_BLOCK * self.forecast.blocks;
        let level_rate = MAX_TOLERATED_SLOWDOWN * self.forecast.rate;
        if self.jump_rate > 0.0 && self.jump_rate < level_rate && !self.forecast.is_chaos {
            allowance = allowance.max(level_rate * self.forecast.age as f64 / 2.0);
        }
        // The work of an unfinished jump is wasted, so a jump should take well under the allowance.
        let affordable = (allowance / 2.0 / self.jump_rate) as u64;
        let longest = affordable
            .min(self.forecast.age.saturating_mul(16))
            .max(FIRST_JUMP);
        let granted = (allowance + MIN_TRIAL_WORK / 4.0) as u64;
        if granted == 0 {
            return Err(Halt::OutOfWork);
        }

        let algorithm = self.choose_tree_engine(engines, budget);
        let budget = &mut budget.part();
        budget.work = granted;
        let outcome = engines.advance(algorithm, rounded_jump(limit, longest), budget);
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
        let is_nearly_over = self.tree_work < LONG_RUN_WORK
            && self.jump_rate * (remaining as f64) < MIN_REMAINING_RATIO_TO_SWITCH * self.tree_work;
        self.tree_work >= FIRST_REVIEW_WORK.max(1.25 * self.reviewed_at) && !is_nearly_over
    }

    fn choose_tree_engine(&mut self, engines: &impl Engines, budget: &Budget) -> Algorithm {
        let active = engines.active();
        if !active.is_on_tree() {
            Algorithm::HashLife
        } else if !self.is_review_due(budget.horizon) {
            active
        } else {
            self.reviewed_at = self.tree_work;
            engines.best_tree_engine(budget)
        }
    }
}
