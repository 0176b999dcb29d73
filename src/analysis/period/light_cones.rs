//! Finds a short period of a large pattern, without stepping all of it through every generation.
//!
//! Nothing travels faster than one cell per generation. The evolution of a small square *region*
//! therefore depends only on a *cut-out* around it, which is cheap to step.
//!
//! If the pattern repeats, its first cell in row order maps to the first cell of the later
//! generation. A cut-out around that cell thus gives the only possible displacement for each
//! period. Regions elsewhere in the pattern rule out nearly all of these candidates, and only the
//! survivors are tested on the whole pattern.

use super::motion::Motion;
use super::recurrence::first_difference;
use crate::analysis::give_up::{Attempt, GiveUp, require};
use crate::analysis::runner::Runner;
use crate::base::geometry::moved;
use crate::cells::Cells;
use crate::{Cell, FxHashSet, Rect, Simulation};

/// The population from which a pattern is likely to be far larger than its cut-outs.
const LARGE_POPULATION: u128 = 1 << 18;
/// The longest period to look for in such a pattern. A cut-out is about four times this wide.
pub(crate) const MAX_PERIOD: u64 = 1024;
/// The population from which a generation of the whole costs more than the queries of a cut-out.
const MIN_POPULATION: u128 = 1 << 13;
/// A smaller pattern is worth the method if it is this many times wider than the longest period,
const MIN_WIDTH_PER_PERIOD: u128 = 64;
/// and that period is at most this. A cut-out takes single steps, where the whole could take jumps.
const MAX_PERIOD_IF_WIDE: u64 = 4096;
/// The radius of a region. It is large enough for several objects, which seldom all repeat by
/// chance.
const REGION_RADIUS: u64 = 64;

/// Whether `pattern` is so large that this method is the faster for periods up to [`MAX_PERIOD`].
pub(crate) fn is_large(runner: &Runner, pattern: &dyn Cells) -> bool {
    runner.space.rule.grid().is_none() && pattern.population() >= LARGE_POPULATION
}

/// Whether this method is faster than stepping all of `pattern`, for periods up to `max_period`.
pub(crate) fn is_faster(runner: &Runner, pattern: &dyn Cells, max_period: u64) -> bool {
    let min_width = MIN_WIDTH_PER_PERIOD * u128::from(max_period.max(REGION_RADIUS));
    let is_wide = |bounds: Rect| bounds.width().max(bounds.height()) >= min_width;
    max_period <= MAX_PERIOD && is_large(runner, pattern)
        || max_period <= MAX_PERIOD_IF_WIDE
            && runner.space.rule.grid().is_none()
            && pattern.population() >= MIN_POPULATION
            && pattern.bounds().is_some_and(is_wide)
}

/// The least period of `pattern` and its displacement, if that period is at most `max_period`. The
/// rule must have no bounded grid.
pub(crate) fn find_short_period(
    runner: &mut Runner,
    pattern: &Simulation,
    max_period: u64,
) -> Attempt<Motion> {
    let bounds = pattern.bounds().ok_or(GiveUp::Unproven)?;
    let first = first_cell(pattern, bounds).ok_or(GiveUp::Unproven)?;
    let mut region = Region::cut(pattern, first, max_period);
    let mut candidates = Vec::new();
    for period in 1..=max_period {
        region.advance_to(runner, period)?;
        if let Some((x, y)) = first_cell(&region.cut_out, Rect::square_around(first, period)) {
            let motion = Motion {
                period,
                displacement: (x - first.0, y - first.1),
            };
            if region.repeats_with(runner, motion)? {
                candidates.push(motion);
            }
        }
    }
    drop(region);

    // Cells around which to test regions: at first, one on each side of the pattern but the top.
    let mut witnesses = Vec::new();
    for &side in &bounds.sides()[1..] {
        if let Some(cell) = any_cell_in(pattern, side) {
            witnesses.push(cell);
        }
    }
    let mut later = runner.copy(pattern.cells())?;
    while let Some(&motion) = candidates.first() {
        // A sole remaining candidate is probably right, so testing more regions would save nothing.
        if candidates.len() > 1
            && let Some(centre) = witnesses.pop()
        {
            candidates = filter_by_region(runner, pattern, centre, &candidates)?;
            continue;
        }
        runner.advance_to(&mut later, motion.period)?;
        match first_difference(runner, pattern.cells(), &later, motion.displacement)? {
            Some(cell) => witnesses.push(cell),
            None => return Ok(motion),
        }
        candidates.remove(0);
    }
    Err(GiveUp::Unproven)
}

