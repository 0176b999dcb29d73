//! The report of `run`, and the analysis behind its `ending`.

use std::fmt;
use std::time::Duration;

use serde::Serialize;
use sparse_life::analysis::{Analyzer, Kind};
use sparse_life::{Board, Rect, Simulation};

use crate::shared::bounds::{corners, fits_picture, size_and_place};
use crate::shared::count::grouped;
use crate::shared::failure::CliResult;
use crate::shared::pattern::AnyPattern;
use crate::shared::progress::Watcher;

/// The fields are the keys of `--json`, which outside programs rely on.
#[derive(Serialize)]
pub struct RunReport<'a> {
    generation: u64,
    population: u128,
    rule: String,
    bounds: Option<[i64; 4]>,
    engine: String,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    ending: Option<RunEnding>,
    /// The number of cells that have been alive, with `--history`.
    #[serde(skip_serializing_if = "Option::is_none")]
    envelope: Option<u128>,
    #[serde(skip)]
    simulation: &'a Simulation,
}

impl RunReport<'_> {
    pub fn new(pattern: &AnyPattern, time: Duration) -> RunReport<'_> {
        let simulation = pattern.simulation();
        RunReport {
            generation: simulation.generation(),
            population: simulation.population(),
            rule: simulation.rule().to_string(),
            bounds: simulation.bounds().map(corners),
            engine: simulation.active_engine().to_string(),
            seconds: time.as_secs_f64(),
            ending: None,
            envelope: (pattern.history()).map(|history| history.envelope().population()),
            simulation,
        }
    }

    pub fn with_ending(self, ending: Option<RunEnding>) -> Self {
        RunReport { ending, ..self }
    }

    /// How the run ended, in words. `None` without `--until-settled`.
    pub fn ending(&self) -> Option<String> {
        let words = match self.ending? {
            RunEnding::Died => "died at",
            RunEnding::Settled => "settled at",
            RunEnding::Unseen => "not seen to settle by",
        };
        Some(format!("{words} generation {}", grouped(self.generation)))
    }
}

impl fmt::Display for RunReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bounds = self
            .bounds
            .map(|[left, top, right, bottom]| Rect::new((left, top), (right, bottom)));
        writeln!(f, "generation  {}", grouped(self.generation))?;
        writeln!(f, "population  {}", grouped(self.population))?;
        if let Some(envelope) = self.envelope {
            writeln!(f, "envelope    {}", grouped(envelope))?;
        }
        writeln!(f, "rule        {}", self.rule)?;
        if let Some(bounds) = bounds {
            writeln!(f, "bounds      {}", size_and_place(bounds))?;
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
        if bounds.is_some_and(fits_picture) {
            write!(f, "\n\n{}", self.simulation.iter().collect::<Board>())?;
        }
        Ok(())
    }
}

/// Why a run with `--until-settled` stopped. The names are values of `--json`.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RunEnding {
    Died,
    Settled,
    /// Neither was proven within the limit. It is `null` in JSON.
    #[serde(untagged)]
    Unseen,
}

impl RunEnding {
    /// How `simulation` ends and after how many generations, which are at most `limit`.
    ///
    /// Settling can be proven only some time after it happens, so this analyses a copy first.
    pub fn within(limit: u64, simulation: &Simulation) -> CliResult<(RunEnding, u64)> {
        let analyzer = Analyzer::new()
            .with_generations(limit)
            .with_limits(simulation.limits())
            .with_threads(simulation.threads());
        let mut watcher = Watcher::start("generations looked ahead");
        let analysis =
            analyzer.analyze_simulation_with(simulation, |progress| watcher.watch(progress))?;
        let lifespan = analysis.lifespan().unwrap_or(0);
        Ok(match analysis.kind() {
            _ if lifespan > limit => (RunEnding::Unseen, limit),
            Kind::Dies => (RunEnding::Died, lifespan),
            Kind::Stabilizes | Kind::StillLife | Kind::Oscillator | Kind::Spaceship => {
                (RunEnding::Settled, lifespan)
            }
            _ => (RunEnding::Unseen, limit),
        })
    }
}
