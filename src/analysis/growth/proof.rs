//! Guesses the period of a growing pattern, and tries ever larger cores until its growth is proven.
//!
//! A *source* is a gun, rake or puffer. A *site* is a cluster of cells that do not repeat when run
//! alone, and so probably belong to a source. A *core* is all the groups of cells within some
//! margin of one or more sites, and the groups in no core are *free*. The [parent module](super)
//! has the proof.

use super::cores::{Core, Site, cell_set, cut_cores, find_sites, is_found};
use super::groups::{Group, MAX_FREE_PERIOD, sort_into_groups};
use super::source::{Growth, split_into_sources};
use super::trails::{Emitter, FreeObjects, debris_if_clear};
use super::wick::prove_wick;
use crate::analysis::give_up::{Attempt, GiveUp, if_proven, require};
use crate::analysis::objects::ash::prove_undisturbed;
use crate::analysis::objects::catalogue::Catalogue;
use crate::analysis::period::motion::{Motion, common_period};
use crate::analysis::runner::Runner;
use crate::base::sort::sort_by_key;
use crate::{Cell, FxHashSet, Rect, Simulation};

/// The period of a source may be up to this many periods of its population, since the source may go
/// through mirrored or rotated forms of itself.
const MAX_POPULATION_PERIODS: u64 = 8;
/// While all coordinates are within this of 0, no sum or difference of coordinates and distances
/// overflows.
const MAX_COORDINATE: i64 = (1 << 62) - (1 << 48);

/// The generations between two samples of the population. The tiles step two generations at a time,
/// and twice an odd period works as well for the proof.
const SAMPLE_INTERVAL: u64 = 2;
/// Fewer samples than this could look periodic by chance.
const MIN_SAMPLES: usize = 48;
/// Sampling stops after counting this many cells in total, which takes about a second.
const MAX_COUNTED_CELLS: u128 = 1 << 30;
/// The fixed cost of a sample, as the number of cells that could be counted in the same time.
const MIN_SAMPLE_COST: u128 = 1 << 12;

/// Proves that `simulation` grows for ever, if that can be done with periods up to `max_period`.
pub(in crate::analysis) fn prove_growth(
    runner: &mut Runner,
    catalogue: &mut Catalogue,
    simulation: &Simulation,
    max_period: u64,
) -> Attempt<Growth> {
    let safe_bounds = Rect::new(
        (-MAX_COORDINATE, -MAX_COORDINATE),
        (MAX_COORDINATE, MAX_COORDINATE),
    );
    let fits = |bounds: Rect| safe_bounds.encloses(bounds);
    require(runner.space.rule.grid().is_none() && simulation.bounds().is_some_and(fits))?;
    let cells = runner.list(simulation.cells())?;
    let guess = population_period(runner, &cells, max_period)?;
    let mut attempt = GrowthAttempt {
        simulation,
        groups: sort_into_groups(runner, catalogue, cells)?,
        runner,
        catalogue,
    };
    for count in 1..=MAX_POPULATION_PERIODS {
        let period = count * guess;
        require(period <= max_period)?;
        let later = attempt.cells_after(period)?;
        let sites = if_proven(find_sites(attempt.runner, &attempt.groups, &later, period))?;
        drop(later);
        // If every site is found again, this is the period, and its multiples need not be tried.
        let is_period = sites.is_some();
        if let Some(sites) = sites
            && let Some(growth) = if_proven(attempt.prove_with_sites(sites, period, max_period))?
        {
            return Ok(growth);
        }
        match prove_wick(attempt.runner, attempt.catalogue, &attempt.groups, period) {
            Err(GiveUp::Unproven) if !is_period => {}
            outcome => return outcome,
        }
    }
    Err(GiveUp::Unproven)
}

/// The state of one attempt to prove growth.
struct GrowthAttempt<'a, 'b> {
    runner: &'a mut Runner<'b>,
    catalogue: &'a mut Catalogue,
    groups: Vec<Group>,
    simulation: &'a Simulation,
}

impl GrowthAttempt<'_, '_> {
    #[inline(never)]
    fn cells_after(&mut self, generations: u64) -> Attempt<FxHashSet<Cell>> {
        let mut later = self.runner.copy(self.simulation.cells())?;
        self.runner.advance_to(&mut later, generations)?;
        Ok(cell_set(&self.runner.list(later.cells())?))
    }

