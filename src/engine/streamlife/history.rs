//! StreamLife's use of the kernel. One job records eight generations of a few families of leaves, and
//! three things are read from such histories:
//!
//! - how a branch of leaves moves ([`BranchMotion`]);
//! - the base case of the recursion, which also splits cells into layers ([`step_cells`]);
//! - an estimate of whether StreamLife would beat HashLife ([`share_of_opposing_streams`]).

use super::flow::{Headings, LaneAxis, Lanes, PERIOD};
use super::results::Layers;
use crate::cells::quadtree::{LEAF_LEVEL, Leaf, NodeId, Quadtree, map4};
use crate::engine::hashlife::{HashLife, Step, centre_leaf, load_family};
use crate::engine::kernel::{Bitmap, Formula, Job, Kernel, Rows, Simd};

/// The number of generations for which 32×32 cells decide their 16×16 centre.
const HISTORY_LENGTH: usize = 8;

/// For each generation of the first period, a mask of the cells that are still correct. Each
/// generation spoils one more cell at every border.
const VALID: [Bitmap; PERIOD + 1] = [inside(0), inside(1), inside(2), inside(3), inside(4)];

const fn inside(border: u32) -> Bitmap {
    let line = u32::MAX << (2 * border) >> border;
    Bitmap::crossing(line, line)
}

/// The cells of one family of four leaves, in each generation.
pub(super) struct FamilyHistory {
    /// The family's index among the overlapping families of an array of leaves, in reading order.
    place: usize,
    generations: [Bitmap; HISTORY_LENGTH + 1],
}

impl FamilyHistory {
    pub const BLANK: FamilyHistory = FamilyHistory {
        place: 0,
        generations: [Bitmap::EMPTY; HISTORY_LENGTH + 1],
    };
}

/// What to read from the histories, and where to write it. The outputs must start empty, because
/// families with no live cells are skipped.
enum Readout<'a> {
    /// The centre leaf of each family at the given generation.
    Centres(usize, &'a mut [Leaf]),
    /// The same leaves split into two layers. The second has the cells that look like northbound
    /// gliders.
    SplitCentres(usize, &'a mut [[Leaf; 2]]),
    /// The [`departures`] of a single family, and their [`surroundings`].
    Departures(&'a mut [Bitmap; 4], &'a mut [Bitmap; 4]),
}

/// Steps every overlapping 2×2 family in a square array of leaves. One job serves all the readouts,
/// because each job is compiled for every formula and every instruction set.
struct Histories<'a> {
    /// `side` × `side` leaves, in reading order.
    leaves: &'a [Leaf],
    side: usize,
    /// A scratch buffer with a history for each family. The families that have live cells fill it
    /// from its start.
    buffer: &'a mut [FamilyHistory],
    readout: Readout<'a>,
}

impl Job for Histories<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S, formula: &impl Formula) {
        let count = self.start(simd);
        let histories = &mut self.buffer[..count];
        // Step the families in turn. Their steps are independent, so the processor can overlap
        // them.
        for time in 0..HISTORY_LENGTH {
            for FamilyHistory { generations, .. } in &mut *histories {
                generations[time + 1] = formula.step(generations[time].load(simd)).store();
            }
        }
        self.readout.read(simd, histories);
    }
}

impl Histories<'_> {
    /// Writes generation 0 of each family that has live cells, and returns the number of such
    /// families.
    #[inline(never)]
    fn start<S: Simd>(&mut self, simd: S) -> usize {
        simd.vectorize(
            #[inline(always)]
            || {
                let (side, mut count) = (self.side, 0);
                for y in 0..side - 1 {
                    for x in 0..side - 1 {
                        let from_corner = &self.leaves[y * side + x..][..side + 2];
                        let family = [
                            from_corner[0],
                            from_corner[1],
                            from_corner[side],
                            from_corner[side + 1],
                        ];
                        let (history, cells) =
                            (&mut self.buffer[count], load_family(simd, &family).store());
                        (history.place, history.generations[0]) = (y * (side - 1) + x, cells);
                        count += usize::from(!cells.is_empty());
                    }
                }
                count
            },
        )
    }
}

