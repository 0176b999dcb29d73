//! Runs one soup in the arena.

use super::shapes::ShapeCache;
use super::ships::Ships;
use crate::analysis::objects::catalogue::Catalogue;
use crate::analysis::objects::object::Object;
use crate::analysis::runner::Runner;
use crate::engine::Level;
use crate::engine::arena::Window;
use crate::engine::arena::{Arena, BURST, SIDE};
use crate::{Cell, Rect, Result, Rule};

/// A soup that lasts this long is handed over to the general engines, which can skip generations.
const MAX_GENERATION: u64 = 1 << 15;
/// The number of bursts between two searches for ships. A glider's position within its chunks
/// repeats every four bursts, so an odd interval sees it in all four positions.
const BURSTS_PER_SHIP_SEARCH: u64 = 5;
/// The number of bursts between two polls. They take a few milliseconds if every chunk is awake.
const BURSTS_PER_POLL: u64 = 128;
/// A soup with more ships than this probably has a gun. It is handed over, since each ship costs
/// time in every burst.
const MAX_SHIPS: usize = 128;
/// A soup seems periodic when the changes of this many consecutive bursts repeat earlier ones.
const REPEATED_BURSTS: usize = 12;
/// How many bursts back to look for such a repetition.
const MAX_LAG: usize = 64;

pub(in crate::analysis::search) enum SoupEnding {
    /// The soup is proven to consist of the objects that were found, for ever.
    Settled,
    /// The arena cannot finish the soup. A `Simulation` must continue from these cells.
    HandedOver { cells: Vec<Cell>, generation: u64 },
}

pub(in crate::analysis::search) struct SoupRunner {
    arena: Arena,
    ships: Ships,
    shapes: ShapeCache,
    windows: Vec<Window>,
    /// A hash of the changes in each burst of this soup.
    history: Vec<u64>,
}

impl SoupRunner {
    /// A runner for soups that lie within `area`, with a shape cache of about `memory` bytes.
    ///
    /// Returns `None` unless `area` fits the arena and `rule` is a B/S rule on the infinite plane.
    pub fn new(level: Level, rule: Rule, area: Rect, memory: usize) -> Option<SoupRunner> {
        let counts = rule.table().counts().filter(|_| rule.grid().is_none())?;
        (area.width().max(area.height()) <= SIDE as u128 / 2).then(|| SoupRunner {
            arena: Arena::new(level, counts),
            ships: Ships::default(),
            shapes: ShapeCache::new(memory),
            windows: Vec::new(),
            history: Vec::new(),
        })
    }

    /// Runs `cells`, which lie within `area`, for at most `limit` generations. If they settle,
    /// their objects are added to `found`. The runner must not be used again after an error.
    pub fn run(
        &mut self,
        runner: &mut Runner,
        catalogue: &mut Catalogue,
        (cells, area): (&[Cell], Rect),
        limit: u64,
        found: &mut Vec<Object>,
    ) -> Result<SoupEnding> {
        let (width, height) = (area.width() as i64, area.height() as i64);
        // Centre the soup in the arena, with its corner on a chunk boundary.
        let (left, top) = ((SIDE - width) / 16 * 8, (SIDE - height) / 16 * 8);
        let placed = |(x, y): Cell| (x - area.min().0 + left, y - area.min().1 + top);
        let bounds = Rect::new(placed(area.min()), placed(area.max()));
        self.arena.insert(cells.iter().copied().map(placed), bounds);
        self.history.clear();

        let mut generation = 0;
        while generation + BURST <= limit.min(MAX_GENERATION) {
            let (arena, ships) = (&mut self.arena, &mut self.ships);
            generation += BURST;
            let looks_for_ships = generation.is_multiple_of(BURSTS_PER_SHIP_SEARCH * BURST);
            let windows = arena.advance(&mut self.windows, !looks_for_ships);
            ships.advance();
            if looks_for_ships {
                ships.remove_or_wake(runner, catalogue, &mut self.shapes, arena, windows)?;
            }
            self.history.push(hash_of_changes(windows));
            if arena.is_asleep() && ships.have_escaped(arena) {
                return self.take_census(runner, catalogue, generation, found);
            }
            let fits = ships.put_back(arena) && !arena.has_overflowed();
            if !fits || ships.len() > MAX_SHIPS || self.seems_periodic() {
                break;
            }
            if generation.is_multiple_of(BURSTS_PER_POLL * BURST) {
                runner.poll()?;
            }
        }
        Ok(self.hand_over(generation, &[]))
    }

    /// Whether the latest changes repeat earlier ones, which suggests a period that the arena
    /// cannot prove. To save time, the test is made only once every [`REPEATED_BURSTS`] bursts.
    fn seems_periodic(&self) -> bool {
        let count = self.history.len();
        if !count.is_multiple_of(REPEATED_BURSTS) || self.arena.is_asleep() {
            return false;
        }
        let earlier = &self.history[count.saturating_sub(MAX_LAG + REPEATED_BURSTS)..count - 1];
        let latest = &self.history[count - REPEATED_BURSTS..];
        (earlier.windows(REPEATED_BURSTS)).any(|bursts| bursts[0] == latest[0] && bursts == latest)
    }

    /// Moves the objects of the sleeping arena and the escaped ships to `found`. Hands the soup
    /// over instead if some cells cannot be identified.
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
            let ending = self.hand_over(generation, &found[start..]);
            found.truncate(start);
            return Ok(ending);
        }
        found.extend(self.ships.drain());
        self.arena.drain();
        Ok(SoupEnding::Settled)
    }

    /// Empties the arena, and returns its cells with those of the ships and of the `removed` objects.
    #[inline(never)]
    fn hand_over(&mut self, generation: u64, removed: &[Object]) -> SoupEnding {
        let mut cells = self.arena.drain();
        for ship in self.ships.drain() {
            cells.extend(ship.cells());
        }
        for object in removed {
            cells.extend(object.cells());
        }
        SoupEnding::HandedOver { cells, generation }
    }
}

fn hash_of_changes(windows: &[Window]) -> u64 {
    windows.iter().fold(0, |hash: u64, window| {
        let (left, top) = window.corner;
        hash.rotate_left(13) ^ window.changed ^ (left << 8 | top) as u64
    })
}
