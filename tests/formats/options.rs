//! Strictness, clipping, walls, and formats by name.

use proptest::prelude::*;
use sparse_life::format::{Format, ReadOptions};
use sparse_life::{Board, ErrorKind, Rect, Rule};

use crate::common::{cells, config};
use crate::{ARRAY_FORMATS, WRITTEN_FORMATS, as_format, glider, refusal, under};

#[test]
fn strict_reading_refuses_every_cut_of_rle_json_and_pbm() {
    let strict = ReadOptions::new().with_strict(true);
    for format in [Format::Rle, Format::Json, Format::Pbm] {
        let text = as_format(format).to_text(&glider()).unwrap();
        let text = text.trim_end();
        assert_eq!(strict.parse::<Board>(text).unwrap().pattern(), &glider());
        // An `x` alone is a picture.
        for length in 3..text.len() {
            assert!(
                strict.parse::<Board>(&text[..length]).is_err(),
                "{}",
                &text[..length]
            );
        }
    }
}

#[test]
fn strict_reading_refuses_what_would_be_a_warning() {
    for (text, line) in [
        ("#r 23/36\nOOO", 1),
        ("[M2]\n*$\n.*$\n", 3),
        ("1 1\n1 0", 1),
    ] {
        let error = ReadOptions::new()
            .with_strict(true)
            .parse::<Board>(text)
            .unwrap_err();
        assert_eq!((error.kind(), error.line()), (ErrorKind::Parse, Some(line)));
    }
}

#[test]
fn strict_writing_refuses_each_loss_before_a_byte_is_written() {
    let mut later = glider();
    later.set_generation(4);
    let losses = [
        ("rule", under("B36/S23", glider())),
        ("position", Board::from([(5, 5)])),
        ("generation", later),
    ];
    for format in WRITTEN_FORMATS.into_iter().chain(ARRAY_FORMATS) {
        for (what, pattern) in &losses {
            let is_held = matches!(
                (format, *what),
                (Format::Rle | Format::Macrocell, _) | (Format::Life106, "position")
            );
            let mut out = Vec::new();
            match as_format(format).with_strict(true).write(pattern, &mut out) {
                Ok(_) => assert!(is_held, "{format} {what}"),
                Err(error) => {
                    assert_eq!(
                        (is_held, error.kind(), out.len()),
                        (false, ErrorKind::Unsupported, 0)
                    );
                    assert!(error.to_string().contains(what), "{error}");
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn clipping_keeps_just_the_cells_on_the_grid(cells in cells(70, 3000), width in 0..150, height in 1..150) {
        let rule: Rule = format!("B3/S23:T{width},{height}").parse().unwrap();
        let whole: Board = cells.into_iter().chain((-80..80).map(|x| (x, 0))).collect();
        let expected = under(&rule.to_string(), whole.iter().filter(|&cell| rule.grid().unwrap().contains(cell)));
        for format in [Format::Rle, Format::Life106, Format::Macrocell] {
            let text = as_format(format).to_text(&whole).unwrap();
            let loaded = ReadOptions::new().with_rule(rule).with_clip(true).parse::<Board>(&text).unwrap();
            prop_assert_eq!((loaded.pattern(), loaded.warnings()), (&expected, &[][..]));
        }
    }
}

#[test]
fn a_cell_outside_the_grid_is_refused_with_a_word_on_clipping() {
    for text in [
        "#r B3/S23:T4,4\n3o!",
        "[M2]\n#R B3/S23:T4,4\n$$$$$$$$\n$$$$$$$..*$\n4 0 2 0 0",
    ] {
        let error = refusal(text);
        assert_eq!(
            (error.kind(), error.cell()),
            (ErrorKind::OutsideGrid, Some((2, 0)))
        );
        assert!(error.to_string().contains("clipping"), "{error}");
    }
}

#[test]
fn walls_go_around_the_rectangle_or_else_the_cells() {
    let walled = ReadOptions::new().with_walls(true);
    let far = glider().translated((i64::MIN, i64::MAX - 2)).unwrap();
    for format in WRITTEN_FORMATS {
        let loaded = walled
            .parse::<Board>(&as_format(format).to_text(&far).unwrap())
            .unwrap();
        assert_eq!(loaded.rect(), Some(Rect::new((-1, -1), (1, 1))));
        assert_eq!(
            loaded.pattern(),
            &under("B3/S23:P3,3", glider().translated((-1, -1)).unwrap())
        );
    }
    let kept = walled
        .parse::<Board>("x = 1, y = 1, rule = B3/S23:P5,5\no!")
        .unwrap();
    assert_eq!(kept.rect(), Some(Rect::new((-2, -2), (2, 2))));
    let joined = walled
        .parse::<Board>("x = 1, y = 1, rule = B3/S23:T6,5\no!")
        .unwrap();
    assert_eq!(joined.rect(), Some(Rect::new((-3, -2), (2, 2))));
    assert_eq!(
        walled.parse::<Board>("[]").unwrap().pattern(),
        &Board::new()
    );
    for (text, kind) in [
        (
            "x = 1, y = 1, rule = B3/S23:T5,0\no!",
            ErrorKind::InvalidArgument,
        ),
        ("o9999999999bo!", ErrorKind::LimitExceeded),
    ] {
        assert_eq!(walled.parse::<Board>(text).unwrap_err().kind(), kind);
    }
}

#[test]
fn a_format_parses_from_its_name_and_its_ending() {
    for format in WRITTEN_FORMATS
        .into_iter()
        .chain(ARRAY_FORMATS)
        .chain([Format::Life105, Format::MCell])
    {
        assert_eq!(format.to_string().parse::<Format>().unwrap(), format);
    }
    assert_eq!(".MC".parse::<Format>().unwrap(), Format::Macrocell);
    assert!(
        "png"
            .parse::<Format>()
            .unwrap_err()
            .to_string()
            .contains("rle, mc, cells")
    );
    assert_eq!(Format::from_path("a.csv.gz"), Some(Format::Csv));
    assert_eq!(Format::from_path("a.mcell"), None);
}
