//! Dilation, against plain arithmetic and against a rule that does the same.

use proptest::prelude::*;
use proptest::sample::select;
use sparse_life::{Board, ErrorKind, Rect};

use crate::common::{cells, config, positions};

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn on_the_plane_each_cell_becomes_a_square(cells in cells(6, 30), offset in positions(7)) {
        let board = Board::from_iter(cells).translated(offset).unwrap();
        let squares = board.iter().flat_map(|(x, y)| Rect::new((x - 1, y - 1), (x + 1, y + 1)).cells());
        prop_assert_eq!(board.dilated().unwrap(), squares.collect());
    }

    #[test]
    fn on_a_grid_it_is_a_step_in_which_every_neighbour_is_born(
        cells in cells(4, 5),
        grid in select(&["P9,9", "T9,9", "T0,9", "T9+2,9", "K9*,9", "C9,9", "S9"][..]),
    ) {
        let mut board = Board::with_rule(format!("B12345678/S012345678:{grid}").parse().unwrap());
        board.extend(cells);
        let dilated = board.dilated().unwrap();
        board.step().unwrap();
        prop_assert_eq!(dilated, board);
    }
}

#[test]
fn a_cell_on_the_edge_of_the_plane_or_outside_the_grid_is_named() {
    for (rule, cell, kind) in [
        ("B3/S23", (i64::MAX, 0), ErrorKind::OutsidePlane),
        ("B3/S23:T9,0", (0, i64::MIN), ErrorKind::OutsidePlane),
        ("B3/S23:T9,9", (5, 0), ErrorKind::OutsideGrid),
    ] {
        let mut board = Board::with_rule(rule.parse().unwrap());
        board.extend([(0, 0), cell]);
        let error = board.dilated().unwrap_err();
        assert_eq!((error.kind(), error.cell()), (kind, Some(cell)));
    }
}
