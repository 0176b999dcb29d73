//! Writing JSON, CSV, PBM and plaintext, and the rectangles that they keep.

use proptest::prelude::*;
use sparse_life::format::WarningKind::{CellsLost, PositionLost, RuleLost};
use sparse_life::format::{Format, ReadOptions};
use sparse_life::{Board, ErrorKind, Limits, Rect, Simulation, grid};

use crate::common::config;
use crate::{ARRAY_FORMATS, as_format, board, glider, kinds, read, under};

/// Often only a cell or two wide, and often all dead or all alive.
fn arrays() -> impl Strategy<Value = Vec<Vec<u8>>> {
    let side = || prop_oneof![1..4_usize, 1..14_usize, 60..80_usize];
    (
        side(),
        side(),
        prop::sample::select(&[0.0, 0.1, 0.5, 1.0][..]),
    )
        .prop_flat_map(|(width, height, density)| {
            let row =
                prop::collection::vec(prop::bool::weighted(density).prop_map(u8::from), width);
            prop::collection::vec(row, height)
        })
}

fn rect_of(rows: &[Vec<u8>]) -> Rect {
    Rect::new((0, 0), (rows[0].len() as i64 - 1, rows.len() as i64 - 1))
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn arrays_survive_every_format_with_their_margins(rows in arrays()) {
        let (original, rect) = (Board::from_grid(&rows).unwrap(), rect_of(&rows));
        for format in ARRAY_FORMATS {
            let text = as_format(format).with_rect(rect).with_strict(true).to_text(&original).unwrap();
            let loaded = read(&text);
            prop_assert_eq!((loaded.pattern(), loaded.rect()), (&original, Some(rect)), "{}", text);
            prop_assert_eq!(loaded.warnings(), [], "{}", text);
            prop_assert!(format != Format::Pbm || text.lines().all(|line| line.len() <= 70));
            if format == Format::Json {
                prop_assert_eq!(text.trim_end(), serde_json::to_string(&rows).unwrap());
            }
        }
    }

    #[test]
    fn a_typed_array_is_read_rightly_or_else_doubted(
        rows in arrays(),
        symbols in prop::sample::select(&[["0", "1"], [".", "X"], [".", "#"], ["-", "*"], [".", "1"], ["0", "o"]][..]),
        separator in prop::sample::select(&["", " ", ",", ";", "\t"][..]),
    ) {
        let line = |row: &Vec<u8>| Vec::from_iter(row.iter().map(|&cell| symbols[usize::from(cell)])).join(separator);
        let text = Vec::from_iter(rows.iter().map(line)).join("\n");
        // A lone `#` is an empty comment.
        prop_assume!(!text.split('\n').all(|row| row == "#"));
        let loaded = read(&text);
        let is_right = loaded.pattern() == &Board::from_grid(&rows).unwrap() && loaded.rect() == Some(rect_of(&rows));
        let is_plain = rows[0].len() != 2 && rows.concat().contains(&0);
        prop_assert!(is_right || !is_plain && !loaded.warnings().is_empty(), "{}", text);
    }

    #[test]
    fn a_step_within_walls_is_the_step_of_the_array(mut rows in arrays()) {
        let loaded = ReadOptions::new().with_walls(true).parse::<Simulation>(&format!("{rows:?}")).unwrap();
        let options = as_format(Format::Json).with_rect(loaded.rect().unwrap());
        let (mut simulation, mut text) = (loaded.into_pattern(), Vec::new());
        simulation.advance(1).unwrap();
        grid::step(&mut rows).unwrap();
        prop_assert_eq!(options.write(&simulation, &mut text).unwrap(), []);
        prop_assert_eq!(serde_json::from_slice::<Vec<Vec<u8>>>(&text).unwrap(), rows);
    }
}

#[test]
fn each_format_is_written_in_its_usual_way() {
    let texts = [
        ".O.\n..O\nOOO\n",
        "[[0,1,0],[0,0,1],[1,1,1]]\n",
        "0,1,0\n0,0,1\n1,1,1\n",
        "P1\n3 3\n0 1 0\n0 0 1\n1 1 1\n",
    ];
    for (format, text) in ARRAY_FORMATS.into_iter().zip(texts) {
        assert_eq!(as_format(format).to_text(&glider()).unwrap(), text);
        assert_eq!(read(text).format(), format);
        assert_eq!(
            board(as_format(format).to_text(&Board::new()).unwrap()),
            Board::new()
        );
        let warnings = as_format(format).write(&under("B36/S23", [(5, 5)]), Vec::new());
        assert_eq!(kinds(&warnings.unwrap()), [RuleLost, PositionLost]);
    }
}

#[test]
fn a_window_of_a_huge_pattern_is_written_with_a_warning() {
    let mut text = String::from("[M2]\n") + &"********$".repeat(8);
    (4..40).for_each(|level| text += &format!("\n{level}{}", format!(" {}", level - 3).repeat(4)));
    let full: Simulation = text.parse().unwrap();
    let mut out = Vec::new();
    let options = as_format(Format::Json).with_rect(Rect::new((0, 0), (2, 0)));
    assert_eq!(kinds(&options.write(&full, &mut out).unwrap()), [CellsLost]);
    assert_eq!(out, b"[[1,1,1]]\n");
}

#[test]
fn the_limit_on_arrays_counts_the_margins() {
    for format in ARRAY_FORMATS {
        let options = as_format(format).with_limits(Limits::default().with_array_cells(9));
        assert!(options.to_text(&glider()).is_ok());
        for rect in [Rect::new((0, 0), (2, 3)), Rect::PLANE] {
            let error = options
                .clone()
                .with_rect(rect)
                .to_text(&glider())
                .unwrap_err();
            assert_eq!(error.kind(), ErrorKind::LimitExceeded);
        }
    }
}

#[test]
fn an_array_on_one_line_of_megabytes_is_read_in_parts() {
    let (original, rect) = (
        Board::from([(1, 0), (1999, 1999)]),
        Rect::new((0, 0), (1999, 1999)),
    );
    let text = as_format(Format::Json)
        .with_rect(rect)
        .to_text(&original)
        .unwrap();
    let limits = Limits::default().with_memory(sparse_life::ByteSize::mib(1));
    let loaded = ReadOptions::new()
        .with_limits(limits)
        .parse::<Board>(&text)
        .unwrap();
    assert_eq!((loaded.pattern(), loaded.rect()), (&original, Some(rect)));
}

#[test]
fn the_rectangle_of_rle_is_its_header_and_any_cells_beyond() {
    for (text, expected) in [
        ("x = 5, y = 4\no!", Some(Rect::new((0, 0), (4, 3)))),
        (
            "#P 7 7\nx = 1, y = 4\n3o!",
            Some(Rect::new((7, 7), (9, 10))),
        ),
        (
            "x = 3, y = 1, rule = B3/S23:T9,9\no!",
            Some(Rect::new((-1, 0), (1, 0))),
        ),
        ("3o!", None),
    ] {
        assert_eq!(read(text).rect(), expected, "{text}");
    }
}
