//! The SIMD kernel under each kind of rule.

mod common;

use criterion::{Criterion, criterion_group, criterion_main};
use sparse_life::{Engine, Simulation, Threads};

use common::{bench_changing, soup, under};

fn rules(c: &mut Criterion) {
    let mut group = c.benchmark_group("soup 256 to 1000");
    for rule in ["B3/S23", "B36/S23", "B3/S2-i34q", "B2-a/S12"] {
        let board = under(rule, &soup(256));
        let start = || {
            let mut simulation = Simulation::from(board.clone());
            simulation.set_engine(Engine::Tiles);
            simulation.set_threads(Threads::ONE);
            simulation
        };
        bench_changing(&mut group, rule, start, |s| s.advance(1000).unwrap());
    }
}

criterion_group!(name = benches; config = common::brief(); targets = rules);
criterion_main!(benches);
