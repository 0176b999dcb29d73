//! The patterns and settings that the benchmarks share.

// No benchmark uses all of them.
#![allow(dead_code, unused_imports)]

#[path = "../../tests/common/soup.rs"]
mod soup;

use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BatchSize, BenchmarkGroup, Criterion};
use sparse_life::Board;

pub use soup::{soup, soups, splitmix64};

/// Seven cells that settle into 633 at generation 5,206.
pub fn acorn() -> Board {
    Board::from([(1, 0), (3, 1), (0, 2), (1, 2), (4, 2), (5, 2), (6, 2)])
}

/// The cells of `board` under another rule, centred so that they fit a grid of their own size.
pub fn under(rule: &str, board: &Board) -> Board {
    let bounds = board.bounds().unwrap();
    let middle = |min: i64, length: u128| min + length as i64 / 2;
    let (dx, dy) = (
        middle(bounds.min().0, bounds.width()),
        middle(bounds.min().1, bounds.height()),
    );
    let mut centred = Board::with_rule(rule.parse().unwrap());
    centred.extend(board.iter().map(|(x, y)| (x - dx, y - dy)));
    centred
}

/// Settings that keep a whole benchmark to a minute or so.
pub fn brief() -> Criterion {
    let criterion = Criterion::default().sample_size(10);
    criterion
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
}

/// Times `change` on a fresh value each time. Making and dropping the value are not timed.
pub fn bench_changing<T>(
    group: &mut BenchmarkGroup<'_, WallTime>,
    name: &str,
    mut fresh: impl FnMut() -> T,
    mut change: impl FnMut(&mut T),
) {
    group.bench_function(name, |b| {
        b.iter_batched_ref(&mut fresh, &mut change, BatchSize::PerIteration)
    });
}
