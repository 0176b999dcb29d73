//! A periodic object in its place, and where it is in other generations.

use std::fmt;
use std::sync::Arc;

use hashbrown::hash_map::Entry;

use super::species::Species;
use super::zones::{RANGE, Zone};
use crate::analysis::period::motion::{Motion, Velocity};
use crate::analysis::runner::Runner;
use crate::format::apgcode::Apgcode;
use crate::{Cell, FxHashMap, Rect, Result};

/// A still life, oscillator or spaceship in its place, as one of a pattern's objects.
///
/// ```
/// let analysis = sparse_life::patterns::get("r-pentomino")?.analyze(10_000)?;
/// let objects = analysis.objects().unwrap();
/// assert_eq!(objects.iter().map(|object| object.cells().len()).sum::<usize>(), 116);
///
/// let glider = objects.iter().find(|object| object.velocity().is_some()).unwrap();
/// assert_eq!((glider.apgcode().as_str(), glider.period()), ("xq4_153", 4));
/// assert_eq!(glider.displacement().unwrap().1, -1);
/// assert_eq!(glider.bounds().width(), 3);
/// assert!(glider.phase() < 4);
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Clone)]
pub struct Object {
    pub(crate) species: Arc<Species>,
    pub(crate) origin: Cell,
}

impl Object {
    /// Its canonical apgcode.
    pub fn apgcode(&self) -> &Apgcode {
        &self.species.apgcode
    }

    /// Its live cells, in row order. See [`Object`] for an example.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell> + '_ {
        let (left, top) = self.origin;
        (self.species.cells.iter()).map(move |&(x, y)| (left + x, top + y))
    }

    /// The smallest rectangle around its cells. See [`Object`] for an example.
    pub fn bounds(&self) -> Rect {
        Rect::around(self.cells()).unwrap_or(Rect::of_cell(self.origin))
    }

    /// Its least period, which is 1 for a still life.
    pub fn period(&self) -> u64 {
        self.species.motion.period
    }

    /// The fewest generations that lead from the phase which its apgcode spells to this one, in any
    /// orientation.
    pub fn phase(&self) -> u64 {
        self.species.phase
    }

    /// The `(dx, dy)` that a spaceship moves in one period.
    pub fn displacement(&self) -> Option<(i64, i64)> {
        self.species.motion.moving().map(|ship| ship.displacement)
    }

    /// A spaceship's speed and direction.
    pub fn velocity(&self) -> Option<Velocity> {
        self.species.motion.moving().map(Motion::velocity)
    }

    /// Adds a copy of each of `objects` to `list`, moved by `(dx, dy)`.
    #[inline]
    pub(crate) fn add_moved(objects: &[Object], (dx, dy): (i64, i64), list: &mut Vec<Object>) {
        list.extend(objects.iter().map(|object| Object {
            species: Arc::clone(&object.species),
            origin: (object.origin.0 + dx, object.origin.1 + dy),
        }));
    }

    /// A box around the object that moves at its velocity. Two objects never interact if their
    /// zones never overlap.
    pub(crate) fn zone(&self) -> Zone {
        Zone::around(self.species.sweep, RANGE / 2).moved(self.origin)
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Object")
            .field("apgcode", self.apgcode())
            .field("bounds", &self.bounds())
            .field("phase", &self.phase())
            .field("displacement", &self.displacement())
            .finish()
    }
}

/// A cache of the phases that species do not keep themselves. Species are keyed by address, so the cache
/// must not outlive them.
#[derive(Default)]
pub(crate) struct PhaseCache(FxHashMap<(*const Species, u64), Vec<Cell>>);

impl PhaseCache {
    /// The cells of `object` after it has run alone for `generations`, which may be negative. A
    /// cell that would lie off the plane is `None`.
    #[inline(never)]
    pub fn cells_after<'a>(
        &'a mut self,
        runner: &mut Runner,
        object: &'a Object,
        generations: i128,
    ) -> Result<impl ExactSizeIterator<Item = Option<Cell>> + use<'a>> {
        let Object { species, origin } = object;
        let (period, (dx, dy)) = (species.motion.period, species.motion.displacement);
        let periods = generations.div_euclid(period.into());
        let phase = generations.rem_euclid(period.into()) as u64;
        let cells = match species.kept_phase(phase) {
            Some(cells) => cells,
            None => match self.0.entry((Arc::as_ptr(species), phase)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(unknown) => {
                    let mut simulation = runner.start_large(&species.cells)?;
                    runner.advance_to(&mut simulation, phase)?;
                    unknown.insert(simulation.iter().collect())
                }
            },
        };
        let left = i128::from(origin.0) + periods * i128::from(dx);
        let top = i128::from(origin.1) + periods * i128::from(dy);
        let place = |corner: i128, offset: i64| i64::try_from(corner + i128::from(offset)).ok();
        Ok((cells.iter()).map(move |&(x, y)| place(left, x).zip(place(top, y))))
    }
}
