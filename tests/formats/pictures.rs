//! Plaintext, Life 1.05, Life 1.06 and apgcodes, and telling the formats apart.

use sparse_life::ErrorKind::{OutsidePlane, Parse, Unsupported};
use sparse_life::format::{Format, ReadOptions};
use sparse_life::{Board, Rect};

use crate::{as_format, assert_refused, board, glider, read, refusal, under};

#[test]
fn content_decides_the_format_with_or_without_a_header() {
    for (text, format) in [
        (".O\n..O\nOOO", Format::Plaintext),
        (".o.\n..o\nooo", Format::Plaintext),
        ("# mine\n.*\n..*\n***", Format::Plaintext),
        (
            "!x = 9, y = 9\n.O\n! no row\n..O\nOOO\n\n",
            Format::Plaintext,
        ),
        (".o\n$..o\n$ooo", Format::Rle),
        (".A$2.A$3A", Format::Rle),
        ("#Life 1.05\n#P\n.*\n\n..*\n***", Format::Life105),
        ("#P 1 0\n*\n.*\n#P 0 2\n***", Format::Life105),
        ("#life 1.06\n1\t0\n2, 1\n\n0  2\n+1 2\n2 2", Format::Life106),
        ("1 0\n2 1\n0 2\n1 2\n2 2", Format::Life106),
        (" xq4_456\n", Format::Apgcode),
    ] {
        let loaded = read(text);
        assert_eq!(
            (loaded.format(), loaded.pattern()),
            (format, &glider()),
            "{text}"
        );
        assert_eq!(loaded.warnings(), []);
    }
}

#[test]
fn a_chosen_format_overrules_the_content() {
    let as_rle = ReadOptions::new().with_format(Format::Rle);
    assert_eq!(
        as_rle.parse::<Board>("o\no").unwrap().into_pattern(),
        board("2o!")
    );
    assert_eq!(board("o\no"), board("o$o!"));
    for format in [
        Format::Rle,
        Format::Plaintext,
        Format::Life105,
        Format::Life106,
        Format::Macrocell,
        Format::Apgcode,
        Format::Json,
        Format::Csv,
        Format::Pbm,
        Format::MCell,
        Format::DbLife,
    ] {
        for text in ["", "#C only a comment\n"] {
            assert!(
                ReadOptions::new()
                    .with_format(format)
                    .parse::<Board>(text)
                    .is_err(),
                "{format}"
            );
        }
    }
}

#[test]
fn other_kinds_of_file_are_refused_by_name() {
    assert_refused("\n<html><pre>\nx = 1, y = 1\no!", Parse, (2, 1), "HTML");
    assert_refused("PK\x03\x04\0\0", Unsupported, (1, 1), "zip");
    assert!(
        refusal(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
            .to_string()
            .contains("binary")
    );
    for text in [
        " \n\n",
        "#C comment\n",
        "!Name: comment\n\n",
        "Dear reader,\nhello again",
    ] {
        assert!(refusal(text).to_string().contains("no pattern"), "{text}");
    }
}

#[test]
fn doubtful_rows_are_refused() {
    assert_refused(".O\n  .O\nOOO", Parse, (2, 3), "indented unevenly");
    assert_refused("O.O\nO O", Parse, (2, 2), "' '");
    assert_refused(".O.\n#.#", Parse, (2, 1), "'#'");
    assert_refused(
        "#Life 1.05\n#P 9223372036854775807 0\n*.*",
        OutsidePlane,
        (3, 1),
        "i64",
    );
    assert_refused("#Life 1.06\n1 2 3", Parse, (2, 1), "two integers");
    assert_refused("#Life 1.06\n1 2.5", Parse, (2, 3), "two integers");
    assert_refused(
        "#Life 1.06\n1 -9223372036854775809",
        OutsidePlane,
        (2, 3),
        "i64",
    );
    assert_refused("\n  xs4_3?", Parse, (2, 8), "?");
    assert_refused("xs4_33\nxs4_33", Parse, (2, 1), "after the apgcode");
}

#[test]
fn an_empty_line_below_the_comments_is_a_dead_row() {
    assert_eq!(board("!c\n\nO"), Board::from([(0, 1)]));
}

#[test]
fn life_105_has_rules_and_descriptions() {
    let loaded = read("#Life 1.05\n#D Name: Dot\n#D lonely\n#R 23/36\n#P -1 -1\n*");
    assert_eq!(loaded.pattern(), &under("B36/S23", [(-1, -1)]));
    assert_eq!(loaded.metadata().name(), Some("Dot"));
    assert_eq!(loaded.metadata().comments(), ["lonely"]);
}

#[test]
fn a_picture_is_centred_on_a_chosen_grid() {
    let options = ReadOptions::new().with_rule("B3/S23:T3,3".parse().unwrap());
    let loaded = options.parse::<Board>(".O\n..O\nOOO").unwrap();
    assert_eq!(loaded.pattern().bounds(), Some(Rect::new((-1, -1), (1, 1))));
}

#[test]
fn life_106_is_written_in_row_order() {
    let text = as_format(Format::Life106).to_text(&Board::from([(3, 1), (-2, 1), (9, -4)]));
    assert_eq!(text.unwrap(), "#Life 1.06\n9 -4\n-2 1\n3 1\n");
}
