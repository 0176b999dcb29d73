//! Compares whole runs with Golly's, cell for cell and in place, through files in both directions.
//!
//! It needs `bgolly` (Debian's package `golly`), so it runs only when asked:
//! `cargo test --all-features --test golly -- --ignored`.

mod common;

use std::path::Path;
use std::process::Command;

use sparse_life::{Board, Engine, History, HistoryState, Simulation};
use tempfile::tempdir;

const ENGINES: [Engine; 4] = [
    Engine::Auto,
    Engine::Sparse,
    Engine::Tiles,
    Engine::HashLife,
];

/// Where Debian's package keeps `LifeHistory.rule`.
const RULES_FOLDER: &str = "/usr/share/golly/Rules/";

/// Has Golly take `input` to `generation` and save it as `output`. Returns its count of cells.
fn golly(algorithm: &str, input: &Path, generation: u64, step: u64, output: &Path) -> u128 {
    let run = Command::new("bgolly")
        .args(["-s", RULES_FOLDER])
        .args([
            "-a",
            algorithm,
            "-m",
            &generation.to_string(),
            "-i",
            &step.to_string(),
            "-o",
        ])
        .args([output, input])
        .output()
        .expect("bgolly must be installed");
    let report = String::from_utf8_lossy(&run.stdout).replace(',', "");
    assert!(
        run.status.success(),
        "{report}{}",
        String::from_utf8_lossy(&run.stderr)
    );
    let (_, population) = report.trim_end().rsplit_once(": ").unwrap();
    population.parse().unwrap()
}

/// What Golly makes of `start` after reading it from a file with this `ending`.
fn by_golly(start: &Board, ending: &str, generations: u64) -> Board {
    let folder = tempdir().unwrap();
    let (input, output) = (
        folder.path().join(format!("in.{ending}")),
        folder.path().join("out.mc"),
    );
    start.save(&input).unwrap();
    // Only macrocell output keeps the position, and only HashLife writes that.
    let population = golly(
        "HashLife",
        &input,
        start.generation() + generations,
        generations.max(1),
        &output,
    );
    let end = Board::load(output).unwrap();
    assert_eq!(end.population() as u128, population);
    end
}

#[track_caller]
fn assert_same_run(start: &Board, generations: u64) {
    let expected = by_golly(start, "rle", generations);
    assert!(
        !expected.is_empty(),
        "{} leaves nothing to compare",
        start.rule()
    );
    let serves = |&engine: &Engine| engine != Engine::HashLife || start.rule().grid().is_none();
    for engine in ENGINES.into_iter().filter(serves) {
        let mut simulation = Simulation::from(start.clone());
        simulation.set_engine(engine);
        simulation.advance(generations).unwrap();
        assert_eq!(simulation.to_board().unwrap(), expected, "{engine:?}");
        assert_eq!(simulation.generation(), expected.generation());
    }
}

/// A 40×40 soup a little off the origin, or as much of it as fits the rule's grid.
fn soup_under(rule: &str) -> Board {
    let mut board = Board::with_rule(rule.parse().unwrap());
    let grid = board.rule().grid();
    let cells = common::soup(40).into_iter().map(|(x, y)| (x - 23, y - 17));
    board.extend(cells.filter(|&cell| grid.is_none_or(|grid| grid.contains(cell))));
    board
}

#[test]
#[ignore = "needs bgolly"]
fn classic_patterns_run_as_in_golly() {
    for name in ["gosper-glider-gun", "acorn", "r-pentomino"] {
        let path = format!("{}/patterns/{name}.rle", env!("CARGO_MANIFEST_DIR"));
        assert_same_run(&Board::load(path).unwrap(), 2001);
    }
}

#[test]
#[ignore = "needs bgolly"]
fn every_family_of_rules_runs_as_in_golly() {
    for rule in [
        "B3/S23",
        "B36/S23",
        "B3678/S34678",
        "B3/S2-i34q",
        "B2-a/S12",
        "B2/S34H",
        "B245/S3H",
        "B2/S013V",
        "MAPAAD//w",
    ] {
        assert_same_run(&soup_under(rule), 101);
    }
}

