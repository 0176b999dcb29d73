//! Finds the period of a pattern, by the baby-step giant-step method.
//!
//! The first `giant_step` generations are taken one at a time, and a fingerprint of each is stored.
//! After that, the pattern advances by whole giant steps. If a period ends within one of them, the
//! pattern at the end of that step equals one of the stored generations. Only then is the step
//! repeated one generation at a time, comparing each with the original.

use std::cell::OnceCell;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::motion::Motion;
use crate::analysis::give_up::{Attempt, GiveUp, require};
use crate::analysis::runner::Runner;
use crate::base::geometry::moved;
use crate::base::hash::order_free_hash;
use crate::cells::Cells;
use crate::{Cell, FxHashSet, Rect, Result, Simulation};

/// Nearly all natural objects have a period of at most this, and so need no giant step.
const MIN_GIANT_STEP: u64 = 64;
/// The most cells that a fingerprint hashes or a quick comparison looks up. That takes about as
/// long as a few generations of a small pattern.
const MAX_SAMPLED_CELLS: usize = 1024;
/// Patterns up to this population are compared cell by cell, which takes at most about a second,
/// needs no memory and can be cancelled. Larger ones are compared as trees.
const MAX_COMPARED_CELLS: u128 = 1 << 24;

/// The least period of `pattern` and its displacement, if that period is at most `max_period`.
pub(crate) fn find_period(
    runner: &mut Runner,
    pattern: &dyn Cells,
    max_period: u64,
) -> Attempt<Motion> {
    let max_period = max_period.min(Motion::MAX_PERIOD);
    let giant_step = (max_period.isqrt().next_power_of_two()).max(MIN_GIANT_STEP);
    let mut original = Original::new(runner, pattern).ok_or(GiveUp::Unproven)?;
    let allowed_populations = 1..=runner.max_population.into();

    let mut baby = runner.copy(pattern)?;
    let mut early = Fingerprints::default();
    for generation in 0..=giant_step.min(max_period) {
        runner.advance_to(&mut baby, generation)?;
        let phase = Phase::of(&baby);
        if generation > 0 {
            require(allowed_populations.contains(&phase.population))?;
            if let Some(motion) = original.motion_to(runner, &phase)? {
                return Ok(motion);
            }
        }
        if generation < giant_step && max_period > giant_step {
            early.insert(&phase);
        }
    }

    require(max_period > giant_step)?;
    let mut giant = baby.clone();
    for start in (giant_step..max_period).step_by(giant_step as usize) {
        let end = max_period.min(start + giant_step);
        runner.advance_to(&mut giant, end)?;
        let phase = Phase::of(&giant);
        require(allowed_populations.contains(&phase.population))?;
        if early.may_include(&phase) {
            for generation in start + 1..=end {
                runner.advance_to(&mut baby, generation)?;
                if let Some(motion) = original.motion_to(runner, &Phase::of(&baby))? {
                    return Ok(motion);
                }
            }
        }
    }
    Err(GiveUp::Unproven)
}

/// Like [`find_period`], for a list of cells.
pub(crate) fn find_period_of_list(
    runner: &mut Runner,
    cells: &[Cell],
    max_period: u64,
) -> Attempt<Motion> {
    let pattern = runner.start_large(cells)?;
    find_period(runner, pattern.cells(), max_period)
}

/// Compares `pattern` with `later` moved back by `(dx, dy)`, and returns a cell at which they
/// differ.
pub(crate) fn first_difference(
    runner: &mut Runner,
    pattern: &dyn Cells,
    later: &Simulation,
    (dx, dy): (i64, i64),
) -> Result<Option<Cell>> {
    let population = pattern.population();
    if population > MAX_COMPARED_CELLS || population != later.population() {
        let difference = later.translated((-dx, -dy))? ^ runner.copy(pattern)?;
        return Ok(difference.iter().next());
    }
    for (index, (x, y)) in pattern.cells_in(Rect::PLANE).enumerate() {
        runner.poll_at(index)?;
        if !moved((x, y), (dx, dy)).is_some_and(|cell| later.contains(cell)) {
            return Ok(Some((x, y)));
        }
    }
    Ok(None)
}

