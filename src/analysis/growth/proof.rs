//! Guesses the period of a growing pattern, and tries ever larger cores until its growth is proven.
//!
//! A *source* is a gun, rake or puffer. A *site* is a cluster of cells that do not repeat when run
//! alone, and so probably belong to a source. A *core* is all the groups of cells within some
//! margin of one or more sites, and the groups in no core are *free*. The [parent module](super)
//! has the proof.

use super::cores::{Core, Site, cell_set, cut_cores, find_sites, is_found};
use super::groups::{Group, MAX_FREE_PERIOD, sort_into_groups};
use super::parts::{Growth, split_core};
use super::trails::{Emitter, FreeObjects, WickZones, check_paths_are_clear};
use super::wick::find_wicks;
use crate::analysis::give_up::{Attempt, GiveUp, if_proven, require};
use crate::analysis::objects::ash::{groups_within, prove_undisturbed};
use crate::analysis::objects::catalogue::Catalogue;
use crate::analysis::period::motion::{Motion, Velocity, common_period};
use crate::analysis::runner::Runner;
use crate::{Cell, FxHashSet, Rect, Simulation};

/// The period of a source may be up to this many periods of its population, since the source may go
/// through mirrored or rotated forms of itself.
const MAX_POPULATION_PERIODS: u64 = 8;
/// The distances within which cells form one cluster in the search for wicks, tried in turn. The first
/// is just beyond the range of interaction. The others take in escorts, and output beside the wick.
const WICK_GAPS: [u64; 4] = [3, 12, 48, 192];
/// While all coordinates are within this of 0, no sum or difference of coordinates and distances
/// overflows.
const MAX_COORDINATE: i64 = (1 << 62) - (1 << 48);

/// The generations between two samples of the population. The tiles step two generations at a time,
/// and twice an odd period works as well for the proof.
const SAMPLE_INTERVAL: u64 = 2;
/// A multiple of the periods of the common ships and oscillators. A pattern whose population is the same
/// after this long is taken to be between reactions.
const QUIET_INTERVAL: u64 = 60;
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
    let periods = Periods { guess, max_period };
    let (delay, cells) = wait_for_reaction(runner, cells, guess)?;
    if let Some(growth) = if_proven(prove_cores(runner, catalogue, cells, &[], periods))? {
        return Ok(Growth { delay, ..growth }.sorted());
    }
    let mut last_count = 0;
    for gap in WICK_GAPS {
        let clusters = groups_within(runner.space, runner.list(simulation.cells())?, gap);
        if std::mem::replace(&mut last_count, clusters.len()) == clusters.len() {
            continue;
        }
        let longest = max_period.min(MAX_POPULATION_PERIODS * guess);
        let is_likely = |period| periods.candidates().any(|whole| whole % period == 0);
        let wicks = find_wicks(runner, catalogue, clusters, longest, &is_likely)?;
        if !wicks.zones.is_empty()
            && let Some(mut growth) = if_proven(prove_cores(
                runner,
                catalogue,
                wicks.rest,
                &wicks.zones,
                periods,
            ))?
        {
            growth.append(wicks.growth);
            return Ok(growth.sorted());
        }
    }
    Err(GiveUp::Unproven)
}

/// Advances `cells`, which grow in every `period`, until some are reacting, and returns the delay with
/// them. Between two reactions a source may consist only of ships in flight, and then has no core.
fn wait_for_reaction(
    runner: &mut Runner,
    cells: Vec<Cell>,
    period: u64,
) -> Attempt<(u64, Vec<Cell>)> {
    let mut simulation = runner.start_large(&cells)?;
    for delay in (QUIET_INTERVAL..period).step_by(QUIET_INTERVAL as usize) {
        runner.advance_to(&mut simulation, delay)?;
        if simulation.population() != cells.len() as u128 {
            return Ok(match delay {
                QUIET_INTERVAL => (0, cells),
                _ => (delay, runner.list(simulation.cells())?),
            });
        }
    }
    Ok((0, cells))
}

/// The periods that a pattern may have.
#[derive(Clone, Copy)]
struct Periods {
    /// The period of its population.
    guess: u64,
    max_period: u64,
}

impl Periods {
    fn candidates(self) -> impl Iterator<Item = u64> {
        let count = MAX_POPULATION_PERIODS.min(self.max_period / self.guess);
        (1..count + 1).map(move |count| count * self.guess)
    }
}

