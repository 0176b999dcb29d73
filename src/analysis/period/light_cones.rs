//! Finds a short period of a large pattern, without stepping all of it through every generation.
//!
//! Nothing travels faster than a cell a generation, so the future of a small patch follows from a
//! cut-out around it. If the pattern repeats, its first cell in row order is the first again. So the
//! cut-out around that cell gives the one displacement that each period could have, and the patches
//! rule out nearly all of those. Only what they let pass is tried on the whole pattern.

use super::motion::Motion;
use super::recurrence::first_difference;
use crate::analysis::runner::Runner;
use crate::{Cell, FxHashSet, Rect, Result, Simulation};

/// The longest period to look for in this way. Cut-outs are four times as wide.
pub(crate) const LONGEST_PERIOD: u64 = 1024;
/// A patch is wide enough to hold several objects, which seldom all recur by chance.
const PATCH_RADIUS: u64 = 64;

/// The least period of `pattern`, if it has one up to `max_period`. It must be on an unbounded grid.
pub(crate) fn short_recurrence(
    runner: &mut Runner,
    pattern: &Simulation,
    max_period: u64,
) -> Result<Option<Motion>> {
    let Some(bounds) = pattern.bounds() else {
        return Ok(None);
    };
    let Some(first) = first_cell(pattern, bounds) else {
        return Ok(None);
    };
    let mut patch = Patch::cut(pattern, first, max_period);
    let mut candidates = Vec::new();
    for period in 1..=max_period {
        runner.advance_to(&mut patch.cut_out, period)?;
        if let Some((x, y)) = first_cell(&patch.cut_out, Rect::square_around(first, period)) {
            let motion = Motion {
                period,
                displacement: (x - first.0, y - first.1),
            };
            candidates.extend(patch.recurs(runner, motion)?.then_some(motion));
        }
    }
    drop(patch);

    let on_side = |&side: &Rect| pattern.cells_in(side).next();
    let mut witnesses = Vec::from_iter(bounds.sides()[1..].iter().filter_map(on_side));
    let mut later = runner.copy(pattern.cells())?;
    while let Some(&motion) = candidates.first() {
        // The last candidate is likely to be right, so sifting it would save nothing.
        if candidates.len() > 1
            && let Some(centre) = witnesses.pop()
        {
            candidates = sift(runner, pattern, centre, candidates)?;
            continue;
        }
        runner.advance_to(&mut later, motion.period)?;
        match first_difference(runner, pattern.cells(), &later, motion.displacement)? {
            Some(cell) => witnesses.push(cell),
            None => return Ok(Some(motion)),
        }
        candidates.remove(0);
    }
    Ok(None)
}

/// Those of the `candidates`, which come by period, that the patch around `centre` recurs with.
fn sift(
    runner: &mut Runner,
    pattern: &Simulation,
    centre: Cell,
    candidates: Vec<Motion>,
) -> Result<Vec<Motion>> {
    let longest = candidates.last().map_or(0, |motion| motion.period);
    let (mut patch, mut kept) = (Patch::cut(pattern, centre, longest), Vec::new());
    for motion in candidates {
        kept.extend(patch.recurs(runner, motion)?.then_some(motion));
    }
    Ok(kept)
}

struct Patch {
    centre: Cell,
    /// The live cells at generation 0, as offsets from the centre.
    cells: FxHashSet<(i64, i64)>,
    /// All that can reach the patch in time, wherever it has moved to.
    cut_out: Simulation,
}

impl Patch {
    fn cut(pattern: &Simulation, centre: Cell, generations: u64) -> Patch {
        Patch {
            centre,
            cells: offsets_around(pattern, centre),
            cut_out: pattern.cropped(Rect::square_around(centre, PATCH_RADIUS + 2 * generations)),
        }
    }

    fn recurs(&mut self, runner: &mut Runner, motion: Motion) -> Result<bool> {
        runner.advance_to(&mut self.cut_out, motion.period)?;
        let ((x, y), (dx, dy)) = (self.centre, motion.displacement);
        let moved = x.checked_add(dx).zip(y.checked_add(dy));
        Ok(moved.is_some_and(|centre| offsets_around(&self.cut_out, centre) == self.cells))
    }
}

fn offsets_around(pattern: &Simulation, centre: Cell) -> FxHashSet<(i64, i64)> {
    let cells = pattern.cells_in(Rect::square_around(centre, PATCH_RADIUS));
    cells.map(|(x, y)| (x - centre.0, y - centre.1)).collect()
}

/// The first live cell of `rect` in row order. It bisects, since even one row may hold too many to list.
fn first_cell(pattern: &Simulation, rect: Rect) -> Option<Cell> {
    let ((left, top), (right, bottom)) = (rect.min(), rect.max());
    let is_live = |corner, opposite| {
        pattern
            .cells_in(Rect::new(corner, opposite))
            .next()
            .is_some()
    };
    let y = first_where(top, bottom, |from, to| is_live((left, from), (right, to)));
    let x = first_where(left, right, |from, to| is_live((from, y), (to, y)));
    pattern.contains((x, y)).then_some((x, y))
}

fn first_where(mut first: i64, mut last: i64, holds_one: impl Fn(i64, i64) -> bool) -> i64 {
    while first < last {
        let middle = first.wrapping_add_unsigned(last.abs_diff(first) / 2);
        if holds_one(first, middle) {
            last = middle;
        } else {
            first = middle + 1;
        }
    }
    first
}
