//! Alan Hensel's letters, which name the arrangements of neighbours up to symmetry, and the
//! building of rules from such transitions or from a function.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use super::neighbourhood::Neighbourhood;
use super::table::Table;
use super::topology::Topology;
use super::transform::Transform;
use crate::{Error, ErrorKind, Result, Rule};

/// The bits of the eight cells around the centre.
const RING: u16 = 0b111_101_111;

/// One arrangement for each letter of 0 to 4 neighbours, in alphabetical order. The letters of 5 to
/// 8 neighbours name the complements of those of 3 to 0.
#[rustfmt::skip]
const ARRANGEMENTS: [&[(char, u16)]; 5] = [
    &[],
    &[('c', 0b100_000_000), ('e', 0b010_000_000)],
    &[
        ('a', 0b110_000_000), ('c', 0b101_000_000), ('e', 0b010_100_000), ('i', 0b010_000_010),
        ('k', 0b010_000_001), ('n', 0b100_000_001),
    ],
    &[
        ('a', 0b110_100_000), ('c', 0b101_000_100), ('e', 0b010_101_000), ('i', 0b111_000_000),
        ('j', 0b011_100_000), ('k', 0b010_100_001), ('n', 0b101_100_000), ('q', 0b110_000_001),
        ('r', 0b110_000_010), ('y', 0b010_000_101),
    ],
    &[
        ('a', 0b111_100_000), ('c', 0b101_000_101), ('e', 0b010_101_010), ('i', 0b101_101_000),
        ('j', 0b011_100_010), ('k', 0b011_100_001), ('n', 0b111_000_100), ('q', 0b110_100_001),
        ('r', 0b110_101_000), ('t', 0b111_000_010), ('w', 0b011_100_100), ('y', 0b011_000_101),
        ('z', 0b110_000_011),
    ],
];

pub(super) fn is_letter(letter: char) -> bool {
    letters(4).any(|(known, _)| known == letter)
}

/// The letters of `count` neighbours in alphabetical order, each with one of its arrangements.
pub(super) fn letters(count: u32) -> impl Iterator<Item = (char, Neighbourhood)> {
    let flip = if count > 4 { RING } else { 0 };
    let arrangements = ARRANGEMENTS[count.min(8 - count) as usize].iter();
    arrangements.map(move |&(letter, cells)| (letter, Neighbourhood(cells ^ flip)))
}

/// The letter of the cells around the centre. Counts of 0 and 8 have none.
fn letter(around: Neighbourhood) -> Option<char> {
    let ring = Neighbourhood(around.0 & RING);
    for &turn in &Transform::ALL {
        let image = ring.transformed(turn);
        for (letter, cells) in letters(around.count()) {
            if cells == image {
                return Some(letter);
            }
        }
    }
    None
}

/// One of the 102 conditions that an isotropic rule is made of, such as `B3a` or `S2i`: a dead or
/// live cell, and an arrangement of its neighbours in any orientation.
///
/// Transitions sort as a rule is written: births first, then by count, then by letter.
///
/// ```
/// use sparse_life::Transition;
///
/// let transition: Transition = "S2i".parse()?;
/// assert!(!transition.is_birth());
/// assert_eq!((transition.neighbours(), transition.letter()), (2, Some('i')));
/// assert_eq!(Transition::of([[false, true, false]; 3]), transition);
/// assert_eq!(Transition::all().filter(|other| other.is_birth()).count(), 51);
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Transition {
    is_survival: bool,
    neighbours: u8,
    letter: Option<char>,
}

/// The transition of each neighbourhood, indexed by its bits.
static TRANSITIONS: LazyLock<Vec<Transition>> = LazyLock::new(|| {
    let mut transitions = Vec::new();
    for around in Neighbourhood::all() {
        transitions.push(Transition {
            is_survival: around.centre_is_alive(),
            neighbours: around.count() as u8,
            letter: letter(around),
        });
    }
    transitions
});

impl Transition {
    /// The limit of [`Transition::index`].
    pub(crate) const INDICES: usize = 9 * 2 * 32;

    /// All 102 in order, from `B0` to `S8`. See [`Transition`] for an example.
    pub fn all() -> impl Iterator<Item = Transition> {
        sorted(&|_| true).into_iter()
    }

    /// The transition that decides the centre of `square[y][x]`. See [`Transition`] for an example.
    pub fn of(square: [[bool; 3]; 3]) -> Transition {
        Transition::around(Neighbourhood::from_square(square))
    }

    pub(crate) fn around(around: Neighbourhood) -> Transition {
        TRANSITIONS[usize::from(around.0)]
    }

