//! The edges of `i64`, of `u64` and of a bounded grid.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use sparse_life::{Board, ByteSize, Engine, ErrorKind, Limits, Rect, Simulation, patterns};

use crate::{ENGINES, FAST_ENGINES, common, glider_at, gun, on, stepped};

#[test]
fn every_engine_stops_at_the_edge_when_the_step_does() {
    let cases = (
        common::unbounded_rules(),
        prop_oneof![common::positions(5), common::positions(12)],
        common::cells(5, 40),
        1..30_u64,
    );
    let (stopped, finished) = (Cell::new(0), Cell::new(0));
    let outcome =
        TestRunner::new(common::config(120)).run(&cases, |(model, (x, y), cells, count)| {
            let start = model.board(cells.into_iter().map(|(dx, dy)| (x + dx, y + dy)));
            let mut board = start.clone();
            let expected = (0..count)
                .try_for_each(|_| board.step())
                .map_err(|error| error.to_string());
            let tally = if expected.is_err() {
                &stopped
            } else {
                &finished
            };
            tally.set(tally.get() + 1);
            for engine in ENGINES {
                let mut simulation = on(engine, &start);
                prop_assert_eq!(
                    &simulation.advance(count).map_err(|error| error.to_string()),
                    &expected
                );
                prop_assert_eq!(simulation.generation(), board.generation());
                prop_assert_eq!(simulation.bounds(), board.bounds());
                prop_assert_eq!(&simulation.to_board().unwrap(), &board);
            }
            Ok(())
        });
    outcome.unwrap();
    let (stopped, finished) = (stopped.get(), finished.get());
    assert!(
        stopped >= 10 && finished >= 10,
        "{stopped} cases stopped at the edge and {finished} did not"
    );
}

#[test]
fn a_glider_that_would_leave_in_the_middle_of_a_jump_is_stopped_at_the_edge() {
    let mut last = glider_at((i64::MAX - 5, 7));
    while last.step().is_ok() {}
    let distance = 1 << 50;
    let start = glider_at((i64::MAX - 5 - distance, 7 - distance));
    for engine in [Engine::Auto, Engine::HashLife] {
        let mut simulation = on(engine, &start);
        assert_eq!(
            simulation.advance(1 << 60).unwrap_err().kind(),
            ErrorKind::OutsidePlane
        );
        assert_eq!(
            simulation.generation(),
            4 * distance as u64 + last.generation()
        );
        assert_eq!(simulation.to_board().unwrap(), last);

        last.iter()
            .for_each(|cell| assert!(simulation.remove(cell)));
        simulation.advance(1 << 60).unwrap();
    }

    let mut board = start.clone();
    assert_eq!(
        board.advance(1 << 60).unwrap_err().kind(),
        ErrorKind::OutsidePlane
    );
    assert_eq!((&board, board.generation()), (&start, 0));
}

#[test]
fn an_edit_at_the_edge_is_noticed_after_an_advance() {
    for engine in ENGINES {
        let mut simulation = on(engine, &glider_at((0, 0)));
        simulation.advance(3).unwrap();
        simulation.extend([(5, i64::MIN), (6, i64::MIN), (7, i64::MIN)]);
        assert_eq!(
            simulation.advance(2).unwrap_err().kind(),
            ErrorKind::OutsidePlane
        );
        assert_eq!((simulation.generation(), simulation.population()), (3, 8));
    }
}

#[test]
fn blocks_in_all_four_corners_stay() {
    let ends = [i64::MIN, i64::MIN + 1, i64::MAX - 1, i64::MAX];
    let corners: Board = ends
        .into_iter()
        .flat_map(|x| ends.map(|y| (x, y)))
        .collect();
    for engine in ENGINES {
        let mut simulation = on(engine, &corners);
        simulation.advance(5).unwrap();
        assert_eq!(simulation.bounds(), Some(Rect::PLANE));
        assert_eq!(simulation.to_board().unwrap(), corners);
    }
}

#[test]
fn a_generation_past_u64_is_refused_before_any_work() {
    for engine in ENGINES {
        let mut simulation = on(engine, &glider_at((0, 0)));
        simulation.set_generation(u64::MAX - 4);
        assert_eq!(
            simulation.advance(5).unwrap_err().kind(),
            ErrorKind::GenerationOverflow
        );
        simulation.advance(4).unwrap();
        assert_eq!(simulation.generation(), u64::MAX);
        assert_eq!(simulation.to_board().unwrap(), glider_at((1, 1)));
    }
}

#[test]
fn a_cell_outside_the_grid_is_named_until_it_is_removed() {
    let mut board = glider_at((0, 0));
    board.set_rule("B3/S23:P20,20".parse().unwrap()).unwrap();
    for engine in [Engine::Auto, Engine::Sparse, Engine::Tiles] {
        let mut simulation = on(engine, &board);
        simulation.advance(1).unwrap();
        assert!(simulation.insert((3, -500)));
        let error = simulation.advance(1).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutsideGrid);
        assert!(error.to_string().contains("(3, -500)"), "{error}");
        let smaller = simulation.set_rule("B3/S23:T9,9".parse().unwrap());
        assert_eq!(smaller.unwrap_err().kind(), ErrorKind::OutsideGrid);

        assert!(simulation.remove((3, -500)));
        simulation.advance(50).unwrap();
        assert_eq!(simulation.to_board().unwrap(), stepped(&board, 51));
    }
}

