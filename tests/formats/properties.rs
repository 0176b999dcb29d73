//! Round trips, and readers that never panic.

use std::fs;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use sparse_life::format::{Format, Metadata, ReadOptions};
use sparse_life::{Board, Limits, Simulation};

use crate::common::{cells, config, positions, rules};
use crate::forms::forms;
use crate::{WRITTEN_FORMATS, as_format, board, glider, read};

/// Up to three clusters, anywhere on the plane and against its edges.
fn scattered() -> impl Strategy<Value = Board> {
    let cluster = (positions(9), cells(9, 150))
        .prop_map(|((left, top), cells)| cells.into_iter().map(move |(x, y)| (left + x, top + y)));
    prop::collection::vec(cluster, 0..=3)
        .prop_map(|clusters| clusters.into_iter().flatten().collect())
}

/// Text that is full of what the formats give a meaning to.
fn awkward_text() -> impl Strategy<Value = String> {
    let pieces: &[_] = &[
        "\n",
        "\r",
        "\r\n",
        " ",
        "\0",
        "\u{a0}",
        "é",
        "#",
        "!",
        "$",
        "3",
        "o",
        "b",
        "O",
        ".",
        "*",
        "p",
        "A",
        "-",
        ",",
        "x = 1, y = 1",
        "rule = ",
        "B2/S",
        "#Life 1.05",
        "#Life 1.06",
        "[M2]",
        "#P 1 1",
        "#CXRLE Pos=",
        "XRLE Gen=1",
        "#R ",
        "#G ",
        "Name:",
        "```",
        "[code]",
        "[/code]",
        "4 1 0 0 1",
        "xs4_",
        "9223372036854775807",
    ];
    prop::collection::vec(select(pieces), 0..12).prop_map(|pieces| pieces.concat())
}

fn damaged_forms() -> impl Strategy<Value = Vec<u8>> {
    let files: Vec<_> = forms()
        .iter()
        .map(|form| fs::read(&form.path).unwrap())
        .collect();
    let patch = prop_oneof![
        awkward_text().prop_map(String::into_bytes),
        prop::collection::vec(any::<u8>(), 0..3)
    ];
    (select(files), any::<Index>(), 0..4_usize, patch).prop_map(
        |(mut bytes, place, length, patch)| {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + length), patch);
            bytes
        },
    )
}

fn assert_destinations_agree(input: &[u8]) {
    let options = ReadOptions::new().with_limits(Limits::default().with_live_cells(10_000));
    let direct = options
        .read::<Board>(input)
        .map(|loaded| loaded.into_pattern());
    let simulated = options
        .read::<Simulation>(input)
        .and_then(|loaded| loaded.pattern().to_board());
    assert_eq!(
        direct.map_err(|error| error.kind()),
        simulated.map_err(|error| error.kind())
    );
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn positions_survive_anywhere_on_the_plane(original in scattered()) {
        for format in [Format::Rle, Format::Life106, Format::Macrocell] {
            let text = as_format(format).to_text(&original).unwrap();
            prop_assert_eq!(&board(&text), &original);
            let simulation: Simulation = text.parse().unwrap();
            prop_assert_eq!(as_format(format).to_text(&simulation).unwrap(), text);
        }
    }

    #[test]
    fn rule_and_generation_survive(rule in rules(), cells in cells(40, 200), generation: u64) {
        let mut original = rule.board(cells);
        original.set_generation(generation);
        for format in [Format::Rle, Format::Macrocell] {
            let loaded = read(as_format(format).to_text(&original).unwrap());
            prop_assert_eq!(loaded.warnings(), []);
            prop_assert_eq!((loaded.pattern(), loaded.pattern().generation()), (&original, generation));
        }
    }

    #[test]
    fn plaintext_keeps_the_shape(cells in cells(20, 100)) {
        let original = Board::from_iter(cells);
        let (left, top) = original.bounds().map_or((0, 0), |bounds| bounds.min());
        let text = as_format(Format::Plaintext).to_text(&original).unwrap();
        prop_assert_eq!(board(text), original.iter().map(|(x, y)| (x - left, y - top)).collect());
    }

    #[test]
    fn metadata_survives(words in prop::collection::vec("[!-~é]([ -~é]{0,20}[!-~])?", 2..5)) {
        let named = Metadata::new().with_name(&words[0]).with_author(&words[1]);
        let metadata = words[2..].iter().fold(named, Metadata::with_comment);
        for format in [Format::Rle, Format::Plaintext, Format::Macrocell] {
            let text = as_format(format).with_metadata(metadata.clone()).to_text(&glider()).unwrap();
            prop_assert_eq!(&read(text).into_parts().1, &metadata);
        }
    }

    #[test]
    fn metadata_never_turns_into_anything_else(name in awkward_text(), author in awkward_text(), comment in awkward_text()) {
        let metadata = Metadata::new().with_name(name).with_author(author).with_comment(comment);
        for format in WRITTEN_FORMATS {
            let loaded = read(as_format(format).with_metadata(metadata.clone()).to_text(&glider()).unwrap());
            prop_assert_eq!((loaded.pattern(), loaded.pattern().generation()), (&glider(), 0));
            prop_assert_eq!((loaded.format(), loaded.warnings()), (format, &[][..]));
        }
    }
}

proptest! {
    #![proptest_config(config(5000))]

    #[test]
    fn damaged_files_read_alike_into_both_destinations(bytes in damaged_forms()) {
        assert_destinations_agree(&bytes);
    }

    #[test]
    fn so_does_nonsense(text in awkward_text()) {
        assert_destinations_agree(text.as_bytes());
    }
}
