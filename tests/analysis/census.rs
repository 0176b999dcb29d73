//! Where one object ends and the next begins.

use proptest::prelude::*;
use sparse_life::analysis::{Apgcode, Kind};

use crate::common::{cells, config, picture, unbounded_rules};
use crate::{analyzed, counts, pattern, placed, under};

const PULSAR: &str = "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401";

#[test]
fn objects_that_do_not_need_each_other_are_separate() {
    for (board, expected) in [
        (picture("OOO .O."), ("xp2_7", 4)),
        (picture("OOOOOOO"), ("xs6_696", 4)),
        (picture("OO.OO OO.OO"), ("xs4_33", 2)),
        (picture("OO.OO OO.OO ..... OO.OO OO.OO"), ("xs4_33", 4)),
        (pattern("glider") | placed("glider", (5, 0)), ("xq4_153", 2)),
    ] {
        assert_eq!(counts(&analyzed(&board)), [expected], "{board}");
    }
}

#[test]
fn parts_that_touch_or_need_each_other_are_one() {
    let (block_on_table, carrier, ship_tie) = ("xs10_32qr", "xs6_39c", "xs12_g8o653z11");
    let (beacon, spark_coil) = ("xp2_318c", "xp2_rhewehr");
    for code in [
        PULSAR,
        block_on_table,
        carrier,
        ship_tie,
        beacon,
        spark_coil,
        "xq4_27deee6",
    ] {
        assert_eq!(counts(&analyzed(&pattern(code))), [(code, 1)]);
    }
}

#[test]
fn a_bystander_is_split_from_an_object_in_pieces() {
    let board = picture("O..O OOOO .... OO.. OO.. .... OO.. OO..");
    assert_eq!(counts(&analyzed(&board)), [("xs10_32qr", 1), ("xs4_33", 1)]);
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn every_object_stands_by_itself(rule in unbounded_rules(), cells in cells(4, 30)) {
        let analysis = rule.board(cells).analyze(40)?;
        prop_assert!(analysis.census().is_some() || matches!(analysis.kind(), Kind::Dies | Kind::Unknown));
        for (code, _) in analysis.census().iter().flat_map(|census| census.iter()) {
            let alone = analyzed(&under(&rule.text, code.to_board()?));
            prop_assert_eq!(alone.apgcode(), Some(code));
        }
    }
}

#[test]
fn names_stay_with_objects_that_behave_as_in_life() {
    let name =
        |code: &str, rule: &str| code.parse::<Apgcode>().unwrap().name(rule.parse().unwrap());
    assert_eq!(name("xs4_33", "B3/S23:T8,8"), Some("block"));
    assert_eq!(name("xq4_153", "B36/S23"), Some("glider"));
    assert_eq!(name(PULSAR, "B38/S23"), Some("pulsar"));
    // The hole of a ship has six neighbours. Under B2 a block explodes, and without S2 a glider dies.
    assert_eq!(name("xs6_356", "B36/S23"), None);
    assert_eq!(name("xs4_33", "B23/S23"), None);
    assert_eq!(name("xq4_153", "B3/S3"), None);
    assert_eq!(name("xs8_rr", "B3/S23"), None);
}

#[test]
fn a_hexagonal_object_has_one_code_in_all_twelve_orientations() {
    for code in [
        "xp2_3", "xp2_12", "xp2_142", "xp4_29", "xp4_116", "xp4_14g", "xp4_md",
    ] {
        let mut board = under("B2/S34H", pattern(code));
        let canonical = analyzed(&board).apgcode().cloned().unwrap();
        for turn in 0..12 {
            // A turn by a sixth, and halfway a mirror.
            let image = |(x, y)| if turn == 6 { (y - x, y) } else { (x - y, x) };
            board = under("B2/S34H", board.iter().map(image).collect());
            assert_eq!(analyzed(&board).apgcode(), Some(&canonical), "{code}");
        }
    }
    let diagonal_pair = analyzed(&under("B2/S34H", picture("O. .O")));
    assert_eq!(diagonal_pair.apgcode().unwrap().as_str(), "xp2_3");
}
