//! The small inputs in `forms/`, against the readings in `forms/expected.tsv`.
//!
//! The readings are model-labelled, and cross-checked with Golly where it reads the file.

use std::path::{Path, PathBuf};

use sparse_life::{Board, Cell, Simulation};

pub struct Form {
    pub path: PathBuf,
    /// The rule, the generation and the cells, or `None` for a file that must be refused.
    reading: Option<(String, u64, Vec<Cell>)>,
    note: String,
}

pub fn forms() -> Vec<Form> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/forms");
    let rows = include_str!("forms/expected.tsv").lines().skip(1);
    let all = rows.map(|row| {
        let [file, outcome, rule, generation, cells, note] =
            row.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{row}");
        };
        let cells = cells
            .split_whitespace()
            .map(|pair| pair.split_once(',').unwrap());
        let cells = cells.map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap()));
        Form {
            path: folder.join(file),
            reading: (outcome == "ok")
                .then(|| (rule.into(), generation.parse().unwrap(), cells.collect())),
            note: note.into(),
        }
    });
    let forms: Vec<_> = all.collect();
    assert_eq!(forms.len(), 72);
    let is_readable =
        |form: &Form| cfg!(feature = "gzip") || form.path.extension().unwrap() != "gz";
    forms.into_iter().filter(is_readable).collect()
}

#[test]
fn every_form_gets_its_reading_as_a_board_and_as_a_simulation() {
    for Form {
        path,
        reading,
        note,
    } in forms()
    {
        let simulated = Simulation::load(&path).and_then(|simulation| simulation.to_board());
        for outcome in [Board::load(&path), simulated] {
            match (outcome, &reading) {
                (Ok(board), Some((rule, generation, cells))) => {
                    let mut found: Vec<Cell> = board.iter().collect();
                    found.sort();
                    assert_eq!(&found, cells, "{path:?}");
                    assert_eq!(
                        (&board.rule().to_string(), &board.generation()),
                        (rule, generation),
                        "{path:?}"
                    );
                }
                (Err(error), None) => {
                    let line = note
                        .strip_prefix("line ")
                        .map(|rest| rest.split_once(':').unwrap().0);
                    assert_eq!(
                        error.line(),
                        line.map(|line| line.parse().unwrap()),
                        "{error}"
                    );
                    assert_eq!(error.path(), Some(&*path));
                }
                (outcome, _) => panic!("{path:?} ({note}) gave {outcome:?}"),
            }
        }
    }
}
