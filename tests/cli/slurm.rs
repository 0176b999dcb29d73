//! `docs/census-slurm.sh`, against stand-ins for Slurm's commands.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use sparse_life::analysis::Search;
use tempfile::tempdir;

use crate::BINARY;
use crate::process::wait_until;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/census-slurm.sh");

/// `sbatch` runs each job at once, and refuses an array of more than three. `scontrol` gives that
/// limit, and records any other request.
const STAND_INS: &str = r#"
sbatch() {
    local last=0 task
    while [[ $1 == --* ]]; do [[ $1 == --array=0-* ]] && last=${1#*0-}; shift; done
    ((last < 3)) || return 1
    for ((task = 0; task <= last; task++)); do SLURM_ARRAY_TASK_ID=$task bash "$@" >/dev/null || return; done
    echo 7
}
scontrol() { if [[ $1 == show ]]; then echo "MaxArraySize = 3"; else echo "$*" >>requests; fi; }
export -f sbatch scontrol
"#;

fn script(folder: &Path, words: &str) -> Command {
    let binaries = Path::new(BINARY).parent().unwrap().display();
    let path = format!("{binaries}:{}", std::env::var("PATH").unwrap());
    let mut command = Command::new("env");
    command.args(["--default-signal", "bash", "-c"]);
    command
        .arg(format!("{STAND_INS} exec bash \"$0\" {words}"))
        .arg(SCRIPT);
    command.env("PATH", path).env("SLURM_CPUS_PER_TASK", "1");
    command
        .current_dir(folder)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command
}

#[test]
fn the_merged_parts_equal_a_single_search() {
    for (soups, count) in [("2^3", 7 * 8), ("1e1", 7 * 10), ("3", 7 * 3)] {
        let folder = tempdir().unwrap();
        let words = format!("'a b' 7 {soups} --first-seed 1e3");
        assert!(script(folder.path(), &words).status().unwrap().success());
        let mut whole = Search::default();
        whole.run(1000..1000 + count).unwrap();
        let merged = fs::read_to_string(folder.path().join("a b/all.census"));
        assert_eq!(merged.unwrap(), whole.to_string());
    }
}

#[test]
fn wrong_arguments_submit_nothing() {
    let folder = tempdir().unwrap();
    for words in [
        "out 2^3 10",
        "out 0 10",
        "out 2 many",
        "out 2 10 --size 0",
        "out 4 2^62",
        "out 1 2^63",
    ] {
        assert_eq!(
            script(folder.path(), words).status().unwrap().code(),
            Some(2)
        );
        assert!(!folder.path().join("out").exists());
    }
}

#[test]
fn a_folder_takes_only_the_search_that_it_holds() {
    let folder = tempdir().unwrap();
    let status = |words| script(folder.path(), words).status().unwrap().code();
    assert_eq!(status("out 2 10"), Some(0));
    for words in ["out 3 10", "out 2 5", "out 2 10 --size 8"] {
        assert_eq!(status(words), Some(2), "{words}");
    }
    let second = Search::load(folder.path().join("out/2-of-2.census")).unwrap();
    assert_eq!(second.seeds().next(), Some(10..20));
    assert_eq!(status("out 2 1e1"), Some(0));
}

#[test]
fn a_warned_job_saves_and_requeues_itself() {
    let folder = tempdir().unwrap();
    let mut job = script(folder.path(), "--search 3 . 5 1e15 --checkpoint 0");
    job.env("SLURM_ARRAY_JOB_ID", "7")
        .env("SLURM_ARRAY_TASK_ID", "1");
    let mut job = job.spawn().unwrap();
    wait_until(|| folder.path().join("5-of-5.census.checkpoint").exists());
    kill_process(Pid::from_child(&job), Signal::USR1).unwrap();
    assert_eq!(job.wait().unwrap().code(), Some(130));
    let requests = fs::read_to_string(folder.path().join("requests"));
    assert_eq!(requests.unwrap(), "requeue 7_1\n");
    let saved = Search::load(folder.path().join("5-of-5.census")).unwrap();
    assert_eq!(saved.seeds().next().unwrap().start, 800_000_000_000_000);
}
