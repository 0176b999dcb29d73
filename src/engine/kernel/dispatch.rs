//! Picking the formula for a rule, and the instruction set for the processor.

use fearless_simd::{dispatch, u32x16, u64x8};

use super::bitmap::{Bitmap, Formula, Rows};
use super::counts::{Life, Totalistic};
use super::exceptions::WithExceptions;
use super::lookup::{Lookup, align_stack, has_wide_shuffles};
use super::simd::{Level, Simd, with_simd};
use crate::rule::Table;

/// An engine's inner loop. It is compiled twice for each instruction set: for Life, and for all
/// other rules.
pub(crate) trait Job {
    type Output;

    /// Must be `#[inline(always)]`, like all that it calls, to be compiled for `simd`.
    fn run<S: Simd>(self, simd: S, formula: &impl Formula) -> Self::Output;
}

/// A rule in its fastest form, and the instruction set to run it with.
#[derive(Clone, Debug)]
pub(crate) struct Kernel {
    level: Level,
    table: Table,
    /// `None` stands for Life.
    other: Option<OtherFormula>,
}

/// The formulas that are too long to gain from inlining, so one copy of a job serves them all.
#[derive(Clone, Debug)]
enum OtherFormula {
    Totalistic(Totalistic),
    WithExceptions(WithExceptions),
    Lookup(Lookup, fearless_simd::Level),
}

impl Kernel {
    /// The kernel for the best instruction set that this processor has.
    pub fn new(table: &Table) -> Kernel {
        Kernel::at_level(Level::best(), table)
    }

    pub fn at_level(mut level: Level, table: &Table) -> Kernel {
        let is_lookup_fast = || has_wide_shuffles(level.portable);
        let other = if *table == Table::LIFE {
            None
        } else if let Some(counts) = table.counts() {
            Some(OtherFormula::Totalistic(Totalistic::new(counts)))
        } else if let Some(near) = WithExceptions::new(table).filter(|_| !is_lookup_fast()) {
            Some(OtherFormula::WithExceptions(near))
        } else {
            if !is_lookup_fast() {
                // On Skylake, running 512-bit instructions disables one of the three vector
                // execution ports that the lookup uses, so avoid AVX-512.
                level = Level::portable(level.portable);
            }
            Some(OtherFormula::Lookup(Lookup::new(table), level.portable))
        };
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
            Some(OtherFormula::Lookup(..)) if !self.level.is_avx512() => 5,
            Some(OtherFormula::Lookup(..) | OtherFormula::WithExceptions(_)) => 3,
        }
    }

    /// The work of one of HashLife's results, measured against the tiles on some 90 patterns under
    /// Life, and on soups under other rules. A leaf's result takes several passes of the kernel, and
    /// then hash lookups, which AVX-512 does not speed up as it does the tiles.
    #[inline]
    pub fn cost_of_result(&self) -> u64 {
        match self.level.is_avx512() {
            true => 4 * self.cost() + 2,
            false => 3 * self.cost() + 1,
        }
    }

    #[inline]
    pub fn run<J: Job>(&self, job: J) -> J::Output {
        match &self.other {
            None => with_simd!(self.level, simd => job.run(simd, &Life)),
            Some(formula) => with_simd!(self.level, simd => job.run(simd, formula)),
        }
    }

    /// The live cells in all of `bitmaps`.
    pub fn population(&self, bitmaps: &[Bitmap]) -> u64 {
        dispatch!(self.level.portable, simd => count_cells(simd, bitmaps))
    }
}

impl Formula for OtherFormula {
    #[inline(always)]
    fn step<S: Simd>(&self, cells: Rows<S>) -> Rows<S> {
        self.advance(cells, 1)
    }

    #[inline(always)]
    fn advance<S: Simd>(&self, cells: Rows<S>, generations: usize) -> Rows<S> {
        match self {
            OtherFormula::Totalistic(formula) => advance_out_of_line(formula, cells, generations),
            OtherFormula::WithExceptions(formula) => {
                advance_out_of_line(formula, cells, generations)
            }
            OtherFormula::Lookup(lookup, level) => lookup
                .advance(*level, &cells.store(), generations)
                .load(cells.simd),
        }
    }
}

#[inline(never)]
fn advance_out_of_line<S: Simd>(
    formula: &impl Formula,
    cells: Rows<S>,
    generations: usize,
) -> Rows<S> {
    cells.simd.vectorize(
        #[inline(always)]
        || {
            align_stack();
            formula.advance(cells, generations)
        },
    )
}

#[inline(always)]
fn count_cells<S: fearless_simd::Simd>(simd: S, bitmaps: &[Bitmap]) -> u64 {
    use fearless_simd::prelude::*;

    let mut counts = u64x8::splat(simd, 0);
    for Bitmap([even, odd]) in bitmaps {
        counts += u32x16::load_array_ref(simd, even)
            .bitcast::<u64x8<S>>()
            .count_ones();
        counts += u32x16::load_array_ref(simd, odd)
            .bitcast::<u64x8<S>>()
            .count_ones();
    }
    counts.reduce_sum()
}
