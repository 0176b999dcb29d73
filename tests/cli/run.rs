//! `sparse-life run`.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::json;
use tempfile::tempdir;

use crate::{BINARY, json, outputs, sparse_life, tiling};

const GLIDER: &str = "#N Glider\nbo$2bo$3o!";

fn run(flags: &str, input: &str) -> assert_cmd::Command {
    let mut command = sparse_life(&format!("run - {flags}"));
    command.write_stdin(input);
    command
}

#[test]
fn json_has_the_promised_keys() {
    for engine in ["sparse", "tiles", "hashlife", "streamlife"] {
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
    let (report, _) = outputs(&mut run("--json", &tiling(50)), 0);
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
        "-o - --every 2",
        "--every 0",
        "--format json",
        "--format life105 -o -",
        "--resume",
        "-o - --resume",
        "-o out.rle --checkpoint -1",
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
fn an_output_that_cannot_be_written_is_refused_before_the_run() {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("folder.rle")).unwrap();
    let too_long = format!("{}.rle", "n".repeat(300));
    // Not even root can write in /proc.
    for out in ["folder.rle", "new.rle/", &too_long, "/proc/out.rle"] {
        let mut command = run("-g 2 --every 1 -o", GLIDER);
        let (rows, notes) = outputs(command.arg(out).current_dir(&folder), 1);
        assert!(rows.is_empty() && notes.contains(out), "{notes}");
    }
}

#[test]
fn an_array_keeps_its_rectangle_only_between_walls() {
    let array = "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]\n";
    let printed = |flags| outputs(&mut run(&format!("{flags} --format json -o -"), array), 0);
    assert_eq!(
        printed("-g 1 --bounded"),
        ("[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]\n".into(), "".into())
    );
    // The walls turn the glider into a block.
    assert_eq!(
        printed("-g 20 --bounded").0,
        "[[0,0,0],[0,0,0],[0,1,1],[0,1,1]]\n"
    );
    assert_eq!(printed("-g 20").0, "[[0,1,0],[0,0,1],[1,1,1]]\n");
}

#[test]
fn an_array_keeps_the_whole_of_a_joined_grid() {
    let stepped = |flags: &str, array| {
        outputs(
            &mut run(&format!("-g 1 --bounded {flags} --format json -o -"), array),
            0,
        )
        .0
    };
    let array = "[[1,1,0,0,0,1],[0,0,0,0,0,0],[0,0,0,0,0,0],[0,0,0,0,0,0],[0,0,0,0,0,0]]";
    assert_eq!(
        stepped("--rule B3/S23:T6,5", array),
        "[[1,0,0,0,0,0],[1,0,0,0,0,0],[0,0,0,0,0,0],[0,0,0,0,0,0],[1,0,0,0,0,0]]\n"
    );
    assert_eq!(stepped("", "[]"), "[]\n");
}

#[test]
fn a_warning_names_the_option_that_settles_it() {
    for (text, option, value, population) in [
        ("1 1\n1 0", "--input-format", "csv", 3),
        ("oxo\noxo", "--live-symbol", "o", 4),
        ("9 9\n4 1", "--skip-lines", "1", 1),
        ("!Rule: B36/S23\nOOO", "--rule", "B36/S23", 3),
    ] {
        assert!(outputs(&mut run("", text), 0).1.contains(option), "{text}");
        let flags = format!("{option} {value}");
        assert!(
            !outputs(&mut run(&flags, text), 0).1.contains("warning"),
            "{text}"
        );
        assert_eq!(json(&mut run(&flags, text))["population"], population);
    }
}

#[test]
fn a_named_format_wins_over_the_ending() {
    let folder = tempdir().unwrap();
    for name in ["out.rle", "out.txt"] {
        outputs(
            run("--format csv -o", GLIDER)
                .arg(name)
                .current_dir(&folder),
            0,
        );
        let text = fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!(text, "0,1,0\n0,0,1\n1,1,1\n");
    }
}

#[test]
fn cells_outside_the_grid_are_dropped_only_if_asked() {
    let wide = "x = 5, y = 1, rule = B3/S23:P3,3\n5o!";
    assert!(outputs(&mut run("", wide), 1).1.contains("--clip"));
    assert_eq!(json(&mut run("--clip", wide))["population"], 3);
}

#[test]
fn rows_come_every_so_many_generations_from_the_first() {
    assert_eq!(
        outputs(&mut run("-g 10 --every 4", "#CXRLE Gen=3\nbo$2bo$3o!"), 0).0,
        "generation,population,min_x,min_y,max_x,max_y\n3,5,0,0,2,2\n7,5,1,1,3,3\n11,5,2,2,4,4\n"
    );
    assert!(
        outputs(&mut run("-g 1 --every 1", "o!"), 0)
            .0
            .ends_with("\n1,0,,,,\n")
    );

    let (lines, _) = outputs(&mut sparse_life("run pulsar -g 3 --every 1 --json"), 0);
    let population =
        |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["population"].take();
    assert_eq!(
        Vec::from_iter(lines.lines().map(population)),
        [48, 56, 72, 48]
    );
}

#[test]
fn a_run_stops_at_the_published_lifespan() {
    for (words, generation, population, ending) in [
        ("diehard", 130, 0, json!("died")),
        ("r-pentomino", 1103, 116, json!("settled")),
        ("pulsar", 0, 48, json!("settled")),
        ("diehard -g 129", 129, 2, json!(null)),
        ("gosper-glider-gun -g 300", 300, 86, json!(null)),
    ] {
        let report = json(&mut sparse_life(&format!("run {words} --until-settled")));
        assert_eq!(
            [
                &report["generation"],
                &report["population"],
                &report["ending"]
            ],
            [&json!(generation), &json!(population), &ending],
            "{words}"
        );
    }
    let (_, notes) = outputs(&mut sparse_life("run diehard --until-settled -o -"), 0);
    assert_eq!(notes, "died at generation 130\n");
}

#[test]
fn a_run_whose_rows_nobody_reads_still_saves_its_file() {
    let (folder, (reader, writer)) = (tempdir().unwrap(), std::io::pipe().unwrap());
    drop(reader);
    let mut command = Command::new(BINARY);
    command.args("run glider -g 40 --every 1 -o out.rle".split(' '));
    assert!(
        command
            .current_dir(&folder)
            .stdout(writer)
            .status()
            .unwrap()
            .success()
    );
    let saved = sparse_life::Board::load(folder.path().join("out.rle")).unwrap();
    assert_eq!(saved.generation(), 40);
}

#[test]
fn a_closed_pipe_is_no_error() {
    for flags in [
        &[][..],
        &["--json"],
        &["-o", "-"],
        &["-g", "2^60", "--every", "1"],
    ] {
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
    // The tests themselves may run in the background, with SIGINT ignored.
    let mut child = Command::new("env")
        .args(["--default-signal", BINARY])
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
