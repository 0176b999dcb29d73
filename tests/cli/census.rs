//! `sparse-life census`.

use serde_json::json;
use sparse_life::Board;
use sparse_life::analysis::{CatagolueSoup, Search};

use crate::{BINARY, json, outputs, sparse_life};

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
        "--symmetry D8_1 --size 8",
        "--symmetry D8_1 --density 0.3",
        "--seed-root k --symmetry D8",
        "--seed-root k --size 8",
        "--resume",
        "--part 0/3",
        "--part 4/3",
        "--part 3",
    ] {
        outputs(&mut sparse_life(&format!("census {flags}")), 2);
    }
}

#[test]
fn catagolues_symmetries_need_no_seed_root() {
    let report = json(&mut sparse_life("census --symmetry D8_1 -n 3"));
    let with_root = "census --symmetry D8_1 -n 3 --seed-root soup_";
    assert_eq!(report, json(&mut sparse_life(with_root)));
}

#[test]
fn a_seed_root_gives_catagolues_soups() {
    let census = "census --seed-root k_test --symmetry d8_1";
    let report = json(&mut sparse_life(&format!("{census} -n 5")));
    assert_eq!(
        [&report["seed_root"], &report["symmetry"], &report["size"]],
        [&json!("k_test"), &json!("D8_1"), &json!([31, 31])]
    );
    let (soup, _) = outputs(&mut sparse_life(&format!("{census} --show-soup 3")), 0);
    let expected = CatagolueSoup::new("k_test").unwrap().with_symmetry("D8_1");
    assert_eq!(
        soup.parse::<Board>().unwrap(),
        expected.unwrap().generate(3)
    );
    assert!(soup.contains("Soup k_test3"), "{soup}");

    let (summary, _) = outputs(&mut sparse_life("census -n 1 --seed-root a\u{1b}b"), 0);
    assert!(summary.contains("seed root") && !summary.contains('\u{1b}'));
}

#[test]
fn a_killed_search_resumes_to_the_result_of_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let (output, checkpoint) = (folder.path().join("a"), folder.path().join("a.checkpoint"));
    let census = |words: &str| {
        let mut command = sparse_life(&format!("census --resume {words} -o"));
        command.arg(&output);
        command
    };
    let mut endless = std::process::Command::new(BINARY);
    endless.args("census --size 6 --first-seed 5 -n 1e15 --checkpoint 0 -o".split(' '));
    let mut child = endless.arg(&output).spawn().unwrap();
    while !checkpoint.exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    child.kill().and(child.wait()).unwrap();
    let saved = std::fs::read_to_string(&checkpoint).unwrap();
    let end = saved.parse::<Search>().unwrap().seeds().last().unwrap().end;

    for (words, cause) in [
        ("--size 7 --first-seed 5 -n 1e15", "other settings"),
        ("--size 6 --first-seed 1e9 -n 10", "other seeds"),
    ] {
        let (_, error) = outputs(&mut census(words), 1);
        assert!(error.contains(cause), "{error}");
    }
    let words = format!("--size 6 --first-seed 5 -n {}", end + 50);
    let resumed = json(&mut census(&words));
    assert!(!checkpoint.exists());
    assert_eq!(
        resumed,
        json(&mut census(&format!("{words} --checkpoint 0.01")))
    );

    // A mark in the checkpoint shows that its soups are not run again.
    let marked = saved.replace("\nend", "\nobject ov_p999 1 SEED\nend");
    let seed = saved
        .parse::<Search>()
        .unwrap()
        .seeds()
        .next()
        .unwrap()
        .start;
    std::fs::write(&checkpoint, marked.replace("SEED", &seed.to_string())).unwrap();
    assert_eq!(json(&mut census(&words))["census"]["ov_p999"], 1);
}

#[test]
fn a_soup_that_passes_the_memory_cap_is_an_error() {
    let (_, error) = outputs(&mut sparse_life("census --rule B2/S -n 2 --memory 64K"), 1);
    assert!(error.contains("memory cap of 64"), "{error}");
}

#[test]
fn a_part_is_its_share_of_the_seeds() {
    for (flags, seeds) in [
        ("-n 10 --first-seed 5 --part 1/3", json!([[5, 8]])),
        ("-n 10 --first-seed 5 --part 3/3", json!([[11, 15]])),
        ("-n 1 --part 1/2", json!([])),
        (
            "-n 2^64-1 --part 2^63/2^63",
            json!([[u64::MAX - 2, u64::MAX]]),
        ),
    ] {
        assert_eq!(
            json(&mut sparse_life(&format!("census {flags}")))["seeds"],
            seeds
        );
    }
}
