//! HashLife: a stepper for the [quadtree](crate::cells::quadtree) that memoises what becomes of each node.
//!
//! **Results.** Nothing travels faster than a cell per generation, so a node of side 2^n alone decides
//! its own centre for 2^(n-2) generations. That later centre is the node's *result*, and each branch
//! stores its own. A *short result* is the centre after fewer generations. Short results have a store
//! of their own, so no result is lost when the step size changes.
//!
//! **An advance** goes through these files, from the top down:
//!
//! | File | Job |
//! |---|---|
//! | [`advance`] | A *jump* pads the root, and replaces it with its later centre |
//! | [`jumps`] | Chooses the length of a jump, and retries it when memory runs out |
//! | [`attempt`] | One try at a jump: *rounds* on one thread or many, with the stores grown between them |
//! | [`recursion`] | The algorithm itself, on batches of nodes so that cache misses overlap |
//! | [`claims`] | Divides a list of unknown results among the threads |
//! | [`leaves`] | The base case: four leaves go through the SIMD kernel |
//!
//! **Threads.** Once a task on a large tree has proved long, every thread runs the same recursion from
//! the same nodes. There is no queue of jobs, and no lock.
//!
//! 1. A thread *claims* unknown results, a batch at a time, and computes them. It skips the results
//!    that other threads have claimed.
//! 2. When nothing in its list is left to claim, a thread does not wait. It *helps*, by starting on the
//!    unfinished nodes as if they were its own. That repeats a few lookups, and leads the thread down
//!    to parts that nobody has claimed yet.
//! 3. While any thread is only helping, the others claim half of a list at a time, to leave it some work.
//!
//! In some patterns nearly every result waits for the one before, so that the threads mostly repeat
//! each other's work. They count how much they repeat, and if it is too much, one thread goes on
//! alone for a while.
//!
//! Three invariants make the outcome exact.
//!
//! - Equal squares get one id, whichever threads make them at whatever moment. So all threads that
//!   compute a result write the same id, and a claim is only a hint. The ids depend on the timing, but
//!   the cells never do.
//! - A result goes from unknown to claimed to known. It goes back only from claimed to unknown, when
//!   the claiming thread is stopped. So a thread that has finished a list can read all its results.
//! - Nodes move, and tables grow, only between rounds, when one thread holds the tree by `&mut`. The
//!   compiler checks that, since all the sharing is done with safe atomics.
//!
//! No thread needs another to make progress, so a thread that starts late or loses its core delays no
//! other. Only claimed results are charged as work, so the charge does not depend on how many helped.
//!
//! **Interruptions.** To stop, to collect garbage or to end a round when a store is full, the recursion
//! unwinds, gives up its claims and *pins* the nodes that it was holding. A collection keeps pinned
//! nodes and their results, so the next try soon reaches the same point. A thread that works alone
//! grows the stores without unwinding. Growing a store and collecting also use all the threads.

mod advance;
mod attempt;
mod claims;
mod edge;
mod jumps;
mod leaves;
mod recursion;
mod scratch;
mod state;
#[cfg(all(test, feature = "threads"))]
mod tests;
mod worker;

#[cfg(all(test, feature = "threads"))]
pub(crate) use attempt::HAS_SHARED;
pub(crate) use attempt::{JumpAttempt, Recursion};
pub(crate) use claims::Claimant;
pub(crate) use edge::Crossing;
pub(crate) use jumps::{
    FIRST_JUMP, Interruption, JumpLengths, Jumper, advance_by_one_jump, rounded_jump,
};
pub(crate) use leaves::{centre_leaf, load_family};
pub(crate) use recursion::{Step, fourths, ninths, straddling};
pub(crate) use scratch::ScratchStack;
pub(crate) use state::HashLife;
pub(crate) use worker::{RoundEnd, TreeWorker};
