//! The growth proof for a puffer whose trail is one connected *wick* and not separate objects, such
//! as a wickstretcher.
//!
//! Cut the pattern across its middle into a back part and a front part that overlap. Suppose that
//! after one period the back is unchanged, and the front is the same but has moved forward. Then
//! the overlap is periodic in space, and the new pattern is the old one with a longer middle.
//!
//! In one period, a cell is affected only by cells within `period` of it. If the overlap is four
//! periods wide, every such neighbourhood in the new pattern also occurred in the old one. So the
//! same happens in every later period.

use std::ops::RangeInclusive;

use super::groups::{Group, MAX_FREE_PERIOD};
use super::source::{Growth, Source};
use crate::analysis::give_up::{Attempt, GiveUp, require};
use crate::analysis::objects::ash::prove_undisturbed;
use crate::analysis::objects::catalogue::Catalogue;
use crate::analysis::objects::encounters::{Course, may_meet};
use crate::analysis::objects::zones::{RANGE, Zone};
use crate::analysis::period::motion::{Motion, Velocity};
use crate::analysis::runner::Runner;
use crate::base::sort::sort_in_row_order;
use crate::{Cell, Rect};

/// The widest gap between a front and its wick, which is just beyond the range of interaction.
const MAX_GAP: u64 = RANGE + 1;

/// Proves growth if `groups` consist of a front that extends a wick every `period`, debris behind
/// it, and ships that have escaped.
#[inline(never)]
pub(super) fn prove_wick(
    runner: &mut Runner,
    catalogue: &mut Catalogue,
    groups: &[Group],
    period: u64,
) -> Attempt<Growth> {
    let active = hull_of(groups, &Group::is_active).ok_or(GiveUp::Unproven)?;
    // The wick may be stable by itself, and so not active. Include the groups next to the active
    // ones.
    let in_wick =
        |group: &Group| Zone::around(active, MAX_GAP).overlaps(Zone::around(group.bounds, 0));
    let hull = hull_of(groups, &in_wick).unwrap_or(active);
    // A nearby object may be an escort of the front, or may stabilise the end of the wick. Only
    // distant ships are set aside. All other groups form the body.
    let near = Zone::around(hull, 2 * period);
    let is_far = |group: &Group| !near.overlaps(Zone::around(group.bounds, 0));
    let (mut ships, mut body, mut cells) = (Vec::new(), Vec::new(), Vec::new());
    for group in groups {
        if is_far(group) && group.objects.iter().any(|one| one.velocity().is_some()) {
            ships.push(group.cells.clone());
        } else {
            body.push(group);
            cells.extend_from_slice(&group.cells);
        }
    }

    let later = runner.list_after(&cells, period)?;
    let mut found = None;
    for &cut in &Cut::across(hull, period) {
        if let Some(displacement) = cut.front_displacement(&cells, &later)
            && later.len() > cells.len()
            && cut.back(&cells) == cut.back(&later)
        {
            found = Some((cut, displacement));
            break;
        }
    }
    let (cut, displacement) = found.ok_or(GiveUp::Unproven)?;
    let motion = Motion {
        period,
        displacement,
    };

    let mut debris = prove_undisturbed(runner, catalogue, ships, MAX_FREE_PERIOD)?;
    let zone = Zone::around(runner.space.extent(&cells), 2 * period + RANGE / 2);
    let course = Course {
        source: motion.velocity(),
        own: Velocity::REST,
    };
    for ship in &debris {
        let ship_course = Course::of(ship.species.motion.velocity());
        require(!may_meet((ship.zone(), ship_course), (zone, course)))?;
    }
    // Separate objects beside the middle of the wick are regular output. If there are any, the
    // objects further back cannot be told from debris, so none of them is counted.
    let is_in_overlap = |group: &Group| group.cells.iter().any(|&cell| cut.is_in_overlap(cell));
    if !body
        .iter()
        .any(|group| !in_wick(group) && is_in_overlap(group))
    {
        for group in &body {
            if is_far(group) {
                for object in &group.objects {
                    debris.push(object.clone());
                }
            }
        }
    }

    // The least period may be a divisor of the one that was proven.
    let mut least = motion;
    for divisor in 1..period {
        if !period.is_multiple_of(divisor) {
            continue;
        }
        let Some(shorter) = motion.with_period(divisor) else {
            continue;
        };
        let later = runner.list_after(&cells, divisor)?;
        if cut.front_displacement(&cells, &later) == Some(shorter.displacement) {
            least = shorter;
            break;
        }
    }
    let sources = vec![Source::of_wick(least)];
    Ok(Growth { sources, debris })
}

