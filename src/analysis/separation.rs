//! Splits a periodic pattern into the objects that do not need each other.
//!
//! Every cell carries the label of one of its ancestors through a whole period. Labels are joined
//! when their cells touch or share a child. That leaves only the dead cells that see several
//! groups: where one group alone would give birth there, it needs another to prevent it.

use super::motion::Motion;
use super::runner::Runner;
use crate::board::algebra::Partition;
use crate::rule::{Neighbourhood, Table};
use crate::{Cell, FxHashMap, FxHashSet, Result};

/// The live cells around a cell, and their labels, indexed by their bits.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct View {
    around: u16,
    labels: [u32; 9],
}

impl View {
    fn bits(self) -> impl Iterator<Item = usize> {
        let rest =
            std::iter::successors(Some(self.around), |bits| Some(bits & bits.checked_sub(1)?));
        rest.take_while(|&bits| bits != 0)
            .map(|bits| bits.trailing_zeros() as usize)
    }

    fn labels(&self) -> impl Iterator<Item = usize> {
        self.bits().map(|bit| self.labels[bit] as usize)
    }

    /// The neighbourhood that has only the cells whose labels are `kept`.
    fn only(self, kept: impl Fn(usize) -> bool) -> Neighbourhood {
        let bits = self.bits().filter(|&bit| kept(self.labels[bit] as usize));
        Neighbourhood(bits.map(|bit| 1 << bit).sum())
    }

    /// The same view, with each cell labelled by its group's leader.
    fn by_leader(mut self, groups: &mut Partition) -> View {
        for bit in self.bits() {
            self.labels[bit] = groups.leader(self.labels[bit] as usize) as u32;
        }
        self
    }
}

/// The parts of `cells`, which come back with the given `motion`, and may add other cells on the way.
/// Each part does so by itself.
///
/// There are none if any phase has more cells than the runner allows.
pub(super) fn separate(
    runner: &mut Runner,
    cells: &[Cell],
    motion: Motion,
) -> Result<Option<Vec<Vec<Cell>>>> {
    let table = runner.space.rule.table();
    let mut groups = Partition::new(cells.len());
    let mut living: Vec<(Cell, u32)> = cells.iter().copied().zip(0..).collect();
    let mut views = FxHashMap::default();
    let mut contested = FxHashSet::default();
    for _ in 0..motion.period {
        if living.len() as u64 > runner.max_population || !look_around(runner, &living, &mut views)?
        {
            return Ok(None);
        }
        living.clear();
        for (index, (&cell, view)) in views.iter().enumerate() {
            runner.poll_at(index)?;
            let around = Neighbourhood(view.around);
            let Some(first) = view.labels().next() else {
                continue;
            };
            if table.lives(around) {
                living.push((cell, groups.leader(first) as u32));
            }
            if table.lives(around) || around.centre_is_alive() {
                let others = view.labels().filter(|&label| label != first);
                others.for_each(|label| groups.join(first, label));
            } else if view.labels().any(|label| label != first) {
                contested.insert(view.by_leader(&mut groups));
            }
        }
    }

    drop(views);
    let living = FxHashMap::from_iter(living);
    let (dx, dy) = motion.displacement;
    for (index, &(x, y)) in cells.iter().enumerate() {
        runner.poll_at(index)?;
        match living.get(&(x + dx, y + dy)) {
            Some(&label) => groups.join(index, label as usize),
            None => return Ok(None),
        }
    }
    // Choices come last, since the forced joins often settle them.
    let mut join = |may_choose| prevent_births(table, &contested, &mut groups, may_choose);
    while join(false) || join(true) {}
    Ok(Some(groups.split(cells.iter().copied())))
}

/// Fills `views` with what each cell near the `living` sees, and returns whether they all fit.
fn look_around(
    runner: &mut Runner,
    living: &[(Cell, u32)],
    views: &mut FxHashMap<Cell, View>,
) -> Result<bool> {
    runner.poll()?;
    views.clear();
    let topology = runner.space.rule.topology();
    let has_a_say = (runner.space.neighbours.iter())
        .fold(0, |bits, &(dx, dy)| bits | Neighbourhood::bit(dx, dy));
    for (index, &(cell, label)) in living.iter().enumerate() {
        runner.poll_at(index)?;
        // A table that grows holds its old allocation and one of twice the size.
        if !runner.has_room_for(3 * views.allocation_size() as u128) {
            return Ok(false);
        }
        for step in Neighbourhood::OFFSETS {
            if let Some(((x, y), (dx, dy))) = topology.walk(cell, step)
                && let bit @ 1.. = Neighbourhood::bit(-dx, -dy) & has_a_say
            {
                let view = views.entry((x as i64, y as i64)).or_default();
                view.around |= bit;
                view.labels[bit.trailing_zeros() as usize] = label;
            }
        }
    }
    Ok(true)
}

/// Joins each group that would give birth by itself to another, and returns whether there was any.
fn prevent_births(
    table: &Table,
    contested: &FxHashSet<View>,
    groups: &mut Partition,
    may_choose: bool,
) -> bool {
    let mut joined = false;
    for view in contested {
        let view = view.by_leader(groups);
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
