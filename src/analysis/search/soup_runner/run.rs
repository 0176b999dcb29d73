//! Runs one soup in the arena.

use fearless_simd::Level;

use super::shapes::Shapes;
use super::ships::Ships;
use crate::analysis::objects::catalogue::Catalogue;
use crate::analysis::objects::object::Object;
use crate::analysis::runner::Runner;
use crate::engine::arena::{Arena, ROUND, SIDE};
use crate::engine::arena::{Window, WindowKernel};
use crate::{Cell, Rect, Result, Rule};

/// The engines take over a soup that lasts this long, since they can jump.
const LAST_GENERATION: u64 = 1 << 15;
/// Ships are looked for after every so many rounds. A glider's place in its chunks comes round after
/// four, so an odd number sees them all.
const ROUNDS_PER_SEARCH: u64 = 5;
/// With every chunk awake, this many take some milliseconds.
const ROUNDS_PER_POLL: u64 = 128;
/// More ships than this mean a gun, and each one costs time in every round.
const MOST_SHIPS: usize = 128;
/// A soup seems periodic when the changes of this many rounds have all been seen before, in order.
const REPEATED_ROUNDS: usize = 12;
/// How many rounds back to look for them.
const LONGEST_LAG: usize = 64;

pub(in crate::analysis::search) enum SoupEnding {
    /// It is proven to be only the objects that were found, for ever.
    Settled,
    /// The arena cannot take it further than these cells.
    HandedOver { cells: Vec<Cell>, generation: u64 },
}

pub(in crate::analysis::search) struct SoupRunner {
    arena: Arena,
    ships: Ships,
    shapes: Shapes,
    windows: Vec<Window>,
    /// A hash of the changes in each round of this soup.
    history: Vec<u64>,
}

impl SoupRunner {
    /// An soup_runner for soups within `area`, if they fit and `rule` is a B/S rule on the infinite plane.
    /// It remembers shapes in about so many bytes of `memory`.
    pub fn new(level: Level, rule: Rule, area: Rect, memory: usize) -> Option<SoupRunner> {
        let counts = rule.table().counts().filter(|_| rule.grid().is_none())?;
        (area.width().max(area.height()) <= SIDE as u128 / 2).then(|| SoupRunner {
            arena: Arena::new(WindowKernel::new(level, counts)),
            ships: Ships::default(),
            shapes: Shapes::new(memory),
            windows: Vec::new(),
            history: Vec::new(),
        })
    }

    /// Runs `cells`, which lie within `area`, for at most `limit` generations. If they settle, their
    /// objects are added to `found`. After an error, the soup_runner is not to be used again.
    pub fn run(
        &mut self,
        runner: &mut Runner,
        catalogue: &mut Catalogue,
        (cells, area): (&[Cell], Rect),
        limit: u64,
        found: &mut Vec<Object>,
    ) -> Result<SoupEnding> {
        let (width, height) = (area.width() as i64, area.height() as i64);
        let (left, top) = ((SIDE - width) / 16 * 8, (SIDE - height) / 16 * 8);
        let placed = |(x, y): Cell| (x - area.min().0 + left, y - area.min().1 + top);
        let bounds = Rect::new(placed(area.min()), placed(area.max()));
        self.arena.insert(cells.iter().copied().map(placed), bounds);
        self.history.clear();

        let mut generation = 0;
        while generation + ROUND <= limit.min(LAST_GENERATION) {
            let (arena, ships) = (&mut self.arena, &mut self.ships);
            generation += ROUND;
            let is_searched = generation.is_multiple_of(ROUNDS_PER_SEARCH * ROUND);
            let windows = arena.advance(&mut self.windows, !is_searched);
            ships.advance();
            if is_searched {
                ships.take_or_wake(runner, catalogue, &mut self.shapes, arena, windows)?;
            }
            self.history.push(hash_of_changes(windows));
            if arena.is_asleep() && ships.have_escaped(arena) {
                return self.take_census(runner, catalogue, generation, found);
            }
            let fits = ships.put_back(arena) && !arena.has_overflowed();
            if !fits || ships.len() > MOST_SHIPS || self.seems_periodic() {
                break;
            }
            if generation.is_multiple_of(ROUNDS_PER_POLL * ROUND) {
                runner.poll()?;
            }
        }
        Ok(self.hand_over(generation, []))
    }

    /// Now and then, looks whether the changes repeat.
    fn seems_periodic(&self) -> bool {
        let count = self.history.len();
        if !count.is_multiple_of(REPEATED_ROUNDS) || self.arena.is_asleep() {
            return false;
        }
        let earlier = &self.history[count.saturating_sub(LONGEST_LAG + REPEATED_ROUNDS)..count - 1];
        let latest = &self.history[count - REPEATED_ROUNDS..];
        (earlier.windows(REPEATED_ROUNDS)).any(|rounds| rounds[0] == latest[0] && rounds == latest)
    }

    fn take_census(
        &mut self,
        runner: &mut Runner,
        catalogue: &mut Catalogue,
        generation: u64,
        found: &mut Vec<Object>,
    ) -> Result<SoupEnding> {
        let start = found.len();
        self.shapes
            .take_objects(runner, catalogue, &mut self.arena, found)?;
        if self.arena.first_chunk().is_some() {
            return Ok(self.hand_over(generation, found.drain(start..)));
        }
        found.extend(self.ships.drain());
        self.arena.drain();
        Ok(SoupEnding::Settled)
    }

    fn hand_over(
        &mut self,
        generation: u64,
        taken: impl IntoIterator<Item = Object>,
    ) -> SoupEnding {
        let mut cells = self.arena.drain();
        (self.ships.drain().chain(taken)).for_each(|object| cells.extend(object.cells()));
        SoupEnding::HandedOver { cells, generation }
    }
}

fn hash_of_changes(windows: &[Window]) -> u64 {
    windows.iter().fold(0, |hash: u64, window| {
        let (left, top) = window.corner;
        hash.rotate_left(13) ^ window.changed ^ (left << 8 | top) as u64
    })
}
