//! The small inputs in `forms/`, `homemade/` and `layouts/`, against the readings in each one's `expected.tsv`.
//!
//! The readings are model-labelled, and cross-checked with Golly where it reads the file.

use std::path::{Path, PathBuf};

use sparse_life::format::ReadOptions;
use sparse_life::{Board, Simulation};

pub struct Form {
    pub path: PathBuf,
    /// `ok`, `quiet` (with no warning), `warn` (not in silence) or `error`.
    outcome: &'static str,
    /// The rule, the generation and the cells.
    reading: [&'static str; 3],
    /// It may name a line, say `any position`, or give a word that a message `says`.
    note: &'static str,
}

pub fn forms() -> Vec<Form> {
    let tables = [
        ("forms", include_str!("forms/expected.tsv")),
        ("homemade", include_str!("homemade/expected.tsv")),
        ("layouts", include_str!("layouts/expected.tsv")),
    ];
    let mut forms = Vec::new();
    for (folder, table) in tables {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/formats")
            .join(folder);
        for row in table.lines().skip(1) {
            let [file, outcome, rule, generation, cells, note] =
                Vec::from_iter(row.split('\t'))[..]
            else {
                panic!("{row}");
            };
            let (path, reading) = (folder.join(file), [rule, generation, cells]);
            forms.push(Form {
                path,
                outcome,
                reading,
                note,
            });
        }
    }
    assert_eq!(forms.len(), 72 + 37 + 25);
    forms.retain(|form| cfg!(feature = "gzip") || form.path.extension().unwrap() != "gz");
    forms
}

impl Form {
    fn check_board(&self, board: &Board) {
        let [rule, generation, cells] = self.reading;
        let pairs = cells
            .split_whitespace()
            .map(|pair| pair.split_once(',').unwrap());
        let expected: Board = pairs
            .map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap()))
            .collect();
        let [found, expected] = [board, &expected].map(|board| {
            let is_anywhere = self.note.contains("any position");
            let (left, top) = board
                .bounds()
                .filter(|_| is_anywhere)
                .map_or((0, 0), |rect| rect.min());
            Vec::from_iter(board.iter_sorted().map(|(x, y)| (x - left, y - top)))
        });
        assert_eq!(
            (
                found,
                &*board.rule().to_string(),
                &*board.generation().to_string()
            ),
            (expected, rule, generation),
            "{:?}",
            self.path
        );
    }

    fn check_message(&self, message: &str) {
        let word = self
            .note
            .split_once("says \"")
            .and_then(|(_, rest)| rest.split('"').next());
        let message = message.replace(self.path.to_str().unwrap(), "");
        assert!(
            message.contains(word.unwrap_or("")),
            "{:?}: {message}",
            self.path
        );
    }
}

#[test]
fn every_form_gets_its_reading_as_a_board_and_as_a_simulation() {
    for form in forms() {
        let (path, note) = (&form.path, form.note);
        let simulated = Simulation::load(path).and_then(|simulation| simulation.to_board());
        match (
            form.outcome,
            ReadOptions::new().load::<Board>(path),
            simulated,
        ) {
            ("ok" | "quiet", Ok(loaded), Ok(simulated)) => {
                form.check_board(loaded.pattern());
                form.check_board(&simulated);
                form.check_message(&format!("{:?}", loaded.warnings()));
                assert!(
                    form.outcome == "ok" || loaded.warnings().is_empty(),
                    "{path:?}"
                );
            }
            ("warn", Ok(loaded), Ok(_)) => {
                assert_ne!(loaded.warnings(), [], "{path:?}");
                form.check_message(&String::from_iter(
                    loaded.warnings().iter().map(ToString::to_string),
                ));
            }
            ("error", Err(error), Err(other)) => {
                if let Some(rest) = note.strip_prefix("line ") {
                    let line = rest.split_once([':', ';']).unwrap().0.parse().unwrap();
                    assert_eq!(error.line(), Some(line), "{error}");
                } else if note.starts_with("no line") {
                    assert_eq!(error.line(), None, "{error}");
                }
                form.check_message(&error.to_string());
                assert_eq!((error.path(), error.line()), (Some(&**path), other.line()));
            }
            (_, outcome, _) => panic!("{path:?} ({note}) gave {outcome:?}"),
        }
    }
}
