//! Arrays and pictures as people type them, and as programs print them.

use sparse_life::ErrorKind::{InvalidArray, Parse};
use sparse_life::format::WarningKind::{Ambiguous, SkippedText};
use sparse_life::format::{Format, ReadOptions};
use sparse_life::{Board, Rect};

use crate::{assert_read, assert_refused, board, glider, read};

/// The glider's rows, with these symbols and this between them.
fn typed([dead, live]: [&str; 2], separator: &str) -> String {
    let rows = [[dead, live, dead], [dead, dead, live], [live, live, live]];
    rows.map(|row| row.join(separator) + "\n").concat()
}

#[test]
fn a_picture_may_have_any_usual_pair_of_characters() {
    for dead in [".", "-", "_", "0", " ", "·", "□", "⬜"] {
        for live in [
            "O", "o", "*", "X", "x", "#", "1", "@", "A", "+", "█", "■", "⬛",
        ] {
            // Either square may be alive.
            let doubts = Vec::from_iter(([dead, live] == ["⬜", "⬛"]).then_some(Ambiguous));
            assert_read(&typed([dead, live], ""), &glider(), &doubts);
            if dead != " " {
                assert_read(&typed([dead, live], " "), &glider(), &doubts);
            }
        }
    }
    assert_read(&typed(["b", "o"], ""), &glider(), &[]);
}

#[test]
fn rows_may_have_any_usual_separator_and_spelling() {
    for separator in [",", ", ", ";", "\t", " ", "   ", "|", " | "] {
        for symbols in [
            ["0", "1"],
            ["0.0", "1.0"],
            ["FALSE", "TRUE"],
            ["\"0\"", "\"1\""],
            [".", "X"],
            ["0.", "1."],
        ] {
            assert_read(&typed(symbols, separator), &glider(), &[]);
        }
    }
    for separator in [",", ";", "\t"] {
        assert_read(&typed(["", "1"], separator), &glider(), &[]);
        assert_read(&typed(["", "x"], separator), &glider(), &[]);
    }
    assert_read(&typed(["0,00", "1,00"], ";"), &glider(), &[]);
}

#[test]
fn what_stands_around_the_rows_is_not_cells() {
    for text in [
        "0,1,0,\n0,0,1,\n1,1,1,\n",
        ",,,,\n,0,1,0,\n,0,0,1,\n,1,1,1,\n,,,,\n",
        "sep=;\n0;1;0\n0;0;1\n1;1;1",
        "0 1 0;\n0 0 1;\n1 1 1;",
        "\n\n010\n001\n111\n\n",
        "010,\n001,\n111",
        "010$\n001$\n111!",
        "\".O.\",\n\"..O\",\n\"OOO\"",
        "+---+\n| # |\n|  #|\n|###|\n+---+",
        "-----\n| O |\n|  O|\n|OOO|\n-----",
        "+ - - - +\n| . O . |\n| . . O |\n| O O O |\n+ - - - +",
        "[0][1][0]\n[0][0][1]\n[1][1][1]",
        "| 0 | 1 | 0 |\n|---|---|---|\n| 0 | 0 | 1 |\n| 1 | 1 | 1 |",
        "3 3\n0 1 0\n0 0 1\n1 1 1",
        "3,3\n010\n001\n111",
        "3x3\n.o.\n..o\nooo",
        "3\n3\n.#.\n..#\n###",
        "3\n-X-\n--X\nXXX",
        "# A glider\n.#.\n..#\n###",
        "#######\n# A glider\n#######\n.O.\n..O\nOOO",
        "# saved by numpy\n0 1 0\n0 0 1\n1 1 1",
        "```\n 1\n  1\n111\n```",
    ] {
        assert_read(text, &glider(), &[]);
    }
}

