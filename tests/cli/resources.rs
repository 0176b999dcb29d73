//! Real memory against the cap, and a machine that has no threads to give.

use std::fs;
use std::sync::LazyLock;

use sparse_life::format::WriteOptions;
use sparse_life::{Rect, Soup, patterns};
use tempfile::tempdir;

use crate::process::Process;
use crate::{outputs, sparse_life};

const FAULTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engines/faults");

fn gun() -> &'static [u8] {
    patterns::rle("gosper-glider-gun").unwrap().as_bytes()
}

/// RLE of about a million random cells.
fn soup() -> &'static [u8] {
    static RLE: LazyLock<String> = LazyLock::new(|| {
        let soup = Soup::new(Rect::new((0, 0), (1499, 1499))).unwrap();
        WriteOptions::new().to_text(&soup.generate(1)).unwrap()
    });
    RLE.as_bytes()
}

/// Checks that `words`, with `input` on standard input, end with `status` within `cap` MiB.
#[track_caller]
fn assert_within(cap: u64, input: &[u8], words: &str, status: i32) {
    let (found, peak) = status_and_peak(cap, input, words);
    assert_eq!(found, Some(status), "{words}");
    assert!(
        (1..=cap + cap / 4 + 16).contains(&peak),
        "{words}: {peak} MiB"
    );
}

fn status_and_peak(cap: u64, input: &[u8], words: &str) -> (Option<i32>, u64) {
    let folder = tempdir().unwrap();
    // The limit only spares the machine if the cap fails.
    let mut command = Process::start_after(
        "ulimit -d 2000000",
        folder.path(),
        &format!("{words} --memory {cap}M --threads 2 > results"),
    );
    command.status_and_peak(input)
}

#[test]
fn a_peak_above_the_caps_of_these_tests_is_seen() {
    // A set of a million cells takes 34 MiB, and the tallies of their neighbours more than that.
    let (status, peak) = status_and_peak(1024, soup(), "run - -g 2 --engine sparse");
    assert!(status == Some(0) && peak > 64, "{status:?}, {peak} MiB");
}

#[test]
fn running_and_saving_keep_to_the_cap() {
    assert_within(16, gun(), "run - -g 1e7 -o out.rle", 0);
    assert_within(16, gun(), "run - -g 1e7 --engine tiles -o out.rle", 0);
    assert_within(16, soup(), "run - -g 10 -o out.mc", 0);
    assert_within(16, soup(), "run - -g 32 --engine hashlife -o out.rle", 0);
    assert_within(16, soup(), "run - -g 1 --engine sparse", 1);
}

#[test]
fn drawing_keeps_to_the_cap() {
    for (input, flags, status) in [
        (gun(), "--size 6000x6000 -o out.png", 0),
        (gun(), "--size 6000x6000 --zoom 1/16 -o out.svg", 0),
        (soup(), "--zoom 1 -o out.svg", 0),
        (gun(), "--size 6000x6000 -o out.gif", 1),
        (gun(), "--size 6000x6000 --plot -o out.png", 1),
    ] {
        assert_within(8, input, &format!("render - {flags}"), status);
    }
}

#[test]
fn huge_patterns_at_the_edge_of_the_plane_run_within_the_cap() {
    for (name, generations) in [
        ("edge-column.mc", "1"),
        ("full64.mc", "1"),
        ("edge-glider.lif", "2^40"),
    ] {
        let input = fs::read(format!("{FAULTS}/{name}")).unwrap();
        assert_within(64, &input, &format!("run - -g {generations}"), 0);
    }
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
