//! How far HashLife jumps at a time.
//!
//! One jump would cost the least, but report no progress and lose it all when cancelled. Jumps that
//! grow with the distance covered cost hardly more, since each finds the futures of the last.

/// Shorter jumps spend most of their time above the leaves, in the slower recursion for near futures.
pub(crate) const FIRST_JUMP: u64 = 64;
/// After a jump with less work than this, some 20 ms, the distance covered grows sixteenfold, and not
/// twofold.
const QUICK: u64 = 1 << 20;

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
}

impl Default for JumpLengths {
    fn default() -> JumpLengths {
        JumpLengths::starting_at(FIRST_JUMP)
    }
}

impl JumpLengths {
    pub fn starting_at(longest: u64) -> JumpLengths {
        JumpLengths {
            covered: 0,
            longest,
        }
    }

    pub fn towards(&self, distance: u64) -> u64 {
        rounded_jump(distance, self.longest)
    }

    pub fn record(&mut self, jump: u64, work: u64) {
        self.covered = self.covered.saturating_add(jump);
        let growth = if work < QUICK { 16 } else { 2 };
        self.longest = self.longest.max(self.covered.saturating_mul(growth));
    }
}
