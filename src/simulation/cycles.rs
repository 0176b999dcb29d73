//! Skipping whole periods of a pattern that has begun to repeat.
//!
//! HashLife crosses a periodic stretch in a few jumps, but it cannot run on most bounded grids, and
//! its jumps may be restricted near the edge of the plane. Nor can it record a history. In those cases
//! the pattern is sampled at regular intervals, and Brent's algorithm looks for a cycle among the
//! samples. A history has by then seen a whole period, so later ones add nothing to it.

use super::edge::EdgeGuard;
use super::state::Simulation;
use crate::Rect;
use crate::cells::Cells;
use crate::cells::block::Block;
use crate::engine::Tiles;

/// The generations between two samples. Most common periods divide this number.
const SAMPLE_INTERVAL: u64 = 840;

/// The search for a cycle during one advance.
pub(super) struct CycleSkipper {
    /// The generation at which the advance began. Samples are timed from here.
    start: u64,
    /// Whether a grid or a history keeps the pattern from moving to HashLife.
    is_confined: bool,
    /// Whether the current stride takes part in the search.
    is_searching: bool,
    sample_count: u64,
    /// The sample that later ones are compared with. It is replaced whenever the count doubles.
    reference: Option<SavedGeneration>,
}

struct SavedGeneration {
    generation: u64,
    population: u128,
    blocks: Vec<Block>,
}

impl SavedGeneration {
    /// Whether `cells`, of which there are `population`, are exactly the saved cells.
    fn equals(&self, cells: &dyn Cells, population: u128) -> bool {
        let is_present = |block: &Block| block.cells().all(|cell| cells.contains(cell));
        // The tiles list escaped gliders last, and those are sure to have moved.
        self.population == population && self.blocks.iter().rev().all(is_present)
    }
}

impl CycleSkipper {
    pub fn new(simulation: &Simulation, is_recorded: bool) -> CycleSkipper {
        CycleSkipper {
            start: simulation.generation,
            is_confined: is_recorded || simulation.rule.grid().is_some(),
            is_searching: false,
            sample_count: 0,
            reference: None,
        }
    }

    /// Decides whether the next stride takes part in the search. If it does, shortens its length of
    /// `generations` so that it does not run past a sample that is due.
    #[inline]
    pub fn plan_stride(
        &mut self,
        simulation: &Simulation,
        edge: &EdgeGuard,
        generations: u64,
    ) -> u64 {
        let algorithm = simulation.forms.algorithm();
        let is_confined = self.is_confined && !algorithm.is_on_tree();
        self.is_searching = is_confined || edge.prevents_jumps(algorithm);
        if !self.is_searching {
            return generations;
        }
        let since_sample = (simulation.generation - self.start) % SAMPLE_INTERVAL;
        if !is_confined && since_sample == 0 && generations > SAMPLE_INTERVAL {
            // Near the edge, a stride from one sample may cover several whole intervals.
            generations - generations % SAMPLE_INTERVAL
        } else {
            generations.min(SAMPLE_INTERVAL - since_sample)
        }
    }

    /// If the pattern is found to repeat, adds as many whole periods to its generation as fit before
    /// `end`.
    #[inline]
    pub fn skip_periods(&mut self, simulation: &mut Simulation, end: u64) {
        if self.is_searching
            && let Some(period) = self.take_sample(simulation)
        {
            simulation.generation = end - (end - simulation.generation) % period;
        }
    }

    /// Takes a sample if one is due. If it equals the reference, returns a multiple of the period.
    fn take_sample(&mut self, simulation: &Simulation) -> Option<u64> {
        let (generation, cells) = (simulation.generation, simulation.cells());
        if !(generation - self.start).is_multiple_of(SAMPLE_INTERVAL) {
            return None;
        }
        // A saved sample takes under half the memory of the same cells as tiles, so this check keeps
        // it under a quarter of the cap.
        let blocks = usize::try_from(cells.count_blocks()).ok()?;
        if Tiles::memory_for(blocks) > simulation.limits.memory().as_usize() / 2 {
            return None;
        }
        let population = cells.population();
        if let Some(reference) = &self.reference
            && reference.equals(cells, population)
        {
            return Some(generation - reference.generation);
        }
        self.sample_count += 1;
        if self.sample_count.is_power_of_two() {
            // Free the old sample before allocating the new one.
            self.reference = None;
            let mut blocks = Vec::new();
            for block in cells.blocks_in(Rect::PLANE) {
                blocks.push(block);
            }
            self.reference = Some(SavedGeneration {
                generation,
                population,
                blocks,
            });
        }
        None
    }
}
