//! `Engine::Auto`: which engine takes each stride.
//!
//! Tiles are never very slow, and their cost can be forecast. A tree engine (HashLife or
//! StreamLife) is four or five times slower until it has memoised the pattern's behaviour, and may
//! then be a thousand times faster. The only way to find out is a *trial*: running the tree engine
//! for a while. Its *loss* is the work that it takes beyond what the tiles would have taken. The
//! [`forecast`] says how large a loss is tolerable, and the [`policy`] keeps the tree engine while
//! its loss is smaller.
//!
//! All costs are counted work and not measured time, so on one thread the choice is the same on
//! every run.

mod engines;
mod forecast;
mod policy;
#[cfg(test)]
mod tests;

pub(super) use engines::SimulationEngines;
pub(super) use policy::Policy;
