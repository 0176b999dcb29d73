//! Doubts about a file that could still be read or written.

use std::fmt;

use crate::{Error, ErrorKind};

/// What a [`Warning`] is about, for a program to match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// The input looks cut short, so cells may be missing.
    Truncated,
    /// Part of the input was passed over, though it may have been meant as part of the pattern.
    SkippedText,
    /// The output format cannot hold the rule, so the file will open as Conway's Life.
    RuleLost,
    /// The output format cannot hold the position, so the file will open at (0, 0).
    PositionLost,
    /// The input could mean two things. The warning says which was taken.
    Ambiguous,
    /// Live cells lie outside the rectangle that was written.
    CellsLost,
    /// The file is right, but Golly would wrap its coordinates at 32 bits.
    BeyondGolly,
    /// There were marks or an envelope, such as those of LifeHistory, and only the live cells were
    /// read or written.
    MarksLost,
}

/// A doubt about a file that could still be read or written. [`ReadOptions`](super::ReadOptions) has
/// an example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    kind: WarningKind,
    cause: String,
    line: Option<u64>,
}

impl Warning {
    /// What it is about.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// The line of the input in doubt, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    pub(super) fn new(kind: WarningKind, cause: impl Into<String>) -> Warning {
        Warning {
            kind,
            cause: cause.into(),
            line: None,
        }
    }

    pub(super) fn at(mut self, line: u64) -> Warning {
        self.line = Some(line);
        self
    }

    /// The error that this warning becomes in strict reading.
    pub(super) fn to_error(&self) -> Error {
        let error = refused_as_strict(ErrorKind::Parse, &self.cause);
        match self.line {
            Some(line) => error.at(line, 1),
            None => error,
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.cause)
    }
}

pub(super) fn refused_as_strict(kind: ErrorKind, cause: &str) -> Error {
    Error::new(kind, format!("strict mode refuses this: {cause}"))
}
