//! RLE, beyond the inputs in `forms/`.

use sparse_life::ErrorKind::{OutsideGrid, OutsidePlane, Parse, Unsupported};
use sparse_life::format::{Format, Metadata, ReadOptions, WarningKind, WriteOptions};
use sparse_life::{Board, Rect};

use crate::{as_format, assert_refused, board, common, glider, kinds, read, refusal, under};

#[test]
fn errors_name_the_line_the_column_and_the_cause() {
    assert_refused("x = 3, y = 3\n  bo$2?o!", Parse, (2, 7), "'?'");
    assert_refused("x = 3, y = 3\n\u{a0}b€!", Parse, (2, 3), "'€'");
    assert_refused("x = 3, y = 3\nbo$00o!", Parse, (2, 6), "zero");
    assert_refused("x = 3, y = 3\nbo0$o!", Parse, (2, 4), "zero");
    assert_refused("x = 3, y = 3\nbo$12\n\n", Parse, (2, 6), "cut short");
    assert_refused("x = 3, y = 3\npA!", Parse, (2, 2), "state 25");
    assert_refused(
        "x = 3, y = 3, rule = LifeHistory\nG!",
        Parse,
        (2, 1),
        "state 7",
    );
    assert_refused(
        "x = 3, y = 3, rule = LifeSuper\nAF!",
        Unsupported,
        (2, 2),
        "state 6",
    );
    assert_refused("x = 3, y = three\no!", Parse, (1, 12), "size");
    assert_refused("x = 3, y = 3, rul = B36/S23\no!", Parse, (1, 15), "rule");
    assert_refused(
        "x = 3, y = 3, rule = 345/2/4\no!",
        Unsupported,
        (1, 22),
        "Generations",
    );
    assert_refused("#CXRLE Pos=1\no!", Parse, (1, 12), "two integers");
    assert_refused("#CXRLE Gen=-1\no!", Parse, (1, 12), "generation");
    assert_refused("o$\n#P 5 5\no!", Parse, (2, 1), "before the cells");
    assert_refused("#P 9223372036854775807 0\n2o!", OutsidePlane, (2, 2), "i64");
    assert_refused(
        "#P 0 9223372036854775807\no$o!",
        OutsidePlane,
        (2, 3),
        "i64",
    );
}

#[test]
fn a_line_of_megabytes_reads_like_any_other() {
    let (comment, dead) = ("bo".repeat(1_200_000), "12b".repeat(1_200_000));
    let text = format!("x = 1, y = 1\n#C {comment}\n{dead}");
    assert_eq!(board(format!("{text}o!")), Board::from([(14_400_000, 0)]));
    for (end, place) in [("?", (3, 3_600_001)), ("\nb?", (4, 2))] {
        let error = refusal(format!("{text}{end}"));
        assert_eq!(error.line().zip(error.column()), Some(place));
    }
}

#[test]
fn only_live_cells_need_be_on_the_plane() {
    let text = "#P -9223372036854775808 9223372036854775807\no18446744073709551614bo9b9$!";
    assert_eq!(
        board(text),
        Board::from([(i64::MIN, i64::MAX), (i64::MAX, i64::MAX)])
    );
}

#[test]
fn the_rule_is_found_wherever_it_is_written() {
    for text in [
        "X=3,Y=3,RULE=b36/s23\nbo$2bo$3o!",
        "x = 3 y = 3 rule = B36/S23,\nbo$2bo$3o!",
        "x = 3, y = 3,\nrule = B36/S23\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B36/S23 bo$2bo$ 3o!",
        "x = 3, y = 3\n#r 23/36\nbo$2bo$3o!",
        "#R B36/S23\nbo$2bo$3o!",
        "#R B36/S23:P0,0\nbo$2bo$3o!",
        "#rB36/S23\nbo$2bo$3o!",
    ] {
        assert_eq!(board(text), under("B36/S23", glider()), "{text}");
    }
}

#[test]
fn a_word_after_a_hash_is_a_comment_and_not_a_tag() {
    let loaded = read("#Pretty\n#Ref a/b\n#Nice\nbo$2bo$3o!");
    assert_eq!(loaded.metadata().comments(), ["Pretty", "Ref a/b", "Nice"]);
    assert_eq!(loaded.into_pattern(), glider());
}

