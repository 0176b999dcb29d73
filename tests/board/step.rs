//! `Board::step` against the dense reference and published populations.

use std::collections::BTreeSet;

use proptest::prelude::*;
use sparse_life::{Board, Cell, ErrorKind};

use crate::common::{cells, config, picture, positions, rules, soup, unbounded_rules};

fn set(board: &Board) -> BTreeSet<Cell> {
    board.iter().collect()
}

/// `cells` moved by `(dx, dy)`, if they all stay on the plane.
fn moved(cells: &BTreeSet<Cell>, (dx, dy): Cell) -> Option<BTreeSet<Cell>> {
    cells
        .iter()
        .map(|&(x, y)| x.checked_add(dx).zip(y.checked_add(dy)))
        .collect()
}

fn population_after(mut board: Board, generations: u64) -> usize {
    (0..generations).for_each(|_| board.step().unwrap());
    board.population()
}

/// A step must fail with `kind` and change nothing, however often it is tried.
fn assert_refused(board: &mut Board, kind: ErrorKind) -> String {
    let before = board.clone();
    assert_eq!(board.step_with_changes().unwrap_err().kind(), kind);
    let error = board.step().unwrap_err();
    assert_eq!(
        (error.kind(), &*board, board.generation()),
        (kind, &before, before.generation())
    );
    error.to_string()
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn equals_the_dense_reference(rule in rules(), cells in cells(6, 160)) {
        let mut board = rule.board(cells);
        for generation in 1..=5 {
            let expected = rule.step(&set(&board));
            board.step().unwrap();
            prop_assert_eq!((set(&board), board.generation()), (expected, generation));
        }
    }

    #[test]
    fn is_exact_anywhere_and_refuses_only_births_past_the_edge(
        rule in unbounded_rules(),
        cells in cells(3, 20),
        offset in positions(3),
    ) {
        let mut near = BTreeSet::from_iter(cells);
        let mut board = rule.board(moved(&near, offset).unwrap());
        for _ in 0..4 {
            near = rule.step(&near);
            let Some(expected) = moved(&near, offset) else {
                assert_refused(&mut board, ErrorKind::OutsidePlane);
                break;
            };
            board.step().unwrap();
            prop_assert_eq!(set(&board), expected);
        }
    }

    #[test]
    fn reports_its_changes_in_row_order(rule in rules(), cells in cells(6, 80)) {
        let mut board = rule.board(cells);
        let (before, after) = (set(&board), rule.step(&set(&board)));
        let only_in = |a: &BTreeSet<Cell>, b| {
            let mut cells: Vec<Cell> = a.difference(b).copied().collect();
            cells.sort_by_key(|&(x, y)| (y, x));
            cells
        };
        let changes = board.step_with_changes().unwrap();
        prop_assert_eq!(changes.births(), only_in(&after, &before));
        prop_assert_eq!(changes.deaths(), only_in(&before, &after));
        prop_assert_eq!(set(&board), after);
    }
}

#[test]
fn reaches_published_populations() {
    assert_eq!(population_after(picture(".OO OO. .O."), 1103), 116);
    assert_eq!(
        population_after(picture(".O..... ...O... OO..OOO"), 5206),
        633
    );
}

#[test]
fn a_soup_has_the_population_that_golly_gives() {
    assert_eq!(population_after(soup(256), 100), 7235);
}

#[test]
fn a_birth_past_each_edge_is_refused_by_position() {
    let (min, max) = (i64::MIN, i64::MAX);
    for (blinker, birth) in [
        ([(max, -1), (max, 0), (max, 1)], "(9223372036854775808, 0)"),
        ([(min, -1), (min, 0), (min, 1)], "(-9223372036854775809, 0)"),
        ([(-1, max), (0, max), (1, max)], "(0, 9223372036854775808)"),
        ([(-1, min), (0, min), (1, min)], "(0, -9223372036854775809)"),
    ] {
        let message = assert_refused(&mut Board::from(blinker), ErrorKind::OutsidePlane);
        assert!(message.contains(birth), "{message}");
    }
}

#[test]
fn opposite_edges_of_the_plane_do_not_touch() {
    let split_block = [(i64::MIN, 0), (i64::MIN, 1), (i64::MAX, 0), (i64::MAX, 1)];
    assert_eq!(population_after(Board::from(split_block), 1), 0);
}

#[test]
fn a_cell_outside_the_grid_is_refused_until_it_is_removed() {
    let mut board = Board::with_rule("B3/S23:T8,6".parse().unwrap());
    board.extend([(-1, 0), (0, 0), (1, 0), (4, 0)]);
    assert!(assert_refused(&mut board, ErrorKind::OutsideGrid).contains("(4, 0)"));
    board.remove((4, 0));
    board.step().unwrap();
    assert_eq!(set(&board), BTreeSet::from([(0, -1), (0, 0), (0, 1)]));
}

#[test]
fn the_last_generation_can_be_reached_but_not_passed() {
    let mut board = picture("OOO");
    board.set_generation(u64::MAX - 1);
    board.step().unwrap();
    assert_refused(&mut board, ErrorKind::GenerationOverflow);
}
