//! Patterns that die, stabilize, or do neither.

use std::ops::ControlFlow;

use sparse_life::analysis::{Analyzer, Kind};
use sparse_life::{Board, ErrorKind, Rect, Soup, Transform};

use crate::common::picture;
use crate::{analyzed, counts, pattern, placed, reference, under};

fn ending(board: &Board, limit: u64) -> (Kind, Option<u64>) {
    let analysis = board.analyze(limit).unwrap();
    (analysis.kind(), analysis.lifespan())
}

fn turned(name: &str, transform: Transform, offset: (i64, i64)) -> Board {
    pattern(name)
        .transformed(transform)
        .unwrap()
        .translated(offset)
        .unwrap()
}

#[test]
fn the_methuselahs_have_their_published_lifespans() {
    for (board, kind, lifespan) in [
        (pattern("diehard"), Kind::Dies, 130),
        (pattern("r-pentomino"), Kind::Stabilizes, 1103),
        (pattern("acorn"), Kind::Stabilizes, 5206),
        (picture("OOO O.O O.O"), Kind::Stabilizes, 173),
        (picture("OO O."), Kind::Stabilizes, 1),
    ] {
        assert_eq!(ending(&board, 100_000), (kind, Some(lifespan)));
        assert_eq!(ending(&board, lifespan), (kind, Some(lifespan)));
        assert_eq!(ending(&board, lifespan - 1), (Kind::Unknown, None));
    }
    assert_eq!(ending(&Board::new(), 0), (Kind::Dies, Some(0)));
}

#[test]
fn the_r_pentomino_leaves_its_published_census() {
    let expected = [
        ("xs4_33", 8),
        ("xq4_153", 6),
        ("xp2_7", 4),
        ("xs6_696", 4),
        ("xs5_253", 1),
        ("xs6_356", 1),
        ("xs7_2596", 1),
    ];
    assert_eq!(counts(&analyzed(&pattern("r-pentomino"))), expected);
}

#[test]
fn lifespans_of_soups_agree_with_whole_histories() {
    let soup = Soup::new(Rect::new((0, 0), (6, 6))).unwrap();
    for board in (0..60).map(|seed| soup.generate(seed)) {
        let lifespan = analyzed(&board).lifespan().unwrap();
        if lifespan < 600 {
            assert_eq!(
                lifespan,
                reference::lifespan(&board, lifespan as usize + 200),
                "{board}"
            );
        }
    }
}

#[test]
fn a_glider_hits_or_misses_in_every_lane_as_it_really_does() {
    let targets = [
        pattern("block"),
        pattern("blinker"),
        turned("glider", Transform::Rotate180, (0, 0)),
    ];
    for target in targets {
        for lane in -9..=9 {
            let board = placed("glider", (lane - 70, -70)) | &target;
            let (kind, lifespan) = ending(&board, 5000);
            let lifespan = lifespan.unwrap();
            assert_eq!(
                lifespan,
                reference::lifespan(&board, lifespan as usize + 400)
            );
            let early = ending(&board, 100);
            assert!(early == (Kind::Unknown, None) || early == (kind, Some(0)) && lifespan == 0);
        }
    }
}

#[test]
fn a_reaction_that_leaves_no_trace_still_counts() {
    // As these ships pass, their sparks light a stray cell twice, four generations apart.
    let eastward = picture("..O... O...O. .....O O....O .OOOOO");
    let mut westward = eastward.transformed(Transform::FlipX).unwrap();
    westward.advance(2).unwrap();
    for delay in (0..200).step_by(4) {
        let board = &eastward | westward.translated((25 + delay, 6)).unwrap();
        let analysis = analyzed(&board);
        assert_eq!(analysis.lifespan(), Some(23 + delay as u64));
        assert_eq!(counts(&analysis), [("xq4_27dee6", 2)]);
    }
}

#[test]
fn a_meeting_however_far_off_is_no_stabilization() {
    let far = 1 << 60;
    let head_on = pattern("glider") | turned("glider", Transform::Rotate180, (far, far));
    let crossing = pattern("glider") | turned("glider", Transform::FlipX, (far, 0));
    for board in [
        head_on,
        crossing,
        pattern("glider") | placed("block", (far, far)),
    ] {
        assert_eq!(ending(&board, 5000), (Kind::Unknown, None));
    }
    let miss = pattern("glider") | placed("block", (far, far + 20));
    assert_eq!(ending(&miss, 5000), (Kind::Stabilizes, Some(0)));
}

#[test]
fn a_fast_ship_must_not_be_behind_a_slow_one() {
    let eastward = |name| {
        let heads_east = |ship: &Board| analyzed(ship).displacement().unwrap().0 > 0;
        let ships = Transform::ALL.map(|transform| turned(name, transform, (0, 0)));
        ships
            .into_iter()
            .find(heads_east)
            .unwrap()
            .normalized()
            .unwrap()
    };
    let (fast, slow) = (eastward("lwss"), eastward("xq7_3nw17862z6952"));
    let with_lead = |lead| &fast | slow.translated((lead, -2)).unwrap();
    assert_eq!(ending(&with_lead(-1000), 1000), (Kind::Stabilizes, Some(0)));
    assert_eq!(ending(&with_lead(1000), 1000), (Kind::Unknown, None));
    assert!(ending(&with_lead(1000), 100_000).1 > Some(2700));
}

#[test]
fn ash_may_hold_long_periods_and_objects_in_pieces() {
    let (shuttle, eater) = ("xp30_w33z8kqrqk8zzzx33", "xs7_178c");
    for shuttle_phase in reference::history(&pattern(shuttle), 29) {
        let board = shuttle_phase | placed("glider", (50, 50)) | placed(eater, (-30, 0));
        assert_eq!(
            counts(&analyzed(&board)),
            [(shuttle, 1), ("xq4_153", 1), (eater, 1)]
        );
    }
    let doomed = under(
        "B3/S23:T30,30",
        pattern("glider") | Board::from([(10, -10)]),
    );
    assert_eq!(ending(&doomed, 100_000), (Kind::Stabilizes, Some(1)));
}

#[test]
fn an_explosion_is_given_up_when_it_outgrows_its_limit() {
    let explosion = under("B1/S1", pattern("r-pentomino"));
    let patient = Analyzer::new()
        .with_generations(u64::MAX)
        .with_max_population(2000);
    let analysis = patient.analyze(&explosion).unwrap();
    assert_eq!(analysis.kind(), Kind::Unknown);
    assert!(analysis.outgrown_at().is_some());
}

#[test]
fn an_analysis_can_be_watched_and_cancelled() {
    let mut reached = 0;
    let outcome = Analyzer::new().analyze_with(&pattern("acorn"), |progress| {
        assert!(progress.done() >= reached && progress.total() == 100_000);
        reached = progress.done();
        if reached < 500 {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
    assert!((500..1000).contains(&reached));
}
