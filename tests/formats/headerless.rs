//! Inputs with no header: what stands around their cells, their names, and their doubts.

use sparse_life::ErrorKind::{InvalidArgument, InvalidArray, Parse, Unsupported};
use sparse_life::format::WarningKind::{Ambiguous, SkippedText};
use sparse_life::format::{Format, ReadOptions};
use sparse_life::{Board, Rect};

use crate::{as_format, assert_read, assert_refused, board, glider, kinds, read, under};

const PAIRS: &str = "1 0\n2 1\n0 2\n1 2\n2 2";

#[track_caller]
fn assert_warns(text: &str, words: &[&str]) {
    let warnings = format!("{:?}", read(text).warnings());
    assert!(
        words.iter().all(|word| warnings.contains(word)),
        "{text:?}: {warnings}"
    );
}

#[test]
fn a_confirmed_size_or_count_needs_no_warning() {
    for above in [
        "3",
        "3 3",
        "3,3",
        "3 x 3",
        "3\n3",
        "3 3\n",
        "3 3 100",
        "3 3\n5",
        "size: 3x3",
        "width = 3\nheight = 3",
        "rows=3, cols=3",
        "3 3\n! a comment",
        "3*3",
        "3|3|100",
        "(3, 3)",
        "[3,3]",
        "3 # rows\n3 // columns",
        "Grid size: 3x3",
        "# x y\n3 3",
    ] {
        for rows in [
            ".O.\n..O\nOOO",
            ".*\n..*\n***",
            " # \n  #\n###",
            "010\n001\n111",
            "0 1 0\n0 0 1\n1 1 1",
            "[[0,1,0],[0,0,1],[1,1,1]]",
        ] {
            assert_read(&format!("{above}\n{rows}"), &glider(), &[]);
        }
    }
    for above in [
        "5",
        "10 10\n5",
        "5\n10 10",
        "10\n10",
        "10 10 5",
        "width 10\nheight 10",
        "5\nx y",
        "10x10",
    ] {
        assert_read(&format!("{above}\n{PAIRS}"), &glider(), &[]);
    }
    assert_read("3 3\nbo$2bo$3o!", &glider(), &[]);
    // The height equals the number of live cells.
    assert_read("3 5 100\n010\n001\n111\n000\n000", &glider(), &[]);
    let column = format!("10\n{}", "0001\n".repeat(10));
    assert_read(&column, &(0..10).map(|y| (3, y)).collect(), &[]);
    assert_read("1\n4 5", &Board::from([(4, 5)]), &[]);
    let rows = "0000000000\n".repeat(9) + "0000000001";
    for above in ["10", "10 10", "10\n10"] {
        assert_read(&format!("{above}\n{rows}"), &Board::from([(9, 9)]), &[]);
    }
}

#[test]
fn an_unconfirmed_size_or_count_gets_a_warning() {
    for text in [
        "10\n.O\n..O\nOOO",
        "2 2\n.O\n..O\nOOO",
        "10 10\n #\n  #\n###",
        "width: 9\n010\n001\n111",
    ] {
        assert_read(text, &glider(), &[SkippedText]);
    }
    for above in ["6", "10", "12\n12\n40\n5"] {
        assert_read(&format!("{above}\n{PAIRS}"), &glider(), &[SkippedText]);
    }
    // These lines could be rows, so they are never skipped on a guess.
    assert_refused("111\n01\n11", InvalidArray, (2, 1), "length is 2");
    assert_refused("2 1 1\n0 1 0\n0 0 1\n1 1 1", InvalidArray, (1, 1), "\"2\"");
}

#[test]
fn a_first_pair_that_encloses_the_others_may_be_a_size() {
    let text = format!("12 12\n{PAIRS}");
    assert_read(&text, &glider(), &[Ambiguous]);
    assert_warns(&text, &["size", "input format lif"]);
    let listed = ReadOptions::new()
        .with_format(Format::Life106)
        .parse::<Board>(&text)
        .unwrap();
    assert_eq!(
        (listed.pattern().population(), listed.warnings()),
        (6, &[][..])
    );

    for above in ["3 3", "# x y\n12 12", "12 12 # the size"] {
        assert_read(&format!("{above}\n{PAIRS}"), &glider(), &[Ambiguous]);
    }
    let tuples = "(12, 12)\n(1, 0)\n(2, 1)\n(0, 2)\n(1, 2)\n(2, 2)";
    assert_read(tuples, &glider(), &[Ambiguous]);
    assert_read(
        &format!("100\n12 12\n{PAIRS}"),
        &glider(),
        &[Ambiguous, SkippedText],
    );
    assert_read("9 9\n1 1", &Board::from([(9, 9), (1, 1)]), &[Ambiguous]);
    assert_warns("9 9\n1 1", &["lines to skip to 1"]);
    assert_read("2 2\n1 2\n0 2\n2 1\n1 0", &glider(), &[]);
}

