//! The rows of `--every`.

use std::time::Instant;

use super::report::RunReport;
use crate::shared::failure::CliResult;
use crate::shared::output;
use crate::shared::pattern::AnyPattern;

const HEADER: &str = "generation,population,min_x,min_y,max_x,max_y";

/// Prints a row at generation `first`, and then at intervals of `every` generations.
pub struct Series {
    first: u64,
    every: u64,
    is_json: bool,
    start: Instant,
    last_printed: Option<u64>,
}

impl Series {
    pub fn new(first: u64, every: u64, is_json: bool, start: Instant) -> Series {
        Series {
            first,
            every,
            is_json,
            start,
            last_printed: None,
        }
    }

    /// The generation of the first row after `generation`, saturating at `u64::MAX`.
    pub fn next_after(&self, generation: u64) -> u64 {
        generation.saturating_add(self.every - self.generations_since_row(generation))
    }

    pub fn print_if_due(&mut self, pattern: &AnyPattern) -> CliResult {
        let simulation = pattern.simulation();
        let generation = simulation.generation();
        if self.generations_since_row(generation) != 0 || self.last_printed == Some(generation) {
            return Ok(());
        }
        let is_first = self.last_printed.replace(generation).is_none();
        if self.is_json {
            return output::print_json(&RunReport::new(pattern, self.start.elapsed()));
        }
        let (heading, envelope) = pattern.history().map_or_else(Default::default, |history| {
            (",envelope", format!(",{}", history.envelope().population()))
        });
        if is_first {
            output::print(format_args!("{HEADER}{heading}"))?;
        }
        let bounds = simulation.bounds().map_or(",,,".into(), |bounds| {
            let ((left, top), (right, bottom)) = (bounds.min(), bounds.max());
            format!("{left},{top},{right},{bottom}")
        });
        output::print(format_args!(
            "{generation},{},{bounds}{envelope}",
            simulation.population()
        ))
    }

    fn generations_since_row(&self, generation: u64) -> u64 {
        generation.saturating_sub(self.first) % self.every
    }
}
