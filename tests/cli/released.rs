//! The searches and checkpoints that a released version saved are still read.

use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::{TempDir, tempdir};

use crate::{json, outputs, sparse_life};

const FOLDER: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/formats/released/5b55262"
);

/// A temporary folder with copies of the released checkpoints and their input.
fn checkpoints() -> TempDir {
    let folder = tempdir().unwrap();
    for entry in fs::read_dir(Path::new(FOLDER).join("checkpoints")).unwrap() {
        let entry = entry.unwrap();
        fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    folder
}

#[test]
fn each_search_holds_what_was_recorded_of_it() {
    let recorded = fs::read_to_string(Path::new(FOLDER).join("censuses.json")).unwrap();
    let recorded: Value = serde_json::from_str(&recorded).unwrap();
    for name in ["hex.census", "life.census", "root.census"] {
        let report = json(sparse_life("census --merge").arg(Path::new(FOLDER).join(name)));
        for (key, expected) in recorded[name].as_object().unwrap() {
            assert_eq!(&report[key], expected, "{key} of {name}");
        }
    }
}

#[test]
fn a_run_resumes_from_its_checkpoint() {
    let folder = checkpoints();
    let run = |flags| {
        let mut command = sparse_life(&format!("run soup.rle -g 20000 {flags}"));
        outputs(command.current_dir(&folder), 0)
    };
    let (_, notes) = run("-o soup-out.rle --resume");
    assert_eq!(notes, "resuming at generation 264\n");
    let resumed = fs::read_to_string(folder.path().join("soup-out.rle")).unwrap();
    assert_eq!(resumed, run("-o -").0);
}

#[test]
fn a_search_resumes_from_its_checkpoint() {
    let folder = checkpoints();
    let census = |flags| {
        let mut command = sparse_life(&format!("census {flags}"));
        command.current_dir(&folder);
        command
    };
    // The checkpoint has seeds up to 575, so a shorter search that reads it must refuse it.
    let (_, notes) = outputs(&mut census("-n 500 -o search.census --resume"), 1);
    assert!(notes.contains("other seeds"), "{notes}");
    assert_eq!(
        json(&mut census("-n 600 -o search.census --resume")),
        json(&mut census("-n 600"))
    );
}
