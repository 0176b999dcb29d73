//! Watching a long job, and stopping it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// How far a job has come: generations for an advance, soups for a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub(crate) done: u64,
    pub(crate) total: u64,
}

impl Progress {
    /// How much of this call's work is finished.
    pub fn done(self) -> u64 {
        self.done
    }

    /// How much work this call asked for.
    pub fn total(self) -> u64 {
        self.total
    }
}

/// A handle that stops a [`Simulation`](crate::Simulation)'s advance from another thread.
///
/// It comes from [`Simulation::canceller`](crate::Simulation::canceller).
///
/// ```
/// use sparse_life::{ErrorKind, Simulation};
///
/// let mut acorn: Simulation = "bo$3bo$2o2b3o!".parse()?;
/// let stop_button = acorn.canceller();
/// stop_button.cancel();
/// assert_eq!(acorn.advance(1000).unwrap_err().kind(), ErrorKind::Cancelled);
///
/// // A press that came after its advance had ended need not stop the next one.
/// stop_button.cancel();
/// stop_button.reset();
/// acorn.advance(1000)?;
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Canceller(Arc<AtomicBool>);

impl Canceller {
    /// Stops the advance that is running, or else the next one. Later advances run as usual.
    /// [`Canceller`] has an example.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Withdraws a [`cancel`](Self::cancel) that no advance has seen yet. [`Canceller`] has an example.
    pub fn reset(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    pub(crate) fn new() -> Canceller {
        Canceller(Arc::default())
    }

    /// Returns whether a stop was requested, and clears the request.
    pub(crate) fn take_request(&self) -> bool {
        self.0.load(Ordering::Relaxed) && self.0.swap(false, Ordering::Relaxed)
    }
}
