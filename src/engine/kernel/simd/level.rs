//! Choosing the instruction set at run time.

use std::sync::LazyLock;

use fearless_simd::Level as PortableLevel;

#[cfg(target_arch = "x86_64")]
use super::avx512::Avx512;
use super::portable::Portable;

/// The instruction sets to run with. The processor is known to have them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Level {
    pub backend: Backend,
    /// For byte shuffles and counting bits, which are written directly on fearless_simd.
    pub portable: PortableLevel,
}

/// The implementations of [`Simd`](super::Simd) that every job is compiled for. There are few,
/// since each adds to every user's build time. SSE4.2 would add nothing that the jobs use.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    Baseline(Portable<baseline::Token>),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx2(Portable<fearless_simd::Avx2>),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
}

impl Level {
    /// The best that this processor has. As in fearless_simd, building with
    /// `--cfg disable_dispatch_avx512` leaves out AVX-512.
    pub fn best() -> Level {
        let portable = PortableLevel::new();
        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = Avx512::detect().filter(|_| !cfg!(disable_dispatch_avx512)) {
            let backend = Backend::Avx512(avx512);
            return Level { backend, portable };
        }
        Level::portable(portable)
    }

    /// The level for work that is too short to detect one: [`Level::best`], remembered. A test may
    /// choose another with `Level::with_each`.
    #[inline]
    pub fn current() -> Level {
        static BEST: LazyLock<Level> = LazyLock::new(Level::best);
        #[cfg(test)]
        if let Some(level) = UNDER_TEST.get() {
            return level;
        }
        *BEST
    }

    /// The best that fearless_simd offers at `portable`, up to AVX2.
    pub fn portable(portable: PortableLevel) -> Level {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(avx2) = portable.as_avx2() {
            let backend = Backend::Avx2(Portable(avx2));
            return Level { backend, portable };
        }
        let backend = Backend::Baseline(baseline_simd());
        Level { backend, portable }
    }

    /// Whether a vector fits in one register.
    pub fn is_avx512(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        return matches!(self.backend, Backend::Avx512(_));
        #[cfg(not(target_arch = "x86_64"))]
        false
    }

    /// Every level that this processor has, from the lowest to the best.
    #[cfg(test)]
    pub fn all() -> Vec<Level> {
        let mut levels = Vec::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        {
            use fearless_simd::Simd;
            let best = PortableLevel::new();
            let lower = [
                best.as_sse2().map(Simd::level),
                best.as_sse4_2().map(Simd::level),
                best.as_avx2()
                    .filter(|_| Level::best().is_avx512())
                    .map(Simd::level),
            ];
            levels.extend(lower.into_iter().flatten().map(Level::portable));
        }
        levels.push(Level::best());
        levels
    }

    /// Runs `check` with each level that this processor has as this thread's [`Level::current`].
    #[cfg(test)]
    pub fn with_each(mut check: impl FnMut()) {
        for level in Level::all() {
            UNDER_TEST.set(Some(level));
            check();
        }
        UNDER_TEST.set(None);
    }
}

#[cfg(test)]
thread_local! {
    static UNDER_TEST: std::cell::Cell<Option<Level>> = const { std::cell::Cell::new(None) };
}

/// The instruction set that the target always has, for short work outside a job.
#[inline]
pub(crate) fn baseline_simd() -> Portable<baseline::Token> {
    Portable(baseline::token())
}

/// Evaluates `$work` with `$simd` bound to the [`Simd`](super::Simd) of a [`Level`].
macro_rules! with_simd {
    ($level:expr, $simd:ident => $work:expr) => {{
        use $crate::engine::kernel::{Backend, Simd};
        match $level.backend {
            Backend::Baseline($simd) => Simd::vectorize(
                $simd,
                #[inline(always)]
                || $work,
            ),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Backend::Avx2($simd) => Simd::vectorize(
                $simd,
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512($simd) => Simd::vectorize(
                $simd,
                #[inline(always)]
                || $work,
            ),
        }
    }};
}
pub(crate) use with_simd;

/// Defines the module `baseline`, with the first instruction set that the target always has.
macro_rules! baseline {
    ($($condition:meta => $token:ident, $proof:ident;)*) => {
        mod baseline {
            $(
                #[cfg($condition)]
                pub type Token = fearless_simd::$token;

                #[cfg($condition)]
                #[inline]
                pub fn token() -> Token {
                    let proof = fearless_simd::Level::baseline().$proof();
                    proof.expect("the target always has this instruction set")
                }
            )*

            #[cfg(not(any($($condition),*)))]
            pub type Token = fearless_simd::Fallback;

            #[cfg(not(any($($condition),*)))]
            pub fn token() -> Token {
                Token::new()
            }
        }
    };
}

baseline! {
    all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2", target_feature = "fxsr")
        => Sse2, as_sse2;
    all(target_arch = "aarch64", target_feature = "neon") => Neon, as_neon;
    all(target_arch = "wasm32", target_feature = "simd128") => WasmSimd128, as_wasm_simd128;
}
