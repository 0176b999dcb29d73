//! The files of older programs, and the oddities that Golly opens or cannot.

use sparse_life::ErrorKind::{LimitExceeded, Parse, Unsupported};
use sparse_life::format::WarningKind::{Ambiguous, BeyondGolly, MarksLost, SkippedText};
use sparse_life::format::{Format, Metadata};
use sparse_life::{Board, Rect};

use crate::{
    WRITTEN_FORMATS, as_format, assert_read, assert_refused, board, glider, kinds, read, under,
};

#[test]
fn mcell_has_a_rule_and_its_colours_are_all_alive() {
    let text = "#MCell 4.20\n#GAME Life\n#RULE 23/36\n#CCOLORS 30\n#D Hello\n#L .A$2.\n#L aB$A2C\n";
    assert_read(text, &under("B36/S23", glider()), &[]);
    assert_eq!(read(text).metadata().comments(), ["Hello"]);
    assert_refused(
        "#MCell 4.20\n#GAME Generations\n#RULE 345/2/4\n#L A",
        Unsupported,
        (2, 7),
        "Generations",
    );
    assert_refused("#MCell 4.20\n#L A3", Parse, (2, 1), "cut short");
}

/// The corners are where Golly 3.3 puts them.
#[test]
fn mcell_is_centred_on_its_board_as_in_golly() {
    for (settings, rule, corner) in [
        ("#BOARD 21x11\n#WRAP 1", "B3/S23:T21,11", (-1, -1)),
        ("#BOARD 20x10\n#WRAP 0", "B3/S23:P20,10", (-2, -2)),
        ("#BOARD 5x5", "B3/S23:P5,5", (-1, -1)),
        ("#WRAP 1", "B3/S23", (0, 0)),
    ] {
        let board = board(format!("#MCell 4.20\n{settings}\n#L 4A$2A$.A$A"));
        assert_eq!(
            (&*board.rule().to_string(), board.bounds().map(Rect::min)),
            (rule, Some(corner))
        );
    }
}

#[test]
fn dblife_has_counts_and_empty_rows() {
    for text in ["! part\n.2O\n\n12.O", ".2*\n\n12.*"] {
        assert_read(text, &board("b2o2$12bo!"), &[]);
        assert_eq!(read(text).format(), Format::DbLife);
    }
    assert_refused("!\n.2O\n2O3", Parse, (3, 4), "expected");
}

#[test]
fn xlife_mixes_lists_and_pictures_but_blocks_are_refused() {
    for text in [
        "#A\n1 0\n2 1\n0 2\n1 2\n2 2",
        "#R 1 1\n0 -1\n1 0\n#R\n0 2\n1 2\n2 2",
        "#R\n1 0\n2 1\n#P 0 2\n***",
        "#P 0 2\n***\n#R\n1 0\n2 1",
    ] {
        assert_read(text, &glider(), &[]);
    }
    assert_read("#P -1 0\n***", &Board::from([(-1, 0), (0, 0), (1, 0)]), &[]);
    assert_read("#U 23/36\n#P\n*", &under("B36/S23", [(0, 0)]), &[]);
    assert_refused(
        "#B dot\n#M\nx = 1, y = 1\no!\n#E",
        Unsupported,
        (1, 1),
        "Xlife",
    );
    assert_refused("#P\n*\n#I other", Unsupported, (3, 1), "Xlife");
    assert_refused("#C parts\n#I other", Unsupported, (2, 1), "Xlife");
    assert_read("#I like it\n#B Conway\nbo$2bo$3o!", &glider(), &[]);
}

#[test]
fn xlife_has_steps_runs_and_rules() {
    for text in [
        "#D\n1 0\n1 1\n-2 1\n1 0\n1 0",
        "#D 5 5\n-4 -5\n1 1\n#D\n0 2\n1 0\n1 0",
        "#M 1 0\nx = 2, y = 2\no$bo!\n#M 0 2\n3o!",
        "#P 1 0\n*\n#A\n2 1\n#M 0 2\nx = 3, y = 1\n3o!",
        "#Life 1.06\n#D\n1 0\n2 1\n0 2\n1 2\n2 2",
        "#Life 1.05\n#D\n1 0\n2 1\n0 2\n1 2\n2 2",
    ] {
        assert_read(text, &glider(), &[]);
    }
    for rule in ["#T 23/36", "#U 23/36", "#r 23/36"] {
        for cells in [
            "#D\n0 0",
            "#P\n*",
            "#M\no!",
            "#M\nx = 1, y = 1\no!",
            "x = 1, y = 1\no!",
        ] {
            assert_read(
                &format!("{rule}\n{cells}"),
                &under("B36/S23", [(0, 0)]),
                &[],
            );
        }
    }
    assert_refused(
        "#D\n9223372036854775807 0\n1 0",
        sparse_life::ErrorKind::OutsidePlane,
        (3, 1),
        "i64",
    );
}

#[test]
fn rare_but_valid_forms_open() {
    for text in [
        "x = 3\nbo$2bo$3o!",
        "x = 3, rule = B3/S23\nbo$2bo$3o!",
        "x = 3\ny = 3\nbo$2bo$3o!",
        "#MCLife 1.0\n#L .A$2.A$3A",
    ] {
        assert_read(text, &glider(), &[]);
    }
    // Golly 3.3 counts the line of commands as a row.
    assert_read(
        "! glider\n1k1h@!\n.O\n2.O\n3O",
        &glider().translated((0, 1)).unwrap(),
        &[],
    );
    assert_read(
        "x = 1, y = 1, rule = LifeHHistory\nA!",
        &under("B3/S23H", [(0, 0)]),
        &[],
    );
    assert_read("x = 3, y = 2\nbob\nooo!", &board("bob3o!"), &[Ambiguous]);
}

