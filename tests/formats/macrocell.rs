//! Macrocell files, which are never expanded unless a `Board` is asked for.

use sparse_life::ErrorKind::{LimitExceeded, OutsidePlane, Parse};
use sparse_life::format::{Format, ReadOptions, WarningKind};
use sparse_life::{Board, Cell, Engine, Limits, Rect, Simulation};

use crate::{as_format, assert_refused, board, common, glider, kinds, read, refusal};

/// A square of side 2^level that is all blocks: a still life with a quarter of its cells alive.
fn blocks(level: u32) -> String {
    let nodes = (4..=level).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    "[M2]\n**..**$**..**$$$**..**$**..**$\n".to_owned() + &nodes.collect::<String>()
}

/// One cell, in quarter `outer` of the root and in quarter `inner` of every smaller node.
fn one_cell(level: u32, outer: usize, inner: usize) -> String {
    let node = |node_level: u32| {
        let mut quarters = [0; 4];
        quarters[if node_level == level { outer } else { inner }] = (node_level - 1).max(1);
        let [nw, ne, sw, se] = quarters;
        format!("{node_level} {nw} {ne} {sw} {se}\n")
    };
    "[M2]\n".to_owned() + &(1..=level).map(node).collect::<String>()
}

#[track_caller]
fn assert_cells(text: &str, cells: &[Cell]) {
    let expected = Board::from_iter(cells.iter().copied());
    assert_eq!(board(text), expected);
    assert_eq!(
        text.parse::<Simulation>().unwrap().to_board().unwrap(),
        expected
    );
}

#[test]
fn a_root_of_any_level_has_the_same_centre() {
    for level in [1, 2, 3, 4, 5, 6, 7, 8, 40, 63, 64, 65, 66, 128, 129, 256] {
        for (quarter, cell) in [(-1, 0), (0, 0), (-1, 1), (0, 1)].into_iter().enumerate() {
            assert_cells(&one_cell(level, quarter, 3 - quarter), &[cell]);
        }
    }
}

#[test]
fn the_plane_ends_exactly_where_i64_does() {
    assert_cells(&one_cell(64, 0, 0), &[(i64::MIN, i64::MIN + 1)]);
    assert_cells(&one_cell(64, 1, 1), &[(i64::MAX, i64::MIN + 1)]);
    // The last row of this root is y = 2^63.
    assert_refused(&one_cell(64, 3, 3), OutsidePlane, (65, 1), "i64");
    for level in [65, 66, 200] {
        assert_eq!(refusal(one_cell(level, 0, 0)).kind(), OutsidePlane);
    }
}

#[test]
fn bad_nodes_are_refused_by_place() {
    assert_refused("[M2]\n*$\n5 0 1 0 0", Parse, (3, 5), "level 3, where 4");
    assert_refused("[M2]\n*$\n4 0 0 2 0", Parse, (3, 7), "before it is defined");
    assert_refused("[M2]\n*$\n4 0 0 1", Parse, (3, 1), "four nodes");
    assert_refused("[M2]\n*$\n4 0 0 1 0 0", Parse, (3, 11), "four nodes");
    assert_refused("[M2]\n0 0 0 0 0", Parse, (2, 1), "level");
    assert_refused("[M2]\n........*$", Parse, (2, 9), "8×8");
    assert_refused("[M2]\n$$$$$$$$*$", Parse, (2, 9), "8×8");
    assert_refused("[M2]\n1 0 2 0 0", Parse, (2, 5), "state 2");
    assert_refused(
        &one_cell(257, 0, 3),
        LimitExceeded,
        (258, 1),
        "limit of 256",
    );
}

#[test]
fn the_depth_limit_can_be_raised() {
    let options = ReadOptions::new().with_limits(Limits::default().with_macrocell_depth(100_000));
    let loaded = options.parse::<Board>(&one_cell(100_000, 3, 0)).unwrap();
    assert_eq!(loaded.into_pattern(), Board::from([(0, 1)]));
}

#[test]
fn a_file_that_has_lost_its_root_is_doubted() {
    assert_eq!(
        kinds(read("[M2]\n*$\n4 1 0 0 0\n**$\n").warnings()),
        [WarningKind::Truncated]
    );
}

#[test]
fn empty_nodes_are_not_walked() {
    assert_cells(&blocks(200).replace('*', "."), &[]);
}

#[test]
fn an_astronomical_pattern_is_a_simulation_but_no_board() {
    let error = refusal(blocks(51));
    assert_eq!(error.kind(), LimitExceeded);
    assert!(error.to_string().contains("Simulation"), "{error}");

    let simulation: Simulation = blocks(51).parse().unwrap();
    let half = 1 << 50;
    assert_eq!(simulation.population(), 1 << 100);
    assert_eq!(
        simulation.bounds(),
        Some(Rect::new((-half, 1 - half), (half - 3, half - 2)))
    );

    let text = as_format(Format::Macrocell).to_text(&simulation).unwrap();
    assert!(text.lines().count() < 300, "{text}");
    let again: Simulation = text.parse().unwrap();
    assert_eq!(
        (again.population(), again.bounds()),
        (1 << 100, simulation.bounds())
    );
}

/// Golly 3.3 writes the same two leaves for it, and then `4 0 1 0 2` where we have a wider root.
#[test]
fn the_writer_puts_a_glider_where_golly_does() {
    let text = as_format(Format::Macrocell).to_text(&glider()).unwrap();
    let lines: Vec<_> = text.lines().skip(1).collect();
    assert_eq!(
        lines,
        [
            "#R B3/S23",
            "$$$$$$$.*$",
            "4 0 0 1 0",
            "..*$***$",
            "4 3 0 0 0",
            "5 0 2 0 4"
        ]
    );
}

#[test]
fn a_checkpoint_from_any_engine_continues_the_run() {
    let mut expected = common::soup(24);
    (0..101).for_each(|_| expected.step().unwrap());
    for engine in [
        Engine::Auto,
        Engine::Sparse,
        Engine::Tiles,
        Engine::HashLife,
    ] {
        let mut simulation = Simulation::from(common::soup(24));
        simulation.set_engine(engine);
        simulation.advance(37).unwrap();
        let mut resumed: Simulation = as_format(Format::Macrocell)
            .to_text(&simulation)
            .unwrap()
            .parse()
            .unwrap();
        resumed.advance(64).unwrap();
        assert_eq!(
            (resumed.to_board().unwrap(), resumed.generation()),
            (expected.clone(), 101)
        );
    }
}

/// The published population of the Gosper gun at generation 2^40.
#[test]
fn a_checkpoint_holds_more_cells_than_any_list_could() {
    let mut gun: Simulation = include_str!("../../patterns/gosper-glider-gun.rle")
        .parse()
        .unwrap();
    gun.advance(1 << 39).unwrap();
    let mut gun: Simulation = as_format(Format::Macrocell)
        .to_text(&gun)
        .unwrap()
        .parse()
        .unwrap();
    gun.advance(1 << 39).unwrap();
    assert_eq!(
        (gun.generation(), gun.population()),
        (1 << 40, 183_251_938_004)
    );
}
