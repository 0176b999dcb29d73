//! The soup_runner against `Board::step`, at every SIMD level that this processor has.

use fearless_simd::Level;

use super::run::{SoupEnding, SoupRunner};
use crate::analysis::objects::catalogue::Catalogue;
use crate::analysis::objects::object::Object;
use crate::analysis::runner::Runner;
use crate::analysis::space::Space;
use crate::base::budget::Budget;
use crate::engine::arena::ROUND;
use crate::engine::tests::levels;
use crate::{Board, Cell, Limits, Rect, Soup, Transform};

/// Runs `soups` one after another in one soup_runner, checks each ending, and says which settled.
fn check(level: Level, soups: &[Board], limit: u64) -> Vec<bool> {
    let (rule, area) = (soups[0].rule(), Rect::new((-128, -128), (127, 127)));
    let mut soup_runner = SoupRunner::new(level, rule, area, 1 << 16).unwrap();
    let (space, catalogue) = (Space::new(rule), &mut Catalogue::default());
    let runner = &mut Runner::new(&space, Budget::new(Limits::default()), 1 << 20);
    let board = |cells: Vec<Cell>| {
        let mut board = Board::with_rule(rule);
        board.extend(cells.into_iter().map(|(x, y)| (x - 256, y - 256)));
        board
    };
    let later = |mut board: Board, generations| {
        board.advance(generations).unwrap();
        board
    };
    let run = |soup: &Board| {
        let (cells, mut objects): (Vec<Cell>, _) = (soup.iter().collect(), Vec::new());
        let ending = soup_runner.run(runner, catalogue, (&cells, area), limit, &mut objects);
        if let SoupEnding::HandedOver { cells, generation } = ending.unwrap() {
            assert_eq!(board(cells), later(soup.clone(), generation));
            assert!(generation <= limit && objects.is_empty());
            return false;
        }
        let ash = board(objects.iter().flat_map(Object::cells).collect());
        let mut plain = soup.clone();
        while plain != ash {
            assert!(plain.generation() < limit, "it never becomes\n{ash}");
            (0..ROUND).for_each(|_| plain.step().unwrap());
        }
        let alone = |object: &Object| later(board(object.cells().collect()), 4001);
        let future = (objects.iter().map(alone)).fold(board(Vec::new()), |all, one| all | one);
        assert_eq!(later(ash, 4001), future);
        true
    };
    soups.iter().map(run).collect()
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
    for level in levels() {
        for rule in [
            "B3/S23",
            "B1357/S02468",
            "B2468/S1357",
            "B3678/S34678",
            "B1/S012345678",
        ] {
            check(level, &soups(rule, 3), 300);
        }
    }
}

#[test]
fn nearly_all_soups_settle_in_the_arena() {
    for rule in ["B3/S23", "B36/S23", "B368/S245"] {
        let settled = check(Level::new(), &soups(rule, 60), 4000);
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
    let settled = check(Level::new(), &collisions, 4000);
    assert!(settled.iter().skip(3).step_by(4).all(|&flotilla| flotilla));
}
