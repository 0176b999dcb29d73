//! What is known of how each node's cells move.

use super::by_branch::ByBranch;
use super::heading::{Axis, Headings};
use super::lanes::Lanes;
use crate::FxHashMap;
use crate::base::budget::Halt;
use crate::cells::quadtree::{Marks, NodeId};

/// The headings with which a whole node moves, and above them the number of its lanes in [`Flows`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Flow(u32);

impl Flow {
    pub const UNKNOWN: Flow = Flow(u32::MAX);
    /// That of a node which is not steady. It is a safe answer for any node.
    pub const UNSTEADY: Flow = Flow(0);
    const EMPTY: Flow = Flow(Headings::ALL.0 as u32);

    pub fn headings(self) -> Headings {
        Headings(self.0 as u8) & Headings::ALL
    }

    fn number(self) -> usize {
        self.0 as usize >> Headings::BITS
    }
}

/// The flows of a tree's branches. Few differ, so their lanes are stored once.
#[derive(Clone, Debug)]
pub(super) struct Flows {
    pub of_branches: ByBranch<Flow>,
    /// On each axis, from the node's centre. An axis that the node does not follow has none.
    lanes: Vec<[Lanes; 2]>,
    numbers: FxHashMap<[Lanes; 2], u32>,
    /// The bytes that `lanes` and `numbers` point to.
    bytes_of_ranges: usize,
    /// By a node's level and the flows of its ninths.
    combined: FxHashMap<(u32, [Flow; 9]), Flow>,
}

impl Default for Flows {
    fn default() -> Flows {
        Flows {
            of_branches: ByBranch::new(Flow::EMPTY, Flow::UNKNOWN),
            lanes: vec![Default::default()],
            numbers: FxHashMap::default(),
            bytes_of_ranges: 0,
            combined: FxHashMap::default(),
        }
    }
}

impl Flows {
    /// A map holds two tables while it grows.
    pub fn memory(&self) -> usize {
        self.of_branches.memory()
            + size_of_val(&self.lanes[..])
            + self.bytes_of_ranges
            + 2 * (self.numbers.allocation_size() + self.combined.allocation_size())
    }

    #[inline(always)]
    pub fn of(&self, branch: NodeId) -> Flow {
        self.of_branches.get(branch)
    }

    /// The flow with these `headings`, which asks for `lanes` only on the axes that they follow.
    pub fn intern(&mut self, headings: Headings, lanes: impl Fn(&Flows, Axis) -> Lanes) -> Flow {
        if headings.is_empty() || self.lanes.len() >= Flow::UNKNOWN.number() {
            return Flow::UNSTEADY;
        }
        let lanes = Axis::BOTH.map(|axis| match headings.follows(axis) {
            true => lanes(self, axis),
            false => Lanes::default(),
        });
        let number = self.numbers.entry(lanes).or_insert_with_key(|lanes| {
            self.bytes_of_ranges += 2 * (lanes[0].memory() + lanes[1].memory());
            self.lanes.push(lanes.clone());
            self.lanes.len() as u32 - 1
        });
        Flow(*number << Headings::BITS | u32::from(headings.0))
    }

    fn lanes(&self, flow: Flow, axis: Axis) -> &Lanes {
        &self.lanes[flow.number()][axis as usize]
    }

    /// The flow of a node of `level` whose ninths have these flows, and all have these `headings`.
    pub fn combine(&mut self, parts: [Flow; 9], headings: Headings, level: u32) -> Flow {
        if let Some(&flow) = self.combined.get(&(level, parts)) {
            return flow;
        }
        let flow = self.intern(headings, |flows, axis| {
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

    /// Whether two layers of one square are steady, in lanes that keep them apart.
    pub fn never_meet(&self, first: Flow, second: Flow) -> bool {
        Axis::BOTH.into_iter().any(|axis| {
            first.headings().follows(axis)
                && second.headings().follows(axis)
                && self
                    .lanes(first, axis)
                    .is_clear_of(self.lanes(second, axis))
        })
    }

    /// The flows of the branches that a collection has kept, under their new numbers.
    pub fn renumbered(&self, marks: &Marks) -> Result<Flows, Halt> {
        let (mut kept, mut new_flows) = (Flows::default(), FxHashMap::default());
        for (old, flow) in self.of_branches.iter().skip(1) {
            if flow != Flow::UNKNOWN && marks.renumber(old) != NodeId::UNKNOWN {
                let lanes = |_: &Flows, axis| self.lanes(flow, axis).clone();
                let intern = || kept.intern(flow.headings(), lanes);
                let flow = *new_flows.entry(flow).or_insert_with(intern);
                (kept.of_branches).set(marks.renumber(old), flow, |_| Ok(()))?;
            }
        }
        Ok(kept)
    }
}
