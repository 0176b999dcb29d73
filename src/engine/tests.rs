//! The tiles and HashLife against `Board::step`, at every SIMD level that this processor has.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{HashLife, Kernel, Stepper, Tiles};
use crate::base::budget::Budget;
use crate::cells::CellSource;
use crate::cells::block::{Block, Edit};
use crate::cells::quadtree::Quadtree;
use crate::engine::Level;
use crate::{Board, Cell, Limits, Rect, Rule, Threads};

/// Life with three bits of its table changed, in no symmetry.
const NEARLY_LIFE: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAEgACAAIAAAgAAAQ";

/// Life, rules near it, random B/S rules and random tables, so that each of the kernel's formulas
/// is used.
fn rules() -> impl Strategy<Value = String> {
    prop_oneof![
        "B3/S23",
        "B(2[in])?3(-[ajkqy])?6?/S2(-[aik])?3(4[qtwz])?",
        "B1?2?3?4?5?6?7?8?/S0?1?2?3?4?5?6?7?8?",
        "MAP[A-Za-f][A-Za-z0-9+/]{84}[AQgw]",
    ]
}

/// A few clumps of cells that come within `margin` of the origin or of an edge of the plane.
fn patterns(margin: i64) -> impl Strategy<Value = Vec<Cell>> {
    let along = || {
        prop_oneof![
            Just(-30),
            Just(i64::MIN + margin),
            Just(i64::MAX - margin - 59)
        ]
    };
    let clump = (
        0..50_i64,
        0..50_i64,
        prop::collection::vec((0..=10_i64, 0..=10_i64), 1..60),
    );
    (along(), along(), prop::collection::vec(clump, 1..5)).prop_map(|(left, top, clumps)| {
        let cells = clumps.into_iter().flat_map(|(x, y, cells)| {
            cells
                .into_iter()
                .map(move |(dx, dy)| (left + x + dx, top + y + dy))
        });
        cells.collect()
    })
}

fn board_of(rule: Rule, blocks: impl Iterator<Item = Block>) -> Board {
    let mut board = Board::with_rule(rule);
    board.extend(blocks.flat_map(Block::cells));
    board
}

fn advance(engine: &mut dyn Stepper, mut generations: u64) {
    let budget = &mut Budget::new(Limits::default()).with_threads(Threads::ALL);
    while generations > 0 {
        generations -= engine.advance(generations, budget).unwrap().generations;
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1970),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn engines_equal_the_step_at_every_level(
        rule in rules(),
        cells in patterns(60),
        steps in prop::collection::vec(1..=20_u64, 3),
    ) {
        let rule: Rule = rule.parse().unwrap();
        let mut board = board_of(rule, cells.iter().copied().map(Block::of_cell));
        let expected: Vec<Board> = steps.iter().map(|&count| {
            (0..count).for_each(|_| board.step().unwrap());
            board.clone()
        }).collect();

        for level in Level::all() {
            let kernel = Kernel::at_level(level, rule.table());
            let tiles = &mut Tiles::new(kernel.clone(), rule.topology());
            for engine in [tiles as &mut dyn Stepper, &mut HashLife::new(Quadtree::new(), kernel)] {
                Budget::unlimited(|budget| Board::from_iter(cells.clone()).send_to(engine, Edit::Add, budget));
                for (&count, expected) in steps.iter().zip(&expected) {
                    advance(engine, count);
                    let cells = board_of(rule, engine.cells().blocks_in(Rect::PLANE));
                    prop_assert_eq!(&cells, expected, "{:?}", level);
                }
            }
        }
    }

    #[test]
    fn tiles_equal_the_step_with_any_bands_and_bursts(
        rule in rules(),
        grid in prop::sample::select(&["", ":P130,130", ":T130,130", ":T0,130", ":T130+7,130", ":K130*,130", ":C130,130", ":S130"][..]),
        cells in prop::collection::vec((-12..12_i64, -65..65_i64), 900),
        // The cells lie in the middle of the grid, or against its left or right side.
        shift in prop::sample::select(&[0, -53, 53][..]),
        rounds in prop::collection::vec((1..6_usize, 1..=7_u64, 1..45_u64, -40..40_i64), 3),
    ) {
        let rule: Rule = (rule + grid).parse().unwrap();
        let mut board = board_of(rule, cells.into_iter().map(|(x, y)| Block::of_cell((x + shift, y))));
        let mut engines = Vec::new();
        for level in Level::all() {
            let mut tiles = Tiles::new(Kernel::at_level(level, rule.table()), rule.topology());
            board.iter().for_each(|cell| tiles.flip(cell));
            engines.push(tiles);
        }
        for (bands, burst, count, y) in rounds {
            let edited = (y..y + 20).map(|y| (0, y));
            edited.clone().for_each(|cell| _ = board.toggle(cell));
            (0..count).for_each(|_| board.step().unwrap());
            for tiles in &mut engines {
                // Half of the rounds keep their bands, so that the edit comes between two long
                // bursts.
                if y % 2 == 0 {
                    Budget::unlimited(|budget| tiles.rebuild(bands, budget));
                }
                tiles.force_bursts(burst);
                edited.clone().for_each(|cell| tiles.flip(cell));
                advance(tiles, count);
                prop_assert_eq!(&board_of(rule, tiles.blocks_in(Rect::PLANE)), &board);
                prop_assert_eq!(tiles.population(), board.population() as u128);
            }
        }
    }
}

#[test]
fn every_neighbourhood_gets_the_next_state_of_its_rule_in_every_row() {
    let mut board = Board::new();
    for (copy, around) in (0..4).flat_map(|copy| (0..512).map(move |around| (copy, around))) {
        let live = (0..9).filter(|place| around >> place & 1 != 0);
        board.extend(live.map(|place| (5 * around + place % 3, 5 * copy + place / 3)));
    }
    for rule in [
        "B3/S23",
        "B1358/S02468",
        "B3/S2-i34q",
        "B2-a/S12",
        "B2ce3ai/S1e23-k8",
        NEARLY_LIFE,
        "MAPKZpDsx0rPq8Hc1vN7wYtE4uLbXo9aJf2GkS5hRiC3eWmUyA6lOdT+gIjBnMzVF/Qp0Zs8Dx1qHr4cNw7vYtKEg",
    ] {
        let rule: Rule = rule.parse().unwrap();
        board.set_rule(rule).unwrap();
        let mut expected = board.clone();
        expected.step().unwrap();
        for level in Level::all() {
            let mut tiles = Tiles::new(Kernel::at_level(level, rule.table()), rule.topology());
            board.iter().for_each(|cell| tiles.flip(cell));
            advance(&mut tiles, 1);
            assert_eq!(board_of(rule, tiles.blocks_in(Rect::PLANE)), expected);
        }
    }
}
