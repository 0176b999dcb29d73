//! The options that set up a simulation: its engine and limits, and the generation to start from.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use sparse_life::{Engine, Limits, Threads};

use super::count;
use super::failure::CliResult;
use super::input::{InputArgs, Opened};
use super::memory::MemoryOption;
use super::pattern::AnyPattern;
use super::progress::Watcher;

/// To `#[command(flatten)]` into a subcommand's arguments.
#[derive(clap::Args)]
pub struct EngineOptions {
    /// How to advance; all give the same cells
    #[arg(long, default_value = "auto", value_parser = engine_parser(), ignore_case = true)]
    engine: Engine,

    /// Use at most this many threads [default: all]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    #[command(flatten)]
    pub memory: MemoryOption,
}

impl EngineOptions {
    /// The limits to load the pattern under.
    pub fn limits(&self) -> Limits {
        self.memory.limits()
    }

    pub fn apply(&self, pattern: &mut AnyPattern) {
        pattern.edit(|simulation| {
            simulation.set_engine(self.engine);
            simulation.set_threads(self.threads.map_or(Threads::ALL, Threads::at_most));
        });
    }
}

/// A parser that knows the engines' names, so that `--help` and completions list them.
fn engine_parser() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(Engine::ALL.iter().map(|engine| engine.name()))
        .try_map(|name| name.parse())
}

/// The pattern and how to run it, to `#[command(flatten)]` into a subcommand's arguments.
#[derive(clap::Args)]
pub struct StartArgs {
    #[command(flatten)]
    input: InputArgs,

    /// Advance by this many generations before anything is shown
    #[arg(long, value_name = "N", default_value = "0", value_parser = count::parse, allow_negative_numbers = true)]
    skip: u64,

    #[command(flatten)]
    pub engine: EngineOptions,
}

impl StartArgs {
    pub fn has_file(&self) -> bool {
        self.input.path().is_some()
    }

    pub fn open(&self) -> CliResult<Opened<AnyPattern>> {
        let mut opened = self.input.load(self.engine.limits())?;
        self.engine.apply(&mut opened.pattern);
        let mut watcher = Watcher::start("generations");
        (opened.pattern).advance_with(self.skip, &mut |progress| watcher.watch(progress))?;
        Ok(opened)
    }
}
