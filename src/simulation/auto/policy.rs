//! The decisions of `Engine::Auto`, apart from the engines that carry them out.

use super::model::{JUMP_WORK, Model, Prices, WINDOW_GENERATIONS, branch_surcharge};
use super::review::Reviews;
use super::schedule::{Sample, Schedule};
use super::sketch::Sketch;
use crate::base::budget::{Budget, Halt};
use crate::engine::{FIRST_JUMP, Stride, rounded_jump};
use crate::simulation::engine::Algorithm;

/// Above this many new leaves for each result, a pattern on a tree counts as chaotic. The first jump
/// of a soup makes 0.67 to 0.95. That of an engineered pattern makes at most 0.57.
const MIN_CHAOTIC_NOVELTY: f64 = 0.63;

/// The engines, as the policy sees them.
pub(in crate::simulation) trait Engines {
    /// The engine that holds the cells.
    fn active(&self) -> Algorithm;

    fn can_run(&self, algorithm: Algorithm) -> bool;

    fn population(&self) -> u128;

    fn count_blocks(&self) -> u64;

    fn prices(&self) -> Prices;

    /// Calls `take` for about `count` of the windows that the tiles last stepped, picked by `seed`.
    /// It gets the hash of a window that changed, and `None` for one that did not.
    fn sample_windows(&self, count: usize, seed: u32, take: &mut dyn FnMut(Option<u32>));

    /// The new leaves for each result in the latest jump, or 0 if it was too small to tell.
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
#[derive(Clone, Debug, Default)]
pub(in crate::simulation) struct Policy {
    model: Model,
    schedule: Schedule,
    /// Whether the latest sample of the tiles predicted that HashLife is cheaper.
    prefers_tree: bool,
    /// How much more work the tree engines have taken than the tiles would have. It is negative
    /// while they are ahead.
    loss: f64,
    /// The work that the tree engines were allowed when the tiles last ran out of memory.
    memory_allowance: f64,
    stay: Stay,
    reviews: Reviews,
}

/// The present stay on a tree.
#[derive(Clone, Copy, Debug, Default)]
struct Stay {
    /// The age at which the population was last counted, and the count. `None` on the tiles.
    counted: Option<(u64, u128)>,
    /// The work of one generation in the last jump.
    jump_rate: f64,
    is_chaotic: bool,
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
        // A caller who renumbers the generations can run more of them than the age can count.
        if self.model.age.checked_add(budget.horizon).is_none() {
            *self = Policy::default();
        }
        self.model.record_horizon(budget.horizon);

