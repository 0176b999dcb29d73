//! StreamLife against `Board::step`, on streams that pass, graze and collide, at every SIMD level.

use std::ops::{ControlFlow, Range};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{StreamLife, share_of_opposing_streams};
use crate::base::budget::{Budget, Halt};
use crate::cells::CellSource;
use crate::cells::block::{Block, Edit};
use crate::cells::quadtree::Quadtree;
use crate::engine::Level;
use crate::engine::{HashLife, Kernel, Stepper};
use crate::{Board, Cell, Limits, Rect, Rule};

/// A glider that heads south-east.
const GLIDER: [Cell; 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

/// Gliders that head for the origin on the diagonal `lane`, each some generations behind the last.
fn stream(lane: i64, is_northbound: bool, delays: &[i64]) -> Vec<Cell> {
    let mut glider = Board::from_iter(GLIDER);
    let phases = [(); 4].map(|()| {
        let phase = glider.clone();
        glider.step().unwrap();
        phase
    });
    let (mut cells, mut time, sign) = (Vec::new(), -20, if is_northbound { -1 } else { 1 });
    for delay in delays {
        time -= delay;
        let (phase, along) = (&phases[time.rem_euclid(4) as usize], time.div_euclid(4));
        let placed = |(x, y): Cell| (sign * (x + along) + lane, sign * (y + along));
        cells.extend(phase.iter().map(placed));
    }
    cells
}

/// Mirrors the cells at random, and shifts them by a random offset from the borders of the nodes.
fn placed(cells: impl Strategy<Value = Vec<Cell>>) -> impl Strategy<Value = Vec<Cell>> {
    let sign = prop::sample::select(&[-1, 1][..]);
    (cells, sign, -64..64_i64, -64..64_i64).prop_map(|(cells, sign, dx, dy)| {
        Vec::from_iter(cells.iter().map(|(x, y)| (sign * x + dx, y + dy)))
    })
}

/// Two streams on opposite headings, with `distance` between their lanes.
fn opposing(distance: Range<i64>, gliders: Range<usize>) -> impl Strategy<Value = Vec<Cell>> {
    let delays = || prop::collection::vec(30..150_i64, gliders.clone());
    placed(
        (distance, delays(), delays()).prop_map(|(distance, south, north)| {
            [stream(0, false, &south), stream(distance, true, &north)].concat()
        }),
    )
}

/// Streams on any heading whose lanes cross and interleave, and perhaps some debris in their way.
fn traffic() -> impl Strategy<Value = Vec<Cell>> {
    let debris = prop::collection::vec((0..5_i64, 0..5_i64), 0..12);
    let streams = prop::collection::vec(opposing(-40..40, 1..6), 1..4);
    (streams, placed(debris)).prop_map(|(streams, debris)| [streams.concat(), debris].concat())
}

/// Deals the cases of a test out over the SIMD levels.
fn any_level() -> impl Strategy<Value = Level> {
    prop::sample::select(Level::all())
}

fn hashlife(level: Level, board: &Board) -> HashLife {
    let mut life = HashLife::new(
        Quadtree::new(),
        Kernel::at_level(level, board.rule().table()),
    );
    Budget::unlimited(|budget| board.send_to(&mut life, Edit::Add, budget));
    life
}

/// Advances by exactly `generations`, and returns the work that it took.
fn advance(engine: &mut dyn Stepper, mut generations: u64) -> u64 {
    let mut work = 0;
    while generations > 0 {
        let stride = Budget::unlimited(|budget| engine.advance(generations, budget));
        (generations, work) = (generations - stride.generations, work + stride.work);
    }
    work
}

fn step(board: &mut Board, generations: u64) {
    (0..generations).for_each(|_| board.step().unwrap());
}

fn assert_same_cells(engine: &dyn Stepper, board: &Board) {
    let mut cells = Board::with_rule(board.rule());
    cells.extend(engine.cells().blocks_in(Rect::PLANE).flat_map(Block::cells));
    assert_eq!(&cells, board);
}

fn assert_equals_the_step(level: Level, rule: &str, cells: Vec<Cell>, steps: &[u64]) {
    let mut board = Board::with_rule(rule.parse::<Rule>().unwrap());
    board.extend(cells);
    let engine = &mut StreamLife::new(hashlife(level, &board));
    for &generations in steps {
        advance(engine, generations);
        step(&mut board, generations);
        assert_same_cells(engine, &board);
    }
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(2018),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config(600))]

    /// The first advance splits the gliders into layers, so that the second relies on their lanes.
    #[test]
    fn gliders_that_graze_or_just_miss_equal_the_step(cells in opposing(-11..12, 1..3), level in any_level()) {
        assert_equals_the_step(level, "B3/S23", cells, &[8, 192]);
    }
}

