//! The period and displacement of one pattern, and what is measured over that period.

pub(super) mod light_cones;
pub(super) mod motion;
pub(super) mod recurrence;
pub(super) mod rule_range;
pub(super) mod statistics;
