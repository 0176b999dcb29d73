//! When to sample the tiles' windows, and how many.
//!
//! Sampling takes a small share of the tiles' work. The share is larger early in a long run, where
//! a decision is worth the most. The constants keep the total at about 2% of the instructions on
//! methuselahs and soups that are run until they settle.

use super::model::{Model, WINDOW_GENERATIONS};

/// The share of the work that goes into sampling, late in a run and at the most.
const MIN_SHARE: f64 = 0.007;
const MAX_SHARE: f64 = 0.12;
/// The most work still to come, about 10 ms, that pays for sampling in advance.
const MAX_BORROWED_WORK: f64 = 300_000.0;
/// In a very long run, this share of the work to come pays in advance too, but no more than this
/// many times the past work. That finds large machines sooner, and costs chaos about 5% at most.
const LONG_RUN_SHARE: f64 = 1.0 / 64.0;
const MAX_LONG_RUN_RATIO: f64 = 6.0;
/// A run with less work to come, about 1.5 ms, has too little to gain and is not sampled.
const MIN_REMAINING_WORK: f64 = 40_000.0;
/// The work of hashing and recording one window, with the sample's own overhead.
const WORK_PER_WINDOW: f64 = 2.5;
/// The least work to spend on one sample. It is several times that of stopping the tiles for it.
const MIN_SAMPLE_WORK: f64 = 40.0;

/// One sample to take.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub windows: usize,
    /// Random bits that pick the windows.
    pub seed: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Schedule {
    /// The age at which the next sample is due.
    due: u64,
    /// The tiles' past work at the last sample, or `None` before the first.
    sampled_work: Option<f64>,
    /// The state of a linear congruential generator.
    random: u64,
}

impl Schedule {
    /// The generations until the next sample: at least one.
    pub fn until_due(&mut self, age: u64) -> u64 {
        if self.due <= age {
            self.due = (age | (WINDOW_GENERATIONS - 1)).saturating_add(1);
        }
        self.due - age
    }

    /// The sample to take now, if any. When one is due, this schedules the next.
    pub fn next_sample(&mut self, model: &Model) -> Option<Sample> {
        if model.age < self.due {
            return None;
        }
        // The first pass steps even the still lifes, so the first stride overstates the rate.
        let work = model.past - self.sampled_work.replace(model.past)?;
        let to_come = model.rate * model.remaining();
        let is_worthwhile = to_come >= MIN_REMAINING_WORK;
        let borrowed = (to_come / 2.0).min(MAX_BORROWED_WORK)
            + (LONG_RUN_SHARE * to_come).min(MAX_LONG_RUN_RATIO * model.past);
        let share = (MIN_SHARE * (1.0 + borrowed / (model.past + 1.0))).min(MAX_SHARE);
        // Stopping a large pattern cuts a burst short, which costs up to a generation's work.
        let work_between = match is_worthwhile {
            true => (MIN_SAMPLE_WORK + model.rate) / share,
            false => MIN_REMAINING_WORK,
        };

        // Regular intervals would see only some phases of a periodic pattern.
        self.random =
            (self.random.wrapping_mul(6_364_136_223_846_793_005)).wrapping_add(1 << 31 | 1);
        let seed = (self.random >> 32) as u32;
        let jitter = 0.5 + f64::from(seed) / f64::from(u32::MAX);
        let interval = ((work_between / model.rate).min(model.age as f64) * jitter) as u64;
        self.due =
            (model.age.saturating_add(interval) | (WINDOW_GENERATIONS - 1)).saturating_add(1);

        let windows = (share * work / WORK_PER_WINDOW) as usize;
        is_worthwhile.then_some(Sample { windows, seed })
    }
}
