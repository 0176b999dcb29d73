//! How many threads a job may use.

/// How many threads a job may use. The choice never changes a result.
///
/// Threads come from rayon's current pool, and only where they pay. Without the `threads` feature, or
/// if the system refuses to start threads, everything runs on the caller's thread.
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

    /// The number of threads to use. This call starts rayon's pool, so make it only when there is
    /// work to share.
    pub(crate) fn count(self) -> usize {
        #[cfg(feature = "threads")]
        if self != Threads::ONE && ensure_pool() {
            return self.0.min(rayon::current_num_threads());
        }
        1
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
