//! Shares soups out among threads. The caller's thread works too, and it alone calls the watcher.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::SearchSettings;
use super::seeds::Seeds;
use super::tally::Tally;
use crate::analysis::catalogue::Catalogue;
use crate::analysis::runner::Runner;
use crate::analysis::settling::{Outcome, Settling};
use crate::analysis::space::Space;
use crate::{Cell, Error, Limits, Progress, Result, Threads};

/// How many seeds a thread takes at a time.
const BATCH: u64 = 16;
/// How often the watcher is called while its thread only waits for the others.
const WAITING_POLL: Duration = Duration::from_millis(20);

type Watch<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// Runs the soups of `pending`, and adds each that is finished to `tally`.
pub(super) fn run(
    settings: &SearchSettings,
    pending: Seeds,
    threads: Threads,
    tally: &mut Tally,
    watch: Watch,
) -> Result<()> {
    let total = pending.len();
    let job = Job {
        settings,
        space: Space::new(settings.rule()),
        total,
        done: AtomicU64::new(0),
        is_stopped: AtomicBool::new(false),
        ledger: Mutex::new(Ledger {
            pending,
            tally,
            batches_out: 0,
            error: None,
        }),
        batch_returned: Condvar::new(),
    };
    let helpers = if total > BATCH {
        threads.count() - 1
    } else {
        0
    };
    with_helpers(
        helpers,
        || job.work(&mut |_| ControlFlow::Continue(())),
        || job.lead(watch),
    );
    job.ledger().error.take().map_or(Ok(()), Err)
}

/// Runs `lead` on this thread, and `help` on `count` others.
fn with_helpers(count: usize, help: impl Fn() + Sync, lead: impl FnOnce()) {
    #[cfg(feature = "threads")]
    if count > 0 {
        return rayon::in_place_scope(|scope| {
            (0..count).for_each(|_| scope.spawn(|_| help()));
            lead();
        });
    }
    lead();
    (0..count).for_each(|_| help());
}

struct Job<'a> {
    settings: &'a SearchSettings,
    space: Space,
    total: u64,
    done: AtomicU64,
    is_stopped: AtomicBool,
    ledger: Mutex<Ledger<'a>>,
    batch_returned: Condvar,
}

struct Ledger<'a> {
    pending: Seeds,
    tally: &'a mut Tally,
    batches_out: usize,
    /// The first error, which stops every thread.
    error: Option<Error>,
}

impl<'a> Job<'a> {
    /// Works, and then keeps the watcher informed until the other threads have finished.
    fn lead(&self, watch: Watch) {
        self.work(watch);
        while !self.is_stopped.load(Relaxed) {
            let is_busy = |ledger: &mut Ledger| ledger.batches_out > 0;
            drop(
                self.batch_returned
                    .wait_timeout_while(self.ledger(), WAITING_POLL, is_busy),
            );
            let is_over = self.ledger().batches_out == 0;
            let flow = watch(self.progress());
            if is_over {
                return;
            } else if flow.is_break() {
                self.stop(Error::cancelled());
            }
        }
    }

    fn work(&self, watch: Watch) {
        let _guard = StopOnPanic(&self.is_stopped);
        let mut watch = |_| match self.is_stopped.load(Relaxed) {
            true => ControlFlow::Break(()),
            false => watch(self.progress()),
        };
        let budget = crate::budget::Budget::new(Limits::default()).with_watch(&mut watch);
        let mut runner = Runner::new(&self.space, budget, self.settings.max_population());
        let mut catalogue = Catalogue::default();
        while let Some(mut batch) = self.take_batch() {
            let mut tally = Tally::default();
            if let Err(error) = batch
                .try_for_each(|seed| self.run_soup(&mut runner, &mut catalogue, seed, &mut tally))
            {
                self.stop(error);
            }
            let mut ledger = self.ledger();
            ledger.tally.absorb(&tally);
            ledger.batches_out -= 1;
            self.batch_returned.notify_one();
        }
    }

    fn run_soup(
        &self,
        runner: &mut Runner,
        catalogue: &mut Catalogue,
        seed: u64,
        tally: &mut Tally,
    ) -> Result<()> {
        let cells: Vec<Cell> = self.settings.soup().cells(seed).collect();
        let limit = self.settings.generations();
        let mut settling = Settling::new(runner.start(&self.space.centred(cells)), limit);
        if let Outcome::Settled(objects) = settling.run_until(runner, catalogue, limit)? {
            for object in objects {
                tally.add(&object.species.apgcode, 1, seed);
            }
        } else {
            tally.unsettled.insert(seed);
        }
        tally.seeds.insert(seed..seed + 1);
        self.done.fetch_add(1, Relaxed);
        Ok(())
    }

    fn take_batch(&self) -> Option<Range<u64>> {
        let mut ledger = self.ledger();
        let batch = ledger
            .pending
            .take(BATCH)
            .filter(|_| !self.is_stopped.load(Relaxed))?;
        ledger.batches_out += 1;
        Some(batch)
    }

    fn stop(&self, error: Error) {
        self.ledger().error.get_or_insert(error);
        self.is_stopped.store(true, Relaxed);
    }

    fn progress(&self) -> Progress {
        Progress {
            done: self.done.load(Relaxed),
            total: self.total,
        }
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger<'a>> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A watcher that panics must not leave the other threads to run all the remaining seeds.
struct StopOnPanic<'a>(&'a AtomicBool);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        self.0.fetch_or(std::thread::panicking(), Relaxed);
    }
}
