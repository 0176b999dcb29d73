//! The proof that a pattern has settled for good.
//!
//! The cells are split into groups. If each group repeats when left to itself, and no two groups
//! ever come within range, then that is the whole future. A group that fails takes in what lies
//! around it, since an object may be in pieces, and is given longer to repeat.

use std::ops::ControlFlow;

use super::catalogue::Catalogue;
use super::encounters::{Fleet, for_each_crossing};
use super::object::Object;
use super::zones::{RANGE, Zone, ZoneTree};
use crate::analysis::runner::Runner;
use crate::analysis::space::Space;
use crate::board::algebra::{Partition, clusters};
use crate::{Cell, Rect, Result};

/// How far a failed group first reaches for its missing pieces: enough for a pulsar's.
const FIRST_REACH: u64 = 4;
/// A group that has reached further may take longer to repeat.
pub(crate) const PERIOD_PER_REACH: u64 = 16;

/// The objects that `cells` will be for ever, if that can be shown with periods up to `max_period`.
pub(crate) fn prove_settled(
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
        let merged = if survey.repeats.contains(&false) {
            if reach > FIRST_REACH.max(max_period / PERIOD_PER_REACH) {
                return Ok(None);
            }
            let (space, repeats) = (runner.space, survey.repeats);
            let bounds = groups.iter().map(|group| space.extent(group));
            let merged = join_surroundings(runner, bounds.zip(repeats), reach)?;
            reach *= 4;
            merged
        } else {
            match survey.encounters(runner, max_period)? {
                Encounters::None => return Ok(Some(survey.objects)),
                Encounters::Soon(merged) => merged,
                Encounters::Late => return Ok(None),
            }
        };
        groups = concatenated(merged, groups);
    }
}

/// The objects in `groups`, each of which repeats within `max_period`, if they never disturb each
/// other. Groups that move alike may touch, but any that cross paths are a failure.
pub(crate) fn prove_undisturbed(
    runner: &mut Runner,
    catalogue: &mut Catalogue,
    mut groups: Vec<Vec<Cell>>,
    max_period: u64,
) -> Result<Option<Vec<Object>>> {
    loop {
        let survey = Survey::take(runner, catalogue, &groups, max_period)?;
        if survey.repeats.contains(&false) {
            return Ok(None);
        }
        match survey.encounters(runner, 0)? {
            Encounters::None => return Ok(Some(survey.objects)),
            Encounters::Soon(merged) => groups = concatenated(merged, groups),
            Encounters::Late => return Ok(None),
        }
    }
}

/// Splits `cells` into groups that are more than `distance` apart.
pub(crate) fn groups_within(space: &Space, mut cells: Vec<Cell>, distance: u64) -> Vec<Vec<Cell>> {
    cells.sort_unstable_by_key(|&cell| {
        let (x, y) = space.flatten(cell);
        (y, x)
    });
    let flattened: Vec<Cell> = cells.iter().map(|&cell| space.flatten(cell)).collect();
    let partition = clusters(&flattened, distance);
    drop(flattened);
    partition.split(cells)
}

/// Joins each group that does not repeat to those within `reach` of it. Each is given by its bounds,
/// and whether it repeats.
pub(crate) fn join_surroundings(
    runner: &mut Runner,
    groups: impl Iterator<Item = (Rect, bool)>,
    reach: u64,
) -> Result<Partition> {
    let member = |(index, (bounds, repeats))| {
        let margin = if repeats { 0 } else { reach };
        ((index, Zone::around(bounds, margin)), repeats)
    };
    let (zones, repeats): (_, Vec<bool>) = groups.enumerate().map(member).unzip();
    let mut merged = Partition::new(repeats.len());
    ZoneTree::new(runner, zones)?.for_each_overlap(runner, |one, other| {
        if !(repeats[one] && repeats[other]) {
            merged.join(one, other);
        }
    })?;
    Ok(merged)
}

fn concatenated(merged: Partition, groups: Vec<Vec<Cell>>) -> Vec<Vec<Cell>> {
    let lists = merged.split(groups).into_iter();
    lists.map(|parts| parts.concat()).collect()
}

/// Whether groups that each repeat will meet.
enum Encounters {
    None,
    /// These do, so soon that they may be pieces of one object.
    Soon(Partition),
    Late,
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

    /// Only an encounter that comes round every period, so within `soon`, can be part of an object.
    fn encounters(&self, runner: &mut Runner, soon: u64) -> Result<Encounters> {
        let mut merged = None;
        let mut join = |one: usize, other: usize| {
            let (one, other) = (self.owners[one], self.owners[other]);
            if one != other {
                let merged = merged.get_or_insert_with(|| Partition::new(self.repeats.len()));
                merged.join(one, other);
            }
        };
        let fleets = Fleet::all(runner, self.objects.iter().enumerate())?;
        let flow = for_each_crossing(runner, &fleets, 0, |one, other, encounter| {
            if encounter.first > soon.into() && self.owners[one] != self.owners[other] {
                return ControlFlow::Break(());
            }
            join(one, other);
            ControlFlow::Continue(())
        })?;
        if flow.is_break() {
            return Ok(Encounters::Late);
        }
        for fleet in &fleets {
            fleet.for_each_contact(runner, &self.objects, &mut join)?;
        }
        Ok(merged.map_or(Encounters::None, Encounters::Soon))
    }
}
