//! The simulation that `render` and `play` start from.

use super::count;
use super::engine::EngineOptions;
use super::failure::Outcome;
use super::input::{Input, Opened};
use super::progress::Watcher;

/// The pattern and how to run it, to `#[command(flatten)]` into a subcommand's arguments.
#[derive(clap::Args)]
pub struct Start {
    #[command(flatten)]
    input: Input,

    /// Advance by this many generations before anything is shown
    #[arg(long, value_name = "N", default_value = "0", value_parser = count::parse, allow_negative_numbers = true)]
    skip: u64,

    #[command(flatten)]
    engine: EngineOptions,
}

impl Start {
    pub fn open(&self) -> Outcome<Opened> {
        let mut opened = self.input.load(self.engine.limits())?;
        let simulation = &mut opened.pattern;
        self.engine.apply(simulation);
        let mut watcher = Watcher::start("generations");
        simulation.advance_with(self.skip, |progress| watcher.watch(progress))?;
        Ok(opened)
    }
}
