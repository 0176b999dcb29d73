//! The proof that a pattern has settled for good.
//!
//! The cells are split into groups. If each group is periodic when run alone, and no two groups
//! ever come within range of each other, then the groups describe the pattern for ever.
//!
//! A group that is not periodic may be one piece of a larger object. It is merged with the groups
//! within some distance of it, the *reach*, and tried again. The reach and the longest period tried
//! both grow with each retry.

use std::ops::ControlFlow;

use super::catalogue::Catalogue;
use super::encounters::{Fleet, for_each_crossing};
use super::object::Object;
use super::zones::{RANGE, Zone, ZoneTree};
use crate::analysis::give_up::{Attempt, if_proven, require};
use crate::analysis::runner::Runner;
use crate::analysis::space::Space;
use crate::base::sort::{row_order, sort_by_key, sort_in_row_order};
use crate::board::algebra::{Partition, clusters};
use crate::{Cell, Rect, Result};

/// The longest period that a routine attempt looks for. Nearly all natural objects have at most this.
pub(crate) const MAX_ROUTINE_PERIOD: u64 = 64;
/// The reach of the first retry. It is enough to join the pieces of a pulsar.
const FIRST_REACH: u64 = 4;
/// The longest period tried is this times the reach, since larger objects tend to have longer
/// periods.
pub(crate) const PERIOD_PER_REACH: u64 = 16;

/// The objects that `cells` consist of for ever, if that can be proven with periods up to
/// `max_period`.
pub(crate) fn prove_settled(
    runner: &mut Runner,
    catalogue: &mut Catalogue,
    cells: Vec<Cell>,
    max_period: u64,
) -> Attempt<Vec<Object>> {
    let space = runner.space;
    let mut groups = groups_within(space, cells, RANGE);
    let mut reach = FIRST_REACH;
    loop {
        let period_limit = max_period.min(reach * PERIOD_PER_REACH);
        let survey = GroupSurvey::take(runner, catalogue, &groups, period_limit)?;
        let merged = if survey.repeats.contains(&false) {
            require(reach <= FIRST_REACH.max(max_period / PERIOD_PER_REACH))?;
            let bounds = |index: usize| space.extent(&groups[index]);
            let merged = join_surroundings(runner, &bounds, &survey.repeats, reach)?;
            reach *= 4;
            merged
        } else {
            match survey.encounters(runner, max_period)? {
                None => return Ok(survey.objects),
                Some(merged) => merged,
            }
        };
        groups = concatenated(merged, groups);
    }
}

/// The objects in `groups`, if each group repeats within `max_period` and no two ever disturb each
/// other. Groups that are within range now are merged and tried again. Groups that meet later make
/// the proof fail.
pub(crate) fn prove_undisturbed(
    runner: &mut Runner,
    catalogue: &mut Catalogue,
    mut groups: Vec<Vec<Cell>>,
    max_period: u64,
) -> Attempt<Vec<Object>> {
    loop {
        let survey = GroupSurvey::take(runner, catalogue, &groups, max_period)?;
        require(!survey.repeats.contains(&false))?;
        match survey.encounters(runner, 0)? {
            None => return Ok(survey.objects),
            Some(merged) => groups = concatenated(merged, groups),
        }
    }
}

/// Splits `cells` into groups that are more than `distance` apart.
#[inline(never)]
pub(crate) fn groups_within(space: &Space, mut cells: Vec<Cell>, distance: u64) -> Vec<Vec<Cell>> {
    match space.rule.grid() {
        // Without a bounded grid, `Space::flatten` changes no cell, so use the faster plain sort.
        None => sort_in_row_order(&mut cells),
        Some(_) => sort_by_key(&mut cells, |&cell| row_order(space.flatten(cell))),
    }
    let mut flattened = cells.clone();
    for cell in &mut flattened {
        *cell = space.flatten(*cell);
    }
    let partition = clusters(&flattened, distance);
    drop(flattened);
    partition.split(cells)
}

/// Joins each group that is not periodic to the groups within `reach` of it. For the index of a group,
/// `bounds` gives its bounding box and `repeats` whether it is periodic.
#[inline(never)]
pub(crate) fn join_surroundings(
    runner: &mut Runner,
    bounds: &dyn Fn(usize) -> Rect,
    repeats: &[bool],
    reach: u64,
) -> Result<Partition> {
    let zone = |index: usize| Zone::around(bounds(index), if repeats[index] { 0 } else { reach });
    let mut merged = Partition::new(repeats.len());
    ZoneTree::from_fn(runner, repeats.len(), &zone)?.for_each_overlap(
        runner,
        &mut |one, other| {
            if !(repeats[one] && repeats[other]) {
                merged.join(one, other);
            }
        },
    )?;
    Ok(merged)
}

/// Concatenates the `groups` that are in the same set of `merged`.
#[inline(never)]
fn concatenated(merged: Partition, groups: Vec<Vec<Cell>>) -> Vec<Vec<Cell>> {
    let mut joined = Vec::new();
    for parts in merged.split(groups) {
        joined.push(parts.concat());
    }
    joined
}

/// What each group does when it is run alone.
#[derive(Default)]
struct GroupSurvey {
    /// For each group, whether it repeats.
    repeats: Vec<bool>,
    objects: Vec<Object>,
    /// For each object, the index of its group.
    owners: Vec<usize>,
}

impl GroupSurvey {
    #[inline(never)]
    fn take(
        runner: &mut Runner,
        catalogue: &mut Catalogue,
        groups: &[Vec<Cell>],
        max_period: u64,
    ) -> Attempt<GroupSurvey> {
        let mut survey = GroupSurvey::default();
        for (index, group) in groups.iter().enumerate() {
            runner.poll_at(index)?;
            let attempt = catalogue.identify(runner, group, max_period, &mut survey.objects);
            survey.repeats.push(if_proven(attempt)?.is_some());
            survey.owners.resize(survey.objects.len(), index);
        }
        Ok(survey)
    }

    /// Joins the groups that meet within `soon` generations, if any do. They may be pieces of one
    /// object, which meet in every period. A later meeting shows that the pattern has not settled.
    #[inline(never)]
    fn encounters(&self, runner: &mut Runner, soon: u64) -> Attempt<Option<Partition>> {
        let mut merged = None;
        let mut join = |one: usize, other: usize| {
            let (one, other) = (self.owners[one], self.owners[other]);
            if one != other {
                let merged = merged.get_or_insert_with(|| Partition::new(self.repeats.len()));
                merged.join(one, other);
            }
        };
        let fleets = Fleet::all(runner, &self.objects, &mut (0..self.objects.len()))?;
        let flow = for_each_crossing(runner, &fleets, 0, &mut |one, other, encounter| {
            if encounter.first > soon.into() && self.owners[one] != self.owners[other] {
                return ControlFlow::Break(());
            }
            join(one, other);
            ControlFlow::Continue(())
        })?;
        require(flow.is_continue())?;
        for fleet in &fleets {
            fleet.for_each_contact(runner, &self.objects, &mut join)?;
        }
        Ok(merged)
    }
}
