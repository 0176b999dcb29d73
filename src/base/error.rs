//! The library's one error type.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::Cell;

/// The result of anything in this library that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for a program to match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Text that is not a valid pattern, rule or other value.
    Parse,
    /// A family of rules that is left out, or a request that an engine, format or build cannot serve.
    Unsupported,
    /// An array with ragged rows, the wrong length, or a value other than 0 or 1.
    InvalidArray,
    /// An argument outside its documented range.
    InvalidArgument,
    /// More cells, bytes or levels than the [`Limits`](crate::Limits) allow.
    LimitExceeded,
    /// Work that does not fit under the memory cap.
    OutOfMemory,
    /// A live cell whose coordinates would not fit `i64`.
    OutsidePlane,
    /// A live cell outside the grid of a bounded rule.
    OutsideGrid,
    /// A generation past `u64::MAX`.
    GenerationOverflow,
    /// The caller asked to stop.
    Cancelled,
    /// Reading or writing failed. [`Error::io_error`] has the details.
    Io,
}

/// An error that names its cause and, where there is one, its place.
#[derive(Debug)]
pub struct Error(Box<ErrorDetails>);

#[derive(Debug)]
struct ErrorDetails {
    kind: ErrorKind,
    cause: String,
    path: Option<PathBuf>,
    line_and_column: Option<(u64, u64)>,
    /// Whether the cause quotes the whole input, in which case the message omits the line and
    /// column.
    is_quoted: bool,
    cell: Option<Cell>,
    io_error: Option<io::Error>,
}

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The line of the input at fault, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line_and_column.map(|(line, _)| line)
    }

    /// The column of the input at fault, in characters, counted from 1.
    pub fn column(&self) -> Option<u64> {
        self.0.line_and_column.map(|(_, column)| column)
    }

    /// The live cell at fault: one outside a rule's grid, or one that would move off the plane or
    /// give birth there.
    ///
    /// ```
    /// use sparse_life::Board;
    ///
    /// let error = Board::from([(0, 0), (9, 9)]).set_rule("B3/S23:T8,8".parse()?).unwrap_err();
    /// assert_eq!(error.cell(), Some((9, 9)));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    pub fn cell(&self) -> Option<Cell> {
        self.0.cell
    }

    /// The file that was being read or written.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The system's error, if the kind is [`ErrorKind::Io`]. Its text is part of this error's.
    pub fn io_error(&self) -> Option<&io::Error> {
        self.0.io_error.as_ref()
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, cause: impl Into<String>) -> Error {
        Error::from_string(kind, cause.into())
    }

    /// The body of [`new`](Self::new), kept out of line because it has very many callers.
    #[cold]
    #[inline(never)]
    fn from_string(kind: ErrorKind, cause: String) -> Error {
        Error(Box::new(ErrorDetails {
            kind,
            cause,
            path: None,
            line_and_column: None,
            is_quoted: false,
            cell: None,
            io_error: None,
        }))
    }

    pub(crate) fn at(mut self, line: u64, column: u64) -> Error {
        self.0.line_and_column = Some((line, column));
        self.0.is_quoted = false;
        self
    }

    /// Sets the column of the fault, for a one-line input that the cause already quotes.
    pub(crate) fn at_quoted(self, column: u64) -> Error {
        let mut error = self.at(1, column);
        error.0.is_quoted = true;
        error
    }

    pub(crate) fn at_cell(mut self, cell: Cell) -> Error {
        self.0.cell = Some(cell);
        self
    }

    pub(crate) fn in_file(mut self, path: &Path) -> Error {
        self.0.path = Some(path.to_owned());
        self
    }

    pub(crate) fn cancelled() -> Error {
        Error::new(ErrorKind::Cancelled, "cancelled")
    }
}

/// The generation that comes `count` after `generation`.
pub(crate) fn later_generation(generation: u64, count: u64) -> Result<u64> {
    generation.checked_add(count).ok_or_else(|| {
        let cause = format!("generation {generation} + {count} is past the last one, 2^64 - 1");
        Error::new(ErrorKind::GenerationOverflow, cause)
    })
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.0.path {
            write!(f, "{}: ", path.display())?;
        }
        if let Some((line, column)) = self.0.line_and_column
            && !self.0.is_quoted
        {
            write!(f, "line {line}, column {column}: ")?;
        }
        f.write_str(&self.0.cause)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    #[cold]
    #[inline(never)]
    fn from(source: io::Error) -> Error {
        let mut error = Error::new(ErrorKind::Io, source.to_string());
        error.0.io_error = Some(source);
        error
    }
}
