//! Splits a pattern into periodic objects, and proves that they never interact.

pub(super) mod ash;
pub(super) mod catalogue;
pub(super) mod census;
pub(super) mod encounters;
pub(super) mod lifespan;
pub(super) mod names;
pub(super) mod object;
pub(super) mod separation;
pub(super) mod species;
pub(super) mod views;
pub(super) mod zones;
