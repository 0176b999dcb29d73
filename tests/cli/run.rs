//! `sparse-life run`.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::json;
use tempfile::tempdir;

use crate::{BINARY, json, outputs, sparse_life};

const GLIDER: &str = "#N Glider\nbo$2bo$3o!";

fn run(flags: &str, input: &str) -> assert_cmd::Command {
    let mut command = sparse_life(&format!("run - {flags}"));
    command.write_stdin(input);
    command
}

#[test]
fn json_has_the_promised_keys() {
    for engine in ["sparse", "tiles", "hashlife"] {
        let mut report = json(&mut run(
            &format!("-g 40 --threads 1 --memory 64M --engine {engine}"),
            GLIDER,
        ));
        assert!(report["seconds"].take().is_f64());
        let expected = json!({
            "generation": 40, "population": 5, "rule": "B3/S23",
            "bounds": [10, 10, 12, 12], "engine": engine, "seconds": null,
        });
        assert_eq!(report, expected);
    }
    assert_eq!(json(&mut run("-g 1", "o!"))["bounds"], json!(null));
}

#[test]
fn the_gun_has_its_published_population() {
    let report = json(&mut sparse_life(
        "run patterns/gosper-glider-gun.rle -g 100000",
    ));
    assert_eq!(report["population"], 16_713);
}

#[test]
fn a_population_past_u64_is_an_exact_integer() {
    let nodes: String = (4..=50)
        .map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3))
        .collect();
    let (report, _) = outputs(&mut run("--json", &format!("[M2]\n**$**$\n{nodes}")), 0);
    assert!(
        report.contains(&format!("\"population\":{},", 1_u128 << 96)),
        "{report}"
    );
}

#[test]
fn the_summary_draws_only_a_small_result() {
    let (summary, notes) = outputs(&mut run("-g 4000", GLIDER), 0);
    assert!(
        summary.starts_with("generation  4,000\npopulation  5\n"),
        "{summary}"
    );
    assert!(summary.ends_with("\n\n.O.\n..O\nOOO\n"), "{summary}");
    assert_eq!(notes, "");
    assert_eq!(outputs(&mut run("", "o999bo!"), 0).0.lines().count(), 6);
}

#[test]
fn generations_are_read_exactly_in_every_spelling() {
    for (typed, count) in [
        ("1_000_000", 1_000_000),
        ("1,000,000", 1_000_000),
        ("1E6", 1_000_000),
        ("2.50e+6", 2_500_000),
        ("2^40", 1 << 40),
        ("2^63+1", (1 << 63) + 1),
        ("2^64-1", u64::MAX),
        ("9.007199254740993e15", (1 << 53) + 1),
    ] {
        assert_eq!(
            json(&mut run(&format!("-g {typed}"), "2o$2o!"))["generation"],
            count,
            "{typed}"
        );
    }
}

#[test]
fn wrong_usage_exits_with_2() {
    let counts = [
        "-1", "2^64", "1e20", "1.5", "1,5", "1.25e1", "1e-3", "1e2-300", "many", "9^999",
    ];
    let others = [
        "--engine warp",
        "--memory lots",
        "--threads x",
        "-o out.png",
        "-o - --json",
    ];
    for flags in counts
        .map(|count| format!("-g {count}"))
        .into_iter()
        .chain(others.map(String::from))
    {
        let (results, notes) = outputs(&mut run(&flags, GLIDER), 2);
        assert!(
            results.is_empty() && notes.starts_with("error:"),
            "{flags}: {notes}"
        );
    }
}

#[test]
fn a_refusal_exits_with_1_and_leaves_the_old_output() {
    let folder = tempdir().unwrap();
    let out = folder.path().join("out.cells");
    fs::write(&out, "old").unwrap();
    for (flags, input, cause) in [
        ("", "bo$\n2?o!", "standard input: line 2, column 2"),
        ("--rule 345/2/4", GLIDER, "Generations"),
        ("--rule B3/S23:P2,2", GLIDER, "outside the rule's grid"),
        (
            "-g 1",
            "#CXRLE Gen=18446744073709551615\no!",
            "past the last",
        ),
        (
            "-g 100",
            "#P 9223372036854775800 0\nbo$2bo$3o!",
            "stopped at generation",
        ),
        ("", "o99999999999bo!", "picture"),
    ] {
        let (results, notes) = outputs(run(flags, input).arg("-o").arg(&out), 1);
        assert!(results.is_empty() && notes.contains(cause), "{notes}");
        assert_eq!(fs::read_to_string(&out).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
    assert!(
        outputs(&mut sparse_life("run missing.rle"), 1)
            .1
            .contains("missing.rle")
    );
    assert!(
        outputs(&mut run("-o missing/out.rle", GLIDER), 1)
            .1
            .contains("no folder")
    );
}

#[test]
fn a_run_goes_on_from_its_own_output_with_its_rule_and_name() {
    let folder = tempdir().unwrap();
    let checkpoint = folder.path().join("glider.mc.gz");
    outputs(run("-g 3 --rule b36s23 -o", GLIDER).arg(&checkpoint), 0);
    assert_eq!(
        outputs(sparse_life("run -g 5 -o -").arg(&checkpoint), 0).0,
        "#CXRLE Pos=2,2 Gen=8\n#N Glider\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n"
    );
}

#[test]
fn warnings_go_to_standard_error() {
    let folder = tempdir().unwrap();
    let mut command = run("--json -o", "#P 1 1\nx = 3, y = 3, rule = B2/S\nbo$2bo");
    let (results, notes) = outputs(command.arg(folder.path().join("out.cells")), 0);
    assert_eq!(results.lines().count(), 1);
    assert_eq!(notes.lines().count(), 3, "{notes}");
    for (note, cause) in notes.lines().zip(["cut short", "rule", "position"]) {
        assert!(
            note.starts_with("warning: ") && note.contains(cause),
            "{note}"
        );
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    for flags in [&[][..], &["--json"], &["-o", "-"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let gun = concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/patterns/gosper-glider-gun.rle"
        );
        let mut command = Command::new(BINARY);
        let output = command
            .args(["run", gun])
            .args(flags)
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &[][..]));
    }
}

/// Sends Ctrl-C to an endless run in `folder`, as soon as that has warned about its input.
#[cfg(unix)]
fn interrupt_a_run(folder: &std::path::Path) -> std::process::Output {
    use std::io::Read;

    fs::write(folder.join("in.rle"), "x = 3, y = 4\nbo$2bo$3o").unwrap();
    let mut child = Command::new(BINARY)
        .args("run in.rle -g 2^60 --engine sparse --json -o out.rle".split(' '))
        .current_dir(folder)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    Command::new("sh")
        .args(["-c", &format!("kill -INT {}", child.id())])
        .status()
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    output
}

#[cfg(unix)]
#[test]
fn ctrl_c_reports_the_generation_reached_and_saves_it() {
    let folder = tempdir().unwrap();
    // On a busy machine the signal may come before the run starts, and then there is no report.
    let mut attempts = (0..20).map(|_| interrupt_a_run(folder.path()));
    let output = attempts.find(|output| !output.stdout.is_empty()).unwrap();
    let notes = String::from_utf8(output.stderr).unwrap();

    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let reached = report["generation"].as_u64().unwrap();
    assert!(
        notes.ends_with(&format!("interrupted at generation {reached}\n")),
        "{notes}"
    );
    let mut expected: sparse_life::Board = GLIDER.parse().unwrap();
    expected.advance(reached).unwrap();
    assert_eq!(
        sparse_life::Board::load(folder.path().join("out.rle")).unwrap(),
        expected
    );
}
