//! How the cells of a node move: its headings, its lanes, and the *flow* that holds both. The terms
//! are those of the proof in the [parent module](super).

use std::ops::BitAnd;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::by_branch::ByBranch;
use crate::FxHashMap;
use crate::base::budget::Budget;
use crate::cells::quadtree::{Full, Marks, NodeId, map4};

/// The generations that a glider takes to move by one cell.
pub(super) const PERIOD: usize = 4;

/// How far a glider moves to the right and down in one period.
type Displacement = (i32, i32);

/// North-west, north-east, south-west and south-east.
const HEADINGS: [Displacement; 4] = [(-1, -1), (1, -1), (-1, 1), (1, 1)];

/// One of the two directions of diagonals. Each diagonal is a *lane*.
#[derive(Clone, Copy)]
pub(super) enum LaneAxis {
    /// From north-west to south-east.
    Falling,
    /// From south-west to north-east.
    Rising,
}

impl LaneAxis {
    pub const BOTH: [LaneAxis; 2] = [LaneAxis::Falling, LaneAxis::Rising];

    /// The number of the lane through a cell.
    pub fn lane(self, x: i128, y: i128) -> i128 {
        match self {
            LaneAxis::Falling => x - y,
            LaneAxis::Rising => x + y,
        }
    }
}

/// A set of headings, with one bit for each of [`HEADINGS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Headings(pub u8);

impl Headings {
    pub const BITS: usize = HEADINGS.len();
    pub const ALL: Headings = Headings((1 << Headings::BITS) - 1);

    /// The set with those of [`HEADINGS`] whose flags are true.
    #[inline(always)]
    pub fn from_flags(flags: [bool; 4]) -> Headings {
        let [a, b, c, d] = map4(flags, u8::from);
        Headings(a | b << 1 | c << 2 | d << 3)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    fn has_any(self, test: impl Fn(Displacement) -> bool) -> bool {
        !(self & Headings::from_flags(map4(HEADINGS, test))).is_empty()
    }

    pub fn has_northward(self) -> bool {
        self.has_any(|(_, dy)| dy < 0)
    }

    /// Whether the set has both north-west and south-east, or both north-east and south-west.
    pub fn has_opposites(self) -> bool {
        let has_both = |bits: u8| self.0 & bits == bits;
        has_both(0b1001) || has_both(0b0110)
    }

    /// Whether some heading in the set runs along the lanes of `axis`.
    #[inline(always)]
    pub fn follows(self, axis: LaneAxis) -> bool {
        self.has_any(|(dx, dy)| axis.lane(dx.into(), dy.into()) == 0)
    }
}

impl BitAnd for Headings {
    type Output = Headings;

    fn bitand(self, other: Headings) -> Headings {
        Headings(self.0 & other.0)
    }
}

/// The greatest difference in lanes between two cells that have a neighbour in common. Such cells
/// lie up to two rows and two columns apart.
const REACH: i128 = 4;
/// If a set has more ranges than this, its narrowest gaps are filled. That bounds the work for a
/// node.
const MAX_RANGES: usize = 32;

/// A set of lanes of one axis, as sorted inclusive ranges.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Lanes(Vec<(i128, i128)>);

impl Lanes {
    /// A set that holds all of `ranges`. It may hold more, which is safe: that only prevents a
    /// skip.
    pub fn covering(mut ranges: Vec<(i128, i128)>) -> Lanes {
        ranges.sort_unstable();
        // Always fill gaps this narrow, since no lane inside one would be clear of both sides.
        let mut widest_gap = 2 * REACH;
        loop {
            ranges.dedup_by(|next, kept| {
                let is_near = next.0 - kept.1 <= widest_gap;
                if is_near {
                    kept.1 = kept.1.max(next.1);
                }
                is_near
            });
            if ranges.len() <= MAX_RANGES {
                return Lanes(ranges);
            }
            widest_gap *= 2;
        }
    }

    pub fn moved(&self, by: i128) -> impl Iterator<Item = (i128, i128)> {
        (self.0.iter()).map(move |(first, last)| (first + by, last + by))
    }

