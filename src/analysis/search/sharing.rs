//! Distributes the seeds of a search among threads.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::settings::SearchSettings;
use super::tally::{SearchTally, Seeds};
use super::worker::SearchWorker;
use crate::analysis::workspace::SHAPE_CACHE_DIVISOR;
use crate::base::budget::{Budget, Watch};
use crate::{ErrorKind, Limits, Progress, Result, Threads};

/// The most seeds that a thread takes at a time. Under Life that is a few milliseconds of work,
/// hundreds of times as long as the thread then holds the lock to add its results.
const MAX_BATCH_SIZE: u64 = 256;
/// The number of threads is limited so that each gets at least this many bytes of the memory cap.
const MIN_BYTES_PER_THREAD: usize = 4 << 20;

/// Runs the `seeds` that are not in `tally` yet, and adds every finished soup to `tally`, even if
/// the run then fails.
pub(super) fn run(
    settings: &SearchSettings,
    seeds: Range<u64>,
    threads: Threads,
    limits: Limits,
    tally: &mut SearchTally,
    watch: Watch,
) -> Result<()> {
    let pending = tally.seeds.missing_from(seeds.clone());
    let total = pending.len();
    let job = SearchJob {
        settings,
        done: AtomicU64::new(0),
        shared: Mutex::new(SharedState {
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
        _ => threads
            .count_for_long_job()
            .min(usize::try_from(total).unwrap_or(usize::MAX))
            .min(budget.memory / MIN_BYTES_PER_THREAD)
            .max(1),
    };
    while let Err(error) = job.run_pending(budget, count) {
        let seed = job.shared().oversized.take();
        let Some(seed) = seed.filter(|_| count > 1 && error.kind() == ErrorKind::OutOfMemory)
        else {
            return Err(error);
        };
        // Results must not depend on the number of threads, so a soup that exceeded one thread's
        // share of the memory is run again alone, with the whole cap.
        job.set_pending(seed..seed + 1);
        job.run_pending(budget, 1)?;
        job.set_pending(seeds.clone());
    }
    // Report the final progress. It is too late to cancel, so the watcher's answer is ignored.
    _ = budget.poll();
    Ok(())
}

struct SearchJob<'a> {
    settings: &'a SearchSettings,
    /// How many soups are finished.
    done: AtomicU64,
    shared: Mutex<SharedState<'a>>,
}

/// The state that the threads change under the lock.
struct SharedState<'a> {
    /// The seeds that no thread has taken yet.
    pending: Seeds,
    tally: &'a mut SearchTally,
    /// A seed whose soup ran out of memory.
    oversized: Option<u64>,
}

impl<'a> SearchJob<'a> {
    fn shared(&self) -> MutexGuard<'_, SharedState<'a>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn set_pending(&self, seeds: Range<u64>) {
        let mut shared = self.shared();
        shared.pending = shared.tally.seeds.missing_from(seeds);
    }

    /// Runs the pending soups on `count` threads.
    #[inline(never)]
    fn run_pending(&self, budget: &mut Budget, count: usize) -> Result<()> {
        let work = |_, budget: &mut Budget| {
            budget.memory /= count;
            self.work(budget, count as u64)
        };
        budget.share(count, work).map(drop)
    }

    /// One thread's loop: runs batches of seeds until none is left or one fails.
    #[inline(never)]
    fn work(&self, budget: &mut Budget, threads: u64) -> Result<()> {
        // In a busy pool, a thread may start only after the others have taken every seed.
        if self.shared().pending.len() == 0 {
            return Ok(());
        }
        // Leave room for the classifier's cache of shapes, which a long search fills.
        budget.memory -= budget.memory / SHAPE_CACHE_DIVISOR;
        let mut worker = SearchWorker::new(self.settings, threads as usize);
        while let Some(batch) = self.take_batch(threads) {
            let mut next = batch.start;
            let outcome = batch.clone().try_for_each(|seed| -> Result<()> {
                worker.run(budget, seed)?;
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
        pending.take((pending.len() / (4 * threads)).clamp(1, MAX_BATCH_SIZE))
    }
}
