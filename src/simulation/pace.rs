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
    longest: u64,
}

impl Default for Pace {
    fn default() -> Pace {
        Pace {
            covered: 0,
            longest: FIRST_JUMP,
        }
    }
}

impl Pace {
    /// The next jump towards a goal that is `most` generations away.
    fn choose(&self, most: u64, longest: u64) -> u64 {
        // Jumps are cheapest when few bits are set, so each one leaves a rounder distance to go.
        let unit = 1 << self.longest.min(longest).ilog2();
        (most - 1) % unit + 1
    }

    fn record(&mut self, jump: u64, work: u64) {
        self.covered = self.covered.saturating_add(jump);
        let growth = if work < QUICK { 16 } else { 2 };
        self.longest = self.longest.max(self.covered.saturating_mul(growth));
    }
}

impl Simulation {
    /// Makes one HashLife jump of up to `most` generations, and gives its length.
    pub(super) fn jump(&mut self, most: u64, budget: &mut Budget) -> Result<u64, Halt> {
        self.jump_at_most(most, u64::MAX, budget)
    }

    /// The same, by no more than `longest`.
    pub(super) fn jump_at_most(
        &mut self,
        most: u64,
        longest: u64,
        budget: &mut Budget,
    ) -> Result<u64, Halt> {
        self.hold_as_tree(budget)?;
        let Form::Tree(tree) = &mut self.form else {
            return Ok(0);
        };
        loop {
            let (jump, work_before) = (self.pace.choose(most, longest), budget.work);
            match tree.advance(jump, budget) {
                Ok(()) => {
                    self.pace.record(jump, work_before - budget.work);
                    return Ok(jump);
                }
                // A shorter jump holds fewer nodes at once.
                Err(Halt::OutOfMemory) if jump > 1 => {
                    self.pace = Pace {
                        covered: 0,
                        longest: jump.div_ceil(4),
                    };
                }
                Err(halt) => return Err(halt),
            }
        }
    }
}