    /// Whether no cell can have neighbours in both sets.
    pub fn is_clear_of(&self, other: &Lanes) -> bool {
        let (mut ours, mut theirs) = (&self.0[..], &other.0[..]);
        while let ([our, later_ours @ ..], [their, later_theirs @ ..]) = (ours, theirs) {
            if our.1 + REACH < their.0 {
                ours = later_ours;
            } else if their.1 + REACH < our.0 {
                theirs = later_theirs;
            } else {
                return false;
            }
        }
        true
    }

    pub fn memory(&self) -> usize {
        self.0.capacity() * size_of::<(i128, i128)>()
    }
}

/// How a whole node moves. The low bits are the headings with which it is steady, and the high bits
/// are the index of its lanes in [`DistinctFlows`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Flow(u32);

impl Flow {
    pub const UNKNOWN: Flow = Flow(u32::MAX);
    /// The flow of a node that is not steady. It is a safe answer for any node.
    pub const UNSTEADY: Flow = Flow(0);
    const EMPTY: Flow = Flow(Headings::ALL.0 as u32);

    pub fn headings(self) -> Headings {
        Headings(self.0 as u8) & Headings::ALL
    }

    fn index(self) -> usize {
        self.0 as usize >> Headings::BITS
    }
}

/// A branch's [`Flow`], which starts unknown. It is stored inverted, so that new ones are zeros.
///
/// Its accesses need no ordering, since the lanes that a flow refers to are read under a lock.
#[derive(Debug, Default)]
pub(super) struct StoredFlow(AtomicU32);

impl StoredFlow {
    #[inline(always)]
    pub fn get(&self) -> Flow {
        Flow(!self.0.load(Relaxed))
    }

    #[inline(always)]
    pub fn set(&self, flow: Flow) {
        self.0.store(!flow.0, Relaxed);
    }
}

impl Clone for StoredFlow {
    fn clone(&self) -> StoredFlow {
        StoredFlow(self.0.load(Relaxed).into())
    }
}

/// The flows of a tree's branches. Few flows are distinct, so their lanes are interned.
#[derive(Debug)]
pub(super) struct Flows {
    pub of_branches: ByBranch<StoredFlow>,
    distinct: Mutex<DistinctFlows>,
    /// The bytes that `distinct` may grow to in this round.
    max_distinct_bytes: usize,
}

impl Default for Flows {
    fn default() -> Flows {
        let of_empty = StoredFlow::default();
        of_empty.set(Flow::EMPTY);
        Flows {
            of_branches: ByBranch::new(of_empty),
            distinct: Mutex::default(),
            max_distinct_bytes: 0,
        }
    }
}

impl Clone for Flows {
    fn clone(&self) -> Flows {
        Flows {
            of_branches: self.of_branches.clone(),
            distinct: Mutex::new(self.distinct().clone()),
            ..*self
        }
    }
}

impl Flows {
    fn distinct(&self) -> MutexGuard<'_, DistinctFlows> {
        self.distinct.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The bytes in use or reserved.
    pub fn memory(&self) -> usize {
        self.of_branches.memory() + self.max_distinct_bytes.max(self.distinct().memory())
    }

    /// Lets the distinct flows grow by a quarter in the next round.
    pub fn reserve(&mut self) {
        let bytes = self.distinct().memory();
        self.max_distinct_bytes = bytes + bytes / 4 + 1024;
    }

    /// The flow of `branch`, which may be [`Flow::UNKNOWN`].
    #[inline(always)]
    pub fn of(&self, branch: NodeId) -> Flow {
        self.of_branches
            .get(branch)
            .map_or(Flow::UNKNOWN, StoredFlow::get)
    }

    /// The distinct flows, for adding one. Fails if they have outgrown their reservation.
    pub fn for_adding(&self) -> Result<MutexGuard<'_, DistinctFlows>, Full> {
        let distinct = self.distinct();
        (distinct.memory() <= self.max_distinct_bytes)
            .then_some(distinct)
            .ok_or(Full)
    }

    /// Whether two layers of one square are steady, in lanes that keep them apart.
    pub fn never_meet(&self, first: Flow, second: Flow) -> bool {
        LaneAxis::BOTH.into_iter().any(|axis| {
            let are_clear = || {
                let distinct = self.distinct();
                (distinct.lanes(first, axis)).is_clear_of(distinct.lanes(second, axis))
            };
            first.headings().follows(axis)
                && second.headings().follows(axis)
                && (first == Flow::EMPTY || second == Flow::EMPTY || are_clear())
        })
    }

