//! Gliders as values, against plain running.

use proptest::prelude::*;
use proptest::sample::select;
use sparse_life::{Board, Direction, ErrorKind, Glider, Transform, patterns};

use crate::common::{cells, config, picture, positions};

use Direction::{NorthEast, NorthWest, SouthEast, SouthWest};

fn glider(direction: Direction, lane: i64, timing: i64) -> Glider {
    Glider::new(direction, lane, timing).unwrap()
}

fn gliders(lanes: i64, timings: std::ops::Range<i64>) -> impl Strategy<Value = Glider> {
    (select(&Direction::ALL[..]), -lanes..=lanes, timings)
        .prop_map(|(direction, lane, timing)| glider(direction, lane, timing))
}

fn stepped(mut board: Board, generations: u64) -> Board {
    (0..generations).for_each(|_| board.step().unwrap());
    board
}

/// Whether the gliders, run together from `generations` ago, are in each generation as if run apart.
fn arrive_by_running(gliders: &[Glider], generations: u64) -> bool {
    let rewound = |back| {
        gliders
            .iter()
            .flat_map(move |each| each.rewound(back).unwrap().cells())
    };
    let mut board = Board::from_iter(rewound(generations));
    (0..generations).rev().all(|back| {
        board.step().unwrap();
        board.population() == 5 * gliders.len() && rewound(back).all(|cell| board.contains(cell))
    })
}

#[test]
fn direction_lane_and_timing_mean_what_the_manual_says() {
    let south_east = picture(".O. ..O OOO").translated((7 - 1, -1)).unwrap();
    for (direction, rotation, (dx, dy)) in [
        (SouthEast, Transform::Identity, (1, 1)),
        (SouthWest, Transform::Rotate90, (-1, 1)),
        (NorthWest, Transform::Rotate180, (-1, -1)),
        (NorthEast, Transform::Rotate270, (1, -1)),
    ] {
        let at_zero = south_east.transformed(rotation).unwrap();
        let mut board = at_zero.translated((-3 * dx, -3 * dy)).unwrap();
        for timing in -12..12 {
            assert_eq!(Board::from(glider(direction, 7, timing)), board);
            board.step().unwrap();
        }
    }
}

#[test]
fn a_glider_is_not_rewound_out_of_its_grid() {
    let mut board = picture(".O. ..O OOO");
    board.set_rule("B3/S23:T64,64".parse().unwrap()).unwrap();
    assert_eq!(board.with_gliders_rewound(40).unwrap().population(), 5);
    let error = board.with_gliders_rewound(1000).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OutsideGrid);
}

#[test]
fn a_glider_past_the_edge_is_an_error() {
    let corner = picture(".O. ..O OOO").translated((i64::MAX - 2, i64::MAX - 2));
    let last = corner.unwrap().gliders()[0];
    let first = last.rewound(u64::MAX).unwrap();
    assert_eq!(first.advanced(u64::MAX).unwrap(), last);

    let extremes = [i128::MIN, 0, i128::MAX];
    let mut outcomes = vec![last.advanced(1)];
    outcomes.push((0..4).try_fold(first, |glider, _| glider.rewound(u64::MAX)));
    for direction in Direction::ALL {
        for (lane, timing) in extremes.into_iter().flat_map(|a| extremes.map(|b| (a, b))) {
            outcomes
                .extend(((lane, timing) != (0, 0)).then(|| Glider::new(direction, lane, timing)));
        }
    }
    for outcome in outcomes {
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::OutsidePlane);
    }
    let leaving = picture("OOO O.. .O.")
        .translated((i64::MAX - 2, 0))
        .unwrap();
    let error = leaving.with_gliders_rewound(4).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OutsidePlane);
}

#[test]
fn the_r_pentomino_leaves_six_gliders() {
    let ash = patterns::get("r-pentomino")
        .unwrap()
        .advanced(1103)
        .unwrap();
    assert_eq!(ash.gliders().len(), 6);
}

