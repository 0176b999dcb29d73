//! The parts of an analysis that are worked out only when they are first asked for: the objects in
//! their places, the statistics and the range of rules.

use std::sync::OnceLock;

use super::give_up::{Attempt, GiveUp, require};
use super::objects::catalogue::Catalogue;
use super::objects::object::{Object, PhaseCache};
use super::period::motion::Motion;
use super::period::rule_range::{RuleRange, SeenNeighbourhoods};
use super::period::statistics::Statistics;
use super::runner::Runner;
use super::space::Space;
use crate::base::budget::Budget;
use crate::base::geometry::moved;
use crate::base::sort::{row_order, sort_by_key};
use crate::{Cell, Limits, Rule};

/// What an analysis found, in the form that its details are worked out from.
#[derive(Debug)]
pub(super) struct Details {
    rule: Rule,
    /// The memory cap of the analysis, which holds for its details too.
    memory: usize,
    found: Vec<Object>,
    /// How many generations before they were found the objects are to be shown.
    rewind: u64,
    /// What must be added to a position in `found` to get the caller's.
    offset: Cell,
    /// The motion of the whole pattern, if it is periodic.
    motion: Option<Motion>,
    /// The generation of the proof, if the pattern grows for ever.
    pub proven_at: Option<u64>,
    objects: OnceLock<Option<Vec<Object>>>,
    statistics: OnceLock<Option<Box<Statistics>>>,
    rule_range: OnceLock<Option<Box<RuleRange>>>,
}

impl Details {
    /// The details of a pattern that had settled `rewind` generations before the objects were `found`.
    pub fn of_ash(runner: &Runner, found: Vec<Object>, rewind: u64, offset: Cell) -> Details {
        Details {
            rule: runner.space.rule,
            memory: runner.budget.memory,
            found,
            rewind,
            offset,
            motion: None,
            proven_at: None,
            objects: OnceLock::new(),
            statistics: OnceLock::new(),
            rule_range: OnceLock::new(),
        }
    }

    /// The details of a pattern that consists of the objects `found`, and repeats with `motion`.
    pub fn of_periodic(
        runner: &Runner,
        found: Vec<Object>,
        motion: Motion,
        offset: Cell,
    ) -> Details {
        Details {
            motion: Some(motion),
            ..Details::of_ash(runner, found, 0, offset)
        }
    }

    /// The details of a pattern whose growth was proven at `generation`, with the debris `found`.
    pub fn of_debris(
        runner: &Runner,
        found: Vec<Object>,
        generation: u64,
        offset: Cell,
    ) -> Details {
        Details {
            proven_at: Some(generation),
            ..Details::of_ash(runner, found, 0, offset)
        }
    }

    pub fn objects(&self) -> Option<&[Object]> {
        let find = || self.work_out(|details, runner| details.place(details.rewound(runner)?));
        self.objects.get_or_init(find).as_deref()
    }

    pub fn statistics(&self) -> Option<&Statistics> {
        let measure = || {
            self.work_out(|details, runner| {
                let (cells, motion) = details.periodic_cells()?;
                Statistics::observe(runner, &cells, motion, details.offset).map(Box::new)
            })
        };
        self.statistics.get_or_init(measure).as_deref()
    }

    pub fn rule_range(&self) -> Option<RuleRange> {
        let measure = || {
            self.work_out(|details, runner| {
                let (cells, motion) = details.periodic_cells()?;
                let simulation = runner.start_large(&cells)?;
                drop(cells);
                let seen = SeenNeighbourhoods::observe(runner, simulation, motion.period)?;
                let range = seen.rule_range(details.rule).ok_or(GiveUp::Unproven)?;
                Ok(Box::new(range))
            })
        };
        self.rule_range.get_or_init(measure).as_deref().copied()
    }

    /// The result of `work`, unless it does not apply or does not fit under the memory cap.
    fn work_out<T>(&self, work: fn(&Details, &mut Runner) -> Attempt<T>) -> Option<T> {
        let budget = Budget::new(Limits::default()).with_memory(self.memory);
        work(
            self,
            &mut Runner::new(&Space::new(self.rule), budget, u64::MAX),
        )
        .ok()
    }

    /// The cells and the motion of the whole pattern, if it is periodic.
    fn periodic_cells(&self) -> Attempt<(Vec<Cell>, Motion)> {
        let (motion, mut cells) = (self.motion.ok_or(GiveUp::Unproven)?, Vec::new());
        for object in &self.found {
            cells.extend(object.cells());
        }
        Ok((cells, motion))
    }

    /// The objects as they were [`rewind`](Self::rewind) generations before they were found.
    fn rewound(&self, runner: &mut Runner) -> Attempt<Vec<Object>> {
        if self.rewind == 0 {
            return Ok(self.found.clone());
        }
        let (mut catalogue, mut phases) = (Catalogue::default(), PhaseCache::default());
        let mut earlier = Vec::with_capacity(self.found.len());
        for object in &self.found {
            let phase = phases.cells_after(runner, object, -i128::from(self.rewind))?;
            let mut cells = Vec::with_capacity(phase.len());
            for cell in phase.flatten() {
                cells.push(cell);
            }
            catalogue.identify_with_motion(runner, &cells, object.species.motion, &mut earlier)?;
        }
        Ok(earlier)
    }

    /// Moves `objects` by the offset and sorts them in row order. Gives up if there are none, or if
    /// one would lie off the plane.
    fn place(&self, mut objects: Vec<Object>) -> Attempt<Vec<Object>> {
        let place = |cell| moved(cell, self.offset).ok_or(GiveUp::Unproven);
        require(!objects.is_empty())?;
        for object in &mut objects {
            place(object.bounds().max())?;
            object.origin = place(object.origin)?;
        }
        sort_by_key(&mut objects, |object| {
            row_order(object.cells().next().unwrap_or_default())
        });
        Ok(objects)
    }
}
