//! Inputs and outputs that would cost too much.

use std::io;

use sparse_life::ErrorKind::LimitExceeded;
use sparse_life::format::{Format, ReadOptions, WarningKind};
use sparse_life::{Board, Limits, Simulation};

use crate::{as_format, glider, kinds, read, refusal};

fn live_cells(most: u64) -> Limits {
    Limits::default().with_live_cells(most)
}

#[test]
fn live_cells_are_limited_in_every_cell_by_cell_format_and_destination() {
    for text in [
        "o$2o$2o!",
        "O\nOO\nOO",
        "#Life 1.05\n*\n**\n**",
        "0 0\n0 1\n1 1\n0 2\n1 2",
        "xq4_153",
    ] {
        for (most, expected) in [(5, None), (4, Some(LimitExceeded))] {
            let options = ReadOptions::new().with_limits(live_cells(most));
            assert_eq!(
                options.parse::<Board>(text).err().map(|error| error.kind()),
                expected
            );
            assert_eq!(
                options
                    .parse::<Simulation>(text)
                    .err()
                    .map(|error| error.kind()),
                expected
            );
        }
    }
}

/// Building the first run of any of these would take gigabytes.
#[test]
fn nothing_is_built_before_the_whole_input_is_checked() {
    assert_eq!(refusal("99999999o$99999999o!").kind(), LimitExceeded);
    assert_eq!(refusal("99999999o$?").column(), Some(11));
    assert!(
        refusal("#r B3/S23:T9,9\n99999999o!")
            .to_string()
            .contains("outside the rule's grid")
    );
}

#[test]
fn endless_binary_input_is_refused() {
    assert!(ReadOptions::new().read::<Board>(io::repeat(0)).is_err());
}

#[test]
fn an_endless_line_of_cells_is_refused() {
    let options = ReadOptions::new().with_limits(live_cells(3_000_000));
    let error = options
        .read::<Board>(io::Read::chain(&b"b"[..], io::repeat(b'o')))
        .unwrap_err();
    assert_eq!((error.kind(), error.line()), (LimitExceeded, Some(1)));
}

#[test]
fn a_simulation_keeps_the_limits_that_it_was_read_under() {
    for text in ["3o!", "[M2]\n***$"] {
        let loaded = ReadOptions::new()
            .with_limits(live_cells(7))
            .parse::<Simulation>(text);
        assert_eq!(loaded.unwrap().pattern().limits(), live_cells(7));
    }
}

#[test]
fn a_flood_of_comments_is_cut_off_with_a_warning() {
    let loaded = read("#\n".repeat(800_000) + "bo$2bo$3o!");
    assert_eq!(kinds(loaded.warnings()), [WarningKind::SkippedText]);
    assert!(loaded.metadata().comments().len() < 800_000);
    assert_eq!(loaded.into_pattern(), glider());
}

#[test]
fn too_many_cells_to_list_are_refused_before_a_byte_is_written() {
    for format in [Format::Rle, Format::Plaintext, Format::Life106] {
        let mut out = Vec::new();
        let error = as_format(format)
            .with_limits(live_cells(4))
            .write(&glider(), &mut out)
            .unwrap_err();
        assert_eq!((error.kind(), out.len()), (LimitExceeded, 0));
        assert!(error.to_string().contains(".mc"), "{error}");
    }
}

#[test]
fn two_far_cells_are_too_large_a_picture() {
    for far in [
        (1 << 40, 0),
        (0, 1 << 40),
        (20_000, 20_000),
        (i64::MAX, i64::MAX),
    ] {
        let error = as_format(Format::Plaintext)
            .to_text(&Board::from([(0, 0), far]))
            .unwrap_err();
        assert_eq!(error.kind(), LimitExceeded);
    }
}

#[cfg(feature = "gzip")]
mod gzip {
    use sparse_life::{ByteSize, ErrorKind};

    use super::*;

    fn packed(limits: Limits) -> sparse_life::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let options = as_format(Format::Plaintext)
            .with_gzip(true)
            .with_limits(limits);
        options.write(&glider(), &mut bytes).map(|_| bytes)
    }

    #[test]
    fn the_limit_binds_exactly_and_in_both_directions() {
        let bytes = packed(Limits::default()).unwrap();
        for (most, expected) in [(12, None), (11, Some(LimitExceeded))] {
            let limits = Limits::default().with_decompressed(ByteSize::bytes(most));
            let loaded = ReadOptions::new()
                .with_limits(limits)
                .read::<Board>(&bytes[..]);
            assert_eq!(loaded.err().map(|error| error.kind()), expected);
            assert_eq!(packed(limits).err().map(|error| error.kind()), expected);
        }
    }

    #[test]
    fn joined_members_are_all_read() {
        assert_eq!(
            read(packed(Limits::default()).unwrap().repeat(3))
                .pattern()
                .population(),
            15
        );
    }

    #[test]
    fn any_cut_and_a_wrong_checksum_are_refused() {
        let mut bytes = packed(Limits::default()).unwrap();
        for length in 2..bytes.len() {
            assert_eq!(refusal(&bytes[..length]).kind(), ErrorKind::Parse);
        }
        let checksum = bytes.len() - 8;
        bytes[checksum] ^= 1;
        assert!(refusal(bytes).to_string().contains("damaged"));
    }
}

#[cfg(not(feature = "gzip"))]
#[test]
fn gzip_without_its_feature_is_refused_by_name() {
    assert!(
        refusal([0x1f, 0x8b, 8, 0])
            .to_string()
            .contains("`gzip` feature")
    );
}
