//! One jump, with as many collections of garbage as it takes.

use super::attempt::Interruption;
use super::state::HashLife;
use crate::base::budget::{Budget, Halt};
use crate::cells::quadtree::Keep;

/// A jump that needs more than this forgets what it has learnt too fast, and should be shorter.
const MOST_COLLECTIONS: u32 = 256;

impl HashLife {
    /// Advances by exactly `generations`, or not at all. The work is taken off the budget.
    pub(super) fn jump(&mut self, generations: u64, budget: &mut Budget) -> Result<(), Halt> {
        let level = self.level_for(generations);
        for collections in 0..MOST_COLLECTIONS {
            let outcome = self.attempt(budget, |attempt| {
                let root = attempt.tree().root_at(level);
                attempt.centre_after(root, level, generations)
            });
            match outcome {
                Ok(centre) => {
                    self.tree.replace_root(centre, level - 1);
                    return Ok(());
                }
                Err(Interruption {
                    halt: Halt::OutOfMemory(_),
                    pinned,
                    got_further,
                }) if got_further || collections == 0 => {
                    self.collect(pinned, Keep::ManyResults, budget)?;
                    // With less room than this, nearly all the time would go into collecting.
                    let kept = self.bytes();
                    budget.check_memory(kept + kept / 8)?;
                }
                Err(interruption) => return Err(interruption.halt),
            }
        }
        Err(budget.out_of_memory())
    }

    /// The level of a root whose middle quarter holds the pattern, which then has no time to leave
    /// the middle half.
    pub fn level_for(&self, generations: u64) -> u32 {
        let reach = u64::BITS - (generations - 1).leading_zeros();
        (self.tree.root().level + 2).max(reach + 3)
    }
}
