//! The SIMD kernel under each kind of rule, the tiles in a game's frames, and the tiles beside a
//! plain dense loop.

mod common;

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sparse_life::{Bitboard, Board, Engine, Rect, Simulation, Threads};

use common::{bench_changing, soup, under};

/// Life, a B/S rule, and two rules that are close to one.
const NEAR_COUNTS: [&str; 4] = ["B3/S23", "B36/S23", "B3/S2-i34q", "B2-a/S12"];

/// Rules that are far from every B/S rule: four from Golly's collection, and a random table. Soups
/// die down under the first two, and explode under the rest.
const FAR_FROM_COUNTS: [&str; 5] = [
    "B2ein3cijn4cnrwy5cnq6e/S1c2-ai3acny4anqy5c6ek8",
    "B2-ac3ai/S1c2-n3-aky4a",
    "B2ak3nr4iy/S3-nr4ent5er",
    "B2aei3r4kn5jnr6k/S2ai3k4iknqr5r6ai",
    "MAPKZpDsx0rPq8Hc1vN7wYtE4uLbXo9aJf2GkS5hRiC3eWmUyA6lOdT+gIjBnMzVF/Qp0Zs8Dx1qHr4cNw7vYtKEg",
];

fn on_tiles(board: &Board) -> Simulation {
    let mut simulation = Simulation::from(board.clone());
    simulation.set_engine(Engine::Tiles);
    simulation.set_threads(Threads::ONE);
    // The first advance converts.
    simulation.advance(2).unwrap();
    simulation
}

fn rules(c: &mut Criterion) {
    let mut group = c.benchmark_group("soup 256 for 1000");
    for rule in NEAR_COUNTS.into_iter().chain(FAR_FROM_COUNTS) {
        let start = on_tiles(&under(rule, &soup(256)));
        let advance = |simulation: &mut Simulation| simulation.advance(1000).unwrap();
        bench_changing(&mut group, rule, || start.clone(), advance);
    }
}

/// Half of the frames are at odd generations, where a query steps the tiles that it reads.
fn frames(c: &mut Criterion) {
    let mut group = c.benchmark_group("100 frames with a population and a viewport");
    let viewport = Rect::new((-80, -45), (79, 44));
    for (rule, side) in [("B3/S23", 256), ("B3/S23", 2048), ("B3/S23:T256,256", 256)] {
        let start = on_tiles(&under(rule, &soup(side)));
        let play = |simulation: &mut Simulation| {
            for _ in 0..100 {
                simulation.step().unwrap();
                black_box((
                    simulation.population(),
                    simulation.cells_in(viewport).count(),
                ));
            }
        };
        let name = format!("soup {side} under {rule}");
        bench_changing(&mut group, &name, || start.clone(), play);
    }
}

/// A `Bitboard` is a plain dense loop over a fixed array, on the tiles' own gates. It has no margins,
/// no neighbours to gather and nothing to wake, so it is the limit for a fresh soup.
fn dense_limit(c: &mut Criterion) {
    const GENERATIONS: u64 = 200;
    let mut group = c.benchmark_group("cell generations of a fresh soup");

    let start = Bitboard::from_iter(soup(64).iter());
    group.throughput(Throughput::Elements(64 * 64 * GENERATIONS));
    group.bench_function("dense loop", |b| {
        b.iter(|| {
            let mut torus = black_box(start);
            torus.advance(GENERATIONS);
            torus
        })
    });

    for side in [1024, 3000] {
        let start = on_tiles(&soup(side));
        group.throughput(Throughput::Elements((side * side) as u64 * GENERATIONS));
        let advance = |simulation: &mut Simulation| simulation.advance(GENERATIONS).unwrap();
        bench_changing(
            &mut group,
            &format!("tiles, {side} wide"),
            || start.clone(),
            advance,
        );
    }
}

criterion_group!(name = benches; config = common::brief(); targets = rules, frames, dense_limit);
criterion_main!(benches);
