//! Bounded arrays: the step in place, and conversions both ways.

mod common;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sparse_life::{Board, Rect, Simulation, grid};

use common::{bench_changing, soup};

const SIDE: i64 = 1024;

fn arrays(c: &mut Criterion) {
    let (board, window) = (soup(SIDE), Rect::new((0, 0), (SIDE - 1, SIDE - 1)));
    let rows: Vec<Vec<u8>> = board.to_grid(window).unwrap();
    let mut simulation = Simulation::from(board.clone());
    simulation.advance(2).unwrap();

    let mut group = c.benchmark_group("arrays of 1024×1024");
    group.throughput(Throughput::Elements((SIDE * SIDE) as u64));
    bench_changing(
        &mut group,
        "grid::step",
        || rows.clone(),
        |rows| grid::step(rows).unwrap(),
    );
    group.bench_function("Board::from_grid", |b| {
        b.iter(|| Board::from_grid(&rows).unwrap())
    });
    group.bench_function("Board::to_grid", |b| {
        b.iter(|| board.to_grid::<u8>(window).unwrap())
    });
    group.bench_function("Simulation::to_flat", |b| {
        b.iter(|| simulation.to_flat::<u8>(window).unwrap())
    });
}

criterion_group!(name = benches; config = common::brief(); targets = arrays);
criterion_main!(benches);
