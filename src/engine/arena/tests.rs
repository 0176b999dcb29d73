//! The arena against `Board::step`, at every SIMD level that this processor has.

use super::{Arena, BURST, SIDE};
use crate::engine::Level;
use crate::{Board, Cell, Rect, Rule, Soup};

/// An arena and a board that both hold `cells`.
fn arena_and_board(level: Level, rule: Rule, cells: &[Cell]) -> (Arena, Board) {
    let mut arena = Arena::new(level, rule.table().counts().unwrap());
    let bounds = Rect::around(cells.iter().copied()).unwrap();
    assert!(Arena::can_hold(bounds));
    arena.insert(cells.iter().copied(), bounds);
    let mut board = Board::with_rule(rule);
    board.extend(cells);
    (arena, board)
}

fn step_one_burst(arena: &mut Arena, board: &mut Board) {
    arena.advance(&mut Vec::new(), true);
    (0..BURST).for_each(|_| board.step().unwrap());
}

#[track_caller]
fn assert_same_cells(arena: &mut Arena, board: &Board) {
    let (mut actual, mut expected) = (arena.drain(), Vec::from_iter(board.iter()));
    actual.sort_unstable();
    expected.sort_unstable();
    assert_eq!(actual, expected, "under {}", board.rule());
}

fn cells_at(pattern: &Board, offset: Cell) -> Vec<Cell> {
    pattern.translated(offset).unwrap().iter().collect()
}

#[test]
fn rounds_match_the_reference_step() {
    // Together, these rules have each count of neighbours both in and out of birth and survival.
    for rule in ["B3/S23", "B1357/S02468", "B2468/S1357", "B3678/S34678"] {
        for level in Level::all() {
            // Each soup lies across the boundary between two strips, at a different alignment.
            for (seed, corner, bursts) in [(0, (250, 250), 1), (1, (189, 307), 6)] {
                let cells = cells_at(&Soup::default().generate(seed), corner);
                let (mut arena, mut board) = arena_and_board(level, rule.parse().unwrap(), &cells);
                (0..bursts).for_each(|_| step_one_burst(&mut arena, &mut board));
                assert_same_cells(&mut arena, &board);
            }
        }
    }
}

#[test]
fn the_arena_sleeps_only_when_the_pattern_has_period_two() {
    // The T-tetromino becomes four blinkers at generation 9. The pentadecathlon has period 15.
    for (rle, sleeps) in [("3o$bo!", true), ("2bo4bo$2ob4ob2o$2bo4bo!", false)] {
        for level in Level::all() {
            let cells = cells_at(&rle.parse().unwrap(), (254, 255));
            let (mut arena, mut board) = arena_and_board(level, Rule::LIFE, &cells);
            step_one_burst(&mut arena, &mut board);
            assert!(!arena.is_asleep());
            for _ in 0..15 {
                step_one_burst(&mut arena, &mut board);
                assert_eq!(arena.is_asleep(), sleeps, "{rle}");
            }
            assert_same_cells(&mut arena, &board);
        }
    }
}

#[test]
fn a_glider_is_exact_until_the_arena_reports_an_overflow() {
    let (south_east, north_west) = ("bo$2bo$3o!", "3o$o$bo!");
    for (rle, corner) in [
        (south_east, (SIDE - 40, 200)),
        (south_east, (200, SIDE - 40)),
        (north_west, (40, 200)),
        (north_west, (200, 40)),
    ] {
        for level in Level::all() {
            let cells = cells_at(&rle.parse().unwrap(), corner);
            let (mut arena, mut board) = arena_and_board(level, Rule::LIFE, &cells);
            while !arena.has_overflowed() {
                // A glider covers the 40 cells to the edge in 160 generations.
                assert!(board.generation() < 160, "no overflow from {corner:?}");
                step_one_burst(&mut arena, &mut board);
            }
            assert!(board.generation() > 0);
            assert_same_cells(&mut arena, &board);
        }
    }
}