/// One generation of the pattern. Its population and bounds are cached, since finding them can take
/// longer than a step.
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

/// The [`fingerprint`]s of the first generations.
#[derive(Default)]
struct Fingerprints {
    /// The populations are checked first, since they cost nothing to find.
    populations: FxHashSet<(i64, i64)>,
    hashes: FxHashSet<(i64, i64)>,
}

impl Fingerprints {
    fn insert(&mut self, phase: &Phase) {
        self.populations.insert(halves(phase.population));
        self.hashes.insert(halves(fingerprint(phase).into()));
    }

    fn may_include(&self, phase: &Phase) -> bool {
        self.populations.contains(&halves(phase.population))
            && self.hashes.contains(&halves(fingerprint(phase).into()))
    }
}

/// `number` as a pair, so that a set of numbers shares its code with the sets of cells.
fn halves(number: u128) -> (i64, i64) {
    ((number >> 64) as i64, number as i64)
}

/// A hash that is the same for a shape at any position. For a large pattern it covers only the
/// population and the size, to stay cheap.
#[inline(never)]
fn fingerprint(phase: &Phase) -> u64 {
    let Some(bounds) = phase.bounds() else {
        return 0;
    };
    let Phase {
        simulation,
        population,
        ..
    } = *phase;
    let summary = FxBuildHasher.hash_one((population, bounds.width(), bounds.height()));
    if population > MAX_SAMPLED_CELLS as u128 {
        return summary;
    }
    let (left, top) = bounds.min();
    let offset = |(x, y): Cell| (x.wrapping_sub(left), y.wrapping_sub(top));
    summary.wrapping_add(order_free_hash(simulation.iter().map(offset)))
}

/// The pattern at generation 0, with which later generations are compared.
struct Original<'a> {
    pattern: &'a dyn Cells,
    population: u128,
    extent: Rect,
    /// Cells to compare first, each with whether it is alive. A cell that reveals a difference
    /// moves to the front, since it is likely to do so again.
    samples: Vec<(Cell, bool)>,
}

impl<'a> Original<'a> {
    fn new(runner: &Runner, pattern: &'a dyn Cells) -> Option<Original<'a>> {
        let population = pattern.population();
        let mut samples = Vec::with_capacity(population.min(MAX_SAMPLED_CELLS as u128) as usize);
        for cell in pattern.cells_in(Rect::PLANE).take(MAX_SAMPLED_CELLS) {
            samples.push((cell, true));
        }
        Some(Original {
            pattern,
            population,
            extent: runner.space.flatten_rect(pattern.bounds()?),
            samples,
        })
    }

    /// The motion from generation 0 to `later`, if `later` has exactly the same shape.
    #[inline(never)]
    fn motion_to(&mut self, runner: &mut Runner, later: &Phase) -> Result<Option<Motion>> {
        Ok(match self.shift_to(runner, later) {
            Some(displacement) if self.equals(runner, later.simulation, displacement)? => {
                Some(Motion {
                    period: later.simulation.generation(),
                    displacement,
                })
            }
            _ => None,
        })
    }

    /// Whether `later`, which has the same population, is the original moved by `(dx, dy)`.
    fn equals(
        &mut self,
        runner: &mut Runner,
        later: &Simulation,
        (dx, dy): (i64, i64),
    ) -> Result<bool> {
        let differs =
            |&((x, y), is_alive): &(Cell, _)| later.contains((x + dx, y + dy)) != is_alive;
        if let Some(index) = self.samples.iter().position(differs) {
            let differing = self.samples[index];
            self.samples.copy_within(..index, 1);
            self.samples[0] = differing;
            return Ok(false);
        }
        if self.population > MAX_SAMPLED_CELLS as u128
            && let Some(cell) = first_difference(runner, self.pattern, later, (dx, dy))?
        {
            self.samples.insert(0, (cell, self.pattern.contains(cell)));
            return Ok(false);
        }
        Ok(true)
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
