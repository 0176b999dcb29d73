//! When periodic objects may come near enough to affect each other. It errs only towards "may".

use super::catalogue::Object;
use super::motion::Velocity;
use super::runner::Runner;
use crate::{Cell, Rect, Result};

/// Cells that are further apart than this have no neighbour in common.
pub(super) const RANGE: u64 = 2;

/// The generations, counted from now, in which two objects may be within range.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub first: i128,
    pub last: i128,
}

impl Window {
    const ALWAYS: Window = Window {
        first: i128::MIN,
        last: i128::MAX,
    };
}

/// A box with room to stick out of the plane: the least and the greatest x, and then y.
#[derive(Clone, Copy)]
pub(super) struct Zone([(i128, i128); 2]);

impl Zone {
    /// `rect`, moved by `(dx, dy)` and grown on every side by `margin`.
    pub fn new(rect: Rect, (dx, dy): Cell, margin: u64) -> Zone {
        let span = |min: i64, max: i64, shift: i64| {
            let (shift, margin) = (i128::from(shift), i128::from(margin));
            (
                i128::from(min) + shift - margin,
                i128::from(max) + shift + margin,
            )
        };
        let (min, max) = (rect.min(), rect.max());
        Zone([span(min.0, max.0, dx), span(min.1, max.1, dy)])
    }

    fn union(self, other: Zone) -> Zone {
        let both = |a: (i128, i128), b: (i128, i128)| (a.0.min(b.0), a.1.max(b.1));
        Zone([0, 1].map(|axis| both(self.0[axis], other.0[axis])))
    }
}

/// Gives `visit` the indices of every two `zones` that overlap.
pub(super) fn for_each_overlap(
    runner: &mut Runner,
    zones: &mut [(usize, Zone)],
    mut visit: impl FnMut(usize, usize),
) -> Result<()> {
    zones.sort_unstable_by_key(|(_, zone)| zone.0[0].0);
    for (position, &(one, Zone([(_, right), (top, bottom)]))) in zones.iter().enumerate() {
        runner.poll_at(position)?;
        let later = zones[position + 1..].iter();
        for &(other, Zone([_, rows])) in later.take_while(|(_, zone)| zone.0[0].0 <= right) {
            if rows.0 <= bottom && top <= rows.1 {
                visit(one, other);
            }
        }
    }
    Ok(())
}

/// The objects that have one velocity, each with its index and its zone of influence.
pub(super) struct Fleet {
    velocity: Velocity,
    members: Vec<(usize, Zone)>,
    hull: Zone,
}

impl Fleet {
    pub fn all(objects: &[Object]) -> Vec<Fleet> {
        let mut fleets: Vec<Fleet> = Vec::new();
        for (index, object) in objects.iter().enumerate() {
            let velocity = object.species.motion.velocity();
            let zone = Zone::new(object.species.sweep, object.origin, RANGE / 2);
            match fleets.iter_mut().find(|fleet| fleet.velocity == velocity) {
                Some(fleet) => {
                    fleet.members.push((index, zone));
                    fleet.hull = fleet.hull.union(zone);
                }
                None => fleets.push(Fleet {
                    velocity,
                    members: vec![(index, zone)],
                    hull: zone,
                }),
            }
        }
        fleets
    }

    /// Gives `visit` the indices of every two members that may touch in some of their phases.
    pub fn for_each_contact(
        &mut self,
        runner: &mut Runner,
        objects: &[Object],
        mut visit: impl FnMut(usize, usize),
    ) -> Result<()> {
        for_each_overlap(runner, &mut self.members, |one, other| {
            if envelopes_may_touch(&objects[one], &objects[other]) {
                visit(one, other);
            }
        })
    }
}

/// Gives `visit` every two objects of different fleets that may meet at or after generation `since`.
pub(super) fn for_each_crossing(
    runner: &mut Runner,
    fleets: &[Fleet],
    since: i128,
    mut visit: impl FnMut(usize, usize, Window),
) -> Result<()> {
    let meet = |one, other| window(one, other).filter(|window| window.last >= since);
    // The hulls spare a long stream of ships from being compared with another, ship by ship.
    let at_risk = |fleet: &Fleet, from: &Fleet| -> Vec<(usize, Zone)> {
        let hull = (from.hull, from.velocity);
        let members = fleet.members.iter().copied();
        members
            .filter(|&(_, zone)| meet((zone, fleet.velocity), hull).is_some())
            .collect()
    };
    for (position, ours) in fleets.iter().enumerate() {
        for theirs in &fleets[..position] {
            let exposed = at_risk(ours, theirs);
            if exposed.is_empty() {
                continue;
            }
            for (other, their_zone) in at_risk(theirs, ours) {
                runner.poll()?;
                for &(one, zone) in &exposed {
                    if let Some(window) = meet((zone, ours.velocity), (their_zone, theirs.velocity))
                    {
                        visit(one, other, window);
                    }
                }
            }
        }
    }
    Ok(())
}

/// When two gliding zones overlap, in the past or the future.
fn window((a, a_velocity): (Zone, Velocity), (b, b_velocity): (Zone, Velocity)) -> Option<Window> {
    let in_parts = |velocity: Velocity| {
        let (dx, dy) = velocity.displacement();
        ([dx, dy].map(i128::from), i128::from(velocity.generations()))
    };
    let ((a_steps, a_time), (b_steps, b_time)) = (in_parts(a_velocity), in_parts(b_velocity));
    let mut window = Window::ALWAYS;
    for axis in 0..2 {
        // They overlap on this axis while low ≤ gain × generation ≤ high.
        let gain = b_steps[axis] * a_time - a_steps[axis] * b_time;
        let low = (a.0[axis].0 - b.0[axis].1) * a_time * b_time;
        let high = (a.0[axis].1 - b.0[axis].0) * a_time * b_time;
        let (low, high) = if gain < 0 { (-high, -low) } else { (low, high) };
        if gain != 0 {
            window.first = window.first.max(-(-low).div_euclid(gain.abs()));
            window.last = window.last.min(high.div_euclid(gain.abs()));
        } else if low > 0 || high < 0 {
            return None;
        }
    }
    (window.first <= window.last).then_some(window)
}

fn envelopes_may_touch(one: &Object, other: &Object) -> bool {
    let (Some(ours), Some(theirs)) = (&one.species.envelope, &other.species.envelope) else {
        return true;
    };
    if ours.len() > theirs.len() {
        return envelopes_may_touch(other, one);
    }
    let (dx, dy) = (one.origin.0 - other.origin.0, one.origin.1 - other.origin.1);
    let range = RANGE as i64;
    ours.iter().any(|&(x, y)| {
        let near = Rect::new(
            (x + dx - range, y + dy - range),
            (x + dx + range, y + dy + range),
        );
        near.cells().any(|cell| theirs.contains(&cell))
    })
}
