//! Noticing that a pattern on a bounded grid has come round again, as it must in the end.
//!
//! HashLife cannot serve such a grid, so this is what makes huge advances on one quick.

use super::{Form, Simulation};
use crate::engine::Block;

/// The generations between two looks. Looking costs little next to running them.
const INTERVAL: u64 = 840;

/// Brent's search for a cycle, on the cells themselves.
pub(super) struct Repeats {
    start: u64,
    snapshot: Option<Snapshot>,
}

struct Snapshot {
    generation: u64,
    population: u128,
    blocks: Vec<Block>,
}

impl Repeats {
    pub fn new(start: u64) -> Repeats {
        let snapshot = None;
        Repeats { start, snapshot }
    }

    pub fn until_next_look(&self, generation: u64) -> u64 {
        INTERVAL - (generation - self.start) % INTERVAL
    }

    /// A multiple of the pattern's period, if it is time to look and it has been seen before.
    pub fn period(&mut self, simulation: &Simulation) -> Option<u64> {
        let (generation, elapsed) = (simulation.generation, simulation.generation - self.start);
        let Form::Tiles(tiles) = &simulation.form else {
            return None;
        };
        if !elapsed.is_multiple_of(INTERVAL) {
            return None;
        }
        let population = tiles.population();
        if let Some(old) = &self.snapshot
            && old.generation < generation
            && old.population == population
            && old.blocks.iter().copied().eq(tiles.strips().flatten())
        {
            return Some(generation - old.generation);
        }
        // A snapshot takes under half as much memory as the tiles.
        let fits = tiles.memory() < simulation.limits.memory().as_usize() / 2;
        if fits && (elapsed / INTERVAL).is_power_of_two() {
            self.snapshot = None;
            let blocks = tiles.strips().flatten().collect();
            self.snapshot = Some(Snapshot {
                generation,
                population,
                blocks,
            });
        }
        None
    }
}