#[test]
fn dropped_marks_get_a_warning() {
    for text in [
        "x = 2, y = 1, rule = LifeHistory\nAD!",
        "x = 1, y = 1, rule = LifeSuper\nC!",
    ] {
        assert_read(text, &board("o!"), &[MarksLost]);
    }
    assert_eq!(
        kinds(read("[M2]\n#R LifeHistory\n1 0 0 2 1").warnings()),
        [MarksLost]
    );
    assert_read("x = 1, y = 1, rule = LifeHistory\nA!", &board("o!"), &[]);
}

/// The table's third bit stands for the second last neighbour alone. With a suffix Golly numbers them
/// NW, N, W, centre, E, S, SE, so that is S. Without one it is NW.
#[test]
fn a_hexagonal_map_with_a_suffix_is_in_reading_order() {
    for (suffix, born) in [("", (1, 1)), ("History", (0, -1)), ("Super", (0, -1))] {
        let mut dot = under(&format!("MAPIAAAAAAAAAAAAAAAAAAAAA{suffix}"), [(0, 0)]);
        dot.step().unwrap();
        assert_eq!(Vec::from_iter(dot.iter()), [born], "{suffix}");
    }
}

#[test]
fn a_header_may_have_other_fields_and_its_rule_wins() {
    let expected = under("B36/S23:T8,6", [(0, 0)]);
    for text in [
        "x = 1, y = 1, rule = B36/S23:T8,6, gen = 5\no!",
        "x = 1, y = 1, h = -1, r = B36/S23:T8,6 o!",
        "#r 23/3\nx = 1, y = 1, rule = B36/S23:T8,6\no!",
        "#r Marmalade\nx = 1, y = 1, rule = B36/S23:T8,6\no!",
        "x = 1, y = 1, rule = B36/S23:T8,6\n#r 23/3\no!",
        "x = 1, y = 1, rule = B36/S23:T8,6\no\n#r 23/3\n!",
    ] {
        assert_read(text, &expected, &[SkippedText]);
    }
    assert_read(
        "#r 23/3\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
        &glider(),
        &[],
    );
    assert_read(
        "x = 1, y = 1, rule = Day & Night\no!",
        &under("B3678/S34678", [(0, 0)]),
        &[],
    );
}

#[test]
fn more_cells_or_a_rule_after_the_end_get_a_warning() {
    for text in [
        "bo$2bo$3o! 2o$2o!",
        "bo$2bo$3o!\n2o$2o!\n2o$2o!",
        "bo$2bo$3o!\n#r 23/36",
        "bo$2bo$3o!\n#C [[ RLE dot o!\n#C PASTE dot ]]",
        "x = 3, y = 3\nbo$2bo$3o!\nAnd another:\nx = 1, y = 1\no!",
        "```\n.O.\n..O\nOOO\n```\nand then\n```\nO.O\n```",
    ] {
        assert_read(text, &glider(), &[SkippedText]);
    }
    assert_read("bo$2bo$3o! So good!\nFound in 1970.", &glider(), &[]);
}

#[test]
fn no_line_is_too_long_for_golly() {
    let words = "é word".repeat(9000);
    let metadata = Metadata::new()
        .with_name("é".repeat(30_000))
        .with_comment(&words);
    let wide = Board::from([(0, 0), (1, 0), (50_000, 2)]);
    for format in WRITTEN_FORMATS {
        let text = as_format(format)
            .with_metadata(metadata.clone())
            .to_text(&wide)
            .unwrap();
        let limit = if format == Format::Macrocell {
            10_000
        } else {
            20_000
        };
        assert!(text.lines().all(|line| line.len() < limit), "{format}");
        let (again, kept) = read(text).into_parts();
        assert_eq!(again, wide);
        assert!(format == Format::Life106 || kept.comments().join(" ").ends_with(&words));
    }
    let dense: Board = (0..15_000).map(|x| (2 * x, 0)).collect();
    assert_eq!(
        as_format(Format::Plaintext)
            .to_text(&dense)
            .unwrap_err()
            .kind(),
        LimitExceeded
    );
}

#[test]
fn coordinates_that_golly_would_wrap_get_a_warning() {
    let last = i64::from(i32::MAX);
    for (format, x, expected) in [
        (Format::Rle, last, &[][..]),
        (Format::Rle, last + 1, &[BeyondGolly]),
        (Format::Life106, -last - 2, &[BeyondGolly]),
        (Format::Macrocell, i64::MAX, &[]),
    ] {
        let warnings = as_format(format)
            .with_strict(true)
            .write(&Board::from([(x, 0)]), Vec::new());
        assert_eq!(kinds(&warnings.unwrap()), expected);
    }
}

#[cfg(feature = "gzip")]
#[test]
fn bytes_after_gzip_are_ignored_and_doubted_unless_they_are_padding() {
    let mut bytes = Vec::new();
    as_format(Format::Rle)
        .with_gzip(true)
        .write(&glider(), &mut bytes)
        .unwrap();
    for (tail, expected) in [(&b"\0\0\r\n"[..], &[][..]), (b"3o!", &[SkippedText])] {
        let loaded = read([&bytes, tail].concat());
        assert_eq!(
            (loaded.pattern(), &*kinds(loaded.warnings())),
            (&glider(), expected)
        );
    }
}
