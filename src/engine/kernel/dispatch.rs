//! Picking the formula for a rule, and the instruction set for the processor.

use fearless_simd::{Level, dispatch};

use super::bitmap::has_wide_vectors;
use super::counts::{Life, Totalistic};
use super::exceptions::WithExceptions;
use super::formula::Job;
use super::lookup::Lookup;
use crate::rule::Table;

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

    pub fn at_level(level: Level, table: &Table) -> Kernel {
        let formula = if *table == Table::LIFE {
            AnyFormula::Life
        } else if let Some(counts) = table.counts() {
            AnyFormula::Totalistic(Totalistic::new(counts))
        } else if let Some(nearly_life) = WithExceptions::new(table)
            // With wide vectors, a lookup is faster than even a few exceptions.
            && !is_wide(level)
        {
            AnyFormula::WithExceptions(nearly_life)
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

    pub fn is_life(&self) -> bool {
        matches!(self.formula, AnyFormula::Life)
    }

    /// About how many times longer than under Life a pass over a tile takes.
    pub fn cost(&self) -> u64 {
        match self.formula {
            AnyFormula::Life => 1,
            AnyFormula::Totalistic(_) => 2,
            AnyFormula::WithExceptions(_) => 3,
            AnyFormula::Lookup(_) if is_wide(self.level) => 3,
            AnyFormula::Lookup(_) => 5,
        }
    }

    #[inline]
    pub fn run<J: Job>(&self, job: J) -> J::Output {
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

fn is_wide(level: Level) -> bool {
    dispatch!(level, simd => has_wide_vectors(simd))
}
