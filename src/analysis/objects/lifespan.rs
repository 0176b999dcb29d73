//! The exact generation at which a pattern settled.
//!
//! The final objects are run backwards, each as if it were alone. The lifespan is the generation
//! after the last one in which that picture is not the real pattern.

use std::ops::ControlFlow;

use super::encounters::{Fleet, for_each_crossing};
use super::object::{Object, Phases};
use crate::analysis::runner::Runner;
use crate::base::sort::sort_by_key;
use crate::{FxHashSet, Result, Simulation};

/// The lifespan of `simulation`, which is at generation 0, and is only `objects` from `end` on.
pub(crate) fn lifespan(
    runner: &mut Runner,
    mut simulation: Simulation,
    objects: &[Object],
    end: u64,
) -> Result<u64> {
    let ending = Ending { objects, end };
    let mut lifespan = 0;
    if !ending.accounts_for(runner, &simulation)? {
        lifespan = end;
        while lifespan - simulation.generation() > 1 {
            let mut probe = simulation.clone();
            runner.advance_to(&mut probe, simulation.generation().midpoint(lifespan))?;
            if ending.accounts_for(runner, &probe)? {
                lifespan = probe.generation();
            } else {
                simulation = probe;
            }
        }
    }

    // Objects can pass so closely that they react and yet come out unchanged. Only during such a
    // passing can a picture that was right turn wrong again.
    let mut unchecked = lifespan + 1;
    for (first, last) in ending.passings(runner, lifespan)? {
        unchecked = unchecked.max(first);
        // A reaction may outlast the passing that set it off.
        while unchecked < end && (unchecked <= last || unchecked == lifespan) {
            runner.advance_to(&mut simulation, unchecked)?;
            unchecked += 1;
            if !ending.accounts_for(runner, &simulation)? {
                lifespan = unchecked;
            }
        }
    }
    Ok(lifespan)
}

struct Ending<'a> {
    objects: &'a [Object],
    /// The generation in which the objects were found.
    end: u64,
}

impl Ending<'_> {
    /// Whether the objects, run backwards, are exactly the cells of `simulation`.
    fn accounts_for(&self, runner: &mut Runner, simulation: &Simulation) -> Result<bool> {
        let offset = i128::from(simulation.generation()) - i128::from(self.end);
        let mut phases = Phases::default();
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
            cells.extend(phases.cells_after(runner, object, offset)?.flatten());
        }
        for (index, cell) in simulation.iter().enumerate() {
            runner.poll_at(index)?;
            if !cells.contains(&cell) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The first and last generation from `since` on that each close passing may show in, in order.
    fn passings(&self, runner: &mut Runner, since: u64) -> Result<Vec<(u64, u64)>> {
        let end = i128::from(self.end);
        let after = |offset: i128| (end + offset + 1).clamp(since.into(), end) as u64;
        let mut passings = FxHashSet::default();
        let fleets = Fleet::all(runner, self.objects.iter().enumerate())?;
        _ = for_each_crossing(runner, &fleets, i128::from(since) - end, |_, _, passing| {
            passings.insert((after(passing.first), after(passing.last)));
            ControlFlow::Continue(())
        })?;
        let mut passings = Vec::from_iter(passings);
        sort_by_key(&mut passings, |&passing| passing);
        Ok(passings)
    }
}
