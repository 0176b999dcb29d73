//! The SIMD kernel: one generation of a 32×32 bitmap, up to 512 cells at a time.
//!
//! A row is a `u32` with its leftmost cell in bit 0, so a shift gives the cells to either side.
//! The 32 rows are dealt out over four quarters like cards: row `y` is lane `y / 4` of quarter
//! `y % 4`. The rows above and below a quarter's rows are then simply the previous and the next
//! quarter, and only the first and last need their lanes moved. Quarters 0 and 2 make one vector,
//! of the even rows, and quarters 1 and 3 another, of the odd rows.
//!
//! A bitmap does not know what lies around it, so each generation spoils one more cell at every
//! border. Callers keep a margin as wide as the number of generations that they run.
//!
//! There is a [`Formula`] for each kind of rule: Life, any B/S rule, Life with a few exceptions,
//! and any table at all.

mod bitmap;
mod counts;
mod dispatch;
mod exceptions;
mod formula;
mod lookup;

pub(super) use bitmap::{Bitmap, Rows, slide};
pub(crate) use counts::{Gates, Life, Sum, Totalistic};
pub(crate) use dispatch::Kernel;
pub(super) use formula::{Formula, Job};
