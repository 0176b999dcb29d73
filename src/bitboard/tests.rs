//! Every operation against a `Board` on `:T64,64`, at every SIMD level that this processor has.

use std::hash::{BuildHasher, RandomState};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::engine::Level;
use crate::{Bitboard, BitboardRule, Board, Cell, ErrorKind, Rect, Rule, Transform};

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1970),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn all_cells() -> impl Iterator<Item = Cell> {
    Rect::new((-32, -32), (31, 31)).cells()
}

/// Life, and random B/S, hexagonal, von Neumann, isotropic and `MAP` rules, on the torus.
fn rules() -> impl Strategy<Value = Rule> {
    let text = prop_oneof![
        "B3/S23",
        "B1?2?3?4?5?6?7?8?/S0?1?2?3?4?5?6?7?8?",
        "B1?2?3?4?5?6?/S0?1?2?3?4?5?6?H",
        "B1?2?3?4?/S0?1?2?3?4?V",
        "B(1c)?(2[aceikn])?3(-[ajkqy])?6?/S(1e)?2(-[aik])?3(4[qtwz])?",
        "MAP[A-Za-f][A-Za-z0-9+/]{84}[AQgw]",
    ];
    text.prop_map(|text| (text + ":T64,64").parse().unwrap())
}

/// `cells` moved by `offset`, and wrapped onto the torus by the board.
fn on_torus(cells: impl IntoIterator<Item = Cell>, offset: (i64, i64)) -> Board {
    let mut board = Board::with_rule("B3/S23:T64,64".parse().unwrap());
    board.stamp(&Board::from_iter(cells), offset).unwrap();
    board
}

/// Up to `most` cells in a square of the given `side`, which often lies across a seam.
fn clumps(side: i64, most: usize) -> impl Strategy<Value = Board> {
    let along = || prop_oneof![-32..32_i64, 32 - side..32];
    let cells = prop::collection::vec((0..side, 0..side), 0..=most);
    (cells, along(), along()).prop_map(|(cells, x, y)| on_torus(cells, (x, y)))
}

/// Small patterns, and sparse and dense ones that cover the torus.
fn boards() -> impl Strategy<Value = Board> {
    prop_oneof![
        clumps(2, 2),
        clumps(10, 60),
        clumps(64, 300),
        clumps(64, 6000)
    ]
}

fn any_cell() -> impl Strategy<Value = Cell> {
    let along = || prop_oneof![-70..70_i64, any::<i64>(), Just(i64::MIN), Just(i64::MAX)];
    (along(), along())
}

fn bitboard(board: &Board) -> Bitboard {
    Bitboard::try_from(board).unwrap()
}

fn next(board: &Board, rule: Rule) -> Board {
    let mut board = board.clone();
    board.set_rule(rule).unwrap();
    board.step().unwrap();
    board
}

/// Compares cell by cell, so that it relies on no other operation of a bitboard.
#[track_caller]
fn assert_same(cells: Bitboard, expected: &Board) {
    let actual = all_cells().filter(|&cell| cells.contains(cell));
    let (level, expected) = (Level::current(), Vec::from_iter(expected.iter_sorted()));
    assert_eq!(Vec::from_iter(actual), expected, "{level:?}");
}

/// A flood fill that measures distances round the torus.
fn components(board: &Board, distance: u64) -> Vec<Board> {
    let is_near = |a: i64, b: i64| a.abs_diff(b).min(64 - a.abs_diff(b)) <= distance;
    let mut rest = Vec::from_iter(board.iter_sorted());
    let mut groups = Vec::new();
    while !rest.is_empty() {
        let (mut group, mut done) = (vec![rest.remove(0)], 0);
        while let Some(&(x, y)) = group.get(done) {
            group.extend(rest.extract_if(.., |cell| is_near(cell.0, x) && is_near(cell.1, y)));
            done += 1;
        }
        groups.push(Board::from_iter(group));
    }
    groups
}

