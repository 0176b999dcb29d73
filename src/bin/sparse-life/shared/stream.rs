//! Standard output and standard error, written so that a signal is noticed in a stalled pipe.

use std::io::{self, ErrorKind, Write};
use std::time::{Duration, Instant};

use super::interrupt;
use super::system::{self, Descriptor};

/// How often a wait looks for a signal, in case another thread took it.
const POLL: Duration = Duration::from_millis(50);

/// Last words, such as the result that a signal has cut short, wait this long for their reader.
const LAST_WORDS: Duration = Duration::from_millis(500);

/// An unbuffered stream. Once the user has asked to stop, it fails where it would block.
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

    fn wait(&mut self) -> io::Result<()> {
        let deadline = interrupt::requested().then(|| Instant::now() + LAST_WORDS);
        while !self.has_stalled {
            if system::is_ready(&self.descriptor, POLL) {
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
        let length = bytes.len().min(system::WRITTEN_AT_ONCE);
        system::write(&mut self.descriptor, &bytes[..length])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
