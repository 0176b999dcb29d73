//! The analysis of one pattern, from start to verdict.
//!
//! 1. A short search for a period of the whole pattern recognises most objects.
//! 2. A small pattern then runs in the arena, where nearly all settle.
//! 3. Any other alternates between running in the general engines, to see whether it settles or
//!    grows, and searching for a longer period. Both stop at a *horizon*, a number of generations
//!    that is raised after each turn, so that a quick answer of either kind is found quickly.

use super::arena::{ArenaEnding, Checkpoints};
use super::details::Details;
use super::give_up::{Attempt, if_possible};
use super::growth::{Growth, locate_sources};
use super::objects::ash::groups_within;
use super::objects::census::Census;
use super::objects::lifespan::lifespan;
use super::objects::object::Object;
use super::objects::species;
use super::objects::zones::RANGE;
use super::period::light_cones::{self, find_short_period};
use super::period::motion::{Motion, common_period};
use super::period::recurrence::find_period;
use super::runner::Runner;
use super::settling::{Settling, SettlingOutcome};
use super::verdict::{Analysis, Verdict};
use super::workspace::{Given, Workspace};
use crate::format::apgcode::Apgcode;
use crate::{Result, Simulation};

/// The first horizon. Nearly all natural objects have a period of at most this.
const FIRST_HORIZON: u64 = 64;
/// The factor by which the horizon grows. Each search for a period starts from generation 0, so
/// with this factor all earlier searches together add only a fifteenth to the cost of the last.
const HORIZON_GROWTH: u64 = 16;

/// One analysis in progress.
pub(super) struct Judge<'a, 'b> {
    pub runner: &'a mut Runner<'b>,
    pub workspace: &'a mut Workspace,
    pub pattern: &'a Given<'a>,
    /// The longest period or lifespan to look for.
    pub limit: u64,
}

impl Judge<'_, '_> {
    /// The objects that the pattern settles into, if it is proven to.
    pub fn census(&mut self) -> Result<Option<Census>> {
        let objects = match (self.workspace).settle(self.runner, self.pattern, self.limit)? {
            SettlingOutcome::Settled(objects) => Some(objects),
            // The period of a whole pattern may be longer than any that is looked for in ash.
            SettlingOutcome::Unsettled if self.limit > FIRST_HORIZON => {
                match self.period_up_to(self.limit)? {
                    Some(motion) if self.is_describable(motion) => {
                        if_possible(self.objects(motion))?
                    }
                    _ => None,
                }
            }
            _ => None,
        };
        Ok(objects.as_deref().map(Census::of))
    }

    /// The verdict on the pattern.
    pub fn analysis(&mut self) -> Result<Analysis> {
        let (horizon, motion) = self.first_search()?;
        if let Some(motion) = motion {
            return self.periodic(motion);
        }
        let (pattern, mut checkpoints) = (self.pattern, Checkpoints::default());
        let ending = (self.workspace).run_in_arena(
            self.runner,
            pattern,
            self.limit,
            Some(&mut checkpoints),
        )?;
        if let Some(ArenaEnding::Settled {
            objects,
            generation,
        }) = ending
        {
            let head_start = checkpoints.before_last_change(self.runner)?;
            return self.settled(objects, generation, head_start);
        }
        // Start again instead of going on from the arena's cells. The schedule needs the early
        // populations, and growth is the cheaper to prove the less a source has emitted.
        drop((ending, checkpoints));
        self.in_general_engines(horizon)
    }

    /// Raises the horizon until the pattern repeats, settles or grows, or a limit is reached.
    fn in_general_engines(&mut self, mut horizon: u64) -> Result<Analysis> {
        let simulation = self.runner.copy(self.pattern.cells)?;
        let mut settling = Settling::new(simulation, self.limit, u128::MAX);
        loop {
            let outcome =
                settling.run_until(self.runner, &mut self.workspace.catalogue, horizon)?;
            let generation = settling.generation();
            match outcome {
                SettlingOutcome::Settled(objects) => {
                    drop(settling);
                    return self.settled(objects, generation, None);
                }
                SettlingOutcome::Grows(growth) => {
                    drop(settling);
                    return self.growing(growth, generation);
                }
                SettlingOutcome::Unsettled if horizon < self.limit => {}
                SettlingOutcome::Unsettled => return Ok(Analysis::unknown(None)),
                SettlingOutcome::Outgrown => return Ok(Analysis::unknown(Some(generation))),
            }
            horizon = match horizon {
                ..Motion::MAX_PERIOD => self.limit.min(horizon * HORIZON_GROWTH),
                _ => self.limit,
            };
            if let Some(motion) = self.period_up_to(horizon)? {
                drop(settling);
                return self.periodic(motion);
            }
        }
    }

