//! The command line: a thin client of the library.

mod analyze;
mod census;
mod play;
mod render;
mod run;

use std::process::ExitCode;

use clap::Parser;

/// Conway's Game of Life on an infinite board.
#[derive(Parser)]
#[command(version)]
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
    let outcome = match Command::parse() {
        Command::Run(args) => run::main(args),
        Command::Analyze(args) => analyze::main(args),
        Command::Census(args) => census::main(args),
        Command::Render(args) => render::main(args),
        Command::Play(args) => play::main(args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
