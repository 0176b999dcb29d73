//! Copies of a pattern in the arena, from which the search for its exact lifespan can start.

use super::ships::Ships;
use crate::analysis::objects::object::Object;
use crate::analysis::runner::Runner;
use crate::base::bits::set_bits;
use crate::engine::arena::{Arena, BURST};
use crate::{Cell, Result, Simulation};

/// The generations between two checkpoints. It is a multiple of the periods of blinkers, gliders and
/// pulsars, so nearly all ash has the same population at each.
const INTERVAL: u64 = 6 * BURST;

/// The two checkpoints that may still be needed.
#[derive(Default)]
pub(in crate::analysis) struct Checkpoints {
    latest: Checkpoint,
    /// The last checkpoint whose population differs from the latest.
    before_change: Checkpoint,
    /// What must be added to the arena's coordinates to get the pattern's.
    pub(super) shift: Cell,
}

#[derive(Default)]
struct Checkpoint {
    generation: u64,
    population: usize,
    /// Eight rows of 64 cells each, with the position of their first cell.
    bands: Vec<(Cell, [u64; 8])>,
    ships: Vec<Object>,
}

impl Checkpoints {
    /// Takes a checkpoint if one is due at `generation`.
    pub(super) fn record(&mut self, generation: u64, arena: &Arena, ships: &Ships) {
        if !generation.is_multiple_of(INTERVAL) {
            return;
        }
        let mut population = 0;
        arena.for_each_band(|_, rows| {
            population += rows.iter().map(|row| row.count_ones()).sum::<u32>() as usize;
        });
        for ship in ships.iter() {
            population += ship.cells().len();
        }
        if population != self.latest.population {
            std::mem::swap(&mut self.latest, &mut self.before_change);
        }
        let latest = &mut self.latest;
        (latest.generation, latest.population) = (generation, population);
        latest.bands.clear();
        arena.for_each_band(|corner, rows| latest.bands.push((corner, rows)));
        latest.ships.clear();
        latest.ships.extend(ships.iter().cloned());
    }

    /// The pattern as it was shortly before its population last changed, unless that was too early
    /// for a checkpoint.
    pub fn before_last_change(&self, runner: &mut Runner) -> Result<Option<Simulation>> {
        let (checkpoint, (dx, dy)) = (&self.before_change, self.shift);
        if checkpoint.generation == 0 {
            return Ok(None);
        }
        let mut cells = Vec::with_capacity(checkpoint.population);
        for &((left, top), rows) in &checkpoint.bands {
            for (y, row) in (top..).zip(rows) {
                for x in set_bits(row) {
                    cells.push((left + x as i64 + dx, y + dy));
                }
            }
        }
        for ship in &checkpoint.ships {
            for (x, y) in ship.cells() {
                cells.push((x + dx, y + dy));
            }
        }
        let mut simulation = runner.start_large(&cells)?;
        simulation.set_generation(checkpoint.generation);
        Ok(Some(simulation))
    }
}
