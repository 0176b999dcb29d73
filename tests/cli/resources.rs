//! A host that limits the address space, or has no threads to give.

use std::fs;
use std::path::Path;

use sparse_life::{Rect, Soup};
use tempfile::tempdir;

use crate::process::Process;
use crate::{outputs, scattered_cells, sparse_life, tiling};

/// The exit status and all the output of `words`, in `folder` and under `ulimit` with these `flags`.
fn under_ulimit(folder: &Path, flags: &str, words: &str) -> (Option<i32>, String) {
    let setup = format!("ulimit {flags}; export RAYON_NUM_THREADS=4");
    let status = Process::start_after(&setup, folder, &format!("{words} > log 2>&1")).status();
    (status, fs::read_to_string(folder.join("log")).unwrap())
}

#[test]
fn hashlife_goes_on_in_less_address_space_than_it_would_reserve() {
    let folder = tempdir().unwrap();
    let soup = Soup::new(Rect::new((0, 0), (1023, 1023))).unwrap();
    soup.generate(1)
        .save(folder.path().join("soup.rle"))
        .unwrap();
    // With no limit, HashLife touches 54 MiB here, and reserves several times that.
    let job = "run soup.rle -g 1500 --every 1500";
    let (expected, _) = outputs(sparse_life(job).current_dir(&folder), 0);
    for flags in ["", "--memory 4G"] {
        let words = format!("{job} --engine hashlife {flags}");
        let found = under_ulimit(folder.path(), "-v 90000", &words);
        assert_eq!(found, (Some(0), expected.clone()), "{flags}");
    }
}

#[test]
fn loading_that_passes_a_ulimit_is_refused_and_does_not_panic() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("cells.lif"), scattered_cells(100_000)).unwrap();
    for limit in ["-v 50000", "-v 60000", "-v 70000", "-d 40000"] {
        let (status, log) = under_ulimit(folder.path(), limit, "run cells.lif --memory 4G");
        assert!(
            status == Some(1) && log.contains("the system allows"),
            "{limit}: {log}"
        );
    }
}

#[test]
fn work_that_passes_a_ulimit_is_refused_and_does_not_abort() {
    let folder = tempdir().unwrap();
    // Its 4^11 blocks of 32×32 cells would take 1.6 GB as tiles.
    fs::write(folder.path().join("blocks.mc"), tiling(16)).unwrap();
    for (limit, flags, cause) in [
        ("-v 102400", "", "memory cap of 27 MiB"),
        ("-d 102400", "", "memory cap of 27 MiB"),
        ("-v 102400", "--memory 64G", "the system allows"),
        ("-d 102400", "--memory 64G", "the system allows"),
    ] {
        for engine in ["tiles", "sparse"] {
            let words = format!("run blocks.mc -g 10 --engine {engine} {flags}");
            let (status, log) = under_ulimit(folder.path(), limit, &words);
            assert!(
                status == Some(1) && log.contains(cause),
                "{limit} {words}: {log}"
            );
        }
    }
    // A pattern that outgrows the limit as it runs.
    let words = "run acorn --rule B1/S -g 1e5 --engine tiles --memory 64G";
    let (status, log) = under_ulimit(folder.path(), "-d 40000", words);
    assert!(
        status == Some(1) && log.contains("the system allows"),
        "{log}"
    );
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