/// Proves that `cells` are cores and free objects which keep away from `wicks`. Unless there is a wick,
/// some core must be a source.
#[inline(never)]
fn prove_cores(
    runner: &mut Runner,
    catalogue: &mut Catalogue,
    cells: Vec<Cell>,
    wicks: &[WickZones],
    periods: Periods,
) -> Attempt<Growth> {
    let mut attempt = GrowthAttempt {
        groups: sort_into_groups(runner, catalogue, cells)?,
        wicks,
        runner,
        catalogue,
    };
    if !attempt.groups.iter().any(Group::is_active) {
        require(!wicks.is_empty())?;
        let (_, free) = cut_cores(attempt.runner, &attempt.groups, &[], periods.guess, 0)?;
        return attempt.prove_with_cores(&[], free);
    }
    let mut tried = Vec::new();
    for period in periods.candidates() {
        let later = attempt.cells_after(period)?;
        let sites = if_proven(find_sites(attempt.runner, &attempt.groups, &later, period))?;
        drop(later);
        let Some(sites) = sites else { continue };
        // Like sources that are out of phase can be mistaken for each other, and then seem to have
        // different velocities. Otherwise this is the period, and a multiple would fail as it does.
        let velocities = velocities_of(&sites, period);
        require(velocities.iter().any(|one| !tried.contains(one)))?;
        match attempt.prove_with_sites(sites, period, periods.max_period) {
            Err(GiveUp::Unproven) if velocities.len() > 1 => tried = velocities,
            outcome => return outcome,
        }
    }
    Err(GiveUp::Unproven)
}

/// The distinct velocities of `sites` that repeat after `period`.
fn velocities_of(sites: &[Site], period: u64) -> Vec<Velocity> {
    let mut velocities = Vec::new();
    for &Site { displacement, .. } in sites {
        let motion = Motion {
            period,
            displacement,
        };
        if !velocities.contains(&motion.velocity()) {
            velocities.push(motion.velocity());
        }
    }
    velocities
}

/// The state of one attempt at a proof with cores.
struct GrowthAttempt<'a, 'b> {
    runner: &'a mut Runner<'b>,
    catalogue: &'a mut Catalogue,
    groups: Vec<Group>,
    wicks: &'a [WickZones],
}

impl GrowthAttempt<'_, '_> {
    #[inline(never)]
    fn cells_after(&mut self, generations: u64) -> Attempt<FxHashSet<Cell>> {
        let mut cells = Vec::new();
        for group in &self.groups {
            cells.extend_from_slice(&group.cells);
        }
        cells = self.runner.list_after(&cells, generations)?;
        Ok(cell_set(&cells))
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
        require(period <= max_period)?;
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
            require(cores.iter().all(comes_back))?;
            let is_last = free.is_empty();
            // Skip the proof if the numbers of cores and of free groups are the same as with the
            // previous margin.
            let is_new = last_counts.replace((cores.len(), free.len())) != last_counts;
            if is_new && let Some(growth) = if_proven(self.prove_with_cores(&cores, free))? {
                return Ok(growth);
            }
            require(!is_last)?;
            margin += margin / 2;
        }
    }

    /// The least common multiple of `period` and the periods of all objects that have the velocity
    /// of a site. Such objects may become part of a core.
    fn period_with_companions(&self, sites: &[Site], period: u64) -> u64 {
        let velocities = velocities_of(sites, period);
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
            runner,
            catalogue,
            wicks,
            ..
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
        check_paths_are_clear(runner, &emitters, wicks, &free)?;

        let (mut sources, mut idle) = (Vec::new(), Vec::new());
        for core in cores {
            sources.append(&mut split_core(runner, catalogue, core, &free, &mut idle)?);
        }
        require(!sources.is_empty() || !wicks.is_empty())?;
        let mut growth = Growth::among(runner, sources, &free)?;
        growth.debris.append(&mut idle);
        Ok(growth)
    }
}

/// The least even period, up to about `max_period`, over which the population of `cells` always
/// gains the same amount.
#[inline(never)]
fn population_period(runner: &mut Runner, cells: &[Cell], max_period: u64) -> Attempt<u64> {
    let mut simulation = runner.start_large(cells)?;
    let mut populations = vec![simulation.population()];
    let (mut counted, mut next_test) = (0, MIN_SAMPLES);
    let max_lag = (max_period / SAMPLE_INTERVAL) as usize;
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
        // It takes three periods to confirm a lag, but often little more than one to refute it.
        if populations.len() > max_lag && populations.len() % (max_lag / 8 + 1) == 0 {
            require((1..max_lag + 1).any(|lag| gains_steadily(&populations, lag)))?;
        }
    }
}

/// Whether each sample is followed by equal, positive gains at intervals of `lag`, as far as there
/// are samples. The gain may differ from phase to phase, since the output may have more cells in some.
fn gains_steadily(populations: &[u128], lag: usize) -> bool {
    let is_even = |span: &[u128]| span[0] + span[2 * lag] == 2 * span[lag];
    populations.windows(2 * lag + 1).all(is_even)
        && populations.windows(lag + 1).all(|span| span[0] < span[lag])
}