    /// Searches for a short period. Returns the longest period tried, and the motion if one was
    /// found.
    fn first_search(&mut self) -> Result<(u64, Option<Motion>)> {
        let horizon = match light_cones::is_large(self.runner, self.pattern.cells) {
            true => light_cones::MAX_PERIOD.min(self.limit),
            false => FIRST_HORIZON.min(self.limit),
        };
        Ok((horizon, self.period_up_to(horizon)?))
    }

    fn period_up_to(&mut self, max_period: u64) -> Result<Option<Motion>> {
        let (runner, cells) = (&mut *self.runner, self.pattern.cells);
        if light_cones::is_faster(runner, cells, max_period) {
            let pattern = runner.copy(cells)?;
            return if_possible(find_short_period(runner, &pattern, max_period));
        }
        if_possible(find_period(runner, cells, max_period))
    }

    /// The verdict on a pattern that consists only of `objects` from generation `end` on.
    /// `head_start` is the pattern at a generation in which it has probably not settled yet.
    #[inline(never)]
    fn settled(
        &mut self,
        objects: Vec<Object>,
        end: u64,
        head_start: Option<Simulation>,
    ) -> Result<Analysis> {
        let lifespan = lifespan(self.runner, self.pattern.cells, head_start, &objects, end)?;
        let moves_as_one =
            |first: &Object| (objects.iter()).all(|object| object.velocity() == first.velocity());
        if lifespan > 0 || !objects.first().is_some_and(moves_as_one) {
            let census = Census::of(&objects);
            let details =
                Details::of_ash(self.runner, objects, end - lifespan, self.pattern.offset);
            return Ok(Analysis::new(
                Verdict::Settles { lifespan, census },
                Some(details),
            ));
        }
        // The objects existed from the start and move together, so the whole pattern is periodic.
        // Its period is just longer than the horizon was.
        let period = (objects.iter()).fold(1, |all, object| common_period(all, object.period()));
        drop(objects);
        match self.period_up_to(period.min(self.limit))? {
            Some(motion) => self.periodic(motion),
            None => Ok(Analysis::unknown(None)),
        }
    }

    /// The verdict on a pattern whose `growth` was proven by the attempt at `generation`.
    #[inline(never)]
    fn growing(&mut self, growth: Growth, generation: u64) -> Result<Analysis> {
        let Given { cells, offset, .. } = *self.pattern;
        let generation = generation.saturating_add(growth.delay);
        let sources = locate_sources(self.runner, cells, &growth.sources, generation, offset)?;
        let debris = Census::of(&growth.debris);
        let details = Details::of_debris(self.runner, growth.debris, generation, offset);
        Ok(Analysis::new(
            Verdict::Grows { sources, debris },
            Some(details),
        ))
    }

    /// The verdict on a pattern that has the given `motion`.
    #[inline(never)]
    fn periodic(&mut self, motion: Motion) -> Result<Analysis> {
        let (mut apgcode, mut objects) = (None, None);
        if self.is_describable(motion) {
            objects = if_possible(self.objects(motion))?;
            apgcode = match objects.as_deref() {
                Some([whole]) => whole.species.spelt_apgcode(),
                _ => if_possible(self.apgcode(motion))?.flatten(),
            };
        }
        let census = objects.as_deref().map(Census::of);
        let details = objects
            .map(|objects| Details::of_periodic(self.runner, objects, motion, self.pattern.offset));
        Ok(Analysis::new(
            Verdict::Periodic {
                motion,
                apgcode,
                census,
            },
            details,
        ))
    }

    fn is_describable(&self, motion: Motion) -> bool {
        species::is_describable(self.pattern.cells.population(), motion.period)
    }

    /// The apgcode of a whole pattern that has the given `motion`.
    fn apgcode(&mut self, motion: Motion) -> Attempt<Option<Apgcode>> {
        let cells = self.runner.list(self.pattern.cells)?;
        Ok(species::apgcode(self.runner, &cells, motion)?)
    }

    /// The objects of a pattern that has the given `motion`.
    fn objects(&mut self, motion: Motion) -> Attempt<Vec<Object>> {
        let (runner, catalogue) = (&mut *self.runner, &mut self.workspace.catalogue);
        let (cells, mut objects) = (runner.list(self.pattern.cells)?, Vec::new());
        // Groups this far apart cannot affect each other within a period, so each repeats by
        // itself.
        let groups = groups_within(runner.space, cells, RANGE * motion.period);
        if let [whole] = &groups[..] {
            catalogue.identify_with_motion(runner, whole, motion, &mut objects)?;
        } else {
            for (index, group) in groups.iter().enumerate() {
                runner.poll_at(index)?;
                catalogue.identify(runner, group, motion.period, &mut objects)?;
            }
        }
        Ok(objects)
    }
}
