//! Boxes around objects, and a search for the pairs of them that may meet.

use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::ops::ControlFlow;

use rustc_hash::FxBuildHasher;

use crate::analysis::runner::Runner;
use crate::{Cell, Rect, Result};

/// The range of interaction: two cells further apart than this have no neighbour in common.
pub(crate) const RANGE: u64 = 2;
/// A node with at most this many zones is not split, since comparing them pair by pair is faster.
const MAX_UNSPLIT_ZONES: usize = 8;

/// A box around an object, as its `(min, max)` on the x axis and on the y axis. The coordinates are
/// `i128`, so that a zone may extend beyond the plane.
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
        let grow = |(min, max): (i128, i128)| (min - margin, max + margin);
        Zone([grow(self.0[0]), grow(self.0[1])])
    }

    pub fn moved(self, (dx, dy): Cell) -> Zone {
        let shift = |(min, max): (i128, i128), by: i64| (min + by as i128, max + by as i128);
        Zone([shift(self.0[0], dx), shift(self.0[1], dy)])
    }

    pub fn union(self, other: Zone) -> Zone {
        let both = |a: (i128, i128), b: (i128, i128)| (a.0.min(b.0), a.1.max(b.1));
        Zone([both(self.0[0], other.0[0]), both(self.0[1], other.0[1])])
    }

    /// The least and the greatest shift of `other`, on each axis, at which it overlaps this zone.
    pub fn overlapping_shifts(self, other: Zone) -> [(i128, i128); 2] {
        let shifts = |a: (i128, i128), b: (i128, i128)| (a.0 - b.1, a.1 - b.0);
        [shifts(self.0[0], other.0[0]), shifts(self.0[1], other.0[1])]
    }

    pub fn overlaps(self, other: Zone) -> bool {
        let [x, y] = self.overlapping_shifts(other);
        x.0 <= 0 && 0 <= x.1 && y.0 <= 0 && 0 <= y.1
    }
}

/// A zone, with the index of the object or group that it surrounds.
pub(crate) type Member = (usize, Zone);

/// Zones in a bounding-volume hierarchy, so that a search can skip whole regions.
pub(crate) struct ZoneTree {
    members: Vec<Member>,
    /// The box around each node's members, by node number. The children of node n are 2n + 1 and 2n
    /// + 2.
    hulls: Vec<Zone>,
}

/// A node of a [`ZoneTree`], which holds the members from `start` up to `end`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct ZoneNode {
    number: usize,
    start: usize,
    end: usize,
}

impl ZoneNode {
    fn len(self) -> usize {
        self.end - self.start
    }

    fn halves(self) -> Option<[ZoneNode; 2]> {
        let middle = self.start.midpoint(self.end);
        let half = |side, start, end| ZoneNode {
            number: 2 * self.number + side,
            start,
            end,
        };
        (self.len() > MAX_UNSPLIT_ZONES)
            .then(|| [half(1, self.start, middle), half(2, middle, self.end)])
    }
}

impl ZoneTree {
    pub fn new(runner: &mut Runner, members: Vec<Member>) -> Result<ZoneTree> {
        let hulls = Vec::new();
        let mut tree = ZoneTree { members, hulls };
        // A queue, so that nodes are visited in order of their numbers.
        let (mut nodes, mut next) = (tree.root().as_slice().to_vec(), 0);
        while let Some(&node) = nodes.get(next) {
            next += 1;
            if node.len() > 1024 || node.number % 1024 == 1023 {
                runner.poll()?;
            }
            let members = &mut tree.members[node.start..node.end];
            let hull = (members.iter()).fold(members[0].1, |hull, member| hull.union(member.1));
            while tree.hulls.len() <= node.number {
                tree.hulls.push(hull);
            }
            if let Some(halves) = node.halves() {
                let [(left, right), (top, bottom)] = hull.0;
                let longer_axis = usize::from(bottom - top > right - left);
                partition_at(members, halves[0].len(), longer_axis);
                nodes.extend_from_slice(&halves);
            }
        }
        Ok(tree)
    }

