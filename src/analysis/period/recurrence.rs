//! Whether a pattern ever comes back to its own shape, by baby steps and giant steps.
//!
//! If the period ends within some giant step, then the end of that step repeats one of the
//! generations of the very first one. So those are taken one by one and remembered, and after that
//! only a giant step that ends in a familiar outline is gone through again in baby steps.

use std::cell::OnceCell;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::motion::Motion;
use crate::analysis::runner::Runner;
use crate::base::geometry::order_free_hash;
use crate::cells::Cells;
use crate::{Cell, FxHashMap, FxHashSet, Rect, Result, Simulation};

/// Nearly all natural objects repeat within this, and so need no giant step.
const SHORTEST_GIANT_STEP: u64 = 64;
/// Hashing or looking up this many cells takes about as long as a few small steps.
const MOST_SAMPLED_CELLS: usize = 1024;
/// Up to this many cells are compared one by one, in about a second, which takes no memory and can
/// be stopped. More are compared as trees.
const MOST_COMPARED_CELLS: u128 = 1 << 24;

/// The least period of `pattern`, if it has one up to `max_period`.
pub(crate) fn recurrence(
    runner: &mut Runner,
    pattern: &dyn Cells,
    max_period: u64,
) -> Result<Option<Motion>> {
    let max_period = max_period.min(Motion::LONGEST_PERIOD);
    let giant_step = (max_period.isqrt().next_power_of_two()).max(SHORTEST_GIANT_STEP);
    let Some(mut original) = Original::new(runner, pattern) else {
        return Ok(None);
    };
    let is_hopeless = |runner: &Runner, later: &Phase| {
        !(1..=runner.max_population.into()).contains(&later.population)
    };

    let mut baby = runner.copy(pattern)?;
    let mut early = Outlines::default();
    for generation in 0..=giant_step.min(max_period) {
        runner.advance_to(&mut baby, generation)?;
        let phase = Phase::of(&baby);
        if generation > 0 {
            if is_hopeless(runner, &phase) {
                return Ok(None);
            }
            if let Some(motion) = original.motion_to(runner, &phase)? {
                return Ok(Some(motion));
            }
        }
        if generation < giant_step && max_period > giant_step {
            early.insert(&phase);
        }
    }

    if max_period <= giant_step {
        return Ok(None);
    }
    let mut giant = baby.clone();
    for start in (giant_step..max_period).step_by(giant_step as usize) {
        let end = max_period.min(start + giant_step);
        runner.advance_to(&mut giant, end)?;
        let phase = Phase::of(&giant);
        if is_hopeless(runner, &phase) {
            return Ok(None);
        }
        if early.may_include(&phase) {
            for generation in start + 1..=end {
                runner.advance_to(&mut baby, generation)?;
                if let Some(motion) = original.motion_to(runner, &Phase::of(&baby))? {
                    return Ok(Some(motion));
                }
            }
        }
    }
    Ok(None)
}

/// A cell that is alive in only one of `pattern` and `later`, moved back by `(dx, dy)`.
pub(crate) fn first_difference(
    runner: &mut Runner,
    pattern: &dyn Cells,
    later: &Simulation,
    (dx, dy): (i64, i64),
) -> Result<Option<Cell>> {
    let population = pattern.population();
    if population > MOST_COMPARED_CELLS || population != later.population() {
        let difference = later.translated((-dx, -dy))? ^ runner.copy(pattern)?;
        return Ok(difference.iter().next());
    }
    for (index, (x, y)) in pattern.cells_in(Rect::PLANE).enumerate() {
        runner.poll_at(index)?;
        let moved = x.checked_add(dx).zip(y.checked_add(dy));
        if !moved.is_some_and(|cell| later.contains(cell)) {
            return Ok(Some((x, y)));
        }
    }
    Ok(None)
}

/// One generation, which is measured only once, since that can take longer than a step.
struct Phase<'a> {
    simulation: &'a Simulation,
    population: u128,
    bounds: OnceCell<Option<Rect>>,
}

impl Phase<'_> {
    fn of(simulation: &Simulation) -> Phase<'_> {
        Phase {
            simulation,
            population: simulation.population(),
            bounds: OnceCell::new(),
        }
    }

    fn bounds(&self) -> Option<Rect> {
        *self.bounds.get_or_init(|| self.simulation.bounds())
    }
}

/// The [`outline`]s of some generations, by population, which is quicker still to compare.
#[derive(Default)]
struct Outlines(FxHashMap<u128, FxHashSet<u64>>);

impl Outlines {
    fn insert(&mut self, phase: &Phase) {
        let outlines = self.0.entry(phase.population).or_default();
        outlines.insert(outline(phase));
    }

    fn may_include(&self, phase: &Phase) -> bool {
        let outlines = self.0.get(&phase.population);
        outlines.is_some_and(|outlines| outlines.contains(&outline(phase)))
    }
}

/// A summary that equal shapes share, and that is cheap however many cells there are.
fn outline(phase: &Phase) -> u64 {
    let Some(bounds) = phase.bounds() else {
        return 0;
    };
    let Phase {
        simulation,
        population,
        ..
    } = *phase;
    let summary = FxBuildHasher.hash_one((population, bounds.width(), bounds.height()));
    if population > MOST_SAMPLED_CELLS as u128 {
        return summary;
    }
    let (left, top) = bounds.min();
    let offset = |(x, y): Cell| (x.wrapping_sub(left), y.wrapping_sub(top));
    summary.wrapping_add(order_free_hash(simulation.iter().map(offset)))
}

/// Generation 0.
struct Original<'a> {
    pattern: &'a dyn Cells,
    population: u128,
    extent: Rect,
    /// Cells and whether they are alive. One that has told two generations apart comes first, since
    /// it is likely to do so again.
    samples: Vec<(Cell, bool)>,
}

impl<'a> Original<'a> {
    fn new(runner: &Runner, pattern: &'a dyn Cells) -> Option<Original<'a>> {
        let samples = pattern.cells_in(Rect::PLANE).take(MOST_SAMPLED_CELLS);
        Some(Original {
            pattern,
            population: pattern.population(),
            extent: runner.space.flatten_rect(pattern.bounds()?),
            samples: samples.map(|cell| (cell, true)).collect(),
        })
    }

    /// The motion that leads to `later`, if that has exactly the same shape.
    fn motion_to(&mut self, runner: &mut Runner, later: &Phase) -> Result<Option<Motion>> {
        let Some((dx, dy)) = self.shift_to(runner, later) else {
            return Ok(None);
        };
        let later = later.simulation;
        let differs =
            |&((x, y), is_alive): &(Cell, _)| later.contains((x + dx, y + dy)) != is_alive;
        if let Some(index) = self.samples.iter().position(differs) {
            self.samples[..=index].rotate_right(1);
            return Ok(None);
        }
        if self.population > MOST_SAMPLED_CELLS as u128
            && let Some(cell) = first_difference(runner, self.pattern, later, (dx, dy))?
        {
            self.samples.insert(0, (cell, self.pattern.contains(cell)));
            return Ok(None);
        }
        Ok(Some(Motion {
            period: later.generation(),
            displacement: (dx, dy),
        }))
    }

    /// How far `later` has moved, if it has the same population and size.
    fn shift_to(&self, runner: &Runner, later: &Phase) -> Option<(i64, i64)> {
        if later.population != self.population {
            return None;
        }
        let (from, to) = (self.extent, runner.space.flatten_rect(later.bounds()?));
        ((from.width(), from.height()) == (to.width(), to.height()))
            .then(|| (to.min().0 - from.min().0, to.min().1 - from.min().1))
    }
}
