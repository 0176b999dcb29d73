//! Noticing that a pattern has come round again, where HashLife cannot jump ahead: on a bounded
//! grid, and near the edge of the plane.

use super::Simulation;
use crate::engine::{Block, Tiles};

/// Looks come at multiples of this many generations, which most periods divide.
const INTERVAL: u64 = 840;

/// Brent's search for a cycle, on the cells themselves.
pub(super) struct Repeats {
    start: u64,
    looks: u64,
    snapshot: Option<Snapshot>,
}

struct Snapshot {
    generation: u64,
    population: u128,
    blocks: Vec<Block>,
}

impl Repeats {
    pub fn new(start: u64) -> Repeats {
        Repeats {
            start,
            looks: 0,
            snapshot: None,
        }
    }

    pub fn until_next_look(&self, generation: u64) -> u64 {
        INTERVAL - (generation - self.start) % INTERVAL
    }

    /// Shortens a stride from `generation` to end at a look. Only one that starts at a look passes any.
    pub fn end_at_look(&self, generation: u64, stride: u64) -> u64 {
        match self.until_next_look(generation) {
            INTERVAL if stride > INTERVAL => stride - stride % INTERVAL,
            until => until.min(stride),
        }
    }

    /// A multiple of the pattern's period, if it is time to look and it has been seen before.
    pub fn period(&mut self, simulation: &Simulation) -> Option<u64> {
        let (generation, form) = (simulation.generation, &simulation.form);
        if !(generation - self.start).is_multiple_of(INTERVAL) {
            return None;
        }
        // A snapshot takes under half as much memory as tiles do.
        let blocks = usize::try_from(form.count_blocks()).ok()?;
        if Tiles::memory_for(blocks) > simulation.limits.memory().as_usize() / 2 {
            return None;
        }
        let population = form.population();
        if let Some(old) = &self.snapshot
            && old.population == population
            && old.blocks.iter().copied().eq(form.strips()?.flatten())
        {
            return Some(generation - old.generation);
        }
        self.looks += 1;
        if self.looks.is_power_of_two() {
            self.snapshot = None;
            let blocks = form.strips()?.flatten().collect();
            self.snapshot = Some(Snapshot {
                generation,
                population,
                blocks,
            });
        }
        None
    }
}
