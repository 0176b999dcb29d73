//! Splits a periodic pattern into the objects that do not need each other.
//!
//! Every cell carries the label of one of its ancestors through a whole period. Labels are joined
//! when their cells touch or share a child. That leaves only the dead cells that see several
//! groups: where one group alone would give birth there, it needs another to prevent it.

use super::views::{Labelled, LabelledNeighbourhood, for_each_view, sort_labelled};
use crate::analysis::period::motion::Motion;
use crate::analysis::runner::Runner;
use crate::board::algebra::Partition;
use crate::rule::Table;
use crate::{Cell, FxHashSet, Result};

/// The parts of `cells`, which come back with the given `motion`, and may add other cells on the way.
/// Each part does so by itself.
///
/// There are none if any phase has more cells than the runner allows.
pub(crate) fn separate(
    runner: &mut Runner,
    cells: &[Cell],
    motion: Motion,
) -> Result<Option<Vec<Vec<Cell>>>> {
    let table = runner.space.rule.table();
    let mut groups = Partition::new(cells.len());
    let row_order = |&((x, y), _): &Labelled| (y, x);
    let mut living: Vec<Labelled> = cells.iter().copied().zip(0..).collect();
    sort_labelled(&mut living);
    let mut contested = FxHashSet::default();
    for _ in 0..motion.period {
        runner.poll()?;
        let bytes = 3 * size_of_val(&living[..]) + 3 * contested.allocation_size();
        if living.len() as u64 > runner.max_population || !runner.has_room_for(bytes as u128) {
            return Ok(None);
        }
        let mut next = Vec::with_capacity(living.len());
        for_each_view(runner, living, |cell, view| {
            let around = view.neighbourhood();
            let (lives, mut labels) = (table.lives(around), view.labels());
            let first = labels.next().unwrap_or_default();
            let mut others = labels.filter(|&label| label != first);
            if lives || around.centre_is_alive() {
                others.for_each(|label| groups.join(first, label));
            } else if others.next().is_some() {
                contested.insert(view.relabelled(|label| groups.leader(label)));
            }
            if lives {
                next.push((cell, groups.leader(first) as u32));
            }
        })?;
        living = next;
    }

    let (dx, dy) = motion.displacement;
    for (index, &(x, y)) in cells.iter().enumerate() {
        runner.poll_at(index)?;
        match living.binary_search_by_key(&(y + dy, x + dx), row_order) {
            Ok(later) => groups.join(index, living[later].1 as usize),
            Err(_) => return Ok(None),
        }
    }
    // Choices come last, since the forced joins often settle them.
    let mut join = |may_choose| prevent_births(table, &contested, &mut groups, may_choose);
    while join(false) || join(true) {}
    Ok(Some(groups.split(cells.iter().copied())))
}

/// Joins each group that would give birth by itself to another, and returns whether there was any.
fn prevent_births(
    table: &Table,
    contested: &FxHashSet<LabelledNeighbourhood>,
    groups: &mut Partition,
    may_choose: bool,
) -> bool {
    let mut joined = false;
    for view in contested {
        let view = view.relabelled(|label| groups.leader(label));
        let gives_birth =
            |one, other| table.lives(view.only(|label| label == one || label == other));
        let Some(fertile) = view.labels().find(|&label| gives_birth(label, label)) else {
            continue;
        };
        let others = || view.labels().filter(|&label| label != fertile);
        let enough = others().find(|&other| !gives_birth(fertile, other));
        if let Some(partner) = enough.or(others().next())
            && (may_choose || others().all(|other| other == partner))
        {
            groups.join(fertile, partner);
            joined = true;
        }
    }
    joined
}