    /// The flows of the `branches` that a collection has kept, under their new ids.
    pub fn renumbered(&self, marks: &Marks, branches: usize) -> Flows {
        let (mut kept, mut new_flows) = (Flows::default(), FxHashMap::default());
        Budget::unlimited(|budget| kept.of_branches.lengthen(branches, budget));
        let (old_distinct, mut distinct) = (self.distinct(), DistinctFlows::default());
        for (old, flow) in (0..).zip(self.of_branches.values()).skip(1) {
            let flow = flow.get();
            if flow != Flow::UNKNOWN
                && let Ok(stored) = kept.of_branches.get(marks.renumber(NodeId(old)))
            {
                let lanes = |_: &DistinctFlows, axis| old_distinct.lanes(flow, axis).clone();
                let intern = || distinct.intern(flow.headings(), &lanes);
                stored.set(*new_flows.entry(flow).or_insert_with(intern));
            }
        }
        kept.distinct = Mutex::new(distinct);
        kept
    }
}

/// The lanes that flows refer to.
#[derive(Clone, Debug)]
pub(super) struct DistinctFlows {
    /// Each distinct pair of lane sets, one for each axis, numbered from the node's centre. The set
    /// is empty for an axis that the node does not move along.
    lanes: Vec<[Lanes; 2]>,
    /// The index of each pair in `lanes`.
    indices: FxHashMap<[Lanes; 2], u32>,
    /// The bytes that `lanes` and `indices` point to.
    bytes_of_ranges: usize,
    /// A cache for [`DistinctFlows::combine`], keyed by a node's level and the flows of its ninths.
    combined: FxHashMap<(u32, [Flow; 9]), Flow>,
}

impl Default for DistinctFlows {
    fn default() -> DistinctFlows {
        DistinctFlows {
            lanes: vec![Default::default()],
            indices: FxHashMap::default(),
            bytes_of_ranges: 0,
            combined: FxHashMap::default(),
        }
    }
}

impl DistinctFlows {
    /// The bytes in use. Maps count double, since a map holds two tables while it grows.
    fn memory(&self) -> usize {
        size_of_val(&self.lanes[..])
            + self.bytes_of_ranges
            + 2 * (self.indices.allocation_size() + self.combined.allocation_size())
    }

    /// The flow with these `headings`. `lanes` is called only for the axes that the headings run
    /// along.
    pub fn intern(
        &mut self,
        headings: Headings,
        lanes: &dyn Fn(&DistinctFlows, LaneAxis) -> Lanes,
    ) -> Flow {
        if headings.is_empty() || self.lanes.len() >= Flow::UNKNOWN.index() {
            return Flow::UNSTEADY;
        }
        let along = |axis| match headings.follows(axis) {
            true => lanes(self, axis),
            false => Lanes::default(),
        };
        let lanes = [along(LaneAxis::Falling), along(LaneAxis::Rising)];
        let index = self.indices.entry(lanes).or_insert_with_key(|lanes| {
            self.bytes_of_ranges += 2 * (lanes[0].memory() + lanes[1].memory());
            self.lanes.push(lanes.clone());
            self.lanes.len() as u32 - 1
        });
        Flow(*index << Headings::BITS | u32::from(headings.0))
    }

    fn lanes(&self, flow: Flow, axis: LaneAxis) -> &Lanes {
        &self.lanes[flow.index()][axis as usize]
    }

    /// The flow of a node of `level`, given the flows of its ninths and the `headings` that they
    /// all share.
    pub fn combine(&mut self, parts: [Flow; 9], headings: Headings, level: u32) -> Flow {
        if let Some(&flow) = self.combined.get(&(level, parts)) {
            return flow;
        }
        let flow = self.intern(headings, &|flows, axis| {
            let mut ranges = Vec::with_capacity(parts.len());
            for (i, part) in (0_i8..).zip(parts) {
                let offset = axis.lane((i % 3 - 1).into(), (i / 3 - 1).into()) << (level - 2);
                ranges.extend(flows.lanes(part, axis).moved(offset));
            }
            Lanes::covering(ranges)
        });
        self.combined.insert((level, parts), flow);
        flow
    }
}