#[test]
fn walls_stand_at_a_stated_size() {
    for text in [
        "6 4\n.O\n..O\nOOO".into(),
        format!("6 4\n{PAIRS}"),
        format!("100\n6 4\n5\n{PAIRS}"),
        r#"{"size": {"x": 6, "y": 4}, "x": [1,2,0,1,2], "y": [0,1,2,2,2]}"#.into(),
        format!("height: 4\nwidth: 6\n{PAIRS}"),
        r#"{"cells": [[1,0],[2,1],[0,2],[1,2],[2,2]], "width": 6, "height": 4}"#.into(),
    ] {
        let loaded = ReadOptions::new()
            .with_walls(true)
            .parse::<Board>(&text)
            .unwrap();
        assert_eq!(
            loaded.pattern(),
            &under("B3/S23:P6,4", glider().translated((-3, -2)).unwrap()),
            "{text}"
        );
    }
}

#[test]
fn walls_make_a_doubtful_first_pair_a_size() {
    let options = ReadOptions::new().with_walls(true);
    for (text, cells) in [
        ("4 4\n0 0\n1 1", &[(-2, -2), (-1, -1)][..]),
        ("4 4\n3 1\n3 2\n3 3", &[(1, -1), (1, 0), (1, 1)]),
        // These count from 1.
        ("4 4\n1 1\n4 2", &[(-2, -2), (1, -1)]),
    ] {
        let loaded = options.parse::<Board>(text).unwrap();
        assert_eq!(
            loaded.pattern(),
            &under("B3/S23:P4,4", cells.to_vec()),
            "{text}"
        );
        assert_eq!(kinds(loaded.warnings()), [Ambiguous], "{text}");
    }
}

