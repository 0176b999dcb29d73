//! `Board` as a set of cells, against the standard library's.

use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, RandomState};

use proptest::prelude::*;
use sparse_life::{Board, Cell, ErrorKind, Rect, Rule};

use crate::common::{Grid, cells, config, dense_step, life, picture, positions, rules, soup};

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn edits_match_a_standard_set(edits in prop::collection::vec((0..3, (-4..4_i64, -4..4_i64)), 0..200)) {
        let (mut board, mut model) = (Board::new(), BTreeSet::new());
        for (edit, cell) in edits {
            match edit {
                0 => prop_assert_eq!(board.insert(cell), model.insert(cell)),
                1 => prop_assert_eq!(board.remove(cell), model.remove(&cell)),
                _ => prop_assert_eq!(board.toggle(cell), !model.remove(&cell) && model.insert(cell)),
            }
            prop_assert_eq!(board.contains(cell), model.contains(&cell));
            prop_assert_eq!((board.population(), board.is_empty()), (model.len(), model.is_empty()));
        }
        board.retain(|(x, y)| x < y);
        model.retain(|(x, y)| x < y);
        prop_assert_eq!(board.iter().len(), model.len());
        prop_assert_eq!(BTreeSet::from_iter(board), model);
    }

    #[test]
    fn order_and_bounds_hold_anywhere(cells in prop::collection::vec(positions(0), 1..30)) {
        let board = Board::from_iter(cells.clone());
        let by_row: BTreeSet<Cell> = cells.iter().map(|&(x, y)| (y, x)).collect();
        prop_assert!(board.iter_sorted().eq(by_row.iter().map(|&(y, x)| (x, y))));

        let (xs, ys): (BTreeSet<i64>, BTreeSet<i64>) = cells.into_iter().unzip();
        let bounds = board.bounds().unwrap();
        prop_assert_eq!(bounds.min(), (*xs.first().unwrap(), *ys.first().unwrap()));
        prop_assert_eq!(bounds.max(), (*xs.last().unwrap(), *ys.last().unwrap()));
        prop_assert_eq!(board.cells_in(Rect::PLANE).collect::<Board>(), board);
    }

    #[test]
    fn a_rectangle_yields_each_of_its_cells_once(cells in cells(8, 200), [a, b, c, d] in [-9..9_i64, -9..9, -9..9, -9..9]) {
        let mut found: Vec<Cell> = Board::from_iter(cells.clone()).cells_in(Rect::new((a, b), (c, d))).collect();
        found.sort();
        let mut inside = BTreeSet::from_iter(cells);
        inside.retain(|&(x, y)| (x - a) * (x - c) <= 0 && (y - b) * (y - d) <= 0);
        prop_assert_eq!(found, Vec::from_iter(inside));
    }

    #[test]
    fn clearing_a_rectangle_keeps_the_rest(cells in cells(8, 200), [a, b, c, d] in [-9..9_i64, -9..9, -9..9, -9..9]) {
        let mut rest = HashSet::<Cell>::from_iter(cells);
        let mut board = Board::from(&rest);
        board.clear_rect(Rect::new((a, b), (c, d)));
        rest.retain(|&(x, y)| (x - a) * (x - c) > 0 || (y - b) * (y - d) > 0);
        prop_assert_eq!(HashSet::from(board), rest);
    }

    #[test]
    fn a_stamp_wraps_over_seams_and_never_past_the_edge(rule in rules(), pattern in cells(40, 30), offset in positions(20)) {
        let (before, grid) = (rule.board([(1, 2)]), rule.grid);
        let along = |at: i64, by: i64, side: i64| at.checked_add(if grid.wraps && side > 0 { by % side } else { by });
        let stamped = pattern.iter().map(|&(x, y)| {
            let cell = along(x, offset.0, grid.width).zip(along(y, offset.1, grid.height))?;
            Some(if grid.wraps { grid.wrapped(cell) } else { cell })
        });
        let stamped: Option<Board> = stamped.collect();
        let (mut board, pattern) = (before.clone(), Board::from_iter(pattern));
        match board.stamp(&pattern, offset) {
            Ok(()) => prop_assert_eq!(Some(board), stamped.map(|cells| before | cells)),
            Err(error) => {
                prop_assert!(stamped.is_none() && pattern.contains(error.cell().unwrap()));
                prop_assert_eq!((error.kind(), board), (ErrorKind::OutsidePlane, before));
            }
        }
    }

    #[test]
    fn neighbours_are_counted_on_the_rules_grid(rule in rules(), cells in cells(4, 60), at in (-4..4_i64, -4..4_i64)) {
        let (board, grid) = (rule.board(cells), rule.grid);
        let (x, y) = grid.wrapped(at);
        let square = (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| (x + dx, y + dy)));
        let around = square.filter(|&cell| cell != (x, y)).map(|cell| if grid.wraps { grid.wrapped(cell) } else { cell });
        prop_assert_eq!(board.live_neighbours((x, y)), around.filter(|&cell| board.contains(cell)).count());
    }

    #[test]
    fn equality_and_hash_ignore_order_history_and_generation(cells in cells(50, 100)) {
        let mut other = soup(32);
        other.step().unwrap();
        other.clear();
        other.extend(cells.iter().rev());
        let (board, hasher) = (Board::from_iter(cells), RandomState::new());
        prop_assert_eq!(other.generation(), 1);
        prop_assert_eq!(hasher.hash_one(&board), hasher.hash_one(&other));
        prop_assert_eq!(board, other);
    }
}