proptest! {
    #![proptest_config(config(32))]

    #[test]
    fn traffic_equals_the_step_under_rules_with_gliders(
        rule in "B3(/S23|6/S23|8/S238|/S2-i34q|/S23-q)|B2n3/S23-q",
        cells in traffic(),
        steps in prop::collection::vec(1..300_u64, 3),
        level in any_level(),
    ) {
        assert_equals_the_step(level, &rule, cells, &steps);
    }

    #[test]
    fn any_rule_equals_the_step(
        rule in "B1?2?3?4?5?6?7?8?/S0?1?2?3?4?5?6?7?8?|MAP[A-Za-f][A-Za-z0-9+/]{84}[AQgw]",
        cells in opposing(-12..12, 1..3),
        steps in prop::collection::vec(1..24_u64, 2),
        level in any_level(),
    ) {
        assert_equals_the_step(level, &rule, cells, &steps);
    }

    #[test]
    fn edits_rules_and_hashlife_take_over_between_jumps(
        cells in traffic(),
        cell in (-9..9_i64, -9..9_i64),
        level in any_level(),
    ) {
        let mut board = Board::from_iter(cells);
        let mut engine = StreamLife::new(hashlife(level, &board));
        for round in 0..5 {
            advance(&mut engine, 70);
            step(&mut board, 70);
            assert_same_cells(&engine, &board);
            match round {
                0 => for cell in GLIDER.map(|(x, y)| (x + cell.0, y + cell.1)) {
                    board.toggle(cell);
                    engine.flip(cell);
                },
                1 => {
                    board.set_rule("B36/S23".parse::<Rule>().unwrap()).unwrap();
                    engine.set_rule(board.rule()).unwrap();
                }
                2 => engine.trim_to(0),
                _ => {
                    let mut life = engine.into_hashlife();
                    advance(&mut life, 20);
                    step(&mut board, 20);
                    engine = StreamLife::new(life);
                }
            }
        }
    }

    #[test]
    fn a_tiny_cap_changes_no_cell(
        cells in traffic(),
        memory in 60_000..200_000_usize,
        level in any_level(),
    ) {
        let mut board = Board::from_iter(cells);
        let (mut engine, mut left) = (StreamLife::new(hashlife(level, &board)), 700);
        let budget = &mut Budget::new(Limits::default()).with_memory(memory);
        while left > 0 {
            left -= engine.advance(left, budget).unwrap().generations;
            prop_assert!(engine.memory() <= memory + memory / 8, "{}", engine.memory());
        }
        step(&mut board, 700);
        assert_same_cells(&engine, &board);
    }

    #[test]
    fn a_halted_jump_changes_no_cell_and_can_go_on(
        cells in traffic(),
        patience in 2..9_u64,
        by_work: bool,
        level in any_level(),
    ) {
        let mut board = Board::from_iter(cells);
        let (mut engine, mut left, mut halts) = (StreamLife::new(hashlife(level, &board)), 400, 0);
        while left > 0 {
            let mut polls = 0;
            let watch = &mut |_| {
                polls += 1;
                match by_work || polls < patience + halts {
                    true => ControlFlow::Continue(()),
                    false => ControlFlow::Break(()),
                }
            };
            let budget = &mut Budget::new(Limits::default()).with_watch(watch);
            budget.work = if by_work { 100 * (patience + halts) } else { u64::MAX };
            match engine.advance(left, budget) {
                Ok(stride) => {
                    step(&mut board, stride.generations);
                    left -= stride.generations;
                }
                Err(halt) => {
                    prop_assert_eq!(halt, if by_work { Halt::OutOfWork } else { Halt::Cancelled });
                    halts += 1;
                }
            }
            assert_same_cells(&engine, &board);
        }
        prop_assert!(halts > 0);
    }
}

