//! Spaceships that have been removed from the arena, and are moved by arithmetic.
//!
//! Two checks ensure that a removed ship never touches anything. A ship is removed only if it will
//! never come near another removed ship. And before each burst, any ship whose path in that burst
//! is not vacant is put back into the arena.

use super::shapes::{ShapeCache, trim};
use crate::analysis::objects::catalogue::Catalogue;
use crate::analysis::objects::encounters::{AxisOverlap, overlap_times};
use crate::analysis::objects::object::Object;
use crate::analysis::objects::zones::RANGE;
use crate::analysis::runner::Runner;
use crate::engine::arena::Window;
use crate::engine::arena::{Arena, BURST};
use crate::engine::arena::{ChunkPosition, ChunkRect, ChunkSet, first_group};
use crate::{Cell, Rect, Result};

/// The distance that a ship must keep from the arena's cells. It is one more than [`RANGE`], since
/// the arena shows only even generations and an odd one may extend one cell further.
const CLEARANCE: i64 = RANGE as i64 + 1;

/// The most chunks that two gliders can touch. Larger groups are not examined for ships.
const MAX_GROUP_CHUNKS: u32 = 8;

struct Ship {
    object: Object,
    /// How far the ship moves in one burst.
    step: Cell,
    /// A rectangle that contains the ship throughout the next burst.
    path: Rect,
}

impl Ship {
    /// `object` moved by `(x, y)`, if it is a spaceship whose period divides a burst.
    fn new(object: &Object, (x, y): Cell) -> Option<Ship> {
        let (species, motion) = (object.species.clone(), object.species.motion);
        if motion.is_stationary() || !BURST.is_multiple_of(motion.period) {
            return None;
        }
        let periods = (BURST / motion.period) as i64;
        let step = (
            motion.displacement.0 * periods,
            motion.displacement.1 * periods,
        );
        let origin = (x + object.origin.0, y + object.origin.1);
        let sweep = species.sweep.translated(origin);
        Some(Ship {
            object: Object { species, origin },
            step,
            path: sweep.union(sweep.translated(step)),
        })
    }

    /// Whether this ship may ever come within `range` of `other`, which moves by `step` each burst.
    fn may_meet(&self, other: Rect, step: Cell, range: i64) -> bool {
        let axis = |of: fn(Cell) -> i64| AxisOverlap {
            speed: of(self.step) - of(step),
            min_shift: of(other.min()) - range - of(self.path.max()),
            max_shift: of(other.max()) + range - of(self.path.min()),
        };
        let axes = [axis(|cell| cell.0), axis(|cell| cell.1)];
        overlap_times(axes, (0, i64::MAX), i64::div_euclid).is_some()
    }
}

fn are_near(one: Rect, other: Rect, range: i64) -> bool {
    let gap = |a: Rect, b: Rect| (b.min().0 - a.max().0).max(b.min().1 - a.max().1);
    gap(one, other).max(gap(other, one)) <= range
}

/// The ships that have been removed from the arena.
#[derive(Default)]
pub(super) struct Ships {
    ships: Vec<Ship>,
    /// Hashes of the isolated shapes seen in the previous search and in the current one.
    ///
    /// Most such shapes are short-lived sparks, which are slow to identify. A shape larger than a
    /// glider is therefore identified only when it is seen in two searches in a row.
    shape_hashes: [Vec<u64>; 2],
    /// Small groups of changed chunks that may be ships, each with the position of its window.
    candidates: Vec<(ChunkPosition, ChunkSet)>,
}

