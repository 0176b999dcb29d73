//! Splits a pattern into periodic objects, and proves that they never interact.
//!
//! | File | Job |
//! |---|---|
//! | `zones` | Boxes around objects, and a tree that finds the pairs that overlap |
//! | `species`, `object` | A periodic object without a position, and with one |
//! | `separation` | Splits a periodic pattern into the parts that do not need each other |
//! | `catalogue` | Identifies the objects in a group of cells, with a cache |
//! | `encounters` | Whether and when moving objects may meet |
//! | `ash` | The proof that a pattern has settled |
//! | `lifespan` | The exact generation at which it settled |
//! | `census`, `names` | Counts of objects, and their usual names |

pub(super) mod ash;
pub(super) mod catalogue;
pub(super) mod census;
pub(super) mod encounters;
pub(super) mod lifespan;
pub(super) mod names;
pub(super) mod object;
pub(super) mod separation;
pub(super) mod species;
pub(super) mod zones;
