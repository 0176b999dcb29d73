//! What the kernel runs: a job, with a rule's formula.

use fearless_simd::Simd;

use super::bitmap::Rows;

/// A rule in a form that can step a whole bitmap.
pub(crate) trait Formula {
    /// The next generation. The cells on the bitmap's border are spoiled.
    ///
    /// Only Life's is inlined. The others are long enough for a call not to matter.
    fn step<S: Simd>(&self, cells: Rows<S>) -> Rows<S>;
}

/// Work that is compiled once for each instruction set and each formula.
pub(crate) trait Job {
    type Output;

    /// Must be `#[inline(always)]`, like all that it calls, to be compiled for `simd`.
    fn run<S: Simd>(self, simd: S, formula: &impl Formula) -> Self::Output;
}
