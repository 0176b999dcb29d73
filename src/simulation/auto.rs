//! The automatic choice of engine.

use super::{Form, Simulation};
use crate::engine::{Budget, Halt};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ledger {
    rate: f64,
    tile_work: f64,
    loss: f64,
}

impl Simulation {
    pub(super) fn stride_by_choice(
        &mut self,
        most: u64,
        remaining: u64,
        budget: &mut Budget,
    ) -> Result<u64, Halt> {
        if self.rule.grid().is_none() && (matches!(self.form, Form::Tree(_)) || remaining > 50_000)
        {
            return self.jump(most, budget);
        }
        Ok(self.stride_on_tiles(most, budget)?.generations)
    }
}
