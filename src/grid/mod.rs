//! Bounded arrays of 0 and 1: stepping one in place, and moving between arrays and the plane.
//!
//! An array is a slice of rows, so that `rows[y][x]` is the cell `(x, y)`. Rows may be `Vec`s,
//! fixed arrays or slices.
//!
//! ```
//! use sparse_life::{Board, grid};
//!
//! // Outside an array everything stays dead, so a blinker on its border is cut short.
//! let mut rows = [[1, 1, 1], [0, 0, 0]];
//! let mut board = Board::from_grid(&rows)?;
//! grid::step(&mut rows)?;
//! assert_eq!(rows, [[0, 1, 0], [0, 1, 0]]);
//!
//! // On the plane it carries on.
//! board.step()?;
//! let (rows, origin) = board.to_cropped_grid::<u8>()?;
//! assert_eq!((rows, origin), (vec![vec![1]; 3], (1, -1)));
//! # Ok::<(), sparse_life::Error>(())
//! ```
//!
//! To run an array on a torus, or under another rule, see
//! [`Board::from_whole_grid`](crate::Board::from_whole_grid).

mod array;
pub(crate) mod convert;
mod whole;

pub use array::{Integer, Value, step};