#[test]
fn every_pair_comes_from_infinity_exactly_if_running_brings_it() {
    for phase in 0..4 {
        for direction in Direction::ALL {
            for (lane, timing) in (-12..=12).flat_map(|lane| (-44..44).map(move |t| (lane, t))) {
                let pair = [glider(SouthEast, 0, phase), glider(direction, lane, timing)];
                let expected = arrive_by_running(&pair, 100);
                assert_eq!(Glider::can_come_from_infinity(&pair), expected, "{pair:?}");
            }
        }
    }
}

#[test]
fn every_tight_triple_comes_from_infinity_exactly_if_running_brings_it() {
    let first = glider(SouthEast, 0, 0);
    let zone = Board::from(first).dilated().unwrap().dilated().unwrap();
    let mut nearby = Vec::new();
    for (lane, timing) in (-7..=7).flat_map(|lane| (-24..24).map(move |t| (lane, t))) {
        nearby.extend(Direction::ALL.map(|direction| glider(direction, lane, timing)));
    }
    nearby.retain(|&other| {
        !zone.is_disjoint(&Board::from(other)) && Glider::can_come_from_infinity(&[first, other])
    });
    let mut outcomes = [0; 2];
    for (index, &second) in nearby.iter().enumerate() {
        for &third in &nearby[..index] {
            let triple = [first, second, third];
            let expected = arrive_by_running(&triple, 60);
            assert_eq!(
                Glider::can_come_from_infinity(&triple),
                expected,
                "{triple:?}"
            );
            outcomes[usize::from(expected)] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn a_set_comes_from_infinity_exactly_if_running_brings_it(
        set in prop::collection::vec(gliders(14, -60..30), 0..7),
        offset in positions(100),
        wait in 0..1_u64 << 62,
    ) {
        let expected = arrive_by_running(&set, 160);
        prop_assert_eq!(Glider::can_come_from_infinity(&set), expected);

        let moved = set.iter().map(|&each| Board::from(each).translated(offset).unwrap().gliders()[0]);
        prop_assert_eq!(Glider::can_come_from_infinity(&Vec::from_iter(moved)), expected);

        // A clash stays in the past, and gliders that can arrive could do so earlier too.
        let other_time = set.iter().map(|each| match expected {
            true => each.rewound(wait).unwrap(),
            false => each.advanced(wait).unwrap(),
        });
        prop_assert_eq!(Glider::can_come_from_infinity(&Vec::from_iter(other_time)), expected);
    }

    #[test]
    fn a_glider_anywhere_is_found_and_moves_as_the_board_does(
        start in gliders(0, 0..4),
        offset in positions(10),
        generations in 0..20_u64,
    ) {
        let board = Board::from(start).translated(offset).unwrap();
        let found = board.gliders()[0];
        prop_assert_eq!(Glider::new(start.direction(), found.lane(), found.timing()).unwrap(), found);
        let (earlier, later) = (found.rewound(generations), found.advanced(generations));
        prop_assert_eq!(&stepped(Board::from(earlier.unwrap()), generations), &board);
        prop_assert_eq!(Board::from(later.unwrap()), stepped(board, generations));
    }

    #[test]
    fn the_listed_gliders_are_the_components_that_fly(
        placed in prop::collection::vec(gliders(20, -60..60), 0..8),
        others in cells(16, 150),
        generations in 0..50_u64,
    ) {
        let mut board = Board::from_iter(others);
        board.extend(placed.iter().flat_map(|glider| glider.cells()));
        let mut flying = board.components();
        flying.retain(|group| {
            let later = stepped(group.clone(), 4);
            group.population() == 5 && later != *group && later.normalized().unwrap() == group.normalized().unwrap()
        });
        prop_assert_eq!(&Vec::from_iter(board.gliders().into_iter().map(Board::from)), &flying);

        let mut expected = flying.iter().fold(board.clone(), |rest, glider| &rest - glider);
        for glider in board.gliders() {
            expected.extend(glider.rewound(generations).unwrap().cells());
        }
        prop_assert_eq!(board.with_gliders_rewound(generations).unwrap(), expected);
    }
}