#[test]
fn boards_differ_by_rule_and_by_position() {
    let highlife = Board::with_rule("B36/S23".parse().unwrap());
    assert_ne!(highlife, Board::new());

    // These all have the same sum of coordinates.
    let pairs = (1..1000).map(|n| Board::from([(n, 0), (-n, 0)]));
    let hasher = RandomState::new();
    let hashes: HashSet<u64> = pairs
        .chain([highlife, Board::new()])
        .map(|board| hasher.hash_one(board))
        .collect();
    assert_eq!(hashes.len(), 1001);
}

#[test]
fn neighbours_stop_at_the_edge_of_the_plane() {
    let board = Board::from([
        (i64::MIN, i64::MAX),
        (i64::MAX - 1, i64::MAX),
        (i64::MAX, i64::MIN),
    ]);
    assert_eq!(board.live_neighbours((i64::MAX, i64::MAX)), 1);
    assert_eq!(board.bounds().map(Rect::width), Some(1 << 64));
}

#[test]
fn a_rule_whose_grid_leaves_out_a_cell_is_refused() {
    let mut board = Board::from([(-2, -1), (2, 1)]);
    let error = board.set_rule("B3/S23:P4,3".parse().unwrap()).unwrap_err();
    assert_eq!(
        (error.kind(), board.rule()),
        (ErrorKind::OutsideGrid, Rule::LIFE)
    );
    assert!(error.to_string().contains("(2, 1)"));
    assert_eq!(error.cell(), Some((2, 1)));
    board.set_rule("B3/S23:P5,3".parse().unwrap()).unwrap();
    assert_eq!(board.rule().grid(), board.bounds());
}

#[test]
fn small_boards_are_drawn_and_huge_ones_summarised() {
    assert_eq!(picture(".O. ..O OOO").to_string(), ".O.\n..O\nOOO");
    assert_eq!(picture("O . O").to_string(), "O\n.\nO");
    assert_eq!(Board::from([(i64::MAX, i64::MAX)]).to_string(), "O");
    assert_eq!(Board::new().to_string(), "no live cells");
    for huge in [
        soup(256),
        Board::from([(i64::MIN, i64::MIN), (i64::MAX, i64::MAX)]),
    ] {
        assert!(
            huge.to_string()
                .starts_with(&format!("{} live cells", huge.population()))
        );
        assert!(huge.to_string().len() < 200 && format!("{huge:?}").len() < 300);
    }
}

/// Large enough for the tallies to be sized by sampling, and for the table to change its salt.
#[test]
fn a_large_board_is_the_same_however_it_was_filled() {
    let mut board = soup(256);
    let mut copy = Board::new();
    board.iter().for_each(|cell| assert!(copy.insert(cell)));
    for _ in 0..3 {
        assert_eq!(copy, board);
        let expected = dense_step(&board.iter().collect(), Grid::default(), life);
        board.step().unwrap();
        copy = expected.into_iter().collect();
    }
    assert_eq!(copy, board);
}
