//! Says which objects a group of cells is made of, and remembers the answer by the group's shape.

use std::sync::Arc;

use super::object::Object;
use super::separation::separate;
use super::species::Species;
use crate::analysis::period::recurrence::recurrence;
use crate::analysis::runner::Runner;
use crate::base::sort::sort_in_row_order;
use crate::{Cell, FxHashMap, Result};

/// The catalogue starts afresh when its shapes hold more cells than this, or outgrow their memory.
const MOST_REMEMBERED_CELLS: usize = 1 << 19;
/// A remembered cell takes about 100 bytes, and the catalogue may have a quarter of the lists' memory.
const LIST_BYTES_PER_REMEMBERED_CELL: usize = 400;

/// What a periodic shape is made of, with its corner at (0, 0).
struct Entry {
    period: u64,
    objects: Vec<Object>,
}

/// The periodic shapes met so far under one rule. It saves time and never changes an answer.
#[derive(Default)]
pub(crate) struct Catalogue {
    entries: FxHashMap<Vec<Cell>, Entry>,
    remembered_cells: usize,
}

impl Catalogue {
    /// Adds the objects in `cells` to `found`, or returns false if the cells, left to themselves, do
    /// not repeat within `max_period`.
    pub fn identify(
        &mut self,
        runner: &mut Runner,
        cells: &[Cell],
        max_period: u64,
        found: &mut Vec<Object>,
    ) -> Result<bool> {
        let (left, top) = runner.space.extent(cells).min();
        let mut shape: Vec<Cell> = cells.iter().map(|&(x, y)| (x - left, y - top)).collect();
        sort_in_row_order(&mut shape);
        let entry = match self.entries.get(&shape) {
            Some(entry) if entry.period > max_period => return Ok(false),
            Some(entry) => entry,
            None => match self.study(runner, &shape, max_period)? {
                Some(entry) => self.remember(runner, shape, entry),
                None => return Ok(false),
            },
        };
        found.extend(entry.objects.iter().map(|object| Object {
            species: Arc::clone(&object.species),
            origin: (left + object.origin.0, top + object.origin.1),
        }));
        Ok(true)
    }

    fn study(
        &mut self,
        runner: &mut Runner,
        shape: &[Cell],
        max_period: u64,
    ) -> Result<Option<Entry>> {
        let pattern = runner.start_large(shape)?;
        let Some(motion) = recurrence(runner, pattern.cells(), max_period)? else {
            return Ok(None);
        };
        drop(pattern);
        let (period, mut objects) = (motion.period, Vec::new());
        let Some(parts) = separate(runner, shape, motion)? else {
            return Ok(None);
        };
        if parts.len() == 1 {
            let species = Arc::new(Species::observe(runner, shape.to_vec(), motion)?);
            objects.push(Object {
                species,
                origin: (0, 0),
            });
        } else {
            for part in parts {
                if !self.identify(runner, &part, period, &mut objects)? {
                    return Ok(None);
                }
            }
        }
        Ok(Some(Entry { period, objects }))
    }

    fn remember(&mut self, runner: &Runner, shape: Vec<Cell>, entry: Entry) -> &Entry {
        let room = runner.list_memory() / LIST_BYTES_PER_REMEMBERED_CELL;
        if self.remembered_cells > room.min(MOST_REMEMBERED_CELLS) {
            *self = Catalogue::default();
        }
        self.remembered_cells += shape.len();
        self.entries.entry(shape).or_insert(entry)
    }
}
