//! Reading and writing pattern files.

#[path = "../common/mod.rs"]
mod common;

mod arrays;
mod doubts;
mod forms;
mod grids;
mod headerless;
mod history;
mod limits;
mod macrocell;
mod older;
mod options;
mod pictures;
mod printed;
mod properties;
mod released;
mod rle;
mod saving;
mod statements;
mod text;
mod watching;

use sparse_life::format::{Format, Loaded, ReadOptions, Warning, WarningKind, WriteOptions};
use sparse_life::{Board, Cell, Error, ErrorKind};

const WRITTEN_FORMATS: [Format; 4] = [
    Format::Rle,
    Format::Plaintext,
    Format::Life106,
    Format::Macrocell,
];

const ARRAY_FORMATS: [Format; 4] = [Format::Plaintext, Format::Json, Format::Csv, Format::Pbm];

fn glider() -> Board {
    Board::from([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
}

fn under(rule: &str, cells: impl IntoIterator<Item = Cell>) -> Board {
    let mut board = Board::with_rule(rule.parse().unwrap());
    board.extend(cells);
    board
}

#[track_caller]
fn read(input: impl AsRef<[u8]>) -> Loaded<Board> {
    let input = input.as_ref();
    let loaded = ReadOptions::new().read(input);
    loaded.unwrap_or_else(|error| panic!("{error} in {}", input.escape_ascii()))
}

#[track_caller]
fn board(input: impl AsRef<[u8]>) -> Board {
    read(input).into_pattern()
}

#[track_caller]
fn refusal(input: impl AsRef<[u8]>) -> Error {
    ReadOptions::new()
        .read::<Board>(input.as_ref())
        .unwrap_err()
}

#[track_caller]
fn assert_refused(input: &str, kind: ErrorKind, (line, column): (u64, u64), cause: &str) {
    let error = refusal(input);
    let found = (error.kind(), error.line(), error.column());
    assert_eq!(
        found,
        (kind, Some(line), Some(column)),
        "{error} in {input:?}"
    );
    assert!(error.to_string().contains(cause), "{error}");
}

/// Checks the cells, and that the warnings are of just these kinds.
#[track_caller]
fn assert_read(input: &str, expected: &Board, warnings: &[WarningKind]) {
    let loaded = read(input);
    let found = (loaded.pattern(), &*kinds(loaded.warnings()));
    assert_eq!(
        found,
        (expected, warnings),
        "{input:?}: {:?}",
        loaded.warnings()
    );
}

fn kinds(warnings: &[Warning]) -> Vec<WarningKind> {
    warnings.iter().map(Warning::kind).collect()
}

fn as_format(format: Format) -> WriteOptions {
    WriteOptions::new().with_format(format)
}
