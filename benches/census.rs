//! The soup search, and the analysis of single patterns.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sparse_life::analysis::Search;
use sparse_life::{Threads, patterns};

const SOUPS: u64 = 1000;

/// Each run starts a new search, so it pays for meeting every kind of object for the first time.
fn census(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("census of 1,000 soups");
    group
        .sample_size(10)
        .throughput(Throughput::Elements(SOUPS));
    for (name, threads) in [("one thread", Threads::ONE), ("all threads", Threads::ALL)] {
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                let mut search = Search::default();
                search.set_threads(threads);
                search.run(0..SOUPS).unwrap();
                search
            })
        });
    }
}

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

criterion_group!(benches, census, analysis);
criterion_main!(benches);
