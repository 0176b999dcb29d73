//! `sparse-life reverse`.

use serde_json::json;
use sparse_life::{Board, patterns};

use crate::{file_names, json, outputs, sparse_life};

#[test]
fn a_saved_predecessor_runs_forward_to_the_input_in_place() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.rle", "a.mc.gz", "a.lif"] {
        let path = folder.path().join(name);
        let report = json(sparse_life("reverse glider -g 2 -o").arg(&path));
        assert_eq!(report["outcome"], "found");
        let saved = Board::load(&path).unwrap();
        assert_eq!(report["population"], saved.population());
        assert_eq!(saved.advanced(2).unwrap(), patterns::get("glider").unwrap());
    }
}

#[test]
fn an_array_inside_walls_comes_back_in_its_shape() {
    let mut reverse = sparse_life("reverse - --bounded --format json -o -");
    let (parent, _) = outputs(reverse.write_stdin("[[0,0,0,0],[1,1,1,0],[0,0,0,0]]"), 0);
    let mut run = sparse_life("run - -g 1 --bounded --format json -o -");
    let (child, _) = outputs(run.write_stdin(parent), 0);
    assert_eq!(child.trim(), "[[0,0,0,0],[1,1,1,0],[0,0,0,0]]");
}

#[test]
fn every_other_outcome_succeeds_and_writes_no_file() {
    let folder = tempfile::tempdir().unwrap();
    for (words, outcome) in [
        ("blinker --margin 0", "none within margin"),
        ("blinker --rule B/S", "orphan"),
        ("pulsar -g 6 --margin 1 --timeout 0.05", "unknown"),
    ] {
        let mut command = sparse_life(&format!("reverse {words} -o a.rle"));
        let (text, notes) = outputs(command.current_dir(&folder), 0);
        assert!(text.contains(outcome) && notes.contains("a.rle was not written"));
        let report = json(&mut command);
        assert_eq!(
            (&report["outcome"], &report["rle"]),
            (&json!(outcome), &json!(null))
        );
    }
    assert!(file_names(folder.path()).is_empty());
}

#[test]
fn the_dead_cells_of_the_input_count_towards_an_orphan() {
    // Under this rule a live cell gives birth to all its neighbours, so none can be alone.
    let outcome = |rows: &str| {
        let mut command = sparse_life("reverse - --rule B12345678/S012345678");
        json(command.write_stdin(rows))["outcome"].clone()
    };
    assert_eq!(outcome("[[1]]"), "none within margin");
    assert_eq!(outcome("[[0,1,0]]"), "orphan");
}

#[test]
fn an_outcome_on_a_grid_claims_no_more_and_no_less_than_was_proven() {
    for (words, cell, claim) in [
        (
            "--margin 100",
            "x=1,y=1,rule=B3/S23:T3,3\no!",
            "no pattern on this grid",
        ),
        (
            "--margin 0",
            "x=1,y=1,rule=B3/S23:T9,9\no!",
            "a larger --margin",
        ),
        ("--bounded", "x=2,y=2\no!", "in its place on this grid"),
    ] {
        let (text, _) = outputs(
            sparse_life(&format!("reverse - {words}")).write_stdin(cell),
            0,
        );
        assert!(text.contains(claim), "{text}");
    }
}

#[test]
fn wrong_usage_and_a_problem_too_large_are_told_apart() {
    for words in ["-g -1", "--margin x", "--timeout -1", "--json -o -"] {
        outputs(&mut sparse_life(&format!("reverse block {words}")), 2);
    }
    let (_, error) = outputs(&mut sparse_life("reverse block -g 1000000"), 1);
    assert!(error.contains("needs about"), "{error}");
}
