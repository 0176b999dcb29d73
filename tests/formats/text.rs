//! Encodings, line ends and pasted text, in every format.

use std::io::{self, Read};

use sparse_life::format::{ReadOptions, WarningKind};
use sparse_life::{Board, ErrorKind};

use crate::{assert_refused, board, glider, kinds, read};

/// The glider in each format, with a header or a comment to mark its start.
const MARKED: [&str; 5] = [
    "#C é\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!",
    "!Name: é\n.O\n..O\nOOO",
    "#Life 1.05\n#D é\n#P 0 0\n.*\n..*\n***",
    "#Life 1.06\n#D é\n1 0\n2 1\n0 2\n1 2\n2 2",
    "[M2]\n#C é\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2",
];
const BARE: [&str; 4] = [
    "bo$2bo$\n3o!",
    ".O\n..O\nOOO",
    "1 0\n2 1\n0 2\n1 2\n2 2",
    "xq4_456",
];

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn prefixed(prefix: &str, text: &str) -> String {
    text.lines()
        .map(|line| format!("{prefix}{line}\n"))
        .collect()
}

#[test]
fn every_encoding_and_line_end_reads_the_same() {
    for clean in MARKED.into_iter().chain(BARE) {
        for text in ["\n", "\r\n", "\r"].map(|end| clean.replace('\n', end)) {
            let marked = format!("\u{feff}{text}");
            for bytes in [
                text.clone().into_bytes(),
                marked.clone().into_bytes(),
                text.chars().map(|c| c as u8).chain([0x1a]).collect(),
                utf16(&marked, u16::to_le_bytes),
                utf16(&marked, u16::to_be_bytes),
                utf16(&text, u16::to_le_bytes),
                utf16(&text, u16::to_be_bytes),
            ] {
                let loaded = read(&bytes);
                assert_eq!(loaded.pattern(), &glider(), "{}", bytes.escape_ascii());
                assert_eq!(loaded.metadata(), read(clean).metadata());
            }
        }
    }
}

#[test]
fn stray_bytes_are_windows_1252() {
    assert_eq!(
        read(b"#N \x93caf\xe9\x94 \xe2\x82\xac\no!")
            .metadata()
            .name(),
        Some("“café” €")
    );
}

#[test]
fn nothing_is_split_where_one_chunk_of_input_ends() {
    for padding in 0..12 {
        let comment = "x".repeat(padding) + &"é𝄞".repeat(25_000);
        let text = format!("!{comment}\r\n{}O", "\r\n".repeat(40_000));
        for bytes in [utf16(&text, u16::to_le_bytes), text.into_bytes()] {
            let loaded = read(bytes);
            assert_eq!(loaded.pattern(), &Board::from([(0, 40_000)]));
            assert!(loaded.metadata().comments() == [&*comment]);
        }
    }
}

#[test]
fn a_header_is_found_below_any_length_of_comments() {
    for text in MARKED {
        let comments = "#C a comment of no great length\n".repeat(20_000);
        assert_eq!(board(comments + text), glider(), "{text}");
    }
}

#[test]
fn pasted_text_reads_as_the_clean_file() {
    for clean in MARKED.into_iter().chain(BARE) {
        for pasted in [
            prefixed("    ", clean),
            prefixed("\t", clean),
            prefixed("> ", clean),
            prefixed("\u{a0}\u{200b}", &clean.replace(' ', "\u{a0}")),
            clean.replace('\n', " \t\n"),
            format!("```\n{clean}\n```"),
            format!("Try this one!\n\n```text\n{clean}\n```\nIt moves 1 cell."),
            prefixed("  ", &format!("~~~\n{clean}\n~~~")),
            format!("[code]{clean}[/code]"),
            format!("[quote=\"me\"][CODE]\n{clean}\n[/CODE] so there"),
            format!("<pre><code>{clean}</code></pre>"),
            format!("`{clean}`"),
            format!("Look at this: [code]{clean}[/code]"),
        ] {
            let loaded = read(&pasted);
            assert_eq!(
                (loaded.pattern(), loaded.warnings()),
                (&glider(), &[][..]),
                "{pasted}"
            );
            assert_eq!(loaded.metadata(), read(clean).metadata(), "{pasted}");
        }
    }
}

#[test]
fn a_title_is_doubted_only_where_nothing_marks_the_start() {
    for (texts, expected) in [(&MARKED[..], &[][..]), (&BARE, &[WarningKind::SkippedText])] {
        for text in texts {
            let loaded = read(format!(
                "Look, 2 good gliders!\n\nCode: Select all\n\n{text}"
            ));
            assert_eq!(
                (loaded.pattern(), &*kinds(loaded.warnings())),
                (&glider(), expected),
                "{text}"
            );
        }
    }
}

#[test]
fn cells_or_a_rule_are_never_passed_over_in_silence() {
    assert_eq!(
        kinds(read("2o$2o!\nx = 1, y = 1\no!").warnings()),
        [WarningKind::SkippedText]
    );
    assert_refused(
        "Header: x = 1, y = 1, rule = B2/S\no!",
        ErrorKind::Parse,
        (1, 1),
        "",
    );
    assert_refused("#C a typo\nbo$2no$\n3o!", ErrorKind::Parse, (2, 5), "'n'");
}

#[test]
fn another_formats_position_or_rule_is_doubted() {
    for text in [
        "#CXRLE Pos=5,5\nOOO",
        "#r 23/36\nOOO",
        "#G 9\n3o!",
        "#P 1 1\nxs4_33",
        "[M2]\n#P 1 1\n*$",
    ] {
        assert_eq!(
            kinds(read(text).warnings()),
            [WarningKind::SkippedText],
            "{text}"
        );
    }
}

#[test]
fn a_position_above_a_title_still_counts() {
    assert_eq!(
        board("#CXRLE Pos=5,6\nMy dot\nx = 1, y = 1\no!"),
        Board::from([(5, 6)])
    );
}

#[test]
fn a_failing_reader_is_an_error_and_not_the_end() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("unplugged"))
        }
    }
    let error = ReadOptions::new()
        .read::<Board>(b"bo$2bo".chain(Broken))
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Io);
}
