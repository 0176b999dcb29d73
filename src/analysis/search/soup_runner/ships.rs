//! Spaceships that are out of the arena and move by arithmetic.
//!
//! Two things keep them from touching anything. A ship is only taken out if it will never come near
//! another that is out. And before each round, one whose way is not vacant is put back.

use super::shapes::{Shapes, trim};
use crate::analysis::objects::catalogue::Catalogue;
use crate::analysis::objects::object::Object;
use crate::analysis::objects::zones::RANGE;
use crate::analysis::runner::Runner;
use crate::engine::arena::Window;
use crate::engine::arena::{Arena, ROUND};
use crate::engine::arena::{ChunkPosition, ChunkRect, ChunkSet, first_group};
use crate::{Cell, Rect, Result};

/// The arena shows only even generations, and an odd one may reach a cell further.
const CLEARANCE: i64 = RANGE as i64 + 1;

/// A group with more chunks than two gliders can touch is not worth a look.
const MOST_CHUNKS: u32 = 8;

struct Ship {
    object: Object,
    /// How far it moves in a round.
    step: Cell,
    /// A box that holds it throughout the next round.
    way: Rect,
}

impl Ship {
    fn new(object: &Object, (x, y): Cell) -> Option<Ship> {
        let (species, motion) = (object.species.clone(), object.species.motion);
        if motion.is_stationary() || !ROUND.is_multiple_of(motion.period) {
            return None;
        }
        let laps = (ROUND / motion.period) as i64;
        let step = (motion.displacement.0 * laps, motion.displacement.1 * laps);
        let origin = (x + object.origin.0, y + object.origin.1);
        let sweep = species.sweep.translated(origin);
        Some(Ship {
            object: Object { species, origin },
            step,
            way: sweep.union(sweep.translated(step)),
        })
    }

    /// Whether it may ever come within `range` of `other`, which moves by `step` in a round.
    fn may_meet(&self, other: Rect, step: Cell, range: i64) -> bool {
        // They are in range on one axis in the rounds for which low ≤ gain × round ≤ high.
        let rounds = |axis: fn(Cell) -> i64| {
            let gain = axis(self.step) - axis(step);
            let low = axis(other.min()) - range - axis(self.way.max());
            let high = axis(other.max()) + range - axis(self.way.min());
            let (low, high) = if gain < 0 { (-high, -low) } else { (low, high) };
            match gain.abs() {
                0 if low <= 0 && 0 <= high => (0, i64::MAX),
                0 => (0, -1),
                gain => (-(-low).div_euclid(gain), high.div_euclid(gain)),
            }
        };
        let (across, down) = (rounds(|cell| cell.0), rounds(|cell| cell.1));
        across.0.max(down.0).max(0) <= across.1.min(down.1)
    }
}

fn are_near(one: Rect, other: Rect, range: i64) -> bool {
    let gap = |a: Rect, b: Rect| (b.min().0 - a.max().0).max(b.min().1 - a.max().1);
    gap(one, other).max(gap(other, one)) <= range
}

#[derive(Default)]
pub(super) struct Ships {
    ships: Vec<Ship>,
    /// The outlines of the islands of the last search and of this one. Most islands are sparks that the
    /// catalogue has never met, so one that is larger than a glider is looked up only when seen again.
    outlines: [Vec<u64>; 2],
    /// Small groups of chunks that have changed, each with its window's corner.
    candidates: Vec<(ChunkPosition, ChunkSet)>,
}

impl Ships {
    pub fn len(&self) -> usize {
        self.ships.len()
    }

    /// Moves the ships on by a round.
    pub fn advance(&mut self) {
        for ship in &mut self.ships {
            let ((x, y), (dx, dy)) = (ship.object.origin, ship.step);
            (ship.object.origin, ship.way) = ((x + dx, y + dy), ship.way.translated(ship.step));
        }
    }

