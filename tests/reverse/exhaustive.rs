//! Verdicts on small targets, against a search through every possible parent.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use sparse_life::reverse::{Outcome, Reverser};
use sparse_life::{Board, Cell, Rect};

use crate::all_found;
use crate::common::{ModelRule, config, isotropic_rules, splitmix64, unbounded_rules};

/// Life, and two each of isotropic and of hexagonal rules. The second of each has few transitions,
/// which makes even small targets orphans.
fn models() -> Vec<ModelRule> {
    let runner = &mut TestRunner::new(config(1));
    let mut models = vec![ModelRule::life()];
    for lengths in [8..99, 6..7] {
        let hexagonal =
            unbounded_rules().prop_filter("another kind", move |ModelRule { text, .. }| {
                text.starts_with('B') && text.ends_with('H') && lengths.contains(&text.len())
            });
        models.push(hexagonal.new_tree(runner).unwrap().current());
    }
    for lengths in [40..200, 9..20] {
        let isotropic = isotropic_rules().prop_filter("another length", move |model| {
            lengths.contains(&model.text.len())
        });
        models.push(isotropic.new_tree(runner).unwrap().current());
    }
    models
}

/// The cells of `rect` whose bits are set, in reading order from the lowest bit.
fn cells_of(bits: usize, rect: Rect) -> impl Iterator<Item = Cell> {
    (rect.cells().enumerate()).filter_map(move |(n, cell)| (bits >> n & 1 != 0).then_some(cell))
}

/// The model's next state for each 3×3 square, numbered as in `cells_of`.
fn next_states(model: &ModelRule) -> Vec<bool> {
    let square = |bits| cells_of(bits, Rect::new((-1, -1), (1, 1))).collect();
    let lives = |bits| model.step(&square(bits)).contains(&(0, 0));
    (0..512).map(lives).collect()
}

/// What becomes of a rectangle, over every start that fills it and one cell around it. Both lists
/// are indexed by the rectangle's cells, as in `cells_of`.
struct Fates {
    /// Whether some start gives these cells, whatever it gives around them.
    can_arise: Vec<bool>,
    /// The number of starts that give these cells and no others.
    parents: Vec<usize>,
}

fn fates(next_states: &[bool], width: usize, height: usize) -> Fates {
    let (side, targets) = (width + 2, 1 << (width * height));
    let row_mask = (1 << side) - 1;
    // The next generation of the middle one of three rows, which is one cell longer at each end.
    let next_row = |rows: usize| {
        let three = |y: usize, x: usize| (rows >> (y * side) & row_mask) << 2 >> x & 7;
        let lives = |x| next_states[three(0, x) | three(1, x) << 3 | three(2, x) << 6];
        (0..side + 2).fold(0, |row, x| row | usize::from(lives(x)) << x)
    };
    let next_rows: Vec<usize> = (0..1 << (3 * side)).map(next_row).collect();

    let (mut can_arise, mut parents) = (vec![false; targets], vec![0; targets]);
    let inner_mask = ((1 << width) - 1) << 2;
    for start in 0..1_usize << (side * (height + 2)) {
        let row = |y: usize| next_rows[start << (2 * side) >> (y * side) & (next_rows.len() - 1)];
        let (mut target, mut outside) = (0, row(0) | row(1) | row(height + 2) | row(height + 3));
        for y in 0..height {
            target |= (row(y + 2) & inner_mask) >> 2 << (y * width);
            outside |= row(y + 2) & !inner_mask;
        }
        can_arise[target] = true;
        parents[target] += usize::from(outside == 0);
    }
    Fates { can_arise, parents }
}

#[test]
fn every_target_of_up_to_three_by_three_cells_gets_the_verdict_of_exhaustive_search() {
    let mut verdicts = BTreeSet::new();
    for model in models() {
        let next_states = next_states(&model);
        for (width, height) in Rect::new((1, 1), (3, 3)).cells() {
            let fates = fates(&next_states, width as usize, height as usize);
            let rect = Rect::new((0, 0), (width - 1, height - 1));
            for (bits, &parents) in fates.parents.iter().enumerate() {
                let target = model.board(cells_of(bits, rect));
                let mut reverser = Reverser::new(&target).with_rect(rect).with_margin(1);
                let expected = match (parents, fates.can_arise[bits]) {
                    (1.., _) => "found",
                    (0, true) => "none within margin",
                    (0, false) => "orphan",
                };
                let verdict = reverser.find().unwrap().to_string();
                assert_eq!(verdict, expected, "{model:?} in {rect:?}:\n{target}");
                if (1..20).contains(&parents) {
                    assert_eq!(1 + all_found(reverser).0.len(), parents, "{model:?}");
                }
                verdicts.insert(verdict);
            }
        }
    }
    assert_eq!(verdicts.len(), 3, "{verdicts:?}");
}

#[test]
fn targets_on_small_tori_have_the_parents_of_exhaustive_search() {
    let (mut random, mut orphans) = (splitmix64(7).map(|bits| bits as usize), 0);
    for model in models() {
        let next_states = next_states(&model);
        for (width, height) in Rect::new((1, 1), (4, 4)).cells() {
            let rule = format!("{}:T{width},{height}", model.text);
            let empty = Board::with_rule(rule.parse().unwrap());
            let (grid, count) = (empty.rule().grid().unwrap(), 1 << (width * height));
            let board = |bits| {
                let mut board = empty.clone();
                board.extend(cells_of(bits, grid));
                board
            };
            let step = |bits: usize| {
                let place = |(x, y): Cell| y.rem_euclid(height) * width + x.rem_euclid(width);
                (0..width * height).fold(0, |next, n| {
                    let (x, y) = (n % width, n / width);
                    let around = Rect::new((x - 1, y - 1), (x + 1, y + 1)).cells();
                    let square = (around.enumerate()).fold(0, |square, (n, cell)| {
                        square | (bits >> place(cell) & 1) << n
                    });
                    next | usize::from(next_states[square]) << n
                })
            };
            let mut parents: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
            (0..count).for_each(|bits| parents.entry(step(bits)).or_default().push(bits));

            // Most random targets are orphans, so half are drawn from the children.
            for round in 0..8 {
                let bits = random.next().unwrap() % count;
                let bits = if round % 2 == 0 { bits } else { step(bits) };
                let mut reverser = Reverser::new(&board(bits)).with_rect(grid);
                match parents.get(&bits) {
                    None => {
                        assert_eq!(reverser.find().unwrap(), Outcome::Orphan, "{rule}: {bits}");
                        orphans += 1;
                    }
                    Some(expected) if expected.len() > 100 => drop(crate::found(&mut reverser)),
                    Some(expected) => {
                        let (found, end) = all_found(reverser);
                        assert_eq!(
                            (found.len(), end),
                            (expected.len(), Outcome::NoneWithinMargin)
                        );
                        assert!(expected.iter().all(|&bits| found.contains(&board(bits))));
                    }
                }
            }
        }
    }
    assert!(orphans > 50, "{orphans}");
}
