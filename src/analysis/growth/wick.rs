//! The proof for a puffer whose trail does not fall apart into objects, such as a wickstretcher.
//!
//! Cut the pattern across its middle into a back and a front that overlap. Suppose that after a period
//! the back is as it was, and the front has moved on. Then the overlap repeats along the way, and the
//! pattern is the old one with a longer middle. If the overlap is four periods wide, all that a cell
//! can see in the next period, some cell saw in this one. So it goes on like that for ever.

use super::groups::{Group, LONGEST_FREE_PERIOD};
use super::paths::{Course, may_meet};
use super::source::{Growth, Source};
use crate::analysis::objects::ash::prove_undisturbed;
use crate::analysis::objects::catalogue::Catalogue;
use crate::analysis::objects::object::Object;
use crate::analysis::objects::zones::{RANGE, Zone};
use crate::analysis::period::motion::{Motion, Velocity};
use crate::analysis::runner::Runner;
use crate::base::sort::sort_in_row_order;
use crate::{Cell, Rect, Result};

/// The widest gap between a front and its wick: just out of range.
const GAP: u64 = RANGE + 1;

/// The growth of `groups`, if they are a front that lays a wick in `period`, debris behind it, and
/// ships that have got clear.
pub(super) fn prove_wick(
    runner: &mut Runner,
    catalogue: &mut Catalogue,
    groups: &[Group],
    period: u64,
) -> Result<Option<Growth>> {
    let hull_of = |wanted: &dyn Fn(&Group) -> bool| {
        let groups = groups.iter().filter(|group| wanted(group));
        groups.map(|group| group.bounds).reduce(Rect::union)
    };
    let Some(active) = hull_of(&Group::is_active) else {
        return Ok(None);
    };
    // The wick may be stable by itself, and lie just behind the front.
    let in_wick = |group: &Group| Zone::around(active, GAP).overlaps(Zone::around(group.bounds, 0));
    let hull = hull_of(&in_wick).unwrap_or(active);
    let moves = |object: &Object| object.velocity().is_some();
    // An object that is near may be an escort of the front, or hold the end of the wick.
    let near = Zone::around(hull, 2 * period);
    let is_far = |group: &Group| !near.overlaps(Zone::around(group.bounds, 0));
    let (ships, body): (Vec<&Group>, Vec<_>) =
        (groups.iter()).partition(|group| group.objects.iter().any(moves) && is_far(group));
    let cells = Vec::from_iter(body.iter().flat_map(|group| &group.cells).copied());

    let Some(later) = cells_after(runner, &cells, period)? else {
        return Ok(None);
    };
    let found = Cut::across(hull, period).into_iter().find_map(|cut| {
        let displacement = cut.advance(&cells, &later)?;
        (later.len() > cells.len() && cut.back(&cells) == cut.back(&later))
            .then_some((cut, displacement))
    });
    let Some((cut, displacement)) = found else {
        return Ok(None);
    };
    let motion = Motion {
        period,
        displacement,
    };

    let ships = ships.iter().map(|ship| ship.cells.clone()).collect();
    let Some(mut debris) = prove_undisturbed(runner, catalogue, ships, LONGEST_FREE_PERIOD)? else {
        return Ok(None);
    };
    let zone = Zone::around(runner.space.extent(&cells), 2 * period + RANGE / 2);
    let course = Course {
        source: motion.velocity(),
        own: Velocity::REST,
    };
    let strays = |ship: &Object| {
        let way = Course::of(ship.species.motion.velocity());
        may_meet((ship.zone(), way), (zone, course))
    };
    if debris.iter().any(strays) {
        return Ok(None);
    }
    // If objects lie along the wick, they are output, and nothing says which of those behind are not.
    let mut beside = body.iter().filter(|group| !in_wick(group));
    if !beside.any(|group| group.cells.iter().any(|&cell| cut.overlaps(cell))) {
        let far = body.iter().filter(|group| is_far(group));
        debris.extend(far.flat_map(|group| &group.objects).cloned());
    }

    let divisors = (1..period).filter(|divisor| period.is_multiple_of(*divisor));
    let mut least = motion;
    for shorter in divisors.filter_map(|divisor| motion.with_period(divisor)) {
        let later = cells_after(runner, &cells, shorter.period)?.unwrap_or_default();
        if cut.advance(&cells, &later) == Some(shorter.displacement) {
            least = shorter;
            break;
        }
    }
    let sources = vec![Source::of_wick(least)];
    Ok(Some(Growth { sources, debris }))
}

fn cells_after(runner: &mut Runner, cells: &[Cell], period: u64) -> Result<Option<Vec<Cell>>> {
    let mut simulation = runner.start_large(cells)?;
    runner.advance_to(&mut simulation, period)?;
    runner.list(simulation.cells())
}

/// A line across the plane, along an axis.
#[derive(Clone, Copy)]
struct Cut {
    centre: Cell,
    /// One step towards the front.
    forward: (i64, i64),
    period: i64,
}

impl Cut {
    /// Those through the middle of `hull`, facing either way along its longer side.
    fn across(hull: Rect, period: u64) -> [Cut; 2] {
        let (min, max) = (hull.min(), hull.max());
        let is_wide = hull.width() > hull.height();
        [1, -1].map(|sign| Cut {
            centre: (min.0.midpoint(max.0), min.1.midpoint(max.1)),
            forward: if is_wide { (sign, 0) } else { (0, sign) },
            period: period as i64,
        })
    }

    fn distance_ahead(self, (x, y): Cell) -> i64 {
        (x - self.centre.0) * self.forward.0 + (y - self.centre.1) * self.forward.1
    }

    fn overlaps(self, cell: Cell) -> bool {
        self.distance_ahead(cell).abs() <= 2 * self.period
    }

    fn back(self, cells: &[Cell]) -> Vec<Cell> {
        self.part(cells, |distance| distance <= 2 * self.period)
    }

    /// How far the front of `cells` has moved forward in `later`, if it is the same there.
    fn advance(self, cells: &[Cell], later: &[Cell]) -> Option<(i64, i64)> {
        let tip = |cells: &[Cell]| cells.iter().map(|&cell| self.distance_ahead(cell)).max();
        let gain = tip(later)?
            .checked_sub(tip(cells)?)
            .filter(|&gain| gain > 0)?;
        let before = self.part(cells, |distance| distance >= -2 * self.period);
        let after = self.part(later, |distance| distance >= gain - 2 * self.period);
        let shift = |(from, to): (&Cell, &Cell)| (to.0 - from.0, to.1 - from.1);
        let mut shifts = before.iter().zip(&after).map(shift);
        let (dx, dy) = shifts.next()?;
        let is_same = before.len() == after.len() && shifts.all(|shift| shift == (dx, dy));
        (is_same && dx.abs().max(dy.abs()) <= self.period).then_some((dx, dy))
    }

    /// Those `cells` whose distance ahead is `wanted`, in order.
    fn part(self, cells: &[Cell], wanted: impl Fn(i64) -> bool) -> Vec<Cell> {
        let mut part = cells.to_vec();
        part.retain(|&cell| wanted(self.distance_ahead(cell)));
        sort_in_row_order(&mut part);
        part
    }
}
