//! An analysis from start to verdict.

use super::objects::ash::groups_within;
use super::objects::catalogue::Catalogue;
use super::objects::census::Census;
use super::objects::lifespan::lifespan;
use super::objects::object::{Object, Phases};
use super::objects::species;
use super::objects::zones::RANGE;
use super::period::light_cones::{self, short_recurrence};
use super::period::motion::{Motion, common_period};
use super::period::recurrence::recurrence;
use super::period::rule_range::Sightings;
use super::period::statistics::Statistics;
use super::runner::Runner;
use super::settling::{Outcome, Settling};
use super::verdict::{Analysis, Details, Verdict};
use crate::base::sort::{row_order, sort_by_key};
use crate::cells::Cells;
use crate::{Cell, Result};

/// Nearly all natural objects repeat within this.
const FIRST_HORIZON: u64 = 64;
/// Each search for a period starts afresh, so all the earlier ones add a fifteenth to the last.
const HORIZON_GROWTH: u64 = 16;
/// From here on, a pattern is likely to be far larger than its cut-outs.
const LARGE_POPULATION: u128 = 1 << 18;

/// Says what `pattern` is, within `limit` generations. The caller's stands `offset` from it.
pub(super) fn judge(
    runner: &mut Runner,
    pattern: &dyn Cells,
    offset: Cell,
    limit: u64,
) -> Result<Analysis> {
    let mut case = Case {
        runner,
        catalogue: Catalogue::default(),
        pattern,
        offset,
        limit,
        details: Details::default(),
    };
    let verdict = case.verdict()?;
    let details = case.details;
    Ok(Analysis { verdict, details })
}

struct Case<'a, 'b> {
    runner: &'a mut Runner<'b>,
    catalogue: Catalogue,
    pattern: &'a dyn Cells,
    offset: Cell,
    limit: u64,
    details: Details,
}

impl Case<'_, '_> {
    /// Looks for a period and for an ending by turns, so that neither waits for the other's limit.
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
                Outcome::Settled(objects) => {
                    drop(settling);
                    return self.settled(&objects, generation);
                }
                Outcome::Grows(growth) => {
                    let (sources, debris) = (growth.sources, Census::of(&growth.debris));
                    return Ok(Verdict::Grows { sources, debris });
                }
                Outcome::Unsettled if horizon < self.limit => {}
                Outcome::Unsettled => return Ok(Verdict::Unknown { outgrown_at: None }),
                Outcome::Outgrown => {
                    let outgrown_at = Some(generation);
                    return Ok(Verdict::Unknown { outgrown_at });
                }
            }
            horizon = match horizon {
                ..Motion::LONGEST_PERIOD => self.limit.min(horizon * HORIZON_GROWTH),
                _ => self.limit,
            };
            if let Some(motion) = recurrence(self.runner, self.pattern, horizon)? {
                drop(settling);
                return self.periodic(motion);
            }
        }
    }

    /// The longest of the short periods that were looked for, and the motion if it is one of them.
    fn first_search(&mut self) -> Result<(u64, Option<Motion>)> {
        let is_large = self.pattern.population() >= LARGE_POPULATION;
        if is_large && self.runner.space.rule.grid().is_none() {
            let horizon = light_cones::LONGEST_PERIOD.min(self.limit);
            let pattern = self.runner.copy(self.pattern)?;
            Ok((horizon, short_recurrence(self.runner, &pattern, horizon)?))
        } else {
            let horizon = FIRST_HORIZON.min(self.limit);
            Ok((horizon, recurrence(self.runner, self.pattern, horizon)?))
        }
    }

    /// The verdict on a pattern that is only `objects` from generation `end` on.
    fn settled(&mut self, objects: &[Object], end: u64) -> Result<Verdict> {
        let simulation = self.runner.copy(self.pattern)?;
        let lifespan = lifespan(self.runner, simulation, objects, end)?;
        let motions = || objects.iter().map(|object| object.species.motion);
        let moves_as_one = motions()
            .next()
            .is_some_and(|first| motions().all(|motion| motion.velocity() == first.velocity()));
        if lifespan > 0 || !moves_as_one {
            let earlier = self.objects_earlier(objects, end - lifespan)?;
            self.details.objects = earlier.and_then(|objects| self.placed(objects));
            let census = Census::of(objects);
            return Ok(Verdict::Settles { lifespan, census });
        }
        // The parts showed their periods before the whole could show its own.
        let period = motions().map(|motion| motion.period).fold(1, common_period);
        match recurrence(self.runner, self.pattern, period.min(self.limit))? {
            Some(motion) => self.periodic(motion),
            None => Ok(Verdict::Unknown { outgrown_at: None }),
        }
    }

    /// The verdict on a pattern that has the given `motion`.
    fn periodic(&mut self, motion: Motion) -> Result<Verdict> {
        let (mut apgcode, mut census) = (None, None);
        if species::is_describable(self.pattern.population(), motion)
            && let Some(cells) = self.runner.list(self.pattern)?
        {
            let runner = &mut *self.runner;
            apgcode = species::apgcode(runner, &cells, motion)?;
            let statistics = Statistics::observe(runner, &cells, motion, self.offset)?;
            self.details.statistics = statistics.map(Box::new);
            let sightings = Sightings::observe(runner, self.pattern, motion.period)?;
            let range = sightings.and_then(|sightings| sightings.rule_range(runner.space.rule));
            self.details.rule_range = range.map(Box::new);
            if let Some(objects) = self.objects_in(cells, motion.period)? {
                census = Some(Census::of(&objects));
                self.details.objects = self.placed(objects);
            }
        }
        Ok(Verdict::Periodic {
            motion,
            apgcode,
            census,
        })
    }

    /// The objects in `cells`, which repeat in `period`.
    fn objects_in(&mut self, cells: Vec<Cell>, period: u64) -> Result<Option<Vec<Object>>> {
        let mut objects = Vec::new();
        // No signal crosses such a gap within a period, so each group repeats by itself.
        let groups = groups_within(self.runner.space, cells, RANGE * period);
        for (index, group) in groups.iter().enumerate() {
            self.runner.poll_at(index)?;
            if !(self.catalogue).identify(self.runner, group, period, &mut objects)? {
                return Ok(None);
            }
        }
        Ok(Some(objects))
    }

    /// `objects` as they were so many `generations` ago.
    fn objects_earlier(
        &mut self,
        objects: &[Object],
        generations: u64,
    ) -> Result<Option<Vec<Object>>> {
        let (mut phases, mut earlier) = (Phases::default(), Vec::with_capacity(objects.len()));
        for (index, object) in objects.iter().enumerate() {
            self.runner.poll_at(index)?;
            let cells = phases.cells_after(self.runner, object, -i128::from(generations))?;
            let cells = Vec::from_iter(cells.flatten());
            if !(self.catalogue).identify(self.runner, &cells, object.period(), &mut earlier)? {
                return Ok(None);
            }
        }
        Ok(Some(earlier))
    }

    /// `objects` where the caller's pattern has them, if there are any and all fit on the plane.
    fn placed(&self, mut objects: Vec<Object>) -> Option<Vec<Object>> {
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
