//! A search for the places at which an eater survives an active pattern, on either bitboard.

use std::ops::{BitAnd, BitOr};

use sparse_life::{Bitboard, Board, Transform};

use super::plain::Plain;

/// The eater is tried at every offset up to this, on both axes.
const REACH: i64 = 12;
const GENERATIONS: u32 = 100;
/// An eater has survived once it has been intact again for this many generations.
const RECOVERY: u32 = 10;

pub const PLACEMENTS: u64 = 8 * (2 * REACH as u64 + 1).pow(2);

pub trait Cells: Copy + PartialEq + BitAnd<Output = Self> + BitOr<Output = Self> {
    fn of(board: &Board) -> Self;
    fn translated(&self, offset: (i64, i64)) -> Self;
    fn step(&mut self);
}

macro_rules! cells {
    ($($Type:ident),*) => {$(
        impl Cells for $Type {
            fn of(board: &Board) -> $Type {
                board.iter().collect()
            }

            #[inline(always)]
            fn translated(&self, offset: (i64, i64)) -> $Type {
                $Type::translated(self, offset)
            }

            #[inline(always)]
            fn step(&mut self) {
                $Type::step(self);
            }
        }
    )*};
}

cells!(Bitboard, Plain);

pub struct CatalystSearch<C> {
    active: C,
    /// Each orientation of the eater, and its cells with their neighbours.
    eaters: [(C, C); 8],
}

impl<C: Cells> CatalystSearch<C> {
    pub fn new(active: &Board, eater: &Board) -> CatalystSearch<C> {
        let oriented = |transform| {
            let eater = eater.transformed(transform).unwrap();
            (C::of(&eater), C::of(&eater.dilated().unwrap()))
        };
        CatalystSearch {
            active: C::of(active),
            eaters: Transform::ALL.map(oriented),
        }
    }

    /// The number of placements at which the eater is disturbed and recovers.
    #[inline(always)]
    pub fn run(&self) -> usize {
        let mut found = 0;
        for (eater, zone) in &self.eaters {
            for y in -REACH..=REACH {
                for x in -REACH..=REACH {
                    let (eater, zone) = (eater.translated((x, y)), zone.translated((x, y)));
                    found += usize::from(self.recovers(eater, zone));
                }
            }
        }
        found
    }

    #[inline(always)]
    fn recovers(&self, eater: C, zone: C) -> bool {
        let (mut cells, mut last_disturbed) = (self.active | eater, None);
        for generation in 0..GENERATIONS {
            cells.step();
            if (cells & zone) != eater {
                last_disturbed = Some(generation);
            } else if last_disturbed.is_some_and(|last| generation - last == RECOVERY) {
                return true;
            }
        }
        false
    }
}

impl CatalystSearch<Plain> {
    /// Runs the whole search as if it were built with `-C target-cpu=x86-64-v3`, where the
    /// processor has AVX2.
    pub fn run_with_avx2(&self) -> usize {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
            return fearless_simd::Simd::vectorize(
                avx2,
                #[inline(always)]
                || self.run(),
            );
        }
        self.run()
    }
}
