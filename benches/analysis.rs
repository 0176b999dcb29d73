//! The analysis of single patterns.

use criterion::{Criterion, criterion_group, criterion_main};
use sparse_life::patterns;

fn analysis(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("analyze");
    group.sample_size(10);
    for name in [
        "pulsar",
        "r-pentomino",
        "acorn",
        "gosper-glider-gun",
        "puffer-train",
    ] {
        let board = patterns::get(name).unwrap();
        group.bench_function(name, |bencher| {
            bencher.iter(|| board.analyze(100_000).unwrap())
        });
    }
}

criterion_group!(benches, analysis);
criterion_main!(benches);
