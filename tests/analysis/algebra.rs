//! Operators, transforms, components and finding, against the standard sets and plain arithmetic.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use sparse_life::{Board, Cell, ErrorKind, Rect, Transform};

use crate::common::{cells, config, isotropic_rules, life_like_rules, picture, positions};
use crate::{pattern, placed, under};

fn boards() -> impl Strategy<Value = Board> {
    cells(6, 70).prop_map(Board::from_iter)
}

fn transforms() -> impl Strategy<Value = Transform> {
    select(&Transform::ALL[..])
}

fn set(board: &Board) -> BTreeSet<Cell> {
    board.iter().collect()
}

fn distance(a: Cell, b: Cell) -> u64 {
    a.0.abs_diff(b.0).max(a.1.abs_diff(b.1))
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn operators_are_those_of_sets(a in boards(), b in boards()) {
        let (x, y) = (set(&a), set(&b));
        prop_assert_eq!(set(&(&a | &b)), &x | &y);
        prop_assert_eq!(set(&(&a & b.clone())), &x & &y);
        prop_assert_eq!(set(&(a.clone() - &b)), &x - &y);
        prop_assert_eq!(set(&(a.clone() ^ b.clone())), &x ^ &y);
        prop_assert_eq!(a.is_subset(&b), x.is_subset(&y));
        prop_assert_eq!(a.is_disjoint(&b), x.is_disjoint(&y));
    }

    #[test]
    fn the_laws_of_sets_hold(a in boards(), b in boards(), c in boards()) {
        prop_assert_eq!(&a | &b, &b | &a);
        prop_assert_eq!((&a ^ &b) ^ &c, &a ^ (&b ^ &c));
        prop_assert_eq!(&a & (&b | &c), (&a & &b) | (&a & &c));
        prop_assert_eq!(&a - (&b & &c), (&a - &b) | (&a - &c));
        prop_assert_eq!(&a ^ &b, (&a | &b) - (&a & &b));
        prop_assert!((&a | &b).is_superset(&a) && (&a - &b).is_disjoint(&b));
    }

    #[test]
    fn transforms_form_a_group(board in boards(), [a, b, c] in [transforms(), transforms(), transforms()]) {
        prop_assert_eq!(board.transformed(a)?.transformed(b)?, board.transformed(a.then(b))?);
        prop_assert_eq!(a.then(b).then(c), a.then(b.then(c)));
        prop_assert_eq!(a.then(a.inverse()), Transform::Identity);
        prop_assert_eq!(Transform::Identity.then(a), a);
    }

    #[test]
    fn stepping_commutes_with_moving(
        rule in prop_oneof![life_like_rules(), isotropic_rules()],
        cells in cells(6, 70),
        transform in transforms(),
        offset in positions(8),
    ) {
        let mut board = rule.board(cells);
        let mut moved = board.transformed(transform)?.translated(offset)?;
        board.step()?;
        moved.step()?;
        prop_assert_eq!(moved, board.transformed(transform)?.translated(offset)?);
    }

    #[test]
    fn the_canonical_form_is_one_orientation_wherever_the_board_is(
        board in boards(),
        transform in transforms(),
        offset in positions(6),
    ) {
        let canonical = board.transformed(transform)?.translated(offset)?.canonical()?;
        prop_assert_eq!(&canonical, &board.canonical()?);
        let oriented = |t| board.transformed(t).unwrap().normalized().unwrap();
        prop_assert!(Transform::ALL.map(oriented).contains(&canonical));
        prop_assert!(canonical.bounds().is_none_or(|bounds| bounds.min() == (0, 0)));
    }

    #[test]
    fn components_are_what_a_flood_fill_finds(cells in cells(14, 70), reach in 0..5_u64, at in positions(14)) {
        let board = Board::from_iter(cells).translated(at)?;
        let mut rest: Vec<Cell> = board.iter_sorted().collect();
        let mut expected = Vec::new();
        while !rest.is_empty() {
            let mut group = Board::from([rest.remove(0)]);
            while let Some(index) = rest.iter().position(|&a| group.iter().any(|b| distance(a, b) <= reach)) {
                group.insert(rest.remove(index));
            }
            expected.push(group);
        }
        prop_assert_eq!(board.components_within(reach), expected);
    }

    #[test]
    fn wide_margins_agree_with_measuring_every_distance(
        cells in cells(40, 25), at in positions(40), margin in 0..30_u64,
    ) {
        let board = Board::from_iter(cells).translated(at).unwrap();
        let is_alone = |&cell: &_| board.iter().all(|other| other == cell || distance(cell, other) > margin);
        let expected: Vec<Rect> = board.iter_sorted().filter(is_alone).map(|cell| Rect::new(cell, cell)).collect();
        prop_assert_eq!(board.find(&Board::from([(0, 0)]), margin), expected);
    }

    #[test]
    fn finding_agrees_with_trying_every_place(board in boards(), part in cells(1, 3), margin in 0..3_u64) {
        let part = Board::from_iter(part);
        let places = (-8..=8).flat_map(|y| (-8..=8).map(move |x| (x, y)));
        let copies = places.map(|place| part.translated(place).unwrap()).filter(|copy| {
            let is_clear = |stray| copy.iter().all(|cell| distance(cell, stray) > margin);
            copy.is_subset(&board) && (&board - copy).iter().all(is_clear)
        });
        let expected: Vec<Rect> = copies.filter_map(|copy| copy.bounds()).collect();
        prop_assert_eq!(board.find(&part, margin), expected);
    }

    #[test]
    fn planted_copies_are_found_and_replaced_in_any_orientation_and_phase(
        name in select(&["glider", "lightweight-spaceship", "pentadecathlon", "boat"][..]),
        plantings in prop::collection::vec((transforms(), 0..20_u64), 0..6),
    ) {
        let planted = |pattern: &Board, transform, phase, place: i64| {
            let mut copy = pattern.transformed(transform).unwrap();
            (0..phase).for_each(|_| copy.step().unwrap());
            copy.translated((7, 100 * place)).unwrap()
        };
        let (wanted, decoy) = (pattern(name), placed("loaf", (-500, 0)));
        let replacement = placed("toad", (2, 1));
        let copies = (0..).zip(plantings).map(|(place, (transform, phase))| planted(&wanted, transform, phase, place));
        let copies: Vec<Board> = copies.collect();
        let mut board = copies.iter().fold(decoy.clone(), |board, copy| board | copy);

        let found = board.find_any(&wanted, u64::MAX, 2)?;
        prop_assert_eq!(found.len(), copies.len());
        let mut expected = decoy;
        for (found, copy) in found.iter().zip(&copies) {
            let [model, substitute] = [&wanted, &replacement].map(|pattern| planted(pattern, found.transform(), found.phase(), 0));
            let (from, to) = (model.bounds().unwrap().min(), found.bounds().min());
            let offset = (to.0 - from.0, to.1 - from.1);
            prop_assert_eq!((&model.translated(offset)?, copy.bounds()), (copy, Some(found.bounds())));
            expected |= substitute.translated(offset)?;
        }
        prop_assert_eq!(board.replace(&wanted, &replacement, u64::MAX, 2)?, copies.len());
        prop_assert_eq!(board, expected);
    }
}

