//! Golly's LifeHistory states in RLE. `tests/golly.rs` compares whole runs with Golly's.

use proptest::prelude::*;
use sparse_life::HistoryState::{Alive, Empty, Envelope, MarkedAlive, MarkedDead, Start};
use sparse_life::format::{Format, ReadOptions, WarningKind, WriteOptions};
use sparse_life::{Board, ByteSize, ErrorKind, History, Limits, Rect};

use crate::{as_format, common, kinds};

const EVERY_STATE: &str = "x = 9, y = 3, rule = LifeHistory\n.A2BC3DE2$B!\n";

fn history(text: &str) -> History {
    text.parse().unwrap()
}

#[test]
fn every_state_is_read_without_a_warning_and_written_back() {
    let strict = ReadOptions::new().with_strict(true);
    let read: History = strict.parse(EVERY_STATE).unwrap().into_pattern();
    let states = [0, 1, 3, 4, 7, 8].map(|x| read.state((x, 0)));
    assert_eq!(
        states,
        [Empty, Alive, Envelope, MarkedAlive, MarkedDead, Start]
    );
    assert_eq!(read.to_rle().unwrap(), EVERY_STATE);
}

#[test]
fn any_other_file_starts_a_history_with_its_live_cells() {
    for text in [
        "2o$o!",
        "[[1,1],[1,0]]",
        "x = 2, y = 2, rule = LifeHistory\n2o$A!",
    ] {
        let expected = "x = 2, y = 2, rule = LifeHistory\n2A$A!\n";
        assert_eq!(history(text).to_rle().unwrap(), expected);
    }
    let empty = History::from(Board::new()).to_rle().unwrap();
    assert_eq!(empty, "x = 0, y = 0, rule = LifeHistory\n!\n");

    for text in [
        "[M2]\n#R LifeHistory\n1 0 0 2 1",
        "x = 2, y = 1, rule = LifeSuper\nAD!",
    ] {
        let loaded = ReadOptions::new().parse::<History>(text).unwrap();
        assert_eq!(kinds(loaded.warnings()), [WarningKind::MarksLost]);
        assert_eq!(loaded.pattern().envelope().population(), 1);
    }
}

#[test]
fn a_boundary_and_the_states_beyond_are_refused() {
    for (letter, kind) in [('F', ErrorKind::Unsupported), ('G', ErrorKind::Parse)] {
        let text = format!("x = 2, y = 1, rule = LifeHistory\nB{letter}!");
        let error = text.parse::<History>().unwrap_err();
        assert_eq!((error.kind(), error.column()), (kind, Some(2)));
    }
    assert!(
        "x = 1, y = 1, rule = B3/S23\nB!"
            .parse::<History>()
            .is_err()
    );
}

#[test]
fn marks_make_one_run_whether_or_not_they_were_alive() {
    let mut marks = history("x = 3, y = 1, rule = LifeHistory\nDCD!");
    marks.step().unwrap();
    assert!(marks.to_rle().unwrap().ends_with("\n3D!\n"));
}

#[test]
fn the_suffix_comes_before_the_grid_and_keeps_a_hexagonal_map_in_its_order() {
    for rule in [
        "B36/S23History",
        "LifeHistory:T8,6",
        "MAPFgFoF2gXgH5oF4B+gH4A6AHistory",
    ] {
        let read = history(&format!("x = 1, y = 1, rule = {rule}\nB!"));
        let written = read.to_rle().unwrap();
        assert_eq!(history(&written).simulation().rule(), rule.parse().unwrap());
        assert!(rule.starts_with("MAP") || written.contains(&format!("rule = {rule}\n")));
    }
    let skewed: sparse_life::Rule = "MAPFgFoF2gXgH5oF4B+gH4B6Q".parse().unwrap();
    let written = History::from(Board::with_rule(skewed)).to_rle().unwrap();
    assert_eq!(history(&written).simulation().rule(), skewed);
}

