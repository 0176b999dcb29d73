//! Whether and when moving objects may come near enough to affect each other.
//!
//! Each object is represented by its [`Zone`], a box around it that moves at its velocity. Two
//! cells are *within range* if they are at most [`RANGE`] apart, and so can share a neighbour.
//!
//! All tests are conservative: they may report a meeting that never happens, but never miss one.

use std::ops::{ControlFlow, Neg};

use super::object::Object;
use super::zones::{Member, RANGE, Zone, ZoneTree};
use crate::analysis::period::motion::Velocity;
use crate::analysis::runner::Runner;
use crate::{Rect, Result};

/// The first and the last generation, counted from now, in which two objects may be within range.
#[derive(Clone, Copy)]
pub(crate) struct Encounter {
    pub first: i128,
    pub last: i128,
}

/// The zones of all objects that share one velocity.
pub(crate) struct Fleet {
    pub velocity: Velocity,
    pub zones: ZoneTree,
}

impl Fleet {
    /// Groups the `objects` that have the given `indices` by velocity.
    #[inline(never)]
    pub fn all(
        runner: &mut Runner,
        objects: &[Object],
        indices: &mut dyn Iterator<Item = usize>,
    ) -> Result<Vec<Fleet>> {
        let mut fleets: Vec<(Velocity, Vec<Member>)> = Vec::new();
        for index in indices {
            let object = &objects[index];
            runner.poll_at(index)?;
            let (velocity, member) = (object.species.motion.velocity(), (index, object.zone()));
            match fleets.iter_mut().find(|fleet| fleet.0 == velocity) {
                Some((_, members)) => members.push(member),
                None => fleets.push((velocity, vec![member])),
            }
        }
        let mut trees = Vec::new();
        for (velocity, members) in fleets {
            let zones = ZoneTree::new(runner, members)?;
            trees.push(Fleet { velocity, zones });
        }
        Ok(trees)
    }

    /// Calls `visit` with the indices of each pair of members that may come within range in some
    /// phase.
    pub fn for_each_contact(
        &self,
        runner: &mut Runner,
        objects: &[Object],
        visit: &mut dyn FnMut(usize, usize),
    ) -> Result<()> {
        self.zones.for_each_overlap(runner, &mut |one, other| {
            if envelopes_may_touch(&objects[one], &objects[other]) {
                visit(one, other);
            }
        })
    }
}

/// Calls `visit` with each pair of objects from different fleets that may meet at or after
/// generation `since`, until `visit` breaks.
pub(crate) fn for_each_crossing(
    runner: &mut Runner,
    fleets: &[Fleet],
    since: i128,
    visit: &mut dyn FnMut(usize, usize, Encounter) -> ControlFlow<()>,
) -> Result<ControlFlow<()>> {
    for (position, ours) in fleets.iter().enumerate() {
        for theirs in &fleets[..position] {
            let meet = |one, other| {
                encounter((one, ours.velocity), (other, theirs.velocity))
                    .filter(|encounter| encounter.last >= since)
            };
            let flow = ours.zones.search(
                runner,
                &theirs.zones,
                &|one, other| meet(one, other).is_some(),
                &mut |one, other| match meet(one.1, other.1) {
                    Some(encounter) => visit(one.0, other.0, encounter),
                    None => ControlFlow::Continue(()),
                },
            )?;
            if flow.is_break() {
                return Ok(flow);
            }
        }
    }
    Ok(ControlFlow::Continue(()))
}

/// The generations, past or future, in which two moving zones overlap.
#[inline(never)]
fn encounter(
    (a, a_velocity): (Zone, Velocity),
    (b, b_velocity): (Zone, Velocity),
) -> Option<Encounter> {
    let (speeds, generations) = b_velocity.relative_to(a_velocity);
    let shifts = a.overlapping_shifts(b);
    // The relative speed on an axis is `speeds[axis] / generations`. Multiply the shifts by
    // `generations` instead of dividing, to stay in integers.
    let axis = |axis: usize| AxisOverlap {
        speed: speeds[axis],
        min_shift: shifts[axis].0 * generations,
        max_shift: shifts[axis].1 * generations,
    };
    let (first, last) =
        overlap_times([axis(0), axis(1)], (i128::MIN, i128::MAX), i128::div_euclid)?;
    Some(Encounter { first, last })
}

