//! The simulation that `render` and `play` start from.

use sparse_life::{ByteSize, Engine, Limits, Simulation, Threads};

use super::failure::Outcome;
use super::input::Input;
use super::progress::Watcher;
use super::{count, engine};

/// The pattern and how to run it, to `#[command(flatten)]` into a subcommand's arguments.
#[derive(clap::Args)]
pub struct Start {
    #[command(flatten)]
    input: Input,

    /// Advance by this many generations before anything is shown
    #[arg(long, value_name = "N", default_value = "0", value_parser = count::parse, allow_negative_numbers = true)]
    skip: u64,

    /// How to advance; all give the same cells
    #[arg(long, default_value = "auto", value_parser = engine::parser(), ignore_case = true)]
    engine: Engine,

    /// Use at most this many threads [default: all]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    /// Cap the engines' memory, such as 512M
    #[arg(long, value_name = "SIZE", default_value_t = Limits::default().memory())]
    memory: ByteSize,
}

impl Start {
    pub fn simulation(&self) -> Outcome<Simulation> {
        let limits = Limits::default().with_memory(self.memory);
        let (mut simulation, _) = self.input.load::<Simulation>(limits)?.into_parts();
        simulation.set_engine(self.engine);
        simulation.set_threads(self.threads.map_or(Threads::ALL, Threads::at_most));
        let mut watcher = Watcher::start("generations");
        simulation.advance_with(self.skip, |progress| watcher.watch(progress))?;
        Ok(simulation)
    }
}
