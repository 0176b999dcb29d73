//! How many threads a job may use.

/// How many threads a job may use. The choice never changes a result.
///
/// Threads come from rayon's current pool, and only where they pay. Without the `threads` feature,
/// everything runs on the caller's thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Threads(usize);

impl Threads {
    /// As many as the pool has. This is the default.
    pub const ALL: Threads = Threads(usize::MAX);

    /// Only the caller's thread.
    pub const ONE: Threads = Threads(1);

    /// No more than `count`. As in rayon, 0 means all.
    pub const fn at_most(count: usize) -> Threads {
        if count == 0 {
            Threads::ALL
        } else {
            Threads(count)
        }
    }

    /// The number to use. Asking starts rayon's pool, so ask only when there is work to share.
    pub(crate) fn count(self) -> usize {
        #[cfg(feature = "threads")]
        if self != Threads::ONE {
            return self.0.min(rayon::current_num_threads());
        }
        1
    }
}

impl Default for Threads {
    fn default() -> Threads {
        Threads::ALL
    }
}
