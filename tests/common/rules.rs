//! Random rules of every family, each as text together with what that text means.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use sparse_life::{Board, Cell, Rule};

use super::dense::{Grid, Square, dense_step, life};

/// Places in a square are numbered 0 to 8 in reading order.
const MOORE: &[usize] = &[0, 1, 2, 3, 4, 5, 6, 7, 8];
const HEXAGONAL: &[usize] = &[7, 8, 3, 4, 5, 0, 1];
const VON_NEUMANN: &[usize] = &[1, 3, 4, 5, 7];

/// Hensel's names, each with its neighbours clockwise from the north.
#[rustfmt::skip]
const HENSEL: [(&str, &str); 32] = [
    ("0", "........"), ("1c", ".O......"), ("1e", "O......."), ("2a", "OO......"),
    ("2c", ".O.O...."), ("2e", "O.O....."), ("2i", "O...O..."), ("2k", "O..O...."),
    ("2n", ".O...O.."), ("3a", "OOO....."), ("3c", ".O.O.O.."), ("3e", "O.O.O..."),
    ("3i", "OO.....O"), ("3j", "OO....O."), ("3k", "O.O..O.."), ("3n", "OO.O...."),
    ("3q", "OO...O.."), ("3r", "OO..O..."), ("3y", "O..O.O.."), ("4a", "OOOO...."),
    ("4c", ".O.O.O.O"), ("4e", "O.O.O.O."), ("4i", "OO.OO..."), ("4j", "OO..O.O."),
    ("4k", "OO.O..O."), ("4n", "OO.O...O"), ("4q", "OOO..O.."), ("4r", "OOO.O..."),
    ("4t", "OO..O..O"), ("4w", "OO...OO."), ("4y", "OO.O.O.."), ("4z", "OO..OO.."),
];

/// A rule's text, and a model of it that owes nothing to the library.
#[derive(Clone)]
pub struct ModelRule {
    pub text: String,
    pub grid: Grid,
    lives: Arc<dyn Fn(Square) -> bool + Send + Sync>,
}

impl ModelRule {
    fn new(text: String, lives: impl Fn(Square) -> bool + Send + Sync + 'static) -> ModelRule {
        ModelRule {
            text,
            grid: Grid::default(),
            lives: Arc::new(lives),
        }
    }

    pub fn life() -> ModelRule {
        ModelRule::new("B3/S23".into(), life)
    }

    /// The library's reading of the text.
    pub fn rule(&self) -> Rule {
        self.text.parse().unwrap()
    }

    /// A board under this rule, with `cells` wrapped onto its grid.
    pub fn board(&self, cells: impl IntoIterator<Item = Cell>) -> Board {
        let mut board = Board::with_rule(self.rule());
        board.extend(cells.into_iter().map(|cell| self.grid.wrapped(cell)));
        board
    }

    /// The next generation by the dense reference.
    pub fn step(&self, cells: &BTreeSet<Cell>) -> BTreeSet<Cell> {
        dense_step(cells, self.grid, &*self.lives)
    }

    fn on(mut self, grid: Grid) -> ModelRule {
        let letter = if grid.wraps { 'T' } else { 'P' };
        self.text += &format!(":{letter}{},{}", grid.width, grid.height);
        ModelRule { grid, ..self }
    }
}

impl fmt::Debug for ModelRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Rules that count the neighbours among `places`.
fn counting(places: &'static [usize], suffix: &'static str) -> impl Strategy<Value = ModelRule> {
    let counts = |from| {
        subsequence(
            (from..places.len()).collect::<Vec<_>>(),
            0..places.len() - 1,
        )
    };
    (counts(1), counts(0)).prop_map(move |(birth, survival)| {
        let digits = |counts: &[usize]| counts.iter().map(usize::to_string).collect::<String>();
        let text = format!("B{}/S{}{suffix}", digits(&birth), digits(&survival));
        ModelRule::new(text, move |square| {
            let neighbours = places.iter().filter(|&&n| n != 4 && square[n / 3][n % 3]);
            (if square[1][1] { &survival } else { &birth }).contains(&neighbours.count())
        })
    })
}

