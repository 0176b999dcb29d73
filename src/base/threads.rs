//! How many threads a job may use.

#[cfg(feature = "threads")]
use std::cell::Cell;

/// How many threads a job may use. The choice never changes a result.
///
/// Threads come from rayon's current pool, and only where they pay. Without the `threads` feature, or
/// if the system refuses to start threads, everything runs on the caller's thread.
///
/// It is safe to run many jobs from rayon's `par_iter`. A simulation then stays on its caller's
/// thread for as long as that thread has other items waiting.
///
/// ```
/// use sparse_life::{Simulation, Threads};
///
/// let mut life = Simulation::new();
/// life.set_threads(Threads::at_most(4));
/// assert_eq!(Threads::at_most(0), Threads::ALL);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Threads(usize);

impl Threads {
    /// As many as the pool has. This is the default.
    pub const ALL: Threads = Threads(usize::MAX);

    /// Only the caller's thread.
    pub const ONE: Threads = Threads(1);

    /// No more than `count`. As in rayon, 0 means all. See [`Threads`].
    pub const fn at_most(count: usize) -> Threads {
        if count == 0 {
            Threads::ALL
        } else {
            Threads(count)
        }
    }

    /// The number of threads to use for the next stretch of work, in which the threads must run at
    /// the same time to be of use. That is one if the caller's own tasks are waiting for the pool.
    ///
    /// This call starts rayon's pool, so make it only when there is work to share.
    pub(crate) fn count(self) -> usize {
        #[cfg(feature = "threads")]
        if rayon_core::current_thread_has_pending_tasks() == Some(true) {
            return 1;
        }
        self.count_for_long_job()
    }

    /// Like [`count`](Self::count), for a job that threads can join whenever they become free.
    pub(crate) fn count_for_long_job(self) -> usize {
        #[cfg(feature = "threads")]
        if self != Threads::ONE && !HAS_FORKED.get() && ensure_pool() {
            return self.0.min(rayon::current_num_threads());
        }
        1
    }
}

#[cfg(feature = "threads")]
thread_local! {
    /// Whether this thread holds a [`ForkGuard`].
    static HAS_FORKED: Cell<bool> = const { Cell::new(false) };
}

/// Marks this thread as having handed tasks to the pool. Hold one around every use of rayon.
///
/// While a thread of the pool waits for its tasks, rayon lets it run other tasks, which may be the
/// caller's and may start another job of this library. Such a job gets one thread, so it never
/// waits, and no third job can start on top of it.
#[cfg(feature = "threads")]
pub(crate) struct ForkGuard {
    had_forked: bool,
}

#[cfg(feature = "threads")]
impl ForkGuard {
    pub fn new() -> ForkGuard {
        // Any other thread blocks while it waits.
        let is_in_pool = rayon::current_thread_index().is_some();
        let had_forked = HAS_FORKED.replace(is_in_pool);
        ForkGuard { had_forked }
    }
}

#[cfg(feature = "threads")]
impl Drop for ForkGuard {
    fn drop(&mut self) {
        HAS_FORKED.set(self.had_forked);
    }
}

/// Starts rayon's global pool if necessary, and returns whether a pool exists. Rayon's own lazy
/// start would panic if the system refused to create threads.
#[cfg(feature = "threads")]
fn ensure_pool() -> bool {
    use std::error::Error;
    use std::sync::LazyLock;

    // Only the error for a failure to create threads has a source. The other possible error means
    // that the pool already exists.
    static HAS_GLOBAL_POOL: LazyLock<bool> = LazyLock::new(|| {
        let started = rayon::ThreadPoolBuilder::new().build_global();
        !started.is_err_and(|error| error.source().is_some())
    });
    // On the web, rayon falls back to the caller's thread only if nobody starts its pool
    // explicitly.
    cfg!(target_family = "wasm") || rayon::current_thread_index().is_some() || *HAS_GLOBAL_POOL
}

impl Default for Threads {
    fn default() -> Threads {
        Threads::ALL
    }
}