impl Readout<'_> {
    #[inline(never)]
    fn read<S: Simd>(mut self, simd: S, histories: &[FamilyHistory]) {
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
    fn read_one<S: Simd>(&mut self, simd: S, history: &FamilyHistory) {
        match self {
            Readout::Centres(time, centres) => {
                centres[history.place] = centre_leaf(history.generations[*time].load(simd));
            }
            Readout::SplitCentres(time, centres) => {
                let [north_west, north_east, ..] = departures(simd, history);
                let is_rest = surroundings(north_west) & surroundings(north_east);
                let cells = history.generations[*time].load(simd);
                centres[history.place] =
                    [centre_leaf(cells & is_rest), centre_leaf(cells & !is_rest)];
            }
            Readout::Departures(exact, widened) => {
                let all = departures(simd, history);
                for heading in 0..4 {
                    exact[heading] = all[heading].store();
                    widened[heading] = surroundings(all[heading]).store();
                }
            }
        }
    }
}

/// For each heading, the cells that differ, after one period, from the starting cells moved one
/// step along that heading.
#[inline(always)]
fn departures<S: Simd>(simd: S, history: &FamilyHistory) -> [Rows<S>; 4] {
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

/// How a branch of four leaves moves in its first period.
pub(super) struct BranchMotion {
    history: FamilyHistory,
    /// See [`departures`].
    departures: [Bitmap; 4],
    /// For each heading, the cells that are too near a departure to be part of a glider on that
    /// heading.
    near_departures: [Bitmap; 4],
}

impl BranchMotion {
    pub fn of(branch: NodeId, tree: &Quadtree, kernel: &Kernel) -> BranchMotion {
        let family = map4(tree.children(branch), |leaf| tree.cells_of(leaf));
        let mut motion = BranchMotion {
            history: FamilyHistory::BLANK,
            departures: [Bitmap::EMPTY; 4],
            near_departures: [Bitmap::EMPTY; 4],
        };
        kernel.run(Histories {
            leaves: &family,
            side: 2,
            buffer: std::slice::from_mut(&mut motion.history),
            readout: Readout::Departures(&mut motion.departures, &mut motion.near_departures),
        });
        motion
    }

    /// The headings with which the whole branch is steady.
    pub fn headings(&self) -> Headings {
        Headings::from_flags(map4([0, 1, 2, 3], |i: usize| self.departures[i].is_empty()))
    }

    /// The headings of the branch's gliders, or `None` if some cells do not look like part of a
    /// glider.
    fn gliders(&self) -> Option<Headings> {
        let cells =
            self.history.generations[PERIOD].zip(&VALID[PERIOD], |cells, valid| cells & valid);
        let intersect = |cells: Bitmap, near_departures| {
            cells.zip(near_departures, |cells, near_departures| {
                cells & near_departures
            })
        };
        let is_all_gliders = self
            .near_departures
            .iter()
            .fold(cells, intersect)
            .is_empty();
        let headings = map4([0, 1, 2, 3], |i: usize| {
            intersect(cells, &self.near_departures[i]) != cells
        });
        is_all_gliders.then(|| Headings::from_flags(headings))
    }

    /// The lanes that hold a live cell during the first period, numbered from the branch's centre.
    pub fn lanes(&self, axis: LaneAxis) -> Lanes {
        let mut taken = 0_u64;
        for (cells, valid) in self.history.generations[..PERIOD].iter().zip(&VALID) {
            for y in 0..32 {
                let first = axis.lane(-16, y as i128 - 16) + 32;
                taken |= u64::from(cells.row(y) & valid.row(y)) << first;
            }
        }
        let mut ranges = Vec::new();
        for lane in -32..32 {
            if taken >> (lane + 32) & 1 != 0 {
                ranges.push((lane, lane));
            }
        }
        Lanes::covering(ranges)
    }
}

/// The level at which the recursion ends: 4×4 leaves. Running the kernel on its nine ninths and
/// four fourths is quicker than looking up their results.
pub(super) const BOTTOM_LEVEL: u32 = LEAF_LEVEL + 2;

/// The four leaves of the centre of `square` after `step`, each in two layers.
pub(super) fn step_cells(
    square: Layers,
    step: Step,
    tree: &Quadtree,
    kernel: &Kernel,
    buffer: &mut [FamilyHistory; 9],
) -> [[Leaf; 2]; 4] {
    let [first, second] = step.halves();
    let (mut halfway, mut quarters) = ([Leaf::EMPTY; 9], [[Leaf::EMPTY; 2]; 4]);
    kernel.run(Histories {
        leaves: merge_layers(square, tree).as_flattened(),
        side: 4,
        buffer,
        readout: Readout::Centres(first.generations as usize, &mut halfway),
    });
    kernel.run(Histories {
        leaves: &halfway,
        side: 3,
        buffer,
        readout: Readout::SplitCentres(second.generations as usize, &mut quarters),
    });
    quarters
}

/// The union of both layers, as 4×4 leaves in rows.
#[inline(always)]
fn merge_layers(square: Layers, tree: &Quadtree) -> [[Leaf; 4]; 4] {
    // Most leaves are empty. Listing the others first avoids an unpredictable jump for each leaf.
    let (mut live, mut len) = ([(NodeId::EMPTY, 0_u8, 0_u8); 32], 0);
    for layer in square.into_iter().filter(|&layer| layer != NodeId::EMPTY) {
        for (quarter, child) in (0..).zip(tree.children(layer)) {
            for (place, leaf) in (0..).zip(tree.children(child)) {
                live[len] = (
                    leaf,
                    quarter % 2 * 2 + place % 2,
                    quarter / 2 * 2 + place / 2,
                );
                len += usize::from(leaf != NodeId::EMPTY);
            }
        }
    }
    let mut leaves = [[Leaf::EMPTY; 4]; 4];
    for &(leaf, x, y) in &live[..len] {
        let (cells, more) = (
            &mut leaves[usize::from(y)][usize::from(x)],
            tree.cells_of(leaf),
        );
        cells.0 = std::array::from_fn(|word| cells.0[word] | more.0[word]);
    }
    leaves
}

/// The number of nodes sampled, which is enough to estimate a share to within about 0.03.
const SAMPLES: usize = 256;
/// The most branches that are visited to classify one sampled node.
const MAX_VISITS: usize = 256;

/// The share of HashLife's newer nodes that hold nothing but gliders on opposite headings.
/// HashLife's time goes into making new nodes, and StreamLife would make none of this kind.
pub(crate) fn share_of_opposing_streams(life: &HashLife) -> f64 {
    let count = life.tree.branches.len();
    let samples = (0..SAMPLES).map(|i| count - 1 - count / (2 * SAMPLES) * i);
    let opposing = samples.filter(|&index| holds_opposing_streams(life, NodeId(index as u32)));
    opposing.count() as f64 / SAMPLES as f64
}

fn holds_opposing_streams(life: &HashLife, node: NodeId) -> bool {
    let (mut pending, mut seen) = (vec![node], Headings(0));
    for _ in 0..MAX_VISITS {
        let Some(branch) = pending.pop() else { break };
        let children = life.tree.children(branch);
        if !children.iter().any(|child| child.is_leaf()) {
            for &child in &children {
                if child != NodeId::EMPTY {
                    pending.push(child);
                }
            }
        } else if let Some(gliders) = BranchMotion::of(branch, &life.tree, &life.kernel).gliders() {
            seen.0 |= gliders.0;
        } else {
            return false;
        }
    }
    seen.has_opposites()
}
