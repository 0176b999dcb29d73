//! HashLife: a stepper for the [quadtree](crate::quadtree), whose nodes remember their futures.
//!
//! **Futures.** Nothing travels faster than a cell per generation, so a node of side 2^n alone decides
//! its own centre for 2^(n-2) generations. Each branch keeps that result, and shorter steps are kept
//! in a map, so nothing is lost when the step size changes. A branch of four leaves is one 32×32
//! window for the kernel.
//!
//! **Speed** is bound by cache misses, so nodes are worked out in batches: see [`batch`].
//!
//! **Interruptions.** To stop or to collect garbage, the recursion unwinds and pins the nodes that
//! it was holding. Their futures survive, so starting again soon reaches the same point.

mod advance;
mod attempt;
mod batch;
mod edge;
mod jumps;
mod leaves;
mod state;
mod stepper;

#[allow(unused_imports)]
pub(crate) use attempt::{Attempt, Interruption};
pub(crate) use edge::Crossing;
#[allow(unused_imports)]
pub(crate) use jumps::{FIRST_JUMP, JumpLengths, rounded_jump};
#[allow(unused_imports)]
pub(crate) use state::{HashLife, fourths, ninths, straddling};
