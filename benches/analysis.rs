//! The analysis of single patterns.

use criterion::{Criterion, criterion_group, criterion_main};
use sparse_life::{Board, patterns};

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

criterion_group!(benches, analysis, scaling);
criterion_main!(benches);
