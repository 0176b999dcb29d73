//! A periodic object in its place, and where it is in other generations.

use std::sync::Arc;

use hashbrown::hash_map::Entry;

use super::runner::Runner;
use super::species::Species;
use super::zones::{RANGE, Zone};
use crate::{Cell, FxHashMap, Result};

/// A species in its place.
#[derive(Clone)]
pub(super) struct Object {
    pub(super) species: Arc<Species>,
    pub(super) origin: Cell,
}

impl Object {
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell> + '_ {
        let (left, top) = self.origin;
        (self.species.cells.iter()).map(move |&(x, y)| (left + x, top + y))
    }

    /// A box that glides along with the object. Two objects whose zones stay apart never interact.
    pub(super) fn zone(&self) -> Zone {
        Zone::around(self.species.sweep, RANGE / 2).moved(self.origin)
    }
}

/// The phases of species, each worked out once. It must not outlive the species that it is shown.
#[derive(Default)]
pub(super) struct Phases(FxHashMap<(*const Species, u64), Vec<Cell>>);

impl Phases {
    /// The cells of `object` after `generations` by itself, or before if that is negative. Any that
    /// would lie off the plane are `None`.
    pub fn cells_after(
        &mut self,
        runner: &mut Runner,
        object: &Object,
        generations: i128,
    ) -> Result<impl ExactSizeIterator<Item = Option<Cell>> + use<'_>> {
        let Object { species, origin } = object;
        let (period, (dx, dy)) = (species.motion.period, species.motion.displacement);
        let laps = generations.div_euclid(period.into());
        let phase = generations.rem_euclid(period.into()) as u64;
        let cells = match self.0.entry((Arc::as_ptr(species), phase)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => {
                let mut simulation = runner.start(&species.cells);
                runner.advance_to(&mut simulation, phase)?;
                unknown.insert(simulation.iter().collect())
            }
        };
        let left = i128::from(origin.0) + laps * i128::from(dx);
        let top = i128::from(origin.1) + laps * i128::from(dy);
        let place = |corner: i128, offset: i64| i64::try_from(corner + i128::from(offset)).ok();
        Ok((cells.iter()).map(move |&(x, y)| place(left, x).zip(place(top, y))))
    }
}
