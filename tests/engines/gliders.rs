//! The tiles move escaped gliders by arithmetic. HashLife never does, so it is the reference.

use proptest::prelude::*;
use sparse_life::{Board, Cell, Engine, Rect, Simulation};

use crate::{common, glider_at, gun, on, stepped};

/// A lightweight spaceship that flies east at half the speed of light.
const EASTBOUND_SHIP: &str = "O..O. ....O O...O .OOOO";

fn placed(board: &Board, (left, top): Cell, (across, down): (i64, i64)) -> Vec<Cell> {
    board
        .iter()
        .map(|(x, y)| (left + across * x, top + down * y))
        .collect()
}

/// Gliders in every heading and phase, mostly the same heading, with some ships and lines.
pub fn fleets() -> impl Strategy<Value = Board> {
    let ship = common::picture(EASTBOUND_SHIP);
    let line: Board = (0..40).map(|x| (x, 0)).collect();
    let kind = prop_oneof![
        12 => (0..4_u64).prop_map(|phase| stepped(&glider_at((0, 0)), phase)),
        1 => Just(ship),
        1 => Just(line),
    ];
    let sign = || prop_oneof![3 => Just(1), 1 => Just(-1)];
    let object = (kind, (-45..45_i64, -45..45_i64), (sign(), sign()));
    prop::collection::vec(object, 1..14).prop_map(|objects| {
        objects
            .iter()
            .flat_map(|(board, at, mirror)| placed(board, *at, *mirror))
            .collect()
    })
}

/// Enough work that the tiles look for gliders every few generations, off to the north-west.
pub fn with_busy_corner(mut board: Board) -> Board {
    let pulsar = sparse_life::patterns::get("pulsar").unwrap();
    for place in 0..16 {
        board.extend(placed(
            &pulsar,
            (-300 - 30 * (place % 4), -300 - 30 * (place / 4)),
            (1, 1),
        ));
    }
    board
}

#[track_caller]
fn assert_same(tiles: &Simulation, reference: &Simulation) {
    let expected = reference.to_board().unwrap();
    assert_eq!(tiles.to_board().unwrap(), expected);
    assert_eq!(tiles.population(), reference.population());
    assert_eq!(tiles.bounds(), reference.bounds());
    for (x, y) in expected.iter().take(60) {
        assert!(tiles.contains((x, y)));
        let rect = Rect::new((x - 1, y), (x + 9, y + 1));
        assert_eq!(
            Board::from_iter(tiles.cells_in(rect)),
            expected.cells_in(rect).collect()
        );
    }
}

proptest! {
    #![proptest_config(common::config(300))]

    #[test]
    fn gliders_that_are_caught_or_collide_are_not_let_go(
        fleet in fleets(),
        steps in prop::collection::vec((1..700_u64, prop::option::of(0..999_usize), -12..12_i64), 4),
    ) {
        let board = with_busy_corner(fleet);
        let (mut tiles, mut reference) = (on(Engine::Tiles, &board), on(Engine::HashLife, &board));
        for (count, near, offset) in steps {
            tiles.advance(count).unwrap();
            reference.advance(count).unwrap();
            assert_same(&tiles, &reference);

            // A line burns outward as fast as anything can, here from beside some live cell.
            let cells = reference.to_board().unwrap();
            let cells: Vec<Cell> = cells.iter_sorted().filter(|&(x, y)| x > -250 || y > -250).collect();
            if let Some(&(x, y)) = near.and_then(|near| cells.get(near % cells.len().max(1))) {
                for simulation in [&mut tiles, &mut reference] {
                    simulation.extend((x - 9..x + 9).map(|x| (x, y + offset)));
                }
            }
        }
    }
}

#[test]
fn a_ship_from_far_behind_still_hits_its_glider() {
    // The ship starts level with the glider's diagonal, and meets it some 4,000 generations later.
    let mut collisions = 0;
    for lag in -16..16 {
        let mut board = glider_at((0, 0));
        board.extend(placed(
            &common::picture(EASTBOUND_SHIP),
            (lag - 1000, 1000),
            (1, 1),
        ));
        let (mut tiles, mut reference) = (on(Engine::Tiles, &board), on(Engine::HashLife, &board));
        tiles.advance(5000).unwrap();
        reference.advance(5000).unwrap();
        assert_same(&tiles, &reference);
        collisions += u32::from(reference.population() != 14);
    }
    assert!((1..32).contains(&collisions));
}

#[test]
fn an_edit_a_rule_or_a_file_meets_the_gliders_that_had_escaped() {
    let mut both = [on(Engine::Tiles, &gun()), on(Engine::HashLife, &gun())];
    let mut on_both = |action: &dyn Fn(&mut Simulation)| {
        both.iter_mut().for_each(action);
        assert_same(&both[0], &both[1]);
    };
    on_both(&|simulation| simulation.advance(3001).unwrap());
    on_both(&|simulation| simulation.extend((700..900).map(|x| (x, 800))));
    on_both(&|simulation| simulation.advance(4000).unwrap());
    on_both(&|simulation| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("gun.rle");
        simulation.save(&path).unwrap();
        assert_eq!(Board::load(path).unwrap(), simulation.to_board().unwrap());
    });
    on_both(&|simulation| simulation.set_rule("B3/S234".parse().unwrap()).unwrap());
    on_both(&|simulation| simulation.advance(9).unwrap());
}

#[test]
fn the_tiles_finish_any_run_once_only_gliders_move() {
    let r_pentomino = common::picture(".OO OO. .O.");
    let mut both = [
        on(Engine::Tiles, &r_pentomino),
        on(Engine::HashLife, &r_pentomino),
    ];
    both.iter_mut()
        .for_each(|simulation| simulation.advance(u64::MAX).unwrap());
    assert_same(&both[0], &both[1]);
}
