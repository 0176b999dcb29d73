//! Writing, and replacing a file whole or not at all.

use std::fs;
use std::path::Path;

use sparse_life::format::{Format, WarningKind, WriteOptions};
use sparse_life::{Board, ErrorKind};
use tempfile::tempdir;

use crate::{WRITTEN_FORMATS, as_format, board, glider, kinds, read, under};

fn count_files(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}

#[test]
fn the_ending_picks_the_format_and_the_compression() {
    let folder = tempdir().unwrap();
    let suffixes: &[_] = if cfg!(feature = "gzip") {
        &["", ".gz"]
    } else {
        &[""]
    };
    for (ending, format) in ["RLE", "cells", "lif", "mc"]
        .into_iter()
        .zip(WRITTEN_FORMATS)
    {
        for suffix in suffixes {
            let path = folder.path().join(format!("v1.2.{ending}{suffix}"));
            glider().save(&path).unwrap();
            let bytes = fs::read(path).unwrap();
            assert_eq!(bytes.starts_with(&[0x1f, 0x8b]), !suffix.is_empty());
            let loaded = read(bytes);
            assert_eq!((loaded.format(), loaded.pattern()), (format, &glider()));
        }
    }
    assert_eq!(count_files(folder.path()), 4 * suffixes.len());
}

#[test]
fn an_unknown_ending_needs_a_chosen_format() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("glider.txt");
    let error = glider().save(&path).unwrap_err();
    assert_eq!(
        (error.kind(), error.path()),
        (ErrorKind::Unsupported, Some(&*path))
    );
    as_format(Format::Plaintext).save(&glider(), &path).unwrap();
    assert_eq!(fs::read_to_string(path).unwrap(), ".O.\n..O\nOOO\n");
}

#[test]
fn an_empty_board_opens_again() {
    for format in WRITTEN_FORMATS {
        assert_eq!(
            board(as_format(format).to_text(&Board::new()).unwrap()),
            Board::new()
        );
    }
}

#[test]
fn what_a_format_cannot_hold_is_a_warning() {
    use WarningKind::{PositionLost, RuleLost};
    let moved = under("B36/S23", [(5, 5)]);
    let losses: [&[_]; 4] = [&[], &[RuleLost, PositionLost], &[RuleLost], &[]];
    for (format, expected) in WRITTEN_FORMATS.into_iter().zip(losses) {
        assert_eq!(
            kinds(&as_format(format).write(&moved, Vec::new()).unwrap()),
            expected
        );
        assert_eq!(as_format(format).write(&glider(), Vec::new()).unwrap(), []);
    }
}

#[test]
fn a_file_that_would_not_open_again_is_not_written() {
    for format in WRITTEN_FORMATS {
        let error = as_format(format)
            .to_text(&under("B3/S23:T4,4", [(0, 0), (2, 0)]))
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutsideGrid);
        assert!(error.to_string().contains("(2, 0)"), "{error}");
    }
}

#[test]
fn a_failure_while_writing_leaves_the_old_file_and_no_other() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("old.rle");
    fs::write(&path, "old").unwrap();
    let no_room = sparse_life::Limits::default().with_decompressed(sparse_life::ByteSize::bytes(1));
    for options in [
        as_format(Format::Life105),
        WriteOptions::new().with_gzip(true).with_limits(no_room),
    ] {
        options.save(&glider(), &path).unwrap_err();
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(count_files(folder.path()), 1);
    }
}

#[test]
fn a_full_output_is_an_error() {
    for format in WRITTEN_FORMATS {
        let error = as_format(format)
            .write(&glider(), &mut [0; 4][..])
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Io);
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
    use std::process::Command;

    use super::*;

    #[test]
    fn permissions_stay() {
        let folder = tempdir().unwrap();
        let path = folder.path().join("private.rle");
        fs::write(&path, "old").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        glider().save(&path).unwrap();
        assert_eq!(
            fs::metadata(&path).unwrap().permissions().mode() & 0o777,
            0o640
        );
    }

    #[test]
    fn a_link_stays_and_its_target_is_created_or_replaced() {
        let folder = tempdir().unwrap();
        let link = folder.path().join("link.rle");
        symlink("target.rle", &link).unwrap();
        for board in [Board::new(), glider()] {
            board.save(&link).unwrap();
            assert!(link.is_symlink());
            assert_eq!(
                Board::load(folder.path().join("target.rle")).unwrap(),
                board
            );
        }
    }

    #[test]
    fn a_pipe_is_written_to_and_not_replaced() {
        let folder = tempdir().unwrap();
        let pipe = folder.path().join("pipe.rle");
        assert!(
            Command::new("mkfifo")
                .arg(&pipe)
                .status()
                .unwrap()
                .success()
        );
        let reader = std::thread::spawn({
            let pipe = pipe.clone();
            || Board::load(pipe)
        });
        glider().save(&pipe).unwrap();
        assert!(fs::metadata(&pipe).unwrap().file_type().is_fifo());
        assert_eq!(reader.join().unwrap().unwrap(), glider());
    }
}