/// Keeps the `candidates`, which are sorted by period, with which the region around `centre`
/// repeats.
fn filter_by_region(
    runner: &mut Runner,
    pattern: &Simulation,
    centre: Cell,
    candidates: &[Motion],
) -> Attempt<Vec<Motion>> {
    let longest = candidates.last().map_or(0, |motion| motion.period);
    let (mut region, mut kept) = (Region::cut(pattern, centre, longest), Vec::new());
    for &motion in candidates {
        if region.repeats_with(runner, motion)? {
            kept.push(motion);
        }
    }
    Ok(kept)
}

/// A square region of the pattern, which can be stepped without the rest.
struct Region {
    centre: Cell,
    /// The live cells at generation 0, as offsets from the centre.
    cells: FxHashSet<(i64, i64)>,
    /// All cells that can affect the region within the longest period, wherever the region moves
    /// to.
    cut_out: Simulation,
}

impl Region {
    #[inline(never)]
    fn cut(pattern: &Simulation, centre: Cell, generations: u64) -> Region {
        Region {
            centre,
            cells: offsets_around(pattern, centre),
            cut_out: pattern.cropped(Rect::square_around(centre, REGION_RADIUS + 2 * generations)),
        }
    }

    /// Gives up if the pattern explodes. Counting its cells costs about a step, so that is seldom done.
    fn advance_to(&mut self, runner: &mut Runner, generation: u64) -> Attempt<()> {
        runner.advance_to(&mut self.cut_out, generation)?;
        require(!generation.is_multiple_of(64) || !runner.is_outgrown_by(&self.cut_out))
    }

    /// Whether the region repeats with `motion`. Calls must come in order of period.
    #[inline(never)]
    fn repeats_with(&mut self, runner: &mut Runner, motion: Motion) -> Attempt<bool> {
        self.advance_to(runner, motion.period)?;
        let centre = moved(self.centre, motion.displacement);
        Ok(centre.is_some_and(|centre| offsets_around(&self.cut_out, centre) == self.cells))
    }
}

#[inline(never)]
fn offsets_around(pattern: &Simulation, centre: Cell) -> FxHashSet<(i64, i64)> {
    let mut offsets = FxHashSet::default();
    for (x, y) in pattern.cells_in(Rect::square_around(centre, REGION_RADIUS)) {
        offsets.insert((x - centre.0, y - centre.1));
    }
    offsets
}

/// The first live cell of `rect` in row order. It bisects, since even one row may hold too many to list.
#[inline(never)]
fn first_cell(pattern: &Simulation, rect: Rect) -> Option<Cell> {
    let ((left, top), (right, bottom)) = (rect.min(), rect.max());
    let is_live = |corner, opposite| any_cell_in(pattern, Rect::new(corner, opposite)).is_some();
    let y = first_where(top, bottom, |from, to| is_live((left, from), (right, to)));
    let x = first_where(left, right, |from, to| is_live((from, y), (to, y)));
    pattern.contains((x, y)).then_some((x, y))
}

#[inline(never)]
fn any_cell_in(pattern: &Simulation, rect: Rect) -> Option<Cell> {
    pattern.cells_in(rect).next()
}

/// The first coordinate from `first` to `last` that has a live cell, or `last` if none has.
/// `has_cell` says whether an inclusive range of coordinates has one.
fn first_where(mut first: i64, mut last: i64, has_cell: impl Fn(i64, i64) -> bool) -> i64 {
    while first < last {
        let middle = first.wrapping_add_unsigned(last.abs_diff(first) / 2);
        if has_cell(first, middle) {
            last = middle;
        } else {
            first = middle + 1;
        }
    }
    first
}
