//! No job loses what an earlier one saved, or what else its output holds.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rustix::fs::{XattrFlags, setxattr};
use rustix::process::{Signal, geteuid};
use sparse_life::Board;
use sparse_life::analysis::Search;
use tempfile::tempdir;

use crate::process::{Process, wait_until};
use crate::{BINARY, file_names, json, outputs, sparse_life};

fn in_folder(folder: &Path, words: &str) -> (String, String) {
    outputs(sparse_life(words).current_dir(folder), 0)
}

/// Starts a run that prints many rows, and interrupts it when they stall.
fn interrupt_run(folder: &Path, words: &str) {
    let mut run = Process::start(folder, &format!("{words} --every 1 --threads 1"));
    run.read_line();
    run.wait_until_blocked();
    run.signal(Signal::TERM);
    assert_eq!(run.status(), Some(130));
}

#[test]
fn resuming_keeps_a_finished_search_and_extends_a_shorter_one() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("part.census");
    let census = |soups| {
        let words = format!("census -n {soups} --resume -o part.census");
        json(sparse_life(&words).current_dir(&folder))
    };
    census(30);
    // A mark in the output shows that its soups are not run again.
    let saved = fs::read_to_string(&path).unwrap();
    fs::write(&path, saved.replace("\nend", "\nobject ov_p999 1 0\nend")).unwrap();
    let inode = path.metadata().unwrap().ino();
    assert_eq!(census(30)["census"]["ov_p999"], 1);
    assert_eq!(path.metadata().unwrap().ino(), inode);

    assert_eq!(census(40)["census"]["ov_p999"], 1);
    assert_eq!(Search::load(&path).unwrap().soup_count(), 40);
    assert_eq!(census(20), json(&mut sparse_life("census -n 20")));
}

#[test]
fn a_search_resumes_from_its_checkpoint_if_it_has_an_output_too() {
    let folder = tempdir().unwrap();
    in_folder(folder.path(), "census -n 5 -o out");
    in_folder(folder.path(), "census -n 20 -o out.checkpoint");
    let path = folder.path().join("out.checkpoint");
    let saved = fs::read_to_string(&path).unwrap();
    let marked = saved.replace("\nend", "\nobject ov_p999 1 0\nend");
    fs::write(&path, marked).unwrap();
    let report = json(sparse_life("census -n 20 --resume -o out").current_dir(&folder));
    assert_eq!(report["census"]["ov_p999"], 1);
    assert_eq!(file_names(folder.path()), ["out"]);
}

#[test]
fn a_finished_run_removes_its_own_stale_checkpoint_and_no_other() {
    for (generations, is_kept) in [("1e9", false), ("2e9", true)] {
        let folder = tempdir().unwrap();
        let job = "run glider -g 1e9 -o out.rle";
        in_folder(folder.path(), job);
        interrupt_run(
            folder.path(),
            &format!("run glider -g {generations} -o out.rle"),
        );
        let checkpoint = folder.path().join("out.rle.checkpoint");
        assert!(checkpoint.exists());
        Process::start(folder.path(), &format!("{job} --resume")).status();
        assert_eq!(checkpoint.exists(), is_kept);
    }
}

#[test]
fn a_repeated_run_prints_all_its_rows() {
    let folder = tempdir().unwrap();
    for _ in 0..2 {
        let job = "run acorn -g 100 --every 50 -o out.rle --resume";
        let (rows, _) = in_folder(folder.path(), job);
        let generations = rows.lines().skip(1).flat_map(|row| row.split(',').next());
        assert_eq!(Vec::from_iter(generations), ["0", "50", "100"]);
    }
}

#[test]
fn an_interrupted_search_replaces_only_a_smaller_one() {
    for (soups, is_kept) in [("1000000000000", true), ("1", false)] {
        let folder = tempdir().unwrap();
        let path = folder.path().join("out");
        in_folder(folder.path(), "census -n 1 -o out");
        let old = fs::read_to_string(&path).unwrap();
        let old = old.replace("seeds 0 1\n", &format!("seeds 0 {soups}\n"));
        fs::write(&path, &old).unwrap();

        let mut census = Process::start(folder.path(), "census -n 1e12 --checkpoint 0 -o out");
        let checkpoint = || Search::load(folder.path().join("out.checkpoint"));
        wait_until(|| checkpoint().is_ok_and(|search| search.soup_count() > 1));
        census.signal(Signal::TERM);
        assert_eq!(census.status(), Some(130));
        assert_eq!(fs::read_to_string(&path).unwrap() == old, is_kept);
    }
}

#[test]
fn an_interrupted_run_replaces_only_an_earlier_generation() {
    for (name, flags) in [("out.rle", ""), ("out.mc", ""), ("out.cells", "--resume")] {
        let folder = tempdir().unwrap();
        let job = format!("run glider -g 1e9 -o {name} {flags}");
        in_folder(folder.path(), &job);
        let path = folder.path().join(name);
        let inode = path.metadata().unwrap().ino();
        interrupt_run(folder.path(), &job);
        assert_eq!(path.metadata().unwrap().ino(), inode, "{name}");
        assert_eq!(
            file_names(folder.path()),
            [name, &format!("{name}.checkpoint")]
        );
    }
    let folder = tempdir().unwrap();
    in_folder(folder.path(), "run glider -g 4 -o out.rle");
    interrupt_run(folder.path(), "run glider -g 1e9 -o out.rle");
    assert!(
        Board::load(folder.path().join("out.rle"))
            .unwrap()
            .generation()
            > 4
    );
}