#[test]
fn headings_numbers_and_notes_are_skipped_with_a_warning() {
    for text in [
        "a,b,c\n0,1,0\n0,0,1\n1,1,1",
        "a,b\n1,0\n2,1\n0,2\n1,2\n2,2",
        "a\n0,1,0\n0,0,1\n1,1,1",
        "x0,x1,x2\n0,1,0\n0,0,1\n1,1,1",
        "0,1,2\n0,1,0\n0,0,1\n1,1,1",
        "My glider;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;\n0;1;0\n0;0;1\n1;1;1",
        "0,1,0\n0,0,1\n1,1,1\n\nSource: a book,,",
        "40 30\n.X.\n..X\nXXX",
    ] {
        assert_read(text, &glider(), &[SkippedText]);
    }
    for text in [
        ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1",
        "   0  1  2\n0  0  1  0\n1  0  0  1\n2  1  1  1",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1,0\n\"2\",0,0,1\n\"3\",1,1,1",
    ] {
        assert_read(text, &glider(), &[SkippedText, SkippedText]);
    }
    assert_read(
        ",0,1\n0,0,1\n1,1,1",
        &board("bo$2o!"),
        &[SkippedText, SkippedText],
    );
}

#[test]
fn a_row_is_never_taken_for_a_title_or_a_comment() {
    for (text, rle) in [
        ("XXX\nX..\n.X.", "3o$o$bo!"),
        ("###\n#..\n.#.", "3o$o$bo!"),
        ("##.\n#.#\n##.", "2o$obo$2o!"),
        ("###\n#\n #", "3o$o$bo!"),
        ("true,true,true\ntrue,false,false", "3o$o!"),
        ("1 1\n 11\n 1", "obo$b2o$bo!"),
        ("1,,1\n,1,1\n1,1,", "obo$b2o$2o!"),
        ("10\n01\n11", "o$bo$2o!"),
        ("1 1 1\n1 1 1", "3o$3o!"),
        ("0\n1\n1", "$o$o!"),
        ("0.0\n1.0\n1.0", "$o$o!"),
    ] {
        assert_read(text, &board(rle), &[]);
    }
}

#[test]
fn brackets_may_come_from_any_usual_language() {
    for text in [
        "[[0,1,0],[0,0,1],[1,1,1]]",
        "[\n [\n  0,\n  1,\n  0\n ],\n [0, 0, 1],\n [1, 1, 1],\n]",
        "// a glider\n[[0,1,0],[0,0,1],[1,1,1]]",
        "[[0 1 0]\n [0 0 1]\n [1 1 1]]",
        "array([[0., 1., 0.],\n       [0., 0., 1.],\n       [1., 1., 1.]], dtype=float32)",
        "x = np.array([[False, True, False], [False, False, True], [True, True, True]])",
        "[array([0, 1, 0]), array([0, 0, 1]), array([1, 1, 1])]",
        "[[np.int64(0), np.int64(1), np.int64(0)], [0, 0, 1], [1, 1, 1]]",
        "glider = (\n  (0, 1, 0),  # top row\n  (0, 0, 1),\n  (1, 1, 1),\n)",
        "int board[3][3] = {{0, 1, 0}, // top\n{0, 0, 1}, {1, 1, 1}};",
        "int[][] board = new int[][]{{0,1,0},{0,0,1},{1,1,1}};",
        "let g: Vec<Vec<u8>> = vec![vec![0,1,0], vec![0,0,1], vec![1,1,1]];",
        "const glider =\n  [[0,1,0],[0,0,1],[1,1,1]];",
        "Input: board = [[0,1,0],[0,0,1],[1,1,1]]",
        "A = [0 1 0; 0 0 1; 1 1 1];",
        "[0,1,0,\n 0,0,1,\n 1,1,1]",
        "[0, 1, 0]\n[0, 0, 1]\n[1, 1, 1]",
        "[\".O.\", \"..O\", \"OOO\"]",
        "['010',\n '001',\n '111']",
        "[[\".\",\"#\",\".\"],[\".\",\".\",\"#\"],[\"#\",\"#\",\"#\"]]",
        "{\n \"board\": [[0,1,0],[0,0,1],[1,1,1]]\n}",
        "[code][[0,1,0],[0,0,1],[1,1,1]][/code]",
        "```json\n[[0,1,0],[0,0,1],[1,1,1]]\n```",
    ] {
        assert_read(text, &glider(), &[]);
        assert_eq!(read(text).format(), Format::Json);
    }
    for text in ["[]", "[[]]", "[[0]]"] {
        assert_read(text, &Board::new(), &[]);
    }
}

