//! Conway's Game of Life on an infinite board.
//!
//! A [`Board`] stores only its live cells, in a hash set of `(i64, i64)`, and [`Board::step`] counts
//! neighbours through a hash map. For long runs, [`Board::advance`] and [`Simulation`] put SIMD tiles
//! and HashLife behind it, choose between them, and give exactly the same cells.
//!
//! ```
//! use sparse_life::{Board, Simulation, patterns};
//!
//! let mut glider: Board = "bo$2bo$3o!".parse()?;
//! glider.advance(1_000_000)?;
//! assert!(glider.contains((250_001, 250_000)));
//!
//! let mut gun = Simulation::from(patterns::get("gosper-glider-gun")?);
//! gun.advance(1 << 40)?;
//! assert_eq!(gun.population(), 183_251_938_004);
//! # Ok::<(), sparse_life::Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Learn from whole programs: arrays, a game loop, a search | [`guide`] |
//! | Step a bounded array, or convert one | [`grid`], [`Board::from_grid`], [`Board::to_grid`] |
//! | Read and write RLE, macrocell and other files | [`Board::load`], [`Board::save`], [`mod@format`] |
//! | Run another rule, or on a torus | [`Rule`], [`Rule::with_torus`], [`Board::from_whole_grid`] |
//! | Cap memory, watch a run or stop it | [`Limits`], [`Simulation::advance_with`], [`Canceller`] |
//! | Build a pattern from parts | [`patterns`], [`Transform`], [`Soup`], the operators of [`Board`] and [`Simulation`] |
//! | See every cell that was ever alive, and keep LifeHistory's marks | [`History`] |
//! | Try small patterns by the million | [`Bitboard`], [`Glider`] |
//! | Undo | [`Simulation::snapshot`] |
//! | Ask what a pattern is, or search soups | [`analysis`] |
//! | Find what came before a pattern, or prove that nothing did | `reverse`, with the feature of that name |
//! | Draw a view of the plane | [`render`] |
//!
//! x grows to the right and y downward. No input makes the library panic, print or wrap a
//! coordinate: it returns an [`Error`] that names the cause.
//!
//! The features `gzip` and `threads` are on by default. `serde`, `ndarray`, `catagolue` and `reverse` are
//! optional, and `cli` builds the `sparse-life` command.

mod base;
mod rule;

mod board;

mod cells;

mod engine;

mod bitboard;
pub mod grid;
mod simulation;

pub mod format;

pub mod analysis;
pub mod guide;
mod interop;
pub mod patterns;
pub mod render;
#[cfg(feature = "reverse")]
pub mod reverse;

pub use base::error::{Error, ErrorKind, Result};
pub use base::geometry::{Cell, Rect};
pub use base::limits::{ByteSize, Limits};
pub use base::progress::{Canceller, Progress};
pub use base::threads::Threads;
pub use bitboard::{Bitboard, BitboardRule};
pub use board::algebra::*;
pub use board::{Board, Changes, Direction, Glider, IntoIter, Iter};
pub use rule::*;
pub use simulation::{Engine, History, HistoryState, LiveCells, Simulation, Snapshot};

use base::hash::{FxHashMap, FxHashSet};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
