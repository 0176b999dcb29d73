//! The period and displacement of one pattern, and what is measured over that period.
//!
//! | File | Job |
//! |---|---|
//! | `motion` | Periods, displacements and velocities as values |
//! | `recurrence` | Finds the period of a pattern |
//! | `light_cones` | Finds a short period of a very large pattern, from small cut-outs |
//! | `statistics` | Heat, rotor and stator |
//! | `rule_range` | The rules in which a pattern runs the same |

pub(super) mod light_cones;
pub(super) mod motion;
pub(super) mod recurrence;
pub(super) mod rule_range;
pub(super) mod statistics;
