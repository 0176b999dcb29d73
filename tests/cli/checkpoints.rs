//! `run --checkpoint` and `--resume`.

use std::fs;
use std::path::Path;

use rustix::process::Signal;
use tempfile::{TempDir, tempdir};

use crate::process::{Process, wait_until};
use crate::{file_names, outputs, sparse_life};

const JOB: &str = "run in.rle -g 30000 -o out.rle";

fn in_folder(folder: &Path, words: &str, status: i32) -> (String, String) {
    outputs(sparse_life(words).current_dir(folder), status)
}

/// A folder in which the job ran with `flags` until its rows stalled, and then got `signal`.
fn cut_short(flags: &str, signal: Signal) -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("in.rle"), "#N Acorn\nbo$3bo$2o2b3o!").unwrap();
    let mut run = Process::start(folder.path(), &format!("{JOB} --every 1 {flags}"));
    match signal {
        Signal::KILL => wait_until(|| folder.path().join("out.rle.checkpoint").exists()),
        _ => run.wait_until_blocked(),
    }
    run.signal(signal);
    assert_ne!(run.status(), Some(0));
    folder
}

#[test]
fn a_resumed_run_ends_with_the_file_of_an_unbroken_one() {
    for (flags, signal) in [
        ("--checkpoint 0 --engine tiles", Signal::KILL),
        ("--checkpoint 0 --engine hashlife", Signal::KILL),
        ("--threads 1", Signal::TERM),
    ] {
        let folder = cut_short(flags, signal);
        let (_, notes) = in_folder(folder.path(), &format!("{JOB} --resume"), 0);
        let resumed_at = notes.trim().strip_prefix("resuming at generation ");
        assert!(
            resumed_at.is_some_and(|generation| generation != "0"),
            "{notes}"
        );
        assert!(!folder.path().join("out.rle.checkpoint").exists());
        assert_eq!(
            fs::read_to_string(folder.path().join("out.rle")).unwrap(),
            in_folder(folder.path(), "run in.rle -g 30000 -o -", 0).0
        );
    }
}

#[test]
fn a_history_resumes_with_its_envelope_and_only_as_a_history() {
    let folder = cut_short("--history", Signal::TERM);
    in_folder(folder.path(), &format!("{JOB} --resume"), 1);
    let (_, notes) = in_folder(folder.path(), &format!("{JOB} --history --resume"), 0);
    assert!(notes.contains("resuming at"), "{notes}");
    let unbroken = in_folder(folder.path(), "run in.rle -g 30000 --history -o -", 0).0;
    assert!(fs::read_to_string(folder.path().join("out.rle")).unwrap() == unbroken);

    let folder = cut_short("--threads 1", Signal::TERM);
    let (_, notes) = in_folder(folder.path(), &format!("{JOB} --history --resume"), 1);
    assert!(notes.contains("other settings"), "{notes}");
}

#[test]
fn a_resumed_run_does_not_start_again() {
    let folder = cut_short("--threads 1", Signal::TERM);
    let (rows, _) = in_folder(folder.path(), &format!("{JOB} --resume --every 30000"), 0);
    let rows: Vec<&str> = rows.lines().skip(1).collect();
    assert!(
        matches!(rows[..], [row] if row.starts_with("30000,633,")),
        "{rows:?}"
    );
}

#[test]
fn a_checkpoint_of_another_job_is_refused_and_kept() {
    let folder = cut_short("--threads 1", Signal::TERM);
    let checkpoint = || fs::read(folder.path().join("out.rle.checkpoint")).unwrap();
    let before = checkpoint();
    for (words, cause) in [
        ("in.rle -g 30001", "other settings"),
        ("in.rle -g 30000 --rule B36/S23", "other settings"),
        ("in.rle -g 0", "other settings"),
        ("glider -g 30000", "another input"),
    ] {
        let (_, notes) = in_folder(
            folder.path(),
            &format!("run {words} -o out.rle --resume"),
            1,
        );
        assert!(notes.contains(cause), "{notes}");
    }
    let (_, notes) = in_folder(folder.path(), "run glider -o out.rle", 0);
    assert!(notes.contains("--resume would go on"), "{notes}");
    assert_eq!(checkpoint(), before);

    let truncated = &before[..before.len() - 20];
    fs::write(folder.path().join("out.rle.checkpoint"), truncated).unwrap();
    in_folder(folder.path(), &format!("{JOB} --resume"), 1);
}

#[test]
fn with_no_checkpoint_it_starts_afresh_and_leaves_none() {
    let folder = tempdir().unwrap();
    let words = "run gosper-glider-gun -g 100000 -o out.mc --resume --checkpoint 0 --json";
    let (report, notes) = in_folder(folder.path(), words, 0);
    assert!(report.contains("\"population\":16713,"), "{report}");
    assert_eq!(
        (notes, file_names(folder.path())),
        ("".into(), vec!["out.mc".into()])
    );
}

#[test]
fn a_signal_leaves_an_earlier_job_s_checkpoint_alone() {
    let folder = cut_short("--threads 1", Signal::TERM);
    let checkpoint = || fs::read(folder.path().join("out.rle.checkpoint")).unwrap();
    let before = checkpoint();
    let mut afresh = Process::start(folder.path(), "run glider -g 1e9 --every 1 -o out.rle");
    afresh.wait_until_blocked();
    afresh.signal(Signal::INT);
    assert_eq!(afresh.status(), Some(130));
    assert_eq!(checkpoint(), before);
}

#[test]
fn a_run_in_place_can_be_resumed() {
    let (folder, job) = (tempdir().unwrap(), "run in.rle -g 30000 -o in.rle --resume");
    fs::write(folder.path().join("in.rle"), "bo$3bo$2o2b3o!").unwrap();
    let expected = in_folder(folder.path(), "run in.rle -g 30000 -o -", 0).0;
    let mut run = Process::start(folder.path(), &format!("{job} --every 1"));
    run.wait_until_blocked();
    run.signal(Signal::TERM);
    assert_eq!(run.status(), Some(130));
    assert!(in_folder(folder.path(), job, 0).1.contains("resuming"));
    assert_eq!(
        fs::read_to_string(folder.path().join("in.rle")).unwrap(),
        expected
    );
}
