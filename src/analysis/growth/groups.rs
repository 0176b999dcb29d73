//! Sorts a pattern's cells into groups that repeat by themselves, and *active* ones that do not.

use crate::analysis::objects::ash::{PERIOD_PER_REACH, groups_within, join_surroundings};
use crate::analysis::objects::catalogue::Catalogue;
use crate::analysis::objects::object::Object;
use crate::analysis::objects::zones::RANGE;
use crate::analysis::runner::Runner;
use crate::{Cell, Rect, Result};

/// How far an active group reaches for missing pieces, in turn. The last joins a Cordership's.
const REACHES: [u64; 5] = [3, 5, 8, 12, 20];
/// The longest period of a free object: twice a Cordership's. Slower oscillators go into cores.
pub(super) const LONGEST_FREE_PERIOD: u64 = 192;
/// A longer group is unlikely to be one reaction or one object.
const LONGEST_GROUP: u128 = 32;

pub(super) struct Group {
    pub cells: Vec<Cell>,
    pub bounds: Rect,
    /// What it is made of, unless it is active.
    pub objects: Vec<Object>,
}

impl Group {
    pub fn is_active(&self) -> bool {
        self.objects.is_empty()
    }
}

pub(super) fn sort_into_groups(
    runner: &mut Runner,
    catalogue: &mut Catalogue,
    cells: Vec<Cell>,
) -> Result<Vec<Group>> {
    let mut examine = |runner: &mut Runner, cells: Vec<Cell>, reach: u64| -> Result<Group> {
        let patience = LONGEST_FREE_PERIOD.min(reach * PERIOD_PER_REACH);
        let mut objects = Vec::new();
        runner.poll()?;
        if !catalogue.identify(runner, &cells, patience, &mut objects)? {
            objects.clear();
        }
        let bounds = runner.space.extent(&cells);
        Ok(Group {
            cells,
            bounds,
            objects,
        })
    };
    let mut groups = Vec::new();
    for cells in groups_within(runner.space, cells, RANGE) {
        groups.push(examine(runner, cells, RANGE)?);
    }

    // An object may be in pieces. Those that make none stay apart, to keep the cores small.
    for reach in REACHES {
        let outlines = groups
            .iter()
            .map(|group| (group.bounds, !group.is_active()));
        let merged = join_surroundings(runner, outlines, reach)?;
        for pieces in merged.split(std::mem::take(&mut groups)) {
            if pieces.iter().any(Group::is_active) {
                let cells = pieces.iter().flat_map(|piece| &piece.cells).copied();
                let whole = examine(runner, cells.collect(), reach)?;
                if !whole.is_active() {
                    groups.push(whole);
                    continue;
                }
            }
            groups.extend(pieces);
        }
    }

    // A dense trail, such as a row of blinkers, is one long group, and its puffer may be in it too.
    let is_long =
        |group: &mut Group| group.bounds.width().max(group.bounds.height()) > LONGEST_GROUP;
    for group in Vec::from_iter(groups.extract_if(.., is_long)) {
        let (pieces, reach) = if group.is_active() {
            (groups_within(runner.space, group.cells, 1), RANGE)
        } else {
            let objects = group.objects.iter();
            (
                objects.map(|object| object.cells().collect()).collect(),
                LONGEST_FREE_PERIOD,
            )
        };
        for cells in pieces {
            groups.push(examine(runner, cells, reach)?);
        }
    }
    Ok(groups)
}