#[test]
fn whatever_else_stands_beside_an_array_gets_a_warning() {
    for text in [
        "{\"first\": [[0,1,0],[0,0,1],[1,1,1]], \"second\": [[1]]}",
        "[[0,1,0],[0,0,1],[1,1,1]]\n[[1]]",
        "[[[0,1,0],[0,0,1],[1,1,1]], [[1,1,1],[1,1,1],[1,1,1]]]",
        "import numpy as np\nnp.array([[0,1,0],[0,0,1],[1,1,1]])",
        "(2,1)c/6 is another speed\n.O.\n..O\nOOO",
        "Glider (1)\n.O.\n..O\nOOO",
    ] {
        assert_read(text, &glider(), &[SkippedText]);
    }
}

#[test]
fn pairs_in_brackets_are_coordinates_unless_they_can_be_an_array() {
    assert_read("{(1,0), (2,1), (0,2), (1,2), (2,2)}", &glider(), &[]);
    assert_read("1;0\n2;1\n0;2\n1;2\n2;2", &glider(), &[]);
    assert_read("[[1,0],[2,1],[0,2],[1,2],[2,2]]", &glider(), &[Ambiguous]);
    assert_read("[[1,1],[1,0]]", &board("2o$o!"), &[]);
}

#[test]
fn what_could_mean_two_things_is_doubted_until_a_format_is_named() {
    for (text, guess, format, named) in [
        ("1 1\n1 0", "bo$bo!", Format::Csv, "2o$o!"),
        ("1,1\n1,0", "bo$bo!", Format::Life106, "bo$bo!"),
        ("(1,1)\n(1,0)", "bo$bo!", Format::Json, "2o$o!"),
        (
            "11 11\n11 11",
            "11$11bo!",
            Format::Plaintext,
            "2ob2o$2ob2o!",
        ),
        ("X X\nX X", "obo$obo!", Format::Csv, "2o$2o!"),
        ("[0,1,1]", "b2o!", Format::Json, "b2o!"),
        ("oxo\nxox", "bo$obo!", Format::Plaintext, "bo$obo!"),
        ("o*\n*o", "2o$2o!", Format::Plaintext, "2o$2o!"),
        ("&&#\n&#&", "2bo$bo!", Format::Plaintext, "2bo$bo!"),
        (".Z\nZZ", "bo$2o!", Format::Plaintext, "bo$2o!"),
        ("##\n##", "2o$2o!", Format::Plaintext, "2o$2o!"),
    ] {
        assert_read(text, &board(guess), &[Ambiguous]);
        let loaded = ReadOptions::new()
            .with_format(format)
            .parse::<Board>(text)
            .unwrap();
        assert_eq!(
            (loaded.pattern(), loaded.warnings()),
            (&board(named), &[][..]),
            "{text}"
        );
    }
    assert_read("0,1,0\n\n0,0,1\n1,1,1", &glider(), &[Ambiguous]);
    assert_read("#C note\n#--\n#--", &board("o$o!"), &[Ambiguous]);
    assert_read("0,1,0\n0,,1\n1,1,1", &glider(), &[Ambiguous]);
}

