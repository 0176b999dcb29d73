//! What only the tiles do, at every SIMD level: bursts, freeing tiles, keeping to the cap, being
//! halted, and moving escaped gliders.

use std::ops::ControlFlow;

use super::layout::{MARGIN, SIDE, TileKey};
use super::reach::{MAX_BURST, Reach};
use super::state::Tiles;
use crate::base::budget::{Budget, Halt};
use crate::cells::Cells;
use crate::cells::block::{Block, Edit};
use crate::engine::contract::Stepper;
use crate::engine::kernel::{Bitmap, Kernel, Level, baseline_simd};
use crate::{Board, Cell, Limits, Rect, Rule, Soup, Threads};

const GLIDER: [Cell; 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

/// The same cells as tiles and as a board.
fn pattern(level: Level, rule: &str, cells: impl IntoIterator<Item = Cell>) -> (Tiles, Board) {
    let rule: Rule = rule.parse().unwrap();
    let mut tiles = Tiles::new(Kernel::at_level(level, rule.table()), rule.topology());
    let mut board = Board::with_rule(rule);
    board.extend(cells);
    board.iter().for_each(|cell| tiles.flip(cell));
    (tiles, board)
}

fn budget<'a>(memory: usize) -> Budget<'a> {
    let budget = Budget::new(Limits::default());
    budget.with_threads(Threads::ALL).with_memory(memory)
}

fn advance(tiles: &mut Tiles, mut generations: u64) {
    while generations > 0 {
        let stride = tiles.advance(generations, &mut budget(usize::MAX));
        generations -= stride.unwrap().generations;
    }
}

fn step(board: &mut Board, generations: u64) {
    (0..generations).for_each(|_| board.step().unwrap());
}

#[track_caller]
fn assert_same(tiles: &Tiles, board: &Board) {
    assert_eq!(tiles.population(), board.population() as u128);
    assert_eq!(tiles.bounds(), board.bounds());
    assert!(Cells::runs(tiles).eq(Cells::runs(board)));
    assert!(tiles.cells_in(Rect::PLANE).all(|cell| board.contains(cell)));
}

/// A blinker, and lines of gliders that have escaped from it in all four headings.
fn fleets(level: Level, length: i64) -> (Tiles, Board) {
    let gliders = [(1, 1), (-1, 1), (1, -1), (-1, -1)].map(|(across, down)| {
        let corners = (1..=length).map(|place| (40 * place + place % 3 * 11, 40 * place));
        corners.flat_map(move |(left, top)| {
            GLIDER.map(|(x, y)| (across * (left + x), down * (top + y)))
        })
    });
    let blinker = [(0, 0), (1, 0), (2, 0)];
    let (mut tiles, mut board) = pattern(
        level,
        "B3/S23",
        gliders.into_iter().flatten().chain(blinker),
    );
    advance(&mut tiles, 2);
    Budget::unlimited(|budget| tiles.release_gliders(budget));
    advance(&mut tiles, 2);
    Budget::unlimited(|budget| tiles.rebuild(1, budget));
    step(&mut board, 4);
    assert_eq!(tiles.escaped.len() as i64, 4 * length);
    (tiles, board)
}

#[test]
fn the_tiles_that_a_glider_leaves_behind_are_freed() {
    for level in Level::all() {
        // Gliders escape only under Life, so this one crosses 700 tiles.
        let (mut in_one_advance, _) = pattern(level, "B38/S23", GLIDER);
        let mut between_edits = in_one_advance.clone();
        advance(&mut in_one_advance, 80_000);
        for _ in 0..3200 {
            advance(&mut between_edits, 25);
            (0..2).for_each(|_| between_edits.flip((0, 0)));
        }
        for tiles in [in_one_advance, between_edits] {
            assert!(tiles.contains((20_001, 20_000)) && tiles.escaped.len() == 0);
            assert!(tiles.len() < 100, "{} tiles", tiles.len());
        }
    }
}

#[test]
fn escaped_gliders_are_read_in_row_order_wherever_they_cross_tiles() {
    for level in Level::all() {
        let (mut tiles, mut board) = fleets(level, 6);
        for _ in 0..120 {
            assert_same(&tiles, &board);
            advance(&mut tiles, 1);
            step(&mut board, 1);
        }
    }
}

#[test]
fn an_edit_among_escaped_gliders_takes_back_only_those_that_it_touches() {
    for level in Level::all() {
        let (mut tiles, mut board) = fleets(level, 20);
        advance(&mut tiles, 3);
        step(&mut board, 3);
        let hit = board.cells_in(Rect::new((400, 400), (430, 410))).next();
        let in_the_way = [(620, 620), (621, 620), (620, 621), (621, 621)];
        for cell in in_the_way.into_iter().chain(hit) {
            tiles.apply(Edit::Flip, &Block::of_cell(cell));
            board.toggle(cell);
        }
        assert_eq!(tiles.escaped.len(), 79);
        assert_same(&tiles, &board);
        advance(&mut tiles, 301);
        step(&mut board, 301);
        assert_same(&tiles, &board);
    }
}

#[test]
fn a_new_rule_takes_no_memory_and_an_advance_refuses_gliders_that_do_not_fit() {
    for level in Level::all() {
        let (mut tiles, mut board) = fleets(level, 100);
        let (rule, before) = ("B36/S125".parse().unwrap(), tiles.memory());
        tiles.set_rule(rule).unwrap();
        board.set_rule(rule).unwrap();
        assert_eq!(tiles.memory(), before);

        let outcome = tiles.advance(10, &mut budget(2 * before));
        assert!(matches!(outcome, Err(Halt::OutOfMemory(_))));
        assert!(tiles.memory() <= 2 * before + Tiles::memory_for(8));
        assert_same(&tiles, &board);
        advance(&mut tiles, 10);
        step(&mut board, 10);
        assert_same(&tiles, &board);
    }
}

#[test]
fn no_pass_takes_the_tiles_past_the_cap() {
    for level in Level::all() {
        // Each cell grows into all six of its neighbours within a few passes.
        let seeds = (0..300).map(|seed| (seed % 20 * 112 + 14, seed / 20 * 112 + 14));
        let (mut tiles, mut board) = pattern(level, "B1/S", seeds);
        let budget = &mut budget(Tiles::memory_for(1000));
        let mut generations = 0;
        while let Ok(stride) = tiles.advance(40, budget) {
            assert!(tiles.memory() <= budget.memory);
            generations += stride.generations;
        }
        assert!(generations >= 10 && tiles.memory() <= budget.memory);
        advance(&mut tiles, 5);
        step(&mut board, generations + 5);
        assert_same(&tiles, &board);
    }
}

#[test]
fn an_advance_that_is_halted_at_any_poll_leaves_the_cells_as_they_were() {
    for level in Level::all() {
        let (mut tiles, board) = fleets(level, 300);
        tiles.set_rule(Rule::LIFE).unwrap();
        tiles.schedule.record_search(0);
        tiles.schedule.steps_since_search = u64::MAX / 2;
        let mut later = board.clone();
        step(&mut later, 4);

        // It recalls every glider, wakes the tiles, rebuilds them, and lets the gliders go again.
        for polls in 0.. {
            let (mut tiles, mut left) = (tiles.clone(), polls);
            tiles.schedule.record_rebuild(0, 1);
            let watch = &mut |_| {
                left -= 1;
                match left {
                    0.. => ControlFlow::Continue(()),
                    _ => ControlFlow::Break(()),
                }
            };
            let budget = &mut Budget::new(Limits::default()).with_watch(watch);
            let Err(halt) = tiles.advance(4, budget) else {
                assert!(polls >= 8, "{polls} polls");
                assert_eq!(tiles.escaped.len(), 1200);
                break;
            };
            assert_eq!(halt, Halt::Cancelled);
            assert_same(&tiles, &board);
            advance(&mut tiles, 4);
            assert_same(&tiles, &later);
        }
    }
}

#[test]
fn a_change_wakes_every_neighbour_that_it_can_reach_in_a_burst() {
    let origin = TileKey { row: 0, column: 0 };
    for passes in 1..=MAX_BURST {
        let (reach, distance) = (Reach::of(passes), i64::from(MARGIN) * passes as i64);
        for (x, y) in Rect::new((0, 0), (i64::from(SIDE) - 1, i64::from(SIDE) - 1)).cells() {
            let ((_, column, row), mut changed) = (TileKey::locate((x, y)), Bitmap::EMPTY);
            *changed.row_mut(row) = 1 << column;
            let changes = reach.summarise(changed.load(baseline_simd()));
            let woken = (0..6).filter(|&direction| reach.includes(changes, direction));
            let mut woken = Vec::from_iter(woken.map(|direction| origin.towards(direction)));
            woken.push(origin);
            woken.sort();

            let around = Rect::new((x - distance, y - distance), (x + distance, y + distance));
            let reached = Vec::from_iter(TileKey::covering(around));
            assert!(!changes.is_empty() && reached.iter().all(|key| woken.contains(key)));
            // Short bursts wake nothing more, which is what keeps thin ash cheap.
            assert!(
                passes > 3 || woken == reached,
                "{passes} passes from ({x}, {y})"
            );
        }
    }
}

#[test]
fn bursts_lengthen_in_a_fresh_soup_and_shorten_in_its_ash() {
    let soup = Soup::new(Rect::new((0, 0), (319, 319)))
        .unwrap()
        .generate(1);
    let (_, mut board) = pattern(Level::best(), "B3/S23", soup.iter());
    let mut engines = Vec::from_iter(
        Level::all()
            .into_iter()
            .map(|level| pattern(level, "B3/S23", soup.iter()).0),
    );
    let mut lengths = Vec::new();
    for generations in [61, 100, 39, 801, 1000, 499] {
        step(&mut board, generations);
        for tiles in &mut engines {
            advance(tiles, generations);
            assert_same(tiles, &board);
        }
        lengths.push(engines[0].bands[0].tuner.passes());
    }
    assert!(lengths[1] > 2 && lengths[5] < lengths[1], "{lengths:?}");
}
