//! `Engine::Auto`: which engine takes each stride.
//!
//! The tiles pay for every *window*, a 32×32 square of cells, each time that they step it. HashLife
//! pays about five times as much, but only once for each different window. So while the tiles run,
//! a [`sketch`] records a sample of their windows, on a [`schedule`]. The share seen before
//! predicts what HashLife would find in its cache.
//!
//! **The cost [`model`].** Costs are counted work and not measured time, so on one thread the choice
//! is the same on every run. The unit is one tile's pass under Life, about 40 ns.
//!
//! ```text
//! ahead    = min(generations that remain, LOOKAHEAD × age)
//! tiles    = the tiles' work per generation, extrapolated over `ahead` as a power of the age
//! windows  = tiles / pass × WINDOWS_PER_PASS
//! distinct = seen + novelty × windows / (1 + decay × windows / (2 × sampled))
//! hashlife = result × distinct + ENTRY_WORK × blocks + SETUP_WORK + advances × advance
//! advance  = JUMP_WORK + result × blocks × min(1, 8 / generations in an advance)
//! ```
//!
//! `pass` and `result` are the [kernel](crate::engine::Kernel)'s prices for the rule, and `blocks`
//! is the pattern's size. `sampled`, `seen`, `novelty` and `decay` come from the sketch. A caller
//! who has already made some advances is expected to go on for as many generations again.
//!
//! **The [`policy`]** moves the cells to HashLife when `hashlife < tiles`. In chaos nearly every
//! window is new and the decay is 0, so HashLife is never tried. The price is that repeats must
//! stand out from chance: a large machine whose windows are all equally rare is noticed only after
//! the tiles have done up to three times the work that HashLife needs to learn it.
//!
//! **The loss** is the work that HashLife and the conversions took, less the work that they spared
//! the tiles. One rule bounds it when the prediction is wrong: the cells go back to the tiles once
//!
//! ```text
//! loss > MAX_LOSS_SHARE × (the tiles' work so far + tiles) + SETUP_WORK
//! ```
//!
//! On the tree, the tiles' work cannot be counted, and is assumed to follow the population. HashLife's
//! is counted up to three times over where few leaves are new, since branches cost more. The
//! choice between HashLife and StreamLife is a separate one, in [`review`].

mod engines;
mod model;
mod policy;
mod review;
mod schedule;
mod sketch;
#[cfg(test)]
mod tests;

pub(super) use engines::SimulationEngines;
pub(super) use policy::Policy;
