//! Stepping a bitboard under Life, or under a rule that has been prepared for it.

use std::fmt;

use super::set::Bitboard;
use crate::engine::kernel::{
    Gates, Level, Life, Lookup, Totalistic, align_stack, step_torus, with_simd,
};
use crate::rule::{Counts, Topology};
use crate::{Error, ErrorKind, Result, Rule};

/// The grid that a bitboard stands for.
const GRID: Topology = Topology::Torus {
    width: 64,
    height: 64,
};

impl Bitboard {
    /// Runs one generation of Conway's Life.
    ///
    /// See [`Bitboard`] for an example.
    pub fn step(&mut self) {
        self.step_through(&Life);
    }

    /// Runs `generations` of Conway's Life, one by one.
    ///
    /// ```
    /// use sparse_life::{Bitboard, patterns};
    ///
    /// // A glider goes once round the torus.
    /// let glider = Bitboard::try_from(&patterns::get("glider")?)?;
    /// let mut cells = glider;
    /// cells.advance(4 * 64);
    /// assert_eq!(cells, glider);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    pub fn advance(&mut self, generations: u64) {
        for _ in 0..generations {
            self.step();
        }
    }

    pub(super) fn step_through(&mut self, gates: &impl Gates) {
        with_simd!(Level::current(), simd => {
            align_stack();
            step_torus::<_, true>(simd, gates, &mut self.0);
        });
    }
}

/// A rule that has been prepared to step [`Bitboard`]s. Preparing takes a few microseconds, so make
/// one for each rule and keep it.
///
/// ```
/// use sparse_life::{Bitboard, BitboardRule, Board};
///
/// let high_life = BitboardRule::new("B36/S23".parse()?)?;
/// let replicator = Bitboard::try_from(&"2b3o$bo2bo$o3bo$o2bo$3o!".parse::<Board>()?)?;
/// let mut cells = replicator;
/// high_life.advance(&mut cells, 12);
/// assert_eq!(cells, replicator.translated((-2, -2)) | replicator.translated((2, 2)));
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone)]
pub struct BitboardRule {
    rule: Rule,
    formula: Formula,
}

#[derive(Clone)]
enum Formula {
    Life,
    Totalistic(Counts, Totalistic),
    Lookup(Lookup),
}

impl BitboardRule {
    /// Prepares `rule`, which may be of any family. See [`BitboardRule`] for an example.
    ///
    /// # Errors
    /// If the rule names a grid other than `:T64,64`.
    pub fn new(rule: Rule) -> Result<BitboardRule> {
        if ![Topology::Infinite, GRID].contains(&rule.topology()) {
            let cause = format!("a bitboard is the grid :T64,64, so it cannot run {rule}");
            return Err(Error::new(ErrorKind::Unsupported, cause));
        }
        let formula = match rule.table().counts() {
            Some(Counts::LIFE) => Formula::Life,
            Some(counts) => Formula::Totalistic(counts, Totalistic::new(counts)),
            None => Formula::Lookup(Lookup::new(rule.table())),
        };
        Ok(BitboardRule { rule, formula })
    }

    /// The rule that was prepared.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Runs `cells` for one generation.
    pub fn step(&self, cells: &mut Bitboard) {
        match &self.formula {
            Formula::Life => cells.step(),
            Formula::Totalistic(_, gates) => cells.step_through(gates),
            Formula::Lookup(lookup) => lookup.step_torus(Level::current().portable, &mut cells.0),
        }
    }

    /// Runs `cells` for `generations`, one by one. See [`BitboardRule`] for an example.
    pub fn advance(&self, cells: &mut Bitboard, generations: u64) {
        for _ in 0..generations {
            self.step(cells);
        }
    }

    /// The birth and survival counts, if the rule depends on nothing else.
    pub(super) fn counts(&self) -> Option<Counts> {
        match self.formula {
            Formula::Life => Some(Counts::LIFE),
            Formula::Totalistic(counts, _) => Some(counts),
            Formula::Lookup(_) => None,
        }
    }
}

impl fmt::Debug for BitboardRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BitboardRule({})", self.rule)
    }
}