#[test]
fn a_bad_grid_is_refused_at_its_fault() {
    assert_refused("[[0,1,0],\n [0,0]]", InvalidArray, (2, 6), "length is 2");
    assert_refused("[[0,1,0],[]]", InvalidArray, (1, 11), "length is 0");
    assert_refused("[[],[1]]", InvalidArray, (1, 6), "not all alike");
    assert_refused("[[0,1,0],1]", InvalidArray, (1, 10), "not all alike");
    assert_refused(
        "[[0,1,0],[0,2,1]]",
        InvalidArray,
        (1, 13),
        "\"2\" is neither 0 nor 1",
    );
    assert_refused("[[0,1,0],[0,null,1]]", InvalidArray, (1, 13), "null");
    assert_refused("[[0,1,0],[0,0,1]", Parse, (1, 17), "cut short");
    assert_refused("{\"x\": 1}", Parse, (1, 9), "no rows");
    assert_refused("0,1,0\n0,1\n1,1,1", InvalidArray, (2, 1), "length is 2");
    assert_refused("0,1,0\n0,1,0,1\n1,1,1", InvalidArray, (2, 7), "length is 4");
    assert_refused("NaN,1,0\n0,1,0", InvalidArray, (1, 1), "NaN");
    assert_refused("#N/A,1,0\n0,1,0", InvalidArray, (1, 1), "#N/A");
    assert_refused("0 1 0\n0 0.5 1", InvalidArray, (2, 3), "0.5");
    assert_refused("010\n01\n111", InvalidArray, (2, 1), "length is 2");
    assert_refused("020\n002\n222", InvalidArray, (1, 2), "neither");
    assert_refused("020$\n002$\n222$", InvalidArray, (1, 2), "neither");
    assert_refused("0,255,0", InvalidArray, (1, 3), "name the live one");
    assert_refused("1 0 1\n5 1 1", InvalidArray, (2, 1), "x,y,state");
    assert_refused(".O.\nOOO\n100", Parse, (3, 1), "'1'");
    assert_refused("[ ][X]\n[X]", InvalidArray, (2, 1), "length is 1");
    assert_refused("..22.\n.22..", Parse, (1, 3), "'2'");
    assert_refused(".X.\n..#", Parse, (2, 3), "'X' for live");
}

#[test]
fn a_symbol_may_first_come_far_below_the_top() {
    for (dead, live) in [("0,0,0\n", "0,1,0\n"), ("...\n", ".X.\n")] {
        assert_read(
            &(dead.repeat(90_000) + live),
            &Board::from([(1, 90_000)]),
            &[],
        );
    }
}

#[test]
fn pbm_is_read_plain_and_raw() {
    for input in [
        &b"P1\n# a comment\n3 3\n0 1 0\n0 0 1\n1 1 1\n"[..],
        b"P1 3 3 0100\n01111",
        b"P4#a\n3#b\n3#c\n\x5f\x20\xe0",
        b"P4 3 3#c\n\n\x5f\x20\xe0",
        b"P1#a\n3#b\n3#c\n010001111",
        b"P4\n# a comment\n3 3\n\x5f\x20\xe0",
    ] {
        let loaded = read(input);
        assert_eq!(
            (loaded.format(), loaded.pattern()),
            (Format::Pbm, &glider())
        );
        assert_eq!(
            (loaded.rect(), loaded.warnings()),
            (Some(Rect::new((0, 0), (2, 2))), &[][..])
        );
    }
    assert_read(
        "P1 3 3 010001111 and 1 more\nline",
        &glider(),
        &[SkippedText],
    );
    assert_refused("P1\n3 3\n010\n001\n11", Parse, (5, 1), "cut short");
    assert_refused("P1\n3 1\n0101", Parse, (3, 4), "more pixels");
    assert_refused("P1\n99999999999 99999999999\n0", Parse, (3, 1), "cut short");
    assert!(
        crate::refusal(b"P4 3 3\n\x40\x20")
            .to_string()
            .contains("cut short")
    );
}

#[test]
fn raw_pbm_is_read_across_chunks() {
    let (width, height) = (1001_usize, 700);
    let is_alive = |x: usize, y: usize| (x * x + 7 * y) % 97 < 3;
    let mut bytes = format!("P4 {width} {height}\n").into_bytes();
    for (y, left) in (0..height).flat_map(|y| (0..width).step_by(8).map(move |left| (y, left))) {
        bytes.push((left..left + 8).fold(0, |byte, x| byte << 1 | u8::from(is_alive(x, y))));
    }
    let area = Rect::new((0, 0), (1000, 699)).cells();
    assert!(
        board(bytes)
            == area
                .filter(|&(x, y)| is_alive(x as usize, y as usize))
                .collect()
    );
}
