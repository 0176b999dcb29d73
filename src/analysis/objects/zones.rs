//! Boxes around objects, and a search for the pairs of them that may meet.

use std::ops::ControlFlow;

use crate::analysis::runner::Runner;
use crate::{Cell, Rect, Result};

/// Cells that are further apart than this have no neighbour in common.
pub(crate) const RANGE: u64 = 2;
/// So few zones are quicker to compare one by one than to split.
const LEAF_SIZE: usize = 8;

/// A box with room to stick out of the plane: the least and the greatest x, and then y.
#[derive(Clone, Copy)]
pub(crate) struct Zone([(i128, i128); 2]);

impl Zone {
    /// `rect`, grown on every side by `margin`.
    pub fn around(rect: Rect, margin: u64) -> Zone {
        let (min, max) = (rect.min(), rect.max());
        Zone([(min.0.into(), max.0.into()), (min.1.into(), max.1.into())]).grown(margin)
    }

    pub fn grown(self, margin: u64) -> Zone {
        let margin = i128::from(margin);
        Zone(self.0.map(|(min, max)| (min - margin, max + margin)))
    }

    pub fn moved(self, (dx, dy): Cell) -> Zone {
        let shift = |(min, max): (i128, i128), by: i64| (min + by as i128, max + by as i128);
        Zone([shift(self.0[0], dx), shift(self.0[1], dy)])
    }

    pub fn union(self, other: Zone) -> Zone {
        let both = |a: (i128, i128), b: (i128, i128)| (a.0.min(b.0), a.1.max(b.1));
        Zone([0, 1].map(|axis| both(self.0[axis], other.0[axis])))
    }

    /// The least and the greatest shift of `other`, on each axis, at which it overlaps this zone.
    pub fn overlapping_shifts(self, other: Zone) -> [(i128, i128); 2] {
        let (ours, theirs) = (self.0, other.0);
        [0, 1].map(|axis| (ours[axis].0 - theirs[axis].1, ours[axis].1 - theirs[axis].0))
    }

    pub fn overlaps(self, other: Zone) -> bool {
        let shifts = self.overlapping_shifts(other);
        shifts.iter().all(|&(least, most)| least <= 0 && 0 <= most)
    }
}

/// A zone, with the index of what it lies around.
pub(crate) type Member = (usize, Zone);

/// Zones in a bounding-volume hierarchy, so that a search passes over whole regions at once.
pub(crate) struct ZoneTree {
    members: Vec<Member>,
    /// The box around each node's members. The halves of node n are nodes 2n + 1 and 2n + 2.
    hulls: Vec<Zone>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Node {
    number: usize,
    start: usize,
    end: usize,
}

impl Node {
    fn len(self) -> usize {
        self.end - self.start
    }

    fn halves(self) -> Option<[Node; 2]> {
        let middle = self.start.midpoint(self.end);
        let half = |side, start, end| Node {
            number: 2 * self.number + side,
            start,
            end,
        };
        (self.len() > LEAF_SIZE).then(|| [half(1, self.start, middle), half(2, middle, self.end)])
    }
}

impl ZoneTree {
    pub fn new(runner: &mut Runner, members: Vec<Member>) -> Result<ZoneTree> {
        let hulls = Vec::new();
        let mut tree = ZoneTree { members, hulls };
        let mut pending = std::collections::VecDeque::from_iter(tree.root());
        while let Some(node) = pending.pop_front() {
            if node.len() > 1024 || node.number % 1024 == 1023 {
                runner.poll()?;
            }
            let members = &mut tree.members[node.start..node.end];
            let hull = (members.iter()).fold(members[0].1, |hull, member| hull.union(member.1));
            tree.hulls.resize(node.number + 1, hull);
            if let Some(halves) = node.halves() {
                let [width, height] = hull.0.map(|(min, max)| max - min);
                let axis = usize::from(height > width);
                members.select_nth_unstable_by_key(halves[0].len(), |(_, zone)| zone.0[axis]);
                pending.extend(halves);
            }
        }
        Ok(tree)
    }

    fn root(&self) -> Option<Node> {
        (!self.members.is_empty()).then_some(Node {
            number: 0,
            start: 0,
            end: self.members.len(),
        })
    }

    /// Gives `visit` the indices of every two members that overlap.
    pub fn for_each_overlap(
        &self,
        runner: &mut Runner,
        mut visit: impl FnMut(usize, usize),
    ) -> Result<()> {
        let mut visit = |(one, _), (other, _)| {
            visit(one, other);
            ControlFlow::Continue(())
        };
        self.search(runner, self, &Zone::overlaps, &mut visit)
            .map(drop)
    }

    /// Gives `visit` each pair of a member and one of `other` that `may_meet`, until it breaks.
    ///
    /// What holds for two zones must hold for any that enclose them. A tree that is searched against
    /// itself gives each pair of different members once.
    pub fn search(
        &self,
        runner: &mut Runner,
        other: &ZoneTree,
        may_meet: &dyn Fn(Zone, Zone) -> bool,
        visit: &mut dyn FnMut(Member, Member) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>> {
        let mut pending = Vec::from_iter(self.root().zip(other.root()));
        let mut searched = 0;
        while let Some((ours, theirs)) = pending.pop() {
            runner.poll_at(searched)?;
            searched += 1;
            if !may_meet(self.hulls[ours.number], other.hulls[theirs.number]) {
                continue;
            }
            let is_same = std::ptr::eq(self, other) && ours == theirs;
            match (ours.halves(), theirs.halves()) {
                (Some([a, b]), _) if is_same => pending.extend([(a, a), (a, b), (b, b)]),
                (Some(halves), _) if ours.len() >= theirs.len() => {
                    pending.extend(halves.map(|half| (half, theirs)));
                }
                (_, Some(halves)) => pending.extend(halves.map(|half| (ours, half))),
                _ => {
                    for position in ours.start..ours.end {
                        let first = if is_same { position + 1 } else { theirs.start };
                        let one = self.members[position];
                        for &another in &other.members[first..theirs.end] {
                            if may_meet(one.1, another.1) && visit(one, another).is_break() {
                                return Ok(ControlFlow::Break(()));
                            }
                        }
                    }
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}
