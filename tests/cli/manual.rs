//! The examples of the README and the docs, the completions and the man page.

use crate::{outputs, sparse_life};

#[test]
fn the_completions_and_the_man_page_know_each_subcommand_s_options() {
    for words in [
        "completions bash",
        "completions zsh",
        "completions fish",
        "man",
    ] {
        let text = outputs(&mut sparse_life(words), 0).0.replace('\\', "");
        for option in ["until-settled", "first-seed", "theme", "paused"] {
            assert!(text.contains(option), "{words} lacks {option}");
        }
    }
}

/// Each page's examples run in order in an empty folder, as for someone who has just installed.
#[cfg(unix)]
#[test]
fn the_shell_examples_work() {
    use std::path::Path;
    use std::{env, fs};

    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let binaries = Path::new(crate::BINARY).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
    let docs = fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = docs.filter(|page| page.extension() == Some("md".as_ref()));
    let mut count = 0;
    for page in pages.chain([root.join("README.md")]) {
        let (text, empty) = (
            fs::read_to_string(&page).unwrap(),
            tempfile::tempdir().unwrap(),
        );
        let text = text.replace("\\\n", "");
        let blocks = text.split("```sh\n").skip(1);
        for line in blocks.flat_map(|block| block.lines().take_while(|&line| line != "```")) {
            let (script, folder) = match line.strip_prefix("cargo run --release --features cli --")
            {
                Some(words) => (format!("sparse-life{words}"), root),
                None if line.starts_with("sparse-life") || line.starts_with("echo") => {
                    (line.into(), empty.path())
                }
                None => continue,
            };
            let mut shell = assert_cmd::Command::new("bash");
            shell
                .args(["-o", "pipefail", "-c", &script])
                .env("PATH", &path);
            let output = shell.current_dir(folder).output().unwrap();
            let notes = String::from_utf8_lossy(&output.stderr);
            let works = output.status.success() || notes.contains("play needs a terminal");
            assert!(works, "{}: {line}\n{notes}", page.display());
            count += 1;
        }
    }
    assert!(count >= 20, "only {count} examples were found");
}