/// Every name of Hensel's, with all the rings of neighbours that it stands for.
fn hensel_classes() -> Vec<(String, Vec<[bool; 8]>)> {
    let mut classes = Vec::new();
    for (name, picture) in HENSEL {
        let alive = |n: usize| picture.as_bytes()[n % 8] == b'O';
        let turned = [0, 2, 4, 6].map(|turn| std::array::from_fn(|n| alive(turn + n)));
        let mirrored = [8, 10, 12, 14].map(|turn| std::array::from_fn(|n| alive(turn - n)));
        let rings: Vec<[bool; 8]> = [turned, mirrored].concat();
        let count = picture.matches('O').count();
        if count < 4 {
            let complements = rings.iter().map(|ring| ring.map(|alive| !alive));
            classes.push((
                format!("{}{}", 8 - count, &name[1..]),
                complements.collect(),
            ));
        }
        classes.push((name.to_owned(), rings));
    }
    classes.sort();
    classes
}

pub fn isotropic_rules() -> impl Strategy<Value = ModelRule> {
    let classes = hensel_classes();
    let halves = (
        subsequence(classes[1..].to_vec(), 0..30),
        subsequence(classes, 0..40),
    );
    halves.prop_map(|(birth, survival)| {
        let names = |half: &[(String, _)]| half.iter().map(|class| &*class.0).collect::<String>();
        let text = format!("B{}/S{}", names(&birth), names(&survival));
        ModelRule::new(text, move |[[nw, n, ne], [w, centre, e], [sw, s, se]]| {
            let half = if centre { &survival } else { &birth };
            half.iter()
                .any(|(_, rings)| rings.contains(&[n, ne, e, se, s, sw, w, nw]))
        })
    })
}

pub fn map_rules() -> impl Strategy<Value = ModelRule> {
    let alphabet: Vec<char> = ('A'..='Z')
        .chain('a'..='z')
        .chain('0'..='9')
        .chain(['+', '/'])
        .collect();
    let bits = prop::collection::vec(prop::bool::weighted(0.35), 512);
    (select(&[MOORE, HEXAGONAL, VON_NEUMANN][..]), bits).prop_map(move |(places, mut bits)| {
        bits[0] = false;
        bits.truncate(1 << places.len());
        bits.resize(bits.len().next_multiple_of(6), false);
        let digits = bits
            .chunks(6)
            .map(|six| alphabet[number(six.iter().copied())]);
        ModelRule::new("MAP".chars().chain(digits).collect(), move |square| {
            bits[number(places.iter().map(|n| square[n / 3][n % 3]))]
        })
    })
}

fn number(bits: impl Iterator<Item = bool>) -> usize {
    bits.fold(0, |number, bit| 2 * number + usize::from(bit))
}

/// Plain B/S rules, Life among them.
pub fn life_like_rules() -> impl Strategy<Value = ModelRule> {
    prop_oneof![1 => Just(ModelRule::life()), 2 => counting(MOORE, "")]
}

/// Rules of every family, on the infinite plane.
pub fn unbounded_rules() -> impl Strategy<Value = ModelRule> {
    prop_oneof![
        4 => life_like_rules(),
        1 => counting(HEXAGONAL, "H"),
        1 => counting(VON_NEUMANN, "V"),
        2 => isotropic_rules(),
        2 => map_rules(),
    ]
}

/// Rules of every family on planes, tori, strips and tubes, with sides up to `longest_side`.
pub fn bounded_rules(longest_side: i64) -> impl Strategy<Value = ModelRule> {
    let side = || prop_oneof![1 => 0..4_i64, 2 => 1..=longest_side];
    let sides = (side(), side()).prop_filter("unbounded", |&sides| sides != (0, 0));
    (unbounded_rules(), sides, any::<bool>()).prop_map(|(rule, (width, height), wraps)| {
        rule.on(Grid {
            width,
            height,
            wraps,
        })
    })
}

/// The suffix of any grid with seams, with sides up to `longest_side`.
pub fn seamed_grids(longest_side: u32) -> impl Strategy<Value = String> {
    let side = || prop_oneof![1..5_u32, 1..=longest_side];
    (0..11, side(), side(), -100..100_i32).prop_map(|(kind, w, h, shift)| match kind {
        0 => format!("T{w},{h}"),
        1 => format!("T{w},0"),
        2 => format!("T0,{h}"),
        3 => format!("T{w}{shift:+},{h}"),
        4 => format!("T{w},{h}{shift:+}"),
        5 => format!("K{w}*,{h}"),
        6 => format!("K{w},{h}*"),
        7 => format!("K{w}*+1,{h}"),
        8 => format!("K{w},{h}*+1"),
        9 => format!("C{w},{h}"),
        _ => format!("S{w}"),
    })
}

/// Rules of every family, on every kind of grid.
pub fn rules() -> impl Strategy<Value = ModelRule> {
    prop_oneof![unbounded_rules(), bounded_rules(24)]
}