#[test]
fn hashlife_refuses_a_bounded_grid_and_auto_leaves_it() {
    let mut simulation = on(Engine::HashLife, &glider_at((0, 0)));
    simulation.advance(4).unwrap();
    simulation
        .set_rule("B3/S23:T10,10".parse().unwrap())
        .unwrap();
    assert_eq!(
        simulation.advance(40).unwrap_err().kind(),
        ErrorKind::Unsupported
    );
    simulation.set_engine(Engine::Auto);
    simulation.advance(40).unwrap();
    assert_eq!(Board::from_iter(simulation.iter()), glider_at((1, 1)));
}

#[test]
fn an_oscillator_at_or_near_the_edge_runs_for_any_number_of_generations() {
    let pentadecathlon = common::picture("..O....O.. OO.OOOO.OO ..O....O..");
    for distance in [13, 1000, 1 << 20, 1 << 40] {
        let start = pentadecathlon.translated((i64::MAX - distance, 0)).unwrap();
        for engine in FAST_ENGINES {
            let mut simulation = on(engine, &start);
            simulation.advance(u64::MAX - 1).unwrap();
            assert_eq!(
                simulation.to_board().unwrap(),
                stepped(&start, (u64::MAX - 1) % 15)
            );
        }
    }
}

#[test]
fn a_block_near_the_edge_does_not_hold_up_a_distant_glider() {
    let start = Board::load("tests/engines/faults/edge-glider.lif").unwrap();
    let expected = (&start - glider_at((0, 0))) | glider_at((1 << 38, 1 << 38));
    for engine in FAST_ENGINES {
        assert_eq!(
            on(engine, &start)
                .advanced(1 << 40)
                .unwrap()
                .to_board()
                .unwrap(),
            expected
        );
    }
}

#[test]
fn a_ship_flies_along_the_edge_and_a_gun_fires_away_from_it() {
    let ship = patterns::get("lwss").unwrap();
    let (dx, _) = ship.analyze(4).unwrap().displacement().unwrap();
    let ship = ship.translated((0, i64::MIN + 2)).unwrap();
    assert_eq!(
        ship.advanced(1 << 40).unwrap(),
        ship.translated((dx << 38, 0)).unwrap()
    );

    let gun = on(
        Engine::Auto,
        &gun().translated((i64::MIN, i64::MIN + 1)).unwrap(),
    );
    assert_eq!(gun.advanced(30 << 35).unwrap().population(), 36 + (5 << 35));
}

#[test]
fn an_edge_with_too_many_cells_to_list_gets_an_answer_under_a_small_cap() {
    for name in ["edge-column.mc", "full64.mc"] {
        let mut simulation = Simulation::load(format!("tests/engines/faults/{name}")).unwrap();
        simulation.set_limits(Limits::default().with_memory(ByteSize::mib(1)));
        // Both are made of blocks, which stay.
        let start = simulation.clone();
        for generations in [1, 1 << 50] {
            simulation.advance(generations).unwrap();
            assert!(simulation == start);
        }

        // Blocks that are three cells tall give birth beside them.
        simulation |= start.translated((0, 1)).unwrap();
        let error = simulation.advance(1).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutsidePlane, "{error}");
        assert!(simulation.contains(error.cell().unwrap()));
    }
}

proptest! {
    #![proptest_config(common::config(40))]

    #[test]
    fn a_long_advance_near_the_edge_stops_where_the_step_does(
        corner in prop::sample::select(&[(i64::MIN + 14, 5), (-7, i64::MAX - 14), (i64::MAX - 9, i64::MIN + 20)][..]),
        cells in common::cells(4, 40),
    ) {
        let start = Board::from_iter(cells).translated(corner).unwrap();
        let mut board = start.clone();
        let Err(expected) = (0..400).try_for_each(|_| board.step()) else {
            // A rejected case does not count towards the 40, so all of those reach the edge.
            return Err(TestCaseError::reject("the pattern stays clear of the edge"));
        };
        for engine in ENGINES {
            let mut simulation = on(engine, &start);
            prop_assert_eq!(simulation.advance(1 << 40).unwrap_err().to_string(), expected.to_string());
            prop_assert_eq!(&simulation.to_board().unwrap(), &board);
        }
    }
}

#[test]
fn a_long_row_on_the_edge_is_judged_whole() {
    // Under B2c a gap in this row would give a birth past the edge, but the row has none.
    let mut board = Board::with_rule("B2c/S23".parse().unwrap());
    board.extend((0..2000).map(|x| (x, i64::MAX)));
    for engine in Engine::ALL {
        let mut simulation = Simulation::from(board.clone());
        simulation.set_engine(*engine);
        simulation.advance(3).unwrap();
        // Each generation takes one cell off either end.
        assert_eq!(simulation.population(), 1994, "{engine:?}");
    }
}
