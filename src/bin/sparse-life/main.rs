//! The command line: a thin client of the library, with one file or folder for each subcommand.

mod analyze;
mod census;
mod list;
mod manual;
mod play;
mod render;
mod run;

mod shared;

use std::env;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use shared::failure::{Failure, Outcome};
use shared::{interrupt, output, text};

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
    Run(run::Args),
    /// Say what a pattern is: still life, oscillator, spaceship, gun, rake, puffer, or what it settles into
    Analyze(analyze::Args),
    /// Run random soups and count the objects that they leave
    Census(census::Args),
    /// Draw a pattern as PNG, SVG or animated GIF, or plot its population
    Render(render::Args),
    /// Watch and edit a pattern in the terminal
    Play(play::Args),
    /// Show the built-in patterns, whose names serve in place of a file
    List(list::Args),
    /// Print a script that makes a shell complete this command
    Completions {
        /// The shell that is to read it
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
}

fn main() -> ExitCode {
    interrupt::install();
    exit_status(match parse_arguments() {
        Command::Run(args) => run::main(args),
        Command::Analyze(args) => analyze::main(args),
        Command::Census(args) => census::main(args),
        Command::Render(args) => render::main(args),
        Command::Play(args) => play::main(args),
        Command::List(args) => list::main(args),
        Command::Completions { shell } => manual::completions(shell, Command::command()),
        Command::Man => manual::man_page(Command::command()),
    })
}

/// An error quotes the arguments, so it is made again from ones that are fit to print.
fn parse_arguments() -> Command {
    Command::try_parse().unwrap_or_else(|error| {
        let printable = env::args_os().map(|argument| text::printable(argument.display()));
        let again = Command::try_parse_from(printable).err();
        again.unwrap_or(error).exit()
    })
}

/// Says what went wrong, if anything did.
fn exit_status(outcome: Outcome) -> ExitCode {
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
