//! A simulation's engines, as the policy of `Engine::Auto` sees them.

use super::model::Prices;
use super::policy::Engines;
use crate::Rule;
use crate::base::budget::{Budget, Halt};
use crate::engine::{Kernel, Stride, share_of_opposing_streams};
use crate::simulation::engine::Algorithm;
use crate::simulation::form::{Form, Forms};
use crate::simulation::tube::{self, Tube};

/// The cost to StreamLife of a node that it cannot skip, in HashLife nodes. It was measured at
/// about 2.5 on the camelship. The value is set lower because the share of streams rises as a run
/// goes on, and a late switch has to recompute many results.
const COST_OF_STREAMLIFE: f64 = 2.0;
/// The speed that each further thread adds to HashLife, relative to one thread. StreamLife is
/// credited with none, since on some machines its threads only repeat each other's work.
const GAIN_PER_THREAD: f64 = 0.6;
/// Above this share of streams, HashLife's memoised results outgrow memory, however many threads it
/// has.
const MAX_STREAM_SHARE_FOR_HASHLIFE: f64 = 0.85;

pub(in crate::simulation) struct SimulationEngines<'a> {
    pub forms: &'a mut Forms,
    pub rule: &'a Rule,
}

impl Engines for SimulationEngines<'_> {
    fn active(&self) -> Algorithm {
        self.forms.algorithm()
    }

    fn can_run(&self, algorithm: Algorithm) -> bool {
        algorithm.can_run(self.rule)
            || algorithm == Algorithm::HashLife && Tube::of(self.rule).is_some()
    }

    fn population(&self) -> u128 {
        self.forms.active().cells().population()
    }

    fn count_blocks(&self) -> u64 {
        self.forms.active().cells().count_blocks()
    }

    fn prices(&self) -> Prices {
        let prices = |kernel: &Kernel| Prices {
            pass: kernel.cost() as f64,
            result: kernel.cost_of_result() as f64,
        };
        match self.forms.active_form() {
            Form::Tiles(tiles) => prices(tiles.kernel()),
            _ => prices(&Kernel::new(self.rule.table())),
        }
    }

    fn sample_windows(&self, count: usize, seed: u32, take: &mut dyn FnMut(Option<u32>)) {
        if let Form::Tiles(tiles) = self.forms.active_form() {
            tiles.sample_windows(count, seed, take);
        }
    }

    fn novelty(&self) -> f64 {
        match self.forms.active_form() {
            Form::Tree(life) => life.novelty,
            Form::Set(_) | Form::Tiles(_) | Form::Streams(_) => 0.0,
        }
    }

    fn best_tree_engine(&self, budget: &Budget) -> Algorithm {
        let share = match self.forms.active_form() {
            _ if !self.can_run(Algorithm::StreamLife) => 0.0,
            Form::Tree(life) => share_of_opposing_streams(life),
            Form::Streams(streams) if !streams.is_skipping() => 0.0,
            Form::Set(_) | Form::Tiles(_) | Form::Streams(_) => return self.active(),
        };
        let pays_on = |threads: usize| {
            (1.0 - share) * COST_OF_STREAMLIFE * (1.0 + GAIN_PER_THREAD * (threads - 1) as f64)
                < 1.0
        };
        if share > MAX_STREAM_SHARE_FOR_HASHLIFE || pays_on(1) && pays_on(budget.threads.count()) {
            Algorithm::StreamLife
        } else {
            Algorithm::HashLife
        }
    }

    fn advance(
        &mut self,
        algorithm: Algorithm,
        limit: u64,
        budget: &mut Budget,
    ) -> Result<Stride, Halt> {
        match Tube::of(self.rule) {
            Some(tube) if algorithm.is_on_tree() => {
                tube::advance(self.forms, self.rule, tube, limit, budget)
            }
            _ => self
                .forms
                .convert_to(algorithm, self.rule, budget)?
                .advance(limit, budget),
        }
    }
}
