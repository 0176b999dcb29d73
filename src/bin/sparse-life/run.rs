//! `sparse-life run`: advances a pattern, reports on it, and saves or converts it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fmt, io};

use serde::Serialize;
use sparse_life::format::{Format, WriteOptions};
use sparse_life::{Board, ErrorKind, Rect, Simulation};

use crate::shared::count::{self, grouped};
use crate::shared::engine::EngineOptions;
use crate::shared::failure::{Failure, Outcome};
use crate::shared::input::Input;
use crate::shared::progress::Watcher;
use crate::shared::{interrupt, output};

/// A run that fails after this long leaves a checkpoint.
const WORTH_RESCUING: Duration = Duration::from_secs(10);

/// The largest result that the summary draws, as columns and rows.
const LARGEST_PICTURE: (u128, u128) = (80, 40);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,

    /// Advance by this many generations, such as 1000000, 1_000_000, 1e6 or 2^40
    #[arg(short, long, value_name = "N", default_value = "0", value_parser = count::parse, allow_negative_numbers = true)]
    generations: u64,

    #[command(flatten)]
    engine: EngineOptions,

    /// Save the result as .rle, .cells, .lif or .mc, perhaps with .gz; or - to print it as RLE
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Report as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn main(args: Args) -> Outcome {
    args.check_output()?;
    let (mut simulation, metadata) = args.input.load(args.engine.limits())?.into_parts();
    args.engine.apply(&mut simulation);
    let options = WriteOptions::new().with_metadata(metadata);

    let start = Instant::now();
    let advanced = advance(&mut simulation, args.generations);
    let time = start.elapsed();

    let saved = advanced.and_then(|()| args.save(&simulation, &options));
    if let Some(path) = args.output_file()
        && saved.is_err()
        && time >= WORTH_RESCUING
    {
        rescue(&simulation, &options, path);
    }
    match saved.and_then(|()| args.report(&simulation, time)) {
        Ok(()) | Err(Failure::ClosedPipe) if interrupt::requested() => Err(Failure::Interrupted),
        outcome => outcome,
    }
}

/// Ctrl-C only ends this early, so that the generation reached is still saved and reported.
fn advance(simulation: &mut Simulation, generations: u64) -> Outcome {
    let first = simulation.generation();
    let mut watcher = Watcher::start("generations");
    let outcome = simulation.advance_with(generations, |progress| watcher.watch(progress));
    drop(watcher);
    let reached = simulation.generation();
    match outcome {
        Ok(()) => Ok(()),
        Err(error) if error.kind() == ErrorKind::Cancelled => {
            output::note(format_args!("interrupted at generation {reached}"));
            Ok(())
        }
        Err(error) if reached == first => Err(error.into()),
        Err(error) => Err(Failure::Refused(format!(
            "{error} (stopped at generation {reached})"
        ))),
    }
}

/// Keeps the work of a failed run under a new name, since `path` must not pass for the result.
fn rescue(simulation: &Simulation, options: &WriteOptions, path: &Path) {
    let mut checkpoint = path.as_os_str().to_owned();
    checkpoint.push(format!(".{}.mc", simulation.generation()));
    let checkpoint = PathBuf::from(checkpoint);
    if !checkpoint.exists() && options.save(simulation, &checkpoint).is_ok() {
        output::note(format_args!(
            "the work so far is in {}",
            checkpoint.display()
        ));
    }
}

impl Args {
    fn output_file(&self) -> Option<&Path> {
        self.output
            .as_deref()
            .filter(|&path| path != Path::new("-"))
    }

    fn prints_pattern(&self) -> bool {
        self.output.is_some() && self.output_file().is_none()
    }

    fn check_output(&self) -> Outcome {
        match self.output_file() {
            Some(path) if Format::from_path(path).is_none() => Err(Failure::Usage(format!(
                "{}: the ending must be .rle, .cells, .lif or .mc, perhaps with .gz",
                path.display()
            ))),
            Some(path) => output::check_destination(path),
            None if self.prints_pattern() && self.json => Err(Failure::Usage(
                "-o - and --json cannot share standard output".into(),
            )),
            None => Ok(()),
        }
    }

    fn save(&self, simulation: &Simulation, options: &WriteOptions) -> Outcome {
        if let Some(path) = self.output_file() {
            output::warn(path, &options.save(simulation, path)?);
        }
        if self.prints_pattern() {
            options.write(simulation, io::stdout().lock())?;
        }
        Ok(())
    }

    fn report(&self, simulation: &Simulation, time: Duration) -> Outcome {
        if self.prints_pattern() {
            Ok(())
        } else if self.json {
            output::print_json(&Report::new(simulation, time))
        } else {
            output::print(Summary { simulation, time })
        }
    }
}

/// The keys of `--json`, which outside programs rely on.
#[derive(Serialize)]
struct Report {
    generation: u64,
    population: u128,
    rule: String,
    bounds: Option<[i64; 4]>,
    engine: String,
    seconds: f64,
}

impl Report {
    fn new(simulation: &Simulation, time: Duration) -> Report {
        let corners = |rect: Rect| [rect.min().0, rect.min().1, rect.max().0, rect.max().1];
        Report {
            generation: simulation.generation(),
            population: simulation.population(),
            rule: simulation.rule().to_string(),
            bounds: simulation.bounds().map(corners),
            engine: simulation.active_engine().to_string(),
            seconds: time.as_secs_f64(),
        }
    }
}

struct Summary<'a> {
    simulation: &'a Simulation,
    time: Duration,
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Summary { simulation, time } = self;
        let bounds = simulation.bounds();
        writeln!(f, "generation  {}", grouped(simulation.generation()))?;
        writeln!(f, "population  {}", grouped(simulation.population()))?;
        writeln!(f, "rule        {}", simulation.rule())?;
        if let Some(bounds) = bounds {
            let (width, height) = (grouped(bounds.width()), grouped(bounds.height()));
            writeln!(f, "bounds      {width} × {height}, {bounds}")?;
        }
        writeln!(f, "engine      {}", simulation.active_engine())?;
        write!(f, "time        {time:.1?}")?;
        let (columns, rows) = LARGEST_PICTURE;
        if bounds.is_some_and(|bounds| bounds.width() <= columns && bounds.height() <= rows) {
            write!(f, "\n\n{}", simulation.iter().collect::<Board>())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rescue_writes_a_checkpoint_but_replaces_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let out = folder.path().join("out.rle");
        for text in ["#CXRLE Gen=7\n3o!", "#CXRLE Gen=7\no!"] {
            rescue(&text.parse().unwrap(), &WriteOptions::new(), &out);
            let kept = Board::load(folder.path().join("out.rle.7.mc")).unwrap();
            assert_eq!(
                (kept.population(), kept.generation(), out.exists()),
                (3, 7, false)
            );
        }
    }
}
