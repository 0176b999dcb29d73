//! The pattern files that a released version saved open whole.

use std::path::Path;

use serde_json::{Value, json};
use sparse_life::format::{Loaded, ReadOptions};
use sparse_life::{Board, Simulation, patterns};

use crate::{board, glider};

fn open(name: &str) -> Loaded<Simulation> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/released/d004b6a");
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
    let contents: Value =
        serde_json::from_str(include_str!("released/d004b6a/contents.json")).unwrap();
    let files = contents.as_object().unwrap();
    assert_eq!(files.len(), 9);
    for (name, expected) in files.iter().filter(|(name, _)| is_readable(name)) {
        let pattern = open(name).into_pattern();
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
    for (name, expected) in [
        ("acorn.rle", acorn.clone()),
        ("acorn.rle.gz", acorn.clone()),
        ("acorn.mc", acorn.clone()),
        ("acorn.lif", acorn.clone()),
        ("acorn.cells", acorn.translated((48, 20)).unwrap()),
        (
            "glider-far.rle",
            glider().translated((1 << 61, 1 << 61)).unwrap(),
        ),
        ("hex.mc", stepped(board("bo$3bo$2o2b3o!"), "B2/S34H", 3)),
        (
            "torus.rle",
            stepped(board("#P -1 -1\nb2o$2o$bo!"), "B3/S2-i34q:T40,30", 77),
        ),
    ] {
        if is_readable(name) {
            assert_eq!(open(name).pattern().to_board().unwrap(), expected, "{name}");
        }
    }
    if is_readable("gun-far.mc.gz") {
        let mut gun = Simulation::from(patterns::get("gosper-glider-gun").unwrap());
        gun.advance(1 << 40).unwrap();
        assert!(open("gun-far.mc.gz").into_pattern() == gun);
    }
}

#[test]
fn names_authors_and_comments_are_kept() {
    for name in ["acorn.rle", "acorn.mc", "acorn.cells"] {
        let (_, metadata) = open(name).into_parts();
        let labels = (metadata.name(), metadata.author());
        assert_eq!(labels, (Some("Acorn"), Some("Charles Corderman")));
        assert!(metadata.comments()[0].starts_with("Seven cells"), "{name}");
    }
}
