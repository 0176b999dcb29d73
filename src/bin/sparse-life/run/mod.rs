//! `sparse-life run`: advances a pattern, reports on it, and saves or converts it.

mod identity;
mod report;
mod series;

use std::io::Write;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sparse_life::ErrorKind;
use sparse_life::format::{Format, Metadata, ReadOptions, WriteOptions};

use crate::shared::checkpoint::{self, Checkpoint, CheckpointOptions};
use crate::shared::destination::{Destination, keeps_everything};
use crate::shared::failure::{CliResult, Failure};
use crate::shared::input::{InputArgs, Opened};
use crate::shared::pattern::AnyPattern;
use crate::shared::progress::Watcher;
use crate::shared::simulation::EngineOptions;
use crate::shared::{count, interrupt, output};
use identity::RunIdentity;
use report::{RunEnding, RunReport};
use series::Series;

/// A run that fails after this long leaves a checkpoint.
const MIN_TIME_TO_KEEP: Duration = Duration::from_secs(10);

/// The default limit of `--until-settled`, which equals that of `analyze`.
const DEFAULT_SETTLING_LIMIT: u64 = 100_000;

#[derive(clap::Args)]
pub struct RunArgs {
    #[command(flatten)]
    input: InputArgs,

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
    pub engine: EngineOptions,
}

pub fn main(args: RunArgs) -> CliResult {
    args.check()?;
    let checkpoint = args.checkpoint.open(args.destination.file())?;
    let (opened, identity) = args.load(&checkpoint)?;
    let options = args.destination.options(&opened)?;
    let mut pattern = opened.pattern;
    let (first, limit) = (pattern.generation(), args.limit());

    let start = Instant::now();
    args.engine.apply(&mut pattern);
    let (ending, generations) = match args.until_settled {
        true => RunEnding::within(limit, pattern.simulation()).map(|(end, at)| (Some(end), at))?,
        false => (None, limit),
    };
    let last = first.checked_add(generations).ok_or_else(|| {
        Failure::Refused(format!(
            "generation {first} + {generations} is past the last one, 2^64 - 1"
        ))
    })?;
    let format = args.destination.format()?;
    let finished = (identity.as_ref()).and_then(|run| args.finished_output(run, format));
    if let Some(path) = finished {
        // Free the input first, so that it and the saved pattern are never in memory together.
        drop(pattern);
        // This run's checkpoint is no longer needed, but another run's may be.
        if let (Some(path), Some(identity)) = (checkpoint.to_resume(), &identity)
            && identity
                .load(path, &args.input, args.engine.limits(), &checkpoint)
                .is_ok()
        {
            checkpoint.finish();
        }
        let options = ReadOptions::new().with_limits(args.engine.limits());
        pattern = args.input.load_saved(path, options)?.pattern;
        output::note(format_args!("{} is already finished", path.display()));
    } else if let (Some(path), Some(identity)) = (checkpoint.to_resume(), &identity) {
        drop(pattern);
        pattern = identity.load(path, &args.input, args.engine.limits(), &checkpoint)?;
        args.engine.apply(&mut pattern);
        let generation = pattern.generation();
        output::note(format_args!("resuming at generation {generation}"));
    }

    interrupt::catch();
    let mut run = ActiveRun {
        pattern,
        generations: first..=last,
        series: (args.every).map(|every| Series::new(first, every, args.json, start)),
        checkpoint,
        identity,
    };
    let advanced = run.advance();
    let time = start.elapsed();
    let is_interrupted = matches!(advanced, Err(Failure::Interrupted));
    let saved = if finished.is_some() {
        advanced
    } else if is_interrupted {
        args.save_interrupted(&run, &options)
    } else {
        let saved = advanced
            .and_then(|()| (args.destination).save(&run.pattern, &options, interrupt::poll));
        match saved {
            Ok(()) => {
                if let (Some(identity), Some(path)) = (&run.identity, args.destination.file()) {
                    identity.label_result(path, format);
                }
                run.checkpoint.finish();
            }
            Err(_) if time >= MIN_TIME_TO_KEEP => {
                run.save_unfinished();
                if let Some(output) = args.destination.regular_file() {
                    save_partial_result(&run.pattern, &opened.metadata, output);
                }
            }
            Err(_) => {}
        }
        saved
    };
    let ending = ending.map(|ending| {
        if is_interrupted {
            RunEnding::Unseen
        } else {
            ending
        }
    });
    saved?;
    let reported = args.report(&RunReport::new(&run.pattern, time).with_ending(ending));
    match interrupt::requested() {
        true => Err(Failure::Interrupted),
        false => reported,
    }
}

/// Saves what a failed run reached as `OUT.<generation>.mc`, or `.rle` for a history, unless there is
/// such a file.
fn save_partial_result(pattern: &AnyPattern, metadata: &Metadata, output: &Path) {
    let format = pattern.lossless_format(Format::Macrocell);
    let ending = if format == Format::Rle { "rle" } else { "mc" };
    let mut path = output.as_os_str().to_owned();
    path.push(format!(".{}.{ending}", pattern.generation()));
    let path = PathBuf::from(path);
    let options = WriteOptions::new()
        .with_format(format)
        .with_metadata(metadata.clone());
    let write = |file: &mut dyn Write| pattern.write(&options, file).map(drop);
    if !path.exists() && output::save(&path, write).is_ok() {
        output::note(format_args!("the pattern so far is in {}", path.display()));
    }
}

