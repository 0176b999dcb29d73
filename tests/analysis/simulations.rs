//! The analysis of simulations, and of patterns too large to list.

use std::ops::ControlFlow;

use sparse_life::analysis::{Analyzer, Kind};
use sparse_life::{Board, ByteSize, Engine, ErrorKind, Limits, Rect, Simulation, Soup};

use crate::{analyzed, pattern, placed};

/// 2^`doublings` copies of `board`, 64 cells apart in a square, as a tree.
fn tiled(board: Board, doublings: u32) -> Simulation {
    let mut simulation = Simulation::from(board);
    simulation.set_engine(Engine::HashLife);
    simulation.step().unwrap();
    for doubling in 0..doublings {
        let step = 64 << (doubling / 2);
        let shift = if doubling % 2 == 0 {
            (step, 0)
        } else {
            (0, step)
        };
        simulation |= simulation.translated(shift).unwrap();
    }
    simulation
}

#[test]
fn every_engine_gives_the_verdict_of_the_board() {
    for name in [
        "pulsar",
        "lwss",
        "diehard",
        "r-pentomino",
        "gosper-glider-gun",
    ] {
        for engine in [Engine::Sparse, Engine::Tiles, Engine::HashLife] {
            let mut simulation = Simulation::from(pattern(name));
            simulation.set_engine(engine);
            simulation.advance(7).unwrap();
            let board = simulation.to_board().unwrap();
            assert_eq!(simulation.analyze(100_000).unwrap(), analyzed(&board));
        }
    }
}

#[test]
fn a_huge_tree_is_never_listed() {
    let ships = tiled(pattern("lwss"), 40);
    let line = ships.analyze(20).unwrap().to_string();
    assert_eq!(line, "spaceship of period 4, c/2 orthogonal");

    // Only the middle shows that the period is not 2, or that there is none.
    let middle = (64 << 19) + 20;
    let blinkers = tiled(pattern("blinker"), 40);
    let with = |name| {
        (&blinkers | placed(name, (middle, middle)))
            .analyze(20)
            .unwrap()
    };
    assert_eq!(with("pulsar").period(), Some(6));
    assert_eq!(with("glider").kind(), Kind::Unknown);
}

#[test]
fn a_cap_too_small_for_the_pattern_is_an_error() {
    let soup = Soup::new(Rect::new((0, 0), (499, 499)))
        .unwrap()
        .generate(1);
    let limits = Limits::default().with_memory(ByteSize::kib(16));
    let outcome = Analyzer::new().with_limits(limits).analyze(&soup);
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::OutOfMemory);
}

#[test]
fn a_proof_of_growth_stops_at_whichever_poll_asks_it_to() {
    let gun = pattern("gosper-glider-gun");
    let run = |last: u64| {
        let mut polls = 0;
        let outcome = Analyzer::new().analyze_with(&gun, |_| {
            polls += 1;
            if polls < last {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        (outcome, polls)
    };
    let (_, all) = run(u64::MAX);
    for last in (1..=20).map(|part| all * part / 20) {
        assert_eq!(run(last).0.unwrap_err().kind(), ErrorKind::Cancelled);
    }
}
