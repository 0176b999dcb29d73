//! Doubts about a file that could still be read or written.

use std::fmt;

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
}

/// A doubt about a file that could still be read or written.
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
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.cause)
    }
}
