//! Finds the exact generation at which a pattern settled.
//!
//! The final objects are run backwards, each as if it were alone, which gives a prediction for
//! every earlier generation. The lifespan is one more than the last generation in which the
//! prediction differs from the real pattern.

use std::ops::ControlFlow;

use super::encounters::{Fleet, for_each_crossing};
use super::object::{Object, PhaseCache};
use crate::analysis::runner::Runner;
use crate::base::sort::sort_by_key;
use crate::cells::Cells;
use crate::{FxHashSet, Result, Simulation};

/// The lifespan of `pattern`, which consists only of `objects` from generation `end` on.
///
/// `head_start` is the pattern at a later generation. If it has not settled by then, the search
/// starts there.
pub(crate) fn lifespan(
    runner: &mut Runner,
    pattern: &dyn Cells,
    head_start: Option<Simulation>,
    objects: &[Object],
    end: u64,
) -> Result<u64> {
    let prediction = FinalObjects { objects, end };
    let mut simulation = match head_start {
        Some(later) if !prediction.matches(runner, &later)? => later,
        _ => runner.copy(pattern)?,
    };
    // Bisect for a generation at which the prediction turns from wrong to right.
    let mut lifespan = 0;
    if simulation.generation() > 0 || !prediction.matches(runner, &simulation)? {
        lifespan = end;
        while lifespan - simulation.generation() > 1 {
            let mut probe = simulation.clone();
            runner.advance_to(&mut probe, simulation.generation().midpoint(lifespan))?;
            if prediction.matches(runner, &probe)? {
                lifespan = probe.generation();
            } else {
                simulation = probe;
            }
        }
    }

    // A right prediction can turn wrong again when two objects pass so closely that they react, and
    // yet come out unchanged. So check every generation of each later encounter.
    let mut unchecked = lifespan + 1;
    for &(first, last) in &prediction.encounters(runner, lifespan)? {
        unchecked = unchecked.max(first);
        // A reaction may outlast its encounter, so go on for as long as the prediction is wrong.
        while unchecked < end && (unchecked <= last || unchecked == lifespan) {
            runner.advance_to(&mut simulation, unchecked)?;
            unchecked += 1;
            if !prediction.matches(runner, &simulation)? {
                lifespan = unchecked;
            }
        }
    }
    Ok(lifespan)
}

struct FinalObjects<'a> {
    objects: &'a [Object],
    /// The generation in which the objects were found.
    end: u64,
}

impl FinalObjects<'_> {
    /// Whether the objects, run backwards, are exactly the cells of `simulation`.
    #[inline(never)]
    fn matches(&self, runner: &mut Runner, simulation: &Simulation) -> Result<bool> {
        let offset = i128::from(simulation.generation()) - i128::from(self.end);
        let mut phases = PhaseCache::default();
        let mut population = 0;
        for (index, object) in self.objects.iter().enumerate() {
            runner.poll_at(index)?;
            population += phases.cells_after(runner, object, offset)?.len();
        }
        if population as u128 != simulation.population() {
            return Ok(false);
        }
        let mut cells = FxHashSet::with_capacity_and_hasher(population, Default::default());
        for (index, object) in self.objects.iter().enumerate() {
            runner.poll_at(index)?;
            for cell in phases.cells_after(runner, object, offset)?.flatten() {
                cells.insert(cell);
            }
        }
        for (index, cell) in simulation.iter().enumerate() {
            runner.poll_at(index)?;
            if !cells.contains(&cell) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// For each encounter of two objects from generation `since` on, the first and the last
    /// generation in which its effect may appear. The list is sorted.
    fn encounters(&self, runner: &mut Runner, since: u64) -> Result<Vec<(u64, u64)>> {
        let end = i128::from(self.end);
        let after = |offset: i128| (end + offset + 1).clamp(since.into(), end) as u64;
        // The set has the type of a set of cells, whose code it shares.
        let mut spans: FxHashSet<(i64, i64)> = FxHashSet::default();
        let fleets = Fleet::all(runner, self.objects, &mut (0..self.objects.len()))?;
        _ = for_each_crossing(
            runner,
            &fleets,
            i128::from(since) - end,
            &mut |_, _, span| {
                spans.insert((
                    after(span.first).cast_signed(),
                    after(span.last).cast_signed(),
                ));
                ControlFlow::Continue(())
            },
        )?;
        let mut sorted = Vec::with_capacity(spans.len());
        for &(first, last) in &spans {
            sorted.push((first.cast_unsigned(), last.cast_unsigned()));
        }
        sort_by_key(&mut sorted, |&span| span);
        Ok(sorted)
    }
}
