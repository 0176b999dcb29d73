//! What `Engine::Auto` chooses. It counts work and reads no clock, so these are exact.

use std::ops::ControlFlow;

use sparse_life::{Board, ByteSize, Engine, Limits, Simulation, Transform, patterns};

use crate::{ENGINES, common, glider_at, gun, on, stepped};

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

#[test]
fn ships_and_debris_on_a_tube_go_any_distance() {
    let (ship, block) = (
        patterns::get("lwss").unwrap(),
        patterns::get("block").unwrap(),
    );
    let (speed, _) = ship.analyze(4).unwrap().displacement().unwrap();
    let glider_x = -40 * speed.signum();
    let glider = |x: i64, y: i64| match speed {
        ..0 => glider_at((x, y)),
        _ => glider_at((-x, y)).transformed(Transform::FlipX).unwrap(),
    };
    for (height, transform) in [(64, Transform::Identity), (37, Transform::FlipDiagonal)] {
        let rule = match transform {
            Transform::Identity => format!("B3/S23:T0,{height}"),
            _ => format!("B3/S23:T{height},0"),
        };
        // The ship and the glider fly apart, and the block stays between them.
        let after = |periods: i64| {
            let mut tube = Board::with_rule(rule.parse().unwrap());
            let ship = ship.translated((speed * (periods + 20), 0)).unwrap();
            for part in [
                ship,
                block.clone(),
                glider(glider_x - speed.signum() * periods, periods),
            ] {
                tube.stamp(&part.transformed(transform).unwrap(), (0, 0))
                    .unwrap();
            }
            tube
        };
        assert_eq!(stepped(&after(0), 400), after(100));
        assert_eq!(after(0).advanced(1 << 40).unwrap(), after(1 << 38));
    }
}

#[test]
fn a_soup_on_a_tube_ends_as_it_does_on_the_tiles() {
    for (seed, grid) in ["T0,20", "T33,0", "T0,64"].into_iter().enumerate() {
        let mut tube = Board::with_rule(format!("B3/S23:{grid}").parse().unwrap());
        tube.stamp(&common::soup(24 + 8 * seed as i64), (0, 0))
            .unwrap();
        let mut tree = in_a_tree_under(&tube.rule().to_string(), tree_of(&tube));
        assert_eq!(after(9, &mut tree), Engine::HashLife);
        tree.advance(5000).unwrap();
        assert_eq!(tree, on(Engine::Tiles, &tube).advanced(5009).unwrap());
    }
}

/// `cells` in a tree, under a rule that only Auto can run there.
fn in_a_tree_under(rule: &str, mut cells: Simulation) -> Simulation {
    assert_eq!(cells.active_engine(), Engine::HashLife);
    cells.set_rule(rule.parse().unwrap()).unwrap();
    cells.set_engine(Engine::Auto);
    cells
}

fn tree_of(board: &Board) -> Simulation {
    let mut tree = on(Engine::HashLife, &Board::new()).advanced(1).unwrap();
    tree.extend(board);
    tree
}

#[test]
fn the_copies_of_a_tube_leave_nothing_past_the_edge() {
    let column: Board = (-4..4).map(|y| (i64::MAX, y)).collect();
    let mut tube = in_a_tree_under("B2/S2:T0,8", tree_of(&column));
    tube.step().unwrap();
    assert_eq!((tube.population(), tube.bounds()), (8, column.bounds()));
}

#[test]
fn an_oscillator_on_a_tube_near_the_edge_runs_for_any_number_of_generations() {
    let blinker = common::picture("OOO")
        .translated((i64::MAX - 1_000_000, 0))
        .unwrap();
    let mut tube = in_a_tree_under("B3/S23:T0,16", tree_of(&blinker));
    tube.advance(1 << 60).unwrap();
    assert_eq!(Board::from_iter(&tube), blinker);
}

#[test]
fn an_endless_row_is_checked_against_its_tube_at_once() {
    let mut row = tree_of(&common::picture(".. OO OO"));
    for power in 3..50 {
        row |= row.translated((1 << power, 0)).unwrap();
    }
    let error = row
        .clone()
        .set_rule("B3/S23:T0,4".parse().unwrap())
        .unwrap_err();
    assert_eq!(error.cell().map(|(_, y)| y), Some(2));
    assert_eq!(
        in_a_tree_under("B3/S23:T0,20", row)
            .advanced(1000)
            .unwrap()
            .population(),
        4 << 47
    );
}
