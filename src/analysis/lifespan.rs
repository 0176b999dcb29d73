//! The exact generation at which a pattern settled.
//!
//! The final objects are run backwards, each as if it were alone. The lifespan is the generation
//! after the last one in which that picture is not the real pattern.

use std::rc::Rc;

use super::catalogue::Object;
use super::encounters::{Fleet, for_each_crossing};
use super::runner::Runner;
use super::species::Species;
use crate::{Cell, FxHashMap, FxHashSet, Result, Simulation};

/// The lifespan of `cells`, which are only `objects` from generation `end` on.
pub(super) fn lifespan(
    runner: &mut Runner,
    cells: &[Cell],
    objects: &[Object],
    end: u64,
) -> Result<u64> {
    let ending = Ending { objects, end };
    let mut simulation = runner.start(cells);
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
    for passing in ending.passings(runner, lifespan)? {
        for generation in passing.0.max(simulation.generation())..=passing.1 {
            runner.advance_to(&mut simulation, generation)?;
            if !ending.accounts_for(runner, &simulation)? {
                lifespan = generation + 1;
            }
        }
        // A reaction may outlast the passing that set it off.
        while lifespan > simulation.generation() && lifespan < end {
            runner.advance_to(&mut simulation, lifespan)?;
            lifespan += u64::from(!ending.accounts_for(runner, &simulation)?);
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
        let mut phases = FxHashMap::<*const Species, Vec<Cell>>::default();
        let mut seen = FxHashSet::default();
        for Object { species, origin } in self.objects {
            let period = i128::from(species.motion.period);
            let key = Rc::as_ptr(species);
            if !phases.contains_key(&key) {
                phases.insert(
                    key,
                    phase(runner, species, offset.rem_euclid(period) as u64)?,
                );
            }
            let place = |coordinate: i64, origin: i64, step: i64| {
                let travelled = offset.div_euclid(period) * i128::from(step);
                i64::try_from(i128::from(coordinate) + i128::from(origin) + travelled).ok()
            };
            let (dx, dy) = species.motion.displacement;
            for &(x, y) in &phases[&key] {
                let cell = place(x, origin.0, dx).zip(place(y, origin.1, dy));
                if !cell.is_some_and(|cell| simulation.contains(cell) && seen.insert(cell)) {
                    return Ok(false);
                }
            }
        }
        Ok(seen.len() as u128 == simulation.population())
    }

    /// The first and last generation from `since` on that each close passing may show in, in order.
    fn passings(&self, runner: &mut Runner, since: u64) -> Result<Vec<(u64, u64)>> {
        let end = i128::from(self.end);
        let after = |offset: i128| (end + offset + 1).clamp(since.into(), end) as u64;
        let mut passings = Vec::new();
        let fleets = Fleet::all(self.objects);
        for_each_crossing(runner, &fleets, i128::from(since) - end, |_, _, window| {
            passings.push((after(window.first), after(window.last)));
        })?;
        passings.sort_unstable();
        Ok(passings)
    }
}

fn phase(runner: &mut Runner, species: &Species, generation: u64) -> Result<Vec<Cell>> {
    if generation == 0 {
        return Ok(species.cells.clone());
    }
    let mut simulation = runner.start(&species.cells);
    runner.advance_to(&mut simulation, generation)?;
    Ok(simulation.iter().collect())
}
