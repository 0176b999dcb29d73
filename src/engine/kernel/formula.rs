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

/// Runs the body of a step that is not inlined.
#[inline(always)]
pub(super) fn out_of_line<S: Simd>(simd: S, step: impl FnOnce() -> Rows<S>) -> Rows<S> {
    #[repr(align(64))]
    struct Aligned;

    simd.vectorize(
        #[inline(always)]
        || {
            // Left to itself, the compiler spills vectors to a stack that is not aligned for them.
            // Where one then lay across two pages, a step was measured to take a third longer.
            std::hint::black_box(&mut (Aligned, 0_u8));
            step()
        },
    )
}
