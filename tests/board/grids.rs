//! Shifted tori, Klein bottles, cross-surfaces and spheres, against the diagrams in Golly's help.

use std::collections::{BTreeSet, HashMap};

use proptest::prelude::*;
use sparse_life::analysis::{Kind, Search, SearchSettings};
use sparse_life::{Board, Cell, Engine, ErrorKind, Rect, Rule, Simulation, Transform, patterns};

use crate::common::{cells, config, positions, seamed_grids, splitmix64, unbounded_rules};

/// Each grid's cells are lettered in reading order, and ringed by the cells that they border on.
///
/// The two shifted Klein bottles are as Golly 3.3 runs them. Its help draws the opposite shift.
const DIAGRAMS: [(&str, &str); 9] = [
    ("T4,3", "LIJKLI DABCDA HEFGHE LIJKLI DABCDA"),
    ("T4+1,3", "KLIJKL DABCDA HEFGHE LIJKLI ABCDAB"),
    ("T4,3+1", "HIJKLA LABCDE DEFGHI HIJKLA LABCDE"),
    ("K4*,3", "ILKJIL DABCDA HEFGHE LIJKLI ADCBAD"),
    ("K4,3*", "DIJKLA LABCDI HEFGHE DIJKLA LABCDI"),
    ("K4*+1,3", "LKJILK DABCDA HEFGHE LIJKLI DCBADC"),
    ("K3,4*+1", "LJKLJ IABCG FDEFD CGHIA LJKLJ IABCG"),
    ("C4,3", "ALKJID LABCDI HEFGHE DIJKLA IDCBAL"),
    ("S3", "AADGC AABCG BDEFH CGHII GCFII"),
];

fn under(text: &str) -> Board {
    Board::with_rule(text.parse().unwrap())
}

/// A board whose grid is half alive, as far as 50 cells from the origin.
fn filled(text: &str, seed: u64) -> Board {
    let mut board = under(text);
    let area = board
        .rule()
        .grid()
        .unwrap()
        .intersection(Rect::new((-50, -50), (50, 50)));
    let coins = area.unwrap().cells().zip(splitmix64(seed));
    board.extend(
        coins
            .filter(|(_, coin)| coin & 1 != 0)
            .map(|(cell, _)| cell),
    );
    board
}

/// Each position of a diagram, with the cell of the grid that it shows.
fn shown(diagram: &str, grid: Rect) -> Vec<(Cell, Cell)> {
    let cells: Vec<Cell> = grid.cells().collect();
    let ringed = Rect::new(
        (grid.min().0 - 1, grid.min().1 - 1),
        (grid.max().0 + 1, grid.max().1 + 1),
    );
    let letters = diagram.bytes().filter(u8::is_ascii_uppercase);
    ringed
        .cells()
        .zip(letters.map(|letter| cells[usize::from(letter - b'A')]))
        .collect()
}

