//! What the test binaries share. Each takes it in with `#[path = "../common/mod.rs"] mod common;`.

// No binary uses all of it.
#![allow(dead_code, unused_imports)]

mod dense;
mod rules;
mod soup;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparse_life::{Board, Cell};

pub use dense::{Grid, Square, dense_step, life};
pub use rules::{
    ModelRule, bounded_rules, isotropic_rules, life_like_rules, map_rules, rules, seamed_grids,
    unbounded_rules,
};
pub use soup::{soup, soups, splitmix64};

/// Runs the same `cases` every time, and writes no files.
pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1970),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Up to `most` cells, each at most `reach` from the origin along both axes. Some may repeat.
pub fn cells(reach: i64, most: usize) -> impl Strategy<Value = Vec<Cell>> {
    prop::collection::vec((-reach..=reach, -reach..=reach), 0..=most)
}

/// Positions near the origin, anywhere at all, and exactly `margin` from an edge or corner of `i64`.
pub fn positions(margin: i64) -> impl Strategy<Value = Cell> {
    let (low, high) = (i64::MIN + margin, i64::MAX - margin);
    let coordinate = || prop_oneof![-200..200_i64, low..=high, Just(low), Just(high)];
    (coordinate(), coordinate())
}

/// The `O` cells of a picture whose rows are separated by blanks, with its top-left at (0, 0).
pub fn picture(rows: &str) -> Board {
    let rows = (0..).zip(rows.split_whitespace());
    rows.flat_map(|(y, row)| row.match_indices('O').map(move |(x, _)| (x as i64, y)))
        .collect()
}
