//! Identifies the objects that make up a group of cells, and caches the answer by the group's
//! shape.

use std::sync::Arc;

use super::object::Object;
use super::separation::{Walk, walk_period};
use super::species::Species;
use crate::analysis::give_up::{Attempt, GiveUp};
use crate::analysis::period::motion::Motion;
use crate::analysis::period::recurrence::find_period_of_list;
use crate::analysis::runner::Runner;
use crate::base::sort::sort_in_row_order;
use crate::{Cell, FxHashMap};

/// The catalogue is emptied when its shapes hold more cells than this, or exceed their share of
/// memory.
const MAX_CACHED_CELLS: usize = 1 << 19;
/// A cached cell takes about 100 bytes, and the catalogue may use a quarter of the memory for
/// lists.
const LIST_BYTES_PER_CACHED_CELL: usize = 400;

/// The period and the objects of a shape whose top-left corner is at (0, 0).
struct CatalogueEntry {
    period: u64,
    objects: Vec<Object>,
}

/// The periodic shapes met so far under one rule. It saves time and never changes an answer.
#[derive(Default)]
pub(crate) struct Catalogue {
    entries: FxHashMap<Vec<Cell>, CatalogueEntry>,
    cached_cells: usize,
}

impl Catalogue {
    /// Adds the objects in `cells` to `found`, if the cells, left to themselves, repeat within
    /// `max_period`. Otherwise `found` is unchanged.
    pub fn identify(
        &mut self,
        runner: &mut Runner,
        cells: &[Cell],
        max_period: u64,
        found: &mut Vec<Object>,
    ) -> Attempt<()> {
        self.look_up(runner, cells, max_period, None, found)
    }

    /// Like [`identify`](Self::identify), for `cells` whose least period and displacement are known.
    pub fn identify_with_motion(
        &mut self,
        runner: &mut Runner,
        cells: &[Cell],
        motion: Motion,
        found: &mut Vec<Object>,
    ) -> Attempt<()> {
        self.look_up(runner, cells, motion.period, Some(motion), found)
    }

    fn look_up(
        &mut self,
        runner: &mut Runner,
        cells: &[Cell],
        max_period: u64,
        motion: Option<Motion>,
        found: &mut Vec<Object>,
    ) -> Attempt<()> {
        let (left, top) = runner.space.extent(cells).min();
        let mut shape = cells.to_vec();
        for (x, y) in &mut shape {
            (*x, *y) = (*x - left, *y - top);
        }
        sort_in_row_order(&mut shape);
        let entry = match self.entries.get(&shape) {
            Some(entry) if entry.period > max_period => return Err(GiveUp::Unproven),
            Some(entry) => entry,
            None => {
                let motion = match motion {
                    Some(motion) => motion,
                    None => find_period_of_list(runner, &shape, max_period)?,
                };
                let entry = self.identify_new(runner, &shape, motion)?;
                self.insert(runner, shape, entry)
            }
        };
        Object::add_moved(&entry.objects, (left, top), found);
        Ok(())
    }

    /// Finds the objects of a `shape` that repeats with `motion` and is not in the cache.
    #[inline(never)]
    fn identify_new(
        &mut self,
        runner: &mut Runner,
        shape: &[Cell],
        motion: Motion,
    ) -> Attempt<CatalogueEntry> {
        let (period, mut objects) = (motion.period, Vec::new());
        let Walk {
            mut parts,
            later_phases,
        } = walk_period(runner, shape, motion)?;
        if parts.len() == 1 {
            let cells = parts.swap_remove(0);
            let species = Arc::new(Species::observe(runner, cells, later_phases, motion)?);
            objects.push(Object {
                species,
                origin: (0, 0),
            });
        } else {
            drop(later_phases);
            for part in parts {
                self.identify(runner, &part, period, &mut objects)?;
            }
        }
        Ok(CatalogueEntry { period, objects })
    }

    fn insert(
        &mut self,
        runner: &Runner,
        shape: Vec<Cell>,
        entry: CatalogueEntry,
    ) -> &CatalogueEntry {
        let capacity = runner.list_memory() / LIST_BYTES_PER_CACHED_CELL;
        if self.cached_cells > capacity.min(MAX_CACHED_CELLS) {
            *self = Catalogue::default();
        }
        self.cached_cells += shape.len();
        self.entries.entry(shape).or_insert(entry)
    }
}
