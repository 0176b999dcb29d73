//! Sorts a pattern's cells into groups that repeat by themselves, and *active* ones that do not.

use crate::analysis::give_up::{Attempt, if_proven};
use crate::analysis::objects::ash::{PERIOD_PER_REACH, groups_within, join_surroundings};
use crate::analysis::objects::catalogue::Catalogue;
use crate::analysis::objects::object::Object;
use crate::analysis::objects::zones::RANGE;
use crate::analysis::runner::Runner;
use crate::{Cell, Rect};

/// The distances within which an active group is merged with its neighbours, tried in turn. The
/// last is enough to join the pieces of a Cordership.
const REACHES: [u64; 5] = [3, 5, 8, 12, 20];
/// The longest period of a free object, twice that of a Cordership. An oscillator with a longer
/// period becomes part of a core.
pub(super) const MAX_FREE_PERIOD: u64 = 192;
/// A group that is wider or taller than this is unlikely to be one reaction or one object.
const MAX_GROUP_SIDE: u128 = 32;

pub(super) struct Group {
    pub cells: Vec<Cell>,
    pub bounds: Rect,
    /// The objects that make up the group. Empty if the group is active.
    pub objects: Vec<Object>,
}

impl Group {
    /// Identifies the objects in `cells`, trying the periods that suit a group merged within `reach`.
    #[inline(never)]
    fn new(
        runner: &mut Runner,
        catalogue: &mut Catalogue,
        cells: Vec<Cell>,
        reach: u64,
    ) -> Attempt<Group> {
        let max_period = MAX_FREE_PERIOD.min(reach * PERIOD_PER_REACH);
        let mut objects = Vec::new();
        runner.poll()?;
        if_proven(catalogue.identify(runner, &cells, max_period, &mut objects))?;
        let bounds = runner.space.extent(&cells);
        Ok(Group {
            cells,
            bounds,
            objects,
        })
    }

    /// Whether the group fails to repeat when it is run alone.
    pub fn is_active(&self) -> bool {
        self.objects.is_empty()
    }
}

#[inline(never)]
pub(super) fn sort_into_groups(
    runner: &mut Runner,
    catalogue: &mut Catalogue,
    cells: Vec<Cell>,
) -> Attempt<Vec<Group>> {
    let mut groups = Vec::new();
    for cells in groups_within(runner.space, cells, RANGE) {
        groups.push(Group::new(runner, catalogue, cells, RANGE)?);
    }

    // An object may be in several pieces. Merge nearby groups if the result is periodic, and otherwise
    // leave them apart, which keeps the cores small.
    for &reach in &REACHES {
        let mut repeats = Vec::with_capacity(groups.len());
        for group in &groups {
            repeats.push(!group.is_active());
        }
        let merged = join_surroundings(runner, &|index| groups[index].bounds, &repeats, reach)?;
        for mut pieces in merged.split(std::mem::take(&mut groups)) {
            if pieces.iter().any(Group::is_active) {
                let mut cells = Vec::new();
                for piece in &pieces {
                    cells.extend_from_slice(&piece.cells);
                }
                let whole = Group::new(runner, catalogue, cells, reach)?;
                if !whole.is_active() {
                    groups.push(whole);
                    continue;
                }
            }
            groups.append(&mut pieces);
        }
    }

    // Split long groups. A dense trail, such as a row of blinkers, forms one long group, which may
    // also contain its puffer.
    let (mut short, mut pieces) = (Vec::new(), Vec::new());
    for group in groups {
        if group.bounds.width().max(group.bounds.height()) <= MAX_GROUP_SIDE {
            short.push(group);
        } else if group.is_active() {
            for cells in groups_within(runner.space, group.cells, 1) {
                pieces.push(Group::new(runner, catalogue, cells, RANGE)?);
            }
        } else {
            for object in &group.objects {
                let cells = object.cells().collect();
                pieces.push(Group::new(runner, catalogue, cells, MAX_FREE_PERIOD)?);
            }
        }
    }
    short.append(&mut pieces);
    Ok(short)
}
