//! The analysis of one pattern, from start to verdict.
//!
//! It alternates between searching for a period of the whole pattern and running the pattern to see
//! whether it settles or grows. Both stop at a *horizon*, a number of generations that is raised
//! after each turn, so that a quick answer of either kind is found quickly.

use super::give_up::{Attempt, if_possible};
use super::objects::ash::groups_within;
use super::objects::catalogue::Catalogue;
use super::objects::census::Census;
use super::objects::lifespan::lifespan;
use super::objects::object::{Object, PhaseCache};
use super::objects::species;
use super::objects::zones::RANGE;
use super::period::light_cones::{self, find_short_period};
use super::period::motion::{Motion, common_period};
use super::period::recurrence::find_period;
use super::period::rule_range::SeenNeighbourhoods;
use super::period::statistics::Statistics;
use super::runner::Runner;
use super::settling::{Settling, SettlingOutcome};
use super::verdict::{Analysis, AnalysisDetails, Verdict};
use crate::base::sort::{row_order, sort_by_key};
use crate::cells::Cells;
use crate::{Cell, Result};

/// The first horizon. Nearly all natural objects have a period of at most this.
const FIRST_HORIZON: u64 = 64;
/// The factor by which the horizon grows. Each search for a period starts from generation 0, so
/// with this factor all earlier searches together add only a fifteenth to the cost of the last.
const HORIZON_GROWTH: u64 = 16;
/// The population from which the first search uses light cones. A pattern this large is likely to
/// be far larger than the cut-outs that the method steps.
const MIN_POPULATION_FOR_LIGHT_CONES: u128 = 1 << 18;

/// Analyses `pattern` for up to `limit` generations. Positions in the result are moved by `offset`,
/// back to where the caller's pattern lies.
pub(super) fn judge(
    runner: &mut Runner,
    pattern: &dyn Cells,
    offset: Cell,
    limit: u64,
) -> Result<Analysis> {
    let mut classifier = Classifier {
        runner,
        catalogue: Catalogue::default(),
        pattern,
        offset,
        limit,
        details: AnalysisDetails::default(),
    };
    let verdict = classifier.verdict()?;
    let details = classifier.details;
    Ok(Analysis { verdict, details })
}

/// One analysis in progress.
struct Classifier<'a, 'b> {
    runner: &'a mut Runner<'b>,
    catalogue: Catalogue,
    pattern: &'a dyn Cells,
    offset: Cell,
    limit: u64,
    details: AnalysisDetails,
}

impl Classifier<'_, '_> {
    /// Raises the horizon until the pattern repeats, settles or grows, or a limit is reached.
    fn verdict(&mut self) -> Result<Verdict> {
        let (mut horizon, motion) = self.first_search()?;
        if let Some(motion) = motion {
            return self.periodic(motion);
        }
        let mut settling = Settling::new(self.runner.copy(self.pattern)?, self.limit);
        loop {
            let outcome = settling.run_until(self.runner, &mut self.catalogue, horizon)?;
            let generation = settling.generation();
            match outcome {
                SettlingOutcome::Settled(objects) => {
                    drop(settling);
                    return self.settled(&objects, generation);
                }
                SettlingOutcome::Grows(growth) => {
                    let (sources, debris) = (growth.sources, Census::of(&growth.debris));
                    return Ok(Verdict::Grows { sources, debris });
                }
                SettlingOutcome::Unsettled if horizon < self.limit => {}
                SettlingOutcome::Unsettled => return Ok(Verdict::Unknown { outgrown_at: None }),
                SettlingOutcome::Outgrown => {
                    let outgrown_at = Some(generation);
                    return Ok(Verdict::Unknown { outgrown_at });
                }
            }
            horizon = match horizon {
                ..Motion::MAX_PERIOD => self.limit.min(horizon * HORIZON_GROWTH),
                _ => self.limit,
            };
            if let Some(motion) = if_possible(find_period(self.runner, self.pattern, horizon))? {
                drop(settling);
                return self.periodic(motion);
            }
        }
    }

    /// Searches for a short period. Returns the longest period tried, and the motion if one was
    /// found.
    fn first_search(&mut self) -> Result<(u64, Option<Motion>)> {
        let is_large = self.pattern.population() >= MIN_POPULATION_FOR_LIGHT_CONES;
        if is_large && self.runner.space.rule.grid().is_none() {
            let horizon = light_cones::MAX_PERIOD.min(self.limit);
            let pattern = self.runner.copy(self.pattern)?;
            Ok((
                horizon,
                if_possible(find_short_period(self.runner, &pattern, horizon))?,
            ))
        } else {
            let horizon = FIRST_HORIZON.min(self.limit);
            Ok((
                horizon,
                if_possible(find_period(self.runner, self.pattern, horizon))?,
            ))
        }
    }

