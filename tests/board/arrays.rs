//! Bounded arrays: the step in place, and conversions both ways.

use std::collections::BTreeSet;
use std::fmt::Debug;

use proptest::collection::vec;
use proptest::prelude::*;
use sparse_life::{Board, Cell, Error, ErrorKind, Limits, Rect, Rule, Simulation, grid};

use crate::common::{Grid, config, dense_step, life, picture, positions};

fn arrays() -> impl Strategy<Value = Vec<Vec<u8>>> {
    (1..12_usize).prop_flat_map(|width| vec(vec(0..2_u8, width), 1..12))
}

fn live_cells(rows: &[Vec<u8>], (left, top): Cell) -> BTreeSet<Cell> {
    let places = (0..rows.len()).flat_map(|y| (0..rows[y].len()).map(move |x| (x, y)));
    let live = places.filter(|&(x, y)| rows[y][x] == 1);
    live.map(|(x, y)| (left + x as i64, top + y as i64))
        .collect()
}

fn window(rows: &[Vec<u8>], (x, y): Cell) -> Rect {
    Rect::new(
        (x, y),
        (x + (rows[0].len() as i64 - 1), y + (rows.len() as i64 - 1)),
    )
}

#[track_caller]
fn assert_error<T: Debug>(result: Result<T, Error>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(words), "{error}");
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn the_step_equals_the_dense_reference_with_the_outside_dead(mut rows in arrays()) {
        let mut expected = dense_step(&live_cells(&rows, (0, 0)), Grid::default(), life);
        expected.retain(|&cell| window(&rows, (0, 0)).contains(cell));
        grid::step(&mut rows).unwrap();
        prop_assert!(rows.concat().iter().all(|&value| value <= 1));
        prop_assert_eq!(live_cells(&rows, (0, 0)), expected);
    }

    #[test]
    fn arrays_round_trip_at_any_origin(rows in arrays(), origin in positions(11)) {
        let (board, window) = (Board::from_grid_at(&rows, origin).unwrap(), window(&rows, origin));
        prop_assert_eq!(BTreeSet::from_iter(&board), live_cells(&rows, origin));
        prop_assert_eq!(&Board::from_flat(&rows.concat(), rows[0].len(), origin).unwrap(), &board);
        prop_assert_eq!(&board.to_grid::<u8>(window).unwrap(), &rows);
        prop_assert_eq!(board.to_flat::<u8>(window).unwrap(), rows.concat());

        let (cropped, corner) = board.to_cropped_grid::<bool>().unwrap();
        prop_assert_eq!(corner, board.bounds().map_or((0, 0), Rect::min));
        prop_assert_eq!(&Board::from_grid_at(&cropped, corner).unwrap(), &board);

        let simulation = Simulation::from(board);
        prop_assert_eq!(simulation.to_flat::<u8>(window).unwrap(), rows.concat());
        prop_assert_eq!(simulation.to_grid::<u8>(window).unwrap(), rows);
    }
}

#[test]
fn the_classic_example_steps_in_every_integer_type() {
    macro_rules! check {
        ($($integer:ty)*) => {$(
            let mut rows: [[$integer; 3]; 4] = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]];
            grid::step(&mut rows).unwrap();
            assert_eq!(rows, [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]);
        )*};
    }
    check!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
}

#[test]
fn an_array_goes_to_the_plane_and_back_with_no_type_named() -> Result<(), Error> {
    let mut rows = vec![vec![0, 1, 0], vec![0, 0, 1], vec![1, 1, 1], vec![0, 0, 0]];
    grid::step(&mut rows)?;
    let mut board = Board::from_grid(&rows)?;
    board.step()?;
    let window: Vec<Vec<i32>> = board.to_grid(Rect::new((0, 0), (2, 3)))?;
    assert_eq!(window, [[0, 0, 0], [0, 0, 1], [1, 0, 1], [0, 1, 1]]);
    Ok(())
}

#[test]
fn empty_arrays_are_fine() {
    for mut rows in [Vec::<Vec<i32>>::new(), vec![vec![]; 3]] {
        grid::step(&mut rows).unwrap();
        assert!(rows.concat().is_empty() && Board::from_grid(&rows).unwrap().is_empty());
    }
    for width in [0, 5] {
        assert!(
            Board::from_flat::<bool>(&[], width, (0, 0))
                .unwrap()
                .is_empty()
        );
    }
    assert_eq!(
        Board::new().to_cropped_grid::<u8>().unwrap(),
        (vec![], (0, 0))
    );
}

#[test]
fn a_bad_array_is_refused_by_place_and_left_untouched() {
    for (last_row, words) in [
        (vec![1, 1], "row 2 has length 2, but row 0 has length 3"),
        (vec![1, 1, 1, 0], "row 2 has length 4"),
        (vec![1, 1, 2], "row 2, column 2 holds 2"),
        (vec![-1, 1, 1], "row 2, column 0 holds -1"),
    ] {
        let original = vec![vec![1, 1, 1], vec![0, 1, 0], last_row];
        let mut rows = original.clone();
        assert_error(grid::step(&mut rows), ErrorKind::InvalidArray, words);
        assert_error(Board::from_grid(&rows), ErrorKind::InvalidArray, words);
        assert_eq!(rows, original);
    }
    for (width, words) in [
        (0, "rows of 0"),
        (3, "4 cells"),
        (2, "row 1, column 0 holds 7"),
    ] {
        assert_error(
            Board::from_flat(&[0, 1, 7, 1], width, (0, 0)),
            ErrorKind::InvalidArray,
            words,
        );
    }
}

