//! `Engine::Auto`: which engine takes each stride.
//!
//! Tiles are never very slow, and their cost can be forecast. An engine that memoises results is
//! four or five times slower until it has learnt the pattern, and may then be a thousand times faster.
//! The only way to find out is a trial. So the [`forecast`] says how much such an engine may lose
//! against the tiles, and the [`policy`] keeps it for as long as it stays within that.
//!
//! All amounts are work and not time, so on one thread the choice is the same on every run.

mod engines;
mod forecast;
mod policy;
#[cfg(test)]
mod tests;

pub(super) use engines::Contenders;
pub(super) use policy::Policy;
