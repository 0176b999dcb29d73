//! Eight generations of a few windows of 32×32 cells, and the gliders that they show.

use fearless_simd::Simd;

use super::heading::PERIOD;
use crate::cells::quadtree::Leaf;
use crate::engine::hashlife::{middle, window};
use crate::engine::kernel::{Bitmap, Formula, Job, Rows};

/// The generations for which 32×32 cells decide their centre.
const LONGEST: usize = 8;

/// The cells that are still right after each generation of the first period.
pub(super) const VALID: [Bitmap; PERIOD + 1] =
    [inside(0), inside(1), inside(2), inside(3), inside(4)];

const fn inside(border: u32) -> Bitmap {
    let line = u32::MAX << (2 * border) >> border;
    Bitmap::crossing(line, line)
}

/// What becomes of one window of four leaves.
pub(super) struct History {
    /// Among a grid's overlapping windows, in reading order.
    place: usize,
    pub generations: [Bitmap; LONGEST + 1],
}

impl History {
    pub const BLANK: History = History {
        place: 0,
        generations: [Bitmap::EMPTY; LONGEST + 1],
    };
}

/// What to read off the histories, and where to put it. It must start empty.
pub(super) enum Outcome<'a> {
    /// The middle leaf of each window at one generation.
    Centres(usize, &'a mut [Leaf]),
    /// The same in two layers, of which the second looks like northbound gliders.
    SplitCentres(usize, &'a mut [[Leaf; 2]]),
    /// The only window's [`departures`], and their [`surroundings`].
    Motion(&'a mut [Bitmap; 4], &'a mut [Bitmap; 4]),
}

/// Steps the windows of a square grid of leaves. One job serves every outcome, since each job is
/// compiled for every formula.
pub(super) struct Histories<'a> {
    /// In reading order.
    pub grid: &'a [Leaf],
    pub side: usize,
    /// Room for each window. Those that have cells fill it from its start.
    pub room: &'a mut [History],
    pub outcome: Outcome<'a>,
}

impl Job for Histories<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S, formula: &impl Formula) {
        let count = self.start(simd);
        let histories = &mut self.room[..count];
        // A step must wait for the last of its own window, but not for those of the others.
        for time in 0..LONGEST {
            for History { generations, .. } in &mut *histories {
                generations[time + 1] = formula.step(generations[time].load(simd)).store();
            }
        }
        self.outcome.read(simd, histories);
    }
}

impl Histories<'_> {
    /// Sets out the windows that have cells, and counts them.
    #[inline(never)]
    fn start<S: Simd>(&mut self, simd: S) -> usize {
        simd.vectorize(
            #[inline(always)]
            || {
                let (side, mut count) = (self.side, 0);
                for y in 0..side - 1 {
                    for x in 0..side - 1 {
                        let leaves = &self.grid[y * side + x..][..side + 2];
                        let family = [leaves[0], leaves[1], leaves[side], leaves[side + 1]];
                        let (history, cells) =
                            (&mut self.room[count], window(simd, &family).store());
                        (history.place, history.generations[0]) = (y * (side - 1) + x, cells);
                        count += usize::from(!cells.is_empty());
                    }
                }
                count
            },
        )
    }
}

impl Outcome<'_> {
    #[inline(never)]
    fn read<S: Simd>(mut self, simd: S, histories: &[History]) {
        simd.vectorize(
            #[inline(always)]
            || {
                for history in histories {
                    self.read_one(simd, history);
                }
            },
        );
    }

    #[inline(always)]
    fn read_one<S: Simd>(&mut self, simd: S, history: &History) {
        match self {
            Outcome::Centres(time, centres) => {
                centres[history.place] = middle(history.generations[*time].load(simd));
            }
            Outcome::SplitCentres(time, centres) => {
                let [north_west, north_east, ..] = departures(simd, history);
                let is_rest = surroundings(north_west) & surroundings(north_east);
                let cells = history.generations[*time].load(simd);
                centres[history.place] = [middle(cells & is_rest), middle(cells & !is_rest)];
            }
            Outcome::Motion(exact, widened) => {
                for (heading, cells) in departures(simd, history).into_iter().enumerate() {
                    (exact[heading], widened[heading]) =
                        (cells.store(), surroundings(cells).store());
                }
            }
        }
    }
}

/// For each heading, the cells at which the first period did anything but move the whole.
#[inline(always)]
fn departures<S: Simd>(simd: S, history: &History) -> [Rows<S>; 4] {
    let cells = &history.generations;
    let (before, after) = (cells[0].load(simd), cells[PERIOD].load(simd));
    let (north, south, valid) = (before.below(), before.above(), VALID[PERIOD].load(simd));
    [
        (north.right::<1>() ^ after) & valid,
        (north.left::<1>() ^ after) & valid,
        (south.right::<1>() ^ after) & valid,
        (south.left::<1>() ^ after) & valid,
    ]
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
