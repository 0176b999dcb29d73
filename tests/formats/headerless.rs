//! Inputs with no header: what stands around their cells, their names, and their doubts.

use proptest::prelude::*;
use proptest::sample::select;
use sparse_life::ErrorKind::{InvalidArgument, InvalidArray, Parse, Unsupported};
use sparse_life::format::WarningKind::{Ambiguous, SkippedText};
use sparse_life::format::{Format, ReadOptions};
use sparse_life::{Board, Rect};

use crate::common::config;
use crate::{as_format, assert_read, assert_refused, board, glider, read, under};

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
    ] {
        assert_read(&format!("{above}\n{PAIRS}"), &glider(), &[]);
    }
    assert_read("3 3\nbo$2bo$3o!", &glider(), &[]);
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

    assert_read("9 9\n1 1", &Board::from([(9, 9), (1, 1)]), &[Ambiguous]);
    assert_warns("9 9\n1 1", &["lines to skip to 1"]);
    assert_read("2 2\n1 2\n0 2\n2 1\n1 0", &glider(), &[]);
}

#[test]
fn walls_stand_at_a_stated_size() {
    for text in [
        "6 4\n.O\n..O\nOOO".into(),
        format!("6 4\n{PAIRS}"),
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
fn titles_and_notes_surround_any_layout() {
    for cells in [
        PAIRS,
        "-X-\n--X\nXXX",
        " #\n  #\n###",
        "0,1,0\n0,0,1\n1,1,1",
        ".O\n2.O\n3O",
        "[[0,1,0],[0,0,1],[1,1,1]]",
    ] {
        for title in ["Tub", "My glider\n=========", "Generation 0:", "speed = 5"] {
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

/// How many layouts [`print`] has: one for each row of the table in the manual.
const LAYOUT_COUNT: usize = 16;

/// `rows` in one layout, and whether a size and a title may stand above it.
fn print(layout: usize, rows: &[Vec<bool>], [dead, live]: [&str; 2], mark: &str) -> (String, bool) {
    let join = |items: Vec<String>, between: &str| items.join(between);
    let lines = |line: &dyn Fn(usize, &Vec<bool>) -> String| {
        Vec::from_iter(rows.iter().enumerate().map(|(y, row)| line(y, row)))
    };
    let spell = |row: &Vec<bool>, symbols: [&str; 2], between| {
        Vec::from_iter(row.iter().map(|&cell| symbols[usize::from(cell)])).join(between)
    };
    let picture = |symbols, between| join(lines(&|_, row| spell(row, symbols, between)), "\n");
    let cells = Vec::from_iter(Board::from_grid(rows).unwrap().iter_sorted());
    let list = |pair: &dyn Fn(i64, i64) -> String, between| {
        join(cells.iter().map(|&(x, y)| pair(x, y)).collect(), between)
    };
    let counted = |row: &[bool], symbols: [&str; 2]| {
        String::from_iter(
            row.chunk_by(|a, b| a == b)
                .map(|run| format!("{}{}", run.len(), symbols[usize::from(run[0])])),
        )
    };
    let (width, height) = (rows[0].len(), rows.len());
    let text = match layout {
        0 => {
            let column = |strip: &[Vec<bool>], x: usize| {
                strip
                    .iter()
                    .rev()
                    .fold(0, |bits, row| 2 * bits + u32::from(row[x]))
            };
            let strip = |strip| {
                String::from_iter(
                    (0..width).map(|x| char::from_digit(column(strip, x), 32).unwrap()),
                )
            };
            format!("xp2_{}", join(rows.chunks(5).map(strip).collect(), "z"))
        }
        1 => format!("P1\n{width} {height}\n{}", picture(["0", "1"], " ")),
        2 => {
            let steps = cells.iter().zip([(0, 0)].iter().chain(&cells));
            format!(
                "#D\n{}",
                join(
                    steps
                        .map(|(to, from)| format!("{} {}", to.0 - from.0, to.1 - from.1))
                        .collect(),
                    "\n"
                )
            )
        }
        3 => format!("#P 0 0\n{}", picture([".", "*"], "")),
        4 => join(lines(&|_, row| counted(row, ["b", "o"])), "$") + "!",
        5 => format!(
            "row{mark}col\n{}",
            list(&|x, y| format!("{y}{mark}{x}"), "\n")
        ),
        6 => list(&|x, y| format!("{x}{mark}{y}"), "\n"),
        7 => list(&|x, y| format!("({x}, {y})"), "\n"),
        8 => format!(
            "[{}]",
            join(
                lines(&|_, row| format!("[{}]", spell(row, ["0", "1"], ", "))),
                ",\n"
            )
        ),
        9 => format!(
            "{{\"cells\": [{}]}}",
            list(&|x, y| format!("[{x}, {y}]"), ", ")
        ),
        10 => counted(&rows[0], ["b", "o"]),
        11 => picture([dead, live], ""),
        12 => picture(["0", "1"], mark),
        13 => format!(
            "{}\n{}",
            String::from_iter((0..width.max(2)).map(|x| format!(",c{x}"))),
            join(
                lines(&|y, row| format!("{y},{}", spell(row, ["0", "1"], ","))),
                "\n"
            )
        ),
        14 => join(lines(&|_, row| counted(row, [".", "O"])), "\n"),
        _ => picture(["  ", "██"], ""),
    };
    (text, !matches!(layout, 0..=3 | 10))
}

#[test]
fn the_property_test_prints_every_layout_of_the_manual() {
    let manual = include_str!("../../docs/formats.md");
    let table = manual
        .split("| Layout |")
        .nth(1)
        .unwrap()
        .split("\n\n")
        .next()
        .unwrap();
    assert_eq!(table.lines().count() - 2, LAYOUT_COUNT);
}

fn patterns() -> impl Strategy<Value = Vec<Vec<bool>>> {
    let side = || prop_oneof![1..5_usize, 9..13_usize];
    let rows =
        (side(), side(), select(&[0.15, 0.5][..])).prop_flat_map(|(width, height, density)| {
            prop::collection::vec(
                prop::collection::vec(prop::bool::weighted(density), width),
                height,
            )
        });
    rows.prop_filter("a pattern has three cells", |rows| {
        rows.concat().iter().filter(|&&cell| cell).count() >= 3
    })
}

proptest! {
    #![proptest_config(config(4000))]

    #[test]
    fn every_layout_comes_back_exactly_or_with_a_warning_that_names_the_doubt(
        mut rows in patterns(),
        layout in 0..LAYOUT_COUNT,
        symbols in select(&[[".", "O"], [".", "#"], ["-", "X"], [" ", "#"], [" ", "*"], ["0", "1"], [".", "1"], ["□", "■"], ["⬜", "⬛"], ["⬛", "⬜"], ["b", "o"]][..]),
        mark in select(&[" ", ",", ", ", ";", "\t"][..]),
        title in select(&["", "", "# A comment\n", "Still life 7\n\n", "Name: Sample\n"][..]),
        size in 0..6,
        note in select(&["", "", "\n", "\n\nFound by a search."][..]),
        line_end in select(&["\n", "\r\n", "\r"][..]),
    ) {
        if layout == 10 {
            rows.truncate(1);
        }
        let original = Board::from_grid(&rows).unwrap();
        let (cells, is_homemade) = print(layout, &rows, symbols, mark);
        let (width, height) = (rows[0].len(), rows.len());
        let size = match size {
            1 => format!("{width} {height}\n"),
            2 => format!("{height}\n{width}\n"),
            3 => format!("width: {width}\nheight: {height}\n"),
            4 if matches!(layout, 5..=7) => format!("{}\n", original.population()),
            _ => String::new(),
        };
        let text = if is_homemade { format!("{title}{size}{cells}{note}") } else { cells };
        let loaded = read(text.replace('\n', line_end));
        let shape = |board: &Board| board.bounds().map(|bounds| board.translated((-bounds.min().0, -bounds.min().1)).unwrap());
        // Empty lines below a title are no rows, so a picture with spaces may move up.
        let is_right = match symbols[0] == " " || layout == 15 {
            true => shape(loaded.pattern()) == shape(&original),
            false => loaded.pattern() == &original,
        };
        let names_doubt = loaded.warnings().iter().any(|warning| warning.kind() == Ambiguous);
        prop_assert!(is_right || names_doubt, "{}\n{:?}", text, loaded.warnings());
    }
}
