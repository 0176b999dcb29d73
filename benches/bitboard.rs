//! Small patterns: a catalyst search beside the same search on a plain array, a `Bitboard`'s
//! operations, and glider collisions.

#[path = "common/catalysts.rs"]
mod catalysts;
mod common;
#[path = "common/plain.rs"]
mod plain;

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sparse_life::analysis::{Analyzer, Classifier};
use sparse_life::{Bitboard, BitboardRule, Board, Direction, Glider, Transform};

use catalysts::{CatalystSearch, PLACEMENTS};
use common::{soup, splitmix64, under};
use plain::Plain;

const EATER: &str = "2o$obo$2bo$2b2o!";
const ACTIVE: [(&str, &str); 3] = [
    ("Herschel", "o$3o$obo$2bo!"),
    ("R-pentomino", "b2o$2o$bo!"),
    ("pi-heptomino", "3o$obo$obo!"),
];

fn board(rle: &str) -> Board {
    rle.parse().unwrap()
}

fn bitboard(board: &Board) -> Bitboard {
    Bitboard::try_from(board).unwrap()
}

/// A soup that fills the torus, after `generations`.
fn aged_soup(generations: u64) -> Bitboard {
    let mut cells = bitboard(&under("B3/S23", &soup(64)));
    cells.advance(generations);
    cells
}

fn catalyst_search(c: &mut Criterion) {
    let mut group = c.benchmark_group("catalyst placements");
    group.throughput(Throughput::Elements(PLACEMENTS));
    for (name, active) in ACTIVE {
        let ours = CatalystSearch::<Bitboard>::new(&board(active), &board(EATER));
        let plain = CatalystSearch::<Plain>::new(&board(active), &board(EATER));
        assert_eq!(ours.run(), plain.run_with_avx2());
        group.bench_function(format!("{name}/Bitboard"), |b| {
            b.iter(|| black_box(&ours).run())
        });
        group.bench_function(format!("{name}/plain array with AVX2"), |b| {
            b.iter(|| black_box(&plain).run_with_avx2())
        });
    }
}

/// The time of a match depends on how many offsets the live cells leave, so there are three ages.
fn offsets(c: &mut Criterion) {
    let mut group = c.benchmark_group("an eater at every offset");
    let eater = bitboard(&board(EATER));
    let margin = eater.dilated() - eater;
    for generations in [0, 100, 1000] {
        let cells = (aged_soup(generations) - margin) | eater;
        assert!(cells.matching_offsets(&eater, &margin).contains((0, 0)));
        group.bench_function(format!("matching in a soup at {generations}"), |b| {
            b.iter(|| black_box(&cells).matching_offsets(&eater, &margin))
        });
    }
    let cells = aged_soup(100);
    group.bench_function("interacting", |b| {
        b.iter(|| black_box(&cells).interacting_offsets(&eater))
    });
}

fn steps(c: &mut Criterion) {
    let mut group = c.benchmark_group("one generation");
    for name in ["B3/S23", "B36/S23", "B2-ac3ai/S1c2-n3-aky4a"] {
        let rule = BitboardRule::new(name.parse().unwrap()).unwrap();
        let mut cells = aged_soup(0);
        group.bench_function(name, |b| b.iter(|| rule.step(black_box(&mut cells))));
    }
}

fn operations(c: &mut Criterion) {
    let mut group = c.benchmark_group("ash");
    let ash = aged_soup(1000);
    let cells = || black_box(&ash);
    group.bench_function("population", |b| b.iter(|| cells().population()));
    group.bench_function("bounds", |b| b.iter(|| cells().bounds()));
    group.bench_function("dilated", |b| b.iter(|| cells().dilated()));
    group.bench_function("translated", |b| {
        b.iter(|| cells().translated(black_box((5, -11))))
    });
    group.bench_function("transformed", |b| {
        b.iter(|| cells().transformed(black_box(Transform::FlipAntidiagonal)))
    });
    group.bench_function("components", |b| b.iter(|| cells().components().count()));
}

/// Each collision is placed, tested for whether it can come from infinity, and classified.
fn collisions(c: &mut Criterion) {
    let mut group = c.benchmark_group("three-glider collisions");
    let mut classifier = Classifier::new(Analyzer::new());
    let mut random = splitmix64(1);
    group.bench_function("one", |b| {
        b.iter(|| {
            let directions = [
                Direction::SouthEast,
                Direction::SouthWest,
                Direction::NorthWest,
            ];
            let gliders = directions.map(|direction| {
                let bits = random.next().unwrap();
                let (lane, delay) = ((bits % 11) as i64 - 5, (bits >> 32) as i64 % 24);
                Glider::new(direction, lane, -16 - delay).unwrap()
            });
            let board = Board::from_iter(gliders.into_iter().flat_map(Glider::cells));
            Glider::can_come_from_infinity(&gliders).then(|| classifier.census(&board).unwrap())
        })
    });
}

criterion_group!(name = benches; config = common::brief(); targets = catalyst_search, offsets, steps, operations, collisions);
criterion_main!(benches);
