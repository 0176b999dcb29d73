//! One 512-bit vector type, and its implementations for each instruction set.
//!
//! fearless_simd provides SSE2, AVX2, NEON and WebAssembly. Its AVX-512 needs the features of Ice
//! Lake, which Skylake and Cascade Lake servers lack, so that one is written here with `std::arch`.

#[cfg(target_arch = "x86_64")]
mod avx512;
mod level;
mod portable;
mod vector;

pub(crate) use level::{Backend, Level, baseline_simd, with_simd};
pub(crate) use vector::{Simd, Vector};
