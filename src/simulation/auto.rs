//! The automatic choice of engine: by the [ledger](super::ledger), and by what fits in memory.

use super::{Form, Simulation};
use crate::engine::{Budget, Halt, Stride};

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
                self.ledger.record_tiles_too_large(budget.memory);
                self.jump(most, budget)
            }
            outcome => outcome,
        }
    }

    fn observe_tiles(&mut self, most: u64, budget: &mut Budget) -> Result<u64, Halt> {
        let until_look = self.ledger.until_next_look();
        let stride = self.stride_on_tiles(most.min(until_look), budget)?;
        self.ledger.record_tiles(stride);
        if stride.generations == until_look {
            self.ledger
                .look(self.population(), self.form.count_blocks());
        }
        Ok(stride.generations)
    }

    /// Jumps, if HashLife can within its allowance.
    fn try_hashlife(&mut self, most: u64, budget: &mut Budget) -> Result<u64, Halt> {
        if !matches!(self.form, Form::Tree(_)) {
            let converted = self.hold_as_tree(budget);
            self.ledger
                .start_try(budget.horizon, self.form.count_blocks());
            converted?;
        } else if !self.ledger.has_forecast() {
            self.ledger
                .guess(self.form.count_blocks(), self.kernel().cost());
        } else if self.ledger.is_out_of_date(budget.horizon) {
            self.ledger.resize(self.form.count_blocks());
        }
        match self.jump_on_allowance(most, budget) {
            Err(Halt::OutOfWork) if self.ledger.resize(self.form.count_blocks()) > 1.5 => {
                self.jump_on_allowance(most, budget)
            }
            outcome => outcome,
        }
    }

    fn jump_on_allowance(&mut self, most: u64, budget: &mut Budget) -> Result<u64, Halt> {
        let (longest, granted) = self.ledger.grant(budget.horizon);
        if granted == 0 {
            return Err(Halt::OutOfWork);
        }
        let budget = &mut budget.with_work(granted);
        let outcome = self.jump_at_most(most, longest, budget);
        let (generations, work) = (outcome.unwrap_or(0), granted - budget.work);
        self.ledger.record_jump(Stride { generations, work });
        outcome
    }
}
