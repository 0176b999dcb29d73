//! What an input with no header states in passing is used, or named in a warning.

use sparse_life::Board;
use sparse_life::ErrorKind::{InvalidArray, Parse};
use sparse_life::format::WarningKind::{Ambiguous, SkippedText};

use crate::{assert_read, assert_refused, board, glider, kinds, read, under};

const PAIRS: &str = "1 0\n2 1\n0 2\n1 2\n2 2";
const PICTURE: &str = ".O.\n..O\nOOO";
const ARRAY: &str = "[[0,1,0],[0,0,1],[1,1,1]]";

#[test]
fn a_first_pair_that_may_be_a_size_is_doubted_though_it_does_not_hold_the_cells() {
    for text in ["10 10\n-1 0\n0 0\n1 0", "20 30\n4 25\n5 25\n6 25\n25 4"] {
        let warnings = format!("{:?}", read(text).warnings());
        assert!(warnings.contains("may be a size"), "{text:?}: {warnings}");
    }
    let row = Board::from([(2, 1), (-1, 0), (0, 0), (1, 0)]);
    assert_read("2 1\n-1 0\n0 0\n1 0", &row, &[]);
}

#[test]
fn a_last_pair_that_may_end_the_list_is_doubted() {
    let with_marker = glider() | Board::from([(-1, -1)]);
    assert_read(&format!("{PAIRS}\n-1 -1"), &with_marker, &[Ambiguous]);
    let from_one = Board::from([(1, 2), (2, 2), (0, 0)]);
    assert_read("1 2\n2 2\n0 0", &from_one, &[Ambiguous]);
    assert_read("0 2\n0 1\n0 0", &board("o$o$o!"), &[]);
    let pair = Board::from([(-1, 0), (-1, -1)]);
    assert_read("-1 0\n-1 -1", &pair, &[]);
}

#[test]
fn a_number_below_pairs_is_no_picture() {
    for above in ["5", "20 20\n5"] {
        let text = format!("{above}\n5 4\n6 5\n4 6\n5 6\n6 6\n100");
        let error = text.parse::<Board>().unwrap_err();
        let last_line = text.lines().count() as u64;
        assert_eq!((error.kind(), error.line()), (Parse, Some(last_line)));
    }
}

#[test]
fn whatever_follows_all_the_rows_of_a_stated_size_is_a_note() {
    for rows in [PICTURE, "0 1 0\n0 0 1\n1 1 1"] {
        for below in ["200\n0", "\n100", "p\nt\nt"] {
            assert_read(&format!("3 3\n{rows}\n{below}"), &glider(), &[SkippedText]);
        }
    }
    assert_refused("3 4\n010\n001\n111\n200", InvalidArray, (5, 1), "\"2\"");
}

#[test]
fn a_rule_in_any_place_is_used_or_named() {
    for text in [
        format!("# HighLife (B36/S23)\n{PICTURE}"),
        format!("! B36/S23 replicator\n{PICTURE}"),
        format!("3 gliders in B36/S23\n{PICTURE}"),
        format!("# birth: 3,6\n# survival: 2,3\n{PICTURE}"),
        format!("birth=3,6\nsurvive=2,3\n{PICTURE}"),
        format!(r#"{{"variant": "B36/S23", "grid": {ARRAY}}}"#),
        format!("grid = {ARRAY}  # B36/S23"),
    ] {
        let loaded = read(&text);
        let warnings = format!("{:?}", loaded.warnings());
        assert!(warnings.contains("mentions the rule"), "{text}: {warnings}");
        assert_eq!(loaded.pattern(), &glider(), "{text}");
    }
    let highlife = under("B36/S23", glider());
    for above in [
        "23/36",
        "3 3 B36/S23",
        "3x3 23/36",
        "width=3 height=3 rule=B36/S23",
        "rule: B36/S23 # HighLife",
    ] {
        assert_read(&format!("{above}\n{PICTURE}"), &highlife, &[]);
    }
    assert_read(
        &format!(r#"{{"b": [3,6], "s": [2,3], "grid": {ARRAY}}}"#),
        &highlife,
        &[],
    );
    assert_read(
        &format!("# birth: 3\n# survival: 2, 3\n{PICTURE}"),
        &glider(),
        &[],
    );
}

#[test]
fn a_stated_order_of_the_axes_is_believed() {
    let row = Board::from([(1, 3), (2, 3), (3, 3)]);
    for above in ["# format: row,col", "# each line is (row, col)", "r,c"] {
        assert_read(&format!("{above}\n3,1\n3,2\n3,3"), &row, &[]);
    }
    for cells in [
        "[[3,1],[3,2],[3,3]]",
        "(3,1) (3,2) (3,3)",
        "3\n3 1\n3 2\n3 3",
    ] {
        assert_read(&format!("// as (row, col)\n{cells}"), &row, &[]);
    }
    assert_read("As row col:\n```\n3 1\n3 2\n3 3\n```", &row, &[]);
    assert_read("Each line is row col\n3 1\n3 2\n3 3", &row, &[SkippedText]);
    for above in [
        "# each line is x y",
        "# sorted by row, col",
        "x,y\n# also given as row, col",
        "# x y\n# also given as row, col",
        "4 4\n# x y",
    ] {
        assert_read(&format!("{above}\n1,3\n2,3\n3,3"), &row, &[]);
    }
}

#[test]
fn a_date_a_number_of_generations_and_a_remark_are_not_cells() {
    for above in ["2024-01-05", "12:30:01", "5/1/2024 12:30"] {
        assert_read(&format!("{above}\n{PICTURE}"), &glider(), &[SkippedText]);
    }
    let loaded = read("3\n3\n10\n010\n001\n111");
    assert_eq!(
        (loaded.pattern(), kinds(loaded.warnings())),
        (&glider(), vec![SkippedText])
    );
    assert_read(&PAIRS.replace("1 0", "1 0 # head"), &glider(), &[]);
}
