//! The SIMD kernel: one generation of a 32×32 window, 256 cells at a time.
//!
//! A row is a `u32` with its leftmost cell in bit 0, so a shift gives the cells to either side.
//! The 32 rows are dealt out over four vectors like cards: row `y` is lane `y / 4` of vector
//! `y % 4`. The rows above and below a vector's rows are then simply the previous and the next
//! vector, and only the first and last need their lanes moved.
//!
//! A window does not know what lies around it, so each generation spoils one more cell at every
//! border. Callers keep a margin as wide as the number of generations that they run.

mod bitmap;
mod exceptions;
mod formulas;

pub(super) use bitmap::{Bitmap, Rows, slide};
use exceptions::WithExceptions;
use fearless_simd::{Level, Simd, dispatch};
pub(super) use formulas::Formula;
use formulas::{Life, Lookup, Totalistic};

use crate::rule::Table;

/// Work that is compiled once for each instruction set and each kind of rule.
pub(super) trait Job {
    type Output;

    /// Must be `#[inline(always)]`, like all that it calls, to be compiled for `simd`.
    fn run<S: Simd>(self, simd: S, formula: &impl Formula) -> Self::Output;
}

/// A rule in its fastest form, and the instruction set to run it with.
#[derive(Clone, Debug)]
pub(crate) struct Kernel {
    level: Level,
    table: Table,
    formula: AnyFormula,
}

#[derive(Clone, Debug)]
enum AnyFormula {
    Life,
    Totalistic(Totalistic),
    WithExceptions(WithExceptions),
    Lookup(Lookup),
}

impl Kernel {
    /// The kernel for the best instruction set that this processor has.
    pub fn new(table: &Table) -> Kernel {
        Kernel::at_level(Level::new(), table)
    }

    pub(super) fn at_level(level: Level, table: &Table) -> Kernel {
        let formula = if *table == Table::LIFE {
            AnyFormula::Life
        } else if let Some(counts) = table.counts() {
            AnyFormula::Totalistic(Totalistic::new(counts))
        } else if let Some(nearly_totalistic) = WithExceptions::new(table) {
            AnyFormula::WithExceptions(nearly_totalistic)
        } else {
            AnyFormula::Lookup(Lookup::new(table))
        };
        Kernel {
            level,
            table: *table,
            formula,
        }
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    pub(super) fn is_life(&self) -> bool {
        matches!(self.formula, AnyFormula::Life)
    }

    /// About how many times longer than under Life a pass over a tile takes.
    pub fn cost(&self) -> u64 {
        match self.formula {
            AnyFormula::Life => 1,
            AnyFormula::Totalistic(_) => 2,
            AnyFormula::WithExceptions(_) => 3,
            AnyFormula::Lookup(_) => 5,
        }
    }

    #[inline]
    pub(super) fn run<J: Job>(&self, job: J) -> J::Output {
        match &self.formula {
            AnyFormula::Life => dispatch!(self.level, simd => job.run(simd, &Life)),
            AnyFormula::Totalistic(formula) => {
                dispatch!(self.level, simd => job.run(simd, formula))
            }
            AnyFormula::WithExceptions(formula) => {
                dispatch!(self.level, simd => job.run(simd, formula))
            }
            AnyFormula::Lookup(formula) => dispatch!(self.level, simd => job.run(simd, formula)),
        }
    }
}
