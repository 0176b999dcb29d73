//! The ways for a subcommand to end early.

use std::{fmt, io};

use sparse_life::{Error, ErrorKind};

use super::stream;

/// The result of a subcommand, or of a step in one.
pub type CliResult<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// The input or the work was refused, for this reason.
    Refused(String),
    /// The arguments make no sense together, for this reason.
    Usage(String),
    /// Part of the work was refused, and the user has been told why.
    Reported,
    /// A signal stopped the work.
    Interrupted,
    /// The reader of standard output has closed it. The exit status is still 0.
    ClosedPipe,
}

impl Failure {
    /// Prefixes the message with the file or option that it is about.
    pub fn about(self, subject: impl fmt::Display) -> Failure {
        match self {
            Failure::Interrupted | Failure::Reported => self,
            _ => Failure::Refused(format!("{subject}: {self}")),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Failure::Refused(reason) | Failure::Usage(reason) => reason,
            Failure::Reported => "some of the work was refused",
            Failure::Interrupted => "interrupted",
            Failure::ClosedPipe => "the pipe was closed",
        })
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        match error.kind() {
            ErrorKind::Cancelled => Failure::Interrupted,
            _ if error.io_error().is_some_and(stream::is_stalled) => Failure::Interrupted,
            ErrorKind::OutOfMemory => Failure::Refused(format!("{error}; see --memory")),
            // A named file that could not be written is an error, even if it is a pipe.
            _ if error.path().is_none() && error.io_error().is_some_and(is_closed_pipe) => {
                Failure::ClosedPipe
            }
            _ => Failure::Refused(error.to_string()),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Error::from(error).into()
    }
}

fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}
