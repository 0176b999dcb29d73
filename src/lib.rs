//! Conway's Game of Life on an infinite board.

mod error;
mod geometry;
mod hash;
mod limits;
mod progress;
mod rule;
mod threads;

mod board;

mod engine;

pub mod grid;
mod simulation;

pub mod format;

pub mod analysis;
mod interop;
pub mod patterns;
pub mod render;

pub use board::algebra::*;
pub use board::{Board, Changes, IntoIter, Iter};
pub use error::{Error, ErrorKind, Result};
pub use geometry::{Cell, Rect};
pub use limits::{ByteSize, Limits};
pub use progress::{Canceller, Progress};
pub use rule::Rule;
pub use simulation::{Engine, Simulation};
pub use threads::Threads;

use hash::{FxHashMap, FxHashSet};
