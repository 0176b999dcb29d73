//! When periodic objects may come near enough to affect each other. It errs only towards "may".

use std::ops::ControlFlow;

use super::object::Object;
use super::zones::{Member, RANGE, Zone, ZoneTree};
use crate::analysis::period::motion::Velocity;
use crate::analysis::runner::Runner;
use crate::{Rect, Result};

/// The generations, counted from now, in which two objects may be within range.
#[derive(Clone, Copy)]
pub(crate) struct Encounter {
    pub first: i128,
    pub last: i128,
}

/// The objects that have one velocity, as their indices and zones.
pub(crate) struct Fleet {
    pub velocity: Velocity,
    pub zones: ZoneTree,
}

impl Fleet {
    /// Sorts `objects`, which come with their indices, into fleets.
    pub fn all<'a>(
        runner: &mut Runner,
        objects: impl Iterator<Item = (usize, &'a Object)>,
    ) -> Result<Vec<Fleet>> {
        let mut fleets: Vec<(Velocity, Vec<Member>)> = Vec::new();
        for (index, object) in objects {
            runner.poll_at(index)?;
            let (velocity, member) = (object.species.motion.velocity(), (index, object.zone()));
            match fleets.iter_mut().find(|fleet| fleet.0 == velocity) {
                Some((_, members)) => members.push(member),
                None => fleets.push((velocity, vec![member])),
            }
        }
        let fleet = |(velocity, members)| {
            let zones = ZoneTree::new(runner, members)?;
            Ok(Fleet { velocity, zones })
        };
        fleets.into_iter().map(fleet).collect()
    }

    /// Gives `visit` the indices of every two members that may touch in some of their phases.
    pub fn for_each_contact(
        &self,
        runner: &mut Runner,
        objects: &[Object],
        mut visit: impl FnMut(usize, usize),
    ) -> Result<()> {
        self.zones.for_each_overlap(runner, |one, other| {
            if envelopes_may_touch(&objects[one], &objects[other]) {
                visit(one, other);
            }
        })
    }
}

/// Gives `visit` every two objects of different fleets that may meet at or after generation `since`,
/// until it breaks.
pub(crate) fn for_each_crossing(
    runner: &mut Runner,
    fleets: &[Fleet],
    since: i128,
    mut visit: impl FnMut(usize, usize, Encounter) -> ControlFlow<()>,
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

/// When two gliding zones overlap, in the past or the future.
fn encounter(
    (a, a_velocity): (Zone, Velocity),
    (b, b_velocity): (Zone, Velocity),
) -> Option<Encounter> {
    let (gains, time) = b_velocity.gain_on(a_velocity);
    let (mut first, mut last) = (i128::MIN, i128::MAX);
    for (gain, (low, high)) in gains.into_iter().zip(a.overlapping_shifts(b)) {
        // They overlap on this axis while low ≤ gain × generation ≤ high.
        let (low, high) = (low * time, high * time);
        let (low, high) = if gain < 0 { (-high, -low) } else { (low, high) };
        if gain != 0 {
            first = first.max(-(-low).div_euclid(gain.abs()));
            last = last.min(high.div_euclid(gain.abs()));
        } else if low > 0 || high < 0 {
            return None;
        }
    }
    (first <= last).then_some(Encounter { first, last })
}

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
