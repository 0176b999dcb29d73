//! Finds how the active groups move, cuts cores around them, and watches each through a period.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use super::groups::Group;
use crate::analysis::objects::zones::{RANGE, Zone, ZoneTree};
use crate::analysis::period::motion::Motion;
use crate::analysis::runner::Runner;
use crate::base::sort::sort_by_key;
use crate::board::algebra::Partition;
use crate::{Cell, FxHashSet, Rect, Result};

/// Active groups that lie within twice this distance are taken to move together.
const SITE_MARGIN: u64 = 8;
/// How often in a period the extent of a core is measured. In between it may spread at light speed.
const MEASUREMENTS: u64 = 32;

/// A place where active groups lie close together, and how far they move in a period.
#[derive(Clone, Copy)]
pub(super) struct Site {
    zone: Zone,
    pub displacement: (i64, i64),
}

/// The sites of `groups`, if each is found again in `later`, the pattern after `period`.
pub(super) fn find_sites(
    runner: &mut Runner,
    groups: &[Group],
    later: &FxHashSet<Cell>,
    period: u64,
) -> Result<Option<Vec<Site>>> {
    let active = Vec::from_iter(groups.iter().filter(|group| group.is_active()));
    let zones = (active.iter()).map(|group| Zone::around(group.bounds, SITE_MARGIN));
    let mut near = Partition::new(active.len());
    ZoneTree::new(runner, zones.enumerate().collect())?
        .for_each_overlap(runner, |one, other| near.join(one, other))?;
    let cells_of = |groups: Vec<&Group>| groups.iter().flat_map(|g| &g.cells).copied().collect();
    let mut unplaced: Vec<Vec<Cell>> = near.split(active).into_iter().map(cells_of).collect();
    // The largest goes first, since it is the least likely to be found elsewhere by chance.
    sort_by_key(&mut unplaced, |cells| Reverse(cells.len()));

    let mut sites = Vec::new();
    while let Some(&(x, y)) = unplaced.first().map(|cells| &cells[0]) {
        let mut best = None;
        for (index, &cell) in later.iter().enumerate() {
            runner.poll_at(index)?;
            let shift = (cell.0 - x, cell.1 - y);
            let distance = shift.0.unsigned_abs().max(shift.1.unsigned_abs());
            if distance <= period && is_found(&unplaced[0], shift, later) {
                runner.poll()?;
                let found = (unplaced.iter()).filter(|cells| is_found(cells, shift, later));
                best = best.max(Some((found.count(), Reverse(distance), shift)));
            }
        }
        let Some((_, _, displacement)) = best else {
            return Ok(None);
        };
        for cells in unplaced.extract_if(.., |cells| is_found(cells, displacement, later)) {
            let zone = Zone::around(runner.space.extent(&cells), 0);
            sites.push(Site { zone, displacement });
        }
    }
    Ok(Some(sites))
}

/// Whether all `cells`, moved by `(dx, dy)`, are in `later`.
pub(super) fn is_found(cells: &[Cell], (dx, dy): (i64, i64), later: &FxHashSet<Cell>) -> bool {
    (cells.iter()).all(|&(x, y)| later.contains(&(x + dx, y + dy)))
}

/// All that lies in a box around some sites.
pub(super) struct Core {
    pub cells: Vec<Cell>,
    pub motion: Motion,
}

