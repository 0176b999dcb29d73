//! Finding predecessors under every rule and on every grid, and choosing among them.

use std::collections::BTreeSet;

use proptest::prelude::*;
use sparse_life::reverse::{Outcome, Reverser};
use sparse_life::{Board, Cell, ErrorKind, Rect, patterns};

use crate::common::{cells, config, picture, positions, rules, seamed_grids, unbounded_rules};
use crate::{all_found, found};

/// Garden of Eden 5, by Nicolay Beluchenko.
const ORPHAN: &str = "b3o2b2o3b$b2obobob3o$b3o2b5o$obobobobobo$4obobobob$4b3o4b$bobobob4o$ob\
    obobobobo$5o2b3ob$3obobob2ob$3b2o2b3o!";

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn a_descendant_has_a_predecessor(model in rules(), cells in cells(2, 12), generations in 0..=2_u64) {
        let start = model.board(cells);
        let run = |board: &Board| (0..generations).fold(board.iter().collect(), |cells, _| model.step(&cells));
        let target: BTreeSet<Cell> = run(&start);
        let mut reverser = Reverser::new(&model.board(target.clone()))
            .with_generations(generations)
            .with_rect(start.bounds().unwrap_or(Rect::new((0, 0), (0, 0))))
            .with_margin(1);
        prop_assert_eq!(reverser.is_orphan()?, Some(false));
        prop_assert_eq!(run(&found(&mut reverser)), target);
    }

    #[test]
    fn a_child_has_a_parent_across_every_kind_of_seam(
        model in unbounded_rules(),
        grid in seamed_grids(9),
        soup in cells(3, 25),
        place in (-9..9_i64, -9..9_i64),
    ) {
        let mut start = Board::with_rule(format!("{}:{grid}", model.text).parse()?);
        let soup = soup.into_iter().filter_map(|(x, y)| start.rule().wrap((x + place.0, y + place.1)));
        start.extend(soup.collect::<Vec<_>>());
        let (child, origin) = (start.advanced(1)?, Rect::new((0, 0), (0, 0)));
        let mut reverser = Reverser::new(&child).with_rect(start.bounds().unwrap_or(origin));
        prop_assert_eq!(reverser.is_orphan()?, Some(false));
        prop_assert_eq!(found(&mut reverser).advanced(1)?, child);
    }

    #[test]
    fn a_parent_is_found_anywhere_on_the_plane(soup in cells(2, 14), place in positions(3)) {
        let start = Board::from_iter(soup).translated(place)?;
        let child = start.advanced(1)?;
        let mut reverser = Reverser::new(&child).with_rect(Rect::new(place, place)).with_margin(3);
        prop_assert_eq!(found(&mut reverser).advanced(1)?, child);
    }
}

#[test]
fn a_published_garden_of_eden_is_an_orphan_and_half_of_it_is_not() {
    let garden: Board = ORPHAN.parse().unwrap();
    assert_eq!(Reverser::new(&garden).find().unwrap(), Outcome::Orphan);

    let half = Rect::new((0, 0), (10, 5));
    let mut reverser = Reverser::new(&garden).with_free_cells(half.cells());
    let child = found(&mut reverser).advanced(1).unwrap();
    assert!((&child ^ &garden).iter().all(|cell| half.contains(cell)));
}

#[test]
fn the_pattern_with_no_grandparent_has_a_parent_within_the_default_margin() {
    // mtve's solution of the grandfather problem.
    let rle = "8ob5ob4ob3o$obo2b2o2b3o2b4ob2o2bo$2obob4ob4ob2obo2b3o$3obobobobo2bob3ob3o$ob2o6bo2b5o3b2\
        o$bobob9obobo$obob2o4bo2bob4obo$obobo2b3ob3ob2o$4o2b2ob3ob4o4bo$4ob6o2bo6bo$obob3ob2ob2o\
        b3ob2o3bo$ob3obob6ob4obo$2b6obob2o2b3o$2o2bobobob4o$b4ob4o2b6o4b2o$obobobo2b2ob2o2b2o2b3\
        o$o3b2ob2o2b3ob2o3bo$2ob2o4b2o4b3o$3obob5o3b4obobobo$ob4o2b2o3bobo4bo2bo$2ob2o4b2o3bo5b2\
        obo$b4obo2bobo4bob2o2b2o$3o3b2ob3o2bobo6bo!";
    let child: Board = rle.parse().unwrap();
    assert_eq!(
        found(&mut Reverser::new(&child)).advanced(1).unwrap(),
        child
    );
}

#[test]
fn no_parent_within_the_margin_is_not_called_an_orphan() {
    let blinker = picture("OOO");
    let mut reverser = Reverser::new(&blinker).with_margin(0);
    assert_eq!(reverser.find().unwrap(), Outcome::NoneWithinMargin);
    assert_eq!(
        found(&mut reverser.with_margin(1)).advanced(1).unwrap(),
        blinker
    );
}

#[test]
fn a_block_has_four_parents_of_three_cells_and_none_of_two() {
    let block = patterns::get("block").unwrap();
    let (parents, end) = all_found(Reverser::new(&block).with_max_population(3));
    assert_eq!((parents.len(), end), (4, Outcome::NoneWithinMargin));
    assert!(parents.iter().all(|parent| parent.is_subset(&block)));

    let mut reverser = Reverser::new(&block).with_max_population(2);
    assert_eq!(reverser.find().unwrap(), Outcome::NoneWithinMargin);
    assert_eq!(found(&mut reverser.with_max_population(3)).population(), 3);
}

#[test]
fn the_same_target_gets_the_same_answers_however_its_cells_were_inserted() {
    let target = crate::common::soup(10).advanced(1).unwrap();
    let mut cells: Vec<Cell> = target.iter().collect();
    cells.sort_by_key(|&(x, y)| (-x, y));
    let (mut first, mut second) = (
        Reverser::new(&target),
        Reverser::new(&Board::from_iter(cells)),
    );
    for _ in 0..3 {
        assert_eq!(found(&mut first), found(&mut second));
    }
}

#[test]
fn a_parent_never_needs_a_cell_beyond_the_plane() {
    // A row of three on the edge cannot come from the column that crosses it.
    let row = picture("OOO").translated((0, i64::MAX)).unwrap();
    let mut reverser = Reverser::new(&row).with_max_population(3);
    assert_eq!(reverser.find().unwrap(), Outcome::NoneWithinMargin);
}

#[test]
fn a_cell_outside_the_grid_is_an_error() {
    let mut board = Board::with_rule("B3/S23:T4,4".parse().unwrap());
    board.insert((9, 0));
    let error = Reverser::new(&board).find().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OutsideGrid);
}
