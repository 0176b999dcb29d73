//! The rule itself: a table, a topology, and the notation that it prints in.

use std::hash::{Hash, Hasher};

use super::neighbourhood::Shape;
use super::table::Table;
use super::topology::Topology;

/// The notation that a rule was written in. As in Golly, the rule prints in the same notation.
#[derive(Clone, Copy, Debug)]
pub(super) enum Notation {
    BirthSurvival(Shape),
    Map(Shape),
    /// Whichever of those is shortest. It is worked out only when the rule is printed.
    Shortest,
}

/// A two-state rule, and the grid that it runs on. The default is Conway's Life, `B3/S23`.
///
/// It parses from Golly's notation, in either case, and prints in Golly's canonical form:
///
/// | Family | Examples |
/// |---|---|
/// | Births and survivals | `B36/S23`, `s23b36`, `B36_S23`, `23/36` (survivals first) |
/// | Well-known names | `Life`, `HighLife`, `Seeds`, `Day & Night` |
/// | Isotropic non-totalistic | `B3/S2-i34q` |
/// | Hexagonal, von Neumann | `B2/S34H`, `B13/S012V` |
/// | Any table | `MAP` and 86, 22 (hexagonal) or 6 (von Neumann) digits in base 64 |
/// | Bounded plane, torus | `B3/S23:P30,20`, `B3/S23:T30,20`; a side of 0 is unbounded |
/// | Shifted torus, Klein bottle | `B3/S23:T30+5,20`, `B3/S23:K30*,20`, `B3/S23:K30,20*+1` |
/// | Cross-surface, sphere | `B3/S23:C30,20`, `B3/S23:S30` |
///
/// `History`, `Super` or `Investigator` may come before the colon, and change nothing. B0,
/// Generations, Larger than Life and one-dimensional rules and rule tables are refused with
/// [`ErrorKind::Unsupported`](crate::ErrorKind::Unsupported). To build a rule without text, see
/// [`from_transitions`](Rule::from_transitions) and [`from_fn`](Rule::from_fn).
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
    pub(super) table: Table,
    pub(super) topology: Topology,
    pub(super) notation: Notation,
}

impl Rule {
    /// Conway's Life, `B3/S23`, on the infinite plane.
    pub const LIFE: Rule = Rule {
        table: Table::LIFE,
        topology: Topology::Infinite,
        notation: Notation::BirthSurvival(Shape::Moore),
    };

    /// The cells that a bounded rule runs on, or `None` on the infinite plane.
    ///
    /// See [`Rule`] for an example.
    pub fn grid(&self) -> Option<crate::Rect> {
        self.topology.grid()
    }

    /// The same transitions on the infinite plane.
    ///
    /// ```
    /// use sparse_life::Rule;
    ///
    /// assert_eq!("B3/S23:T30,20".parse::<Rule>()?.without_grid(), Rule::LIFE);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    #[must_use]
    pub fn without_grid(&self) -> Rule {
        self.with_topology(Topology::Infinite)
    }

    pub(crate) fn with_topology(self, topology: Topology) -> Rule {
        Rule { topology, ..self }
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
