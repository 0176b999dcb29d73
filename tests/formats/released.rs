//! The pattern files that the released versions saved open whole.

use std::path::Path;

use serde_json::{Value, json};
use sparse_life::format::{Loaded, ReadOptions};
use sparse_life::{Board, Simulation, patterns};

use crate::{board, glider};

/// Opens a file such as `d004b6a/acorn.rle`.
fn open(name: &str) -> Loaded<Simulation> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/released");
    ReadOptions::new()
        .with_strict(true)
        .load(folder.join(name))
        .unwrap()
}

fn is_readable(name: &str) -> bool {
    cfg!(feature = "gzip") || !name.ends_with(".gz")
}

fn stepped(mut board: Board, rule: &str, generations: u64) -> Board {
    board.set_rule(rule.parse().unwrap()).unwrap();
    (0..generations).for_each(|_| board.step().unwrap());
    board
}

#[test]
fn each_file_holds_what_was_recorded_of_it() {
    for (contents, commit, count) in [
        (include_str!("released/d004b6a/contents.json"), "d004b6a", 9),
        (
            include_str!("released/5b55262/contents.json"),
            "5b55262",
            10,
        ),
    ] {
        check_contents(commit, contents, count);
    }
}

fn check_contents(commit: &str, contents: &str, count: usize) {
    let contents: Value = serde_json::from_str(contents).unwrap();
    let files = contents.as_object().unwrap();
    assert_eq!(files.len(), count);
    for (name, expected) in files.iter().filter(|(name, _)| is_readable(name)) {
        let name = format!("{commit}/{name}");
        let pattern = open(&name).into_pattern();
        let bounds = pattern.bounds().unwrap();
        let ((left, top), (right, bottom)) = (bounds.min(), bounds.max());
        let found = json!({
            "generation": pattern.generation(),
            "population": pattern.population() as u64,
            "rule": pattern.rule().to_string(),
            "bounds": [left, top, right, bottom],
        });
        assert_eq!(&found, expected, "{name}");
    }
}

#[test]
fn the_cells_are_those_of_a_fresh_run() {
    let acorn = stepped(board("bo$3bo$2o2b3o!"), "B3/S23", 301);
    // Arrays and pictures do not record a position.
    let acorn_array = acorn.translated((48, 20)).unwrap();
    let r_pentomino = || board("#P -1 -1\nb2o$2o$bo!");
    for (name, expected) in [
        ("d004b6a/acorn.rle", acorn.clone()),
        ("d004b6a/acorn.rle.gz", acorn.clone()),
        ("d004b6a/acorn.mc", acorn.clone()),
        ("d004b6a/acorn.lif", acorn.clone()),
        ("d004b6a/acorn.cells", acorn_array.clone()),
        (
            "d004b6a/glider-far.rle",
            glider().translated((1 << 61, 1 << 61)).unwrap(),
        ),
        (
            "d004b6a/hex.mc",
            stepped(board("bo$3bo$2o2b3o!"), "B2/S34H", 3),
        ),
        (
            "d004b6a/torus.rle",
            stepped(r_pentomino(), "B3/S2-i34q:T40,30", 77),
        ),
        ("5b55262/acorn.rle", acorn.clone()),
        ("5b55262/acorn.mc", acorn.clone()),
        ("5b55262/acorn.csv", acorn_array.clone()),
        ("5b55262/acorn.json", acorn_array.clone()),
        ("5b55262/acorn.pbm", acorn_array.clone()),
        (
            "5b55262/klein.rle",
            stepped(r_pentomino(), "B3/S23:K30*+1,20", 90),
        ),
        (
            "5b55262/sphere.mc",
            stepped(r_pentomino(), "B3/S23:S24", 90),
        ),
        (
            "5b55262/shifted.rle",
            stepped(board("#P -3 -1\nbo$3bo$2o2b3o!"), "B36/S23:T30+5,20", 9),
        ),
        ("5b55262/two-wide.csv", board("2o$2o!")),
        ("5b55262/wide.cells", board("3o$30000b3o!")),
    ] {
        if is_readable(name) {
            assert_eq!(open(name).pattern().to_board().unwrap(), expected, "{name}");
        }
    }
    if is_readable("d004b6a/gun-far.mc.gz") {
        let mut gun = Simulation::from(patterns::get("gosper-glider-gun").unwrap());
        gun.advance(1 << 40).unwrap();
        assert!(open("d004b6a/gun-far.mc.gz").into_pattern() == gun);
    }
}

#[test]
fn names_authors_and_comments_are_kept() {
    for name in [
        "d004b6a/acorn.rle",
        "d004b6a/acorn.mc",
        "d004b6a/acorn.cells",
        "5b55262/acorn.rle",
        "5b55262/acorn.mc",
    ] {
        let (_, metadata) = open(name).into_parts();
        let labels = (metadata.name(), metadata.author());
        assert_eq!(labels, (Some("Acorn"), Some("Charles Corderman")));
        assert!(metadata.comments()[0].starts_with("Seven cells"), "{name}");
    }
}
