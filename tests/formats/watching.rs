//! Stopping a reading or a writing, and keeping it under the memory cap.

use std::io::{self, Read};
use std::ops::ControlFlow::{self, Break, Continue};
use std::{fs, iter};

use sparse_life::ErrorKind::{Cancelled, OutOfMemory};
use sparse_life::format::{Format, ReadOptions, WarningKind, WriteOptions};
use sparse_life::{Board, ByteSize, Limits, Progress, Simulation};
use tempfile::tempdir;

use crate::{ARRAY_FORMATS, WRITTEN_FORMATS, as_format, board, common, kinds};

/// A watcher that breaks at its call number `last`, counted from 0.
fn stop_at(last: usize) -> impl FnMut(Progress) -> ControlFlow<()> {
    let mut calls = 0..;
    move |_| {
        if calls.next() < Some(last) {
            Continue(())
        } else {
            Break(())
        }
    }
}

fn capped(mebibytes: u64) -> Limits {
    Limits::default().with_memory(ByteSize::mib(mebibytes))
}

/// `start`, and then `part` for ever.
fn endless(start: &'static str, part: &'static str) -> impl Read {
    struct Bytes<I>(I);
    impl<I: Iterator<Item = u8>> Read for Bytes<I> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            Ok(iter::zip(buffer, &mut self.0)
                .map(|(place, byte)| *place = byte)
                .count())
        }
    }
    Bytes(start.bytes().chain(part.bytes().cycle()))
}

#[test]
fn an_endless_input_can_be_stopped() {
    for (start, part) in [
        ("x = 1, y = 1\n", "b"),
        ("x = 1, y = 1\n", "#C comment\n"),
        ("", "0,0,0\n"),
        ("[", "[0,0,0],"),
        ("P4 99999999 99999999\n", "\0"),
        ("[M2]\n", "*$\n"),
    ] {
        let outcome = ReadOptions::new().read_with::<Board>(endless(start, part), stop_at(40));
        assert_eq!(outcome.unwrap_err().kind(), Cancelled, "{part}");
    }
}

#[test]
fn building_the_cells_can_be_stopped_after_the_last_byte() {
    let (text, watch) = ("50000000o!", stop_at(20));
    let outcome = ReadOptions::new().read_with::<Simulation>(text.as_bytes(), watch);
    assert_eq!(outcome.unwrap_err().kind(), Cancelled);
}

#[test]
fn a_load_counts_the_bytes_of_its_file_and_stops_at_any_poll() {
    let folder = tempdir().unwrap();
    let path = folder.path().join(if cfg!(feature = "gzip") {
        "a.rle.gz"
    } else {
        "a.rle"
    });
    common::soup(100).save(&path).unwrap();
    let mut seen = Vec::new();
    let watch = |progress: Progress| {
        seen.push((progress.done(), progress.total()));
        Continue(())
    };
    ReadOptions::new().load_with::<Board>(&path, watch).unwrap();
    let size = fs::metadata(&path).unwrap().len();
    assert!(
        seen.is_sorted() && seen.last() == Some(&(size, size)),
        "{seen:?}"
    );
    for last in 0..seen.len() {
        let error = ReadOptions::new()
            .load_with::<Board>(&path, stop_at(last))
            .unwrap_err();
        assert_eq!((error.kind(), error.path()), (Cancelled, Some(&*path)));
    }
}

#[test]
fn a_stopped_save_leaves_the_old_file_and_no_other() {
    let (folder, soup) = (tempdir().unwrap(), common::soup(500));
    let path = folder.path().join("old");
    fs::write(&path, "old").unwrap();
    for format in WRITTEN_FORMATS.into_iter().chain(ARRAY_FORMATS) {
        let watch = |progress: Progress| {
            if progress.done() > 0 {
                Break(())
            } else {
                Continue(())
            }
        };
        let error = as_format(format)
            .save_with(&soup, &path, watch)
            .unwrap_err();
        assert_eq!(error.kind(), Cancelled);
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn the_cap_counts_packed_runs_long_lines_and_comments() {
    let options = ReadOptions::new().with_limits(capped(1));
    for (start, part) in [
        ("x = 1, y = 1\n", "o$"),
        ("x = 1, y = 1\n#C", " long"),
        ("0", ",0"),
        ("[M2]\n", "*$\n"),
    ] {
        let error = options
            .read::<Simulation>(endless(start, part))
            .unwrap_err();
        assert_eq!(error.kind(), OutOfMemory, "{part}");
        assert!(error.to_string().contains("1 MiB"), "{error}");
    }
    let text = "x = 1, y = 1\n".to_owned() + &"#C a comment\n".repeat(100_000) + "o!";
    assert_eq!(
        kinds(options.parse::<Board>(&text).unwrap().warnings()),
        [WarningKind::SkippedText]
    );
    assert_eq!(crate::read(text).metadata().comments().len(), 100_000);
}

#[test]
fn a_large_board_is_written_in_batches_as_its_simulation_is() {
    let soup = common::soup(1100);
    let options = WriteOptions::new().with_limits(capped(1));
    let text = options.to_text(&soup).unwrap();
    let simulation: Simulation = text.parse().unwrap();
    assert_eq!(simulation.population(), soup.population() as u128);
    assert!(soup.iter().all(|cell| simulation.contains(cell)));
    assert!(options.to_text(&simulation).unwrap() == text);
}

#[test]
fn macrocell_is_written_in_parts_if_its_tree_would_pass_the_cap() {
    let mix = |number: i64| {
        number
            .wrapping_mul(0x2545_f491_4f6c_dd1d)
            .rotate_left(29)
            .wrapping_mul(0x2545_f491_4f6c_dd1d)
    };
    let scattered = (0..24_000).map(|index| (mix(2 * index) >> 20, mix(2 * index + 1) >> 20));
    // The block is alone in its part, and far nearer to the origin than that is large.
    let scattered =
        scattered
            .filter(|&(x, y)| x > 0 || y > 0)
            .chain([(-3, -3), (-2, -3), (-3, -2), (-2, -2)]);
    let original: Board = scattered.collect();
    let whole = as_format(Format::Macrocell).to_text(&original).unwrap();
    let parted = as_format(Format::Macrocell)
        .with_limits(capped(1))
        .to_text(&original)
        .unwrap();
    assert!(parted.len() > whole.len());
    assert!(board(parted) == original);
}