#[test]
fn lists_of_x_and_y_are_coordinates() {
    for text in [
        r#"{"y": [0,1,2,2,2], "x": [1,2,0,1,2]}"#,
        r#"{"cells": {"row": [0,1,2,2,2], "col": [1,2,0,1,2]}}"#,
        r#"{"state": [1,1,0,1,1,1], "x": [1,2,9,0,1,2], "y": [0,1,9,2,2,2]}"#,
        "xs = [1,2,0,1,2]\nys = [0,1,2,2,2]",
    ] {
        assert_read(text, &glider(), &[]);
    }
    let (xs, ys) = (Vec::from_iter(0..100_000), vec![0; 100_000]);
    assert!(board(format!("x = {xs:?}\ny = {ys:?}")) == board("100000o!"));
    assert_read(r#"{"x": [], "y": []}"#, &Board::new(), &[]);
    assert_read(
        r#"{"x": [0, 3], "y": [0, 3], "grid": [[1]]}"#,
        &board("o!"),
        &[],
    );
    assert_read(
        r#"[{"x": [0], "y": [0]}, {"x": [5], "y": [5]}]"#,
        &board("o!"),
        &[SkippedText],
    );
    assert_refused(
        r#"{"x": [0, 3], "y": [0]}"#,
        InvalidArray,
        (1, 1),
        "differ in length",
    );
}

#[test]
fn pairs_may_have_quotes_or_decimal_points() {
    for text in [
        "5.0e+00 0.0e+00\n6.0e+00 0.0e+00",
        "\"5\",\"0\"\n\"6\",\"0\"",
        "array([[5., 0.], [6., 0.]])",
    ] {
        assert_read(text, &Board::from([(5, 0), (6, 0)]), &[]);
    }
    assert_read("1.0 1.0\n1.0 0.0", &board("2o$o!"), &[]);
    assert_refused("5.0 0.0\n6.5 0.0", Parse, (2, 1), "6.5");
}

#[test]
fn titles_and_notes_surround_any_layout() {
    for cells in [
        PAIRS,
        "-X-\n--X\nXXX",
        " #\n  #\n###",
        "0,1,0\n0,0,1\n1,1,1",
        ".O\n2.O\n3O",
        "[[0,1,0],[0,0,1],[1,1,1]]",
    ] {
        for title in [
            "Tub",
            "My glider\n=========",
            "Generation 0:",
            "speed = 5",
            "n = 3, max = 3",
        ] {
            assert_read(&format!("{title}\n{cells}"), &glider(), &[SkippedText]);
        }
        for note in ["\nThis one moves.", "END", "Population: 5"] {
            let loaded = read(format!("{cells}\n{note}"));
            assert_eq!(loaded.pattern(), &glider(), "{cells} {note}");
            assert!(
                cells.starts_with('[') || loaded.warnings().len() == 1,
                "{cells} {note}"
            );
        }
    }
    assert_refused("1 0\nno more\n2 1", Parse, (2, 1), "a row of cells");
    assert_refused("1,0\n2,n/a\n0,2", Parse, (2, 3), "n/a");
}

#[test]
fn json_keys_decide_the_reading() {
    for text in [
        r#"{"size": [3, 3], "colour": [255, 0, 0], "board": [[0,1,0],[0,0,1],[1,1,1]], "tags": ["ship"]}"#,
        r#"{"origin": {"x": 5, "y": 5}, "cells": [{"y": 0, "x": 1}, {"x": 2, "y": 1}, {"x": 0, "y": 2}, {"x": 1, "y": 2}, {"x": 2, "y": 2}]}"#,
        r#"[{"row":0,"col":1,"alive":true},{"row":0,"col":2,"alive":false},{"row":1,"col":2},{"row":2,"col":0},{"row":2,"col":1},{"row":2,"col":2}]"#,
        "{\"x\":1,\"y\":0}\n{\"x\":2,\"y\":1}\n{\"x\":0,\"y\":2}\n{\"x\":1,\"y\":2}\n{\"x\":2,\"y\":2}",
        r#"{"cells": [0,1,0,0,0,1,1,1,1], "width": 3, "height": 3}"#,
        r#"{"description": "a \"[ship]\"", "pattern": {"rows": [".O.", "..O", "OOO"]}, "rule": null}"#,
        r#"{"rule": {"birth": [3], "survival": [2, 3]}, "grid": [[0,1,0],[0,0,1],[1,1,1]]}"#,
        "int[,] g = new int[3,3]\n{\n{0,1,0},{0,0,1},{1,1,1}\n};",
        "grid := [3][3]int{{0,1,0},{0,0,1},{1,1,1}}",
        "[[., #, .], [., ., #], [#, #, #]]  # a glider",
    ] {
        assert_read(text, &glider(), &[]);
    }
    assert_eq!(
        read(r#"{"grid": [[1]], "name": "Dot"}"#).metadata().name(),
        Some("Dot")
    );
    assert_read(r#"{"cells": []}"#, &Board::new(), &[]);

    let block = "[[0,0],[1,0],[0,1],[1,1]]";
    assert_read(&format!("{{\"grid\": {block}}}"), &board("$o$bo$2o!"), &[]);
    assert_read(
        &format!("{{\"live_cells\": {block}}}"),
        &board("2o$2o!"),
        &[],
    );
    assert_read(
        &format!("{{\"cells\": {block}, \"width\": 9, \"height\": 9}}"),
        &board("2o$2o!"),
        &[],
    );
    assert_warns(
        &format!("{{\"cells\": {block}}}"),
        &["array", "coordinates", "input format lif"],
    );
    assert_warns(
        r#"[{"cells": [[1,1,1]]}, {"cells": [[1,0,1]]}]"#,
        &["more here than one array"],
    );
    assert_refused(r#"[{"x":1,"y":2},{"x":1}]"#, Parse, (1, 22), "x and y");
    assert_refused(r#"{"x":3,"y":3,"rle":"3o!"}"#, Parse, (1, 26), "no rows");
}

#[test]
fn headings_decide_the_columns() {
    for text in [
        "x,y\n5,0\n6,0",
        "Row;Col\n0;5\n0;6",
        "\"y\",\"x\"\n\"0\",\"5\"\n\"0\",\"6\"",
        ",x,y\n0,5,0\n1,6,0",
        "   x  y\n0  5  0\n1  6  0",
        "id\tstate\tx\ty\n7\talive\t5\t0\n8\tdead\t9\t9\n9\talive\t6\t0",
        "x,y,alive\n5,0,1\n6,0,1\n7,0,0",
        "x,y,live\n5,0,1\n6,0,1",
        "row,col,alive\n0,5,1\n1,1,0\n0,6,1",
        "(y, x)\n(0, 5)\n(0, 6)",
        "# (row, col)\n[[0, 5], [0, 6]]",
        "# y x\n0.0e+00 5.0e+00\n0.0e+00 6.0e+00",
    ] {
        assert_read(text, &Board::from([(5, 0), (6, 0)]), &[]);
    }
    assert_read("x,y\n1,0\n1,1", &Board::from([(1, 0), (1, 1)]), &[]);
    assert_read(
        "x,y,generation\n5,0,7",
        &Board::from([(5, 0)]),
        &[SkippedText],
    );
    assert_refused("x,y,state\n5,0,2", Parse, (2, 5), "neither 0 nor 1");
    assert_refused("y,x\n0,\n0,", Parse, (2, 3), "two integers");
    assert_refused("x,y\n5,0,1", Parse, (2, 5), "no heading");
}

#[test]
fn a_stated_rule_is_used_or_named_in_a_warning() {
    for text in [
        "rule: B36/S23\nOOO",
        "Rule = HighLife\n1,1,1",
        "OOO\nrule B36/S23",
        "B36/S23\nOOO",
        r#"{"grid": [[1,1,1]], "rule": "23/36"}"#,
        r#"{"birth": [3, 6], "survive": [2, 3], "grid": [[1,1,1]]}"#,
        "grid = [[1,1,1]]\nrule = 'B36/S23'",
    ] {
        assert_read(text, &under("B36/S23", board("3o!")), &[]);
    }
    for text in [
        "!Rule: B36/S23\nOOO",
        "# runs in B36/S23.\n0 0\n5 5",
        "Blinker (B36/S23)\nOOO",
        "OOO\n\nUse it with B36/S23",
        "#C B36/S23\nx = 3, y = 1\n3o!",
        "Try B36/S23\nx = 3, y = 1\n3o!",
        "3o!\nin B36/S23",
        "#r B36/S23\nOOO",
    ] {
        assert_warns(text, &["B36/S23"]);
    }
    assert_warns(r#"{"rule": "Marmalade", "grid": [[1]]}"#, &["Marmalade"]);
    assert_refused("rule: 345/2/4\nOOO", Unsupported, (1, 7), "Generations");
    for text in [
        "!Rule: B3/S23\nOOO",
        "#C It also works in B36/S23.\nx = 3, y = 1\n3o!",
        "# bs2 oscillates in B36/S23 too\n1,1,1",
        "#C also in B36/S23\nx = 3, y = 1, rule = B3/S23\n3o!",
    ] {
        assert_read(text, &board("3o!"), &[]);
    }
}

#[test]
fn the_commoner_of_two_squares_is_dead() {
    assert_read("⬜⬜⬜\n⬜⬛⬜", &board("$bo!"), &[Ambiguous]);
    assert_read("⬛⬛⬛\n⬛⬜⬛", &board("$bo!"), &[Ambiguous]);
    assert_read("⬜⬛\n⬛⬜", &board("bo$o!"), &[Ambiguous]);
    assert_read("⬛⬛\n⬛🟩", &board("$bo!"), &[]);
}

#[test]
fn the_caller_can_name_the_live_symbol_and_the_lines_to_skip() {
    for (symbol, text) in [
        ("⬜", "⬛⬜⬛\n⬛⬛⬜\n⬜⬜⬜"),
        ("0", "1,0,1\n1,1,0\n0,0,0"),
        ("2", "[[0,2,0],[0,0,2],[2,2,2]]"),
        ("2", "020\n002\n222"),
        ("-1", "1,-1,1\n1,1,-1\n-1,-1,-1"),
        ("10", "0 10 0\n0 0 10\n10 10 10"),
        ("99", "0 99 0\n0 0 99\n99 99 99"),
        ("255", "[[0,255,0],[0,0,255],[255,255,255]]"),
        ("true", "false,true,false\nfalse,false,true\ntrue,true,true"),
        ("e", "kek\nkke\neee"),
        ("██", "  ██  \n    ██\n██████"),
        ("[]", "  []\n    []\n[][][]"),
        ("# ", "  #\n    #\n# # #"),
    ] {
        let loaded = ReadOptions::new()
            .with_live_symbol(symbol)
            .parse::<Board>(text)
            .unwrap();
        assert_eq!(
            (loaded.pattern(), loaded.warnings()),
            (&glider(), &[][..]),
            "{text}"
        );
    }
    assert_warns("  #\n    #\n# # #", &["two characters wide", "live symbol"]);
    for symbol in ["", " ", "a b", "$", "!", "!!", "/", ">", "|", ","] {
        let error = ReadOptions::new()
            .with_live_symbol(symbol)
            .parse::<Board>("O")
            .unwrap_err();
        assert_eq!(error.kind(), InvalidArgument);
    }

    let skip = |count, text| {
        ReadOptions::new()
            .with_skipped_lines(count)
            .parse::<Board>(text)
    };
    assert_eq!(
        skip(2, "<html>\nx = 1, y = 1\n.O\n..O\nOOO")
            .unwrap()
            .pattern(),
        &glider()
    );
    assert_eq!(skip(2, "?\n?\n.O\n.?").unwrap_err().line(), Some(4));
    assert!(skip(u64::MAX, "OOO").is_err());
}

#[test]
fn rows_that_are_longer_than_any_sample_open_again() {
    for (width, height) in [(40_000, 3), (131_073, 2), (300_000, 1)] {
        let rect = Rect::new((0, 0), (width - 1, height - 1));
        for original in [Board::new(), Board::from([(width - 1, height - 1)])] {
            for format in crate::ARRAY_FORMATS {
                let loaded = read(
                    as_format(format)
                        .with_rect(rect)
                        .to_text(&original)
                        .unwrap(),
                );
                assert_eq!(
                    (loaded.pattern(), loaded.rect(), loaded.warnings()),
                    (&original, Some(rect), &[][..]),
                    "{format}"
                );
            }
        }
    }
}