#[test]
fn resuming_keeps_the_finished_run_of_the_same_job_and_of_no_other() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("out.rle");
    let is_kept = |job: &str| {
        let (_, notes) = in_folder(folder.path(), &format!("run {job} -o out.rle --resume"));
        let expected = in_folder(folder.path(), &format!("run {job} -o -")).0;
        assert_eq!(fs::read_to_string(&path).unwrap(), expected);
        notes.contains("already finished")
    };
    assert!(!is_kept("acorn -g 100"));
    let has_attributes = setxattr(&path, "user.test", b"1", XattrFlags::empty()).is_ok();
    assert_eq!(is_kept("acorn -g 100"), has_attributes);
    assert!(!is_kept("glider -g 100"));
    assert!(!is_kept("glider -g 100 --format mc"));
    assert!(!is_kept("glider -g 104"));
    fs::write(&path, "#CXRLE Gen=104\n3o!").unwrap();
    assert!(!is_kept("glider -g 104"));
}

#[test]
fn a_save_to_a_descriptor_keeps_the_rest_of_the_log() {
    let (pattern, _) = outputs(&mut sparse_life("run glider -g 4 -o -"), 0);
    for (output, redirection) in [
        ("/dev/stdout", ">log"),
        ("/dev/stdout", ">>log"),
        ("/proc/self/fd/1", ">log"),
        ("/dev/stderr", ">log 2>&1"),
        ("/dev/fd/3", ">>log 3>&1"),
        ("/dev/fd/3", ">log 3>&1"),
        ("/proc/thread-self/fd/7", ">log 7>&1"),
    ] {
        let folder = tempdir().unwrap();
        let run = format!("\"$0\" run glider -g 4 --format rle -o {output}");
        let script = format!("(echo before; {run}; echo after) {redirection}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, BINARY]).current_dir(&folder);
        assert!(shell.status().unwrap().success());
        let log = fs::read_to_string(folder.path().join("log")).unwrap();
        let start = format!("before\n{pattern}generation  4\n");
        assert!(
            log.starts_with(&start) && log.ends_with("after\n"),
            "{script}: {log}"
        );
    }
}

#[test]
fn a_closed_or_read_only_descriptor_is_refused_before_the_work() {
    for redirection in ["9>&-", "9<input"] {
        let folder = tempdir().unwrap();
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        fs::write(folder.path().join("input"), "old").unwrap();
        let job = "run glider -g 8 --every 4 --format rle -o /dev/fd/9";
        let words = format!("{job} >rows 2>errors {redirection}");
        assert_eq!(Process::start(folder.path(), &words).status(), Some(1));
        assert!(read("errors").contains("/dev/fd/9"), "{redirection}");
        assert_eq!([read("rows"), read("input")], ["", "old"], "{redirection}");
    }
}

#[test]
fn a_resumed_job_removes_only_its_own_abandoned_temporary_files() {
    let folder = tempdir().unwrap();
    let is_temporary = |name: &String| name.ends_with(".tmp");
    let temporaries = || Vec::from_iter(file_names(folder.path()).into_iter().filter(is_temporary));
    let mut killed = Process::start(folder.path(), "run gosper-glider-gun -g 5e8 -o big.rle");
    let is_under_way = |name| {
        folder
            .path()
            .join(name)
            .metadata()
            .is_ok_and(|file| file.len() > 8000)
    };
    wait_until(|| temporaries().into_iter().any(is_under_way));
    killed.signal(Signal::KILL);
    killed.status();

    in_folder(folder.path(), "run glider -o other.rle --resume");
    let in_use = File::open(folder.path().join(&temporaries()[0])).unwrap();
    in_use.lock().unwrap();
    in_folder(folder.path(), "run glider -o big.rle --resume");
    assert_eq!(temporaries().len(), 1);
    in_use.unlock().unwrap();
    in_folder(folder.path(), "run glider -o big.rle --resume");
    assert_eq!(file_names(folder.path()), ["big.rle", "other.rle"]);
}

#[test]
fn another_users_file_keeps_its_owner_or_is_refused_before_the_work() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("out.rle");
    fs::write(&path, "old").unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o666)).unwrap();
    if !geteuid().is_root() || std::os::unix::fs::chown(&path, Some(1001), Some(1002)).is_err() {
        return eprintln!("skipped: only root can set up the files of two users");
    }
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o1777)).unwrap();
    let owner = || {
        path.metadata()
            .map(|file| (file.uid(), file.gid()))
            .unwrap()
    };
    in_folder(folder.path(), "run glider -o out.rle");
    assert_eq!(owner(), (1001, 1002));

    // Another user may be unable to reach the binary where it is.
    let copied = Command::new("cp").arg(BINARY).arg(folder.path()).status();
    assert!(copied.unwrap().success());
    let run_as = |user| {
        let mut command = Command::new(folder.path().join("sparse-life"));
        command.args("run glider -g 4 --every 4 -o out.rle".split(' '));
        command
            .current_dir(&folder)
            .uid(user)
            .gid(1002)
            .output()
            .unwrap()
    };
    let refused = run_as(1003);
    assert_eq!((refused.status.code(), refused.stdout.len()), (Some(1), 0));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("sticky folder"));
    assert!(run_as(1001).status.success());

    fs::set_permissions(&folder, fs::Permissions::from_mode(0o777)).unwrap();
    assert!(run_as(1003).status.success());
    assert_eq!(owner(), (1003, 1002));
}
