//! Two-state rules: one table over the 3×3 neighbourhood, and the shape of the grid.

mod notation;
mod topology;

use std::hash::{Hash, Hasher};

pub(crate) use notation::States;
use notation::{Notation, Shape};
pub(crate) use topology::Topology;

/// The live cells of a 3×3 square, one bit each, in reading order from bit 8 down to bit 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Neighbourhood(pub u16);

impl Neighbourhood {
    /// The offsets `(dx, dy)` of the nine cells from the centre, in reading order.
    #[rustfmt::skip]
    pub const OFFSETS: [(i64, i64); 9] = [
        (-1, -1), (0, -1), (1, -1),
        (-1,  0), (0,  0), (1,  0),
        (-1,  1), (0,  1), (1,  1),
    ];

    /// All 512 neighbourhoods.
    pub fn all() -> impl Iterator<Item = Neighbourhood> {
        (0..512).map(Neighbourhood)
    }

    /// The bit of the cell at `(dx, dy)` from the centre.
    pub const fn bit(dx: i64, dy: i64) -> u16 {
        1 << (4 - 3 * dy - dx)
    }

    /// Counts in the live cell at `(dx, dy)` from the centre.
    pub fn add(&mut self, dx: i64, dy: i64) {
        self.0 |= Neighbourhood::bit(dx, dy);
    }

    pub const fn centre_is_alive(self) -> bool {
        self.0 & Neighbourhood::bit(0, 0) != 0
    }

    /// How many of the eight cells around the centre are alive.
    pub const fn count(self) -> u32 {
        (self.0 & !Neighbourhood::bit(0, 0)).count_ones()
    }

    fn upside_down(self) -> Neighbourhood {
        self.mapped(|dx, dy| (dx, -dy))
    }

    fn transposed(self) -> Neighbourhood {
        self.mapped(|dx, dy| (dy, dx))
    }

    fn mapped(self, moved: impl Fn(i64, i64) -> (i64, i64)) -> Neighbourhood {
        let mut image = Neighbourhood::default();
        for (dx, dy) in Neighbourhood::OFFSETS {
            if self.0 & Neighbourhood::bit(dx, dy) != 0 {
                let (dx, dy) = moved(dx, dy);
                image.add(dx, dy);
            }
        }
        image
    }
}

/// A rule that looks only at a cell and its number of live neighbours. Bit n is for n neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Counts {
    pub birth: u16,
    pub survival: u16,
}

impl Counts {
    pub const LIFE: Counts = Counts {
        birth: 1 << 3,
        survival: 1 << 2 | 1 << 3,
    };
}

/// The centre's next state for each of the 512 neighbourhoods.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Table([u64; 8]);

impl Table {
    pub const LIFE: Table = Table::from_counts(Counts::LIFE);

    pub const fn from_counts(counts: Counts) -> Table {
        let mut words = [0; 8];
        let mut index = 0;
        while index < 512 {
            let around = Neighbourhood(index as u16);
            let allowed = if around.centre_is_alive() {
                counts.survival
            } else {
                counts.birth
            };
            words[index / 64] |= ((allowed >> around.count() & 1) as u64) << (index % 64);
            index += 1;
        }
        Table(words)
    }

    pub fn from_fn(mut lives: impl FnMut(Neighbourhood) -> bool) -> Table {
        let mut words = [0; 8];
        for around in Neighbourhood::all() {
            words[usize::from(around.0 / 64)] |= u64::from(lives(around)) << (around.0 % 64);
        }
        Table(words)
    }

    /// Whether the centre is alive in the next generation.
    #[inline]
    pub fn lives(&self, around: Neighbourhood) -> bool {
        self.0[usize::from(around.0 / 64 % 8)] >> (around.0 % 64) & 1 != 0
    }

    /// The birth and survival counts, if they say all that the table does.
    pub fn counts(&self) -> Option<Counts> {
        let mut counts = Counts {
            birth: 0,
            survival: 0,
        };
        for around in Neighbourhood::all().filter(|&around| self.lives(around)) {
            let allowed = if around.centre_is_alive() {
                &mut counts.survival
            } else {
                &mut counts.birth
            };
            *allowed |= 1 << around.count();
        }
        (Table::from_counts(counts) == *self).then_some(counts)
    }
}

/// A two-state rule, and the grid that it runs on. The default is Conway's Life, `B3/S23`.
///
/// It parses from Golly's notation, in either case, and prints in Golly's canonical form:
///
/// | Family | Examples |
/// |---|---|
/// | Births and survivals | `B36/S23`, `s23b36`, `B36_S23`, `23/36` (survivals first) |
/// | Life by name | `Life`, `LifeHistory`, `LifeSuper` |
/// | Isotropic non-totalistic | `B3/S2-i34q` |
/// | Hexagonal, von Neumann | `B2/S34H`, `B13/S012V` |
/// | Any table | `MAP` and 86, 22 (hexagonal) or 6 (von Neumann) digits in base 64 |
/// | Bounded plane, torus | `B3/S23:P30,20`, `B3/S23:T30,20`; a side of 0 is unbounded |
///
/// B0, Generations, Larger than Life and one-dimensional rules, rule tables, and shifted or twisted
/// grids are refused with [`ErrorKind::Unsupported`](crate::ErrorKind::Unsupported).
///
/// Rules are equal when they act alike on the same grid, however they were written.
///
/// ```
/// use sparse_life::{Rect, Rule};
///
/// assert_eq!("23/3".parse::<Rule>()?, Rule::LIFE);
///
/// let rule: Rule = "b2nic_s12:t8,6".parse()?;
/// assert_eq!(rule.to_string(), "B2cin/S12:T8,6");
/// assert_eq!(rule.grid(), Some(Rect::new((-4, -3), (3, 2))));
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Rule {
    table: Table,
    topology: Topology,
    notation: Notation,
}

impl Rule {
    /// Conway's Life, `B3/S23`, on the infinite plane.
    pub const LIFE: Rule = Rule {
        table: Table::LIFE,
        topology: Topology::Infinite,
        notation: Notation::BirthSurvival(Shape::Moore),
    };

    /// The cells that a bounded rule runs on, or `None` on the infinite plane.
    pub fn grid(&self) -> Option<crate::Rect> {
        self.topology.grid()
    }

    pub(crate) fn table(&self) -> &Table {
        &self.table
    }

    pub(crate) fn topology(&self) -> Topology {
        self.topology
    }
}

impl Default for Rule {
    fn default() -> Rule {
        Rule::LIFE
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Rule) -> bool {
        (self.table, self.topology) == (other.table, other.topology)
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.table, self.topology).hash(state);
    }
}