proptest! {
    #![proptest_config(config(96))]

    #[test]
    fn steps_equal_the_boards(mut board in boards(), rule in rules(), generations in 0..6_u64) {
        let (start, prepared) = (bitboard(&board), BitboardRule::new(rule).unwrap());
        let mut under_life = board.clone();
        for _ in 0..generations {
            under_life.step().unwrap();
            board = next(&board, rule);
        }
        Level::with_each(|| {
            let [mut life, mut other] = [start; 2];
            life.advance(generations);
            prepared.advance(&mut other, generations);
            assert_same(life, &under_life);
            assert_same(other, &board);
        });
    }

    #[test]
    fn queries_and_conversions_equal_the_boards(board in boards()) {
        Level::with_each(|| {
            let cells = bitboard(&board);
            assert_same(cells, &board);
            assert!(cells.iter().eq(board.iter_sorted()));
            assert_eq!(cells.population(), board.population());
            assert_eq!(cells.is_empty(), board.is_empty());
            assert_eq!(cells.bounds(), board.bounds());
            assert_eq!(cells.to_string(), board.to_string());
            assert_eq!(Board::from(cells), board.iter().collect());
        });
    }

    #[test]
    fn edits_take_coordinates_modulo_64(
        mut board in boards(),
        edits in prop::collection::vec((any_cell(), 0..3), 20),
    ) {
        let mut cells = bitboard(&board);
        for (cell, kind) in edits {
            let wrapped = on_torus([(0, 0)], cell).iter().next().unwrap();
            prop_assert_eq!(cells.contains(cell), board.contains(wrapped));
            let (actual, expected) = match kind {
                0 => (cells.insert(cell), board.insert(wrapped)),
                1 => (cells.remove(cell), board.remove(wrapped)),
                _ => (cells.toggle(cell), board.toggle(wrapped)),
            };
            prop_assert_eq!(actual, expected);
        }
        assert_same(cells, &board);
    }

    #[test]
    fn operators_equal_the_boards(a in boards(), b in boards()) {
        let (full, hasher) = (on_torus(all_cells(), (0, 0)), RandomState::new());
        // Unrelated patterns are seldom subsets or equal.
        for b in [&a | &b, &a & &b, &b - &a, a.clone(), b] {
            let expected = [&a | &b, &a & &b, &a - &b, &a ^ &b];
            let (p, q) = (bitboard(&a), bitboard(&b));
            Level::with_each(|| {
                let mut assigned = [p; 4];
                assigned[0] |= q;
                assigned[1] &= q;
                assigned[2] -= q;
                assigned[3] ^= q;
                for results in [[p | q, p & q, p - q, p ^ q], assigned] {
                    results.into_iter().zip(&expected).for_each(|(r, e)| assert_same(r, e));
                }
                assert_eq!(p.is_subset(&q), a.is_subset(&b));
                assert_eq!(p.is_superset(&q), a.is_superset(&b));
                assert_eq!(p.is_disjoint(&q), a.is_disjoint(&b));
                assert_eq!(p == q, a == b);
                assert_eq!(hasher.hash_one(p) == hasher.hash_one(q), a == b);
            });
        }
        Level::with_each(|| assert_same(!bitboard(&a), &(&full - &a)));
    }

    #[test]
    fn moves_equal_the_boards(board in boards(), offset in any_cell()) {
        let (cells, dilated) = (bitboard(&board), board.dilated().unwrap());
        let translated = on_torus(&board, offset);
        let images = Transform::ALL.map(|each| on_torus(board.transformed(each).unwrap(), (0, 0)));
        Level::with_each(|| {
            assert_same(cells.dilated(), &dilated);
            assert_same(cells.translated(offset), &translated);
            for (transform, image) in Transform::ALL.into_iter().zip(&images) {
                assert_same(cells.transformed(transform), image);
            }
        });
    }

    #[test]
    fn components_equal_a_flood_fill(
        board in prop_oneof![clumps(16, 60), clumps(64, 200)],
        distance in prop_oneof![0..5_u64, 30..34_u64, Just(u64::MAX)],
    ) {
        let (cells, touching) = (bitboard(&board), components(&board, 1));
        let near = components(&board, distance);
        Level::with_each(|| {
            assert_eq!(Vec::from_iter(cells.components().map(Board::from)), touching);
            assert_eq!(Vec::from_iter(cells.components_within(distance).map(Board::from)), near);
        });
    }

    #[test]
    fn components_away_from_the_seams_equal_the_boards(
        cells in prop::collection::vec((-29..29_i64, -29..29_i64), 0..400),
        distance in 0..5_u64,
    ) {
        let board = Board::from_iter(cells);
        let actual = bitboard(&board).components_within(distance).map(Board::from);
        prop_assert_eq!(Vec::from_iter(actual), board.components_within(distance));
    }

    #[test]
    fn matches_equal_a_trial_of_every_offset(
        mut board in boards(),
        alive in prop_oneof![clumps(4, 3), clumps(6, 12)],
        dead in prop_oneof![clumps(4, 3), clumps(9, 40)],
        copies in prop::collection::vec(any_cell(), 0..4),
    ) {
        for offset in copies {
            board = &(&board - &on_torus(&dead, offset)) | &on_torus(&alive, offset);
        }
        let matches = |&offset: &Cell| {
            board.is_superset(&on_torus(&alive, offset)) && board.is_disjoint(&on_torus(&dead, offset))
        };
        let expected = all_cells().filter(matches).collect();
        let [cells, alive, dead] = [&board, &alive, &dead].map(bitboard);
        Level::with_each(|| assert_same(cells.matching_offsets(&alive, &dead), &expected));
    }
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn interactions_equal_a_step_at_every_offset(
        board in prop_oneof![clumps(4, 30), clumps(9, 30)],
        other in prop_oneof![clumps(4, 30), clumps(6, 10)],
        rule in rules(),
    ) {
        let (own_next, other_next) = (next(&board, rule), next(&other, rule));
        let interacts = |&offset: &Cell| {
            let moved = on_torus(&other, offset);
            !board.is_disjoint(&moved)
                || next(&(&board | &moved), rule) != &own_next | &on_torus(&other_next, offset)
        };
        let expected = all_cells().filter(interacts).collect();
        let (cells, other) = (bitboard(&board), bitboard(&other));
        let prepared = BitboardRule::new(rule).unwrap();
        Level::with_each(|| {
            assert_same(prepared.interacting_offsets(&cells, &other), &expected);
            if rule.without_grid() == Rule::LIFE {
                assert_same(cells.interacting_offsets(&other), &expected);
            }
        });
    }
}