    /// Cuts ever larger cores around `sites`, which repeat after `site_period`, and tries the proof
    /// on each set of cores.
    #[inline(never)]
    fn prove_with_sites(
        &mut self,
        mut sites: Vec<Site>,
        site_period: u64,
        max_period: u64,
    ) -> Attempt<Growth> {
        let period = self.period_with_companions(&sites, site_period);
        require(period <= max_period && !sites.is_empty())?;
        for site in &mut sites {
            let (dx, dy) = site.displacement;
            let periods = (period / site_period) as i64;
            site.displacement = (dx * periods, dy * periods);
        }
        let later = self.cells_after(period)?;
        let (mut margin, mut last_counts) = (2, None);
        loop {
            let (cores, free) = cut_cores(self.runner, &self.groups, &sites, period, margin)?;
            // A core that does not repeat holds something that does not move with it, so a larger
            // margin cannot help.
            let comes_back = |core: &Core| is_found(&core.cells, core.motion.displacement, &later);
            require(!free.is_empty() && cores.iter().all(comes_back))?;
            // Skip the proof if the numbers of cores and of free groups are the same as with the
            // previous margin.
            let is_new = last_counts.replace((cores.len(), free.len())) != last_counts;
            if is_new && let Some(growth) = if_proven(self.prove_with_cores(&cores, free))? {
                return Ok(growth);
            }
            margin += margin / 2;
        }
    }

    /// The least common multiple of `period` and the periods of all objects that have the velocity
    /// of a site. Such objects may become part of a core.
    fn period_with_companions(&self, sites: &[Site], period: u64) -> u64 {
        let mut velocities = Vec::new();
        for &Site { displacement, .. } in sites {
            let velocity = Motion {
                period,
                displacement,
            }
            .velocity();
            if !velocities.contains(&velocity) {
                velocities.push(velocity);
            }
        }
        let mut common = period;
        for group in &self.groups {
            for object in &group.objects {
                if velocities.contains(&object.species.motion.velocity()) {
                    common = common_period(common, object.period());
                }
            }
        }
        common
    }

    /// Tries the proof for these `cores` and `free` groups. The cheapest conditions are checked
    /// first.
    #[inline(never)]
    fn prove_with_cores(&mut self, cores: &[Core], free: Vec<Vec<Cell>>) -> Attempt<Growth> {
        let GrowthAttempt {
            runner, catalogue, ..
        } = self;
        let free_cells = free.concat();
        let is_free = cell_set(&free_cells);
        let mut outputs = Vec::new();
        for core in cores {
            let cells = core.output(runner)?;
            require(is_found(&cells, (0, 0), &is_free))?;
            outputs.push(cells);
        }
        drop(is_free);
        let objects = prove_undisturbed(runner, catalogue, free, MAX_FREE_PERIOD)?;
        let free = FreeObjects::new(runner, objects)?;

        let mut emitters = Vec::new();
        for (index, core) in cores.iter().enumerate() {
            let cells = &outputs[index];
            let output = free.indices_covering(cells)?;
            let zone = core.zone_among(runner, &free_cells, cells)?;
            emitters.push(Emitter { core, zone, output });
        }
        let mut debris = debris_if_clear(runner, &emitters, &free)?;

        let mut sources = Vec::new();
        for core in cores {
            sources.append(&mut split_into_sources(
                runner,
                catalogue,
                core,
                &free,
                &mut debris,
            )?);
        }
        sort_by_key(&mut sources, |source| {
            (source.motion.period, source.motion.displacement)
        });
        require(!sources.is_empty())?;
        Ok(Growth { sources, debris })
    }
}

/// The least even period, up to about `max_period`, over which the population of `cells` always
/// gains the same amount.
#[inline(never)]
fn population_period(runner: &mut Runner, cells: &[Cell], max_period: u64) -> Attempt<u64> {
    let mut simulation = runner.start_large(cells)?;
    let mut populations = vec![simulation.population()];
    let (mut counted, mut next_test) = (0, MIN_SAMPLES);
    loop {
        let generation = simulation.generation() + SAMPLE_INTERVAL;
        runner.advance_to(&mut simulation, generation)?;
        let population = simulation.population();
        populations.push(population);
        counted += population.max(MIN_SAMPLE_COST);
        let is_last = populations.len() >= MIN_SAMPLES
            && (generation / 3 >= max_period || counted > MAX_COUNTED_CELLS);
        if is_last || populations.len() == next_test {
            next_test += next_test / 2;
            let lag = (1..populations.len() / 3 + 1).find(|&lag| gains_steadily(&populations, lag));
            if is_last || lag.is_some() || population > runner.max_population.into() {
                return Ok(lag.ok_or(GiveUp::Unproven)? as u64 * SAMPLE_INTERVAL);
            }
        }
    }
}

/// Whether each sample is followed by two equal, positive gains at intervals of `lag`. The gain may
/// differ from phase to phase, since the output may have more cells in some phases.
fn gains_steadily(populations: &[u128], lag: usize) -> bool {
    let is_steady = |span: &[u128]| span[0] < span[lag] && span[0] + span[2 * lag] == 2 * span[lag];
    populations.windows(2 * lag + 1).all(is_steady)
}
