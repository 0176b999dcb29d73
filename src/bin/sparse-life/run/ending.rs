//! When a pattern dies or settles.

use serde::Serialize;
use sparse_life::Simulation;
use sparse_life::analysis::{Analyzer, Kind};

use crate::shared::failure::Outcome;
use crate::shared::progress::Watcher;

/// Why a run with `--until-settled` stopped. The names are values of `--json`.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Died,
    Settled,
    /// Neither was proven in time.
    #[serde(untagged)]
    Unseen,
}

impl Ending {
    /// How `simulation` ends and after how many generations, which are at most `limit`.
    ///
    /// That a pattern has settled shows only later, so this runs ahead on a copy.
    pub fn within(limit: u64, simulation: &Simulation) -> Outcome<(Ending, u64)> {
        let analyzer = Analyzer::new()
            .with_generations(limit)
            .with_limits(simulation.limits())
            .with_threads(simulation.threads());
        let mut watcher = Watcher::start("generations looked ahead");
        let analysis =
            analyzer.analyze_simulation_with(simulation, |progress| watcher.watch(progress))?;
        let lifespan = analysis.lifespan().unwrap_or(0);
        Ok(match analysis.kind() {
            _ if lifespan > limit => (Ending::Unseen, limit),
            Kind::Dies => (Ending::Died, lifespan),
            Kind::Stabilizes | Kind::StillLife | Kind::Oscillator | Kind::Spaceship => {
                (Ending::Settled, lifespan)
            }
            _ => (Ending::Unseen, limit),
        })
    }
}