    /// Wakes what has changed in the `windows` of a round, but for the ships that it takes out.
    pub fn take_or_wake(
        &mut self,
        runner: &mut Runner,
        catalogue: &mut Catalogue,
        shapes: &mut Shapes,
        arena: &mut Arena,
        windows: &[Window],
    ) -> Result<()> {
        self.outlines.swap(0, 1);
        self.outlines[1].clear();
        for window in windows {
            let (mut unseen, mut others) = (window.changed, window.changed);
            while unseen != 0 {
                let group = first_group(unseen, window.changed | window.occupied);
                unseen &= !group;
                if group.count_ones() <= MOST_CHUNKS {
                    others &= !group;
                    self.candidates.push((window.corner, group));
                }
            }
            arena.wake(window.corner, others);
        }
        while let Some((corner, group)) = self.candidates.pop() {
            let rect = &ChunkRect::around(corner, group);
            if !(arena.is_island(rect) && self.take(runner, catalogue, shapes, arena, rect)?) {
                arena.wake(corner, group);
            }
        }
        Ok(())
    }

    /// Takes out the cells of an island if they are all ships, and returns whether it is left empty.
    fn take(
        &mut self,
        runner: &mut Runner,
        catalogue: &mut Catalogue,
        shapes: &mut Shapes,
        arena: &mut Arena,
        island: &ChunkRect,
    ) -> Result<bool> {
        let rows = &mut [0; 48];
        let (shape, (x, y)) = trim(arena.read(island, rows));
        if shape.is_empty() {
            return Ok(true);
        }
        let outline = (shape.iter()).fold(0, |all: u64, row| all.rotate_left(9) ^ row);
        self.outlines[1].push(outline);
        if !matches!(shape, [..8, ..8, ..8]) && !self.outlines[0].contains(&outline) {
            return Ok(false);
        }
        let (left, top) = (island.columns.start, island.rows.start);
        let (origin, count) = ((x + 8 * left as i64, y + 8 * top as i64), self.ships.len());
        let are_all_ships = shapes.identify(runner, catalogue, shape, |objects| {
            let ships = objects.iter().map_while(|object| Ship::new(object, origin));
            self.ships.extend(ships);
            !objects.is_empty() && self.ships.len() == count + objects.len()
        })?;
        // The island repeats as a whole, so its own ships leave each other alone.
        let (old, new) = self.ships.split_at(count);
        let meets_old = |ship: &Ship| {
            (old.iter()).any(|other| ship.may_meet(other.way, other.step, RANGE as i64))
        };
        if !are_all_ships || new.iter().any(meets_old) {
            self.ships.truncate(count);
            return Ok(false);
        }
        arena.clear(island);
        Ok(true)
    }

    /// Puts back the ships that might touch something in the next round. Returns false if one of them
    /// is too near the border for that.
    pub fn put_back(&mut self, arena: &mut Arena) -> bool {
        let is_blocked = |arena: &Arena, ship: &Ship| {
            are_near(ship.way, arena.loose_bounds(), CLEARANCE)
                && !arena.is_vacant(ChunkRect::near(ship.way, CLEARANCE))
        };
        while let Some(index) = self.ships.iter().position(|ship| is_blocked(arena, ship)) {
            if !Arena::holds(self.ships[index].way) {
                return false;
            }
            let ship = self.ships.swap_remove(index);
            arena.insert(ship.object.cells(), ship.way);
        }
        true
    }

    /// Whether none will ever come near `arena`, which is asleep.
    pub fn have_escaped(&self, arena: &Arena) -> bool {
        let is_past = |bounds| {
            let meets = |ship: &Ship| ship.may_meet(bounds, (0, 0), CLEARANCE);
            !self.ships.iter().any(meets)
        };
        arena.bounds().is_none_or(is_past)
    }

    /// Takes out all the ships, and leaves this as new.
    pub fn drain(&mut self) -> impl Iterator<Item = Object> + '_ {
        self.outlines.iter_mut().for_each(Vec::clear);
        self.ships.drain(..).map(|ship| ship.object)
    }
}
