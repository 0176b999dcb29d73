//! Brings the codes of a search that was saved in version 1 up to date.
//!
//! That version took the first code of a hexagonal object among four orientations and not twelve,
//! so one object could be listed under three codes.

use super::tally::Tally;
use crate::analysis::objects::species::{self, HexagonalSymmetry};
use crate::analysis::period::motion::Motion;
use crate::analysis::period::recurrence::recurrence;
use crate::analysis::runner::Runner;
use crate::analysis::space::Space;
use crate::base::budget::Budget;
use crate::format::apgcode::Apgcode;
use crate::rule::Topology;
use crate::{Cell, Limits, Rule};

/// Whether version 1 had other codes for the objects of `rule`.
pub(super) fn has_new_codes(rule: Rule) -> bool {
    !HexagonalSymmetry::of(&Space::new(rule)).is_empty()
}

/// Gives each object its present code, and adds up those that turn out to be the same.
pub(super) fn recode(rule: Rule, tally: &mut Tally) {
    // A code gives a shape and no place, so it can only be run on the infinite plane.
    let unbounded = Rule::from_table(*rule.table(), Topology::Infinite);
    let Some(rule) = unbounded.ok().filter(|&rule| has_new_codes(rule)) else {
        return;
    };
    let space = Space::new(rule);
    let census = std::mem::take(&mut tally.census);
    for (old, seed) in std::mem::take(&mut tally.samples) {
        let new = present_code(&space, &old);
        tally.add(new.as_ref().unwrap_or(&old), census.count(&old), seed);
    }
}

/// There is none for an object that was too large to spell, or that needs a wall or a seam.
fn present_code(space: &Space, old: &Apgcode) -> Option<Apgcode> {
    let cells: Vec<Cell> = old.to_board().ok()?.into_iter().collect();
    let (prefix, _) = old.as_str().split_once('_')?;
    let period = match prefix.split_at_checked(2)? {
        ("xs", _) => 1,
        (_, period) => period.parse().ok()?,
    };
    let displacement = (0, 0);
    if !species::is_describable(
        cells.len() as u128,
        Motion {
            period,
            displacement,
        },
    ) {
        return None;
    }
    // A damaged code may explode. No object's phases differ nearly so much.
    let max_population = 1000 + 100 * cells.len() as u64;
    let runner = &mut Runner::new(space, Budget::new(Limits::default()), max_population);
    let motion = recurrence(runner, runner.start(&cells).cells(), period).ok()??;
    let new = species::apgcode(runner, &cells, motion).ok()??;
    // A ship on a torus keeps the prefix of an oscillator.
    let (_, spelling) = new.as_str().split_once('_')?;
    format!("{prefix}_{spelling}").parse().ok()
}
