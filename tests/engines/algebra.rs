//! A simulation's algebra against a board's, in every form that its cells can be in.

use proptest::prelude::*;
use proptest::sample::select;
use sparse_life::{Board, Cell, Engine, ErrorKind, Rect, Result, Simulation, Transform, patterns};

use crate::{common, glider_at, gun, on, stepped};

const FORMS: [Engine; 4] = [
    Engine::Sparse,
    Engine::Tiles,
    Engine::HashLife,
    Engine::StreamLife,
];

/// A pattern that has run on each engine, and the board that the step makes of it.
#[derive(Clone, Debug)]
struct Forms(Board, [Simulation; 4]);

impl Forms {
    fn after(start: &Board, generations: u64) -> Forms {
        let simulations = FORMS.map(|engine| on(engine, start).advanced(generations).unwrap());
        Forms(stepped(start, generations), simulations)
    }
}

/// Cells that have run for up to three generations, and then may touch the edge of the plane.
fn soup_around((x, y): Cell) -> impl Strategy<Value = Forms> {
    (common::cells(20, 500), 1..=3_u64).prop_map(move |(cells, generations)| {
        Forms::after(
            &cells.iter().map(|(dx, dy)| (x + dx, y + dy)).collect(),
            generations,
        )
    })
}

fn two_soups() -> impl Strategy<Value = (Cell, Forms, Forms)> {
    common::positions(23)
        .prop_flat_map(|centre| (Just(centre), soup_around(centre), soup_around(centre)))
}

fn assert_same(simulation: &Simulation, board: &Board) {
    assert_eq!(&simulation.to_board().unwrap(), board);
    assert_eq!(simulation.generation(), board.generation());
    assert_eq!(simulation.population(), board.population() as u128);
    assert_eq!(simulation.bounds(), board.bounds());
}

/// The result must also run on as the board does, which it would not if a tile were left asleep.
fn assert_same_outcome(simulation: Result<Simulation>, board: Result<Board>) {
    match (simulation, board) {
        (Ok(mut simulation), Ok(mut board)) => {
            assert_same(&simulation, &board);
            let expected = (0..2)
                .try_for_each(|_| board.step())
                .map_err(|error| error.kind());
            assert_eq!(
                simulation.advance(2).map_err(|error| error.kind()),
                expected
            );
            assert_same(&simulation, &board);
        }
        (Err(ours), Err(theirs)) => {
            assert_eq!((ours.kind(), ours.cell().is_some()), (theirs.kind(), true))
        }
        (ours, theirs) => panic!("{ours:?} is not {theirs:?}"),
    }
}

fn check_operators(Forms(a, lefts): &Forms, Forms(b, rights): &Forms) {
    macro_rules! check {
        ($($op:tt $assign:tt),*) => {$(
            let expected = a $op b;
            for left in lefts {
                assert_same(&(left $op b), &expected);
                for right in rights {
                    let mut result = left.clone();
                    result $assign right;
                    assert_same(&(left $op right.clone()), &expected);
                    assert_same_outcome(Ok(result), Ok(expected.clone()));
                }
            }
        )*};
    }
    check!(| |=, & &=, - -=, ^ ^=);
    for (left, right) in lefts
        .iter()
        .flat_map(|left| rights.iter().map(move |right| (left, right)))
    {
        assert_eq!(left == right, a == b);
        assert_eq!(left.is_subset(right), a.is_subset(b));
        assert_eq!(left.is_superset(right), a.is_superset(b));
        assert_eq!(left.is_disjoint(right), a.is_disjoint(b));
        assert!((left & right).is_subset(right) && (left | right).is_superset(b));
        assert!((left - right).is_disjoint(right) && &(left ^ right) ^ right == *left);
    }
}

fn check_copies(Forms(board, simulations): &Forms, offset: Cell, transform: Transform, rect: Rect) {
    for simulation in simulations {
        assert_same_outcome(simulation.translated(offset), board.translated(offset));
        assert_same_outcome(
            simulation.transformed(transform),
            board.transformed(transform),
        );
        assert_same_outcome(simulation.normalized(), board.normalized());
        assert_same_outcome(Ok(simulation.cropped(rect)), Ok(board.cropped(rect)));

        let (mut simulation, mut board) = (simulation.clone(), board.clone());
        simulation.clear_rect(rect);
        board.clear_rect(rect);
        assert_same_outcome(Ok(simulation), Ok(board));
    }
}

