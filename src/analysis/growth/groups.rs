//! Sorts a pattern's cells into groups that repeat by themselves, and *active* ones that do not.

use crate::analysis::ash::{PERIOD_PER_REACH, Survey, groups_within, join_surroundings};
use crate::analysis::catalogue::Catalogue;
use crate::analysis::runner::Runner;
use crate::analysis::zones::RANGE;
use crate::{Cell, Rect, Result};

/// How far an active group reaches for missing pieces, in turn. The last joins a Cordership's.
const REACHES: [u64; 5] = [3, 5, 8, 12, 20];
/// The longest period of a free object. Oscillators with longer ones go into cores.
pub(super) const LONGEST_FREE_PERIOD: u64 = 12 * PERIOD_PER_REACH;

pub(super) struct Group {
    pub cells: Vec<Cell>,
    pub bounds: Rect,
    pub is_active: bool,
}

pub(super) fn sort_into_groups(
    runner: &mut Runner,
    catalogue: &mut Catalogue,
    cells: Vec<Cell>,
) -> Result<Vec<Group>> {
    let mut groups = groups_within(runner.space, cells, RANGE);
    let patience = |reach: u64| (reach * PERIOD_PER_REACH).min(LONGEST_FREE_PERIOD);
    let mut repeats = Survey::take(runner, catalogue, &groups, patience(RANGE))?.repeats;
    for reach in REACHES {
        let merged = join_surroundings(runner, &groups, &repeats, reach)?;
        let lists = merged.split(groups.into_iter().zip(repeats));
        (groups, repeats) = (Vec::new(), Vec::new());
        for pieces in lists {
            if pieces.iter().any(|&(_, repeats)| !repeats) {
                let whole = Vec::from_iter(pieces.iter().flat_map(|(cells, _)| cells).copied());
                if catalogue.identify(runner, &whole, patience(reach), &mut Vec::new())? {
                    groups.push(whole);
                    repeats.push(true);
                    continue;
                }
            }
            // Pieces that make no object stay apart, so that a core takes no more than it needs.
            for piece in pieces {
                groups.push(piece.0);
                repeats.push(piece.1);
            }
        }
    }
    let group = |(cells, repeats): (Vec<Cell>, bool)| Group {
        bounds: runner.space.extent(&cells),
        is_active: !repeats,
        cells,
    };
    Ok(groups.into_iter().zip(repeats).map(group).collect())
}
