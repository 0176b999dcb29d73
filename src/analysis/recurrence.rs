//! Whether a pattern ever comes back to its own shape.
//!
//! A walker compares every generation with the first, but most of a long way is jumped. If the
//! period ends within some stride, then the end of that stride repeats one of the generations of
//! the very first stride. So a scout goes ahead, and the walker follows only where that may be so.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::motion::Motion;
use super::runner::Runner;
use crate::{Cell, FxHashMap, FxHashSet, Rect, Result, Simulation};

const SHORTEST_STRIDE: u64 = 64;
const MOST_HASHED_CELLS: u128 = 1024;

/// The least period of `cells`, if they have one up to `max_period`.
pub(super) fn recurrence(
    runner: &mut Runner,
    cells: &[Cell],
    max_period: u64,
) -> Result<Option<Motion>> {
    let max_period = max_period.min(Motion::LONGEST_PERIOD);
    let stride = max_period.isqrt().next_power_of_two().max(SHORTEST_STRIDE);
    let mut original = Original::new(runner, cells);
    let mut walker = runner.start(cells);

    let mut early = Outlines::default();
    for generation in 1..=stride.min(max_period) {
        if max_period > stride {
            early.insert(&walker);
        }
        runner.advance_to(&mut walker, generation)?;
        if walker.is_empty() || runner.is_outgrown_by(&walker) {
            return Ok(None);
        }
        if let Some(motion) = original.motion_to(runner, &walker) {
            return Ok(Some(motion));
        }
    }

    if max_period <= stride {
        return Ok(None);
    }
    let mut scout = walker.clone();
    for start in (stride..max_period).step_by(stride as usize) {
        let end = max_period.min(start + stride);
        runner.advance_to(&mut scout, end)?;
        if scout.is_empty() || runner.is_outgrown_by(&scout) {
            return Ok(None);
        }
        if early.may_include(&scout) {
            for generation in start + 1..=end {
                runner.advance_to(&mut walker, generation)?;
                if let Some(motion) = original.motion_to(runner, &walker) {
                    return Ok(Some(motion));
                }
            }
        }
    }
    Ok(None)
}

/// The [`outline`]s of some generations, by population, which is quicker still to compare.
#[derive(Default)]
struct Outlines(FxHashMap<u128, FxHashSet<u64>>);

impl Outlines {
    fn insert(&mut self, simulation: &Simulation) {
        let outlines = self.0.entry(simulation.population()).or_default();
        outlines.insert(outline(simulation));
    }

    fn may_include(&self, simulation: &Simulation) -> bool {
        let outlines = self.0.get(&simulation.population());
        outlines.is_some_and(|outlines| outlines.contains(&outline(simulation)))
    }
}

/// A summary that equal shapes share, and that is cheap however many cells there are.
fn outline(simulation: &Simulation) -> u64 {
    let Some(bounds) = simulation.bounds() else {
        return 0;
    };
    let population = simulation.population();
    let summary = FxBuildHasher.hash_one((population, bounds.width(), bounds.height()));
    if population > MOST_HASHED_CELLS {
        return summary;
    }
    let (left, top) = bounds.min();
    let hash = |(x, y): Cell| FxBuildHasher.hash_one((x.abs_diff(left), y.abs_diff(top)));
    let terms = simulation.iter().map(hash);
    terms.fold(summary, |sum, term| {
        sum.wrapping_add(term.wrapping_mul(term | 1))
    })
}

/// The cells of generation 0.
struct Original<'a> {
    cells: &'a [Cell],
    extent: Rect,
    /// The index of the cell that was last found missing, and so is likely to be missing again.
    witness: usize,
}

impl<'a> Original<'a> {
    fn new(runner: &Runner, cells: &'a [Cell]) -> Original<'a> {
        Original {
            cells,
            extent: runner.space.extent(cells),
            witness: 0,
        }
    }

    /// The motion that leads to `later`, if that has exactly the same shape.
    fn motion_to(&mut self, runner: &Runner, later: &Simulation) -> Option<Motion> {
        if later.population() != self.cells.len() as u128 {
            return None;
        }
        let bounds = later.bounds()?;
        let extent = runner.space.extent(&[bounds.min(), bounds.max()]);
        if (extent.width(), extent.height()) != (self.extent.width(), self.extent.height()) {
            return None;
        }
        let (from, to) = (self.extent.min(), extent.min());
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let is_missing = |&index: &usize| {
            let (x, y) = self.cells[index];
            !later.contains((x + dx, y + dy))
        };
        let mut indices = (self.witness..self.cells.len()).chain(0..self.witness);
        if let Some(missing) = indices.find(is_missing) {
            self.witness = missing;
            return None;
        }
        Some(Motion {
            period: later.generation(),
            displacement: (dx, dy),
        })
    }
}
