//! Finds the sources whose trail is one connected *wick*, which no core can be cut from.
//!
//! A cluster of cells that is proven by a [`Cut`] needs nothing outside it. It may hold more than one
//! wick, and also ordinary puffers and debris, so it is split into independent parts as a core is.
//! To the rest of the pattern it is only a set of zones to keep out of.

use super::cores::{cell_set, is_found};
use super::cut::Cut;
use super::parts::{Growth, Part, join_into_sources};
use super::trails::{FreeObjects, WickZones};
use crate::analysis::give_up::{Attempt, GiveUp, if_proven, require};
use crate::analysis::objects::catalogue::Catalogue;
use crate::analysis::objects::separation::separate;
use crate::analysis::objects::zones::{RANGE, Zone};
use crate::analysis::runner::Runner;
use crate::{Cell, FxHashSet, Rect};

/// A shorter cluster is taken for an object or a reaction. A wick outgrows this before the first
/// attempts at a proof.
const MIN_LENGTH: u128 = 32;
/// The side of the squares that a cluster is covered with. One box around a diagonal wick would be
/// nearly all empty.
const ZONE_SIDE: i64 = 8;

/// The clusters of a pattern that grow by a longer middle.
#[derive(Default)]
pub(super) struct Wicks {
    pub growth: Growth,
    pub zones: Vec<WickZones>,
    /// The cells of all other clusters.
    pub rest: Vec<Cell>,
}

/// Finds the wicks among `clusters`. It tries the periods up to `max_period` that `is_likely`.
#[inline(never)]
pub(super) fn find_wicks(
    runner: &mut Runner,
    catalogue: &mut Catalogue,
    clusters: Vec<Vec<Cell>>,
    max_period: u64,
    is_likely: &dyn Fn(u64) -> bool,
) -> Attempt<Wicks> {
    let mut wicks = Wicks::default();
    for (index, cells) in clusters.into_iter().enumerate() {
        runner.poll_at(index)?;
        if let Some(cut) = if_proven(find_cut(runner, &cells, max_period, is_likely))?
            && let Some(growth) = if_proven(split(runner, catalogue, &cells, cut))?
        {
            wicks.growth.append(growth);
            wicks.zones.push(zones_of(&cells, cut));
        } else {
            wicks.rest.extend_from_slice(&cells);
        }
    }
    Ok(wicks)
}

fn find_cut(
    runner: &mut Runner,
    cells: &[Cell],
    max_period: u64,
    is_likely: &dyn Fn(u64) -> bool,
) -> Attempt<Cut> {
    let bounds = runner.space.extent(cells);
    require(bounds.width().max(bounds.height()) >= MIN_LENGTH)?;
    let mut later = runner.start_large(cells)?;
    for period in 1..=max_period.min(Cut::max_period(bounds)) {
        if is_likely(period) {
            runner.advance_to(&mut later, period)?;
            require(!runner.is_outgrown_by(&later))?;
            if let Some(cut) = if_proven(Cut::find(runner, cells, bounds, &later))? {
                return Ok(cut);
            }
        }
    }
    Err(GiveUp::Unproven)
}

/// The sources and the debris of a cluster that is proven by `cut`.
///
/// Each cell ahead of the cut is followed to its place in the moved front, which ties the output
/// there to its source. Output behind the cut stays in place, and so comes apart into objects.
#[inline(never)]
fn split(
    runner: &mut Runner,
    catalogue: &mut Catalogue,
    cells: &[Cell],
    cut: Cut,
) -> Attempt<Growth> {
    let (mut objects, mut growing) = (Vec::new(), Vec::new());
    let (motion, tip) = (cut.motion, cut.tip(cells));
    for part in separate(runner, cells, motion, &|cell| cut.is_ahead(cell))? {
        if if_proven(catalogue.identify(runner, &part, motion.period, &mut objects))?.is_none() {
            // A gun's stream also has an ever longer middle, but nothing at its front makes it.
            require(cut.tip(&part) > cut.reach().max(tip / 2))?;
            growing.push(part);
        }
    }
    let free = FreeObjects::new(runner, objects)?;

    let mut parts = Vec::new();
    for cells in growing {
        runner.poll()?;
        // One period's output is the objects whose next copies are tied to this part.
        let (own, mut output, mut counted) = (cell_set(&cells), Vec::new(), 0);
        for object in &free.objects {
            if object.velocity().is_none() {
                let cells = Vec::from_iter(object.cells());
                if cut.tip(&cells) >= -cut.reach() && is_found(&cells, motion.displacement, &own) {
                    counted += cells.len();
                    output.push(object.clone());
                }
            }
        }
        let added = cells.iter().filter(|&&cell| cut.is_in_new_strip(cell));
        parts.push(Part {
            has_wick: counted < added.count(),
            cells,
            output,
        });
    }
    let sources = join_into_sources(runner, parts, motion, motion.period, Some(cut))?;
    Growth::among(runner, sources, &free)
}

fn zones_of(cells: &[Cell], cut: Cut) -> WickZones {
    let cover = |is_ahead: bool| {
        let mut corners: FxHashSet<Cell> = FxHashSet::default();
        for &(x, y) in cells {
            if cut.is_ahead((x, y)) == is_ahead {
                corners.insert((x - x.rem_euclid(ZONE_SIDE), y - y.rem_euclid(ZONE_SIDE)));
            }
        }
        let mut zones = Vec::new();
        for &(x, y) in &corners {
            let square = Rect::new((x, y), (x + ZONE_SIDE - 1, y + ZONE_SIDE - 1));
            // Within a period, the cells may spread at light speed.
            zones.push(Zone::around(square, cut.motion.period + RANGE / 2));
        }
        zones
    };
    WickZones {
        back: cover(false),
        front: cover(true),
        velocity: cut.motion.velocity(),
    }
}