proptest! {
    #![proptest_config(config(1))]

    /// Six cases are too few to pick levels at random, so they take the levels in turn.
    #[test]
    fn long_streams_that_pass_are_skipped(cases in prop::collection::vec(opposing(12..50, 500..501), 6)) {
        for (cells, level) in cases.into_iter().zip(Level::all().into_iter().cycle()) {
            assert_is_skipped(level, cells);
        }
    }
}

#[cfg(feature = "threads")]
proptest! {
    #![proptest_config(config(24))]

    /// The threads outnumber the cores, so they are often stopped while they hold claims.
    #[test]
    fn many_threads_equal_the_step_through_caps_and_halts(
        cells in traffic(),
        threads in 2..=8_usize,
        memory in prop::sample::select(&[400_000, usize::MAX][..]),
        work in prop::sample::select(&[3000, u64::MAX][..]),
        level in any_level(),
    ) {
        let mut board = Board::from_iter(cells);
        let (mut engine, mut left) = (StreamLife::new(hashlife(level, &board)), 700);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let has_shared = pool.unwrap().install(|| {
            let budget = Budget::new(Limits::default()).with_memory(memory);
            let budget = &mut budget.with_threads(crate::Threads::ALL);
            while left > 0 {
                budget.work = work;
                match engine.advance(left, budget) {
                    Ok(stride) => left -= stride.generations,
                    Err(halt) => assert_eq!(halt, Halt::OutOfWork),
                }
            }
            crate::engine::hashlife::HAS_SHARED.take()
        });
        prop_assert!(has_shared);
        step(&mut board, 700);
        assert_same_cells(&engine, &board);
    }
}

fn assert_is_skipped(level: Level, cells: Vec<Cell>) {
    const GENERATIONS: u64 = 1 << 16;
    let board = Board::from_iter(cells);
    let (mut life, mut engine) = (
        hashlife(level, &board),
        StreamLife::new(hashlife(level, &board)),
    );
    let (plain, layered) = (
        advance(&mut life, GENERATIONS),
        advance(&mut engine, GENERATIONS),
    );
    assert!(3 * layered < plain, "{layered} against {plain}");
    let cells = Board::from_iter(life.cells().cells_in(Rect::PLANE));
    assert_eq!(cells.population(), board.population());
    assert_same_cells(&engine, &cells);
    assert!(engine.is_skipping());
    assert!(share_of_opposing_streams(&life) > 0.5);
}

#[test]
fn streams_on_one_heading_give_no_sign() {
    let delays = Vec::from_iter((0..200).map(|i| 40 + i * i % 97));
    let cells = [stream(0, true, &delays), stream(30, true, &delays[7..])];
    for level in Level::all() {
        let mut life = hashlife(level, &Board::from_iter(cells.concat()));
        advance(&mut life, 4096);
        assert!(share_of_opposing_streams(&life) < 0.02);
    }
}

#[test]
fn chaos_has_nothing_to_skip() {
    let mut board = Board::with_rule("B2/S".parse::<Rule>().unwrap());
    board.extend(stream(0, false, &[0, 13, 9, 17]));
    let mut engine = StreamLife::new(hashlife(Level::best(), &board));
    advance(&mut engine, 512);
    assert!(!engine.is_skipping());
}