proptest! {
    #![proptest_config(common::config(24))]

    #[test]
    fn operators_equal_the_boards_for_every_pair_of_engines((_, left, right) in two_soups()) {
        check_operators(&left, &right);
    }
}

proptest! {
    #![proptest_config(common::config(100))]

    #[test]
    fn moved_and_cropped_copies_equal_the_boards(
        ((x, y), soup, _) in two_soups(),
        offset in prop_oneof![common::positions(0), (-3..3_i64, -3..3_i64), Just((64, -32))],
        transform in select(&Transform::ALL[..]),
        corners in [(-23..=23_i64, -23..=23_i64), (-23..=23_i64, -23..=23_i64)],
    ) {
        let [one, other] = corners.map(|(dx, dy)| (x + dx, y + dy));
        check_copies(&soup, offset, transform, Rect::new(one, other));
    }

    #[test]
    fn find_equals_the_boards(
        (_, Forms(board, simulations), _) in two_soups(),
        needle in common::cells(1, 4),
        margin in prop_oneof![0..3_u64, Just(70), Just(u64::MAX)],
    ) {
        let needle = Board::from_iter(needle);
        for simulation in simulations {
            prop_assert_eq!(simulation.find(&needle, margin), board.find(&needle, margin));
        }
    }

    #[test]
    fn a_stamp_wraps_as_the_boards_does(
        grid in select(&["", ":T7,40", ":T0,9", ":T33,0", ":P30,30", ":T20+3,9", ":K12*,7", ":K9,40*+1", ":C11,35", ":S13"][..]),
        (_, Forms(board, simulations), _) in two_soups(),
        offset in common::positions(0),
    ) {
        let mut target = Board::with_rule(format!("B3/S23{grid}").parse().unwrap());
        target.extend(patterns::get("block").unwrap());
        for (engine, pattern) in [Engine::Tiles, Engine::Sparse, Engine::Tiles, Engine::Auto].into_iter().zip(simulations) {
            let (mut simulation, mut expected) = (on(engine, &target).advanced(1).unwrap(), stepped(&target, 1));
            let stamped = simulation.stamp(&pattern, offset);
            if stamped.is_err() {
                assert_same(&simulation, &expected);
            }
            assert_same_outcome(stamped.map(|()| simulation), expected.stamp(&board, offset).map(|()| expected));
        }
    }

    #[test]
    fn changes_in_a_rectangle_are_the_boards(Forms(mut board, simulations) in soup_around((0, 0))) {
        let (rect, expected) = (Rect::new((-9, -30), (4, 11)), board.step_with_changes().unwrap());
        let inside = |cells: &[Cell]| Vec::from_iter(cells.iter().copied().filter(|&cell| rect.contains(cell)));
        for mut simulation in simulations {
            let changes = simulation.step_with_changes_in(rect).unwrap();
            prop_assert_eq!(changes.births(), inside(expected.births()));
            prop_assert_eq!(changes.deaths(), inside(expected.deaths()));
            assert_same(&simulation, &board);
        }
    }

    #[test]
    fn changes_are_the_boards_anywhere_and_across_a_change_of_engine(
        forms in common::positions(25).prop_flat_map(soup_around),
    ) {
        check_changes(&forms);
    }
}

/// Steps each form on each engine.
fn check_changes(Forms(board, simulations): &Forms) {
    let expected = board.clone().step_with_changes().unwrap();
    for (simulation, engine) in simulations
        .iter()
        .flat_map(|s| FORMS.map(|engine| (s, engine)))
    {
        let mut simulation = simulation.clone();
        simulation.set_engine(engine);
        assert_eq!(simulation.step_with_changes().unwrap(), expected);
    }
}

