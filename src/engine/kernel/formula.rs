//! What the kernel runs: a job, with a rule's formula.

use fearless_simd::Simd;

use super::bitmap::Rows;

/// A rule in a form that can step a whole bitmap.
pub(crate) trait Formula {
    /// The next generation. The cells on the bitmap's border are spoiled.
    fn step<S: Simd>(&self, cells: Rows<S>) -> Rows<S>;
}

/// Work that is compiled for each instruction set twice: for Life, and for all other rules.
pub(crate) trait Job {
    type Output;

    /// Must be `#[inline(always)]`, like all that it calls, to be compiled for `simd`.
    fn run<S: Simd>(self, simd: S, formula: &impl Formula) -> Self::Output;
}