/// The rectangle around the `groups` that are `wanted`.
#[inline(never)]
fn hull_of(groups: &[Group], wanted: &dyn Fn(&Group) -> bool) -> Option<Rect> {
    let mut hull: Option<Rect> = None;
    for group in groups {
        if wanted(group) {
            hull = Some(group.bounds.union(hull.unwrap_or(group.bounds)));
        }
    }
    hull
}

/// A horizontal or vertical line that divides a pattern into a back and a front. Both parts extend
/// two periods beyond the line.
#[derive(Clone, Copy)]
struct Cut {
    centre: Cell,
    /// One step towards the front.
    forward: (i64, i64),
    period: i64,
}

impl Cut {
    /// The two cuts through the middle of `hull`, facing either way along its longer side.
    fn across(hull: Rect, period: u64) -> [Cut; 2] {
        let (min, max) = (hull.min(), hull.max());
        let is_wide = hull.width() > hull.height();
        let facing = |sign| Cut {
            centre: (min.0.midpoint(max.0), min.1.midpoint(max.1)),
            forward: if is_wide { (sign, 0) } else { (0, sign) },
            period: period as i64,
        };
        [facing(1), facing(-1)]
    }

    fn distance_ahead(self, (x, y): Cell) -> i64 {
        (x - self.centre.0) * self.forward.0 + (y - self.centre.1) * self.forward.1
    }

    /// Whether `cell` belongs to both the back and the front.
    fn is_in_overlap(self, cell: Cell) -> bool {
        self.distance_ahead(cell).abs() <= 2 * self.period
    }

    fn back(self, cells: &[Cell]) -> Vec<Cell> {
        self.part(cells, i64::MIN..=2 * self.period)
    }

    /// The displacement of the front from `cells` to `later`, if the front has moved forward and
    /// kept its shape.
    #[inline(never)]
    fn front_displacement(self, cells: &[Cell], later: &[Cell]) -> Option<(i64, i64)> {
        let tip = |cells: &[Cell]| {
            let mut tip = self.distance_ahead(*cells.first()?);
            for &cell in cells {
                tip = tip.max(self.distance_ahead(cell));
            }
            Some(tip)
        };
        let gain = tip(later)?
            .checked_sub(tip(cells)?)
            .filter(|&gain| gain > 0)?;
        let before = self.part(cells, -2 * self.period..=i64::MAX);
        let after = self.part(later, gain - 2 * self.period..=i64::MAX);
        let shift = |from: &Cell, to: &Cell| (to.0 - from.0, to.1 - from.1);
        let (dx, dy) = shift(before.first()?, after.first()?);
        let is_same = before.len() == after.len()
            && (0..before.len()).all(|at| shift(&before[at], &after[at]) == (dx, dy));
        (is_same && dx.abs().max(dy.abs()) <= self.period).then_some((dx, dy))
    }

    /// The `cells` whose distance ahead of the cut is within `distances`, in row order.
    #[inline(never)]
    fn part(self, cells: &[Cell], distances: RangeInclusive<i64>) -> Vec<Cell> {
        let mut part = Vec::new();
        for &cell in cells {
            if distances.contains(&self.distance_ahead(cell)) {
                part.push(cell);
            }
        }
        sort_in_row_order(&mut part);
        part
    }
}
