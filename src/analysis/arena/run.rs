//! Runs one pattern in the arena.

use super::checkpoints::Checkpoints;
use super::shapes::ShapeCache;
use super::ships::Ships;
use crate::analysis::give_up::if_possible;
use crate::analysis::objects::ash::{MAX_ROUTINE_PERIOD, prove_settled};
use crate::analysis::objects::catalogue::Catalogue;
use crate::analysis::objects::object::Object;
use crate::analysis::runner::Runner;
use crate::engine::Level;
use crate::engine::arena::{Arena, BURST, SIDE, Window};
use crate::rule::Counts;
use crate::{Cell, Rect, Result};

/// A pattern that lasts this long is handed over to the general engines, which can skip generations.
const MAX_GENERATION: u64 = 1 << 15;
/// The arena does not count cells, so it is used only if the population limit is at least this,
/// which is far more than a soup in the arena reaches.
const MIN_POPULATION_LIMIT: u64 = 1 << 16;
/// The number of bursts between two searches for ships. A glider's position within its chunks
/// repeats every four bursts, so an odd interval sees it in all four positions.
const BURSTS_PER_SHIP_SEARCH: u64 = 5;
/// The number of bursts between two polls. They take about a millisecond if every chunk is awake.
const BURSTS_PER_POLL: u64 = 32;
/// A pattern with more ships than this probably has a gun. It is handed over, since each ship costs
/// time in every burst.
const MAX_SHIPS: usize = 128;
/// A pattern seems periodic when the changes of this many consecutive bursts repeat earlier ones.
const REPEATED_BURSTS: usize = 12;
/// How many bursts back to look for such a repetition.
const MAX_LAG: usize = 64;
/// Few soups leave more objects than this, so the list of them seldom has to grow.
const USUAL_OBJECTS: usize = 40;

/// How far the arena took a pattern. Positions are in the pattern's own coordinates.
pub(in crate::analysis) enum ArenaEnding {
    /// From `generation` on, the pattern is proven to consist of these objects.
    Settled {
        objects: Vec<Object>,
        generation: u64,
    },
    /// The arena cannot finish the pattern. A `Simulation` must continue from these cells.
    HandedOver { cells: Vec<Cell>, generation: u64 },
}

impl ArenaEnding {
    fn translate(&mut self, (dx, dy): Cell) {
        let translate = |(x, y): &mut Cell| (*x, *y) = (*x + dx, *y + dy);
        match self {
            ArenaEnding::Settled { objects, .. } => {
                (objects.iter_mut()).for_each(|object| translate(&mut object.origin));
            }
            ArenaEnding::HandedOver { cells, .. } => cells.iter_mut().for_each(translate),
        }
    }
}

pub(in crate::analysis) struct ArenaRunner {
    arena: Arena,
    ships: Ships,
    shapes: ShapeCache,
    windows: Vec<Window>,
    /// A hash of the changes in each burst of this pattern.
    history: Vec<u64>,
}

impl ArenaRunner {
    /// A runner for the B/S rule with these `counts`, with a shape cache of about `memory` bytes.
    pub fn new(level: Level, counts: Counts, memory: usize) -> ArenaRunner {
        ArenaRunner {
            arena: Arena::new(level, counts),
            ships: Ships::default(),
            shapes: ShapeCache::new(memory),
            windows: Vec::new(),
            history: Vec::new(),
        }
    }

    /// The rule's counts, if the arena can run a pattern that lies within `area`. The pattern must
    /// be small, and the rule must be a B/S rule on the infinite plane.
    pub fn accepts(runner: &Runner, area: Rect) -> Option<Counts> {
        let is_accepted = area.width().max(area.height()) <= SIDE as u128 / 2
            && runner.max_population >= MIN_POPULATION_LIMIT
            && runner.space.rule.grid().is_none();
        runner.space.counts.filter(|_| is_accepted)
    }

