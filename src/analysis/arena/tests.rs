//! The arena runner against `Board::step`, at every SIMD level that this processor has.

use super::run::{ArenaEnding, ArenaRunner};
use crate::analysis::objects::catalogue::Catalogue;
use crate::analysis::runner::Runner;
use crate::analysis::space::Space;
use crate::base::budget::Budget;
use crate::engine::Level;
use crate::engine::arena::BURST;
use crate::{Board, Cell, Limits, Rect, Soup, Transform};

/// How a soup ended in the runner.
#[derive(Debug, PartialEq)]
enum Observed {
    /// The cells of each object.
    Settled(Vec<Vec<Cell>>),
    /// The cells, and their generation.
    HandedOver(Vec<Cell>, u64),
}

/// Runs `soups` one after another in one runner.
fn run_all(level: Level, soups: &[Board], limit: u64) -> Vec<Observed> {
    let (rule, area) = (soups[0].rule(), Rect::new((-128, -128), (127, 127)));
    let mut arena = ArenaRunner::new(level, rule.table().counts().unwrap(), 1 << 16);
    let (space, catalogue) = (Space::new(rule), &mut Catalogue::default());
    let runner = &mut Runner::new(&space, Budget::new(Limits::default()), 1 << 20);
    let run = |soup: &Board| {
        let cells: Vec<Cell> = soup.iter().collect();
        let ending = arena.run(runner, catalogue, (&cells, area), limit, None);
        match ending.unwrap() {
            ArenaEnding::Settled { objects, .. } => {
                Observed::Settled(objects.iter().map(|one| one.cells().collect()).collect())
            }
            ArenaEnding::HandedOver { cells, generation } => {
                assert!(generation <= limit);
                Observed::HandedOver(cells, generation)
            }
        }
    };
    soups.iter().map(run).collect()
}

/// Checks that `soup` really ends as `observed`.
fn check(soup: &Board, observed: &Observed, limit: u64) {
    let board = |cells: &[Cell]| {
        let mut board = Board::with_rule(soup.rule());
        board.extend(cells);
        board
    };
    let later = |mut board: Board, generations| {
        board.advance(generations).unwrap();
        board
    };
    match observed {
        Observed::HandedOver(cells, generation) => {
            assert_eq!(board(cells), later(soup.clone(), *generation));
        }
        Observed::Settled(objects) => {
            let (ash, mut plain) = (board(&objects.concat()), soup.clone());
            while plain != ash {
                assert!(plain.generation() < limit, "it never becomes\n{ash}");
                (0..BURST).for_each(|_| plain.step().unwrap());
            }
            // The objects never interact: running them apart gives the same as running them together.
            let apart = objects.iter().map(|cells| later(board(cells), 4001));
            let apart = apart.fold(board(&[]), |all, one| all | one);
            assert_eq!(later(ash, 4001), apart);
        }
    }
}

/// Checks that `soups` end correctly, and the same at every SIMD level. Returns which of them settled.
fn check_at_every_level(soups: &[Board], limit: u64) -> Vec<bool> {
    let endings = run_all(Level::best(), soups, limit);
    for (soup, observed) in soups.iter().zip(&endings) {
        check(soup, observed, limit);
    }
    for level in Level::all() {
        assert_eq!(run_all(level, soups, limit), endings, "at {level:?}");
    }
    let is_settled = |ending| matches!(ending, Observed::Settled(_));
    endings.into_iter().map(is_settled).collect()
}

fn soups(rule: &str, count: u64) -> Vec<Board> {
    let soup = |seed| {
        let mut soup = Soup::default().generate(seed);
        soup.set_rule(rule.parse().unwrap()).unwrap();
        soup
    };
    (0..count).map(soup).collect()
}

#[test]
fn every_level_steps_every_count_of_neighbours() {
    for rule in [
        "B3/S23",
        "B1357/S02468",
        "B2468/S1357",
        "B3678/S34678",
        "B1/S012345678",
    ] {
        check_at_every_level(&soups(rule, 3), 300);
    }
}

#[test]
fn nearly_all_soups_settle_in_the_arena() {
    for rule in ["B3/S23", "B36/S23", "B368/S245"] {
        let settled = check_at_every_level(&soups(rule, 60), 4000);
        let count = settled.iter().filter(|&&settled| settled).count();
        assert!(
            count > 0 && (count >= 55 || rule != "B3/S23"),
            "{count} under {rule}"
        );
    }
}

#[test]
fn a_ship_that_was_taken_out_still_hits_what_lies_in_its_way() {
    let glider: Board = "bo$2bo$3o!".parse().unwrap();
    let lightweight: Board = "o2bo$4bo$o3bo$b4o!".parse().unwrap();
    let turned = |transform| glider.transformed(transform).unwrap();
    let mut collisions = Vec::new();
    for lane in -9..=9 {
        for (ship, from, target, (x, y)) in [
            (&glider, (0, 0), "3o!".parse().unwrap(), (100, 100)),
            (&glider, (0, 0), turned(Transform::Rotate180), (100, 100)),
            // These two meet outside the arena.
            (
                &lightweight,
                (-120, -80),
                turned(Transform::FlipY),
                (80, 120),
            ),
            (&glider, (0, 0), glider.clone(), (0, 12)),
        ] {
            let target: Board = target.translated((x + lane, y)).unwrap();
            collisions.push(ship.translated(from).unwrap() | target);
        }
    }
    let settled = check_at_every_level(&collisions, 4000);
    // Every fourth case is two gliders on parallel paths, which never meet.
    assert!(settled.iter().skip(3).step_by(4).all(|&flotilla| flotilla));
}
