//! Runs one soup in the field.

use fearless_simd::Level;

use super::field::{EPOCH, Field, SIDE};
use super::shapes::Shapes;
use super::ships::Ships;
use super::window::{Window, WindowKernel};
use crate::analysis::catalogue::Catalogue;
use crate::analysis::object::Object;
use crate::analysis::runner::Runner;
use crate::{Cell, Rect, Result, Rule};

/// The engines take over a soup that lasts this long, since they can jump.
const LAST_GENERATION: u64 = 1 << 15;
/// Ships are looked for after every so many epochs. A glider's place in its blocks comes round after
/// four, so an odd number sees them all.
const EPOCHS_PER_SEARCH: u64 = 5;
/// With every block awake, this many take some milliseconds.
const EPOCHS_PER_POLL: u64 = 128;
/// More ships than this mean a gun, and each one costs time in every epoch.
const MOST_SHIPS: usize = 128;
/// A soup seems periodic when the changes of this many epochs have all been seen before, in order.
const REPEATED_EPOCHS: usize = 12;
/// How many epochs back to look for them.
const LONGEST_LAG: usize = 64;

pub(in crate::analysis::search) enum Ending {
    /// It is proven to be only the objects that were found, for ever.
    Settled,
    /// The field cannot take it further than these cells.
    HandedOver { cells: Vec<Cell>, generation: u64 },
}

pub(in crate::analysis::search) struct Arena {
    field: Field,
    ships: Ships,
    shapes: Shapes,
    windows: Vec<Window>,
    /// A hash of the changes in each epoch of this soup.
    history: Vec<u64>,
}

impl Arena {
    /// An arena for soups within `area`, if they fit and `rule` is a B/S rule on the infinite plane.
    /// It remembers shapes in about so many bytes of `memory`.
    pub fn new(level: Level, rule: Rule, area: Rect, memory: usize) -> Option<Arena> {
        let counts = rule.table().counts().filter(|_| rule.grid().is_none())?;
        (area.width().max(area.height()) <= SIDE as u128 / 2).then(|| Arena {
            field: Field::new(WindowKernel::new(level, counts)),
            ships: Ships::default(),
            shapes: Shapes::new(memory),
            windows: Vec::new(),
            history: Vec::new(),
        })
    }

    /// Runs `cells`, which lie within `area`, for at most `limit` generations. If they settle, their
    /// objects are added to `found`. After an error, the arena is not to be used again.
    pub fn run(
        &mut self,
        runner: &mut Runner,
        catalogue: &mut Catalogue,
        (cells, area): (&[Cell], Rect),
        limit: u64,
        found: &mut Vec<Object>,
    ) -> Result<Ending> {
        let (width, height) = (area.width() as i64, area.height() as i64);
        let (left, top) = ((SIDE - width) / 16 * 8, (SIDE - height) / 16 * 8);
        let placed = |(x, y): Cell| (x - area.min().0 + left, y - area.min().1 + top);
        let bounds = Rect::new(placed(area.min()), placed(area.max()));
        self.field.insert(cells.iter().copied().map(placed), bounds);
        self.history.clear();

        let mut generation = 0;
        while generation + EPOCH <= limit.min(LAST_GENERATION) {
            let (field, ships) = (&mut self.field, &mut self.ships);
            generation += EPOCH;
            let is_searched = generation.is_multiple_of(EPOCHS_PER_SEARCH * EPOCH);
            let windows = field.advance(&mut self.windows, !is_searched);
            ships.advance();
            if is_searched {
                ships.take_or_wake(runner, catalogue, &mut self.shapes, field, windows)?;
            }
            self.history.push(hash_of_changes(windows));
            if field.is_asleep() && ships.have_escaped(field) {
                return self.take_census(runner, catalogue, generation, found);
            }
            let fits = ships.put_back(field) && !field.has_overflowed();
            if !fits || ships.len() > MOST_SHIPS || self.seems_periodic() {
                break;
            }
            if generation.is_multiple_of(EPOCHS_PER_POLL * EPOCH) {
                runner.poll()?;
            }
        }
        Ok(self.hand_over(generation, []))
    }

    /// Now and then, looks whether the changes repeat.
    fn seems_periodic(&self) -> bool {
        let count = self.history.len();
        if !count.is_multiple_of(REPEATED_EPOCHS) || self.field.is_asleep() {
            return false;
        }
        let earlier = &self.history[count.saturating_sub(LONGEST_LAG + REPEATED_EPOCHS)..count - 1];
        let latest = &self.history[count - REPEATED_EPOCHS..];
        (earlier.windows(REPEATED_EPOCHS)).any(|epochs| epochs[0] == latest[0] && epochs == latest)
    }

    fn take_census(
        &mut self,
        runner: &mut Runner,
        catalogue: &mut Catalogue,
        generation: u64,
        found: &mut Vec<Object>,
    ) -> Result<Ending> {
        let start = found.len();
        self.shapes
            .take_objects(runner, catalogue, &mut self.field, found)?;
        if self.field.first_block().is_some() {
            return Ok(self.hand_over(generation, found.drain(start..)));
        }
        found.extend(self.ships.drain());
        self.field.drain();
        Ok(Ending::Settled)
    }

    fn hand_over(&mut self, generation: u64, taken: impl IntoIterator<Item = Object>) -> Ending {
        let mut cells = self.field.drain();
        (self.ships.drain().chain(taken)).for_each(|object| cells.extend(object.cells()));
        Ending::HandedOver { cells, generation }
    }
}

fn hash_of_changes(windows: &[Window]) -> u64 {
    windows.iter().fold(0, |hash: u64, window| {
        let (left, top) = window.corner;
        hash.rotate_left(13) ^ window.changed ^ (left << 8 | top) as u64
    })
}
