//! Shares soups out among threads.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::seeds::Seeds;
use super::settings::SearchSettings;
use super::tally::Tally;
use super::worker::Worker;
use crate::analysis::runner::Runner;
use crate::analysis::space::Space;
use crate::base::budget::{Budget, Watch};
use crate::{ErrorKind, Limits, Progress, Result, Threads};

/// The most seeds that a thread takes at a time: some milliseconds of work under Life, which is
/// hundreds of times as long as it then holds the lock.
const LARGEST_BATCH: u64 = 256;
/// No more threads are started than have this many bytes of the cap each.
const LEAST_SHARE: usize = 4 << 20;

/// Runs those of `seeds` that `tally` lacks, and adds each soup that is finished to it.
pub(super) fn run(
    settings: &SearchSettings,
    seeds: Range<u64>,
    threads: Threads,
    limits: Limits,
    tally: &mut Tally,
    watch: Watch,
) -> Result<()> {
    let pending = tally.seeds.missing_from(seeds.clone());
    let total = pending.len();
    let job = Job {
        settings,
        space: Space::new(settings.rule()),
        done: AtomicU64::new(0),
        shared: Mutex::new(Shared {
            pending,
            tally,
            oversized: None,
        }),
    };
    let mut watch = crate::base::budget::latched(|_| {
        let done = job.done.load(Relaxed);
        watch(Progress { done, total })
    });
    let budget = &mut Budget::new(limits).with_watch(&mut watch);
    let count = match total {
        0 | 1 => 1,
        _ => threads.count().min(budget.memory / LEAST_SHARE).max(1),
    };
    while let Err(error) = job.share(budget, count) {
        let seed = job.shared().oversized.take();
        let Some(seed) = seed.filter(|_| count > 1 && error.kind() == ErrorKind::OutOfMemory)
        else {
            return Err(error);
        };
        // Threads must change no result, so a soup that is too large for a share gets the whole cap.
        job.set_pending(seed..seed + 1);
        job.share(budget, 1)?;
        job.set_pending(seeds.clone());
    }
    // The watcher sees the end, but can no longer stop anything.
    _ = budget.poll();
    Ok(())
}

struct Job<'a> {
    settings: &'a SearchSettings,
    space: Space,
    /// How many soups are finished.
    done: AtomicU64,
    shared: Mutex<Shared<'a>>,
}

struct Shared<'a> {
    pending: Seeds,
    tally: &'a mut Tally,
    /// A seed whose soup ran out of memory.
    oversized: Option<u64>,
}

impl<'a> Job<'a> {
    fn shared(&self) -> MutexGuard<'_, Shared<'a>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn set_pending(&self, seeds: Range<u64>) {
        let mut shared = self.shared();
        shared.pending = shared.tally.seeds.missing_from(seeds);
    }

    /// Runs the pending soups on `count` threads.
    fn share(&self, budget: &mut Budget, count: usize) -> Result<()> {
        let work = |_, budget: &mut Budget| {
            budget.memory /= count;
            self.work(budget, count as u64)
        };
        budget.share(count, work).map(drop)
    }

    fn work(&self, budget: &mut Budget, threads: u64) -> Result<()> {
        let shapes_memory = budget.memory / 8;
        budget.memory -= shapes_memory;
        let mut worker = Worker::new(self.settings, shapes_memory);
        let max_population = self.settings.max_population();
        let runner = &mut Runner::new(&self.space, budget.part(), max_population);
        while let Some(batch) = self.take_batch(threads) {
            let mut next = batch.start;
            let outcome = batch.clone().try_for_each(|seed| -> Result<()> {
                worker.run(runner, seed)?;
                next += 1;
                self.done.fetch_add(1, Relaxed);
                Ok(())
            });
            let (tally, mut shared) = (worker.take_tally(batch.start..next), self.shared());
            shared.tally.absorb(&tally);
            if matches!(&outcome, Err(error) if error.kind() == ErrorKind::OutOfMemory) {
                shared.oversized = Some(next);
            }
            outcome?;
        }
        Ok(())
    }

    /// Batches shrink towards the end, so that the threads finish together.
    fn take_batch(&self, threads: u64) -> Option<Range<u64>> {
        let pending = &mut self.shared().pending;
        pending.take((pending.len() / (4 * threads)).clamp(1, LARGEST_BATCH))
    }
}
