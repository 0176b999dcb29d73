//! The options that say how to run a pattern.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use sparse_life::{ByteSize, Engine, Limits, Simulation, Threads};

/// To `#[command(flatten)]` into a subcommand's arguments.
#[derive(clap::Args)]
pub struct EngineOptions {
    /// How to advance; all give the same cells
    #[arg(long, default_value = "auto", value_parser = engine_parser(), ignore_case = true)]
    engine: Engine,

    /// Use at most this many threads [default: all]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    /// Cap the engines' memory, such as 512M
    #[arg(long, value_name = "SIZE", default_value_t = Limits::default().memory())]
    memory: ByteSize,
}

impl EngineOptions {
    /// The limits to load the pattern under.
    pub fn limits(&self) -> Limits {
        Limits::default().with_memory(self.memory)
    }

    pub fn apply(&self, simulation: &mut Simulation) {
        simulation.set_engine(self.engine);
        simulation.set_threads(self.threads.map_or(Threads::ALL, Threads::at_most));
    }
}

/// Lists the names, so that `--help` shows them.
fn engine_parser() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(Engine::ALL.iter().map(|engine| engine.name()))
        .try_map(|name| name.parse())
}
