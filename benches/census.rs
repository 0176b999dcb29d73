//! The soup search. `apgluxe.py` runs it side by side with Catagolue's searcher.

use criterion::{BatchSize, BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use sparse_life::Threads;
use sparse_life::analysis::{Search, SearchSettings};

const SOUPS: u64 = 10_000;

/// Each run starts a new search, so it pays for meeting every kind of object for the first time.
fn census(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("census of 10,000 soups");
    group
        .sample_size(10)
        .throughput(Throughput::Elements(SOUPS));
    for (name, rule, threads) in [
        ("one thread", "B3/S23", Threads::ONE),
        ("all threads", "B3/S23", Threads::ALL),
        ("HighLife", "B36/S23", Threads::ONE),
        ("an isotropic rule", "B2n3/S23-q", Threads::ONE),
    ] {
        let settings = SearchSettings::new().with_rule(rule.parse().unwrap());
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                let mut search = Search::new(settings);
                search.set_threads(threads);
                search.run(0..SOUPS).unwrap();
                search
            })
        });
    }
}

/// The ranges of one search lie between those of the other, so each goes into the middle.
fn merging(criterion: &mut Criterion) {
    let every_fourth_seed = |first: u64, ranges: u64| -> Search {
        let seeds = (0..ranges).map(|index| first + 4 * index);
        let lines = seeds.map(|seed| format!("seeds {seed} {}\n", seed + 1));
        let results = lines.collect::<String>() + "end";
        let text = Search::default().to_string().replace("end", &results);
        text.parse().unwrap()
    };
    let mut group = criterion.benchmark_group("merging seed ranges");
    for ranges in [30_000, 300_000] {
        let (one, other) = (every_fourth_seed(0, ranges), every_fourth_seed(2, ranges));
        group
            .sample_size(10)
            .throughput(Throughput::Elements(ranges));
        group.bench_function(BenchmarkId::from_parameter(ranges), |bencher| {
            let merge = |one: &mut Search| one.merge(&other).unwrap();
            bencher.iter_batched_ref(|| one.clone(), merge, BatchSize::LargeInput)
        });
    }
}

criterion_group!(benches, census, merging);
criterion_main!(benches);
