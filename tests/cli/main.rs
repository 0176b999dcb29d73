//! The command line, run as a user runs it.

#![cfg(feature = "cli")]

mod analyze;
mod census;
#[cfg(target_os = "linux")]
mod checkpoints;
mod history;
mod input;
mod manual;
#[cfg(target_os = "linux")]
mod memory;
mod play;
#[cfg(target_os = "linux")]
mod process;
mod released;
mod render;
#[cfg(target_os = "linux")]
mod resources;
mod reverse;
mod run;
#[cfg(target_os = "linux")]
mod saving;
#[cfg(target_os = "linux")]
mod signals;
#[cfg(target_os = "linux")]
mod slurm;

use std::fs;
use std::path::Path;

use assert_cmd::Command;

const BINARY: &str = env!("CARGO_BIN_EXE_sparse-life");

/// The binary with `words` as its first arguments, in the folder that holds `patterns/`.
fn sparse_life(words: &str) -> Command {
    let mut command = Command::new(BINARY);
    command
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(words.split_whitespace());
    command
}

/// Standard output and standard error, once the command has ended with `status`.
#[track_caller]
fn outputs(command: &mut Command, status: i32) -> (String, String) {
    let assertion = command.assert().code(status);
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    (
        text(&assertion.get_output().stdout),
        text(&assertion.get_output().stderr),
    )
}

/// What a command that succeeds prints as JSON.
#[track_caller]
fn json(command: &mut Command) -> serde_json::Value {
    serde_json::from_str(&outputs(command.arg("--json"), 0).0).unwrap()
}

/// The names in `folder`, sorted.
fn file_names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let mut names: Vec<String> = entries
        .map(|entry| entry.file_name().display().to_string())
        .collect();
    names.sort();
    names
}

/// A macrocell file of 2^`level` cells a side, with a block in each 8×8 square.
fn tiling(level: u32) -> String {
    let nodes = (4..=level).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    format!("[M2]\n**$**$\n{}", nodes.collect::<String>())
}

/// A Life 1.06 file of cells scattered over a side of 2^40, by Knuth's linear congruential generator.
#[cfg(target_os = "linux")]
fn scattered_cells(count: usize) -> String {
    let (mut text, mut state) = (String::from("#Life 1.06\n"), 1_u64);
    let mut random = || {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        state >> 24
    };
    (0..count).for_each(|_| text += &format!("{} {}\n", random(), random()));
    text
}