/// Two moving boxes, seen along one axis. They overlap on it at the times for which
/// `min_shift <= speed * time <= max_shift`.
#[derive(Clone, Copy)]
pub(crate) struct AxisOverlap<T> {
    /// The speed of one box relative to the other.
    pub speed: T,
    pub min_shift: T,
    pub max_shift: T,
}

/// The first and the last whole time, from `first` to `last`, at which two moving boxes overlap on
/// both axes.
///
/// It is generic because the proofs need the range of `i128`, and the soup search the speed of `i64`.
/// `div_euclid` is the integer type's method of that name, which no standard trait offers.
#[inline(always)]
pub(crate) fn overlap_times<T: Copy + Ord + Default + Neg<Output = T>>(
    axes: [AxisOverlap<T>; 2],
    (mut first, mut last): (T, T),
    div_euclid: impl Fn(T, T) -> T,
) -> Option<(T, T)> {
    let zero = T::default();
    for axis in &axes {
        let (speed, low, high) = match axis.speed < zero {
            true => (-axis.speed, -axis.max_shift, -axis.min_shift),
            false => (axis.speed, axis.min_shift, axis.max_shift),
        };
        if speed != zero {
            // Round `low / speed` up, and `high / speed` down.
            first = first.max(-div_euclid(-low, speed));
            last = last.min(div_euclid(high, speed));
        } else if low > zero || high < zero {
            return None;
        }
    }
    (first <= last).then_some((first, last))
}

/// Whether the envelopes of two objects are within range of each other. An *envelope* is the set of
/// cells that are alive in any phase. Returns true if either object has none stored.
fn envelopes_may_touch(one: &Object, other: &Object) -> bool {
    let (Some(ours), Some(theirs)) = (&one.species.envelope, &other.species.envelope) else {
        return true;
    };
    if ours.len() > theirs.len() {
        return envelopes_may_touch(other, one);
    }
    let (dx, dy) = (one.origin.0 - other.origin.0, one.origin.1 - other.origin.1);
    ours.iter().any(|&(x, y)| {
        let near = Rect::square_around((x + dx, y + dy), RANGE);
        near.cells().any(|cell| theirs.contains(&cell))
    })
}

/// The possible paths of a zone that moves at the velocity `source` for any length of time, and
/// then at its `own` velocity. That describes all the future output of a moving source.
#[derive(Clone, Copy)]
pub(crate) struct Course {
    pub source: Velocity,
    pub own: Velocity,
}

impl Course {
    /// The course of something that always moves at `velocity`.
    pub fn of(velocity: Velocity) -> Course {
        Course {
            source: velocity,
            own: velocity,
        }
    }
}

/// Whether two zones on the given courses may ever overlap.
///
/// The possible shifts of one zone relative to the other fill the cone spanned by their four
/// relative velocities. The shifts at which the zones overlap fill a box. By the separating axis
/// theorem, the cone and the box are disjoint only if a line parallel to an axis or to an edge of
/// the cone separates them.
#[inline(never)]
pub(crate) fn may_meet((a, a_course): (Zone, Course), (b, b_course): (Zone, Course)) -> bool {
    let edges = [
        b_course.own.relative_to(a_course.own).0,
        b_course.own.relative_to(a_course.source).0,
        b_course.source.relative_to(a_course.own).0,
        b_course.source.relative_to(a_course.source).0,
    ];
    let [columns, rows] = a.overlapping_shifts(b);
    let is_separating_normal = |[x, y]: [i128; 2]| {
        let least = |factor: i128, (low, high): (i128, i128)| (factor * low).min(factor * high);
        edges.iter().all(|edge| x * edge[0] + y * edge[1] <= 0)
            && least(x, columns).saturating_add(least(y, rows)) > 0
    };
    let directions = [edges[0], edges[1], edges[2], edges[3], [1, 0], [0, 1]];
    !(directions.iter())
        .any(|&[x, y]| is_separating_normal([-y, x]) || is_separating_normal([y, -x]))
}
