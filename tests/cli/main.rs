//! The command line, run as a user runs it.

#![cfg(feature = "cli")]

mod analyze;
mod census;
mod play;
mod render;
mod run;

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
