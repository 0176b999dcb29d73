//! `sparse-life analyze`.

use serde_json::json;

use crate::{json, outputs, sparse_life};

#[test]
fn json_has_only_the_keys_that_apply() {
    let report = |words: &str| json(&mut sparse_life(&format!("analyze patterns/{words}")));
    let glider = json!({
        "kind": "spaceship", "period": 4, "displacement": [1, 1], "speed": "c/4 diagonal",
        "apgcode": "xq4_153", "name": "glider", "census": {"xq4_153": 1},
        "min_population": 5, "max_population": 5, "heat": 4.0,
        "min_rule": "B3aijn/S2ae3jnr", "max_rule": "B2ikn34-r5-n678/S0234-k5678",
    });
    assert_eq!(report("glider.rle"), glider);
    assert_eq!(report("block.rle")["kind"], "still life");
    assert_eq!(
        report("diehard.rle"),
        json!({"kind": "dies", "lifespan": 130})
    );
    assert_eq!(report("diehard.rle -g 1e2"), json!({"kind": "unknown"}));
    assert_eq!(
        report("gosper-glider-gun.rle"),
        json!({"kind": "gun", "period": 30, "output": {"xq4_153": 1}})
    );
}

#[test]
fn objects_of_a_growing_pattern_are_its_sources_and_its_debris() {
    let words = "analyze tests/analysis/faults/wick-beside-block.rle --objects";
    let (summary, _) = outputs(&mut sparse_life(words), 0);
    let summary = summary.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        summary.contains("repeats from 0 bounds (0, 0) to"),
        "{summary}"
    );
    assert!(summary.ends_with("-60 -300 0 - block"), "{summary}");

    let (text, _) = outputs(
        &mut sparse_life("analyze gosper-glider-gun --objects --json"),
        0,
    );
    let report: serde_json::Value = serde_json::from_str(&text).unwrap();
    let gun = json!({
        "kind": "gun", "period": 30, "output": {"xq4_153": 1},
        "repeats_from": 0, "bounds": [0, 0, 35, 8],
    });
    assert_eq!(report["sources"], json!([gun]));
    assert!(report["proven_at"].is_u64());
}

#[test]
fn the_summary_names_what_is_left() {
    let (summary, _) = outputs(&mut sparse_life("analyze patterns/r-pentomino.rle"), 0);
    let words = summary.split_whitespace().collect::<Vec<_>>().join(" ");
    for fact in [
        "kind stabilizes",
        "lifespan 1,103",
        "8 block xs4_33",
        "6 glider xq4_153",
    ] {
        assert!(words.contains(fact), "{summary}");
    }
}

#[test]
fn an_unknown_says_which_limit_it_met() {
    for (flags, reason) in [
        ("-g 500", "within 500 generations"),
        ("--max-population 100", "outgrown"),
    ] {
        let mut command = sparse_life(&format!("analyze patterns/acorn.rle {flags}"));
        assert!(outputs(&mut command, 0).0.contains(reason));
    }
}

#[test]
fn an_apgcode_is_read_under_any_rule() {
    let report = json(sparse_life("analyze - --rule B36/S23").write_stdin("xp2_7\n"));
    assert_eq!(
        (&report["period"], &report["name"]),
        (&json!(2), &json!("blinker"))
    );
    let (_, error) = outputs(sparse_life("analyze -").write_stdin("xs5_33"), 1);
    assert!(error.contains("promises 5"), "{error}");
}

#[test]
fn many_files_are_reported_in_order_and_a_bad_one_stops_none() {
    let words = "analyze acorn no-such-file.rle block puffer-train -g 300 --json";
    let (lines, errors) = outputs(&mut sparse_life(words), 1);
    let file_and_kind = |line| {
        let report: serde_json::Value = serde_json::from_str(line).unwrap();
        json!([report["file"], report["kind"]])
    };
    assert_eq!(
        serde_json::Value::from_iter(lines.lines().map(file_and_kind)),
        json!([
            ["acorn", "unknown"],
            ["block", "still life"],
            ["puffer-train", "unknown"]
        ])
    );
    assert!(errors.contains("no-such-file.rle"), "{errors}");
}

#[test]
fn objects_and_figures_are_listed_on_request() {
    let report = json(sparse_life("analyze - --objects").write_stdin("3o!"));
    let blinker = &report["objects"][0];
    assert_eq!(blinker["cells"], json!([[0, 0], [1, 0], [2, 0]]));
    assert_eq!(
        (&blinker["position"], &blinker["period"]),
        (&json!([0, 0]), &json!(2))
    );
    assert_eq!(
        (&report["rotor"], &report["stator_cells"]),
        (&json!(4), &json!([[1, 0]]))
    );

    let report = json(sparse_life("analyze - --rule-range 1").write_stdin("2o$o!"));
    assert_eq!(report["min_rule"], "B3a/S2ae");
}

#[test]
fn copies_are_found_and_replaced_in_any_orientation_and_phase() {
    // A glider, one that is turned half round and a generation older, and a block.
    const SCENE: &str = "x = 0, y = 0\nbo8bo9b2o$2bo6b2o9b2o$3o6bobo!";
    let folder = tempfile::tempdir().unwrap();
    let command = |words: &str| {
        let mut command = sparse_life(words);
        command.current_dir(&folder).write_stdin(SCENE);
        command
    };
    let copies = json!([
        {"position": [0, 0], "phase": 0, "orientation": "identity"},
        {"position": [9, 0], "phase": 1, "orientation": "rotate-180"},
    ]);
    let found = json(&mut command("analyze - --find glider"));
    assert_eq!(found, json!({ "copies": copies }));
    let crowded = json(&mut command("analyze - --find glider --margin 8"));
    assert_eq!(crowded, json!({"copies": []}));

    std::fs::write(folder.path().join("nothing.rle"), "x = 0, y = 0\n!").unwrap();
    let replace = "analyze - --find glider --replace nothing.rle -o left.rle";
    assert_eq!(json(&mut command(replace))["replaced"], 2);
    assert_eq!(json(&mut command("analyze left.rle"))["name"], "block");

    let (_, warning) = outputs(&mut command("analyze - --find glider -g 3"), 0);
    assert!(warning.contains("only its first phase"), "{warning}");
    std::fs::write(folder.path().join("large.mc"), crate::tiling(12)).unwrap();
    for words in ["large.mc --find block", "block --find large.mc"] {
        let (_, message) = outputs(command("analyze --memory 32M").args(words.split(' ')), 1);
        assert!(message.contains("do not fit in 32 MiB"), "{message}");
    }

    let several = "analyze glider block --find glider --replace block -o left.rle";
    let (_, message) = outputs(&mut command(several), 2);
    assert!(message.contains("only one FILE"), "{message}");
}
