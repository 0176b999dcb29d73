//! `sparse-life list`: shows the built-in patterns.

use serde::Serialize;
use sparse_life::format::ReadOptions;
use sparse_life::{Board, patterns};

use crate::shared::failure::Outcome;
use crate::shared::output;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object for each pattern, a line each
    #[arg(long)]
    json: bool,
}

/// The keys of `--json`, which outside programs rely on.
#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    description: String,
    author: Option<&'a str>,
    population: usize,
}

pub fn main(args: Args) -> Outcome {
    let width = patterns::names().map(str::len).max().unwrap_or(0);
    for name in patterns::names() {
        let loaded = ReadOptions::new().parse::<Board>(patterns::rle(name)?)?;
        let entry = Entry {
            name,
            description: loaded.metadata().comments().join(" "),
            author: loaded.metadata().author(),
            population: loaded.pattern().population(),
        };
        match args.json {
            true => output::print_json(&entry)?,
            false => output::print(format_args!("{name:width$}  {}", entry.description))?,
        }
    }
    Ok(())
}
