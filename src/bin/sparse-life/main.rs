//! The command line: a thin client of the library, with one file for each subcommand.

mod analyze;
mod census;
mod play;
mod render;
mod run;

mod shared;

use std::process::ExitCode;

use clap::Parser;
use sparse_life::Result;

use shared::failure::exit_status;

/// Conway's Game of Life on an infinite board.
#[derive(Parser)]
#[command(name = "sparse-life", version)]
enum Command {
    /// Advance a pattern, report on it, and save or convert it
    Run(run::Args),
    /// Say what a pattern is: still life, oscillator, spaceship, or what it settles into
    Analyze(analyze::Args),
    /// Run random soups and count the objects that they leave
    Census(census::Args),
    /// Draw a pattern as PNG, SVG or animated GIF, or plot its population
    Render(render::Args),
    /// Watch a pattern run in the terminal
    Play(play::Args),
}

fn main() -> ExitCode {
    shared::interrupt::install();
    match Command::parse() {
        Command::Run(args) => exit_status(run::main(args)),
        Command::Analyze(args) => exit_status(analyze::main(args)),
        Command::Census(args) => exit_status(census::main(args)),
        Command::Render(args) => exit_status(render::main(args)),
        Command::Play(args) => exit_status(play::main(args)),
    }
}
