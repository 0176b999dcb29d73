//! Writing and reading apgcodes.

use proptest::prelude::*;
use proptest::sample::select;
use sparse_life::analysis::Apgcode;
use sparse_life::{Board, ErrorKind, Transform};

use crate::common::{cells, config, picture, positions};
use crate::{analyzed, pattern, placed, under};

/// Under this rule every pattern is a still life, and so has an apgcode.
const FROZEN: &str = "B/S012345678";

fn code_of(board: &Board) -> String {
    analyzed(board).apgcode().expect("an apgcode").to_string()
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn codes_round_trip_and_ignore_place_and_orientation(
        cells in prop_oneof![cells(4, 40), cells(100, 12)],
        transform in select(&Transform::ALL[..]),
        offset in positions(100),
    ) {
        prop_assume!(!cells.is_empty());
        let board = under(FROZEN, Board::from_iter(cells));
        let code = code_of(&board);
        prop_assert_eq!(under(FROZEN, pattern(&code)).canonical()?, board.canonical()?);
        prop_assert_eq!(code_of(&board.transformed(transform)?.translated(offset)?), code);
    }

    #[test]
    fn no_text_makes_the_parser_panic(text in "\\s{0,2}(x[spq]|ov_p|yl|é)[0-9]{0,2}_?[0-9a-zA-C é\n]{0,12}") {
        match text.parse::<Apgcode>() {
            Ok(code) => prop_assert_eq!(code.as_str(), text.trim()),
            Err(error) => prop_assert!(error.line().is_some() && error.column().is_some()),
        }
    }
}

#[test]
fn the_classics_have_their_published_codes_in_every_phase() {
    for (name, code) in [
        ("block", "xs4_33"),
        ("glider", "xq4_153"),
        ("lwss", "xq4_6frc"),
        ("pentadecathlon", "xp15_4r4z4r4"),
        ("pulsar", "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"),
    ] {
        let mut board = pattern(name);
        for _ in 0..15 {
            assert_eq!(code_of(&board), code);
            board.step().unwrap();
        }
    }
}

#[test]
fn blank_runs_are_abbreviated_greedily() {
    for (gap, blanks) in [
        (1, "0"),
        (2, "w"),
        (3, "x"),
        (4, "y0"),
        (39, "yz"),
        (40, "yz0"),
        (82, "yzyzy0"),
    ] {
        let blocks = pattern("block") | placed("block", (2 + gap, 0));
        assert_eq!(pattern(&format!("xs8_33{blanks}33")), blocks);
        if gap > 30 {
            assert_eq!(code_of(&blocks), format!("xs8_33{blanks}33"));
        }
    }
}

#[test]
fn a_code_is_accepted_as_a_pattern() {
    assert_eq!(
        " xq4_153\n".parse::<Board>().unwrap(),
        picture("OOO ..O .O.")
    );
    assert!("xs0_0".parse::<Board>().unwrap().is_empty());
}

#[test]
fn faults_are_named_with_their_place() {
    for (text, column, cause) in [
        ("xs4_3!", 6, "'!'"),
        ("xs4_3A", 6, "'A'"),
        ("xs4_33 xs4_33", 7, "' '"),
        ("xs5_33", 3, "promises 5 live cells but spells out 4"),
        ("xp0_7", 3, "period"),
        ("xq4_153y", 9, "count of a y"),
        ("xp2_", 5, "underscore"),
        ("glider", 1, "starts with xs, xp or xq"),
    ] {
        let error = text.parse::<Apgcode>().unwrap_err();
        assert_eq!(
            (error.kind(), error.column()),
            (ErrorKind::Parse, Some(column)),
            "{text}"
        );
        assert!(error.to_string().contains(cause), "{error}");
    }
    for text in ["ov_p1024", "yl144_1_16_afb5f3db909e60548f086e22ee3353ac"] {
        assert_eq!(
            text.parse::<Board>().unwrap_err().kind(),
            ErrorKind::Unsupported
        );
    }
}