#[test]
fn changes_cross_seams_and_include_escaped_gliders() {
    check_changes(&Forms::after(&gun(), 1500));
    check_changes(&Forms::after(&gun(), 1501));
    for grid in ["T100,70", "K100*,70", "P100,70"] {
        let mut board = Board::with_rule(format!("B3/S23:{grid}").parse().unwrap());
        board.stamp(&common::soup(70), (-50, -35)).unwrap();
        let mut simulation = Simulation::from(board.clone());
        for _ in 0..20 {
            let expected = board.step_with_changes().unwrap();
            assert_eq!(simulation.step_with_changes().unwrap(), expected, "{grid}");
        }
    }
}

#[test]
fn the_changes_of_a_tree_cost_nothing_for_its_still_cells() {
    let mut field = on(Engine::HashLife, &patterns::get("block").unwrap());
    field.step().unwrap();
    for power in 2..22 {
        field |= field.translated((1 << power, 0)).unwrap();
        field |= field.translated((0, 1 << power)).unwrap();
    }
    field.extend([(-9, 0), (-8, 0), (-7, 0)]);
    let refused = field.step_with_changes().unwrap_err();
    assert_eq!(
        (refused.kind(), field.generation()),
        (ErrorKind::LimitExceeded, 1)
    );
    field.set_limits(field.limits().with_live_cells(u64::MAX));
    let changes = field.step_with_changes().unwrap();
    assert_eq!(changes.births(), [(-8, -1), (-8, 1)]);
    assert_eq!(changes.deaths(), [(-9, 0), (-7, 0)]);
}

#[test]
fn changes_are_refused_only_above_the_limit_on_live_cells() {
    let Forms(board, simulations) = Forms::after(&gun(), 3);
    for mut simulation in simulations {
        for (spare, is_allowed) in [(0, false), (1, true)] {
            let limit = board.population() as u64 - 1 + spare;
            simulation.set_limits(simulation.limits().with_live_cells(limit));
            assert_eq!(simulation.step_with_changes().is_ok(), is_allowed);
        }
        assert_eq!(simulation.generation(), 4);
    }
}

#[test]
fn escaped_gliders_take_part_in_every_operation() {
    let (early, late) = (Forms::after(&gun(), 901), Forms::after(&gun(), 1501));
    check_operators(&early, &late);
    check_operators(&late, &late);
    for transform in Transform::ALL {
        check_copies(&late, (7, -3), transform, Rect::new((100, 0), (301, 400)));
    }
    let Forms(board, simulations) = &late;
    let glider = (0..4).map(|phase| stepped(&glider_at((0, 0)), phase));
    let copies = glider.map(|glider| {
        let expected = board.find(&glider, 2);
        assert!(
            simulations
                .iter()
                .all(|simulation| simulation.find(&glider, 2) == expected)
        );
        expected.len()
    });
    assert_eq!(copies.sum::<usize>(), 50);
}

#[test]
fn a_pattern_too_large_to_list_is_cut_turned_and_joined() {
    let huge = on(Engine::Auto, &gun()).advanced(30 << 40).unwrap();
    let (gliders, head) = (5_u128 << 40, Rect::new((0, 0), (35, 8)));
    let stream = &huge - &gun();
    assert_eq!(
        (stream.population(), huge.cropped(head).to_board().unwrap()),
        (gliders, gun())
    );
    assert!(&stream | gun() == huge && stream != huge && huge.is_superset(&stream));

    let turned = (0..3).fold(huge.clone(), |turned, _| {
        turned.transformed(Transform::Rotate90).unwrap()
    });
    assert!(turned == huge.transformed(Transform::Rotate270).unwrap());
    let both =
        on(Engine::Tiles, &gun()).advanced(30).unwrap() | turned.translated((-77, -333)).unwrap();
    assert_eq!(both.population(), 36 + 5 + 36 + gliders);
    assert_eq!(
        huge.translated((i64::MAX - 99, 0)).unwrap_err().kind(),
        ErrorKind::OutsidePlane
    );
}

#[test]
fn results_keep_the_rule_and_equality_looks_at_it() {
    let mut highlife = Simulation::with_rule("B36/S23".parse().unwrap());
    highlife.extend(&[(0, 0), (1, 0)]);
    let life = Simulation::from_iter(&highlife);
    assert!(life != highlife && life.is_subset(&highlife) && life.is_superset(&highlife));
    assert!((&highlife | &life) == highlife && (&life & &highlife) == life);
    assert_eq!(highlife.normalized().unwrap().rule(), highlife.rule());
}
