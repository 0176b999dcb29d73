//! The generations that an animation or a plot samples.
//!
//! A pattern that is sampled once per period seems to stand still, which is aliasing. So without
//! `--step`, the step is chosen to share no factor with likely periods.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::ControlFlow;

use sparse_life::{Rect, Simulation};

use super::framing::Extent;
use crate::shared::count::counted;
use crate::shared::failure::{CliResult, Failure};
use crate::shared::pattern::AnyPattern;
use crate::shared::progress::Watcher;

const DEFAULT_MAX_FRAMES: u64 = 300;
const DEFAULT_MAX_INTERVALS: u64 = 2000;
/// A step that makes more frames or points than this is taken to be a mistake.
const MAX_STEPS: u64 = 1_000_000;

/// After each step, a plot samples a *series* of consecutive generations. The longest series covers
/// the common periods, and the shortest still covers periods 2 and 3, which most ash has.
const MAX_SERIES: u128 = 64;
const MIN_SERIES: u128 = 4;
/// Within those limits, a series's length times the population is about this number. The tiles step
/// that many cells in a few milliseconds.
const CELLS_PER_SERIES: u128 = 1 << 22;

/// Samples generation 0, every multiple of `step`, and `last`, counting from the start of the run.
#[derive(Clone, Copy)]
pub struct Timeline {
    step: u64,
    last: u64,
    /// Whether a series of generations is sampled after each step.
    has_series: bool,
}

impl Timeline {
    /// Refuses a `step` that is too short for `generations`.
    pub fn check(generations: u64, step: Option<u64>) -> CliResult {
        let min_step = generations.div_ceil(MAX_STEPS).max(1);
        if step.is_some_and(|step| step < min_step) {
            let generations = counted(generations, "generation");
            let reason = format!("--step must be at least {min_step} for {generations}");
            return Err(Failure::Usage(reason));
        }
        Ok(())
    }

    /// The points of a plot. Without a `step`, they show the range of each interval.
    pub fn of_plot(last: u64, step: Option<u64>) -> Timeline {
        let chosen = match last.div_ceil(DEFAULT_MAX_INTERVALS) {
            min_step if u128::from(min_step) <= MIN_SERIES => 1,
            min_step => unaliased_steps(min_step).next().unwrap_or(min_step),
        };
        Timeline {
            step: step.unwrap_or(chosen),
            last,
            has_series: step.is_none(),
        }
    }

    /// The frames of an animation. They leave out the end, so that one period loops smoothly.
    pub fn of_frames(end: u64, step: Option<u64>, pattern: &mut AnyPattern) -> CliResult<Timeline> {
        let step = match (step, end.div_ceil(DEFAULT_MAX_FRAMES)) {
            (Some(step), _) => step,
            (None, 0 | 1) => 1,
            (None, min_step) => step_that_moves(min_step, pattern)?,
        };
        Ok(Timeline {
            step,
            last: end.saturating_sub(1) / step * step,
            has_series: false,
        })
    }

    /// Runs to `last` with a progress bar, and calls `visit` at each sampled generation.
    pub fn follow(
        self,
        pattern: &mut AnyPattern,
        visit: &mut dyn FnMut(&AnyPattern) -> CliResult,
    ) -> CliResult {
        let mut watcher = Watcher::start("generations");
        let (mut done, mut series) = (0, 1);
        visit(pattern)?;
        while done < self.last {
            let into_step = done % self.step;
            if self.has_series && into_step == 0 {
                let affordable = CELLS_PER_SERIES / pattern.simulation().population().max(1);
                series = affordable.clamp(MIN_SERIES, MAX_SERIES) as u64;
            }
            let stride = if into_step + 1 < series {
                1
            } else {
                self.step - into_step
            };
            let stride = stride.min(self.last - done);
            pattern.advance_with(stride, &mut |progress| {
                watcher.update(done + progress.done(), self.last)
            })?;
            done += stride;
            visit(pattern)?;
        }
        Ok(())
    }

    /// The rectangle around the `extent` of every sampled generation.
    pub fn bounds(self, pattern: &mut AnyPattern, extent: Extent) -> CliResult<Option<Rect>> {
        let mut bounds = None;
        look_ahead(pattern, |pattern| {
            self.follow(pattern, &mut |pattern| {
                bounds = (bounds.into_iter().chain(extent(pattern))).reduce(Rect::union);
                Ok(())
            })
        })?;
        Ok(bounds)
    }
}

/// Calls `look`, which may advance the pattern, and then restores the pattern.
fn look_ahead<T>(
    pattern: &mut AnyPattern,
    look: impl FnOnce(&mut AnyPattern) -> CliResult<T>,
) -> CliResult<T> {
    let before = pattern.snapshot();
    let seen = look(pattern)?;
    pattern.restore(&before);
    Ok(seen)
}

/// The steps of at least `min_step` that have no proper factor below 50. They start at 7, because
/// 2, 3 and 5 divide the periods of nearly all ash.
fn unaliased_steps(min_step: u64) -> impl Iterator<Item = u64> {
    (min_step.max(7)..).filter(|&step| (2..step.min(50)).all(|factor| step % factor != 0))
}

/// The first unaliased step, or the second if the first is a period of this pattern.
fn step_that_moves(min_step: u64, pattern: &mut AnyPattern) -> CliResult<u64> {
    let mut steps = unaliased_steps(min_step);
    let [first, second] = [(); 2].map(|()| steps.next().unwrap_or(min_step));
    let before = fingerprint(pattern.simulation());
    let after = look_ahead(pattern, |pattern| {
        pattern.advance_with(first, &mut |_| ControlFlow::Continue(()))?;
        Ok(fingerprint(pattern.simulation()))
    })?;
    Ok(if before == after { second } else { first })
}

/// A fingerprint that tells most patterns apart. The cells are hashed only if there are few.
fn fingerprint(simulation: &Simulation) -> (u128, Option<Rect>, Option<u64>) {
    const MAX_HASHED_CELLS: u128 = 1 << 16;
    let (population, hasher) = (
        simulation.population(),
        BuildHasherDefault::<DefaultHasher>::new(),
    );
    let cells = (population <= MAX_HASHED_CELLS)
        .then(|| hasher.hash_one(sparse_life::Board::from_iter(simulation.iter())));
    (population, simulation.bounds(), cells)
}
