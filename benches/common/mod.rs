//! The patterns that the benchmarks share.

// No benchmark uses all of them.
#![allow(dead_code, unused_imports)]

#[path = "../../tests/common/soup.rs"]
mod soup;

use sparse_life::Board;

pub use soup::{soup, soups};

/// Seven cells that settle into 633 at generation 5,206.
pub fn acorn() -> Board {
    Board::from([(1, 0), (3, 1), (0, 2), (1, 2), (4, 2), (5, 2), (6, 2)])
}
