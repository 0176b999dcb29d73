//! The public names of the engines, and what each can run.

use std::fmt;
use std::str::FromStr;

use crate::cells::Cells;
use crate::{Error, ErrorKind, Result, Rule};

/// A way to advance a pattern. All give exactly the same cells.
///
/// It prints as, and parses from, `auto`, `sparse`, `tiles`, `hashlife` or `streamlife`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Changes between the faster engines while it runs, by what each is predicted to cost. It keeps
    /// to the hash set only if none of them fits under the memory cap.
    #[default]
    Auto,
    /// The hash set's own step, [`Board::step`](crate::Board::step).
    Sparse,
    /// Bit-packed tiles stepped with SIMD, for chaotic patterns.
    Tiles,
    /// A memoised quadtree, for regular patterns and huge numbers of generations. It cannot serve a
    /// bounded grid.
    HashLife,
    /// HashLife for machines in which streams of gliders pass each other, which it steps apart. It is
    /// up to three times slower on other patterns, and cannot serve a bounded grid.
    StreamLife,
}

/// An engine that can hold cells: any but `Auto`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Algorithm {
    Sparse,
    Tiles,
    HashLife,
    StreamLife,
}

impl Algorithm {
    /// Whether the engine keeps the cells in a quadtree, and memoises results.
    pub fn is_on_tree(self) -> bool {
        match self {
            Algorithm::Sparse | Algorithm::Tiles => false,
            Algorithm::HashLife | Algorithm::StreamLife => true,
        }
    }

    pub fn can_run(self, rule: &Rule) -> bool {
        !self.is_on_tree() || rule.grid().is_none()
    }

    /// The engine whose data structure holds `cells`.
    pub fn holding(cells: &dyn Cells) -> Algorithm {
        match (cells.as_board(), cells.as_tree()) {
            (Some(_), _) => Algorithm::Sparse,
            (_, Some(_)) => Algorithm::HashLife,
            _ => Algorithm::Tiles,
        }
    }
}

impl From<Algorithm> for Engine {
    fn from(algorithm: Algorithm) -> Engine {
        match algorithm {
            Algorithm::Sparse => Engine::Sparse,
            Algorithm::Tiles => Engine::Tiles,
            Algorithm::HashLife => Engine::HashLife,
            Algorithm::StreamLife => Engine::StreamLife,
        }
    }
}

impl Engine {
    /// Every engine, starting with the default.
    pub const ALL: &[Engine] = &[
        Engine::Auto,
        Engine::Sparse,
        Engine::Tiles,
        Engine::HashLife,
        Engine::StreamLife,
    ];

    pub(super) fn algorithm(self) -> Option<Algorithm> {
        match self {
            Engine::Auto => None,
            Engine::Sparse => Some(Algorithm::Sparse),
            Engine::Tiles => Some(Algorithm::Tiles),
            Engine::HashLife => Some(Algorithm::HashLife),
            Engine::StreamLife => Some(Algorithm::StreamLife),
        }
    }

    /// The name that the engine prints as and parses from.
    ///
    /// ```
    /// use sparse_life::Engine;
    ///
    /// let names: Vec<&str> = Engine::ALL.iter().map(|engine| engine.name()).collect();
    /// assert_eq!(names[..2], ["auto", "sparse"]);
    /// ```
    pub fn name(self) -> &'static str {
        match self {
            Engine::Auto => "auto",
            Engine::Sparse => "sparse",
            Engine::Tiles => "tiles",
            Engine::HashLife => "hashlife",
            Engine::StreamLife => "streamlife",
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(text: &str) -> Result<Engine> {
        let mut choices = String::new();
        for (index, &engine) in Engine::ALL.iter().enumerate() {
            if engine.name().eq_ignore_ascii_case(text) {
                return Ok(engine);
            }
            choices += match index {
                0 => "",
                _ if index + 1 == Engine::ALL.len() => " or ",
                _ => ", ",
            };
            choices += engine.name();
        }
        let cause = format!("{text:?} is not an engine; use {choices}");
        Err(Error::new(ErrorKind::Parse, cause))
    }
}
