//! Real memory against the cap, and a machine that has no threads to give.

use std::fs;

use sparse_life::{Rect, Soup};
use tempfile::tempdir;

use crate::process::Process;
use crate::{outputs, sparse_life};

const FAULTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engines/faults");

/// The exit status of `words`, which must keep to a cap of that many MiB.
#[track_caller]
fn status_under(cap: u64, words: &str) -> Option<i32> {
    let (status, peak) = status_and_peak(cap, words);
    assert!(peak <= cap + cap / 4 + 16, "{words}: {peak} MiB");
    status
}

/// The peak is 0 for a command that ends before it is first looked at.
fn status_and_peak(cap: u64, words: &str) -> (Option<i32>, u64) {
    let folder = tempdir().unwrap();
    if words.contains("soup.rle") {
        let soup = Soup::new(Rect::new((0, 0), (1499, 1499))).unwrap();
        soup.generate(1)
            .save(folder.path().join("soup.rle"))
            .unwrap();
    }
    // The limit only spares the machine if the cap fails.
    let mut command = Process::start_after(
        "ulimit -d 2000000",
        folder.path(),
        &format!("{words} --memory {cap}M --threads 2 > results"),
    );
    command.status_and_peak()
}

#[test]
fn a_peak_above_the_caps_of_these_tests_is_seen() {
    // A set of a million cells takes 34 MiB, and the tallies of their neighbours more than that.
    let (status, peak) = status_and_peak(1024, "run soup.rle -g 2 --engine sparse");
    assert!(status == Some(0) && peak > 64, "{status:?}, {peak} MiB");
}

#[test]
fn running_and_saving_keep_to_the_cap() {
    for words in [
        "run gosper-glider-gun -g 1e7 -o out.rle",
        "run soup.rle -g 10 -o out.mc",
        "run soup.rle -g 32 --engine hashlife -o out.rle",
    ] {
        assert_eq!(status_under(16, words), Some(0), "{words}");
    }
    let words = "run gosper-glider-gun -g 1e7 --engine tiles -o out.rle";
    assert!(matches!(status_under(16, words), Some(0 | 1)));
    assert_eq!(
        status_under(16, "run soup.rle -g 1 --engine sparse"),
        Some(1)
    );
}

#[test]
fn drawing_keeps_to_the_cap() {
    for (words, status) in [
        ("gosper-glider-gun --size 6000x6000 -o out.png", 0),
        (
            "gosper-glider-gun --size 6000x6000 --zoom 1/16 -o out.svg",
            0,
        ),
        ("soup.rle --zoom 1 -o out.svg", 0),
        ("gosper-glider-gun --size 6000x6000 -o out.gif", 1),
        ("gosper-glider-gun --size 6000x6000 --plot -o out.png", 1),
    ] {
        assert_eq!(
            status_under(8, &format!("render {words}")),
            Some(status),
            "{words}"
        );
    }
}

#[test]
fn huge_patterns_at_the_edge_of_the_plane_get_a_result_or_a_refusal() {
    for name in ["edge-column.mc", "full64.mc"] {
        let status = status_under(64, &format!("run {FAULTS}/{name} -g 1"));
        assert!(matches!(status, Some(0 | 1)), "{name}: {status:?}");
    }
    let words = format!("run {FAULTS}/edge-glider.lif -g 2^40");
    assert_eq!(status_under(64, &words), Some(0));
}

#[test]
fn without_threads_the_work_goes_on_in_one() {
    let folder = tempdir().unwrap();
    let soup = Soup::new(Rect::new((0, 0), (999, 999)))
        .unwrap()
        .generate(1);
    soup.save(folder.path().join("soup.rle")).unwrap();
    for words in [
        "run soup.rle -g 100 -o -",
        "census -n 50 --json",
        "analyze acorn --json",
        "render soup.rle -g 100 -o out.png",
    ] {
        let [with_threads, without] = ["2097152", "1152921504606846976"].map(|stack| {
            // No thread gets such a stack. A limit on processes would not bind root.
            let mut command = sparse_life(words);
            command.current_dir(&folder).env("RUST_MIN_STACK", stack);
            (
                outputs(&mut command, 0),
                fs::read(folder.path().join("out.png")).ok(),
            )
        });
        assert!(with_threads == without, "{words}");
    }
}
