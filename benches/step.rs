//! `Board::step`, the hash set's own generation.

mod common;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sparse_life::Board;

use common::{acorn, bench_changing, soup, under};

fn steps(board: &mut Board, generations: u64) {
    (0..generations).for_each(|_| board.step().unwrap());
}

fn runs(c: &mut Criterion) {
    let mut group = c.benchmark_group("step/run");
    for (name, board, generations) in [
        ("acorn to 5206", acorn(), 5206),
        ("soup 256 to 100", soup(256), 100),
        (
            "torus 256 to 100",
            under("B3/S23:T256,256", &soup(256)),
            100,
        ),
    ] {
        bench_changing(
            &mut group,
            name,
            || board.clone(),
            |board| steps(board, generations),
        );
    }
}

/// The time per live cell should not depend on the distance between cells.
fn spread(c: &mut Criterion) {
    let mut group = c.benchmark_group("step/blinkers apart by");
    for power in [3, 20, 32, 50] {
        let corners = (0..100).flat_map(|y| (0..100).map(move |x| (x << power, y << power)));
        let mut board: Board = corners
            .flat_map(|(x, y)| [(x, y), (x + 1, y), (x + 2, y)])
            .collect();
        group.throughput(Throughput::Elements(board.population() as u64));
        group.bench_function(format!("2^{power}"), |b| b.iter(|| steps(&mut board, 1)));
    }
}

criterion_group!(name = benches; config = common::brief(); targets = runs, spread);
criterion_main!(benches);
