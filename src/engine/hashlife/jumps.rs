//! How far HashLife jumps at a time.
//!
//! One jump would cost the least, but report no progress and lose it all when cancelled. Jumps that
//! grow with the distance covered cost hardly more, since each finds the results of the last.

use crate::base::budget::Halt;

/// Shorter jumps spend most of their time above the leaves, on short results that are seldom used again.
pub(crate) const FIRST_JUMP: u64 = 64;
/// After a jump with less work than this, some 20 ms, the distance covered grows sixteenfold, and not
/// twofold.
const QUICK: u64 = 1_000_000;

/// A jump of up to `longest` towards a goal that is `distance` away.
///
/// Jumps are cheapest when few bits are set, so each one leaves a rounder distance to go.
pub(crate) fn rounded_jump(distance: u64, longest: u64) -> u64 {
    (distance - 1) % (1 << longest.ilog2()) + 1
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct JumpLengths {
    covered: u64,
    longest: u64,
    /// Whether a jump has been too long for the cap or for the caller's patience.
    is_wary: bool,
}

impl Default for JumpLengths {
    fn default() -> JumpLengths {
        JumpLengths {
            covered: 0,
            longest: FIRST_JUMP,
            is_wary: false,
        }
    }
}

impl JumpLengths {
    /// Learns from a jump that was halted, and returns whether to try a shorter one at once.
    pub fn record_halt(&mut self, jump: u64, halt: Halt) -> bool {
        let was_too_long = match halt {
            Halt::OutOfWork => return false,
            // A shorter jump holds fewer nodes at once.
            Halt::OutOfMemory(_) => true,
            // A game cancels in every frame, which only matters if no jump fits in between.
            Halt::Cancelled => self.covered == 0,
        };
        if was_too_long {
            // Each failure costs many collections, so it goes back to a length that has worked.
            let worked = if self.covered > 0 { self.covered } else { jump };
            self.longest = jump.div_ceil(4).min(worked.div_ceil(2));
        }
        (self.covered, self.is_wary) = (0, true);
        halt != Halt::Cancelled && jump > 1
    }

    pub fn towards(&self, distance: u64) -> u64 {
        rounded_jump(distance, self.longest)
    }

    pub fn record(&mut self, jump: u64, work: u64) {
        self.covered = self.covered.saturating_add(jump);
        let earned = match (self.is_wary, work) {
            (true, _) => self.covered / 2,
            (false, ..QUICK) => self.covered.saturating_mul(16),
            (false, _) => self.covered.saturating_mul(2),
        };
        self.longest = self.longest.max(earned);
    }
}
