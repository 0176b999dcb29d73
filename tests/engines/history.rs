//! `History`, against a model that keeps a state for each cell and steps with `Board::step`.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use proptest::prelude::*;
use sparse_life::HistoryState::{self, Alive, Empty, Envelope, MarkedAlive, MarkedDead, Start};
use sparse_life::{Board, ByteSize, Cell, Engine, ErrorKind, History, Limits, Rect, patterns};

use crate::gliders::{fleets, with_busy_corner};
use crate::{common, glider_at, gun, on, stepped};

const STATES: [HistoryState; 6] = [Empty, Alive, Envelope, MarkedAlive, MarkedDead, Start];

#[derive(Clone)]
struct Model {
    live: Board,
    /// The union of every generation.
    envelope: Board,
    marks: BTreeMap<Cell, HistoryState>,
}

impl Model {
    fn new(board: &Board) -> Model {
        Model {
            live: board.clone(),
            envelope: board.clone(),
            marks: BTreeMap::new(),
        }
    }

    fn set_state(&mut self, cell: Cell, state: HistoryState) {
        self.live.remove(cell);
        self.envelope.remove(cell);
        self.marks.remove(&cell);
        if matches!(state, Alive | MarkedAlive | Start) {
            self.live.insert(cell);
        }
        if !matches!(state, Empty | MarkedDead) {
            self.envelope.insert(cell);
        }
        if matches!(state, MarkedAlive | MarkedDead | Start) {
            self.marks.insert(cell, state);
        }
    }

    fn advance(&mut self, generations: u64) {
        for _ in 0..generations {
            self.live.step().unwrap();
            self.envelope.extend(&self.live);
            for (&cell, state) in &mut self.marks {
                *state = match (*state, self.live.contains(cell)) {
                    (_, false) => MarkedDead,
                    (Start, true) => Start,
                    (_, true) => MarkedAlive,
                };
            }
        }
    }

    #[track_caller]
    fn assert_matches(&self, history: &History) {
        assert_eq!(history.simulation().to_board().unwrap(), self.live);
        assert_eq!(history.envelope().to_board().unwrap(), self.envelope);
        assert_eq!(history.marks().population(), self.marks.len() as u128);
        for (&cell, &state) in &self.marks {
            assert_eq!(history.state(cell), state, "{cell:?}");
        }
    }

    /// Runs to the generation that `history` has reached, and compares.
    #[track_caller]
    fn catch_up_with(&mut self, history: &History) {
        self.advance(history.simulation().generation() - self.live.generation());
        self.assert_matches(history);
    }
}

/// A history and a model of `board`, in which every `interval`th live cell is a start cell.
fn with_start_cells(board: &Board, interval: usize) -> (History, Model) {
    let (mut history, mut model) = (History::from(board.clone()), Model::new(board));
    for cell in board.iter_sorted().step_by(interval) {
        history.set_state(cell, Start);
        model.set_state(cell, Start);
    }
    (history, model)
}

proptest! {
    #![proptest_config(common::config(150))]

    #[test]
    fn the_envelope_is_the_union_of_the_generations_under_any_rule_and_edit(
        rule in common::rules(),
        cells in common::cells(12, 250),
        steps in prop::collection::vec((common::cells(14, 12), 0..6_usize, 0..24_u64), 4),
    ) {
        let board = rule.board(cells);
        let (mut history, mut model) = with_start_cells(&board, 3);
        for (edits, first_state, generations) in steps {
            for (index, cell) in edits.into_iter().enumerate().skip(4) {
                let (cell, state) = (rule.grid.wrapped(cell), STATES[(first_state + index) % 6]);
                history.set_state(cell, state);
                model.set_state(cell, state);
                assert_eq!(history.state(cell), state);
            }
            history.advance(generations).unwrap();
            model.catch_up_with(&history);
        }
    }
}

proptest! {
    #![proptest_config(common::config(20))]

    #[test]
    fn escaped_gliders_leave_their_trails(
        fleet in fleets(),
        unrecorded in 0..300_u64,
        steps in prop::collection::vec((1..250_u64, any::<bool>()), 3),
    ) {
        let mut simulation = on(Engine::Tiles, &with_busy_corner(fleet));
        simulation.advance(unrecorded).unwrap();
        let mut model = Model::new(&simulation.to_board().unwrap());
        let mut history = History::from(simulation);
        for (generations, edits) in steps {
            history.advance(generations).unwrap();
            model.catch_up_with(&history);
            if edits {
                let cell = model.live.iter_sorted().last().unwrap();
                history.set_state(cell, Start);
                model.set_state(cell, Start);
            }
        }
    }
}

#[test]
fn streams_and_methuselahs_are_recorded_in_long_and_short_advances() {
    for board in [gun(), patterns::get("r-pentomino").unwrap()] {
        let (mut history, mut model) = with_start_cells(&board, 1);
        for generations in [1201, 1, 1, 1, 2, 3, 500] {
            history.advance(generations).unwrap();
            model.catch_up_with(&history);
        }
    }
}

