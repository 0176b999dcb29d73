//! Finds how the active groups move, cuts cores around them, and runs each core for one period. A
//! group of cells is *active* if it does not repeat when run alone.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use super::groups::Group;
use crate::analysis::give_up::{Attempt, GiveUp, require};
use crate::analysis::objects::zones::{RANGE, Zone, ZoneTree};
use crate::analysis::period::motion::Motion;
use crate::analysis::runner::Runner;
use crate::base::sort::sort_by_key;
use crate::board::algebra::Partition;
use crate::{Cell, FxHashSet, Rect, Result};

/// Active groups within twice this distance of each other are assumed to move together.
const SITE_MARGIN: u64 = 8;
/// How many times per period the extent of a core is measured. Between measurements, the core is
/// assumed to spread at light speed.
const MEASUREMENTS_PER_PERIOD: u64 = 32;

/// A cluster of active groups, and how far it moves in one period.
#[derive(Clone, Copy)]
pub(super) struct Site {
    zone: Zone,
    pub displacement: (i64, i64),
}

/// The sites of the active `groups`, if each appears again in `later`, the pattern after `period`.
#[inline(never)]
pub(super) fn find_sites(
    runner: &mut Runner,
    groups: &[Group],
    later: &FxHashSet<Cell>,
    period: u64,
) -> Attempt<Vec<Site>> {
    let mut active = Vec::new();
    for group in groups {
        if group.is_active() {
            active.push(group);
        }
    }
    let zone = |index: usize| Zone::around(active[index].bounds, SITE_MARGIN);
    let mut near = Partition::new(active.len());
    ZoneTree::from_fn(runner, active.len(), &zone)?
        .for_each_overlap(runner, &mut |one, other| near.join(one, other))?;
    let mut unplaced = Vec::new();
    for cluster in &near.split(0..active.len()) {
        let mut cells: Vec<Cell> = Vec::new();
        for &index in cluster {
            cells.extend_from_slice(&active[index].cells);
        }
        unplaced.push(cells);
    }
    // Place the largest cluster first, since it is the least likely to match elsewhere by chance.
    sort_by_key(&mut unplaced, |cells| Reverse(cells.len()));

    let mut sites = Vec::new();
    while let Some(&(x, y)) = unplaced.first().map(|cells| &cells[0]) {
        // Among the shifts at which this cluster appears, prefer the one that explains the most
        // clusters, and then the shortest.
        let mut best = None;
        for (index, &cell) in later.iter().enumerate() {
            runner.poll_at(index)?;
            let shift = (cell.0 - x, cell.1 - y);
            let distance = shift.0.unsigned_abs().max(shift.1.unsigned_abs());
            if distance <= period && is_found(&unplaced[0], shift, later) {
                runner.poll()?;
                let mut found = 0;
                for cells in &unplaced {
                    found += usize::from(is_found(cells, shift, later));
                }
                best = best.max(Some((found, Reverse(distance), shift)));
            }
        }
        let (_, _, displacement) = best.ok_or(GiveUp::Unproven)?;
        for cells in std::mem::take(&mut unplaced) {
            if is_found(&cells, displacement, later) {
                let zone = Zone::around(runner.space.extent(&cells), 0);
                sites.push(Site { zone, displacement });
            } else {
                unplaced.push(cells);
            }
        }
    }
    Ok(sites)
}

/// Whether all `cells`, moved by `(dx, dy)`, are in `later`.
#[inline(never)]
pub(super) fn is_found(cells: &[Cell], (dx, dy): (i64, i64), later: &FxHashSet<Cell>) -> bool {
    (cells.iter()).all(|&(x, y)| later.contains(&(x + dx, y + dy)))
}

#[inline(never)]
pub(super) fn cell_set(cells: &[Cell]) -> FxHashSet<Cell> {
    let mut set = FxHashSet::with_capacity_and_hasher(cells.len(), Default::default());
    for &cell in cells {
        set.insert(cell);
    }
    set
}

/// The cells of `first` and then those of `second`.
fn joined(first: &[Cell], second: &[Cell]) -> Vec<Cell> {
    let mut cells = Vec::with_capacity(first.len() + second.len());
    cells.extend_from_slice(first);
    cells.extend_from_slice(second);
    cells
}

/// The cells of all groups that touch a box around one or more sites, and how they move.
pub(super) struct Core {
    pub cells: Vec<Cell>,
    pub motion: Motion,
}

