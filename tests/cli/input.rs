//! What may stand for `FILE`, and text from users that reaches a terminal.

use std::fs;

use serde_json::Value;
use sparse_life::patterns;
use tempfile::tempdir;

use crate::{json, outputs, sparse_life};

#[test]
fn a_name_an_apgcode_or_rle_stands_for_a_file() {
    let long_code = format!("xs400_{}", ["33"; 100].join("w"));
    let long_rle = "o$".repeat(400) + "!";
    for (file, population) in [
        ("Gosper_Glider_Gun", 36),
        ("lwss", 9),
        ("xq4_153", 5),
        (&long_code, 400),
        ("bo$2bo$3o!", 5),
        ("x = 3, y = 1, rule = B36/S23\n3o!", 3),
        (&long_rle, 400),
    ] {
        let report = json(sparse_life("run").arg(file));
        assert_eq!(report["population"], population, "{file}");
    }
    assert_eq!(json(&mut sparse_life("analyze pulsar"))["period"], 3);
}

#[test]
fn a_file_comes_before_a_name_but_a_folder_does_not() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("glider"), "3o!").unwrap();
    fs::create_dir(folder.path().join("acorn")).unwrap();
    for (name, population) in [("glider", 3), ("acorn", 7)] {
        let report = json(sparse_life("run").arg(name).current_dir(&folder));
        assert_eq!(report["population"], population);
    }
}

#[cfg(unix)]
#[test]
fn a_name_does_not_stand_in_for_a_broken_link() {
    let folder = tempdir().unwrap();
    std::os::unix::fs::symlink("gone.rle", folder.path().join("snake")).unwrap();
    outputs(sparse_life("run snake").current_dir(&folder), 1);
}

#[test]
fn a_refusal_says_what_to_try() {
    for (words, advice) in [
        ("gosper-glidr-gun", "did you mean gosper-glider-gun?"),
        ("gun", "did you mean gosper-glider-gun?"),
        ("elsewhere/pulsar.rle", "did you mean pulsar?"),
        ("Eater_1.rle", "did you mean eater-1?"),
        ("hershel", "did you mean herschel?"),
        ("galaxy", "did you mean koks-galaxy?"),
        ("zzz.rle", "sparse-life list"),
        ("pattern.rle", "sparse-life list"),
        ("input.rle", "sparse-life list"),
        ("boo", "no such file"),
        ("xq4_15Z", "apgcode"),
        ("patterns", "this is a folder"),
        ("glider --rule B3/S23/4", "error: --rule: unsupported rule"),
    ] {
        let (_, notes) = outputs(&mut sparse_life(&format!("run {words}")), 1);
        assert!(notes.contains(advice), "{notes}");
    }
}

#[test]
fn a_picture_as_the_output_of_run_points_to_render() {
    for (name, is_picture) in [("a.png", true), ("a.GIF", true), ("a.zip", false)] {
        let (_, notes) = outputs(sparse_life("run glider -o").arg(name), 2);
        assert_eq!(notes.contains("sparse-life render"), is_picture, "{notes}");
    }
}

#[test]
fn only_play_does_without_a_file() {
    for words in ["run", "render -o a.png"] {
        assert!(outputs(&mut sparse_life(words), 2).1.contains("<FILE>"));
    }
}

#[test]
fn a_count_of_one_is_in_the_singular() {
    for (words, status, text) in [
        ("analyze blinker", 0, "1 cell\n"),
        ("analyze blinker", 0, "4 cells\n"),
        ("analyze acorn -g 1", 0, "within 1 generation\n"),
        ("census -n 1 --size 2 --density 1", 0, "1 of 1 kind\n"),
        ("render glider -g 1 --step 0 -o a.gif", 2, "1 generation\n"),
        ("run xs1_33", 1, "promises 1 live cell but"),
    ] {
        let (results, notes) = outputs(&mut sparse_life(words), status);
        assert!((results + &notes).contains(text), "{words}");
    }
}

#[test]
fn the_list_describes_every_built_in_pattern() {
    let (text, _) = outputs(&mut sparse_life("list"), 0);
    let (objects, _) = outputs(&mut sparse_life("list --json"), 0);
    assert_eq!(text.lines().count(), patterns::names().len());
    for ((name, line), object) in patterns::names().zip(text.lines()).zip(objects.lines()) {
        let object: Value = serde_json::from_str(object).unwrap();
        let description = line.strip_prefix(name).unwrap().trim();
        assert!(description.len() > 20 && patterns::rle(name).unwrap().contains(description));
        assert_eq!(
            (&object["name"], &object["description"]),
            (&name.into(), &description.into())
        );
    }
}

#[test]
fn control_characters_are_escaped_in_messages() {
    for (words, status) in [
        ("run", 1),
        ("render glider -o", 2),
        ("run glider -o", 2),
        ("run glider -g", 2),
    ] {
        let mut command = sparse_life(words);
        command
            .arg("a\x1b]0;b\x07\u{9b}\nc")
            .env("CLICOLOR_FORCE", "1");
        let (_, notes) = outputs(&mut command, status);
        assert!(
            !notes.contains("\x1b]") && !notes.contains(['\x07', '\u{9b}']),
            "{notes:?}"
        );
        assert!(notes.contains(r"a\u{1b}]0;b\u{7}\u{9b}\nc"), "{notes:?}");
    }
}
