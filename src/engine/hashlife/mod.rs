//! HashLife: a stepper for the [quadtree](crate::cells::quadtree), whose nodes remember their results.
//!
//! **Results.** Nothing travels faster than a cell per generation, so a node of side 2^n alone decides
//! its own centre for 2^(n-2) generations. Each branch keeps that result, and shorter steps are kept
//! in a table of their own ([`near`]), so nothing is lost when the step size changes. A branch of four
//! leaves is one 32×32 window for the kernel.
//!
//! **Speed** is bound by cache misses, so nodes are worked out in batches: see [`batch`].
//!
//! **Sharing.** Once a task on a large tree has proved long, every thread runs the same recursion from
//! the same nodes. There is no queue of jobs, and no lock.
//!
//! 1. A thread *claims* unknown results, a batch at a time, and works those out. It passes over the ones
//!    that others have claimed.
//! 2. When nothing in its list is left to claim, it does not wait: it *helps*, by starting on the
//!    unfinished nodes as if they were its own. That repeats a few lookups, and leads it down to parts
//!    that nobody has claimed yet.
//! 3. While any thread is only helping, the others claim half of a list at a time, to leave it some.
//!
//! Three invariants make that exact.
//!
//! - Equal squares get one number, whichever threads make them at whatever moment. So all who work out
//!   a result write the same number, and a claim is only a hint. The numbers depend on the timing, but
//!   the cells never do.
//! - A result goes from unknown to claimed to known, and only back from claimed, when its claimant is
//!   stopped. Once known it stays, so a thread that has finished a list can read it all.
//! - Nodes move, and tables grow, only between *rounds*, when one thread holds the tree by `&mut`. The
//!   compiler checks that, since the sharing is all done with safe atomics.
//!
//! No thread needs another to make progress, so one that starts late or loses its core holds nobody up.
//! Only claimed results are charged as work, so the charge is that of one thread, however many helped.
//!
//! **Interruptions.** To stop, to collect garbage or to end a round that has run out of room, the
//! recursion unwinds, gives up its claims and pins the nodes that it was holding. Their results survive,
//! so starting again soon reaches the same point. A thread that is alone makes room without unwinding.
//! Clearing room, filling a new table and collecting are shared among the threads too.

mod advance;
mod attempt;
mod batch;
mod edge;
mod jumps;
mod leaves;
mod near;
mod parts;
mod scratch;
mod state;
mod step;
mod stepper;
#[cfg(all(test, feature = "threads"))]
mod tests;
mod worker;

pub(crate) use attempt::{Attempt, Interruption};
pub(crate) use edge::Crossing;
pub(crate) use jumps::{FIRST_JUMP, JumpLengths, rounded_jump};
pub(crate) use leaves::{middle, window};
pub(crate) use parts::{fourths, ninths, straddling};
pub(crate) use state::HashLife;
pub(crate) use step::Step;
