//! `sparse-life census`.

use serde_json::json;

use crate::{json, outputs, sparse_life};

#[test]
fn saved_ranges_merge_into_the_whole() {
    let folder = tempfile::tempdir().unwrap();
    let census = |words: &str| {
        let mut command = sparse_life(&format!("census {words}"));
        command.current_dir(&folder);
        command
    };
    outputs(&mut census("--size 8 -n 30 -o a"), 0);
    outputs(&mut census("--size 8 -n 30 --first-seed 30 -o b"), 0);
    outputs(&mut census("-n 1 --first-seed 60 -o c"), 0);

    let whole = json(&mut census("--size 8 -n 60 --threads 1"));
    assert_eq!(
        (&whole["soups"], &whole["seeds"]),
        (&json!(60), &json!([[0, 60]]))
    );
    assert_eq!(json(&mut census("--merge b a")), whole);
    assert_eq!(json(&mut census("--merge b -n 60")), whole);

    for (files, cause) in [
        ("a a", "seeds 0..30"),
        ("a c", "area"),
        ("a missing", "missing"),
    ] {
        let (_, error) = outputs(&mut census(&format!("--merge {files}")), 1);
        assert!(error.contains(cause), "{error}");
    }
    outputs(&mut census("--merge a --rule B36/S23"), 2);
}

#[test]
fn a_sample_seed_gives_its_soup_back() {
    let census = "census --rule B36/S23 --size 6x10 --symmetry D2_+ --density 0.4";
    let report = json(&mut sparse_life(&format!("{census} -n 20")));
    let samples = report["samples"].as_object().unwrap();
    assert!(samples.len() > 2);
    for (apgcode, seed) in samples {
        let (soup, _) = outputs(&mut sparse_life(&format!("{census} --show-soup {seed}")), 0);
        let analysis = json(sparse_life("analyze -").write_stdin(soup));
        assert!(analysis["census"].get(apgcode).is_some(), "{apgcode}");
    }
}

#[test]
fn unsettled_soups_are_listed() {
    let (summary, _) = outputs(&mut sparse_life("census -n 3 --first-seed 7 -g 2"), 0);
    assert!(summary.contains("unsettled  7, 8, 9"), "{summary}");
}

#[test]
fn senseless_settings_are_wrong_usage() {
    for flags in [
        "--size 0",
        "--density 2",
        "--size 4x5 --symmetry C4",
        "--symmetry C3",
        "--first-seed 2^64-1",
    ] {
        outputs(&mut sparse_life(&format!("census {flags}")), 2);
    }
}