/// The cores that reach `margin` beyond the `sites`, and the cells of each group that is left free.
pub(super) fn cut_cores(
    runner: &mut Runner,
    groups: &[Group],
    sites: &[Site],
    period: u64,
    margin: u64,
) -> Result<(Vec<Core>, Vec<Vec<Cell>>)> {
    let mut sites = sites.to_vec();
    // Joining sites makes larger boxes, which may overlap in their turn.
    let boxes = loop {
        let zones = sites.iter().map(|site| site.zone.grown(margin));
        let boxes = ZoneTree::new(runner, zones.enumerate().collect())?;
        let mut joined = Partition::new(sites.len());
        boxes.for_each_overlap(runner, |one, other| {
            if sites[one].displacement == sites[other].displacement {
                joined.join(one, other);
            }
        })?;
        let lists = joined.split(sites.iter().copied());
        if lists.len() == sites.len() {
            break boxes;
        }
        let union = |one: Site, other: Site| Site {
            zone: one.zone.union(other.zone),
            ..one
        };
        sites = (lists.into_iter())
            .filter_map(|list| list.into_iter().reduce(union))
            .collect();
    };

    let mut owners = vec![None; groups.len()];
    let zones = groups.iter().map(|group| Zone::around(group.bounds, 0));
    let zones = ZoneTree::new(runner, zones.enumerate().collect())?;
    _ = boxes.search(runner, &zones, &Zone::overlaps, &mut |site, group| {
        owners[group.0] = Some(site.0);
        ControlFlow::Continue(())
    })?;
    let core = |&Site { displacement, .. }| Core {
        cells: Vec::new(),
        motion: Motion {
            period,
            displacement,
        },
    };
    let (mut cores, mut free) = (Vec::from_iter(sites.iter().map(core)), Vec::new());
    for (group, owner) in groups.iter().zip(owners) {
        match owner {
            Some(owner) => cores[owner].cells.extend(&group.cells),
            None => free.push(group.cells.clone()),
        }
    }
    cores.retain(|core| !core.cells.is_empty());
    Ok((cores, free))
}

impl Core {
    /// If the core comes back when left to itself: the cells that it adds, moved back by its
    /// displacement to where those of the last period would be now.
    pub fn output(&self, runner: &mut Runner) -> Result<Option<Vec<Cell>>> {
        let mut simulation = runner.start_large(&self.cells)?;
        runner.advance_to(&mut simulation, self.motion.period)?;
        let Some(later) = runner.list(simulation.cells())? else {
            return Ok(None);
        };
        let mut later = FxHashSet::from_iter(later.into_iter().map(|cell| self.moved_back(cell)));
        let comes_back = self.cells.iter().all(|cell| later.remove(cell));
        Ok(comes_back.then(|| later.into_iter().collect()))
    }

    /// If the core adds the same `output` among the `free` cells, and leaves those as they would be
    /// without it: the zone, gliding with the core, outside which it changes nothing meanwhile.
    pub fn zone_among(
        &self,
        runner: &mut Runner,
        free: &[Cell],
        output: &[Cell],
    ) -> Result<Option<Zone>> {
        let Motion { period, .. } = self.motion;
        let mut without = runner.start_large(free)?;
        let mut with = runner.start_large(&[free, &self.cells].concat())?;
        let interval = period.div_ceil(MEASUREMENTS);
        let mut zone = Zone::around(runner.space.extent(&self.cells), 0);
        let mut difference = Vec::new();
        while with.generation() < period {
            let generation = period.min(with.generation() + interval);
            runner.advance_to(&mut with, generation)?;
            runner.advance_to(&mut without, generation)?;
            difference = match runner.list((&with ^ &without).cells())? {
                Some(cells) => cells,
                None => return Ok(None),
            };
            if let Some(bounds) = Rect::around(difference.iter().copied()) {
                let (dx, dy) = self.motion.travel(generation);
                zone = zone.union(Zone::around(bounds, 1).moved((-dx, -dy)));
            }
        }
        let expected = FxHashSet::from_iter(self.cells.iter().chain(output).copied());
        let is_as_alone = with.population() == without.population() + expected.len() as u128
            && difference.len() == expected.len()
            && (difference.iter()).all(|&cell| expected.contains(&self.moved_back(cell)));
        // Between two measurements the changes may spread one way while the zone glides the other.
        let (dx, dy) = self.motion.travel(interval);
        let unseen = interval + dx.unsigned_abs().max(dy.unsigned_abs());
        Ok(is_as_alone.then(|| zone.grown(unseen + RANGE / 2)))
    }

    fn moved_back(&self, (x, y): Cell) -> Cell {
        let (dx, dy) = self.motion.displacement;
        (x - dx, y - dy)
    }
}
