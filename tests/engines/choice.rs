//! What `Engine::Auto` chooses. It counts work and reads no clock, so these are exact.

use std::ops::ControlFlow;

use sparse_life::{Board, ByteSize, Engine, Limits, Simulation};

use crate::{ENGINES, common, gun, on, stepped};

fn after(generations: u64, simulation: &mut Simulation) -> Engine {
    simulation.advance(generations).unwrap();
    simulation.active_engine()
}

#[test]
fn a_soup_starts_on_tiles_and_ends_on_hashlife() {
    // A pulsar never sleeps, so the ash keeps the tiles at work.
    let mut board = common::soup(256);
    let pulsar = sparse_life::patterns::get("pulsar").unwrap();
    board.extend(pulsar.iter().map(|(x, y)| (x + 120, y - 9000)));
    let mut simulation = Simulation::from(board);
    assert_eq!(after(1000, &mut simulation), Engine::Tiles);
    assert_eq!(after(1_000_000_000_000, &mut simulation), Engine::HashLife);
    assert_eq!(
        simulation.population(),
        2991 + stepped(&pulsar, 2).population() as u128
    );
}

#[test]
fn chaos_in_a_tree_goes_back_to_tiles() {
    let mut simulation = Simulation::from(gun());
    assert_eq!(after(30_000, &mut simulation), Engine::HashLife);
    // The soup must be much more work than the gun's thousand gliders.
    simulation.extend(common::soup(768).iter().map(|(x, y)| (x - 1000, y)));
    assert_eq!(after(500, &mut simulation), Engine::Tiles);
}

#[test]
fn single_steps_never_leave_the_tiles() {
    let mut simulation = Simulation::from(gun());
    assert!((0..50_000).all(|_| after(1, &mut simulation) == Engine::Tiles));
}

#[test]
fn a_pattern_too_large_for_tiles_runs_in_a_tree() {
    let blinkers = (0..3600).flat_map(|n| (0..3).map(move |x| (n % 60 * 64 + x, n / 60 * 64)));
    let board: Board = blinkers.collect();
    let mut simulation = on(Engine::Auto, &board);
    simulation.set_limits(Limits::default().with_memory(ByteSize::kib(512)));
    assert_eq!(after(10, &mut simulation), Engine::HashLife);
    assert_eq!(simulation.to_board().unwrap(), board);
}

#[test]
fn engines_parse_from_their_names() {
    for engine in ENGINES {
        assert_eq!(
            engine.to_string().to_uppercase().parse::<Engine>().unwrap(),
            engine
        );
    }
    assert!("quicklife".parse::<Engine>().is_err());
}

#[test]
fn a_tree_in_which_nothing_happens_does_not_crawl() {
    for cells in ["", "OO OO", "OOO", "O"] {
        let board = common::picture(cells);
        let mut simulation = on(Engine::HashLife, &board);
        simulation.advance(2).unwrap();
        simulation.set_engine(Engine::Auto);
        let mut polls = 0;
        let outcome = simulation.advance_with(1 << 60, |_| {
            polls += 1;
            assert!(polls < 10_000);
            ControlFlow::Continue(())
        });
        outcome.unwrap();
        assert_eq!(simulation.to_board().unwrap(), stepped(&board, 2));
    }
}
