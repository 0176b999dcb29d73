//! Standard output and standard error, written so that a signal can end a write to a pipe whose
//! reader has stopped reading.

use std::io::{self, ErrorKind, Write};
use std::time::{Duration, Instant};

use super::interrupt;
use super::system::{self, Descriptor};

/// How often a blocked write checks for a signal. A signal that is delivered to another thread does
/// not wake this one.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// How long a write that starts after a signal, such as the report of an interrupted run, waits for
/// the reader.
const TIMEOUT_AFTER_SIGNAL: Duration = Duration::from_millis(500);

/// An unbuffered stream. Once the user has asked to stop, a write fails instead of blocking.
pub struct Stream<D> {
    descriptor: D,
    has_stalled: bool,
}

impl<D: Descriptor> Stream<D> {
    pub fn new(descriptor: D) -> Stream<D> {
        Stream {
            descriptor,
            has_stalled: false,
        }
    }

    /// Waits until a write would not block, or fails if the user asks to stop first.
    fn wait(&mut self) -> io::Result<()> {
        let deadline = interrupt::requested().then(|| Instant::now() + TIMEOUT_AFTER_SIGNAL);
        while !self.has_stalled {
            if system::is_ready(&self.descriptor, POLL_INTERVAL) {
                return Ok(());
            }
            self.has_stalled =
                interrupt::requested() && deadline.is_none_or(|end| Instant::now() >= end);
        }
        Err(ErrorKind::TimedOut.into())
    }
}

/// Whether a [`Stream`] failed because it gave up on its reader.
pub fn is_stalled(error: &io::Error) -> bool {
    error.kind() == ErrorKind::TimedOut && interrupt::requested()
}

impl<D: Descriptor> Write for Stream<D> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.wait()?;
        let length = bytes.len().min(system::MAX_WRITE_BYTES);
        system::write(&mut self.descriptor, &bytes[..length])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