    /// The verdict on a pattern that consists only of `objects` from generation `end` on.
    #[inline(never)]
    fn settled(&mut self, objects: &[Object], end: u64) -> Result<Verdict> {
        let simulation = self.runner.copy(self.pattern)?;
        let lifespan = lifespan(self.runner, simulation, objects, end)?;
        let (mut period, mut moves_as_one) = (1, !objects.is_empty());
        for object in objects {
            period = common_period(period, object.period());
            moves_as_one &= object.velocity() == objects[0].velocity();
        }
        if lifespan > 0 || !moves_as_one {
            let earlier = if_possible(self.objects_earlier(objects, end - lifespan))?;
            self.details.objects = earlier.and_then(|objects| self.at_original_position(objects));
            let census = Census::of(objects);
            return Ok(Verdict::Settles { lifespan, census });
        }
        // The objects existed from the start and move together, so the whole pattern is periodic.
        // Its period is just longer than the horizon was.
        match if_possible(find_period(
            self.runner,
            self.pattern,
            period.min(self.limit),
        ))? {
            Some(motion) => self.periodic(motion),
            None => Ok(Verdict::Unknown { outgrown_at: None }),
        }
    }

    /// The verdict on a pattern that has the given `motion`.
    #[inline(never)]
    fn periodic(&mut self, motion: Motion) -> Result<Verdict> {
        let (mut apgcode, mut census) = (None, None);
        if species::is_describable(self.pattern.population(), motion.period)
            && let Some(cells) = if_possible(self.runner.list(self.pattern))?
        {
            let runner = &mut *self.runner;
            apgcode = species::apgcode(runner, &cells, motion)?;
            let statistics = if_possible(Statistics::observe(runner, &cells, motion, self.offset))?;
            self.details.statistics = statistics.map(Box::new);
            let seen = if_possible(SeenNeighbourhoods::observe(
                runner,
                self.pattern,
                motion.period,
            ))?;
            let range = seen.and_then(|seen| seen.rule_range(runner.space.rule));
            self.details.rule_range = range.map(Box::new);
            if let Some(objects) = if_possible(self.objects_in(cells, motion.period))? {
                census = Some(Census::of(&objects));
                self.details.objects = self.at_original_position(objects);
            }
        }
        Ok(Verdict::Periodic {
            motion,
            apgcode,
            census,
        })
    }

    /// The objects in `cells`, which repeat after `period`.
    fn objects_in(&mut self, cells: Vec<Cell>, period: u64) -> Attempt<Vec<Object>> {
        let mut objects = Vec::new();
        // Groups this far apart cannot affect each other within a period, so each repeats by
        // itself.
        let groups = groups_within(self.runner.space, cells, RANGE * period);
        for (index, group) in groups.iter().enumerate() {
            self.runner.poll_at(index)?;
            (self.catalogue).identify(self.runner, group, period, &mut objects)?;
        }
        Ok(objects)
    }

    /// `objects` as they were `generations` earlier.
    fn objects_earlier(&mut self, objects: &[Object], generations: u64) -> Attempt<Vec<Object>> {
        let (mut phases, mut earlier) = (PhaseCache::default(), Vec::with_capacity(objects.len()));
        for (index, object) in objects.iter().enumerate() {
            self.runner.poll_at(index)?;
            let phase = phases.cells_after(self.runner, object, -i128::from(generations))?;
            let mut cells = Vec::with_capacity(phase.len());
            for cell in phase.flatten() {
                cells.push(cell);
            }
            (self.catalogue).identify(self.runner, &cells, object.period(), &mut earlier)?;
        }
        Ok(earlier)
    }

    /// Moves `objects` by the offset and sorts them in row order. Returns `None` if there are none,
    /// or if one would lie off the plane.
    fn at_original_position(&self, mut objects: Vec<Object>) -> Option<Vec<Object>> {
        let place = |(x, y): Cell| {
            x.checked_add(self.offset.0)
                .zip(y.checked_add(self.offset.1))
        };
        for object in &mut objects {
            place(object.bounds().max())?;
            object.origin = place(object.origin)?;
        }
        sort_by_key(&mut objects, |object| {
            row_order(object.cells().next().unwrap_or_default())
        });
        (!objects.is_empty()).then_some(objects)
    }
}
