//! The generations at which a run stops to be looked at.

use sparse_life::Simulation;

use crate::shared::failure::{Failure, Outcome};
use crate::shared::progress::Watcher;

/// Frames and points are kept in memory until the file is written.
const MOST_STEPS: u64 = 1_000_000;

/// Stops at `first`, then after every `step`, and at `last`. All count from the start of the run.
#[derive(Clone, Copy)]
pub struct Timeline {
    first: u64,
    step: u64,
    last: u64,
}

impl Timeline {
    pub fn only(generation: u64) -> Timeline {
        Timeline {
            first: generation,
            step: 1,
            last: generation,
        }
    }

    /// From 0 to `last`, by `step` or else in at most `usual_steps`.
    pub fn through(last: u64, step: Option<u64>, usual_steps: u64) -> Outcome<Timeline> {
        let step = step.unwrap_or(last.div_ceil(usual_steps).max(1));
        let least = last.div_ceil(MOST_STEPS).max(1);
        if step < least {
            let reason = format!("--step must be at least {least} for {last} generations");
            return Err(Failure::Usage(reason));
        }
        let first = 0;
        Ok(Timeline { first, step, last })
    }

    /// Drops the last stop, unless it is the only one.
    pub fn without_end(self) -> Timeline {
        let last = self.last.saturating_sub(1) / self.step * self.step;
        Timeline { last, ..self }
    }

    /// Runs to the last stop under a progress bar, and calls `visit` at each.
    pub fn follow(
        self,
        mut simulation: Simulation,
        mut visit: impl FnMut(&Simulation) -> Outcome,
    ) -> Outcome<Simulation> {
        let mut watcher = Watcher::start("generations");
        let (mut done, mut stop) = (0, self.first);
        loop {
            simulation.advance_with(stop - done, |progress| {
                watcher.update(done + progress.done(), self.last)
            })?;
            if watcher.update(stop, self.last).is_break() {
                return Err(Failure::Interrupted);
            }
            visit(&simulation)?;
            if stop == self.last {
                return Ok(simulation);
            }
            (done, stop) = (stop, stop.saturating_add(self.step).min(self.last));
        }
    }
}
