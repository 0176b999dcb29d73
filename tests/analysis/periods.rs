//! Still lifes, oscillators and spaceships.

use proptest::prelude::*;
use sparse_life::analysis::Kind;
use sparse_life::{Board, ErrorKind, Transform};

use crate::common::{bounded_rules, cells, config, picture, unbounded_rules};
use crate::{analyzed, counts, pattern, placed, reference, under};

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn periods_agree_with_plain_stepping_under_every_rule(
        rule in prop_oneof![1 => unbounded_rules(), 3 => bounded_rules(6)],
        cells in cells(2, 12),
        warm_up in 0..12_usize,
    ) {
        let board = reference::history(&rule.board(cells), warm_up).remove(warm_up);
        let limit = if rule.grid.width * rule.grid.height > 0 { 300 } else { 12 };
        let analysis = board.analyze(limit as u64)?;
        let found = analysis.period().map(|period| (period, analysis.displacement().unwrap_or((0, 0))));
        prop_assert_eq!(found, reference::period(&board, limit));
    }
}

#[test]
fn the_classics_are_what_they_are_known_to_be() {
    for (name, kind, period, speed) in [
        ("beehive", Kind::StillLife, 1, None),
        ("pulsar", Kind::Oscillator, 3, None),
        ("pentadecathlon", Kind::Oscillator, 15, None),
        ("glider", Kind::Spaceship, 4, Some("c/4 diagonal")),
        ("hwss", Kind::Spaceship, 4, Some("c/2 orthogonal")),
        (
            "xq7_3nw17862z6952",
            Kind::Spaceship,
            7,
            Some("c/7 orthogonal"),
        ),
    ] {
        let analysis = analyzed(&pattern(name));
        assert_eq!((analysis.kind(), analysis.period()), (kind, Some(period)));
        assert_eq!(analysis.velocity().map(|v| v.to_string()).as_deref(), speed);
        assert_eq!(analysis.lifespan(), None);
    }
}

#[test]
fn a_ship_may_have_period_one() {
    let moon = analyzed(&under("B2/S", picture("O..O .OO.")));
    assert_eq!(
        (moon.period(), moon.displacement()),
        (Some(1), Some((0, 1)))
    );
    assert_eq!(moon.velocity().unwrap().to_string(), "c orthogonal");
    assert!(moon.apgcode().unwrap().as_str().starts_with("xq1_"));
}

#[test]
fn a_period_is_found_at_the_limit_and_not_beyond() {
    let several = pattern("pentadecathlon")
        | placed("xp14_j9d0d9j", (40, 0))
        | placed("xp8_gk2gb3z11", (80, 0));
    for (board, period) in [
        (pattern("block"), 1),
        (pattern("pentadecathlon"), 15),
        (several, 840),
    ] {
        assert_eq!(board.analyze(period).unwrap().period(), Some(period));
        assert_eq!(board.analyze(period - 1).unwrap().kind(), Kind::Unknown);
        assert_eq!(board.analyze(u64::MAX).unwrap().period(), Some(period));
    }
}

#[test]
fn the_position_makes_no_difference() {
    for name in ["glider", "blinker", "r-pentomino"] {
        for corner in [(i64::MAX - 2, i64::MAX - 2), (i64::MIN, i64::MIN)] {
            assert_eq!(analyzed(&placed(name, corner)), analyzed(&pattern(name)));
        }
    }
    let far_apart =
        analyzed(&(placed("block", (i64::MIN, 0)) | placed("block", (i64::MAX - 1, 0))));
    assert_eq!(
        (far_apart.kind(), far_apart.apgcode()),
        (Kind::StillLife, None)
    );
    assert_eq!(counts(&far_apart), [("xs4_33", 2)]);
}

#[test]
fn nothing_travels_along_a_bounded_axis() {
    let glider_on = |grid: &str| analyzed(&under(&format!("B3/S23:{grid}"), pattern("glider")));
    let torus = glider_on("T31,37");
    assert_eq!(
        (torus.kind(), torus.period()),
        (Kind::Oscillator, Some(4 * 31 * 37))
    );
    let tube = glider_on("T0,10");
    assert_eq!(
        (tube.period(), tube.displacement()),
        (Some(40), Some((10, 0)))
    );
    assert_eq!(counts(&glider_on("P20,20")), [("xs4_33", 1)]);
}

#[test]
fn an_object_across_a_seam_keeps_its_code() {
    let corners = under(
        "B3/S23:T8,8",
        Board::from([(-4, -4), (3, -4), (-4, 3), (3, 3)]),
    );
    assert_eq!(counts(&analyzed(&corners)), [("xs4_33", 1)]);
}

#[test]
fn a_code_keeps_an_orientation_that_works_under_its_rule() {
    let rule = "B2/S34H";
    let mut checked = 0;
    for transform in Transform::ALL {
        let board = under(rule, picture("O. .O").transformed(transform).unwrap());
        let analysis = board.analyze(100).unwrap();
        if let Some(code) = analysis.apgcode() {
            assert_eq!(analyzed(&under(rule, code.to_board().unwrap())), analysis);
            checked += 1;
        }
    }
    assert!(checked > 0);
}

#[test]
fn a_cell_outside_the_grid_is_refused() {
    let mut board = under("B3/S23:T8,8", pattern("block"));
    board.insert((50, 0));
    assert_eq!(board.analyze(0).unwrap_err().kind(), ErrorKind::OutsideGrid);
}