#[test]
fn a_line_break_may_split_a_two_letter_state() {
    assert_eq!(
        board("x = 4, y = 1, rule = LifeSuper\n2p\nAqx"),
        board("4o!")
    );
}

/// The corners are where Golly 3.3 puts them.
#[test]
fn an_unpositioned_pattern_is_placed_on_a_grid_as_in_golly() {
    for (header, corner) in [
        ("x = 3, y = 3, rule = B3/S23:T10,10", (-1, -1)),
        ("x = 5, y = 3, rule = B3/S23:T10,0", (-2, -1)),
        ("x = 30, y = 3, rule = B3/S23:T10,10", (-5, -5)),
        ("x = 0, y = 0, rule = B3/S23:T10,0", (-5, 0)),
        ("#r B3/S23:T10,10", (0, 0)),
    ] {
        assert_eq!(
            board(format!("{header}\n2o$2o!")).bounds().map(Rect::min),
            Some(corner)
        );
    }
}

#[test]
fn a_cell_outside_the_grid_is_named() {
    let error = refusal("#P 0 0\nx = 3, y = 1, rule = B3/S23:P4,4\n3o!");
    assert_eq!(error.kind(), OutsideGrid);
    assert!(error.to_string().contains("(2, 0)"), "{error}");
}

#[test]
fn a_chosen_rule_stands_in_for_the_files_own() {
    let options = ReadOptions::new().with_rule("B36/S23".parse().unwrap());
    for text in [
        "x = 3, y = 3, rule = Marmalade\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23:T2,2\nbo$2bo$3o!",
        "x = 3, y = 3, rule = LifeHistory\nBA$2DC$3E!",
    ] {
        assert_eq!(
            options.parse::<Board>(text).unwrap().into_pattern(),
            under("B36/S23", glider())
        );
    }
}

#[test]
fn only_a_body_with_no_end_and_too_few_rows_is_doubted() {
    for (body, is_doubted) in [
        ("", true),
        ("bo$2bo", true),
        ("bo$2bo$", true),
        ("bo$2bo$3o", false),
        ("bo!", false),
    ] {
        let expected = Vec::from_iter(is_doubted.then_some(WarningKind::Truncated));
        assert_eq!(
            kinds(read(format!("x = 3, y = 3\n{body}")).warnings()),
            expected,
            "{body}"
        );
    }
    assert_eq!(read("x = 3, y = 3\nbo$\n2bo").warnings()[0].line(), Some(3));
}

#[test]
fn metadata_is_read_from_above_among_and_below_the_cells() {
    let loaded = read(
        "#N Glider\n#O Guy\n#C  one\n#C\nx = 3, y = 3\nbo$\n#D two\n2bo$3o!\n#C three\nprose\n#C no",
    );
    let named = Metadata::new().with_name("Glider").with_author("Guy");
    let expected = [" one", "", "two", "three"]
        .into_iter()
        .fold(named, Metadata::with_comment);
    assert_eq!(
        (loaded.format(), loaded.metadata()),
        (Format::Rle, &expected)
    );
}

#[test]
fn the_writer_merges_row_ends_and_drops_trailing_dead_cells() {
    let mut board = under("B36/S23", [(-3, 5), (-2, 5), (10, 5), (-1, 9)]);
    board.set_generation(7);
    let options = WriteOptions::new().with_metadata(Metadata::new().with_name("Odd\nbits"));
    assert_eq!(
        options.to_text(&board).unwrap(),
        "#CXRLE Pos=-3,5 Gen=7\n#N Odd\n#C bits\nx = 14, y = 5, rule = B36/S23\n2o11bo4$2bo!\n"
    );
}

#[test]
fn written_lines_are_short_and_end_between_items() {
    let text = as_format(Format::Rle).to_text(&common::soup(100)).unwrap();
    assert_eq!(text.lines().map(str::len).max(), Some(70));
    assert!(
        text.lines()
            .skip(1)
            .all(|line| line.ends_with(['b', 'o', '$', '!']))
    );
}
