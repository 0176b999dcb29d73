//! The bottom of the recursion, where cells are stepped and gliders are told from the rest.

use std::array::from_fn;

use fearless_simd::Simd;

use super::heading::{Axis, Headings, PERIOD};
use super::lanes::Lanes;
use crate::engine::kernel::{Bitmap, Formula, Job, Kernel, Rows};
use crate::quadtree::{NodeId, Quadtree};

/// The generations for which 32×32 cells decide their centre.
const LONGEST: usize = 8;

/// The cells that are still right after each generation of the first period.
const VALID: [Bitmap; PERIOD + 1] = [inside(0), inside(1), inside(2), inside(3), inside(4)];

const fn inside(border: u32) -> Bitmap {
    let line = u32::MAX << (2 * border) >> border;
    Bitmap::crossing(line, line)
}

/// What becomes of a branch of leaves.
pub(super) struct History {
    generations: [Bitmap; LONGEST + 1],
    /// For each heading, the cells at which the first period did anything but move the whole.
    departures: [Bitmap; 4],
    /// For each heading, the cells that are too near a departure to be part of such a glider.
    doubts: [Bitmap; 4],
}

impl History {
    /// That of the union of `branches`.
    pub fn of(branches: &[NodeId], tree: &Quadtree, kernel: &Kernel) -> History {
        let mut history = History {
            generations: [Bitmap::EMPTY; LONGEST + 1],
            departures: [Bitmap::EMPTY; 4],
            doubts: [Bitmap::EMPTY; 4],
        };
        for &branch in branches {
            let leaves = tree.children(branch).into_iter().enumerate();
            for (place, leaf) in leaves.filter(|&(_, leaf)| leaf != NodeId::EMPTY) {
                for (y, row) in (16 * (place / 2)..).zip(tree.rows(leaf)) {
                    *history.generations[0].row_mut(y) |= u32::from(row) << (16 * (place % 2));
                }
            }
        }
        kernel.run(&mut history);
        history
    }

    /// The ways in which the whole branch moves.
    pub fn headings(&self) -> Headings {
        Headings::from_flags(from_fn(|i| self.departures[i].is_empty()))
    }

    /// The headings of what look like gliders, or `None` if there is anything else.
    pub fn gliders(&self) -> Option<Headings> {
        let cells = self.generations[PERIOD].zip(&VALID[PERIOD], |cells, valid| cells & valid);
        let doubted = |cells: Bitmap, doubts| cells.zip(doubts, |cells, doubts| cells & doubts);
        let is_all_gliders = self.doubts.iter().fold(cells, doubted).is_empty();
        let headings = self
            .doubts
            .each_ref()
            .map(|doubts| doubted(cells, doubts) != cells);
        is_all_gliders.then(|| Headings::from_flags(headings))
    }

    /// The lanes of the first period's cells, counted from the centre.
    pub fn lanes(&self, axis: Axis) -> Lanes {
        let mut taken = 0_u64;
        for (cells, valid) in self.generations[..PERIOD].iter().zip(&VALID) {
            for y in 0..32 {
                let first = axis.lane(-16, y as i128 - 16) + 32;
                taken |= u64::from(cells.row(y) & valid.row(y)) << first;
            }
        }
        let lanes = (-32..32).filter(|lane| taken >> (lane + 32) & 1 != 0);
        Lanes::covering(lanes.map(|lane| (lane, lane)))
    }

    /// The rows of the middle leaf in two parts, of which the second looks like northbound gliders.
    pub fn centre_after(&self, generations: usize) -> [[u16; 16]; 2] {
        let middle = |cells: &Bitmap| from_fn::<_, 16, _>(|y| (cells.row(y + 8) >> 8) as u16);
        let not_northbound = self.doubts[0].zip(&self.doubts[1], |west, east| west & east);
        let (cells, other) = (
            middle(&self.generations[generations]),
            middle(&not_northbound),
        );
        [
            from_fn(|y| cells[y] & other[y]),
            from_fn(|y| cells[y] & !other[y]),
        ]
    }

    /// Kept out of the job, so as not to be compiled again for each formula.
    #[inline(never)]
    fn find_departures<S: Simd>(&mut self, simd: S) {
        simd.vectorize(
            #[inline(always)]
            || {
                let (before, after) = (
                    self.generations[0].load(simd),
                    self.generations[PERIOD].load(simd),
                );
                let (north, south, valid) =
                    (before.below(), before.above(), VALID[PERIOD].load(simd));
                let moved = [
                    north.right::<1>(),
                    north.left::<1>(),
                    south.right::<1>(),
                    south.left::<1>(),
                ];
                for (heading, moved) in moved.into_iter().enumerate() {
                    let departures = (moved ^ after) & valid;
                    self.departures[heading] = departures.store();
                    self.doubts[heading] = surroundings(departures).store();
                }
            },
        );
    }
}

impl Job for &mut History {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, formula: &impl Formula) {
        let mut cells = self.generations[0].load(simd);
        for generation in &mut self.generations[1..] {
            cells = formula.step(cells);
            *generation = cells.store();
        }
        self.find_departures(simd);
    }
}

/// The cells within three of a live one, which is far enough to reach across a glider.
#[inline(always)]
fn surroundings<S: Simd>(cells: Rows<S>) -> Rows<S> {
    let cells = cells | cells.left::<1>() | cells.right::<1>();
    let mut cells = cells | cells.left::<2>() | cells.right::<2>();
    for _ in 0..3 {
        cells = cells | cells.above() | cells.below();
    }
    cells
}
