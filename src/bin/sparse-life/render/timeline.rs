//! The generations at which a run stops to be looked at.
//!
//! A pattern that is looked at once a period seems to stand still. So the steps that the user
//! leaves open are chosen to share no factor with likely periods.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use sparse_life::{Rect, Simulation};

use crate::shared::failure::{Failure, Outcome};
use crate::shared::progress::Watcher;

const USUAL_FRAMES: u64 = 300;
const USUAL_INTERVALS: u64 = 2000;
/// A step that makes more frames or points than this is surely a slip.
const MOST_STEPS: u64 = 1_000_000;

/// A plot looks at this many generations in a row in each interval: more than the common periods
/// if the pattern is small, and those of ash if it is large.
const LONGEST_BURST: u128 = 64;
const SHORTEST_BURST: u128 = 4;
/// Between those, as many as hold this many cells in all, which take the tiles some milliseconds.
const CELLS_IN_A_BURST: u128 = 1 << 22;

/// Stops at 0, then after every `step`, and at `last`. All count from the start of the run.
#[derive(Clone, Copy)]
pub struct Timeline {
    step: u64,
    last: u64,
    /// Whether it also stops at the generations just after each step.
    has_bursts: bool,
}

impl Timeline {
    /// Refuses a `step` that is too short for `generations`.
    pub fn check(generations: u64, step: Option<u64>) -> Outcome {
        let least = generations.div_ceil(MOST_STEPS).max(1);
        if step.is_some_and(|step| step < least) {
            let reason = format!("--step must be at least {least} for {generations} generations");
            return Err(Failure::Usage(reason));
        }
        Ok(())
    }

    /// The points of a plot. Without a `step`, they show the range of each interval.
    pub fn of_plot(last: u64, step: Option<u64>) -> Timeline {
        let chosen = match last.div_ceil(USUAL_INTERVALS) {
            least if u128::from(least) <= SHORTEST_BURST => 1,
            least => unaliased_steps(least).next().unwrap_or(least),
        };
        Timeline {
            step: step.unwrap_or(chosen),
            last,
            has_bursts: step.is_none(),
        }
    }

    /// The frames of an animation. They leave out the end, so that one period loops smoothly.
    pub fn of_frames(
        end: u64,
        step: Option<u64>,
        simulation: &mut Simulation,
    ) -> Outcome<Timeline> {
        let step = match (step, end.div_ceil(USUAL_FRAMES)) {
            (Some(step), _) => step,
            (None, 0 | 1) => 1,
            (None, least) => step_that_moves(least, simulation)?,
        };
        Ok(Timeline {
            step,
            last: end.saturating_sub(1) / step * step,
            has_bursts: false,
        })
    }

    /// Runs to the last stop under a progress bar, and calls `visit` at each.
    pub fn follow(
        self,
        simulation: &mut Simulation,
        mut visit: impl FnMut(&Simulation) -> Outcome,
    ) -> Outcome {
        let mut watcher = Watcher::start("generations");
        let (mut done, mut burst) = (0, 1);
        visit(simulation)?;
        while done < self.last {
            let into_step = done % self.step;
            if self.has_bursts && into_step == 0 {
                let affordable = CELLS_IN_A_BURST / simulation.population().max(1);
                burst = affordable.clamp(SHORTEST_BURST, LONGEST_BURST) as u64;
            }
            let stride = if into_step + 1 < burst {
                1
            } else {
                self.step - into_step
            };
            let stride = stride.min(self.last - done);
            simulation.advance_with(stride, |progress| {
                watcher.update(done + progress.done(), self.last)
            })?;
            done += stride;
            visit(simulation)?;
        }
        Ok(())
    }

    /// The rectangle around the live cells of every stop.
    pub fn bounds(self, simulation: &mut Simulation) -> Outcome<Option<Rect>> {
        let mut bounds = None;
        look_ahead(simulation, |simulation| {
            self.follow(simulation, |simulation| {
                bounds = (bounds.into_iter().chain(simulation.bounds())).reduce(Rect::union);
                Ok(())
            })
        })?;
        Ok(bounds)
    }
}

/// Lets `look` run the simulation on, and then puts that back.
fn look_ahead<T>(
    simulation: &mut Simulation,
    look: impl FnOnce(&mut Simulation) -> Outcome<T>,
) -> Outcome<T> {
    let before = simulation.snapshot();
    let seen = look(simulation)?;
    simulation.restore(&before);
    Ok(seen)
}

/// From `least` up, the steps that no smaller number from 2 to 49 divides. Nearly all ash has the periods 2, 3
/// and 15, so they start at 7.
fn unaliased_steps(least: u64) -> impl Iterator<Item = u64> {
    (least.max(7)..).filter(|&step| (2..step.min(50)).all(|factor| step % factor != 0))
}

/// The first unaliased step, or the second if the first is a period of this very pattern.
fn step_that_moves(least: u64, simulation: &mut Simulation) -> Outcome<u64> {
    let mut steps = unaliased_steps(least);
    let [first, second] = [(); 2].map(|()| steps.next().unwrap_or(least));
    let before = appearance(simulation);
    let after = look_ahead(simulation, |simulation| {
        simulation.advance(first)?;
        Ok(appearance(simulation))
    })?;
    Ok(if before == after { second } else { first })
}

/// A summary that tells most patterns apart, and that is cheap however many cells there are.
fn appearance(simulation: &Simulation) -> (u128, Option<Rect>, Option<u64>) {
    const MOST_HASHED_CELLS: u128 = 1 << 16;
    let (population, hasher) = (
        simulation.population(),
        BuildHasherDefault::<DefaultHasher>::new(),
    );
    let cells = (population <= MOST_HASHED_CELLS)
        .then(|| hasher.hash_one(sparse_life::Board::from_iter(simulation.iter())));
    (population, simulation.bounds(), cells)
}
