//! The tiles, HashLife and the choice between them. `peers/compare.py` has the longer workloads.

mod common;

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use sparse_life::{Board, Engine, History, Rect, Simulation, Threads, patterns};

use common::{acorn, bench_changing, soup, under};

fn simulation(board: &Board, engine: Engine, threads: Threads) -> Simulation {
    let mut simulation = Simulation::from(board.clone());
    simulation.set_engine(engine);
    simulation.set_threads(threads);
    simulation
}

fn advance(c: &mut Criterion) {
    let all = &[Engine::Auto, Engine::Tiles, Engine::HashLife][..];
    let (tiles, hashlife) = (&[Engine::Tiles][..], &[Engine::Auto, Engine::HashLife][..]);
    let gun = patterns::get("gosper-glider-gun").unwrap();
    for (name, board, generations, engines) in [
        ("acorn to 5206", acorn(), 5206, all),
        ("soup 256 to 10000", soup(256), 10_000, all),
        ("soup 1024 to 1000", soup(1024), 1000, all),
        ("gun to 10000", gun.clone(), 10_000, all),
        ("gun to 2^40", gun, 1 << 40, hashlife),
        ("soup 256 to 10^12", soup(256), 1_000_000_000_000, hashlife),
        (
            "HighLife 256 to 1000",
            under("B36/S23", &soup(256)),
            1000,
            tiles,
        ),
        (
            "isotropic 256 to 1000",
            under("B3/S2-i34q", &soup(256)),
            1000,
            tiles,
        ),
        (
            "torus 256 to 1000",
            under("B3/S23:T256,256", &soup(256)),
            1000,
            tiles,
        ),
    ] {
        let mut group = c.benchmark_group(name);
        for &engine in engines {
            let start = || simulation(&board, engine, Threads::ONE);
            bench_changing(&mut group, &format!("{engine:?}"), start, |s| {
                s.advance(generations).unwrap()
            });
        }
    }
}

/// Gathering the envelope, beside the same run without it.
fn history(c: &mut Criterion) {
    let gun = patterns::get("gosper-glider-gun").unwrap();
    let torus = under("B3/S23:T256,256", &soup(256));
    for (name, board, generations) in [
        ("acorn to 5206", acorn(), 5206),
        ("soup 1024 to 1000", soup(1024), 1000),
        ("gun to 10000", gun, 10_000),
        ("torus 256 to 1000", torus, 1000),
    ] {
        let mut group = c.benchmark_group(format!("history of {name}"));
        let start = || Some(simulation(&board, Engine::Tiles, Threads::ONE));
        bench_changing(&mut group, "without", start, |s| {
            s.take().unwrap().advance(generations).unwrap()
        });
        bench_changing(&mut group, "with", start, |s| {
            let mut history = History::from(s.take().unwrap());
            history.advance(generations).unwrap()
        });
    }
}

fn threads(c: &mut Criterion) {
    let (mut group, board) = (c.benchmark_group("threads on soup 2048 to 500"), soup(2048));
    for (name, threads) in [("one", Threads::ONE), ("all", Threads::ALL)] {
        let start = || simulation(&board, Engine::Tiles, threads);
        bench_changing(&mut group, name, start, |s| s.advance(500).unwrap());
    }
}

fn short_calls(c: &mut Criterion) {
    let mut group = c.benchmark_group("short calls");
    // The soup is still burning at the end, and every frame reads it.
    let (viewport, board) = (Rect::new((0, 0), (319, 179)), soup(512));
    let frames = |s: &mut Simulation| {
        for _ in 0..1000 {
            s.step().unwrap();
            black_box((s.population(), s.cells_in(viewport).count()));
        }
    };
    bench_changing(
        &mut group,
        "1000 frames of soup 512",
        || Simulation::from(board.clone()),
        frames,
    );
    bench_changing(
        &mut group,
        "Board::advance(100)",
        || soup(256),
        |board| board.advance(100).unwrap(),
    );
}

/// A game that redraws only what changed. The plain step is its limit.
fn changes(c: &mut Criterion) {
    for side in [200, 1000] {
        let mut group = c.benchmark_group(format!("1000 frames of torus {side}"));
        let board = under(&format!("B3/S23:T{side},{side}"), &soup(side));
        let start = || simulation(&board, Engine::Auto, Threads::ONE);
        bench_changing(&mut group, "step", start, |s| {
            (0..1000).for_each(|_| s.step().unwrap())
        });
        bench_changing(&mut group, "step_with_changes", start, |s| {
            (0..1000).for_each(|_| _ = black_box(s.step_with_changes().unwrap()))
        });
    }
}

/// The cost should follow the cells, whatever their order.
fn extend(c: &mut Criterion) {
    for side in [1414, 4472] {
        let (board, empty) = (soup(side), Simulation::new);
        let sorted: Vec<_> = board.iter_sorted().collect();
        let mut group = c.benchmark_group(format!(
            "extend by {} million cells",
            (side * side + 1_000_000) / 2_000_000
        ));
        bench_changing(&mut group, "a board's order", empty, |s| s.extend(&board));
        bench_changing(&mut group, "row order", empty, |s| s.extend(&sorted));
    }
}

/// The cost should follow the logarithm of the generations.
fn near_the_edge(c: &mut Criterion) {
    let block = patterns::get("block")
        .unwrap()
        .translated((i64::MIN + 10, 0));
    let board = patterns::get("glider").unwrap() | block.unwrap();
    let mut group = c.benchmark_group("a glider, and a block near the edge");
    for generations in [1 << 40, 10 << 40] {
        let start = || Simulation::from(board.clone());
        bench_changing(&mut group, &generations.to_string(), start, |s| {
            s.advance(generations).unwrap()
        });
    }
}

/// What a search asks after every generation. None of it should cost much more than a step.
fn comparisons(c: &mut Criterion) {
    let eater = Board::from([(0, 0), (1, 0), (0, 1), (2, 1), (2, 2), (2, 3), (3, 3)]);
    let eater = eater.translated((20, 0)).unwrap();
    let elsewhere = eater.translated((0, 9)).unwrap();
    let start = patterns::get("r-pentomino").unwrap() | &eater;
    for engine in [Engine::Sparse, Engine::Tiles, Engine::HashLife] {
        // The tiles hold even generations, and work out an odd one for each query.
        for generations in [18, 19] {
            let life = simulation(&start, engine, Threads::ONE)
                .advanced(generations)
                .unwrap();
            let twin = life.clone();
            let mut group = c.benchmark_group(format!("{} cells on {engine:?}", life.population()));
            let queries: [(&str, &dyn Fn() -> bool); 4] = [
                ("is_superset of 7", &|| life.is_superset(&eater)),
                ("is_disjoint from 7", &|| life.is_disjoint(&elsewhere)),
                ("==", &|| life == twin),
                ("contains", &|| life.contains(black_box((22, 2)))),
            ];
            for (name, query) in queries {
                assert!(query());
                group.bench_function(name, |bencher| bencher.iter(query));
            }
        }
    }
}

criterion_group!(name = benches; config = common::brief(); targets = advance, history, threads, short_calls, changes, comparisons, extend, near_the_edge);
criterion_main!(benches);
