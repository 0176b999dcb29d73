//! Which neighbours a tile's changes wake, and for how many passes that holds.
//!
//! A cell has *changed* if it differs from two generations before. Changes spread by at most two
//! cells in a pass. So if every tile within 2n cells of a change is woken, the same list of tiles
//! can be stepped for n passes, called a *burst*, and only the last of those has to look for
//! changes and wake tiles.
//!
//! Long bursts suit a fresh soup, where every tile is awake anyway. Short ones suit thin ash, where
//! a wide reach would wake tiles for nothing. A [`BurstTuner`] moves between the two.

use super::layout::{HALF, MARGIN, SIDE};
use crate::engine::kernel::{Bitmap, Rows, Simd, Vector};

/// The longest burst. A change that reached further than half a tile could pass beyond the six
/// neighbours.
pub(super) const MAX_BURST: u64 = (HALF / MARGIN) as u64;

/// Some of a tile's six neighbours, one bit each.
pub(super) type Directions = u8;

/// Enough about a tile's changed cells to tell which neighbours they reach.
///
/// Each word has one bit for every 8×2 cells, which is set if one of them has changed. The two
/// words look at different columns, so that the columns which matter to each neighbour are exact in
/// a short burst.
#[derive(Clone, Copy, Debug)]
pub(super) struct ChangeSummary([u64; 2]);

impl ChangeSummary {
    pub const NONE: ChangeSummary = ChangeSummary([0; 2]);

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0[0] | self.0[1] == 0
    }
}

/// For each direction, the index of the word of a [`ChangeSummary`] to test. Word 0 serves the
/// left, upper-right and lower-right neighbours. They can share a word because, in a short burst,
/// the columns that matter on the left and on the right lie in different bytes. Word 1 is the
/// mirror image.
const SUMMARY_WORD: [usize; 6] = [1, 0, 0, 1, 1, 0];

/// The parts of a tile from which a change can enter each neighbour's own cells during one burst.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reach {
    pub passes: u64,
    /// The columns that each word of a summary looks at.
    columns: [u32; 2],
    /// For each direction, the bits of a summary that wake that neighbour.
    zones: [u64; 6],
}

impl Reach {
    /// The reach of a burst of 1 to [`MAX_BURST`] passes.
    #[inline]
    pub fn of(passes: u64) -> &'static Reach {
        static ALL: [Reach; MAX_BURST as usize] = [
            Reach::new(1),
            Reach::new(2),
            Reach::new(3),
            Reach::new(4),
            Reach::new(5),
            Reach::new(6),
            Reach::new(7),
        ];
        &ALL[passes as usize - 1]
    }

    const fn new(passes: u64) -> Reach {
        let distance = MARGIN * passes as u32;
        // Masks of the window's columns that are within `distance` of the tile's left edge and of
        // its right edge. The same masks serve for the rows at its top and bottom.
        let (first, last) = (
            !(u32::MAX << (MARGIN + distance)),
            u32::MAX << (MARGIN + SIDE - distance),
        );
        // The columns within `distance` of the left and of the right half.
        let middle = MARGIN + HALF;
        let (left_half, right_half) = (
            !(u32::MAX << (middle + distance)),
            u32::MAX << (middle - distance),
        );
        Reach {
            passes,
            columns: [first | right_half, last | left_half],
            zones: [
                Bitmap::bytes_of_pairs(left_half, first),
                Bitmap::bytes_of_pairs(right_half, first),
                Bitmap::bytes_of_pairs(first, u32::MAX),
                Bitmap::bytes_of_pairs(last, u32::MAX),
                Bitmap::bytes_of_pairs(left_half, last),
                Bitmap::bytes_of_pairs(right_half, last),
            ],
        }
    }

    #[inline(always)]
    pub fn summarise<S: Simd>(&self, changed: Rows<S>) -> ChangeSummary {
        let (simd, pairs) = (changed.simd, changed.pairs());
        ChangeSummary([
            (pairs & simd.splat(self.columns[0])).nonzero_bytes(),
            (pairs & simd.splat(self.columns[1])).nonzero_bytes(),
        ])
    }

    /// Whether the neighbour in `direction` is within reach of `changes`.
    #[inline(always)]
    pub fn includes(&self, changes: ChangeSummary, direction: usize) -> bool {
        changes.0[SUMMARY_WORD[direction]] & self.zones[direction] != 0
    }

    /// All the neighbours within reach of `changes`.
    pub fn directions(&self, changes: ChangeSummary) -> Directions {
        let mut directions = 0;
        for direction in 0..6 {
            directions |= u8::from(self.includes(changes, direction)) << direction;
        }
        directions
    }
}

/// The cost of finding a tile's changes and waking its neighbours, in percent of stepping it under
/// Life.
const WAKING_COST_PERCENT: u64 = 60;
/// The number of tiles to observe before changing the length of bursts. A smaller sample would make
/// the length fluctuate.
const TILES_PER_DECISION: u64 = 256;

/// Chooses the length of bursts from how many tiles are stepped for nothing.
///
/// Let a burst of n passes step u unchanged tiles for each changed one, and let waking cost w
/// steps. A pass then costs (1 + u)(1 + w / n) for each changed tile. Since u grows about in
/// proportion to n, one more pass pays while u (n + 1) < w, and one fewer when u (n − 1) > w.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BurstTuner {
    extra_passes: u64,
    stepped: u64,
    changed: u64,
}

impl BurstTuner {
    /// A tuner that starts from bursts of `passes`.
    #[cfg(test)]
    pub fn starting_at(passes: u64) -> BurstTuner {
        BurstTuner {
            extra_passes: passes - 1,
            ..BurstTuner::default()
        }
    }

    #[inline]
    pub fn passes(&self) -> u64 {
        1 + self.extra_passes
    }

    /// Counts the last pass of a burst, under a rule whose step takes `cost` times as long as
    /// Life's.
    #[inline]
    pub fn record(&mut self, stepped: u64, changed: u64, cost: u64) {
        self.stepped += stepped;
        self.changed += changed;
        if self.stepped < TILES_PER_DECISION {
            return;
        }
        let wasted = 100 * cost * (self.stepped - self.changed);
        let (waking, passes) = (WAKING_COST_PERCENT * self.changed, self.passes());
        if wasted * (passes + 1) < waking && passes < MAX_BURST {
            self.extra_passes += 1;
        } else if wasted * (passes - 1) > waking {
            self.extra_passes -= 1;
        }
        (self.stepped, self.changed) = (0, 0);
    }
}
