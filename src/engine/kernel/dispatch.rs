//! Picking the formula for a rule, and the instruction set for the processor.

use std::hint::black_box;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};

use super::bitmap::{Bitmap, Rows, has_wide_vectors};
use super::counts::{Life, Totalistic};
use super::exceptions::WithExceptions;
use super::formula::{Formula, Job};
use super::lookup::Lookup;
use crate::rule::Table;

/// A rule in its fastest form, and the instruction set to run it with.
#[derive(Clone, Debug)]
pub(crate) struct Kernel {
    level: Level,
    table: Table,
    /// `None` stands for Life.
    other: Option<OtherFormula>,
}

/// The formulas that are long enough for a call not to matter, so one copy of a job serves them all.
#[derive(Clone, Debug)]
enum OtherFormula {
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
        let other = (*table != Table::LIFE).then(|| {
            if let Some(counts) = table.counts() {
                OtherFormula::Totalistic(Totalistic::new(counts))
            // With wide vectors, a lookup is faster than even a few exceptions.
            } else if let Some(near) = WithExceptions::new(table).filter(|_| !is_wide(level)) {
                OtherFormula::WithExceptions(near)
            } else {
                OtherFormula::Lookup(Lookup::new(table))
            }
        });
        Kernel {
            level,
            table: *table,
            other,
        }
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    pub fn is_life(&self) -> bool {
        self.other.is_none()
    }

    /// About how many times longer than under Life a pass over a tile takes, as measured on soups.
    pub fn cost(&self) -> u64 {
        match self.other {
            None => 1,
            Some(OtherFormula::Totalistic(_)) => 2,
            Some(OtherFormula::Lookup(_)) if !is_wide(self.level) => 5,
            Some(OtherFormula::Lookup(_) | OtherFormula::WithExceptions(_)) => 3,
        }
    }

    /// The work of one of HashLife's results, fitted over some 300 runs with AVX2. Three in four run the
    /// kernel for four passes, and the rest of the time is lookups, which wide vectors do not speed up.
    #[inline]
    pub fn cost_of_result(&self) -> u64 {
        3 * self.cost() + if is_wide(self.level) { 3 } else { 2 }
    }

    #[inline]
    pub fn run<J: Job>(&self, job: J) -> J::Output {
        match &self.other {
            None => dispatch!(self.level, simd => job.run(simd, &Life)),
            Some(formula) => dispatch!(self.level, simd => job.run(simd, formula)),
        }
    }

    /// The live cells in all of `bitmaps`.
    pub fn population(&self, bitmaps: &[Bitmap]) -> u64 {
        dispatch!(self.level, simd => count_cells(simd, bitmaps))
    }
}

impl Formula for OtherFormula {
    #[inline(always)]
    fn step<S: Simd>(&self, cells: Rows<S>) -> Rows<S> {
        match self {
            OtherFormula::Totalistic(formula) => step_out_of_line(formula, cells),
            OtherFormula::WithExceptions(formula) => step_out_of_line(formula, cells),
            OtherFormula::Lookup(formula) => step_out_of_line(formula, cells),
        }
    }
}

#[inline(never)]
fn step_out_of_line<S: Simd>(formula: &impl Formula, cells: Rows<S>) -> Rows<S> {
    #[repr(align(64))]
    struct Aligned;

    cells.simd().vectorize(
        #[inline(always)]
        || {
            // Left to itself, the compiler spills vectors to a stack that is not aligned for them,
            // and a spill across two pages stalls every step.
            black_box(&mut (Aligned, 0_u8));
            formula.step(cells)
        },
    )
}

#[inline(always)]
fn count_cells<S: Simd>(simd: S, bitmaps: &[Bitmap]) -> u64 {
    let mut counts = u64x8::splat(simd, 0);
    for bitmap in bitmaps {
        let Rows([even, odd]) = bitmap.load(simd);
        counts += even.bitcast::<u64x8<S>>().count_ones() + odd.bitcast::<u64x8<S>>().count_ones();
    }
    counts.reduce_sum()
}

fn is_wide(level: Level) -> bool {
    dispatch!(level, simd => has_wide_vectors(simd))
}