#[test]
fn only_live_cells_must_fit_on_the_plane() {
    let corner = (i64::MAX, i64::MAX);
    let board = Board::from_grid_at(&[[1, 0], [0, 0]], corner).unwrap();
    assert_eq!(board.to_cropped_grid().unwrap(), (vec![vec![true]], corner));
    for (rows, words) in [
        ([[1, 1], [0, 0]], "row 0, column 1"),
        ([[1, 0], [1, 0]], "row 1, column 0"),
    ] {
        assert_error(
            Board::from_grid_at(&rows, corner),
            ErrorKind::OutsidePlane,
            words,
        );
    }
}

#[test]
fn a_window_too_large_is_refused_before_allocating() {
    let far_apart = Board::from([(0, 0), (1 << 20, 1 << 20)]);
    let too_large = ErrorKind::LimitExceeded;
    assert_error(
        far_apart.to_cropped_grid::<u8>(),
        too_large,
        "1048577×1048577",
    );
    assert_error(
        far_apart.to_grid::<u8>(Rect::PLANE),
        too_large,
        "Simulation",
    );
    assert_error(far_apart.to_flat::<u8>(Rect::PLANE), too_large, "268435456");
    assert_error(
        far_apart.to_grid::<u8>(Rect::new((0, 1), (0, 1 << 28))),
        too_large,
        "rows",
    );

    let mut unlimited = Simulation::from(far_apart);
    unlimited.set_limits(Limits::default().with_array_cells(u64::MAX));
    let long_row = Rect::new((1, 0), (i64::from(u32::MAX) << 30, 0));
    assert_error(
        unlimited.to_grid::<u128>(long_row),
        ErrorKind::OutOfMemory,
        "×1",
    );
}

#[test]
fn the_caller_sets_the_limit() {
    let (board, limits) = (picture("O. .O"), Limits::default().with_array_cells(4));
    let mut simulation = Simulation::from(board);
    simulation.set_limits(limits);
    let (four, five) = (Rect::new((0, 0), (0, 3)), Rect::new((0, 0), (0, 4)));
    assert_eq!(
        simulation.to_grid::<u8>(four).unwrap(),
        [[1], [0], [0], [0]]
    );
    assert_eq!(simulation.to_flat::<u8>(four).unwrap(), [1, 0, 0, 0]);
    assert_error(
        simulation.to_grid::<u8>(five),
        ErrorKind::LimitExceeded,
        "limit of 4",
    );
}

/// One generation of Life on an array whose opposite edges are joined.
fn step_on_torus(rows: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let (width, height) = (rows[0].len(), rows.len());
    let next = |x: usize, y: usize| {
        let at =
            |i: usize| rows[(y + height + i / 3 - 1) % height][(x + width + i % 3 - 1) % width];
        let neighbours = (0..9).map(at).sum::<u8>() - rows[y][x];
        u8::from(neighbours == 3 || neighbours == 2 && rows[y][x] == 1)
    };
    Vec::from_iter((0..height).map(|y| Vec::from_iter((0..width).map(|x| next(x, y)))))
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn an_array_runs_as_a_whole_grid(rows in arrays()) {
        let (width, height) = (rows[0].len(), rows.len());
        let mut walled = rows.clone();
        grid::step(&mut walled).unwrap();
        for (rule, expected) in [
            (Rule::LIFE.with_walls(width, height).unwrap(), walled),
            (Rule::LIFE.with_torus(width, height).unwrap(), step_on_torus(&rows)),
        ] {
            let mut board = Board::from_whole_grid(&rows, rule).unwrap();
            let mut simulation = Simulation::from_whole_grid(&rows, rule).unwrap();
            board.step().unwrap();
            simulation.step().unwrap();
            prop_assert_eq!(&board.to_whole_grid::<u8>().unwrap(), &expected);
            prop_assert_eq!(&simulation.to_whole_grid::<u8>().unwrap(), &expected);
        }
    }
}

#[test]
fn a_whole_grid_must_match_its_array() {
    let (rows, rule) = ([[0, 1, 0]; 2], |text: &str| text.parse::<Rule>().unwrap());
    for text in ["B3/S23", "B3/S23:T0,2", "B3/S23:P3,0"] {
        let kind = ErrorKind::InvalidArgument;
        assert_error(Board::from_whole_grid(&rows, rule(text)), kind, "unbounded");
        assert_error(
            Board::with_rule(rule(text)).to_whole_grid::<u8>(),
            kind,
            text,
        );
    }
    let transposed = Board::from_whole_grid(&rows, rule("B3/S23:T2,3"));
    assert_error(
        transposed,
        ErrorKind::InvalidArray,
        "3 wide and 2 tall, but",
    );

    let mut board = Board::from_whole_grid(&rows, rule("B3/S23:K3*,2")).unwrap();
    assert_eq!(board.to_whole_grid::<u8>().unwrap(), rows);
    board.insert((2, 0));
    assert_error(
        board.to_whole_grid::<u8>(),
        ErrorKind::OutsideGrid,
        "(2, 0)",
    );
    let simulation = Simulation::from(board);
    assert_error(
        simulation.to_whole_grid::<u8>(),
        ErrorKind::OutsideGrid,
        "(2, 0)",
    );
}
