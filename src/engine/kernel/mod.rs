//! The SIMD kernel: one generation of a 32×32 bitmap, up to 512 cells at a time.
//!
//! **Layout.** A row is a `u32` with its leftmost cell in bit 0, so a shift gives the cells to
//! either side. A bitmap is two vectors of 16 lanes, one of the even rows and one of the odd rows:
//!
//! ```text
//! lane    0  1  2 ...  7 |  8  9 10 ... 15
//! even    0  4  8 ... 28 |  2  6 10 ... 30
//! odd     1  5  9 ... 29 |  3  7 11 ... 31
//! ```
//!
//! Each row has one vertical neighbour in the same lane of the other vector. The other neighbour is
//! in the opposite half of that vector, so with 256-bit registers only one half needs its lanes
//! moved.
//!
//! **Margins.** A bitmap does not know what lies around it, so each generation makes one more cell
//! wrong at every border. Callers keep a margin as wide as the number of generations that they run.
//!
//! **Rules.** There is a [`Formula`] for each kind of rule: Life, any B/S rule, Life with a few
//! exceptions, and any table at all. A [`Kernel`] picks the formula and the instruction set, and
//! runs an engine's [`Job`] with them. Formulas and jobs are written once, over the [`Simd`] trait.
//!
//! The same gates also step 64×64 cells, in the layout that [`torus`] describes.

mod bitmap;
mod counts;
mod dispatch;
mod exceptions;
mod lookup;
mod simd;
mod torus;

pub(super) use bitmap::{Bitmap, Formula, Rows};
pub(crate) use counts::{Gates, Life, Totalistic};
pub(super) use dispatch::Job;
pub(crate) use dispatch::Kernel;
pub(crate) use lookup::{Lookup, align_stack};
pub(super) use simd::baseline_simd;
pub(crate) use simd::{Backend, Level, Simd, Vector, with_simd};
pub(crate) use torus::{Torus, rotate_rows, step_torus};
