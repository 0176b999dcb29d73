//! Steps windows of 64×64 cells with SIMD. A window may start at any chunk of the arena.
//!
//! A window has the layout of the kernel's [`Torus`], as a `Bitboard` does, and the same step. In
//! that layout, each byte of a vector lies in a different chunk.
//!
//! A window is stepped without its surroundings. The resulting errors travel inwards by one cell in
//! each generation, so after a burst only the interior is exact.

use super::chunks::{ChunkMap, ChunkPosition, ChunkSet, INTERIOR, SIDE_IN_CHUNKS, with_neighbours};
use crate::engine::kernel::{
    Gates, Level, Life, Simd, Torus, Totalistic, Vector, align_stack, step_torus, with_simd,
};
use crate::rule::Counts;

/// A vertical strip of the arena, 64 cells wide. Row `y` is `self.0[y % 8][y / 8]`. The eight extra
/// words keep the same rows of two strips from mapping to the same cache sets.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct ArenaStrip(pub [[u64; SIDE_IN_CHUNKS + 8]; 8]);

impl ArenaStrip {
    /// This strip's part of vector `i`, for a window whose top row of chunks is `top`.
    #[inline(always)]
    fn words(&self, i: usize, top: usize) -> &[u64; 8] {
        &self.0[i][top..top + 8].as_chunks().0[0]
    }

    #[inline(always)]
    fn words_mut(&mut self, i: usize, top: usize) -> &mut [u64; 8] {
        &mut self.0[i][top..top + 8].as_chunks_mut().0[0]
    }
}

/// The strips from left to right. There is one extra, since every window is read from two strips.
pub(crate) type ArenaStrips = [ArenaStrip; SIDE_IN_CHUNKS / 8 + 1];

/// For each word of a vector, the mask of the cells that lie in a window's interior.
pub(crate) const INTERIOR_CELLS: [u64; 8] = {
    let mut words = [0x00ff_ffff_ffff_ff00; 8];
    (words[0], words[7]) = (0, 0);
    words
};

/// A window that has been stepped.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Window {
    /// Row `y` is `cells[y % 8][y / 8]`.
    pub cells: Torus,
    /// The window's top-left chunk.
    pub corner: ChunkPosition,
    /// The chunks of the interior that differ from two generations before.
    pub changed: ChunkSet,
    /// The chunks of the interior that hold a live cell.
    pub occupied: ChunkSet,
}

/// A B/S rule, and the instruction set to run it with.
pub(crate) struct WindowKernel {
    level: Level,
    /// `None` for Life, which has a faster formula of its own.
    rule: Option<Totalistic>,
}

impl WindowKernel {
    pub fn new(level: Level, counts: Counts) -> WindowKernel {
        let rule = (counts != Counts::LIFE).then(|| Totalistic::new(counts));
        WindowKernel { level, rule }
    }

    /// Covers `chunks` with the interiors of windows, and returns those windows stepped by
    /// `generations`.
    ///
    /// `chunks` is left empty, and the windows are stored in `scratch`. The chunks that their
    /// changes can reach in the next burst are added to `next`. Both maps are updated here rather
    /// than by the caller, so that the processor can overlap this scalar work with the vector work.
    pub fn step<'a>(
        &self,
        strips: &ArenaStrips,
        chunks: &mut ChunkMap,
        generations: u64,
        scratch: &'a mut Vec<Window>,
        next: Option<&mut ChunkMap>,
    ) -> &'a [Window] {
        let count = match &self.rule {
            None => {
                with_simd!(self.level, simd => step(simd, &Life, strips, chunks, generations, scratch, next))
            }
            Some(rule) => {
                with_simd!(self.level, simd => step(simd, rule, strips, chunks, generations, scratch, next))
            }
        };
        &scratch[..count]
    }

    /// Copies the interiors of `windows` to `strips`, and updates the `occupied` bits of their
    /// chunks.
    pub fn store(
        &self,
        windows: &[Window],
        strips: &mut ArenaStrips,
        occupied: &mut [u64; SIDE_IN_CHUNKS],
    ) {
        with_simd!(self.level, simd => store(simd, windows, strips, occupied));
    }
}

#[inline(always)]
fn step<S: Simd>(
    simd: S,
    rule: &impl Gates,
    strips: &ArenaStrips,
    chunks: &mut ChunkMap,
    generations: u64,
    scratch: &mut Vec<Window>,
    mut next: Option<&mut ChunkMap>,
) -> usize {
    align_stack();
    let (mut count, mut upcoming) = (0, chunks.take_window());
    while let Some(corner) = upcoming {
        if count == scratch.len() {
            scratch.resize(2 * count + 1, Window::default());
        }
        let window = &mut scratch[count];
        (window.corner, count, upcoming) = (corner, count + 1, chunks.take_window());
        let (strip, shift, top) = locate(window.corner);
        let mut cells = Torus::default();
        for (i, cells) in cells.iter_mut().enumerate() {
            let left = simd.load_words(strips[strip].words(i, top));
            let right = simd.load_words(strips[strip + 1].words(i, top));
            *cells = (left.shr_words(shift) | right.shl_words(1).shl_words(63 - shift)).words();
        }
        for remaining in (0..generations).rev() {
            if remaining == 1 {
                window.cells = cells;
            }
            // The margin comes out wrong in any case, so its sides need not be joined.
            step_torus::<S, false>(simd, rule, &mut cells);
        }
        let [mut changed, mut occupied] = [simd.splat(0); 2];
        for (words, stored) in cells.iter().zip(&mut window.cells) {
            let cells = simd.load_words(words);
            changed = changed | cells ^ simd.load_words(stored);
            occupied = occupied | cells;
            *stored = cells.words();
        }
        // Each byte of these unions of all eight vectors stands for one chunk.
        window.changed = changed.nonzero_bytes() & INTERIOR;
        window.occupied = occupied.nonzero_bytes() & INTERIOR;
        if let Some(next) = &mut next {
            next.add(corner, with_neighbours(window.changed));
        }
    }
    count
}

#[inline(always)]
fn store<S: Simd>(
    simd: S,
    windows: &[Window],
    strips: &mut ArenaStrips,
    occupied: &mut [u64; SIDE_IN_CHUNKS],
) {
    let interior = simd.load_words(&INTERIOR_CELLS);
    for window in windows {
        let (strip, shift, top) = locate(window.corner);
        let masks = [
            interior.shl_words(shift),
            interior.shr_words(1).shr_words(63 - shift),
        ];
        for (i, cells) in window.cells.iter().enumerate() {
            let cells = simd.load_words(cells);
            let parts = [
                cells.shl_words(shift),
                cells.shr_words(1).shr_words(63 - shift),
            ];
            for side in 0..2 {
                let words = strips[strip + side].words_mut(i, top);
                let old = simd.load_words(words);
                *words = (old ^ (old ^ parts[side]) & masks[side]).words();
            }
        }
        let (left, bytes) = (window.corner.0, window.occupied.to_le_bytes());
        for y in 1..7 {
            occupied[top + y] = occupied[top + y] & !(0x7e << left) | u64::from(bytes[y]) << left;
        }
    }
}

/// For the window at a position: the index of its left strip, its offset in cells within that
/// strip, and its top row of chunks.
///
/// The `% 8` on the strip and the `min` never change a valid position. They let the compiler remove
/// the bounds checks.
#[inline(always)]
fn locate((left, top): ChunkPosition) -> (usize, u32, usize) {
    (
        left / 8 % 8,
        left as u32 % 8 * 8,
        top.min(SIDE_IN_CHUNKS - 8),
    )
}