        let mut uses_tree = engines.active().is_on_tree();
        if !uses_tree && self.prefers_tree {
            // The results of a first jump of an odd length would be out of phase with all later
            // ones, so the tiles run the remainder first.
            match limit % WINDOW_GENERATIONS {
                0 => uses_tree = true,
                remainder => limit = remainder,
            }
        }
        if uses_tree {
            match self.stride_on_tree(engines, limit, budget) {
                Err(Halt::OutOfWork) => self.end_stay(),
                Err(Halt::OutOfMemory(_)) => {
                    self.end_stay();
                    return self.stride_on_tiles(engines, limit, budget);
                }
                outcome => return outcome,
            }
        }
        match self.stride_on_tiles(engines, limit, budget) {
            Err(Halt::OutOfMemory(_)) => {
                // Finding out that the tiles do not fit is costly, so the wait before the next
                // attempt doubles each time.
                self.memory_allowance = 2.0 * self.memory_allowance.max(budget.memory as f64);
                self.loss = -self.memory_allowance;
                let algorithm = self.choose_tree_engine(engines, budget);
                let generations = engines.advance(algorithm, limit, budget)?.generations;
                self.model.record_tree(generations);
                Ok(generations)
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
        let limit = limit.min(self.schedule.until_due(self.model.age));
        let stride = engines.advance(Algorithm::Tiles, limit, budget)?;
        self.model.record_tiles(stride);
        if let Some(sample) = self.schedule.next_sample(&self.model) {
            self.predict(engines, sample);
        }
        Ok(stride.generations)
    }

    /// Takes a sample of the tiles, and compares the engines' costs.
    fn predict(&mut self, engines: &impl Engines, Sample { windows, seed }: Sample) {
        let model = &mut self.model;
        engines.sample_windows(windows, seed, &mut |hash| model.sketch.record(hash));
        model.blocks = engines.count_blocks() as f64;
        let tiles_cost = model.tiles_cost();
        // A stay that began with most of the allowed loss used up would end before it could pay.
        self.prefers_tree = model.hashlife_cost(tiles_cost, engines.prices()) < tiles_cost
            && self.loss < model.max_loss(tiles_cost) / 2.0;
    }

    fn begin_stay(&mut self, engines: &impl Engines) {
        if engines.active().is_on_tree() {
            // Nothing was counted on the tiles, so assume that every block would be awake.
            self.model.blocks = engines.count_blocks() as f64;
            self.model.rate = self.model.blocks * engines.prices().pass / 2.0;
        } else {
            self.loss += self.model.conversion_cost();
        }
        self.prefers_tree = false;
        self.stay = Stay {
            counted: Some((self.model.age, engines.population())),
            ..Stay::default()
        };
    }

    /// Charges the conversion back to the tiles, and discards the sketch, which has proved wrong.
    fn end_stay(&mut self) {
        self.loss = self.loss.max(0.0) + self.model.conversion_cost();
        self.model.sketch = Sketch::default();
        (self.schedule, self.stay) = Default::default();
    }

    /// The work that the tree engine may still lose.
    fn allowance(&self) -> f64 {
        // HashLife will not learn chaos, so there the work to come justifies no loss.
        let tiles_cost = match self.stay.is_chaotic {
            true => 0.0,
            false => self.model.tiles_cost(),
        };
        // Leaving would cost a conversion, so that much more may be spent on staying.
        self.model.max_loss(tiles_cost) - self.loss + self.model.conversion_cost()
    }

    /// Updates the tiles' assumed rate from the population. Counting walks the tree, so it is done
    /// only when the allowance might shorten the next jumps, and the last count is old.
    fn follow_population(&mut self, engines: &impl Engines) {
        let age = self.model.age;
        if let Some((then, before)) = self.stay.counted
            && age - then > age / 8
            && self.allowance() < 4.0 * self.stay.jump_rate * age as f64
        {
            let population = engines.population();
            self.loss -= self.model.record_growth(before, population, age - then);
            self.stay.counted = Some((age, population));
        }
    }

    /// Fails with `OutOfWork` if the loss reaches its bound.
    fn stride_on_tree(
        &mut self,
        engines: &mut impl Engines,
        limit: u64,
        budget: &mut Budget,
    ) -> Result<u64, Halt> {
        if self.stay.counted.is_none() || !engines.active().is_on_tree() {
            self.begin_stay(engines);
        }
        self.follow_population(engines);
        let allowance = self.allowance();
        let surcharge = branch_surcharge(engines.novelty());
        let granted = (allowance / surcharge) as u64;
        if granted == 0 {
            return Err(Halt::OutOfWork);
        }
        // The work of an unfinished jump is wasted, so a jump should take well under the allowance.
        let affordable = (allowance / 2.0 / self.stay.jump_rate) as u64;
        let longest = affordable
            .min(self.model.age.saturating_mul(16))
            .max(FIRST_JUMP);

        let algorithm = self.choose_tree_engine(engines, budget);
        let budget = &mut budget.part();
        budget.work = granted;
        let outcome = engines.advance(algorithm, rounded_jump(limit, longest), budget);
        let work = (granted - budget.work) as f64 * surcharge + JUMP_WORK;
        self.loss += work;
        self.reviews.record_work(work);
        if engines.novelty() > 0.0 {
            self.stay.is_chaotic = engines.novelty() > MIN_CHAOTIC_NOVELTY;
        }
        let generations = outcome?.generations;
        self.loss -= self.model.record_tree(generations);
        self.stay.jump_rate = work / generations as f64;
        Ok(generations)
    }

    fn choose_tree_engine(&mut self, engines: &impl Engines, budget: &Budget) -> Algorithm {
        let active = engines.active();
        if !active.is_on_tree() {
            Algorithm::HashLife
        } else if (self.reviews).take_due(self.stay.jump_rate * budget.horizon as f64) {
            engines.best_tree_engine(budget)
        } else {
            active
        }
    }
}
