//! The operations that the engines need of an instruction set.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// An instruction set. Holding a value proves that the processor has it.
///
/// Code that is generic over this trait must be `#[inline(always)]`, so that it is compiled inside
/// a call of [`Simd::vectorize`], with that instruction set enabled.
pub(crate) trait Simd: Copy {
    type Vector: Vector;

    /// Runs `work` in a function that is compiled for this instruction set.
    ///
    /// Nested calls cost nothing at run time. They let the compiler simplify a small piece before
    /// it inlines it, without which the kernel takes minutes to compile.
    fn vectorize<T>(self, work: impl FnOnce() -> T) -> T;

    fn splat(self, lane: u32) -> Self::Vector;

    fn load(self, lanes: &[u32; 16]) -> Self::Vector;

    fn load_words(self, words: &[u64; 8]) -> Self::Vector;

    fn load_bytes(self, bytes: &[u8; 64]) -> Self::Vector;

    /// Loads four lanes from each of four places.
    fn load_quarters(self, quarters: [&[u32; 4]; 4]) -> Self::Vector;
}

/// 512 bits, seen as 16 *lanes* of 32 bits or as 8 *words* of 64 bits.
pub(crate) trait Vector:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    fn lanes(self) -> [u32; 16];

    fn words(self) -> [u64; 8];

    /// Adds three vectors bit by bit, and returns the low and the high bits of the sums.
    fn full_add(self, second: Self, third: Self) -> (Self, Self);

    /// Shifts every lane towards its high bits, by fewer than 32.
    fn shl(self, bits: u32) -> Self;

    /// Shifts every lane towards its low bits, by fewer than 32.
    fn shr(self, bits: u32) -> Self;

    /// Puts `ends` in the first and the last lane, which must be zero, and then shifts those two
    /// left by `end_bits` and the others by `bits`.
    fn shl_with_ends(self, bits: u32, ends: [u32; 2], end_bits: u32) -> Self;

    /// Like [`Vector::shl_with_ends`], but shifts right.
    fn shr_with_ends(self, bits: u32, ends: [u32; 2], end_bits: u32) -> Self;

    /// Shifts every word towards its high bits, by fewer than 64.
    fn shl_words(self, bits: u32) -> Self;

    /// Shifts every word towards its low bits, by fewer than 64.
    fn shr_words(self, bits: u32) -> Self;

    /// Word `i` of the result is word `(i + 7) % 8`.
    fn previous_words(self) -> Self;

    /// Word `i` of the result is word `(i + 1) % 8`.
    fn next_words(self) -> Self;

    /// Moves each odd row of a bitmap to the lane of the even row below it. Row 31 wraps to row 0.
    fn above_even(self) -> Self;

    /// Moves each even row of a bitmap to the lane of the odd row above it. Row 0 wraps to row 31.
    fn below_odd(self) -> Self;

    /// One bit for each byte, which is set if the byte is not zero.
    fn nonzero_bytes(self) -> u64;
}
