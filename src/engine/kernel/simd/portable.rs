//! The vector type on fearless_simd, which splits 512 bits over the registers that a processor has.

use fearless_simd::prelude::{Simd as Token, *};
use fearless_simd::{u8x64, u32x4, u32x8, u32x16, u64x8};

use super::vector::{Simd, Vector};

/// One of fearless_simd's instruction sets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable<T>(pub T);

impl<T: Token> Simd for Portable<T> {
    type Vector = u32x16<T>;

    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.vectorize(work)
    }

    #[inline(always)]
    fn splat(self, lane: u32) -> u32x16<T> {
        u32x16::splat(self.0, lane)
    }

    #[inline(always)]
    fn load(self, lanes: &[u32; 16]) -> u32x16<T> {
        u32x16::load_array_ref(self.0, lanes)
    }

    #[inline(always)]
    fn load_words(self, words: &[u64; 8]) -> u32x16<T> {
        u64x8::load_array_ref(self.0, words).bitcast()
    }

    #[inline(always)]
    fn load_bytes(self, bytes: &[u8; 64]) -> u32x16<T> {
        u8x64::load_array_ref(self.0, bytes).bitcast()
    }

    #[inline(always)]
    fn load_quarters(self, [a, b, c, d]: [&[u32; 4]; 4]) -> u32x16<T> {
        self.vectorize(
            #[inline(always)]
            || {
                let load = |lanes| u32x4::load_array_ref(self.0, lanes);
                load(a).combine(load(b)).combine(load(c).combine(load(d)))
            },
        )
    }
}

/// Defines methods whose bodies are functions of their own, for the reason given at
/// [`Simd::vectorize`].
macro_rules! vectorized {
    ($(fn $name:ident($this:ident $(, $argument:ident: $type:ty)*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name($this $(, $argument: $type)*) -> $output {
            $this.simd.vectorize(#[inline(always)] || $body)
        }
    )*};
}

impl<T: Token> Vector for u32x16<T> {
    vectorized! {
        fn lanes(self) -> [u32; 16] {
            self.into()
        }

        fn words(self) -> [u64; 8] {
            self.bitcast::<u64x8<T>>().into()
        }

        fn full_add(self, second: Self, third: Self) -> (Self, Self) {
            let differ = self ^ second;
            (differ ^ third, self & second | differ & third)
        }

        fn shl(self, bits: u32) -> Self {
            self << bits
        }

        fn shr(self, bits: u32) -> Self {
            self >> bits
        }

        fn shl_with_ends(self, bits: u32, ends: [u32; 2], end_bits: u32) -> Self {
            match has_shifts_by_lane(self.simd) {
                true => with_ends(self, ends) << lane_shifts(self.simd, bits, end_bits),
                false => with_ends(self << bits, [ends[0] << end_bits, ends[1] << end_bits]),
            }
        }

        fn shr_with_ends(self, bits: u32, ends: [u32; 2], end_bits: u32) -> Self {
            match has_shifts_by_lane(self.simd) {
                true => with_ends(self, ends) >> lane_shifts(self.simd, bits, end_bits),
                false => with_ends(self >> bits, [ends[0] >> end_bits, ends[1] >> end_bits]),
            }
        }

        fn shl_words(self, bits: u32) -> Self {
            (self.bitcast::<u64x8<T>>() << bits).bitcast()
        }

        fn shr_words(self, bits: u32) -> Self {
            (self.bitcast::<u64x8<T>>() >> bits).bitcast()
        }

        fn previous_words(self) -> Self {
            let words: u64x8<T> = self.bitcast();
            words.slide::<7>(words).bitcast()
        }

        fn next_words(self) -> Self {
            let words: u64x8<T> = self.bitcast();
            words.slide::<1>(words).bitcast()
        }

        fn above_even(self) -> Self {
            let (low, high) = self.split();
            high.slide::<7>(high).combine(low)
        }

        fn below_odd(self) -> Self {
            let (low, high): (u32x8<T>, _) = self.split();
            high.combine(low.slide::<1>(low))
        }

        fn nonzero_bytes(self) -> u64 {
            !self.bitcast::<u8x64<T>>().simd_eq(0).to_bitmask()
        }
    }
}

/// Whether one instruction can shift each lane by a different number of bits, as in AVX2.
#[inline(always)]
fn has_shifts_by_lane<T: Token>(_: T) -> bool {
    T::u32s::LEN >= 8
}

/// Fills the first and the last lane, which must be zero. The compiler makes much slower code if
/// they are assigned.
#[inline(always)]
fn with_ends<T: Token>(vector: u32x16<T>, [first, last]: [u32; 2]) -> u32x16<T> {
    let mut ends = [0; 16];
    (ends[0], ends[15]) = (first, last);
    vector | u32x16::load_array(vector.simd, ends)
}

/// The shift of each lane.
#[inline(always)]
fn lane_shifts<T: Token>(simd: T, bits: u32, end_bits: u32) -> u32x16<T> {
    let mut shifts = [bits; 16];
    (shifts[0], shifts[15]) = (end_bits, end_bits);
    u32x16::load_array(simd, shifts)
}
