//! Tries periods, and ever larger cores, until endless growth is proven.

use super::cores::{Core, Site, cut_cores, find_sites, is_found};
use super::groups::{Group, LONGEST_FREE_PERIOD, sort_into_groups};
use super::population::population_period;
use super::source::{Growth, split};
use super::trails::{Emitter, FreeObjects, debris_if_clear};
use super::wick::prove_wick;
use crate::analysis::objects::ash::prove_undisturbed;
use crate::analysis::objects::catalogue::Catalogue;
use crate::analysis::period::motion::{Motion, common_period};
use crate::analysis::runner::Runner;
use crate::base::sort::sort_by_key;
use crate::{Cell, FxHashSet, Rect, Result, Simulation};

/// A source may pass through mirrored or turned forms of itself, with the same populations.
const MOST_POPULATION_PERIODS: u64 = 8;
/// Within this box, no sum or difference of coordinates and distances overflows.
const FARTHEST: i64 = (1 << 62) - (1 << 48);

/// The endless growth of `simulation`, if that can be shown with periods up to `max_period`.
pub(in crate::analysis) fn prove_growth(
    runner: &mut Runner,
    catalogue: &mut Catalogue,
    simulation: &Simulation,
    max_period: u64,
) -> Result<Option<Growth>> {
    let room = Rect::new((-FARTHEST, -FARTHEST), (FARTHEST, FARTHEST));
    let fits = |bounds: Rect| room.encloses(bounds);
    if runner.space.rule.grid().is_some() || !simulation.bounds().is_some_and(fits) {
        return Ok(None);
    }
    let Some(cells) = runner.list(simulation.cells())? else {
        return Ok(None);
    };
    let Some(guess) = population_period(runner, &cells, max_period)? else {
        return Ok(None);
    };
    let mut attempt = Attempt {
        simulation,
        groups: sort_into_groups(runner, catalogue, cells)?,
        runner,
        catalogue,
    };
    let periods = (1..=MOST_POPULATION_PERIODS).map(|count| count * guess);
    for period in periods.take_while(|&period| period <= max_period) {
        let Some(later) = attempt.cells_after(period)? else {
            break;
        };
        let sites = find_sites(attempt.runner, &attempt.groups, &later, period)?;
        drop(later);
        let is_period = sites.is_some();
        let mut growth = match sites {
            Some(sites) => attempt.with_sites(sites, period, max_period)?,
            None => None,
        };
        if growth.is_none() {
            growth = prove_wick(attempt.runner, attempt.catalogue, &attempt.groups, period)?;
        }
        if growth.is_some() || is_period {
            return Ok(growth);
        }
    }
    Ok(None)
}

struct Attempt<'a, 'b> {
    runner: &'a mut Runner<'b>,
    catalogue: &'a mut Catalogue,
    groups: Vec<Group>,
    simulation: &'a Simulation,
}

impl Attempt<'_, '_> {
    fn cells_after(&mut self, generations: u64) -> Result<Option<FxHashSet<Cell>>> {
        let mut later = self.runner.copy(self.simulation.cells())?;
        self.runner.advance_to(&mut later, generations)?;
        Ok(self.runner.list(later.cells())?.map(FxHashSet::from_iter))
    }

    fn with_sites(
        &mut self,
        mut sites: Vec<Site>,
        site_period: u64,
        max_period: u64,
    ) -> Result<Option<Growth>> {
        let period = self.period_with_companions(&sites, site_period);
        if period > max_period || sites.is_empty() {
            return Ok(None);
        }
        for site in &mut sites {
            let (dx, dy) = site.displacement;
            let laps = (period / site_period) as i64;
            site.displacement = (dx * laps, dy * laps);
        }
        let Some(later) = self.cells_after(period)? else {
            return Ok(None);
        };
        let (mut margin, mut last_free) = (2, None);
        loop {
            let (cores, free) = cut_cores(self.runner, &self.groups, &sites, period, margin)?;
            // A core that holds something which does not move with it is too large already.
            let comes_back = |core: &Core| is_found(&core.cells, core.motion.displacement, &later);
            if free.is_empty() || !cores.iter().all(comes_back) {
                return Ok(None);
            }
            let is_new = last_free.replace((cores.len(), free.len())) != last_free;
            if is_new && let Some(growth) = self.with_cores(&cores, free)? {
                return Ok(Some(growth));
            }
            margin += margin / 2;
        }
    }

    /// `period`, lengthened to suit the objects that keep pace with a site, which a core may take in.
    fn period_with_companions(&self, sites: &[Site], period: u64) -> u64 {
        let velocity = |&Site { displacement, .. }| {
            let motion = Motion {
                period,
                displacement,
            };
            motion.velocity()
        };
        let velocities = FxHashSet::from_iter(sites.iter().map(velocity));
        let objects = self.groups.iter().flat_map(|group| &group.objects);
        let motions = objects.map(|object| object.species.motion);
        let companions = motions.filter(|motion| velocities.contains(&motion.velocity()));
        companions.fold(period, |all, one| common_period(all, one.period))
    }

    /// The proof itself, with its cheapest steps first.
    fn with_cores(&mut self, cores: &[Core], free: Vec<Vec<Cell>>) -> Result<Option<Growth>> {
        let Attempt {
            runner, catalogue, ..
        } = self;
        let free_cells = free.concat();
        let is_free = FxHashSet::from_iter(free_cells.iter().copied());
        let mut outputs = Vec::new();
        for core in cores {
            match core.output(runner)? {
                Some(cells) if is_found(&cells, (0, 0), &is_free) => outputs.push(cells),
                _ => return Ok(None),
            }
        }
        drop(is_free);
        let Some(objects) = prove_undisturbed(runner, catalogue, free, LONGEST_FREE_PERIOD)? else {
            return Ok(None);
        };
        let free = FreeObjects::new(runner, objects)?;

        let mut emitters = Vec::new();
        for (core, cells) in cores.iter().zip(&outputs) {
            let Some(output) = free.making_up(cells) else {
                return Ok(None);
            };
            let Some(zone) = core.zone_among(runner, &free_cells, cells)? else {
                return Ok(None);
            };
            emitters.push(Emitter { core, zone, output });
        }
        let Some(mut debris) = debris_if_clear(runner, &emitters, &free)? else {
            return Ok(None);
        };

        let mut sources = Vec::new();
        for core in cores {
            match split(runner, catalogue, core, &free, &mut debris)? {
                Some(parts) => sources.extend(parts),
                None => return Ok(None),
            }
        }
        sort_by_key(&mut sources, |source| {
            (source.motion.period, source.motion.displacement)
        });
        Ok((!sources.is_empty()).then_some(Growth { sources, debris }))
    }
}