#[test]
fn an_odd_generation_of_a_settled_simulation_starts_a_whole_history() {
    let mut simulation = on(Engine::Tiles, &patterns::get("blinker").unwrap());
    simulation.advance(101).unwrap();
    let mut history = History::from(simulation);
    history.step().unwrap();
    assert_eq!(history.envelope().population(), 5);
    history.clear_envelope();
    assert_eq!(history.envelope().population(), 3);
    history.advance(2).unwrap();
    assert_eq!(history.envelope().population(), 5);
}

#[cfg(feature = "threads")]
#[test]
fn threads_and_bursts_record_a_large_soup() {
    // A sparse rim surrounds the soup, so that much of the envelope is still to be drawn.
    let sparse = common::soup(700);
    let board = &sparse & sparse.translated((1, 0)).unwrap() | common::soup(400);
    let (mut history, mut model) = with_start_cells(&board, 101);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build();
    pool.unwrap().install(|| {
        for generations in [61, 1, 30] {
            history.advance(generations).unwrap();
        }
    });
    model.catch_up_with(&history);
}

#[test]
fn a_pattern_that_repeats_reaches_any_generation() {
    let mut on_torus = glider_at((0, 0));
    on_torus.set_rule("B3/S23:T20,12".parse().unwrap()).unwrap();
    let [block, pulsar] = ["block", "pulsar"].map(|name| patterns::get(name).unwrap());
    for (board, period) in [(block, 1), (pulsar, 3), (on_torus, 240)] {
        let (mut history, mut model) = with_start_cells(&board, 2);
        history.advance(u64::MAX).unwrap();
        model.advance(period + u64::MAX % period);
        model.assert_matches(&history);
    }
}

#[test]
fn the_cap_stops_a_growing_envelope_whole_and_a_higher_one_lets_it_go_on() {
    let mut explosive = common::soup(16);
    explosive.set_rule("B2/S".parse().unwrap()).unwrap();
    for board in [explosive, glider_at((0, 0)), gun()] {
        let (mut history, mut model) = with_start_cells(&board, 2);
        let limits = Limits::default().with_memory(ByteSize::kib(64));
        history.edit(|simulation| simulation.set_limits(limits));
        let error = history.advance(1 << 50).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfMemory);
        assert!(history.simulation().generation() > 0);
        assert!(history.snapshot().memory() <= limits.memory());
        model.catch_up_with(&history);

        history.edit(|simulation| simulation.set_limits(Limits::default()));
        history.advance(3).unwrap();
        model.catch_up_with(&history);
    }
}

#[test]
fn a_cancelled_history_is_whole_and_goes_on() {
    let (mut history, mut model) = with_start_cells(&common::soup(40), 5);
    for allowed_polls in 0..6 {
        let mut polls = 0;
        let outcome = history.advance_with(1 << 50, |_| {
            polls += 1;
            match polls > allowed_polls {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
        model.catch_up_with(&history);
    }
    assert!(history.simulation().generation() > 0);

    history.edit(|simulation| simulation.canceller()).cancel();
    assert_eq!(history.step().unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn a_trail_ends_at_the_edge_of_the_plane() {
    let board = glider_at((i64::MAX - 700, i64::MAX - 900));
    let mut history = History::from(board.clone());
    let error = history.advance(1 << 40).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OutsidePlane);
    Model::new(&board).catch_up_with(&history);
    assert_eq!(history.bounds().unwrap().max().0, i64::MAX);
}

#[test]
fn a_history_takes_over_from_any_engine_and_hands_back() {
    for engine in crate::ENGINES {
        let mut simulation = on(engine, &gun());
        simulation.advance(301).unwrap();
        let mut model = Model::new(&simulation.to_board().unwrap());
        let mut history = History::from(simulation);
        history.advance(100).unwrap();
        model.catch_up_with(&history);

        let mut simulation = history.into_simulation();
        simulation.advance(99).unwrap();
        assert_eq!(simulation.to_board().unwrap(), stepped(&gun(), 500));
    }
}

#[test]
fn a_snapshot_and_a_clone_keep_every_state() {
    let (mut history, mut model) = with_start_cells(&gun(), 2);
    history.advance(601).unwrap();
    let (snapshot, mut clone) = (history.snapshot(), history.clone());
    assert!(snapshot.memory() > history.simulation().snapshot().memory());
    history.advance(200).unwrap();
    history.set_state((-9, -9), MarkedDead);
    history.restore(&snapshot);
    model.catch_up_with(&history);
    for history in [&mut history, &mut clone] {
        history.advance(75).unwrap();
        model.catch_up_with(history);
    }

    history.restore(&history.simulation().snapshot());
    model.envelope = model.live.clone();
    model.assert_matches(&history);
}

#[test]
fn a_smaller_grid_drops_the_past_outside_it() {
    let mut history = History::from(glider_at((-40, -40)));
    history.set_state((30, 30), MarkedDead);
    history.advance(160).unwrap();
    let rule = "B3/S23:T20,20".parse().unwrap();
    history.edit(|life| life.set_rule(rule)).unwrap();
    assert!(history.marks().is_empty());
    assert_eq!(history.bounds(), Some(Rect::new((-10, -10), (2, 2))));
}