impl RunArgs {
    /// Loads the input. Hashing it is costly, so there is an `RunIdentity` only if the run may read or
    /// write a checkpoint.
    fn load(
        &self,
        checkpoint: &Checkpoint,
    ) -> CliResult<(Opened<AnyPattern>, Option<RunIdentity>)> {
        let may_write = checkpoint.has_file() && self.limit() > 0;
        if !may_write && checkpoint.to_resume().is_none() {
            return Ok((self.input.load(self.engine.limits())?, None));
        }
        let (opened, digest) = self.input.load_with_digest(self.engine.limits())?;
        let rule = opened.pattern.simulation().rule();
        let mut settings = format!("-g {} --rule {rule}", self.limit());
        if self.input.has_history() {
            settings += " --history";
        }
        if self.until_settled {
            settings += " --until-settled";
        }
        Ok((opened, Some(RunIdentity::new(&digest, &settings))))
    }

    /// The output file, if `--resume` finds that this run has already saved its result there. The
    /// report is then made from that file, so its `format` must keep all that the report shows. The
    /// rows of `--every` cannot be made from it.
    fn finished_output(&self, identity: &RunIdentity, format: Format) -> Option<&Path> {
        let is_complete = match self.input.has_history() {
            true => format == Format::Rle,
            false => keeps_everything(format),
        };
        let may_keep = self.checkpoint.resumes() && self.every.is_none() && is_complete;
        (self.destination.file()).filter(|path| may_keep && identity.has_result(path, format))
    }

    /// Saves what an interrupted run has reached as its checkpoint, and as its output unless that
    /// would lose anything.
    fn save_interrupted(&self, run: &ActiveRun, options: &WriteOptions) -> CliResult {
        let reached = run.pattern.generation();
        run.save_unfinished();
        output::note(format_args!("interrupted at generation {reached}"));
        if self.replaces_input() {
            if self.checkpoint.resumes() {
                // Do not overwrite the input: `--resume` checks that it is unchanged.
                return Err(Failure::Interrupted);
            }
        } else if let Some(path) = self.destination.file()
            && self.destination.may_be_later_than(reached)
        {
            checkpoint::note_output_kept(path);
            return Ok(());
        }
        // The first signal stopped the run and must not cancel this save. A second one still quits.
        (self.destination).save(&run.pattern, options, || ControlFlow::Continue(()))
    }

    fn replaces_input(&self) -> bool {
        let output = self
            .destination
            .file()
            .and_then(|output| output.canonicalize().ok());
        output.is_some() && output == self.input.path().and_then(|path| path.canonicalize().ok())
    }

    fn limit(&self) -> u64 {
        (self.generations).unwrap_or(if self.until_settled {
            DEFAULT_SETTLING_LIMIT
        } else {
            0
        })
    }

    fn check(&self) -> CliResult {
        let printing_option = self.every.map(|_| "--every");
        (self.destination).check(printing_option.or(self.json.then_some("--json")))
    }

    fn report(&self, report: &RunReport) -> CliResult {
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

/// A run in progress: the pattern, the rows that it prints and the checkpoints that it saves.
struct ActiveRun {
    pattern: AnyPattern,
    /// The input's generation, and the one to reach.
    generations: RangeInclusive<u64>,
    series: Option<Series>,
    checkpoint: Checkpoint,
    /// `None` if the run writes no checkpoints.
    identity: Option<RunIdentity>,
}

impl ActiveRun {
    fn advance(&mut self) -> CliResult {
        let (first, last) = self.generations.clone().into_inner();
        let mut watcher = Watcher::start("generations");
        loop {
            self.print_row()?;
            let now = self.pattern.generation();
            if now >= last {
                return Ok(());
            }
            let next_row = self.series.as_ref().map(|series| series.next_after(now));
            let stop = next_row.unwrap_or(last).min(last);
            let outcome = self.pattern.advance_with(stop - now, &mut |progress| {
                watcher.update(now - first + progress.done(), last - first)?;
                // Stop for a checkpoint only after some progress. Otherwise a jump that takes longer
                // than the interval would be restarted for ever.
                interrupt::break_if(progress.done() > 0 && self.checkpoint.is_due())
            });
            let reached = self.pattern.generation();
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
                            .save(|file| identity.write(&self.pattern, file));
                    }
                }
            }
        }
    }

    fn print_row(&mut self) -> CliResult {
        match (self.series.as_mut()).map(|series| series.print_if_due(&self.pattern)) {
            // The reader of the rows has gone. Keep running, to write the output file.
            Some(Err(Failure::ClosedPipe)) if self.checkpoint.has_file() => {
                self.series = None;
                Ok(())
            }
            printed => printed.unwrap_or(Ok(())),
        }
    }

    fn save_unfinished(&self) {
        if let Some(identity) = &self.identity
            && self.pattern.generation() > *self.generations.start()
        {
            self.checkpoint
                .save_unfinished(|file| identity.write(&self.pattern, file));
        }
    }
}

#[test]
fn a_partial_result_is_saved_but_replaces_nothing() {
    use sparse_life::Simulation;

    let folder = tempfile::tempdir().unwrap();
    for text in ["3o!", "2o$2o!"] {
        save_partial_result(
            &text.parse::<Simulation>().unwrap().into(),
            &Metadata::new(),
            &folder.path().join("out.rle"),
        );
    }
    let saved = Simulation::load(folder.path().join("out.rle.0.mc"));
    assert_eq!(saved.unwrap().population(), 3);
}
