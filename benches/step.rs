//! `Board::step`, the hash set's own generation, and the cost of filling its tables.

mod common;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use sparse_life::{Board, Cell, Rect};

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
    let spacings = [
        ("2^3", 1 << 3),
        ("2^20", 1 << 20),
        ("2^32", 1 << 32),
        ("2^50", 1 << 50),
        ("2^52 + 2^20", (1 << 52) + (1 << 20)),
    ];
    for (name, spacing) in spacings {
        for side in [100, 316] {
            let corners = Rect::new((1, 1), (side, side)).cells();
            let mut board: Board = corners
                .flat_map(|(x, y)| [0, 1, 2].map(|dx| (x * spacing + dx, y * spacing)))
                .collect();
            group.throughput(Throughput::Elements(board.population() as u64));
            let id = BenchmarkId::new(name, board.population());
            group.bench_function(id, |b| b.iter(|| steps(&mut board, 1)));
        }
    }
}

/// The time per live cell should depend neither on the order of the cells nor much on their number.
fn tables(c: &mut Criterion) {
    let mut group = c.benchmark_group("step/tables");
    for side in [1414, 4472] {
        let board = soup(side);
        let sorted: Vec<Cell> = board.iter_sorted().collect();
        let beside = board.translated((side, 0)).unwrap();
        let name = |job: &str| format!("{job}/{}", board.population());
        group.throughput(Throughput::Elements(board.population() as u64));
        bench_changing(
            &mut group,
            &name("insert in row order"),
            Board::new,
            |copy| {
                sorted.iter().for_each(|&cell| _ = copy.insert(cell));
            },
        );
        bench_changing(
            &mut group,
            &name("insert in a board's order"),
            Board::new,
            |copy| {
                board.iter().for_each(|cell| _ = copy.insert(cell));
            },
        );
        bench_changing(
            &mut group,
            &name("union"),
            || board.clone(),
            |both| *both |= &beside,
        );
        bench_changing(
            &mut group,
            &name("first step"),
            || board.clone(),
            |board| steps(board, 1),
        );
        let stepped = || {
            let mut board = board.clone();
            steps(&mut board, 1);
            board
        };
        bench_changing(&mut group, &name("second step"), stepped, |board| {
            steps(board, 1)
        });
    }
}

/// The time per live cell should not depend on how many rows are within reach.
fn components(c: &mut Criterion) {
    let mut group = c.benchmark_group("step/components of a diagonal within 1000000");
    for length in [100_000, 1_000_000] {
        let diagonal: Board = (0..length).map(|n| (n, n)).collect();
        group.throughput(Throughput::Elements(length as u64));
        group.bench_function(length.to_string(), |b| {
            b.iter(|| diagonal.components_within(1_000_000))
        });
    }
}

criterion_group!(name = benches; config = common::brief(); targets = runs, spread, tables, components);
criterion_main!(benches);
