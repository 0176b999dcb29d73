//! Updates the apgcodes of a search that was saved in version 1 of the file format.
//!
//! Version 1 chose the canonical code of a hexagonal object from four orientations instead of
//! twelve, so one object could be listed under three codes.

use super::tally::SearchTally;
use crate::analysis::objects::species::{self, HexagonalSymmetry};
use crate::analysis::period::recurrence::find_period_of_list;
use crate::analysis::runner::Runner;
use crate::analysis::space::Space;
use crate::base::budget::Budget;
use crate::format::apgcode::Apgcode;
use crate::rule::Topology;
use crate::{Limits, Rule};

/// Whether objects of `rule` may have had different codes in version 1.
#[inline(never)]
pub(super) fn has_new_codes(rule: Rule) -> bool {
    !HexagonalSymmetry::of(&Space::new(rule)).is_empty()
}

/// Replaces each code in `tally` by its current form, and merges the entries that turn out to be
/// the same object.
#[inline(never)]
pub(super) fn recode(rule: Rule, tally: &mut SearchTally) {
    // A code records a shape but not its position, so it can be run only on the infinite plane.
    let unbounded = Rule::from_table(*rule.table(), Topology::Infinite);
    let Some(rule) = unbounded.ok().filter(|&rule| has_new_codes(rule)) else {
        return;
    };
    let space = Space::new(rule);
    let census = std::mem::take(&mut tally.census);
    for (old, &seed) in &std::mem::take(&mut tally.samples) {
        let new = current_code(&space, old);
        tally.add(new.as_ref().unwrap_or(old), census.count(old), seed);
    }
}

/// The current code of the object with the code `old`. Returns `None` if the object was too large
/// to encode, or is periodic only next to a wall or a seam.
fn current_code(space: &Space, old: &Apgcode) -> Option<Apgcode> {
    let cells = old.to_board().ok()?.sorted_cells();
    let (prefix, _) = old.as_str().split_once('_')?;
    let period = match prefix.split_at_checked(2)? {
        ("xs", _) => 1,
        (_, period) => period.parse().ok()?,
    };
    if !species::is_describable(cells.len() as u128, period) {
        return None;
    }
    // A damaged code may describe a pattern that explodes. No real object grows nearly this much
    // within its period.
    let max_population = 1000 + 100 * cells.len() as u64;
    let runner = &mut Runner::new(space, Budget::new(Limits::default()), max_population);
    let motion = find_period_of_list(runner, &cells, period).ok()?;
    let new = species::apgcode(runner, &cells, motion).ok()??;
    // A ship on a torus keeps the prefix of an oscillator.
    let (_, spelling) = new.as_str().split_once('_')?;
    format!("{prefix}_{spelling}").parse().ok()
}
