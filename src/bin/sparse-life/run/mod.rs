//! `sparse-life run`: advances a pattern, reports on it, and saves or converts it.

mod destination;
mod ending;
mod identity;
mod report;
mod series;

use std::io::Write;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sparse_life::format::{Format, Metadata, WriteOptions};
use sparse_life::{ErrorKind, Simulation};

use crate::shared::checkpoint::{Checkpoint, CheckpointOptions};
use crate::shared::engine::EngineOptions;
use crate::shared::failure::{Failure, Outcome};
use crate::shared::input::{Input, Opened};
use crate::shared::progress::Watcher;
use crate::shared::{count, interrupt, output};
use destination::Destination;
use ending::Ending;
use identity::Identity;
use report::Report;
use series::Series;

/// A run that fails after this long leaves a checkpoint.
const WORTH_KEEPING: Duration = Duration::from_secs(10);

/// As long as `analyze` looks.
const USUAL_SETTLING_LIMIT: u64 = 100_000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,

    /// Advance by this many generations, such as 1000000, 1_000_000, 1e6 or 2^40 [default: 0, or
    /// 100000 with --until-settled]
    #[arg(short, long, value_name = "N", value_parser = count::parse, allow_negative_numbers = true)]
    generations: Option<u64>,

    /// Stop sooner if the pattern dies, or settles into objects that never meet again
    #[arg(long)]
    until_settled: bool,

    /// Print the generation, population and bounds every N generations, as CSV
    #[arg(long, value_name = "N", value_parser = count::parse_positive, allow_negative_numbers = true)]
    every: Option<u64>,

    /// Report as one JSON object, or with --every as one a line
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    destination: Destination,

    #[command(flatten)]
    checkpoint: CheckpointOptions,

    #[command(flatten)]
    engine: EngineOptions,
}

pub fn main(args: Args) -> Outcome {
    args.check()?;
    let checkpoint = args.checkpoint.open(args.destination.file())?;
    let (opened, identity) = args.load(&checkpoint)?;
    let options = args.destination.options(&opened)?;
    let mut simulation = opened.pattern;
    let (first, limit) = (simulation.generation(), args.limit());

    let start = Instant::now();
    args.engine.apply(&mut simulation);
    let (ending, generations) = match args.until_settled {
        true => Ending::within(limit, &simulation).map(|(end, at)| (Some(end), at))?,
        false => (None, limit),
    };
    let last = first.checked_add(generations).ok_or_else(|| {
        Failure::Refused(format!(
            "generation {first} + {generations} is past the last one, 2^64 - 1"
        ))
    })?;
    if let (Some(path), Some(identity)) = (checkpoint.to_resume(), &identity) {
        // The two must not be under the memory cap together.
        drop(simulation);
        simulation = identity.load(path, args.engine.limits(), &checkpoint)?;
        args.engine.apply(&mut simulation);
        let generation = simulation.generation();
        output::note(format_args!("resuming at generation {generation}"));
    }

    interrupt::catch();
    let mut run = Run {
        simulation,
        generations: first..=last,
        series: (args.every).map(|every| Series::new(first, every, args.json, start)),
        checkpoint,
        identity,
    };
    let advanced = run.advance();
    let time = start.elapsed();
    let is_interrupted = matches!(advanced, Err(Failure::Interrupted));
    let saved = if is_interrupted {
        let reached = run.simulation.generation();
        run.keep();
        output::note(format_args!("interrupted at generation {reached}"));
        if args.checkpoint.resumes() && args.replaces_input() {
            // The same command must find the same input.
            return Err(Failure::Interrupted);
        }
        // That signal has had its answer. It takes another to stop this.
        (args.destination).save(&run.simulation, &options, || ControlFlow::Continue(()))
    } else {
        let saved = advanced
            .and_then(|()| (args.destination).save(&run.simulation, &options, interrupt::poll));
        match saved {
            Ok(()) => run.checkpoint.finish(),
            Err(_) if time >= WORTH_KEEPING => {
                run.keep();
                args.destination
                    .file()
                    .into_iter()
                    .for_each(|output| rescue(&run.simulation, &opened.metadata, output));
            }
            Err(_) => {}
        }
        saved
    };
    let ending = ending.map(|ending| {
        if is_interrupted {
            Ending::Unseen
        } else {
            ending
        }
    });
    saved?;
    let reported = args.report(&Report::new(&run.simulation, time).with_ending(ending));
    match interrupt::requested() {
        true => Err(Failure::Interrupted),
        false => reported,
    }
}

/// Saves what a failed run reached as `OUT.<generation>.mc`, unless there is such a file.
fn rescue(simulation: &Simulation, metadata: &Metadata, output: &Path) {
    let mut path = output.as_os_str().to_owned();
    path.push(format!(".{}.mc", simulation.generation()));
    let (path, options) = (
        PathBuf::from(path),
        WriteOptions::new()
            .with_format(Format::Macrocell)
            .with_metadata(metadata.clone()),
    );
    let write = |file: &mut dyn Write| options.write(simulation, file).map(drop);
    if !path.exists() && output::save(&path, write).is_ok() {
        output::note(format_args!("the pattern so far is in {}", path.display()));
    }
}

