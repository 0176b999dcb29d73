//! The one way to watch, cancel and cap work, and to share it among threads.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::address_space;
use crate::{ByteSize, Error, ErrorKind, Limits, Progress, Threads};

/// A caller's function that sees the progress and may stop the work.
pub(crate) type Watch<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// Wraps `watch` so that, once it has asked to stop, every later call asks to stop too.
///
/// A part of a job that is stopped after making progress may return that progress in place of the
/// error. The next poll must then still see the request.
pub(crate) fn latched(
    mut watch: impl FnMut(Progress) -> ControlFlow<()>,
) -> impl FnMut(Progress) -> ControlFlow<()> {
    let mut flow = ControlFlow::Continue(());
    move |progress| {
        flow?;
        flow = watch(progress);
        flow
    }
}

/// The memory, threads and work that a job may use. Long loops [`poll`](Budget::poll) the budget,
/// and check it before they allocate.
pub(crate) struct Budget<'a> {
    /// The most bytes that the job may hold.
    pub memory: usize,
    pub threads: Threads,
    /// The most work that an engine which memoises results may do. A unit is the time of two
    /// generations of one 28×28 tile under Life.
    pub work: u64,
    /// The total generations that the caller still intends to advance. Engines use it to decide
    /// whether an expensive setup will pay off.
    pub horizon: u64,
    /// The progress that the next poll reports to the watcher.
    pub progress: Progress,
    /// The cap that the user set, which an out-of-memory error quotes. `memory` may be only a part
    /// of it.
    cap: ByteSize,
    watch: Option<Watch<'a>>,
    /// Set when any thread of a shared job has failed.
    stop: Option<&'a AtomicBool>,
}

