//! The one way to watch, cancel and cap work, and to share it among threads.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::{ByteSize, Error, ErrorKind, Limits, Progress, Threads};

/// A caller's function that sees the progress and may stop the work.
pub(crate) type Watch<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// `watch`, with a stop that stays in force. A part of a job that is stopped after some progress may
/// report that progress, and leave the stop to the next poll.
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

/// What a job may spend. Long loops [`poll`](Budget::poll) it, and ask it before they grow.
pub(crate) struct Budget<'a> {
    /// The most bytes that the job may hold.
    pub memory: usize,
    pub threads: Threads,
    /// The most work that an engine which memoises results may do. A unit is the time of two
    /// generations of one 28×28 tile under Life.
    pub work: u64,
    /// The generations that the caller means to ask for in all, which decides what is worth setting up.
    pub horizon: u64,
    /// What the watcher is told.
    pub progress: Progress,
    /// The user's cap, for the message. `memory` may be only a part of it.
    cap: ByteSize,
    watch: Option<Watch<'a>>,
    /// Raised when any thread of a shared job has failed.
    stop: Option<&'a AtomicBool>,
}

impl<'a> Budget<'a> {
    /// The memory cap of `limits`, on one thread, with nobody watching.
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

    /// Does `work` that can be neither capped nor cancelled, such as an edit.
    pub fn unlimited<T>(work: impl FnOnce(&mut Budget) -> Result<T, Halt>) -> T {
        let budget = &mut Budget::new(Limits::default()).with_memory(usize::MAX);
        work(budget).expect("nothing halts work that has no cap and no watcher")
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

    /// A copy for one part of the job, with the same watcher. Changes to it stay with that part.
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

    /// Fails if holding `bytes` in all would pass the cap.
    #[inline]
    pub fn check_memory(&self, bytes: usize) -> Result<(), Halt> {
        if bytes > self.memory {
            return Err(self.out_of_memory());
        }
        Ok(())
    }

    pub fn out_of_memory(&self) -> Halt {
        Halt::OutOfMemory(self.cap)
    }

    /// Runs `work` on `count` threads, of which the caller's is number 0, and gives their results in
    /// that order. `count` comes from [`Threads::count`].
    ///
    /// Each gets a copy of this budget for one thread. The first error makes every poll of the others
    /// fail, and is the one reported. Only the caller's thread calls the watcher, also while it waits.
    /// A busy pool may start a thread late, so none may wait for another to begin.
    pub fn share<T: Send, E: Send + From<Halt>>(
        &mut self,
        count: usize,
        work: impl Fn(usize, &mut Budget) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        #[cfg(feature = "threads")]
        if count > 1 {
            return self.share_in_pool(count, work);
        }
        let alone = |thread| work(thread, &mut self.part().with_threads(Threads::ONE));
        (0..count).map(alone).collect()
    }

    #[cfg(feature = "threads")]
    fn share_in_pool<T: Send, E: Send + From<Halt>>(
        &mut self,
        count: usize,
        work: impl Fn(usize, &mut Budget) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        use std::sync::{Mutex, PoisonError};

        let stop = &AtomicBool::new(false);
        let outcomes: Vec<_> = (0..count).map(|_| Mutex::new(None)).collect();
        let run = &|thread: usize, budget: &mut Budget| {
            let outcome = work(thread, budget);
            // Only the error that raises the flag is kept. The others are its echoes.
            if outcome.is_ok() || !stop.swap(true, Relaxed) {
                *outcomes[thread]
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner) = Some(outcome);
            }
        };
        self.run_in_pool(count, stop, run)?;
        let kept = |outcome: Mutex<_>| outcome.into_inner().unwrap_or_else(PoisonError::into_inner);
        outcomes.into_iter().filter_map(kept).collect()
    }

    /// The part that is compiled only once. Fails if the watcher stopped the other threads after its own had finished.
    #[cfg(feature = "threads")]
    fn run_in_pool(
        &mut self,
        count: usize,
        stop: &AtomicBool,
        run: &(dyn Fn(usize, &mut Budget) + Sync),
    ) -> Result<(), Halt> {
        use std::sync::mpsc::{RecvTimeoutError, channel};
        use std::time::Duration;

        /// A thread that panics must not leave the others to do all that remains.
        struct StopOnPanic<'a>(&'a AtomicBool);
        impl Drop for StopOnPanic<'_> {
            fn drop(&mut self) {
                self.0.fetch_or(std::thread::panicking(), Relaxed);
            }
        }
        const BETWEEN_POLLS: Duration = Duration::from_millis(10);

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
        rayon::in_place_scope(|scope| {
            let _guard = StopOnPanic(stop);
            // Nothing is sent. The channel closes when the last thread has finished.
            let (running, all_running) = channel::<()>();
            for (thread, running) in (1..count).zip(std::iter::repeat(running)) {
                scope.spawn(move |_| {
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
            loop {
                // A caller that is itself in the pool may be the only one left to run the others.
                while rayon::yield_local() == Some(rayon::Yield::Executed) {}
                if all_running.recv_timeout(BETWEEN_POLLS) != Err(RecvTimeoutError::Timeout) {
                    return Ok(());
                } else if !stop.load(Relaxed) && self.poll().is_err() && !stop.swap(true, Relaxed) {
                    return Err(Halt::Cancelled);
                }
            }
        })
    }
}

/// Why a job stopped short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Cancelled,
    /// It does not fit under this cap.
    OutOfMemory(ByteSize),
    /// It has used up [`Budget::work`].
    OutOfWork,
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Error {
        match halt {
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
