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
//! By 3 and 4, a core has the same surroundings in every period, so by 2 it does the same. Whatever
//! neighbours a new object has, an object of the trail has now, so by 1 it is left in peace.
//!
//! | File | Step |
//! |---|---|
//! | `population` | Guesses the period |
//! | `groups` | Finds the cells that do not repeat by themselves |
//! | `cores` | Finds how those move, and cuts cores around them; shows 2 |
//! | `trails`, `paths` | Show 3 and 4 |
//! | `source` | Splits the cores into sources, each with its least period |
//! | `proof` | Tries ever larger cores until all of that holds |
//! | `wick` | Has another proof, for a trail that is all of one piece |

mod cores;
mod groups;
mod paths;
mod population;
mod proof;
mod source;
mod trails;
mod wick;

pub(super) use proof::prove_growth;
pub(super) use source::Growth;
pub use source::Source;
