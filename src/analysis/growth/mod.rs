//! The proof that a pattern grows for ever, as periodic sources and the objects that they send out.
//!
//! The pattern is cut into *cores*, which hold all that does not repeat by itself, and the *free*
//! objects outside them. It grows for ever if these hold:
//!
//! 1. The free objects never disturb each other, as in a pattern that has settled.
//! 2. Among the free objects, a core comes back after a period, moved by its displacement, and adds
//!    some objects: its output. Meanwhile it changes nothing outside a zone that moves with it.
//! 3. The output of earlier periods is there already, as a *trail* of free objects, for as far as
//!    it can still touch that zone or newer output.
//! 4. No other free object, no other core and no future output of theirs ever comes near the zone
//!    or the core's future output. Nor do two kinds of output that differ in velocity.
//!
//! By 3 and 4, a core has the same surroundings in every period, so by 2 it always does the same.
//! Each new object will have only neighbours that some object of the trail has now, so by 1 it is
//! never disturbed.
//!
//! | File | Step |
//! |---|---|
//! | `groups` | Finds the *active* groups of cells, which do not repeat by themselves |
//! | `cores` | Finds how the active groups move, and cuts cores around them; shows 2 |
//! | `trails` | Shows 3 and 4 |
//! | `source` | Splits the cores into sources, each with its least period |
//! | `wick` | A separate proof, for a trail that is one connected piece |
//! | `proof` | Guesses the period, and tries ever larger cores until the proof succeeds |

mod cores;
mod groups;
mod proof;
mod source;
mod trails;
mod wick;

pub(super) use proof::prove_growth;
pub(super) use source::Growth;
pub use source::Source;
