//! How a step of an analysis gives up.
//!
//! A proof is a chain of conditions, so each step returns an [`Attempt`] and leaves with `?` at the
//! first one that fails. Only a caller that has something else to try looks at the reason.

use crate::base::budget::Halt;
use crate::{Error, Result};

/// Why a step of an analysis has no result.
#[derive(Debug)]
pub(crate) enum GiveUp {
    /// The claim is false, or lies beyond the limits on periods and population.
    Unproven,
    /// The step's lists and tables do not fit under the memory cap. The claim may still be true.
    NoRoom,
    /// The whole analysis must stop, for example because it was cancelled.
    Fatal(Error),
}

/// The result of a step that may give up.
pub(crate) type Attempt<T> = Result<T, GiveUp>;

impl From<Error> for GiveUp {
    fn from(error: Error) -> GiveUp {
        GiveUp::Fatal(error)
    }
}

impl From<Halt> for GiveUp {
    fn from(halt: Halt) -> GiveUp {
        GiveUp::Fatal(halt.into())
    }
}

/// Gives up as [`Unproven`](GiveUp::Unproven) unless `condition` holds.
pub(crate) fn require(condition: bool) -> Attempt<()> {
    match condition {
        true => Ok(()),
        false => Err(GiveUp::Unproven),
    }
}

/// The result of `attempt`, or `None` if it is unproven. Lack of room still ends the caller's attempt.
pub(crate) fn if_proven<T>(attempt: Attempt<T>) -> Attempt<Option<T>> {
    match attempt {
        Err(GiveUp::Unproven) => Ok(None),
        _ => attempt.map(Some),
    }
}

/// The result of `attempt`, or `None` if it is unproven or has no room.
pub(crate) fn if_possible<T>(attempt: Attempt<T>) -> Result<Option<T>> {
    match attempt {
        Ok(value) => Ok(Some(value)),
        Err(GiveUp::Unproven | GiveUp::NoRoom) => Ok(None),
        Err(GiveUp::Fatal(error)) => Err(error),
    }
}
