//! The soup search.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sparse_life::Threads;
use sparse_life::analysis::Search;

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

criterion_group!(benches, census);
criterion_main!(benches);
