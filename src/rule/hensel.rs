//! Alan Hensel's letters, which name the arrangements of neighbours up to symmetry, and the
//! building of rules from such transitions or from a function.

use std::fmt;
use std::str::FromStr;

use super::neighbourhood::Neighbourhood;
use super::table::Table;
use super::topology::Topology;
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

/// The number of births. There are as many survivals, which come after them.
const BIRTHS: usize = Transition::COUNT / 2;

/// Everything about the transitions, worked out from [`ARRANGEMENTS`] at compile time.
struct TransitionTables {
    /// The transition of each neighbourhood, indexed by its bits.
    of: [Transition; 512],
    /// The neighbourhoods of each transition.
    members: [Table; Transition::COUNT],
    /// The count and the letter of each birth, and so of each survival.
    names: [(u8, Option<char>); BIRTHS],
}

static TABLES: TransitionTables = {
    let mut tables = TransitionTables {
        of: [Transition(0); 512],
        members: [Table::EMPTY; Transition::COUNT],
        names: [(0, None); BIRTHS],
    };
    let (mut index, mut count, mut place) = (0, 0, 0);
    while index < BIRTHS {
        let arrangements = ARRANGEMENTS[if count > 4 { 8 - count } else { count }];
        let (letter, cells) = match arrangements {
            [] => (None, 0),
            _ => (Some(arrangements[place].0), arrangements[place].1),
        };
        let ring = if count > 4 { cells ^ RING } else { cells };
        tables.names[index] = (count as u8, letter);
        tables.add(index, ring);
        tables.add(BIRTHS + index, ring | Neighbourhood::bit(0, 0));
        (index, place) = (index + 1, place + 1);
        if place >= arrangements.len() {
            (count, place) = (count + 1, 0);
        }
    }
    tables
};

impl TransitionTables {
    /// Gives the neighbourhood with these `bits`, in all eight orientations, to transition `index`.
    const fn add(&mut self, index: usize, mut bits: u16) {
        // Reflecting in the vertical axis and in the diagonal by turns reaches every orientation.
        let mut turn = 0;
        while turn < 8 {
            self.of[bits as usize] = Transition(index as u8);
            self.members[index].insert(Neighbourhood(bits));
            bits = match turn % 2 {
                0 => swap_bits(bits, 0b001_001_001, 2),
                _ => swap_bits(swap_bits(bits, 0b000_100_010, 2), 0b000_000_100, 4),
            };
            turn += 1;
        }
    }
}

/// Swaps each of the `bits` in `mask` with the one that is `distance` places higher.
const fn swap_bits(bits: u16, mask: u16, distance: u32) -> u16 {
    let differing = (bits ^ bits >> distance) & mask;
    bits ^ differing ^ differing << distance
}

impl Table {
    /// Whether the rule is the same in all eight orientations.
    pub(crate) fn is_isotropic(&self) -> bool {
        (TABLES.members.iter()).all(|members| self.common_state(members).is_some())
    }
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
pub struct Transition(u8);

impl Transition {
    pub(crate) const COUNT: usize = 102;

    /// All 102 in order, from `B0` to `S8`. See [`Transition`] for an example.
    pub fn all() -> impl Iterator<Item = Transition> {
        (0..Transition::COUNT as u8).map(Transition)
    }

    /// The transition that decides the centre of `square[y][x]`. See [`Transition`] for an example.
    pub fn of(square: [[bool; 3]; 3]) -> Transition {
        Transition::around(Neighbourhood::from_square(square))
    }

    pub(crate) fn around(around: Neighbourhood) -> Transition {
        TABLES.of[usize::from(around.0)]
    }

    /// Its place in the order of [`all`](Self::all).
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    /// The neighbourhoods that it decides.
    fn members(self) -> &'static Table {
        &TABLES.members[self.index()]
    }

    /// Whether the cell is dead beforehand. If not, this is a survival.
    pub fn is_birth(self) -> bool {
        self.index() < BIRTHS
    }

    /// How many of the eight neighbours are alive.
    pub fn neighbours(self) -> usize {
        TABLES.names[self.index() % BIRTHS].0.into()
    }

    /// Hensel's letter for their arrangement. Counts of 0 and 8 have none.
    pub fn letter(self) -> Option<char> {
        TABLES.names[self.index() % BIRTHS].1
    }
}

impl fmt::Display for Transition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = format!(
            "{}{}",
            if self.is_birth() { 'B' } else { 'S' },
            self.neighbours()
        );
        if let Some(letter) = self.letter() {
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
        let is_meant = |known: &Transition| known.to_string().eq_ignore_ascii_case(text.trim());
        Transition::all().find(is_meant).ok_or_else(|| {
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
        let mut table = Table::EMPTY;
        for transition in transitions {
            table.insert_all(transition.members());
        }
        Rule::from_table(table, Topology::Infinite)
    }

    /// The births and survivals in order, or `None` if the rule tells directions apart.
    ///
    /// See [`from_transitions`](Rule::from_transitions) for an example.
    #[inline] // Only the crates that call it compile it.
    pub fn transitions(&self) -> Option<Vec<Transition>> {
        let mut transitions = Vec::new();
        for transition in Transition::all() {
            if self.table.common_state(transition.members())? {
                transitions.push(transition);
            }
        }
        Some(transitions)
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
