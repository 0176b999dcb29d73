//! Every long step stops on a signal, and leaves no temporary file.

use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

use rustix::process::Signal;
use sparse_life::{Board, Simulation, patterns};
use tempfile::tempdir;

use crate::process::{Process, wait_until};
use crate::{file_names, tiling};

/// It prints a header when it is under way, and then nothing for a very long time.
const ENDLESS: &str = "run glider -g 2^60 --engine sparse --every 2^59";

/// Waits until a save has written a good part of its temporary file.
fn wait_for_a_save(folder: &Path) {
    wait_until(|| {
        fs::read_dir(folder).unwrap().flatten().any(|entry| {
            entry.path().extension() == Some("tmp".as_ref())
                && entry.metadata().is_ok_and(|file| file.len() > 8000)
        })
    });
}

#[test]
fn each_signal_saves_the_generation_reached() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let folder = tempdir().unwrap();
        let mut run = Process::start(folder.path(), &format!("{ENDLESS} -o out.rle"));
        run.read_line();
        run.signal(signal);
        assert_eq!(run.status(), Some(130));
        let saved = Board::load(folder.path().join("out.rle")).unwrap();
        let mut expected = patterns::get("glider").unwrap();
        expected.advance(saved.generation()).unwrap();
        assert_eq!(saved, expected);
    }
}

#[test]
fn a_signal_that_was_inherited_as_ignored_stays_ignored() {
    let folder = tempdir().unwrap();
    let words = "run glider -g 40000 --every 1 -o out.rle";
    let mut run = Process::start_after("trap '' HUP INT", folder.path(), words);
    run.read_line();
    run.signal(Signal::HUP);
    run.signal(Signal::INT);
    while !run.read_line().is_empty() {}
    assert_eq!(run.status(), Some(0));
}

#[test]
fn a_signal_stops_a_long_save_and_leaves_the_old_file() {
    for (words, name) in [
        ("run gosper-glider-gun -g 5e8", "big.rle"),
        ("render gosper-glider-gun --size 16384x16384", "big.png"),
        ("render glider --size 2000x2000 -g 1e6 --step 1", "big.gif"),
    ] {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join(name), "old").unwrap();
        let mut command = Process::start(folder.path(), &format!("{words} -o {name}"));
        wait_for_a_save(folder.path());
        command.signal(Signal::TERM);
        assert_eq!(command.status(), Some(130), "{words}");
        assert_eq!(file_names(folder.path()), [name]);
        assert!(fs::read(folder.path().join(name)).unwrap() == b"old");
    }
}

#[test]
fn a_signal_stops_a_wait_for_a_pipe() {
    for (setup, words) in [
        ("", "run gosper-glider-gun -g 1e6 -o -"),
        ("", "run -"),
        ("mkfifo pipe.rle", "run glider -o pipe.rle"),
    ] {
        let folder = tempdir().unwrap();
        let mut run = Process::start_after(setup, folder.path(), &format!("{words} --threads 1"));
        run.wait_until_blocked();
        run.signal(Signal::INT);
        assert_eq!(run.status(), Some(130), "{words}");
    }
}

#[test]
fn work_is_saved_though_both_streams_have_stalled() {
    let folder = tempdir().unwrap();
    let words = "run glider -g 2^60 --every 1 --threads 1 -o out.mc 2>&1";
    let mut run = Process::start(folder.path(), words);
    run.wait_until_blocked();
    run.signal(Signal::TERM);
    assert_eq!(run.status(), Some(130));
    let saved = Simulation::load(folder.path().join("out.mc")).unwrap();
    assert!(saved.generation() > 100);
}

#[test]
fn a_second_signal_ends_the_save_that_the_first_began() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("blocks.mc"), tiling(15)).unwrap();
    let mut run = Process::start(folder.path(), "run blocks.mc -g 2^50 --every 1 -o out.lif");
    run.read_line();
    run.signal(Signal::INT);
    wait_for_a_save(folder.path());
    // Any sooner, it would pass for an echo of the first.
    thread::sleep(Duration::from_millis(100));
    run.signal(Signal::INT);
    assert_eq!(run.status(), Some(130));
    let mut names = file_names(folder.path());
    names.retain(|name| name != "out.lif.checkpoint");
    assert_eq!(names, ["blocks.mc"]);
}

#[test]
fn a_file_past_the_size_limit_is_an_error() {
    let folder = tempdir().unwrap();
    let words = "run gosper-glider-gun -g 1e5 -o out.lif";
    let mut run = Process::start_after("ulimit -f 4", folder.path(), words);
    assert_eq!(run.status(), Some(1));
    assert_eq!(file_names(folder.path()), [""; 0]);
}
