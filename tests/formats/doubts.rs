//! Ordinary inputs that resemble something else, and must not be taken for it.

use sparse_life::Board;
use sparse_life::ErrorKind::InvalidArray;
use sparse_life::format::WarningKind::{Ambiguous, SkippedText};
use sparse_life::format::{Format, Metadata, ReadOptions};

use crate::{as_format, assert_read, assert_refused, board, glider, kinds, read, under};

const GLIDER: &str = "[[0,1,0],[0,0,1],[1,1,1]]";

#[test]
fn a_rule_needs_both_birth_and_survival() {
    let object = |keys| format!(r#"{{{keys},"grid":{GLIDER}}}"#);
    for keys in [r#""births":12,"deaths":4"#, r#""born":1970"#] {
        assert_read(&object(keys), &glider(), &[]);
    }
    assert_read(&object(r#""birth":[3,6]"#), &glider(), &[SkippedText]);
    assert_read(
        &object(r#""birth":[2],"survival":[]"#),
        &under("B2/S", glider()),
        &[],
    );
}

#[test]
fn an_empty_array_never_hides_cells_in_silence() {
    for keys in [r#""cells":[],"seed""#, r#""points":[],"data""#] {
        assert_read(&format!("{{{keys}:{GLIDER}}}"), &glider(), &[SkippedText]);
    }
    let text = format!(r#"{{"initial":{GLIDER},"grid":[[0,0,0],[0,0,0]]}}"#);
    assert_read(&text, &Board::new(), &[Ambiguous]);
    assert_read(r#"{"cells":[],"tags":["ship"]}"#, &Board::new(), &[]);
}

#[test]
fn a_bare_d_among_descriptions_is_a_comment() {
    for above in [
        "#D glider\n#D\n#D by me",
        "#D\n#D glider",
        "#R\n#D glider\n#D",
    ] {
        assert_read(&format!("{above}\n1 0\n2 1\n0 2\n1 2\n2 2"), &glider(), &[]);
    }
}

#[test]
fn an_unknown_key_of_a_cell_gets_a_warning() {
    for key in ["active", "on", "dead", "v"] {
        let text = format!(r#"[{{"x":0,"y":0,"{key}":false}},{{"x":1,"y":0,"{key}":true}}]"#);
        assert_read(&text, &board("2o!"), &[SkippedText]);
    }
    assert_read(
        r#"{"speed":2,"cells":[{"id":7,"x":0,"y":0}]}"#,
        &board("o!"),
        &[],
    );
}

#[test]
fn a_live_symbol_that_never_occurs_gets_a_warning() {
    let loaded = ReadOptions::new()
        .with_live_symbol("X")
        .parse::<Board>("OOO")
        .unwrap();
    assert_eq!(kinds(loaded.warnings()), [Ambiguous]);
}

#[test]
fn a_dollar_in_json_is_not_rle() {
    for key in [r#""$schema":"life""#, r#""name":"bo$2bo""#] {
        assert_read(&format!(r#"{{{key},"grid":{GLIDER}}}"#), &glider(), &[]);
    }
}

#[test]
fn a_first_pair_stays_a_cell_without_good_evidence() {
    let touching = Board::from([(9, 9), (8, 8), (7, 8), (8, 7), (7, 7)]);
    assert_read("9 9\n8 8\n7 8\n8 7\n7 7", &touching, &[Ambiguous]);
    let small = Board::from([(2, 3), (0, 1), (1, 0), (1, 1)]);
    assert_read("2 3\n0 1\n1 0\n1 1", &small, &[Ambiguous]);
}

#[test]
fn blocks_are_not_wide_cells() {
    assert_read("XX..\nXX..\n..XX\n..XX", &board("2o$2o$2b2o$2b2o!"), &[]);
    assert_read(
        "..XX..\n....XX\nXXXXXX",
        &board("2b2o$4b2o$6o!"),
        &[Ambiguous],
    );
}

#[test]
fn only_a_plaintext_comment_that_states_a_rule_gets_a_warning() {
    assert_read("!Also works in B36/S23\nOOO", &board("3o!"), &[]);
    for comment in ["Rule: B36/S23", "rule = HighLife", "B36/S23"] {
        assert_read(&format!("! {comment}\nOOO"), &board("3o!"), &[SkippedText]);
        let metadata = Metadata::new().with_comment(comment);
        let options = as_format(Format::Plaintext).with_metadata(metadata.clone());
        let loaded = read(options.to_text(&glider()).unwrap());
        assert_eq!((loaded.metadata(), loaded.warnings()), (&metadata, &[][..]));
    }
}

#[test]
fn a_bad_array_is_blamed_at_its_first_fault() {
    assert_refused(
        "1,5,1\n2,5,1\n3,5,0",
        InvalidArray,
        (1, 3),
        "neither 0 nor 1",
    );
    assert_refused("110\n1\n011", InvalidArray, (2, 1), "length is 1");
}

#[test]
fn walls_that_cannot_stand_at_the_stated_size_get_a_warning() {
    let options = ReadOptions::new().with_walls(true);
    let loaded = options.parse::<Board>("size 4\n0 1\n2 2\n4 2").unwrap();
    assert_eq!(kinds(loaded.warnings()), [SkippedText]);
}

#[test]
fn numbers_above_pairs_leave_the_first_pair_a_cell() {
    let cells = Board::from([(29, 1), (28, 2), (27, 0)]);
    for above in ["30\n30\n100\n3", "30", "30\n30\n11\n10"] {
        assert_read(
            &format!("{above}\n29 1\n28 2\n27 0"),
            &cells,
            &[SkippedText],
        );
    }
}

#[test]
fn a_lone_one_in_a_sheet_is_a_cell() {
    assert_read("\t1\t\n\t1\t\n1\t\t\n1\t1\t", &board("bo$bo$o$2o!"), &[]);
    assert_read("1,\n4,5", &Board::from([(4, 5)]), &[]);
}

#[test]
fn a_fence_or_a_comment_below_the_cells_does_not_hide_them() {
    let pairs = Board::from([(5, 7), (6, 7)]);
    assert_read("```\nDomino\n5 7\n6 7\n```\nThanks", &pairs, &[SkippedText]);
    assert_read("3 3\n # \n  #\n###\n# end", &glider(), &[]);
}

#[test]
fn a_comment_among_rows_that_start_with_a_hash_does_not_hide_them() {
    assert_read("#..\n#.#\n# end", &board("o$obo!"), &[Ambiguous]);
    assert_read("#..\n# middle\n.#.", &board("bo!"), &[Ambiguous]);
    assert_read("#....\n# title\n.O.\n..O\nOOO", &glider(), &[]);
}

#[test]
fn the_line_that_closes_a_banner_is_no_row() {
    for (rows, rle) in [("OO\nOO", "2o$2o!"), (".#.\n..#\n###", "bo$2bo$3o!")] {
        assert_read(&format!("#####\n# Hi\n#####\n{rows}"), &board(rle), &[]);
    }
    assert_read("! Hi\n #\n  #\n###", &glider(), &[]);
}

#[test]
fn two_columns_are_an_array_only_below_both_its_sides() {
    assert_read("2\n2\n1 1\n1 0", &board("2o$o!"), &[Ambiguous]);
    let (pairs, block) = ("0 0\n1 0\n0 1\n1 1", board("2o$2o!"));
    assert_read(&format!("2\n{pairs}"), &block, &[Ambiguous, SkippedText]);
    for above in ["4", "size: 4"] {
        assert_read(&format!("{above}\n{pairs}"), &block, &[Ambiguous]);
    }
    let quoted = "# indexed by row, col\n\"1\",\"1\"\n\"1\",\"0\"";
    assert_read(quoted, &board("2o$o!"), &[]);
}

#[test]
fn a_row_of_spaces_is_not_dropped_to_confirm_a_size() {
    let lower = glider().translated((0, 1)).unwrap();
    assert_read("3 4\n   \n # \n  #\n###\n ", &lower, &[SkippedText]);
}

#[test]
fn a_size_under_the_key_grid_is_no_cell() {
    let text = format!(r#"{{"grid":[20,20],"seed":{GLIDER}}}"#);
    assert_read(&text, &glider(), &[SkippedText]);
}

#[test]
fn a_named_format_is_blamed_at_the_first_fault() {
    for (format, cause) in [
        (Format::Json, "brackets"),
        (Format::Life106, "two integers"),
    ] {
        let error = ReadOptions::new()
            .with_format(format)
            .parse::<Board>("1,1,0\n0,1,1");
        let error = error.unwrap_err();
        assert!(
            error.line() == Some(1) && error.to_string().contains(cause),
            "{error}"
        );
    }
}