#[test]
fn comparisons_see_every_cell() {
    let (empty, full) = (Bitboard::new(), !Bitboard::new());
    Level::with_each(|| {
        for cell in all_cells() {
            let one = Bitboard::from_iter([cell]);
            assert!(one != empty && !one.is_empty(), "{cell:?}");
            assert!(
                !full.is_subset(&!one) && !one.is_disjoint(&full),
                "{cell:?}"
            );
        }
    });
}

#[test]
fn a_cell_that_does_not_fit_is_named() {
    for cell in [(32, 0), (0, 32), (-33, 0), (0, -33), (i64::MIN, i64::MAX)] {
        let error = Bitboard::try_from(&Board::from([(-32, 31), cell])).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutsideGrid);
        assert_eq!(error.cell(), Some(cell));
        let expected = format!("the live cell {cell:?} does not fit a bitboard");
        assert!(error.to_string().starts_with(&expected), "{error}");
    }
}

#[test]
fn a_rule_on_another_grid_is_refused() {
    for grid in ["T64,63", "T64,0", "T64+1,64", "P64,64", "K64*,64", "S64"] {
        let error = BitboardRule::new(format!("B3/S23:{grid}").parse().unwrap()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert!(error.to_string().contains(grid), "{error}");
    }
}

#[test]
fn debug_lists_the_cells_in_row_order() {
    let cells = Bitboard::from_iter([(0, 1), (5, -2)]);
    assert_eq!(format!("{cells:?}"), "Bitboard {(5, -2), (0, 1)}");
}