#[test]
fn a_stamp_lands_where_the_diagrams_say() {
    for (grid, diagram) in DIAGRAMS {
        let empty = under(&format!("B3/S23:{grid}"));
        for (position, cell) in shown(diagram, empty.rule().grid().unwrap()) {
            let mut board = empty.clone();
            board
                .stamp(&Board::from([(5, -9)]), (position.0 - 5, position.1 + 9))
                .unwrap();
            assert!(board.iter().eq([cell]), "{grid}: {position:?}");
        }
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn a_step_sees_what_the_diagrams_show(model in unbounded_rules(), seed: u64) {
        for (grid, diagram) in DIAGRAMS {
            let mut board = filled(&format!("{}:{grid}", model.text), seed);
            let grid = board.rule().grid().unwrap();
            let alive = shown(diagram, grid).into_iter().filter(|&(_, cell)| board.contains(cell));
            let ringed: Board = alive.map(|(position, _)| position).collect();
            prop_assert!(grid.cells().all(|cell| board.live_neighbours(cell) == ringed.live_neighbours(cell)));
            let mut expected = model.step(&ringed.iter().collect());
            expected.retain(|&cell| grid.contains(cell));
            board.step()?;
            prop_assert_eq!(BTreeSet::from_iter(board), expected, "{}", diagram);
        }
    }

    #[test]
    fn the_tiles_equal_the_step_on_every_grid(
        model in unbounded_rules(),
        grid in seamed_grids(100),
        seed: u64,
        strides in prop::collection::vec(prop_oneof![1..4_u64, 1..40_u64], 1..4),
    ) {
        let mut board = filled(&format!("{}:{grid}", model.text), seed);
        let mut tiles = Simulation::from(board.clone());
        tiles.set_engine(Engine::Tiles);
        for stride in strides {
            (0..stride).try_for_each(|_| board.step())?;
            tiles.advance(stride)?;
            prop_assert_eq!(&tiles.to_board()?, &board);
        }
    }

    #[test]
    fn a_simulation_stamps_like_a_board(grid in seamed_grids(100), pattern in cells(70, 60), offset in positions(70)) {
        let (mut board, pattern) = (under(&format!("B3/S23:{grid}")), Board::from_iter(pattern));
        let mut simulation = Simulation::from(board.clone());
        simulation.set_engine(Engine::Tiles);
        simulation.advance(1)?;
        board.stamp(&pattern, offset)?;
        simulation.stamp(&Simulation::from(pattern), offset)?;
        prop_assert_eq!(simulation.to_board()?, board);
    }

    #[test]
    fn a_grid_survives_printing(grid in seamed_grids(100)) {
        let rule: Rule = format!("B3/S23:{grid}").parse()?;
        prop_assert_eq!(rule.to_string().parse::<Rule>()?, rule);
    }
}

/// The first generation that ever comes back, and its period, by plain running.
fn first_repeat(mut board: Board) -> Option<(u64, u64)> {
    let mut seen = HashMap::new();
    (0..2000).find_map(|now| {
        let earlier = seen.insert(board.clone(), now);
        board.step().unwrap();
        earlier.map(|then| (then, now - then))
    })
}

#[test]
fn a_verdict_on_any_grid_is_what_plain_running_shows() {
    let mut verdicts = 0;
    for rule in ["B3/S23", "B2/S34H", "B36/S125"] {
        for grid in [
            "T9+2,8", "T8,9-3", "K9*,8", "K8*+1,9", "K7,10*", "C9,8", "S9",
        ] {
            for seed in 0..6 {
                let mut board = filled(&format!("{rule}:{grid}"), seed);
                let Some((lifespan, period)) = first_repeat(board.clone()) else {
                    continue;
                };
                let analysis = board.analyze(5000).unwrap();
                if analysis.kind() == Kind::Unknown {
                    continue;
                }
                assert_eq!(analysis.lifespan().unwrap_or(0), lifespan, "{board:?}");
                board.advance(lifespan).unwrap();
                if !board.is_empty() {
                    let analysis = board.analyze(5000).unwrap();
                    assert_eq!(analysis.period(), Some(period), "{board:?}");
                    verdicts += 1;
                }
            }
        }
    }
    assert!(verdicts > 50, "{verdicts}");
}

#[test]
fn an_object_keeps_its_code_across_a_seam() {
    for grid in ["T30+7,30", "K30*,30", "K30,30*+1", "C30,30", "S30"] {
        for (name, code) in [("loaf", "xs7_2596"), ("toad", "xp2_7e")] {
            for (transform, offset) in
                Transform::ALL
                    .into_iter()
                    .zip([(-3, 14), (14, 3), (4, -16), (-16, -2)])
            {
                let mut board = under(&format!("B3/S23:{grid}"));
                let object = patterns::get(name).unwrap().transformed(transform).unwrap();
                board.stamp(&object.normalized().unwrap(), offset).unwrap();
                let analysis = board.analyze(100).unwrap();
                assert_eq!(analysis.apgcode().unwrap().to_string(), code, "{board:?}");
            }
        }
    }
}

/// A search remembers objects from soup to soup, though on these grids a shape's fate depends on
/// where it lies.
#[test]
fn a_search_counts_what_each_soup_leaves_by_itself() {
    for grid in ["T17+3,16", "K16*,17", "C16,17", "S16"] {
        let settings = SearchSettings::new().with_rule(format!("B3/S23:{grid}").parse().unwrap());
        let mut expected = HashMap::new();
        for seed in 0..25 {
            let analysis = settings.generate(seed).unwrap().analyze(100_000).unwrap();
            // A soup that dies has no census.
            for (code, count) in analysis.census().iter().flat_map(|census| census.iter()) {
                *expected.entry(code.to_string()).or_insert(0) += count;
            }
        }
        let mut search = Search::new(settings);
        search.run(0..25).unwrap();
        let counted = search
            .census()
            .iter()
            .map(|(code, count)| (code.to_string(), count));
        assert_eq!(HashMap::from_iter(counted), expected, "{grid}");
        assert!(expected["xs4_33"] > 0);
    }
}

#[test]
fn wrapping_follows_the_diagrams() {
    for (grid, diagram) in DIAGRAMS {
        let rule = under(&format!("B3/S23:{grid}")).rule();
        for (position, cell) in shown(diagram, rule.grid().unwrap()) {
            assert_eq!(rule.wrap(position), Some(cell), "{grid} at {position:?}");
        }
        // Each of these grids repeats after 72 cells, in both directions.
        let far = i64::MAX / 72 * 72 - 72;
        for cell in rule.grid().unwrap().cells() {
            assert_eq!(
                rule.wrap((cell.0 + far, cell.1 - far)),
                Some(cell),
                "{grid}"
            );
        }
    }
}

#[test]
fn wrapping_stops_at_walls_and_leaves_unbounded_sides_alone() {
    let corner = (i64::MIN, i64::MAX);
    for (grid, cell, expected) in [
        ("", corner, Some(corner)),
        (":T0,10", corner, Some((i64::MIN, -3))),
        (":T10,10", corner, Some((2, -3))),
        (":P0,10", (i64::MIN, 4), Some((i64::MIN, 4))),
        (":P0,10", (0, 5), None),
        (":P3,3", (-1, 1), Some((-1, 1))),
        (":P3,3", (-2, 1), None),
    ] {
        let rule = under(&format!("B3/S23{grid}")).rule();
        assert_eq!(rule.wrap(cell), expected, "{grid}");
    }
}

#[test]
fn a_grid_of_a_given_size_is_that_of_the_notation() {
    let rule: Rule = "B2/S34H:K9,9".parse().unwrap();
    for (width, height) in [(30, 20), (1, 1), (0, 7), (0, 0), (2_000_000_000, 3)] {
        for (letter, made) in [
            ('T', rule.with_torus(width, height)),
            ('P', rule.with_walls(width, height)),
        ] {
            let parsed = under(&format!("B2/S34H:{letter}{width},{height}")).rule();
            assert_eq!(made.unwrap().to_string(), parsed.to_string());
        }
    }
    for refused in [
        rule.with_torus(2_000_000_001, 1),
        rule.with_walls(1, usize::MAX),
    ] {
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::LimitExceeded);
    }
}
