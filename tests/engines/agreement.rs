//! Random uses of a simulation, each mirrored on a board that only ever steps.

use std::ops::ControlFlow;

use proptest::prelude::*;
use proptest::sample::select;
use sparse_life::{Board, ByteSize, Cell, Engine, ErrorKind, Limits, Rect, Simulation, Threads};

use crate::common::{self, ModelRule};
use crate::{ENGINES, FAST_ENGINES, glider_at, on, stepped};

#[derive(Clone, Debug)]
enum Action {
    Advance(u64),
    /// An advance that is cancelled at that poll.
    Cancel(u64, u32),
    Toggle(Vec<Cell>),
    Use(Engine),
    ChangeRule(ModelRule),
    Clear,
    Clone,
}

fn actions() -> impl Strategy<Value = Vec<Action>> {
    let action = prop_oneof![
        6 => (0..40_u64).prop_map(Action::Advance),
        2 => (1..40_u64, 0..4_u32).prop_map(|(count, poll)| Action::Cancel(count, poll)),
        3 => common::cells(35, 12).prop_map(Action::Toggle),
        4 => select(&ENGINES[..]).prop_map(Action::Use),
        1 => common::unbounded_rules().prop_map(Action::ChangeRule),
        1 => select(&[Action::Clone, Action::Clone, Action::Clear][..]),
    ];
    prop::collection::vec(action, 1..10)
}

fn perform(action: Action, model: &mut ModelRule, board: &mut Board, simulation: &mut Simulation) {
    match action {
        Action::Advance(count) => {
            simulation.advance(count).unwrap();
            *board = stepped(board, count);
        }
        Action::Cancel(count, mut polls) => {
            let outcome = simulation.advance_with(count, |_| {
                polls = polls.wrapping_sub(1);
                if polls == u32::MAX {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
            let done = simulation.generation() - board.generation();
            match outcome {
                Ok(()) => assert_eq!(done, count),
                Err(error) => assert_eq!(error.kind(), ErrorKind::Cancelled),
            }
            *board = stepped(board, done);
        }
        Action::Toggle(cells) => {
            for cell in cells.into_iter().map(|cell| model.grid.wrapped(cell)) {
                assert_eq!(simulation.toggle(cell), board.toggle(cell));
            }
        }
        Action::Use(Engine::HashLife | Engine::StreamLife) if board.rule().grid().is_some() => {}
        Action::Use(engine) => simulation.set_engine(engine),
        Action::ChangeRule(rule) => {
            board.set_rule(rule.rule()).unwrap();
            simulation.set_rule(rule.rule()).unwrap();
            *model = rule;
        }
        Action::Clear => {
            board.clear();
            simulation.clear();
        }
        Action::Clone => *simulation = simulation.clone(),
    }
}

#[track_caller]
fn assert_same(simulation: &Simulation, board: &Board) {
    assert_eq!(simulation.to_board().unwrap(), *board);
    assert_eq!(simulation.generation(), board.generation());
    assert_eq!(simulation.population(), board.population() as u128);
    assert_eq!(simulation.bounds(), board.bounds());
    assert_eq!(simulation.is_empty(), board.is_empty());
    for rect in [
        Rect::new((-3, -30), (29, 1)),
        Rect::new((-900, 5), (900, 900)),
    ] {
        let seen: Board = simulation.cells_in(rect).collect();
        assert_eq!(seen, board.cells_in(rect).collect());
        assert_eq!(simulation.cells_in(rect).count(), seen.population());
    }
    for cell in (-40..40).map(|n| (n, n / 3)) {
        assert_eq!(simulation.contains(cell), board.contains(cell));
    }
}

proptest! {
    #![proptest_config(common::config(160))]

    #[test]
    fn any_sequence_of_calls_gives_the_cells_of_the_step(
        mut model in prop_oneof![3 => common::unbounded_rules(), 2 => common::bounded_rules(90)],
        cells in common::cells(14, 250),
        actions in actions(),
    ) {
        let mut board = model.board(cells);
        let mut simulation = Simulation::from(board.clone());
        for action in actions {
            perform(action, &mut model, &mut board, &mut simulation);
            assert_same(&simulation, &board);
        }
    }
}

proptest! {
    #![proptest_config(common::config(24))]

    #[test]
    fn long_runs_agree_on_every_engine(
        cells in common::cells(10, 200),
        steps in prop::collection::vec(1..6000_u64, 3),
    ) {
        let board: Board = cells.into_iter().collect();
        let mut simulations = FAST_ENGINES.map(|engine| on(engine, &board));
        for count in steps {
            let [auto, tiles, hashlife, streamlife] = simulations.each_mut().map(|simulation| {
                simulation.advance(count).unwrap();
                simulation.to_board().unwrap()
            });
            prop_assert_eq!(&tiles, &streamlife);
            prop_assert_eq!(&tiles, &hashlife);
            prop_assert_eq!(&auto, &hashlife);
        }
    }

    #[test]
    fn constant_collection_and_cancelling_change_nothing(
        cells in common::cells(10, 200),
        steps in prop::collection::vec((1..300_u64, 1..400_u32), 3),
    ) {
        let mut model = ModelRule::life();
        let mut board = model.board(cells);
        let mut simulation = on(Engine::HashLife, &board);
        simulation.set_limits(Limits::default().with_memory(ByteSize::kib(24)));
        for (count, polls) in steps {
            for action in [Action::Cancel(count, polls), Action::Advance(count)] {
                perform(action, &mut model, &mut board, &mut simulation);
                assert_same(&simulation, &board);
            }
        }
    }

    #[test]
    fn a_bounded_grid_that_repeats_is_skipped_exactly(
        model in common::bounded_rules(7).prop_filter("a tube", |model| model.grid.width * model.grid.height > 0),
        cells in common::cells(4, 30),
        count in 2000..6000_u64,
    ) {
        let mut board = model.board(cells);
        let expected = stepped(&board, count);
        board.advance(count).unwrap();
        prop_assert_eq!((&board, board.generation()), (&expected, count));
    }
}

#[test]
fn a_glider_circles_a_torus_for_any_number_of_generations() {
    let mut board = glider_at((0, 0));
    board.set_rule("B3/S23:T31,20".parse().unwrap()).unwrap();
    let expected = stepped(&board, u64::MAX % (4 * 31 * 20));
    board.advance(u64::MAX).unwrap();
    assert_eq!(board, expected);
}

#[test]
fn threads_change_nothing() {
    let soup = common::soup(700);
    let run = |engine, threads| {
        let mut simulation = on(engine, &soup);
        simulation.set_threads(threads);
        for count in [201, 1, 70] {
            simulation.advance(count).unwrap();
            simulation.extend((0..700).map(|y| (350, y)));
        }
        simulation.to_board().unwrap()
    };
    let expected = run(Engine::HashLife, Threads::ONE);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(4)
        .build()
        .unwrap();
    for threads in [Threads::ONE, Threads::at_most(2), Threads::ALL] {
        assert_eq!(pool.install(|| run(Engine::Tiles, threads)), expected);
    }
}