impl<'a> Budget<'a> {
    /// A budget with the memory cap of `limits`, one thread and no watcher.
    pub fn new(limits: Limits) -> Budget<'a> {
        Budget {
            memory: limits.memory().as_usize(),
            threads: Threads::ONE,
            work: u64::MAX,
            horizon: 0,
            progress: Progress { done: 0, total: 0 },
            cap: limits.memory(),
            watch: None,
            stop: None,
        }
    }

    /// Runs `work` with no memory cap and no way to cancel it. Edits run in this way. They cannot
    /// return an error, so this panics if the system itself has no memory left.
    pub fn unlimited<T>(work: impl FnOnce(&mut Budget) -> Result<T, Halt>) -> T {
        match work(&mut Budget::new(Limits::default()).with_memory(usize::MAX)) {
            Ok(value) => value,
            Err(halt) => panic!("{}", Error::from(halt)),
        }
    }

    pub fn with_watch(self, watch: Watch<'a>) -> Budget<'a> {
        let watch = Some(watch);
        Budget { watch, ..self }
    }

    pub fn with_threads(self, threads: Threads) -> Budget<'a> {
        Budget { threads, ..self }
    }

    pub fn with_memory(self, memory: usize) -> Budget<'a> {
        Budget { memory, ..self }
    }

    /// A copy for one part of the job, with the same watcher. Changes to the copy do not affect
    /// this budget.
    pub fn part(&mut self) -> Budget<'_> {
        let watch = self.watch.as_mut().map(|watch| &mut **watch as Watch);
        Budget { watch, ..*self }
    }

    /// Tells the watcher how far the job is, and fails if it should stop. Call it every few
    /// milliseconds.
    #[inline]
    pub fn poll(&mut self) -> Result<(), Halt> {
        let is_stopped = self.stop.is_some_and(|stop| stop.load(Relaxed));
        if is_stopped || (self.watch.as_mut()).is_some_and(|watch| watch(self.progress).is_break())
        {
            return Err(Halt::Cancelled);
        }
        Ok(())
    }

    /// Polls at every 1,024th item of a loop whose items take up to a few microseconds.
    #[inline]
    pub fn poll_at(&mut self, index: usize) -> Result<(), Halt> {
        if index % 1024 == 1023 {
            self.poll()?;
        }
        Ok(())
    }

    /// Fails if a total of `bytes` would exceed the cap, or would leave too little of the process's
    /// address space for the job to grow.
    #[inline]
    pub fn check_memory(&self, bytes: usize) -> Result<(), Halt> {
        if bytes > self.memory {
            return Err(self.out_of_memory());
        }
        self.check_address_space(bytes)
    }

    /// Fails if `ulimit` would not let the job allocate `bytes` more. Work that has no cap cannot
    /// fail, so it is not checked.
    #[inline]
    pub fn check_address_space(&self, bytes: usize) -> Result<(), Halt> {
        if self.memory != usize::MAX && !address_space::can_double(bytes) {
            return Err(Halt::ALLOCATION_FAILED);
        }
        Ok(())
    }

    pub fn out_of_memory(&self) -> Halt {
        Halt::OutOfMemory(self.cap)
    }

    /// Runs `work` on `count` threads, of which the caller's is number 0, and gives their results in
    /// that order. `count` comes from [`Threads::count`].
    ///
    /// Each thread gets a single-threaded copy of this budget. The first error is the one returned,
    /// and makes every later poll of the other threads fail. Only the caller's thread calls the
    /// watcher, and it goes on doing so while it waits for the others. A busy pool may start a
    /// thread late, so no thread may wait for another to begin.
    pub fn share<T: Send, E: Send + From<Halt>>(
        &mut self,
        count: usize,
        work: impl Fn(usize, &mut Budget) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        self.share_dyn(count, &work)
    }

    /// The body of [`share`](Self::share). `work` is a trait object so that it is compiled only once.
    #[inline(never)]
    fn share_dyn<T: Send, E: Send + From<Halt>>(
        &mut self,
        count: usize,
        work: &(dyn Fn(usize, &mut Budget) -> Result<T, E> + Sync),
    ) -> Result<Vec<T>, E> {
        let mut results = Vec::with_capacity(count);
        #[cfg(feature = "threads")]
        if count > 1 {
            use std::sync::{Mutex, PoisonError};

            let stop = &AtomicBool::new(false);
            let mut outcomes = Vec::new();
            outcomes.resize_with(count, || Mutex::new(None));
            self.run_in_pool(count, stop, &|thread, budget| {
                let outcome = work(thread, budget);
                // Keep only the error that sets the flag. Later errors are caused by the flag.
                if outcome.is_ok() || !stop.swap(true, Relaxed) {
                    let slot = outcomes[thread].lock();
                    *slot.unwrap_or_else(PoisonError::into_inner) = Some(outcome);
                }
            })?;
            for slot in &mut outcomes {
                let slot = slot.get_mut().unwrap_or_else(PoisonError::into_inner);
                if let Some(outcome) = slot.take() {
                    results.push(outcome?);
                }
            }
            return Ok(results);
        }
        for thread in 0..count {
            results.push(work(thread, &mut self.part().with_threads(Threads::ONE))?);
        }
        Ok(results)
    }

    /// Calls `run` on `count` threads, and waits for them all.
    ///
    /// Fails if the watcher cancels the job after the caller's thread has finished its own part.
    #[cfg(feature = "threads")]
    fn run_in_pool(
        &mut self,
        count: usize,
        stop: &AtomicBool,
        run: &(dyn Fn(usize, &mut Budget) + Sync),
    ) -> Result<(), Halt> {
        use std::sync::atomic::AtomicUsize;
        use std::sync::mpsc::{RecvTimeoutError, channel};
        use std::time::Duration;

        use super::threads::ForkGuard;

        /// Stops the other threads if this one panics, so that they do not first finish the whole
        /// job.
        struct StopOnPanic<'a>(&'a AtomicBool);
        impl Drop for StopOnPanic<'_> {
            fn drop(&mut self) {
                self.0.fetch_or(std::thread::panicking(), Relaxed);
            }
        }
        const POLL_INTERVAL: Duration = Duration::from_millis(10);

        let Budget {
            memory,
            work,
            horizon,
            progress,
            cap,
            ..
        } = *self;
        let run = &|thread, watch: Option<Watch>| {
            let _guard = StopOnPanic(stop);
            let (threads, stop) = (Threads::ONE, Some(stop));
            let watch = watch.map(|watch| watch as Watch);
            run(
                thread,
                &mut Budget {
                    memory,
                    threads,
                    work,
                    horizon,
                    progress,
                    cap,
                    watch,
                    stop,
                },
            );
        };
        let (unstarted, _fork) = (&AtomicUsize::new(count - 1), ForkGuard::new());
        rayon::in_place_scope(|scope| {
            let _guard = StopOnPanic(stop);
            // Nothing is sent. The channel closes when the last thread has finished.
            let (running, all_running) = channel::<()>();
            for (thread, running) in (1..count).zip(std::iter::repeat(running)) {
                scope.spawn(move |_| {
                    unstarted.fetch_sub(1, Relaxed);
                    run(thread, None);
                    drop(running);
                });
            }
            let mut watch = |progress| {
                self.progress = progress;
                match self.poll() {
                    Ok(()) => ControlFlow::Continue(()),
                    Err(_) => ControlFlow::Break(()),
                }
            };
            run(0, Some(&mut watch));
            // If the caller is itself a thread of the pool, it may be the only thread that is free
            // to run the tasks that it spawned. It must leave the older tasks in its queue, which
            // are not this job's. It takes the newest first, and other threads take the oldest.
            while unstarted.load(Relaxed) > 0
                && rayon::yield_local() == Some(rayon::Yield::Executed)
            {}
            loop {
                if all_running.recv_timeout(POLL_INTERVAL) != Err(RecvTimeoutError::Timeout) {
                    return Ok(());
                } else if !stop.load(Relaxed) && self.poll().is_err() && !stop.swap(true, Relaxed) {
                    return Err(Halt::Cancelled);
                }
            }
        })
    }
}