#[test]
fn each_transform_does_what_its_name_says() {
    let turned = |t| {
        picture("OOO O..")
            .transformed(t)
            .unwrap()
            .normalized()
            .unwrap()
    };
    let expected = [
        "OOO O..", "OO .O .O", "..O OOO", "O. O. OO", "OOO ..O", "O.. OOO", "OO O. O.", ".O .O OO",
    ];
    assert_eq!(Transform::ALL.map(turned), expected.map(picture));
}

#[test]
fn results_keep_the_left_rule_and_generation() {
    let mut left = under("B36/S23", pattern("glider"));
    left.set_generation(7);
    let window = Rect::new((1, 1), (9, 9));
    let results = [
        &left | pattern("block"),
        left.cropped(window),
        left.canonical().unwrap(),
        left.components().remove(0),
    ];
    for result in results {
        assert_eq!((result.rule(), result.generation()), (left.rule(), 7));
    }
    assert_eq!(
        set(&left.cropped(window)),
        BTreeSet::from([(2, 1), (1, 2), (2, 2)])
    );
}

#[test]
fn nothing_wraps_at_the_edge_of_the_plane() {
    let corner = Board::from([(i64::MIN, i64::MAX)]);
    let wide = Board::from([(i64::MIN, 0), (0, 0)]);
    let refusals = [
        corner.translated((-1, 0)),
        corner.translated((0, 1)),
        corner.transformed(Transform::FlipX),
        wide.normalized(),
        wide.canonical(),
    ];
    for refusal in refusals {
        assert_eq!(refusal.unwrap_err().kind(), ErrorKind::OutsidePlane);
    }
    assert_eq!(corner.canonical().unwrap(), Board::from([(0, 0)]));
    assert_eq!((&wide | &corner).components_within(u64::MAX).len(), 1);

    let block = placed("block", (i64::MAX - 1, i64::MIN));
    assert_eq!(
        block.find(&pattern("block"), u64::MAX),
        [block.bounds().unwrap()]
    );
}

#[test]
fn one_phase_finds_only_orientations() {
    let mut glider = pattern("glider");
    glider.step().unwrap();
    let count = |phases| {
        glider
            .find_any(&pattern("glider"), phases, 1)
            .unwrap()
            .len()
    };
    assert_eq!([0, 1, 2].map(count), [0, 0, 1]);
}

#[test]
fn of_overlapping_copies_the_first_is_replaced() {
    let mut row = picture("OOOOO");
    assert_eq!(
        row.replace(&picture("OO"), &picture(". O"), 1, 0).unwrap(),
        2
    );
    assert_eq!(row, picture("....O O.O"));
}

#[test]
fn a_replacement_past_the_edge_changes_nothing() {
    let before = pattern("block") | placed("block", (i64::MAX - 1, 9));
    let mut board = before.clone();
    let error = board
        .replace(&pattern("block"), &pattern("beehive"), 1, 1)
        .unwrap_err();
    assert_eq!((error.kind(), board), (ErrorKind::OutsidePlane, before));
}

/// Looking at every row within reach of each cell would take hours.
#[test]
fn a_long_diagonal_is_one_component() {
    let diagonal: Board = (0..200_000).map(|n| (n, n)).collect();
    assert_eq!(diagonal.components_within(1_000_000), [diagonal]);
}
