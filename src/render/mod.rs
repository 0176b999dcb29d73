//! Pictures of any part of the plane, at any zoom.
//!
//! A [`View`] says what to show. [`Board::draw`] and [`Simulation::draw`] fill a buffer of yours
//! with one shade for each of its pixels, row after row.
//!
//! ```
//! use sparse_life::Board;
//! use sparse_life::render::View;
//!
//! let glider: Board = "bo$2bo$3o!".parse()?;
//! let mut view = View::new(3, 3);
//! view.fit(glider.bounds().unwrap());
//!
//! let mut shades = [0; 9];
//! glider.draw(view, &mut shades)?;
//! assert_eq!(shades, [0, 255, 0, 0, 0, 255, 255, 255, 255]);
//! # Ok::<(), sparse_life::Error>(())
//! ```
//!
//! # Shades
//! A pixel is 0 if it has no live cell, and 255 if it has no dead one. In between, it rises from 64
//! with the square root of the density, so that a lone cell shows at any zoom and thin ash has some
//! contrast. Shades serve as grey levels, or as indices into a palette. They depend only on the
//! cells and the view, never on the engine. [`History::draw`] uses the shades 2 to 5 for an
//! envelope and marks.
//!
//! # Time and memory
//! Drawing a pattern that HashLife holds takes time in proportion to the number of pixels, however
//! many cells they cover. The tile engine also visits each tile in view, and a hash set each live
//! cell. Besides your buffer, drawing takes at most a sixteenth of the memory cap, or a megabyte if
//! that is more.

mod canvas;
mod counts;
mod draw;
mod tree;
mod view;
mod zoom;

pub use view::{Pixel, View};
pub use zoom::Zoom;

#[cfg(doc)]
use crate::{Board, History, Simulation};
