//! The command line: a thin client of the library, with a folder for each large subcommand.

mod analyze;
mod census;
mod manual;
mod play;
mod render;
mod reverse;
mod run;

mod shared;

use std::env;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use shared::failure::{CliResult, Failure};
use shared::memory::MemoryOption;
use shared::{interrupt, output};

const EXAMPLES: &str = "\
Try:
  sparse-life list
  sparse-life play gosper-glider-gun
  sparse-life run acorn --until-settled
  sparse-life render pulsar -g 3 -o pulsar.gif";

/// Conway's Game of Life on an infinite board.
#[derive(Parser)]
#[command(name = "sparse-life", version, after_help = EXAMPLES)]
enum Command {
    /// Advance a pattern, report on it, and save or convert it
    Run(run::RunArgs),
    /// Say what a pattern is: still life, oscillator, spaceship, gun, rake, puffer, or what it settles into
    Analyze(analyze::AnalyzeArgs),
    /// Run random soups and count the objects that they leave
    Census(census::CensusArgs),
    /// Find a pattern that becomes the given one, or prove that there is none
    Reverse(reverse::ReverseArgs),
    /// Draw a pattern as PNG, SVG or animated GIF, or plot its population
    Render(render::RenderArgs),
    /// Watch and edit a pattern in the terminal
    Play(play::PlayArgs),
    /// Show the built-in patterns, whose names serve in place of a file
    List(manual::ListArgs),
    /// Print a script that makes a shell complete this command
    Completions {
        /// The shell that is to read it
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
}

impl Command {
    fn memory(&self) -> Option<&MemoryOption> {
        match self {
            Command::Run(args) => Some(&args.engine.memory),
            Command::Analyze(args) => Some(&args.memory),
            Command::Census(args) => Some(&args.memory),
            Command::Reverse(args) => Some(&args.memory),
            Command::Render(args) => Some(&args.start.engine.memory),
            Command::Play(args) => Some(&args.start.engine.memory),
            Command::List(_) | Command::Completions { .. } | Command::Man => None,
        }
    }
}

#[expect(unsafe_code, reason = "only `main` knows that no thread has started")]
fn main() -> ExitCode {
    interrupt::install();
    let command = parse_arguments();
    if let Some(memory) = command.memory() {
        // SAFETY: nothing above starts a thread.
        unsafe { memory.prepare_threads() };
    }
    finish(match command {
        Command::Run(args) => run::main(args),
        Command::Analyze(args) => analyze::main(args),
        Command::Census(args) => census::main(args),
        Command::Reverse(args) => reverse::main(args),
        Command::Render(args) => render::main(args),
        Command::Play(args) => play::main(args),
        Command::List(args) => manual::list(args),
        Command::Completions { shell } => manual::completions(shell, Command::command()),
        Command::Man => manual::man_page(Command::command()),
    })
}

/// clap's errors quote the arguments as they are. To keep control characters from the terminal, a
/// failed parse is repeated with the arguments escaped, and that error is shown.
fn parse_arguments() -> Command {
    Command::try_parse().unwrap_or_else(|error| {
        let printable = env::args_os().map(|argument| output::printable(argument.display()));
        let again = Command::try_parse_from(printable).err();
        again.unwrap_or(error).exit()
    })
}

/// Prints the error, if there is one, and returns the exit status.
fn finish(outcome: CliResult) -> ExitCode {
    let (status, reason) = match outcome {
        Ok(()) | Err(Failure::ClosedPipe) => return ExitCode::SUCCESS,
        Err(Failure::Interrupted) => return interrupt::STATUS.into(),
        Err(Failure::Reported) => return ExitCode::FAILURE,
        Err(Failure::Refused(reason)) => (1, reason),
        Err(Failure::Usage(reason)) => (2, reason),
    };
    output::note(format_args!("error: {reason}"));
    status.into()
}
