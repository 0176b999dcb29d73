//! How HashLife and StreamLife advance: in jumps, which are retried when memory runs out.
//!
//! A single jump to the goal would cost the least, but it would report no progress, and lose all its
//! work when cancelled. Jumps that grow with the distance covered cost hardly more, since each reuses
//! the results of the last.
//!
//! When a jump runs out of memory, the engine collects garbage and tries the same jump again. If that
//! does not help, it tries a shorter jump, which holds fewer nodes at once.

use crate::base::budget::{Budget, Halt};
use crate::cells::quadtree::NodeId;
use crate::engine::contract::{Stepper, Stride};

/// The length limit of the first jump. Shorter jumps spend most of their time above the leaves, on
/// short results that are seldom used again.
pub(crate) const FIRST_JUMP: u64 = 64;
/// After a jump with less work than this, about 20 ms, the next may be 16 times the distance
/// covered so far, instead of twice.
const MAX_QUICK_JUMP_WORK: u64 = 1_000_000;
/// A jump that needs more collections than this loses its results too fast, and should be shorter.
const MAX_COLLECTIONS: u32 = 256;

/// An engine that advances through [`advance_by_one_jump`].
pub(crate) trait Jumper: Stepper {
    fn jump_lengths(&mut self) -> &mut JumpLengths;

    /// Called before the first try at a jump, to reset the engine's statistics.
    fn start_jump(&mut self);

    /// Advances by exactly `generations`, or not at all, and takes the work off the budget.
    fn try_jump(&mut self, generations: u64, budget: &mut Budget) -> Result<(), Interruption>;

    /// Collects garbage between two tries, keeping the `pinned` nodes and their results.
    fn collect_for_retry(&mut self, pinned: Vec<NodeId>, budget: &mut Budget) -> Result<(), Halt>;

    /// Called after the last try at a jump, successful or not, with the work of all the tries.
    fn finish_jump(&mut self, _work: u64) {}
}

/// Why a try at a jump stopped short, and what the next try needs in order to resume.
pub(crate) struct Interruption {
    pub halt: Halt,
    /// The nodes that the recursion held.
    pub pinned: Vec<NodeId>,
    /// Whether the try computed anything that it could memoise.
    pub made_progress: bool,
}

/// Makes one jump of at most `max_generations`, and shortens it until it fits in memory.
pub(crate) fn advance_by_one_jump(
    engine: &mut dyn Jumper,
    max_generations: u64,
    budget: &mut Budget,
) -> Result<Stride, Halt> {
    loop {
        let generations = engine.jump_lengths().towards(max_generations);
        let work_before = budget.work;
        engine.start_jump();
        let outcome = jump(engine, generations, budget);
        let work = work_before - budget.work;
        engine.finish_jump(work);
        match outcome {
            Ok(()) => {
                engine.jump_lengths().record(generations, work);
                return Ok(Stride { generations, work });
            }
            Err(halt) if engine.jump_lengths().record_halt(generations, halt) => {}
            Err(halt) => return Err(halt),
        }
    }
}

/// Advances by exactly `generations`, or not at all, and collects garbage whenever memory runs out.
pub(super) fn jump(
    engine: &mut dyn Jumper,
    generations: u64,
    budget: &mut Budget,
) -> Result<(), Halt> {
    for collections in 0..MAX_COLLECTIONS {
        let Err(interruption) = engine.try_jump(generations, budget) else {
            return Ok(());
        };
        let may_retry = interruption.made_progress || collections == 0;
        if !(may_retry && matches!(interruption.halt, Halt::OutOfMemory(_))) {
            return Err(interruption.halt);
        }
        engine.collect_for_retry(interruption.pinned, budget)?;
        // With less than an eighth to spare, nearly all the time would go into collecting.
        let kept = engine.memory();
        budget.check_memory(kept + kept / 8)?;
    }
    Err(budget.out_of_memory())
}

/// The length of a jump of up to `longest` generations, towards a goal that is `distance` away.
///
/// A jump is cheapest when its length has few bits set, so this one leaves a multiple of a power of
/// two still to go.
pub(crate) fn rounded_jump(distance: u64, longest: u64) -> u64 {
    (distance - 1) % (1 << longest.ilog2()) + 1
}

/// Chooses the length of each jump from how the earlier jumps went.
#[derive(Clone, Copy, Debug)]
pub(crate) struct JumpLengths {
    /// The generations covered since the last halt.
    covered: u64,
    /// The limit on the length of the next jump.
    longest: u64,
    /// Whether a jump has run out of memory or been cancelled. If so, the limit grows slowly.
    was_halted: bool,
}

impl Default for JumpLengths {
    fn default() -> JumpLengths {
        JumpLengths {
            covered: 0,
            longest: FIRST_JUMP,
            was_halted: false,
        }
    }
}

impl JumpLengths {
    /// Records a jump that was halted, and returns whether to try a shorter one at once.
    pub fn record_halt(&mut self, jump: u64, halt: Halt) -> bool {
        let was_too_long = match halt {
            Halt::OutOfWork => return false,
            // A shorter jump holds fewer nodes at once.
            Halt::OutOfMemory(_) => true,
            // An interactive caller may cancel in every frame. That only matters if no jump has
            // finished since the last cancellation.
            Halt::Cancelled => self.covered == 0,
        };
        if was_too_long {
            // Each failure costs many collections, so go back to a length that has worked.
            let worked = if self.covered > 0 { self.covered } else { jump };
            self.longest = jump.div_ceil(4).min(worked.div_ceil(2));
        }
        (self.covered, self.was_halted) = (0, true);
        halt != Halt::Cancelled && jump > 1
    }

    /// The length of the next jump, when `distance` generations are left.
    pub fn towards(&self, distance: u64) -> u64 {
        rounded_jump(distance, self.longest)
    }

    /// Records a jump that succeeded, and raises the limit.
    pub fn record(&mut self, jump: u64, work: u64) {
        self.covered = self.covered.saturating_add(jump);
        let limit = match (self.was_halted, work) {
            (true, _) => self.covered / 2,
            (false, ..MAX_QUICK_JUMP_WORK) => self.covered.saturating_mul(16),
            (false, _) => self.covered.saturating_mul(2),
        };
        self.longest = self.longest.max(limit);
    }
}