    /// A number below [`Transition::INDICES`] that no other transition has.
    pub(crate) fn index(self) -> usize {
        let letter = self.letter.map_or(0, |letter| letter as usize % 32);
        (self.neighbours() * 2 + usize::from(self.is_survival)) * 32 + letter
    }

    /// Whether the cell is dead beforehand. If not, this is a survival.
    pub fn is_birth(self) -> bool {
        !self.is_survival
    }

    /// How many of the eight neighbours are alive.
    pub fn neighbours(self) -> usize {
        self.neighbours.into()
    }

    /// Hensel's letter for their arrangement. Counts of 0 and 8 have none.
    pub fn letter(self) -> Option<char> {
        self.letter
    }
}

/// The distinct transitions of the neighbourhoods that are included, sorted.
fn sorted(is_included: &dyn Fn(Neighbourhood) -> bool) -> Vec<Transition> {
    let mut transitions = Vec::new();
    for around in Neighbourhood::all() {
        let transition = Transition::around(around);
        if is_included(around)
            && let Err(place) = transitions.binary_search(&transition)
        {
            transitions.insert(place, transition);
        }
    }
    transitions
}

impl fmt::Display for Transition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = format!(
            "{}{}",
            if self.is_birth() { 'B' } else { 'S' },
            self.neighbours
        );
        if let Some(letter) = self.letter {
            text.push(letter);
        }
        f.pad(&text)
    }
}

impl fmt::Debug for Transition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Transition({self})")
    }
}

impl FromStr for Transition {
    type Err = Error;

    #[inline] // Only the crates that call it compile it.
    fn from_str(text: &str) -> Result<Transition> {
        let is_meant = |known: &&Transition| known.to_string().eq_ignore_ascii_case(text.trim());
        let all = sorted(&|_| true);
        all.iter().find(is_meant).copied().ok_or_else(|| {
            let cause = format!("expected one transition, such as B3a, S2i or S8, not {text:?}");
            Error::new(ErrorKind::Parse, cause)
        })
    }
}

impl Rule {
    /// The isotropic rule with just these births and survivals, on the infinite plane.
    ///
    /// It prints in the shortest notation that holds it.
    ///
    /// ```
    /// use sparse_life::{Rule, Transition};
    ///
    /// let mut transitions = Rule::LIFE.transitions().unwrap();
    /// transitions.retain(|transition| transition.to_string() != "S2i");
    /// transitions.push("S4q".parse()?);
    /// assert_eq!(Rule::from_transitions(transitions)?.to_string(), "B3/S2-i34q");
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `B0` is among them.
    pub fn from_transitions(transitions: impl IntoIterator<Item = Transition>) -> Result<Rule> {
        let transitions: Vec<Transition> = transitions.into_iter().collect();
        Rule::from_table(table_of(&transitions), Topology::Infinite)
    }

    /// The births and survivals in order, or `None` if the rule tells directions apart.
    ///
    /// See [`from_transitions`](Rule::from_transitions) for an example.
    #[inline] // Only the crates that call it compile it.
    pub fn transitions(&self) -> Option<Vec<Transition>> {
        let transitions = sorted(&|around| self.table.lives(around));
        (table_of(&transitions) == self.table).then_some(transitions)
    }

    /// The rule under which the centre of `square[y][x]` is alive next if `lives(square)`, on the
    /// infinite plane.
    ///
    /// It prints in the shortest notation that holds it.
    ///
    /// ```
    /// use sparse_life::Rule;
    ///
    /// let parity = Rule::from_fn(|[[_, n, _], [w, _, e], [_, s, _]]| n ^ w ^ e ^ s)?;
    /// assert_eq!(parity.to_string(), "B13/S13V");
    /// assert!(parity.next_state([[false, true, false], [false; 3], [true, false, true]]));
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a cell is born in an empty square.
    pub fn from_fn(mut lives: impl FnMut([[bool; 3]; 3]) -> bool) -> Result<Rule> {
        Rule::from_table(
            Table::from_fn(|around| lives(around.square())),
            Topology::Infinite,
        )
    }

    /// Whether the centre of `square[y][x]` is alive in the next generation.
    ///
    /// See [`from_fn`](Rule::from_fn) for an example.
    pub fn next_state(&self, square: [[bool; 3]; 3]) -> bool {
        self.table.lives(Neighbourhood::from_square(square))
    }
}

fn table_of(transitions: &[Transition]) -> Table {
    Table::from_fn(|around| transitions.contains(&Transition::around(around)))
}
