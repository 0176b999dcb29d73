//! The analysis of single patterns, and of many small ones.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sparse_life::analysis::{Analyzer, Classifier, Search};
use sparse_life::{Board, Rule, Soup, Threads, patterns};

const SOUPS: u64 = 2000;

fn analysis(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("analyze");
    group.sample_size(10);
    for name in [
        "block",
        "glider",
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

/// The same soups by each way of analysing them, on one thread. Every run starts knowing no object.
fn soups(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("2,000 soups");
    group
        .sample_size(10)
        .throughput(Throughput::Elements(SOUPS));
    let soups = Vec::from_iter((0..SOUPS).map(|seed| Soup::default().generate(seed)));
    let analyzer = Analyzer::new().with_threads(Threads::ONE);
    group.bench_function("Search", |bencher| {
        bencher.iter(|| {
            let mut search = Search::default();
            search.set_threads(Threads::ONE);
            search.run(0..SOUPS).unwrap();
            search
        })
    });
    let mut each_soup = |name: &str, work: &dyn Fn(&mut Classifier, &Board)| {
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                let mut classifier = Classifier::new(analyzer);
                soups.iter().for_each(|soup| work(&mut classifier, soup));
            })
        });
    };
    each_soup("Classifier::census", &|classifier, soup| {
        black_box(classifier.census(soup).unwrap());
    });
    each_soup("Classifier::analyze", &|classifier, soup| {
        black_box(classifier.analyze(soup).unwrap());
    });
    each_soup("Analyzer::analyze", &|_, soup| {
        black_box(analyzer.analyze(soup).unwrap());
    });
}

/// A search of many rules builds each from its transitions.
fn rules(criterion: &mut Criterion) {
    let rule: Rule = "B2ak3nr4iy/S3-nr4ent5er".parse().unwrap();
    let transitions = rule.transitions().unwrap();
    criterion.bench_function("Rule::from_transitions", |bencher| {
        bencher.iter(|| Rule::from_transitions(black_box(&transitions).iter().copied()).unwrap())
    });
}

/// Rows of many objects, at a usual size and at ten times it.
fn scaling(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("analyze many");
    group.sample_size(10);
    let row = |name, count: i64, (dx, dy)| -> Board {
        let object = patterns::get(name).unwrap();
        let copy = |index| {
            object
                .iter()
                .map(move |(x, y)| (x + dx * index, y + dy * index))
        };
        (0..count).flat_map(copy).collect()
    };
    let block_at = |at| row("block", 1, (0, 0)).translated((at, at)).unwrap();
    for scale in [1, 10] {
        let stream = row("glider", 2600 * scale, (8, 8));
        for (name, board) in [
            ("column of blocks", row("block", 10_000 * scale, (0, 4))),
            ("gliders that leave a block", &stream | block_at(-20)),
            ("gliders that will hit a block", &stream | block_at(1 << 30)),
        ] {
            group.bench_function(format!("{name}/×{scale}"), |bencher| {
                bencher.iter(|| board.analyze(100_000).unwrap())
            });
        }
    }
}

criterion_group!(benches, analysis, soups, rules, scaling);
criterion_main!(benches);
