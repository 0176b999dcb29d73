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
//! A trail that is one connected *wick* cannot be cut into objects. If the proof fails, each cluster
//! of cells that is proven to stretch a wick is set aside, and the proof is repeated on the rest.
//! Condition 4 then also keeps everything away from the wicks.
//!
//! | File | Step |
//! |---|---|
//! | `groups` | Finds the *active* groups of cells, which do not repeat by themselves |
//! | `cores` | Finds how the active groups move, and cuts cores around them; shows 2 |
//! | `trails` | Shows 3 and 4 |
//! | `cut` | Proves that a cluster repeats with an ever longer middle |
//! | `wick` | Finds such clusters, and splits them into parts |
//! | `parts` | Splits cores into parts, joins parts into sources, and finds the debris |
//! | `proof` | Guesses the period, and tries ever larger cores and clusters until the proof succeeds |
//! | `onset` | Finds where and when each source starts, which makes it the public `source` |

mod cores;
mod cut;
mod groups;
mod onset;
mod parts;
mod proof;
mod source;
mod trails;
mod wick;

pub(super) use onset::locate_sources;
pub(super) use parts::Growth;
pub(super) use proof::prove_growth;
pub use source::Source;