/// Cuts a core that extends `margin` beyond each of `sites`, merging those that overlap and move
/// alike. Also returns the cells of each group that is in no core.
#[inline(never)]
pub(super) fn cut_cores(
    runner: &mut Runner,
    groups: &[Group],
    sites: &[Site],
    period: u64,
    margin: u64,
) -> Result<(Vec<Core>, Vec<Vec<Cell>>)> {
    let mut sites = sites.to_vec();
    // Merging sites makes larger boxes, which may overlap further sites, so repeat until none do.
    let boxes = loop {
        let boxes = ZoneTree::from_fn(runner, sites.len(), &|index| {
            sites[index].zone.grown(margin)
        })?;
        let mut joined = Partition::new(sites.len());
        boxes.for_each_overlap(runner, &mut |one, other| {
            if sites[one].displacement == sites[other].displacement {
                joined.join(one, other);
            }
        })?;
        let sets = joined.split(0..sites.len());
        if sets.len() == sites.len() {
            break boxes;
        }
        let mut merged = Vec::new();
        for set in &sets {
            let mut site = sites[set[0]];
            for &index in set {
                site.zone = site.zone.union(sites[index].zone);
            }
            merged.push(site);
        }
        sites = merged;
    };

    // A group that touches no box keeps an owner that is past the last site.
    let mut owners = vec![sites.len(); groups.len()];
    let zones = ZoneTree::from_fn(runner, groups.len(), &|index| {
        Zone::around(groups[index].bounds, 0)
    })?;
    _ = boxes.search(runner, &zones, &Zone::overlaps, &mut |site, group| {
        owners[group.0] = site.0;
        ControlFlow::Continue(())
    })?;
    let (mut cells, mut free) = (vec![Vec::new(); sites.len()], Vec::new());
    for (index, group) in groups.iter().enumerate() {
        match cells.get_mut(owners[index]) {
            Some(core) => core.extend_from_slice(&group.cells),
            None => free.push(group.cells.clone()),
        }
    }
    let mut cores = Vec::new();
    for (index, cells) in cells.into_iter().enumerate() {
        if !cells.is_empty() {
            let displacement = sites[index].displacement;
            let motion = Motion {
                period,
                displacement,
            };
            cores.push(Core { cells, motion });
        }
    }
    Ok((cores, free))
}

impl Core {
    /// Runs the core alone for one period, and returns the cells that it adds, if it repeats.
    ///
    /// The cells are moved back by the core's displacement, to where the output of the previous
    /// period should be now.
    #[inline(never)]
    pub fn output(&self, runner: &mut Runner) -> Attempt<Vec<Cell>> {
        let mut cells = runner.list_after(&self.cells, self.motion.period)?;
        for cell in &mut cells {
            *cell = self.moved_back(*cell);
        }
        let (own, count) = (cell_set(&self.cells), cells.len());
        cells.retain(|cell| !own.contains(cell));
        require(count - cells.len() == own.len())?;
        Ok(cells)
    }

    /// Runs the core among the `free` cells for one period, and returns a zone, moving with the
    /// core, outside which the core changes nothing.
    ///
    /// Gives up unless the core adds the same `output` as when alone, and the free cells end
    /// up as they would without the core.
    #[inline(never)]
    pub fn zone_among(&self, runner: &mut Runner, free: &[Cell], output: &[Cell]) -> Attempt<Zone> {
        let Motion { period, .. } = self.motion;
        let mut without = runner.start_large(free)?;
        let mut with = runner.start_large(&joined(free, &self.cells))?;
        let interval = period.div_ceil(MEASUREMENTS_PER_PERIOD);
        let mut zone = Zone::around(runner.space.extent(&self.cells), 0);
        let mut difference = Vec::new();
        while with.generation() < period {
            let generation = period.min(with.generation() + interval);
            runner.advance_to(&mut with, generation)?;
            runner.advance_to(&mut without, generation)?;
            difference = runner.list((&with ^ &without).cells())?;
            if let Some(bounds) = Rect::around(difference.iter().copied()) {
                let (dx, dy) = self.motion.travel(generation);
                zone = zone.union(Zone::around(bounds, 1).moved((-dx, -dy)));
            }
        }
        let expected = cell_set(&joined(&self.cells, output));
        let acts_as_when_alone = with.population() == without.population() + expected.len() as u128
            && difference.len() == expected.len()
            && (difference.iter()).all(|&cell| expected.contains(&self.moved_back(cell)));
        require(acts_as_when_alone)?;
        // Between two measurements, the changes may spread in one direction while the zone moves in
        // the other.
        let (dx, dy) = self.motion.travel(interval);
        let unmeasured_spread = interval + dx.unsigned_abs().max(dy.unsigned_abs());
        Ok(zone.grown(unmeasured_spread + RANGE / 2))
    }

    fn moved_back(&self, (x, y): Cell) -> Cell {
        let (dx, dy) = self.motion.displacement;
        (x - dx, y - dy)
    }
}
