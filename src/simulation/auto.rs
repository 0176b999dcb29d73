//! The automatic choice of engine: by the [ledger](super::ledger), and by what fits in memory.

use super::engine::Algorithm;
use super::state::Simulation;
use crate::budget::{Budget, Halt};
use crate::engine::{Kernel, Stride, rounded_jump};

impl Simulation {
    /// Advances by up to `most` generations, and gives how many that was.
    pub(super) fn stride_by_choice(&mut self, most: u64, budget: &mut Budget) -> Result<u64, Halt> {
        let on_tree = self.forms.algorithm() == Algorithm::HashLife;
        let outcome = if self.rule.grid().is_some() {
            self.stride_on(Algorithm::Tiles, most, budget)
                .map(|stride| stride.generations)
        } else if on_tree || self.ledger.is_worth_a_try(budget.horizon) {
            match self.try_hashlife(most, budget) {
                Err(Halt::OutOfWork) => self.tiles_or_else_tree(most, budget),
                Err(Halt::OutOfMemory(_)) => self.observe_tiles(most, budget),
                outcome => outcome,
            }
        } else {
            self.tiles_or_else_tree(most, budget)
        };
        match outcome {
            // Widely scattered cells take the least room as a set.
            Err(Halt::OutOfMemory(_)) if self.forms.algorithm() == Algorithm::Sparse => {
                Ok(self.stride_on(Algorithm::Sparse, most, budget)?.generations)
            }
            outcome => outcome,
        }
    }

    fn stride_on(
        &mut self,
        algorithm: Algorithm,
        most: u64,
        budget: &mut Budget,
    ) -> Result<Stride, Halt> {
        self.forms
            .convert_to(algorithm, &self.rule, budget)?
            .advance(most, budget)
    }

    fn tiles_or_else_tree(&mut self, most: u64, budget: &mut Budget) -> Result<u64, Halt> {
        match self.observe_tiles(most, budget) {
            Err(Halt::OutOfMemory(_)) => {
                self.ledger.record_tiles_too_large(budget.memory);
                Ok(self
                    .stride_on(Algorithm::HashLife, most, budget)?
                    .generations)
            }
            outcome => outcome,
        }
    }

    fn observe_tiles(&mut self, most: u64, budget: &mut Budget) -> Result<u64, Halt> {
        let until_look = self.ledger.until_next_look();
        let stride = self.stride_on(Algorithm::Tiles, most.min(until_look), budget)?;
        self.ledger.record_tiles(stride);
        if stride.generations == until_look {
            self.ledger
                .look(self.population(), self.cells().count_blocks());
        }
        Ok(stride.generations)
    }

    /// Jumps, if HashLife can within its allowance.
    fn try_hashlife(&mut self, most: u64, budget: &mut Budget) -> Result<u64, Halt> {
        if self.forms.algorithm() != Algorithm::HashLife {
            let converted = self
                .forms
                .convert_to(Algorithm::HashLife, &self.rule, budget)
                .map(drop);
            self.ledger
                .start_try(budget.horizon, self.cells().count_blocks());
            converted?;
        } else if !self.ledger.has_forecast() {
            self.ledger.guess(
                self.cells().count_blocks(),
                Kernel::new(self.rule.table()).cost(),
            );
        } else if self.ledger.is_out_of_date(budget.horizon) {
            self.ledger.resize(self.cells().count_blocks());
        }
        match self.jump_on_allowance(most, budget) {
            Err(Halt::OutOfWork) if self.ledger.resize(self.cells().count_blocks()) > 1.5 => {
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
        let budget = &mut budget.part();
        budget.work = granted;
        let outcome = self
            .stride_on(Algorithm::HashLife, rounded_jump(most, longest), budget)
            .map(|stride| stride.generations);
        let (generations, work) = (outcome.unwrap_or(0), granted - budget.work);
        self.ledger.record_jump(Stride { generations, work });
        outcome
    }
}
