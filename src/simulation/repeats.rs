//! Noticing that a pattern has come round again, where HashLife cannot jump ahead: on a bounded
//! grid, and near the edge of the plane.

use super::state::Simulation;
use crate::Rect;
use crate::cells::block::Block;
use crate::engine::Tiles;

/// Samples come at multiples of this many generations, which most periods divide.
const INTERVAL: u64 = 840;

/// Brent's search for a cycle, on the cells themselves.
pub(super) struct Repeats {
    start: u64,
    samples: u64,
    sample: Option<Sample>,
}

struct Sample {
    generation: u64,
    population: u128,
    blocks: Vec<Block>,
}

impl Repeats {
    pub fn new(start: u64) -> Repeats {
        Repeats {
            start,
            samples: 0,
            sample: None,
        }
    }

    pub fn until_next_sample(&self, generation: u64) -> u64 {
        INTERVAL - (generation - self.start) % INTERVAL
    }

    /// Shortens a stride from `generation` to end at a sample. Only one that starts at a sample passes any.
    pub fn end_at_sample(&self, generation: u64, stride: u64) -> u64 {
        match self.until_next_sample(generation) {
            INTERVAL if stride > INTERVAL => stride - stride % INTERVAL,
            until => until.min(stride),
        }
    }

    /// A multiple of the pattern's period, if it is time to look and it has been seen before.
    pub fn period(&mut self, simulation: &Simulation) -> Option<u64> {
        let (generation, form) = (simulation.generation, simulation.cells());
        if !(generation - self.start).is_multiple_of(INTERVAL) {
            return None;
        }
        // A sample takes under half as much memory as tiles do.
        let blocks = usize::try_from(form.count_blocks()).ok()?;
        if Tiles::memory_for(blocks) > simulation.limits.memory().as_usize() / 2 {
            return None;
        }
        let population = form.population();
        if let Some(old) = &self.sample
            && old.population == population
            && old
                .blocks
                .iter()
                .flat_map(|block| block.cells())
                .all(|cell| form.contains(cell))
        {
            return Some(generation - old.generation);
        }
        self.samples += 1;
        if self.samples.is_power_of_two() {
            self.sample = None;
            let blocks = form.blocks_in(Rect::PLANE).collect();
            self.sample = Some(Sample {
                generation,
                population,
                blocks,
            });
        }
        None
    }
}
