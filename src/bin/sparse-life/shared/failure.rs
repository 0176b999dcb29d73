//! The ways for a subcommand to end early, and their exit statuses.

use std::io;
use std::process::ExitCode;

use sparse_life::{Error, ErrorKind};

use super::{interrupt, output};

/// How a subcommand ends.
pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// The input or the work was refused, for this reason.
    Refused(String),
    /// The arguments make no sense together, for this reason.
    Usage(String),
    /// Ctrl-C stopped the work.
    Interrupted,
    /// Nobody is reading the results any more, which is no error.
    ClosedPipe,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        match error.kind() {
            ErrorKind::Cancelled => Failure::Interrupted,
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

/// Says what went wrong, if anything did.
pub fn exit_status(outcome: Result<(), impl Into<Failure>>) -> ExitCode {
    let (status, reason) = match outcome.map_err(Into::into) {
        Ok(()) | Err(Failure::ClosedPipe) => return ExitCode::SUCCESS,
        Err(Failure::Interrupted) => return interrupt::STATUS.into(),
        Err(Failure::Refused(reason)) => (1, reason),
        Err(Failure::Usage(reason)) => (2, reason),
    };
    output::note(format_args!("error: {reason}"));
    status.into()
}