    /// A tree of `zone(index)` for each index below `count`.
    #[inline(never)]
    pub fn from_fn(
        runner: &mut Runner,
        count: usize,
        zone: &dyn Fn(usize) -> Zone,
    ) -> Result<ZoneTree> {
        let mut members = Vec::with_capacity(count);
        for index in 0..count {
            members.push((index, zone(index)));
        }
        ZoneTree::new(runner, members)
    }

    fn root(&self) -> Option<ZoneNode> {
        (!self.members.is_empty()).then_some(ZoneNode {
            number: 0,
            start: 0,
            end: self.members.len(),
        })
    }

    /// Calls `visit` with the indices of each pair of members that overlap.
    pub fn for_each_overlap(
        &self,
        runner: &mut Runner,
        visit: &mut dyn FnMut(usize, usize),
    ) -> Result<()> {
        let mut visit = |(one, _), (other, _)| {
            visit(one, other);
            ControlFlow::Continue(())
        };
        self.search(runner, self, &Zone::overlaps, &mut visit)
            .map(drop)
    }

    /// Calls `visit` for each member of this tree and member of `other` that `may_meet`, until
    /// `visit` breaks.
    ///
    /// If `may_meet` is true of two zones, it must be true of any zones that enclose them. When a
    /// tree is searched against itself, each pair of different members is visited once.
    pub fn search(
        &self,
        runner: &mut Runner,
        other: &ZoneTree,
        may_meet: &dyn Fn(Zone, Zone) -> bool,
        visit: &mut dyn FnMut(Member, Member) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>> {
        let mut pending = self.root().zip(other.root()).as_slice().to_vec();
        let mut searched = 0;
        while let Some((ours, theirs)) = pending.pop() {
            runner.poll_at(searched)?;
            searched += 1;
            if !may_meet(self.hulls[ours.number], other.hulls[theirs.number]) {
                continue;
            }
            let is_same = std::ptr::eq(self, other) && ours == theirs;
            match (ours.halves(), theirs.halves()) {
                (Some([a, b]), _) if is_same => {
                    pending.extend_from_slice(&[(a, a), (a, b), (b, b)])
                }
                (Some([a, b]), _) if ours.len() >= theirs.len() => {
                    pending.extend_from_slice(&[(a, theirs), (b, theirs)]);
                }
                (_, Some([a, b])) => pending.extend_from_slice(&[(ours, a), (ours, b)]),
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

/// Reorders `members` so that, along `axis`, none before `index` is greater than any from `index` on.
///
/// This is quickselect. `select_nth_unstable` does the same, but makes every user's build compile
/// over 20 KB more machine code.
fn partition_at(members: &mut [Member], index: usize, axis: usize) {
    let (mut start, mut end) = (0, members.len());
    while start < index && index < end {
        // A pseudo-random pivot keeps the time linear on the regular layouts that patterns have.
        let random = FxBuildHasher.hash_one((start, end)) as usize;
        let pivot = members[start + random % (end - start)].1.0[axis];
        // Members before `less` are less than the pivot, and those from `greater` on are greater.
        let (mut less, mut next, mut greater) = (start, start, end);
        while next < greater {
            match members[next].1.0[axis].cmp(&pivot) {
                Ordering::Less => {
                    members.swap(less, next);
                    (less, next) = (less + 1, next + 1);
                }
                Ordering::Equal => next += 1,
                Ordering::Greater => {
                    greater -= 1;
                    members.swap(next, greater);
                }
            }
        }
        (start, end) = if index < greater {
            (start, less)
        } else {
            (greater, end)
        };
    }
}

#[test]
fn partitioning_puts_the_smallest_members_first() {
    let sorted_keys = |members: &[Member]| {
        let mut keys = Vec::from_iter(members.iter().map(|member| member.1.0[1]));
        keys.sort_unstable();
        keys
    };
    for (len, distinct) in [(1, 1), (9, 1), (30, 4), (60, 101)] {
        let zone = |i: usize| Zone::around(Rect::of_cell((0, (i * i * 31 % distinct) as i64)), 1);
        let original = Vec::from_iter((0..len).map(|i| (i, zone(i))));
        for index in 0..len {
            let mut members = original.clone();
            partition_at(&mut members, index, 1);
            let (first, rest) = members.split_at(index);
            let keys = [sorted_keys(first), sorted_keys(rest)].concat();
            assert_eq!(keys, sorted_keys(&original));
        }
    }
}
