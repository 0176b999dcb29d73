//! `run --history`. Pictures, `play` and checkpoints are tested with their subcommands.

use crate::{json, outputs, sparse_life};

/// A blinker of a plain cell, a start cell and a marked one, below a dead marked cell.
pub const MARKED_BLINKER: &str = "x=3,y=2,rule=LifeHistory\n2.D$AEC!";

fn run(words: &str, status: i32) -> (String, String) {
    outputs(sparse_life(words).arg(MARKED_BLINKER), status)
}

#[test]
fn rle_is_written_in_gollys_states_whatever_the_engine() {
    for engine in ["auto", "sparse", "hashlife"] {
        let (rle, notes) = run(&format!("run --history -g 1 --engine {engine} -o -"), 0);
        let expected = "#CXRLE Pos=0,0 Gen=1\nx = 3, y = 3, rule = LifeHistory\n.AD$BED$.A!\n";
        assert_eq!((rle.as_str(), notes.as_str()), (expected, ""));
    }
    let (rle, _) = run("run --history --rule B36/S23:T8,8 -o -", 0);
    assert!(
        rle.contains("rule = B36/S23History:T8,8\n2.D$AEC!"),
        "{rle}"
    );
}

#[test]
fn marks_are_never_dropped_in_silence() {
    let (rle, notes) = run("run -o -", 0);
    assert!(
        rle.ends_with("\n3o!\n") && notes.contains("--history"),
        "{notes}"
    );
    let (_, notes) = run("run --history --format mc -o -", 0);
    assert!(notes.contains("only the live cells"), "{notes}");
}

#[test]
fn the_reports_count_the_envelope() {
    let words = "run blinker -g 2^60";
    assert_eq!(json(sparse_life(words).arg("--history"))["envelope"], 5);
    assert_eq!(json(&mut sparse_life(words)).get("envelope"), None);
    assert!(run("run --history -g 1", 0).0.contains("\nenvelope    5\n"));
    assert_eq!(
        run("run --history -g 1 --every 1", 0).0,
        "generation,population,min_x,min_y,max_x,max_y,envelope\n0,3,0,1,2,1,3\n1,3,1,0,1,2,5\n"
    );
}
