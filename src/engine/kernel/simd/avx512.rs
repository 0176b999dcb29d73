//! The vector type on the subset of AVX-512 that every such processor since Skylake has.
//!
//! An [`Avx512`] is made only after the processor's features were checked, and a [`Register`] only
//! from an `Avx512` or another `Register`. So wherever either is in hand, the intrinsics can be
//! run.
#![expect(
    unsafe_code,
    reason = "no safe wrapper covers AVX-512 without VBMI, which runs the tiles twice as fast as AVX2"
)]

use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::vector::{Simd, Vector};

/// Proof that the processor has AVX-512 F, BW, DQ and VL, and the scalar extensions that came with
/// AVX2, such as BMI2.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Avx512> {
        // fearless_simd's AVX2 includes BMI1, BMI2, LZCNT and POPCNT.
        let is_supported = fearless_simd::Level::new().as_avx2().is_some()
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl");
        is_supported.then_some(Avx512(()))
    }
}

/// One 512-bit register.
#[derive(Clone, Copy)]
pub(crate) struct Register(__m512i);

/// Defines methods whose bodies call AVX-512 intrinsics.
macro_rules! intrinsics {
    ($(fn $name:ident($this:ident $(, $argument:ident: $type:ty)*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name($this $(, $argument: $type)*) -> $output {
            // SAFETY: `self` proves that the processor has these instructions. The bodies use no
            // pointers, and transmute only between vectors and integer arrays of the same size.
            unsafe { $body }
        }
    )*};
}

impl Simd for Avx512 {
    type Vector = Register;

    #[inline(always)]
    fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        #[inline]
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
        fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` proves that the processor has these features.
        unsafe { with_avx512(work) }
    }

    intrinsics! {
        fn splat(self, lane: u32) -> Register {
            Register(_mm512_set1_epi32(lane.cast_signed()))
        }

        fn load(self, lanes: &[u32; 16]) -> Register {
            Register(transmute::<[u32; 16], __m512i>(*lanes))
        }

        fn load_words(self, words: &[u64; 8]) -> Register {
            Register(transmute::<[u64; 8], __m512i>(*words))
        }

        fn load_bytes(self, bytes: &[u8; 64]) -> Register {
            Register(transmute::<[u8; 64], __m512i>(*bytes))
        }

        fn load_quarters(self, quarters: [&[u32; 4]; 4]) -> Register {
            let quarter = |i: usize| transmute::<[u32; 4], __m128i>(*quarters[i]);
            let low = _mm256_set_m128i(quarter(1), quarter(0));
            let high = _mm256_set_m128i(quarter(3), quarter(2));
            Register(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high))
        }
    }
}

impl Vector for Register {
    intrinsics! {
        fn lanes(self) -> [u32; 16] {
            transmute::<__m512i, [u32; 16]>(self.0)
        }

        fn words(self) -> [u64; 8] {
            transmute::<__m512i, [u64; 8]>(self.0)
        }

        fn full_add(self, second: Register, third: Register) -> (Register, Register) {
            // Each instruction overwrites its first operand, so finding the carry from the low bit
            // and not from `self` saves a copy. The carry is `second` if that equals `third`, and
            // else `!low`.
            let low = _mm512_ternarylogic_epi32::<0b1001_0110>(self.0, second.0, third.0);
            let high = _mm512_ternarylogic_epi32::<0b1101_0100>(second.0, third.0, low);
            (Register(low), Register(high))
        }

        fn shl(self, bits: u32) -> Register {
            Register(_mm512_sllv_epi32(self.0, _mm512_set1_epi32(bits.cast_signed())))
        }

        fn shr(self, bits: u32) -> Register {
            Register(_mm512_srlv_epi32(self.0, _mm512_set1_epi32(bits.cast_signed())))
        }

        fn shl_with_ends(self, bits: u32, ends: [u32; 2], end_bits: u32) -> Register {
            let bits = _mm512_mask_set1_epi32(_mm512_set1_epi32(bits.cast_signed()), 1 | 1 << 15, end_bits.cast_signed());
            Register(_mm512_sllv_epi32(self.with_ends(ends).0, bits))
        }

        fn shr_with_ends(self, bits: u32, ends: [u32; 2], end_bits: u32) -> Register {
            let bits = _mm512_mask_set1_epi32(_mm512_set1_epi32(bits.cast_signed()), 1 | 1 << 15, end_bits.cast_signed());
            Register(_mm512_srlv_epi32(self.with_ends(ends).0, bits))
        }

        fn shl_words(self, bits: u32) -> Register {
            Register(_mm512_sllv_epi64(self.0, _mm512_set1_epi64(bits.into())))
        }

        fn shr_words(self, bits: u32) -> Register {
            Register(_mm512_srlv_epi64(self.0, _mm512_set1_epi64(bits.into())))
        }

        fn previous_words(self) -> Register {
            Register(_mm512_alignr_epi64::<7>(self.0, self.0))
        }

        fn next_words(self) -> Register {
            Register(_mm512_alignr_epi64::<1>(self.0, self.0))
        }

        fn above_even(self) -> Register {
            let sources = _mm512_setr_epi32(15, 8, 9, 10, 11, 12, 13, 14, 0, 1, 2, 3, 4, 5, 6, 7);
            Register(_mm512_permutexvar_epi32(sources, self.0))
        }

        fn below_odd(self) -> Register {
            let sources = _mm512_setr_epi32(8, 9, 10, 11, 12, 13, 14, 15, 1, 2, 3, 4, 5, 6, 7, 0);
            Register(_mm512_permutexvar_epi32(sources, self.0))
        }

        fn nonzero_bytes(self) -> u64 {
            _mm512_test_epi8_mask(self.0, self.0)
        }
    }
}

impl Register {
    intrinsics! {
        fn with_ends(self, ends: [u32; 2]) -> Register {
            let with_first = _mm512_mask_set1_epi32(self.0, first_lane(), ends[0].cast_signed());
            Register(_mm512_mask_set1_epi32(with_first, 1 << 15, ends[1].cast_signed()))
        }
    }
}

/// The mask of lane 0, hidden from the compiler. Given the constant, it replaces one masked
/// broadcast with two slower insertions.
#[inline]
#[target_feature(enable = "avx512f")]
fn first_lane() -> u16 {
    let mut mask = 1_u16;
    // SAFETY: the assembly is only a comment.
    unsafe { asm!("/* {} */", inout(kreg) mask, options(pure, nomem, nostack, preserves_flags)) };
    mask
}

macro_rules! bitwise {
    ($($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl $operator for Register {
            type Output = Register;

            intrinsics! {
                fn $method(self, other: Register) -> Register {
                    Register($intrinsic(self.0, other.0))
                }
            }
        }
    )*};
}

bitwise!(BitAnd bitand _mm512_and_si512, BitOr bitor _mm512_or_si512, BitXor bitxor _mm512_xor_si512);

impl Not for Register {
    type Output = Register;

    intrinsics! {
        fn not(self) -> Register {
            Register(_mm512_xor_si512(self.0, _mm512_set1_epi32(-1)))
        }
    }
}