impl Args {
    /// Loads the input. Hashing it is costly, so there is an `Identity` only if the run may read or
    /// write a checkpoint.
    fn load(&self, checkpoint: &Checkpoint) -> Outcome<(Opened, Option<Identity>)> {
        let may_write = checkpoint.has_file() && self.limit() > 0;
        if !may_write && checkpoint.to_resume().is_none() {
            return Ok((self.input.load(self.engine.limits())?, None));
        }
        let (opened, digest) = self.input.load_with_digest(self.engine.limits())?;
        let mut settings = format!("-g {} --rule {}", self.limit(), opened.pattern.rule());
        if self.until_settled {
            settings += " --until-settled";
        }
        Ok((opened, Some(Identity::new(&digest, &settings))))
    }

    fn replaces_input(&self) -> bool {
        let output = self
            .destination
            .file()
            .and_then(|output| output.canonicalize().ok());
        output.is_some() && output == self.input.path().canonicalize().ok()
    }

    fn limit(&self) -> u64 {
        (self.generations).unwrap_or(if self.until_settled {
            USUAL_SETTLING_LIMIT
        } else {
            0
        })
    }

    fn check(&self) -> Outcome {
        self.destination.format()?;
        let rival = match (self.every, self.json) {
            (Some(_), _) => "--every",
            (_, true) => "--json",
            _ => return Ok(()),
        };
        match self.destination.is_stdout() {
            true => Err(Failure::Usage(format!(
                "-o - and {rival} cannot share standard output"
            ))),
            false => Ok(()),
        }
    }

    fn report(&self, report: &Report) -> Outcome {
        if self.destination.is_stdout() || self.every.is_some() {
            if let Some(ending) = report.ending() {
                output::note(ending);
            }
            Ok(())
        } else if self.json {
            output::print_json(report)
        } else {
            output::print(report)
        }
    }
}

/// A simulation on its way, with all that is done along it.
struct Run {
    simulation: Simulation,
    /// The input's generation, and the one to reach.
    generations: RangeInclusive<u64>,
    series: Option<Series>,
    checkpoint: Checkpoint,
    /// `None` if the run writes no checkpoints.
    identity: Option<Identity>,
}

impl Run {
    fn advance(&mut self) -> Outcome {
        let (first, last) = self.generations.clone().into_inner();
        let mut watcher = Watcher::start("generations");
        loop {
            self.print_row()?;
            let now = self.simulation.generation();
            if now >= last {
                return Ok(());
            }
            let next_row = self.series.as_ref().map(|series| series.next_after(now));
            let stop = next_row.unwrap_or(last).min(last);
            let outcome = self.simulation.advance_with(stop - now, |progress| {
                watcher.update(now - first + progress.done(), last - first)?;
                // A jump that outlasts the interval would otherwise never end.
                match progress.done() > 0 && self.checkpoint.is_due() {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                }
            });
            let reached = self.simulation.generation();
            match outcome {
                Err(error) if error.kind() != ErrorKind::Cancelled => {
                    let failure = Failure::from(error);
                    return Err(match reached == first {
                        true => failure,
                        false => {
                            Failure::Refused(format!("{failure} (stopped at generation {reached})"))
                        }
                    });
                }
                _ if reached == last => {}
                _ if interrupt::requested() => return Err(Failure::Interrupted),
                _ => {
                    if let Some(identity) = &self.identity
                        && self.checkpoint.is_due()
                    {
                        self.checkpoint
                            .save(|file| identity.write(&self.simulation, file));
                    }
                }
            }
        }
    }

    fn print_row(&mut self) -> Outcome {
        match (self.series.as_mut()).map(|series| series.print_if_due(&self.simulation)) {
            // Nobody reads the rows any more, but the file is still wanted.
            Some(Err(Failure::ClosedPipe)) if self.checkpoint.has_file() => {
                self.series = None;
                Ok(())
            }
            printed => printed.unwrap_or(Ok(())),
        }
    }

    fn keep(&self) {
        if let Some(identity) = &self.identity
            && self.simulation.generation() > *self.generations.start()
        {
            self.checkpoint
                .keep(|file| identity.write(&self.simulation, file));
        }
    }
}

#[test]
fn a_rescue_writes_the_pattern_but_replaces_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for text in ["3o!", "2o$2o!"] {
        rescue(
            &text.parse().unwrap(),
            &Metadata::new(),
            &folder.path().join("out.rle"),
        );
    }
    let rescued = Simulation::load(folder.path().join("out.rle.0.mc"));
    assert_eq!(rescued.unwrap().population(), 3);
}