/// Why a job stopped before it had finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Cancelled,
    /// The job does not fit under this memory cap.
    OutOfMemory(ByteSize),
    /// The job has used up [`Budget::work`].
    OutOfWork,
}

impl Halt {
    /// The system has refused memory that the cap allowed. Engines react as they do at the cap. No
    /// job can exceed the cap that this names, so it cannot be confused with a real one.
    pub const ALLOCATION_FAILED: Halt = Halt::OutOfMemory(ByteSize::bytes(u64::MAX));
}

impl From<Halt> for Error {
    #[cold]
    #[inline(never)]
    fn from(halt: Halt) -> Error {
        match halt {
            Halt::ALLOCATION_FAILED => {
                let cause = "the pattern does not fit in the memory that the system allows";
                Error::new(ErrorKind::OutOfMemory, cause)
            }
            Halt::OutOfMemory(cap) => {
                let cause = format!("the pattern does not fit under the memory cap of {cap}");
                Error::new(ErrorKind::OutOfMemory, cause)
            }
            Halt::Cancelled | Halt::OutOfWork => Error::cancelled(),
        }
    }
}

#[cfg(all(test, feature = "threads"))]
mod tests {
    use super::*;

    fn until_stopped(budget: &mut Budget) -> Result<(), Halt> {
        loop {
            budget.poll()?;
            std::thread::yield_now();
        }
    }

    #[test]
    fn shared_work_gives_its_results_in_order_even_in_a_pool_of_one() {
        let share = || Budget::new(Limits::default()).share(5, |thread, _| Ok::<_, Halt>(thread));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        assert_eq!(share(), Ok(vec![0, 1, 2, 3, 4]));
        assert_eq!(pool.unwrap().install(share), Ok(vec![0, 1, 2, 3, 4]));
    }

    #[test]
    fn shared_work_leaves_the_callers_own_tasks_alone() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        let has_run = AtomicBool::new(false);
        pool.unwrap().scope(|scope| {
            scope.spawn(|_| has_run.store(true, Relaxed));
            let outcome = Budget::new(Limits::default()).share(3, |_, _| Ok::<_, Halt>(()));
            assert!(outcome.is_ok() && !has_run.load(Relaxed));
        });
    }

    #[test]
    fn the_first_error_stops_the_other_threads_and_is_reported() {
        let outcome = Budget::new(Limits::default()).share(2, |thread, budget| match thread {
            0 => until_stopped(budget),
            _ => Err(Halt::OutOfWork),
        });
        assert_eq!(outcome, Err(Halt::OutOfWork));
    }

    #[test]
    fn the_watcher_stops_the_others_after_its_own_thread_has_finished() {
        let watch = &mut |_| ControlFlow::Break(());
        let budget = &mut Budget::new(Limits::default()).with_watch(watch);
        let outcome = budget.share(2, |thread, budget| match thread {
            0 => Ok(()),
            _ => until_stopped(budget),
        });
        assert_eq!(outcome, Err(Halt::Cancelled));
    }
}