    /// Runs `cells`, which lie within `area` and far from the edge of the plane, for at most `limit`
    /// generations. The runner must not be used again after an error.
    pub fn run(
        &mut self,
        runner: &mut Runner,
        catalogue: &mut Catalogue,
        (cells, area): (&[Cell], Rect),
        limit: u64,
        mut checkpoints: Option<&mut Checkpoints>,
    ) -> Result<ArenaEnding> {
        let (width, height) = (area.width() as i64, area.height() as i64);
        // Centre the pattern in the arena, with its corner on a chunk boundary.
        let (left, top) = ((SIDE - width) / 16 * 8, (SIDE - height) / 16 * 8);
        let shift = (area.min().0 - left, area.min().1 - top);
        let placed = |(x, y): Cell| (x - shift.0, y - shift.1);
        let bounds = Rect::new(placed(area.min()), placed(area.max()));
        self.arena.insert(cells.iter().copied().map(placed), bounds);
        self.history.clear();
        if let Some(checkpoints) = &mut checkpoints {
            checkpoints.shift = shift;
        }
        let mut ending = self.run_bursts(runner, catalogue, limit, checkpoints)?;
        ending.translate(shift);
        Ok(ending)
    }

    fn run_bursts(
        &mut self,
        runner: &mut Runner,
        catalogue: &mut Catalogue,
        limit: u64,
        mut checkpoints: Option<&mut Checkpoints>,
    ) -> Result<ArenaEnding> {
        let (mut generation, mut objects) = (0, Vec::with_capacity(USUAL_OBJECTS));
        let mut seems_settled = false;
        while !seems_settled && generation + BURST <= limit.min(MAX_GENERATION) {
            let (arena, ships) = (&mut self.arena, &mut self.ships);
            generation += BURST;
            let looks_for_ships = generation.is_multiple_of(BURSTS_PER_SHIP_SEARCH * BURST);
            let windows = arena.advance(&mut self.windows, !looks_for_ships);
            ships.advance();
            if looks_for_ships {
                ships.remove_or_wake(runner, catalogue, &mut self.shapes, arena, windows)?;
            }
            self.history.push(hash_of_changes(windows));
            if let Some(checkpoints) = &mut checkpoints {
                checkpoints.record(generation, arena, ships);
            }
            if arena.is_asleep() && ships.have_escaped(arena) {
                (self.shapes).take_objects(runner, catalogue, arena, &mut objects)?;
                if arena.first_chunk().is_none() {
                    objects.extend(ships.drain());
                    arena.drain();
                    return Ok(ArenaEnding::Settled {
                        objects,
                        generation,
                    });
                }
                // What is left is too large for a window.
                seems_settled = true;
            } else if !ships.put_back(arena) || arena.has_overflowed() || ships.len() > MAX_SHIPS {
                break;
            } else {
                seems_settled = self.seems_periodic();
            }
            if generation.is_multiple_of(BURSTS_PER_POLL * BURST) {
                runner.budget.progress.done = generation;
                runner.poll()?;
            }
        }
        let cells = self.take_cells(&objects);
        if seems_settled {
            let max_period = MAX_ROUTINE_PERIOD.min(limit);
            let attempt = (runner.check_room_for(cells.len() as u128))
                .and_then(|()| prove_settled(runner, catalogue, cells.clone(), max_period));
            if let Some(objects) = if_possible(attempt)? {
                return Ok(ArenaEnding::Settled {
                    objects,
                    generation,
                });
            }
        }
        Ok(ArenaEnding::HandedOver { cells, generation })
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

    /// Empties the arena, and returns its cells with those of the ships and of the `removed` objects.
    #[inline(never)]
    fn take_cells(&mut self, removed: &[Object]) -> Vec<Cell> {
        let mut cells = self.arena.drain();
        for ship in self.ships.drain() {
            cells.extend(ship.cells());
        }
        for object in removed {
            cells.extend(object.cells());
        }
        cells
    }
}

fn hash_of_changes(windows: &[Window]) -> u64 {
    windows.iter().fold(0, |hash: u64, window| {
        let (left, top) = window.corner;
        hash.rotate_left(13) ^ window.changed ^ (left << 8 | top) as u64
    })
}