impl Ships {
    pub fn len(&self) -> usize {
        self.ships.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Object> {
        self.ships.iter().map(|ship| &ship.object)
    }

    /// Moves the ships on by a burst.
    pub fn advance(&mut self) {
        for ship in &mut self.ships {
            let ((x, y), (dx, dy)) = (ship.object.origin, ship.step);
            (ship.object.origin, ship.path) = ((x + dx, y + dy), ship.path.translated(ship.step));
        }
    }

    /// Removes the isolated ships among the changes in `windows`, and wakes all other changes.
    pub fn remove_or_wake(
        &mut self,
        runner: &mut Runner,
        catalogue: &mut Catalogue,
        shapes: &mut ShapeCache,
        arena: &mut Arena,
        windows: &[Window],
    ) -> Result<()> {
        self.shape_hashes.swap(0, 1);
        self.shape_hashes[1].clear();
        for window in windows {
            let (mut unseen, mut others) = (window.changed, window.changed);
            while unseen != 0 {
                let group = first_group(unseen, window.changed | window.occupied);
                unseen &= !group;
                if group.count_ones() <= MAX_GROUP_CHUNKS {
                    others &= !group;
                    self.candidates.push((window.corner, group));
                }
            }
            arena.wake(window.corner, others);
        }
        while let Some((corner, group)) = self.candidates.pop() {
            let rect = &ChunkRect::around(corner, group);
            if !(arena.is_isolated(rect)
                && self.try_remove(runner, catalogue, shapes, arena, rect)?)
            {
                arena.wake(corner, group);
            }
        }
        Ok(())
    }

    /// Removes the cells in the isolated rectangle `island` if they are all ships. Returns whether
    /// `island` is empty afterwards.
    fn try_remove(
        &mut self,
        runner: &mut Runner,
        catalogue: &mut Catalogue,
        shapes: &mut ShapeCache,
        arena: &mut Arena,
        island: &ChunkRect,
    ) -> Result<bool> {
        let rows = &mut [0; 48];
        let (shape, (x, y)) = trim(arena.read(island, rows));
        if shape.is_empty() {
            return Ok(true);
        }
        let hash = (shape.iter()).fold(0, |all: u64, row| all.rotate_left(9) ^ row);
        self.shape_hashes[1].push(hash);
        let is_glider_sized = matches!(shape, [..8, ..8, ..8]);
        if !is_glider_sized && !self.shape_hashes[0].contains(&hash) {
            return Ok(false);
        }
        let (left, top) = (island.columns.start, island.rows.start);
        let (origin, count) = ((x + 8 * left as i64, y + 8 * top as i64), self.ships.len());
        let are_all_ships = shapes.identify(runner, catalogue, shape, |objects| {
            let ships = objects.iter().map_while(|object| Ship::new(object, origin));
            self.ships.extend(ships);
            !objects.is_empty() && self.ships.len() == count + objects.len()
        })?;
        // The island is periodic as a whole, so the new ships need no test against each other.
        let (old, new) = self.ships.split_at(count);
        let meets_old = |ship: &Ship| {
            (old.iter()).any(|other| ship.may_meet(other.path, other.step, RANGE as i64))
        };
        if !are_all_ships || new.iter().any(meets_old) {
            self.ships.truncate(count);
            return Ok(false);
        }
        arena.clear(island);
        Ok(true)
    }

    /// Puts back into the arena every ship that might touch something in the next burst. Returns
    /// false if such a ship is too near the border to be inserted.
    pub fn put_back(&mut self, arena: &mut Arena) -> bool {
        let is_blocked = |arena: &Arena, ship: &Ship| {
            are_near(ship.path, arena.loose_bounds(), CLEARANCE)
                && !arena.is_vacant(ChunkRect::near(ship.path, CLEARANCE))
        };
        while let Some(index) = self.ships.iter().position(|ship| is_blocked(arena, ship)) {
            if !Arena::can_hold(self.ships[index].path) {
                return false;
            }
            let ship = self.ships.swap_remove(index);
            arena.insert(ship.object.cells(), ship.path);
        }
        true
    }

    /// Whether no ship will ever come near the cells of `arena`, which must be asleep.
    pub fn have_escaped(&self, arena: &Arena) -> bool {
        let is_past = |bounds| {
            let meets = |ship: &Ship| ship.may_meet(bounds, (0, 0), CLEARANCE);
            !self.ships.iter().any(meets)
        };
        arena.bounds().is_none_or(is_past)
    }

    /// Removes and returns all ships, and resets the state for the next pattern.
    pub fn drain(&mut self) -> impl Iterator<Item = Object> + '_ {
        self.shape_hashes.iter_mut().for_each(Vec::clear);
        self.ships.drain(..).map(|ship| ship.object)
    }
}
