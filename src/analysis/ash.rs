//! The proof that a pattern has settled for good.
//!
//! The cells are split into groups. If each group repeats when left to itself, and no two groups
//! ever come within range, then that is the whole future. A group that fails takes in what lies
//! around it, since an object may be in pieces, and is given longer to repeat.

use super::catalogue::{Catalogue, Object};
use super::encounters::{Fleet, RANGE, Zone, for_each_crossing, for_each_overlap};
use super::runner::Runner;
use super::space::Space;
use crate::board::algebra::{Partition, clusters};
use crate::{Cell, Result};

/// How far a failed group first reaches for its missing pieces.
const FIRST_REACH: u64 = 4;
/// A group that has reached further may take longer to repeat.
const PERIOD_PER_REACH: u64 = 16;

/// The objects that `cells` will be for ever, if that can be shown with periods up to `max_period`.
pub(super) fn prove_settled(
    runner: &mut Runner,
    catalogue: &mut Catalogue,
    cells: Vec<Cell>,
    max_period: u64,
) -> Result<Option<Vec<Object>>> {
    let mut groups = groups_within(runner.space, cells, RANGE);
    let mut reach = FIRST_REACH;
    loop {
        let patience = max_period.min(reach * PERIOD_PER_REACH);
        let survey = Survey::take(runner, catalogue, &groups, patience)?;
        let mut merged = Partition::new(groups.len());
        if survey.repeats.contains(&false) {
            if reach > FIRST_REACH.max(max_period / PERIOD_PER_REACH) {
                return Ok(None);
            }
            survey.join_surroundings(runner, &groups, reach, &mut merged)?;
            reach *= 4;
        } else {
            match survey.join_encounters(runner, &mut merged)? {
                None => return Ok(Some(survey.objects)),
                // Only an encounter that comes round every period can be part of an object.
                Some(latest) if latest > i128::from(max_period) => return Ok(None),
                Some(_) => {}
            }
        }
        groups = merged
            .split(groups)
            .iter()
            .map(|parts| parts.concat())
            .collect();
    }
}

/// Splits `cells` into groups that are more than `distance` apart.
pub(super) fn groups_within(space: &Space, mut cells: Vec<Cell>, distance: u64) -> Vec<Vec<Cell>> {
    cells.sort_unstable_by_key(|&cell| {
        let (x, y) = space.flatten(cell);
        (y, x)
    });
    let flattened: Vec<Cell> = cells.iter().map(|&cell| space.flatten(cell)).collect();
    clusters(&flattened, distance).split(cells)
}

/// What each group does when left to itself.
#[derive(Default)]
struct Survey {
    /// For each group, whether it repeats.
    repeats: Vec<bool>,
    objects: Vec<Object>,
    /// For each object, the index of its group.
    owners: Vec<usize>,
}

impl Survey {
    fn take(
        runner: &mut Runner,
        catalogue: &mut Catalogue,
        groups: &[Vec<Cell>],
        max_period: u64,
    ) -> Result<Survey> {
        let mut survey = Survey::default();
        for (index, group) in groups.iter().enumerate() {
            runner.poll_at(index)?;
            let repeats = catalogue.identify(runner, group, max_period, &mut survey.objects)?;
            survey.repeats.push(repeats);
            survey.owners.resize(survey.objects.len(), index);
        }
        Ok(survey)
    }

    /// Joins each group that does not repeat to those within `reach` of it.
    fn join_surroundings(
        &self,
        runner: &mut Runner,
        groups: &[Vec<Cell>],
        reach: u64,
        merged: &mut Partition,
    ) -> Result<()> {
        let zone = |index: usize| {
            let margin = if self.repeats[index] { 0 } else { reach };
            (
                index,
                Zone::new(runner.space.extent(&groups[index]), (0, 0), margin),
            )
        };
        let mut zones: Vec<_> = (0..groups.len()).map(zone).collect();
        for_each_overlap(runner, &mut zones, |one, other| {
            if !(self.repeats[one] && self.repeats[other]) {
                merged.join(one, other);
            }
        })
    }

    /// Joins the groups that may meet, and returns when the last such meeting begins, if any does.
    fn join_encounters(&self, runner: &mut Runner, merged: &mut Partition) -> Result<Option<i128>> {
        let mut latest = None;
        let mut join = |one: usize, other: usize, generation: i128| {
            if self.owners[one] != self.owners[other] {
                merged.join(self.owners[one], self.owners[other]);
                latest = latest.max(Some(generation));
            }
        };
        let mut fleets = Fleet::all(&self.objects);
        for fleet in &mut fleets {
            fleet.for_each_contact(runner, &self.objects, |one, other| join(one, other, 0))?;
        }
        for_each_crossing(runner, &fleets, 0, |one, other, window| {
            join(one, other, window.first);
        })?;
        Ok(latest)
    }
}