#[test]
fn a_grid_centres_walls_clips_and_checks_every_state() {
    let centred = history("x = 4, y = 2, rule = LifeHistory:T8,8\nD2.A$B!");
    let states = [(-2, -1), (1, -1), (-2, 0)].map(|cell| centred.state(cell));
    assert_eq!(states, [MarkedDead, Alive, Envelope]);

    let walls = ReadOptions::new().with_walls(true);
    let walled: History = walls
        .parse("x = 1, y = 1, rule = LifeHistory\nA2BD!")
        .unwrap()
        .into_pattern();
    assert_eq!(walled.bounds(), walled.simulation().rule().grid());
    assert_eq!(walled.state((1, 0)), MarkedDead);

    let too_wide = "#CXRLE Pos=0,0\nx = 9, y = 1, rule = LifeHistory:T4,4\nAD7B!";
    let error = too_wide.parse::<History>().unwrap_err();
    assert_eq!(
        (error.kind(), error.cell()),
        (ErrorKind::OutsideGrid, Some((2, 0)))
    );
    assert!(error.to_string().contains("once alive"), "{error}");
    let clip = ReadOptions::new().with_clip(true);
    let mut clipped: History = clip.parse(too_wide).unwrap().into_pattern();
    assert_eq!(clipped.bounds(), Some(Rect::new((0, 0), (1, 0))));

    clipped.set_state((9, 9), MarkedDead);
    assert_eq!(clipped.to_rle().unwrap_err().cell(), Some((9, 9)));
}

#[test]
fn the_limits_bind_the_envelope_too() {
    let kind = |limits, cells: &str| {
        let text = format!("x = 1, y = 1, rule = LifeHistory\n{cells}!");
        let read = ReadOptions::new()
            .with_limits(limits)
            .parse::<History>(&text);
        read.unwrap_err().kind()
    };
    let (limits, few) = (Limits::default(), Limits::default().with_live_cells(3));
    assert_eq!(
        kind(limits, "9000000000000000000B"),
        ErrorKind::LimitExceeded
    );
    assert_eq!(
        kind(limits.with_memory(ByteSize::mib(1)), "9000000D"),
        ErrorKind::OutOfMemory
    );
    assert_eq!(
        kind(limits, "9223372036854775807.2B"),
        ErrorKind::OutsidePlane
    );
    let written = WriteOptions::new()
        .with_limits(few)
        .to_text(&history(EVERY_STATE));
    assert_eq!(written.unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn other_formats_hold_the_live_cells_and_warn_of_the_rest() {
    let (marked, mut text) = (history(EVERY_STATE), Vec::new());
    let macrocell = as_format(Format::Macrocell);
    let warnings = macrocell.write(&marked, &mut text).unwrap();
    assert_eq!(kinds(&warnings), [WarningKind::MarksLost]);
    assert_eq!(crate::board(text), Board::from([(1, 0), (4, 0), (8, 0)]));

    let strict = macrocell.with_strict(true);
    assert!(strict.to_text(&marked).is_err() && strict.to_text(&history("3o!")).is_ok());
}

proptest! {
    #![proptest_config(common::config(100))]

    #[test]
    fn any_states_anywhere_come_back(
        cells in prop::collection::btree_map((-40..=40_i64, -3..=3_i64), 0..6_usize, 0..400),
        (x, y) in common::positions(40),
    ) {
        let states = [Empty, Alive, Envelope, MarkedAlive, MarkedDead, Start];
        let mut original = History::from(Board::new());
        for (&(dx, dy), &state) in &cells {
            original.set_state((x + dx, y + dy), states[state]);
        }
        let read = history(&original.to_rle().unwrap());
        for (&(dx, dy), &state) in &cells {
            prop_assert_eq!(read.state((x + dx, y + dy)), states[state]);
        }
        prop_assert_eq!((read.envelope(), read.marks()), (original.envelope(), original.marks()));
    }
}
