//! Where one object ends and the next begins.

use proptest::prelude::*;
use sparse_life::analysis::Kind;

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
