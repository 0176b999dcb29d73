//! Guesses the period of a growing pattern from its populations.

use crate::analysis::runner::Runner;
use crate::{Cell, Result};

/// The generations between samples. The tiles take two at a time, and an even period serves as well.
const STRIDE: u64 = 2;
/// Fewer samples could show a rhythm by chance.
const FEWEST_SAMPLES: usize = 48;
/// The most cells to count over all samples, which takes about a second.
const MOST_COUNTED_CELLS: u128 = 1 << 30;
/// A sample costs as much as counting this many cells, however few there are.
const CELLS_PER_SAMPLE: u128 = 1 << 12;

/// The least even period, up to about `max_period`, in which the population of `cells` gains steadily.
pub(super) fn population_period(
    runner: &mut Runner,
    cells: &[Cell],
    max_period: u64,
) -> Result<Option<u64>> {
    let mut simulation = runner.start_large(cells)?;
    let mut populations = vec![simulation.population()];
    let (mut counted, mut next_test) = (0, FEWEST_SAMPLES);
    loop {
        let generation = simulation.generation() + STRIDE;
        runner.advance_to(&mut simulation, generation)?;
        let population = simulation.population();
        populations.push(population);
        counted += population.max(CELLS_PER_SAMPLE);
        let is_last = populations.len() >= FEWEST_SAMPLES
            && (generation / 3 >= max_period || counted > MOST_COUNTED_CELLS);
        if is_last || populations.len() == next_test {
            next_test += next_test / 2;
            let lag = (1..=populations.len() / 3).find(|&lag| gains_steadily(&populations, lag));
            if is_last || lag.is_some() || population > runner.max_population.into() {
                return Ok(lag.map(|lag| lag as u64 * STRIDE));
            }
        }
    }
}

/// The gain may differ from phase to phase, since the output may have more cells in some of them.
fn gains_steadily(populations: &[u128], lag: usize) -> bool {
    let is_steady = |span: &[u128]| span[0] < span[lag] && span[0] + span[2 * lag] == 2 * span[lag];
    populations.windows(2 * lag + 1).all(is_steady)
}
