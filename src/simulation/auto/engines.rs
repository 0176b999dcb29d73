//! A simulation's engines, as the policy of `Engine::Auto` sees them.

use super::policy::Engines;
use crate::Rule;
use crate::base::budget::{Budget, Halt};
use crate::engine::{Kernel, Stride, share_of_opposing_streams};
use crate::simulation::engine::Algorithm;
use crate::simulation::form::{Form, Forms};
use crate::simulation::tube;

/// What a node that StreamLife cannot skip costs it, in HashLife's nodes. It is some 2.5 on the
/// camelship, but a share of streams rises as a run goes on, and a late change learns much twice.
const COST_OF_STREAMLIFE: f64 = 2.0;
/// What each further thread adds to HashLife's speed. StreamLife runs on one.
const GAIN_PER_THREAD: f64 = 0.6;
/// Above this share of streams, what HashLife remembers outgrows memory, however many threads it has.
const OVERWHELMING_SHARE: f64 = 0.85;

pub(in crate::simulation) struct Contenders<'a> {
    pub forms: &'a mut Forms,
    pub rule: &'a Rule,
}

impl Engines for Contenders<'_> {
    fn active(&self) -> Algorithm {
        self.forms.algorithm()
    }

    fn can_run(&self, algorithm: Algorithm) -> bool {
        algorithm.can_run(self.rule)
            || algorithm == Algorithm::HashLife && tube::period(self.rule).is_some()
    }

    fn population(&self) -> u128 {
        self.forms.active().cells().population()
    }

    fn count_blocks(&self) -> u64 {
        self.forms.active().cells().count_blocks()
    }

    fn rate_per_block(&self) -> f64 {
        Kernel::new(self.rule.table()).cost() as f64 / 2.0
    }

    fn novelty(&self) -> f64 {
        match self.forms.active_form() {
            Form::Tree(life) => life.novelty,
            Form::Set(_) | Form::Tiles(_) | Form::Streams(_) => 0.0,
        }
    }

    fn fittest_on_tree(&self, budget: &Budget) -> Algorithm {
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
        if share > OVERWHELMING_SHARE || pays_on(1) && pays_on(budget.threads.count()) {
            Algorithm::StreamLife
        } else {
            Algorithm::HashLife
        }
    }

    fn advance(
        &mut self,
        algorithm: Algorithm,
        most: u64,
        budget: &mut Budget,
    ) -> Result<Stride, Halt> {
        match tube::period(self.rule) {
            Some(period) if algorithm.is_on_tree() => {
                tube::advance(self.forms, self.rule, period, most, budget)
            }
            _ => self
                .forms
                .convert_to(algorithm, self.rule, budget)?
                .advance(most, budget),
        }
    }
}