#[test]
#[ignore = "needs bgolly"]
fn bounded_grids_run_as_in_golly() {
    for rule in ["B3/S23", "B3/S2-i34q", "B2/S34H"] {
        for grid in ["T64,64", "T45,37", "T70,0", "P50,41", "P0,33"] {
            assert_same_run(&soup_under(&format!("{rule}:{grid}")), 101);
        }
    }
}

/// The last two rules have no mirror symmetry, and the soup fills each grid to its corners.
#[test]
#[ignore = "needs bgolly"]
fn shifted_and_twisted_grids_run_as_in_golly() {
    for rule in ["B34/S34", "B3/S23", "B2-a/S12", "B2/S34H", "MAPF4zb4w"] {
        for grid in [
            "T30+7,20",
            "T31,22-5",
            "K30*,21",
            "K31*,20",
            "K30,21*",
            "K30*+1,21",
            "K31,20*+1",
            "K30*+4,21",
            "K31*+1,20",
            "C30,21",
            "C25,32",
            "S30",
            "S31",
        ] {
            assert_same_run(&soup_under(&format!("{rule}:{grid}")), 61);
        }
    }
}

#[test]
#[ignore = "needs bgolly"]
fn golly_reads_our_files_with_the_cells_in_their_places() {
    let mut board = soup_under("B3/S23");
    board.extend([(-1_000_003, 77), (900_001, -650_000)]);
    for ending in ["rle", "lif", "mc"] {
        assert_eq!(by_golly(&board, ending, 0), board, "{ending}");
    }
    board.extend([(i64::MIN, i64::MIN), (i64::MAX, i64::MAX)]);
    assert_eq!(by_golly(&board, "mc", 0), board);
}

#[test]
#[ignore = "needs bgolly"]
fn a_checkpoint_passes_to_golly_and_back() {
    let folder = tempdir().unwrap();
    let (ours, theirs) = (
        folder.path().join("ours.mc"),
        folder.path().join("theirs.mc"),
    );
    let mut simulation = Simulation::from(soup_under("B3/S23"));
    simulation.advance(1 << 40).unwrap();
    simulation.save(&ours).unwrap();
    golly("HashLife", &ours, 1 << 41, 1 << 40, &theirs);
    simulation.advance(1 << 40).unwrap();
    let returned = Board::load(theirs).unwrap();
    assert_eq!(
        (returned.generation(), returned),
        (1 << 41, simulation.to_board().unwrap())
    );
}

/// A history of `width` by `height` cells around the origin, each in a random state from 0 to 5.
fn six_state_soup(rule: &str, (width, height): (i64, i64), seed: u64) -> History {
    use HistoryState::{Alive, Empty, Envelope, MarkedAlive, MarkedDead, Start};
    let states = [Empty, Alive, Envelope, MarkedAlive, MarkedDead, Start];
    let mut history = History::from(Board::with_rule(rule.parse().unwrap()));
    for (index, random) in (0..width * height).zip(common::splitmix64(seed)) {
        let cell = (index % width - width / 2, index / width - height / 2);
        history.set_state(cell, states[(random % 6) as usize]);
    }
    history
}

#[test]
#[ignore = "needs bgolly"]
fn histories_run_as_in_golly_state_for_state() {
    // Golly's RLE has no position, so the texts are compared from their headers on.
    let from_header = |text: String| text[text.find("x = ").unwrap()..].replace('\n', "");
    let folder = tempdir().unwrap();
    let [input, output] = ["in.rle", "out.rle"].map(|name| folder.path().join(name));
    for (rule, size) in [
        ("B3/S23", (16, 16)),
        ("B3/S23", (70, 45)),
        ("B3/S23:T40,31", (40, 31)),
        ("B3/S23:T150,140", (20, 20)),
        ("B3/S23:P33,60", (33, 60)),
        ("B3/S23:K30*,21", (30, 21)),
    ] {
        for (seed, generations) in (0..).zip([1, 2, 3, 8, 57, 300, 2001]) {
            let mut ours = six_state_soup(rule, size, seed);
            ours.save(&input).unwrap();
            golly("RuleLoader", &input, generations, generations, &output);
            ours.advance(generations).unwrap();
            assert_eq!(
                from_header(ours.to_rle().unwrap()),
                from_header(std::fs::read_to_string(&output).unwrap()),
                "{rule} at {generations}"
            );
        }
    }
}
