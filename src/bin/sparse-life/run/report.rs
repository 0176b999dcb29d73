//! What `run` says about a pattern.

use std::fmt;
use std::time::Duration;

use serde::Serialize;
use sparse_life::{Board, Rect, Simulation};

use super::ending::Ending;
use crate::shared::count::grouped;

/// The largest result that the summary draws, as columns and rows.
const LARGEST_PICTURE: (u128, u128) = (80, 40);

/// The fields are the keys of `--json`, which outside programs rely on.
#[derive(Serialize)]
pub struct Report<'a> {
    generation: u64,
    population: u128,
    rule: String,
    bounds: Option<[i64; 4]>,
    engine: String,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    ending: Option<Ending>,
    #[serde(skip)]
    simulation: &'a Simulation,
}

impl Report<'_> {
    pub fn new(simulation: &Simulation, time: Duration) -> Report<'_> {
        let corners = |rect: Rect| [rect.min().0, rect.min().1, rect.max().0, rect.max().1];
        Report {
            generation: simulation.generation(),
            population: simulation.population(),
            rule: simulation.rule().to_string(),
            bounds: simulation.bounds().map(corners),
            engine: simulation.active_engine().to_string(),
            seconds: time.as_secs_f64(),
            ending: None,
            simulation,
        }
    }

    pub fn with_ending(self, ending: Option<Ending>) -> Self {
        Report { ending, ..self }
    }

    /// How the run ended, in words, if that was asked.
    pub fn ending(&self) -> Option<String> {
        let words = match self.ending? {
            Ending::Died => "died at",
            Ending::Settled => "settled at",
            Ending::Unseen => "not seen to settle by",
        };
        Some(format!("{words} generation {}", grouped(self.generation)))
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bounds = self
            .bounds
            .map(|[left, top, right, bottom]| Rect::new((left, top), (right, bottom)));
        writeln!(f, "generation  {}", grouped(self.generation))?;
        writeln!(f, "population  {}", grouped(self.population))?;
        writeln!(f, "rule        {}", self.rule)?;
        if let Some(bounds) = bounds {
            let (width, height) = (grouped(bounds.width()), grouped(bounds.height()));
            writeln!(f, "bounds      {width} × {height}, {bounds}")?;
        }
        if let Some(ending) = self.ending() {
            writeln!(f, "ending      {ending}")?;
        }
        writeln!(f, "engine      {}", self.engine)?;
        write!(
            f,
            "time        {:.1?}",
            Duration::from_secs_f64(self.seconds)
        )?;
        let (columns, rows) = LARGEST_PICTURE;
        if bounds.is_some_and(|bounds| bounds.width() <= columns && bounds.height() <= rows) {
            write!(f, "\n\n{}", self.simulation.iter().collect::<Board>())?;
        }
        Ok(())
    }
}
