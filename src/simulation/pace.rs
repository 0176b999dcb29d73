//! How far HashLife jumps at a time.
//!
//! One jump would cost the least, but report no progress and lose it all when cancelled. Jumps that
//! grow with the distance covered cost hardly more, since each finds the futures of the last.

use super::{Form, Simulation};
use crate::engine::{Budget, Halt};

pub(super) const FIRST_JUMP: u64 = 64;
/// After a jump with less work than this, the distance covered grows sixteenfold, and not twofold.
const QUICK: u64 = 1 << 20;

#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    covered: u64,
    next_jump: u64,
}

impl Default for Pace {
    fn default() -> Pace {
        Pace {
            covered: 0,
            next_jump: FIRST_JUMP,
        }
    }
}

impl Pace {
    fn record(&mut self, jump: u64, work: u64) {
        self.covered = self.covered.saturating_add(jump);
        let growth = if work < QUICK { 15 } else { 1 };
        self.next_jump = self.next_jump.max(self.covered.saturating_mul(growth));
    }
}

impl Simulation {
    /// Makes one HashLife jump of up to `most` generations, and gives its length.
    pub(super) fn jump(&mut self, most: u64, budget: &mut Budget) -> Result<u64, Halt> {
        self.hold_as_tree(budget)?;
        let Form::Tree(tree) = &mut self.form else {
            return Ok(0);
        };
        loop {
            let (jump, work_before) = (self.pace.next_jump.min(most), budget.work);
            match tree.advance(jump, budget) {
                Ok(()) => {
                    self.pace.record(jump, work_before - budget.work);
                    return Ok(jump);
                }
                // A shorter jump holds fewer nodes at once.
                Err(Halt::OutOfMemory) if jump > 1 => {
                    self.pace = Pace {
                        covered: 0,
                        next_jump: jump.div_ceil(4),
                    };
                }
                Err(halt) => return Err(halt),
            }
        }
    }
}
