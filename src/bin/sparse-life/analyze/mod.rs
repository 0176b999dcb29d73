//! `sparse-life analyze`: says what patterns are.

mod copies;
mod report;
mod summary;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use copies::{Copies, CopyFinder, FindOptions};
pub use report::CensusCounts;
use report::{AnalysisReport, Findings};
use sparse_life::analysis::Analyzer;
use sparse_life::{ByteSize, Limits, Progress, Threads};
use summary::AnalysisSummary;

use crate::shared::failure::{CliResult, Failure};
use crate::shared::input::{FILE_HELP, InputOptions};
use crate::shared::progress::Watcher;
use crate::shared::{count, interrupt, output};

/// How often the bar is redrawn while no file finishes.
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct AnalyzeArgs {
    #[arg(value_name = "FILE", help = FILE_HELP, required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    input: InputOptions,

    /// The longest period or lifespan to look for
    #[arg(short, long, value_name = "LIMIT", default_value = "100000", value_parser = count::parse, allow_negative_numbers = true)]
    generations: u64,

    /// Give up on a pattern that grows past this many cells [default: 1e6 more than four times its
    /// population]
    #[arg(long, value_name = "N", value_parser = count::parse)]
    max_population: Option<u64>,

    /// List every object with its place and phase, and in JSON the cells of the rotor and stator
    #[arg(long)]
    objects: bool,

    /// Give the least and greatest isotropic rule in which the first N generations are the same
    /// [default: those of one period]
    #[arg(long, value_name = "N", value_parser = count::parse)]
    rule_range: Option<u64>,

    #[command(flatten)]
    find: FindOptions,

    /// Use at most this many threads [default: all]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    /// Cap the memory, such as 512M
    #[arg(long, value_name = "SIZE", default_value_t = Limits::default().memory())]
    memory: ByteSize,

    /// Report as JSON: one object a line, for each file
    #[arg(long)]
    json: bool,
}

type ProgressCallback<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// The result for one file: an analysis, or the copies that `--find` found.
enum FileResult {
    Verdict(Box<Findings>),
    Copies(Copies),
}

struct AnalyzeJob<'a> {
    args: &'a AnalyzeArgs,
    finder: Option<CopyFinder<'a>>,
}

pub fn main(args: AnalyzeArgs) -> CliResult {
    args.input.check()?;
    let job = AnalyzeJob {
        args: &args,
        finder: args
            .find
            .open(args.files.len(), Limits::default().with_memory(args.memory))?,
    };
    let [file] = &args.files[..] else {
        return job.analyze_all();
    };
    let threads = args.threads.map_or(Threads::ALL, Threads::at_most);
    let mut watcher = Watcher::start("generations");
    let answer = job.analyze(file, args.memory, threads, &mut |done| watcher.watch(done))?;
    drop(watcher);
    job.print(answer, None)
}

impl AnalyzeJob<'_> {
    fn analyze(
        &self,
        file: &Path,
        memory: ByteSize,
        threads: Threads,
        watch: ProgressCallback,
    ) -> CliResult<FileResult> {
        let limits = Limits::default().with_memory(memory);
        let opened = self.args.input.load(file, limits)?;
        let mut analyzer = Analyzer::new()
            .with_generations(self.args.generations)
            .with_limits(limits)
            .with_threads(threads);
        if let Some(cells) = self.args.max_population {
            analyzer = analyzer.with_max_population(cells);
        }
        if let Some(finder) = &self.finder {
            let copies = finder.search(&opened, &analyzer, limits);
            return copies
                .map(FileResult::Copies)
                .map_err(|failure| failure.about(file.display()));
        }
        let pattern = opened.pattern;
        let about_file = |error| Failure::from(error).about(file.display());
        let analysis = (analyzer.analyze_simulation_with(&pattern, watch)).map_err(about_file)?;
        let rule_range = match self.args.rule_range {
            Some(generations) => pattern.rule_range(generations).map_err(about_file)?,
            None => analysis.rule_range(),
        };
        Ok(FileResult::Verdict(Box::new(Findings {
            analysis,
            rule_range,
            rule: pattern.rule(),
            limit: self.args.generations,
            shows_objects: self.args.objects,
        })))
    }

    fn print(&self, answer: FileResult, file: Option<&Path>) -> CliResult {
        match (answer, self.args.json) {
            (FileResult::Verdict(findings), true) => {
                output::print_json(&AnalysisReport::new(&findings, file))
            }
            (FileResult::Verdict(ref findings), false) => {
                output::print(AnalysisSummary { findings, file })
            }
            (FileResult::Copies(copies), true) => output::print_json(&copies.in_file(file)),
            (FileResult::Copies(copies), false) => output::print(copies.in_file(file)),
        }
    }

    /// Gives each thread one file at a time, and an equal share of the memory.
    fn analyze_all(&self) -> CliResult {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let requested = self
            .args
            .threads
            .filter(|&count| count > 0)
            .unwrap_or(cores);
        let threads = requested.min(cores).min(self.args.files.len());
        let share = ByteSize::bytes(self.args.memory.as_u64() / threads as u64);
        let (next, is_over) = (AtomicUsize::new(0), AtomicBool::new(false));
        let analyze_next = || {
            let index = next.fetch_add(1, Relaxed);
            let watch = &mut |_| interrupt::break_if(is_over.load(Relaxed));
            let file = self.args.files.get(index)?;
            Some((index, self.analyze(file, share, Threads::ONE, watch)))
        };
        thread::scope(|scope| {
            let (sender, receiver) = channel();
            let start = move |_: &usize| {
                let sender = sender.clone();
                let work =
                    move || std::iter::from_fn(analyze_next).all(|one| sender.send(one).is_ok());
                thread::Builder::new().spawn_scoped(scope, work).is_ok()
            };
            // If a thread cannot be started, the others take its files. If none can, this thread
            // analyses them in `print_in_order`.
            _ = (0..threads).take_while(start).count();
            let outcome = self.print_in_order(receiver, analyze_next);
            is_over.store(true, Relaxed);
            outcome
        })
    }

    /// Prints the workers' results in the order of the files. Calls `analyze_next` itself if no
    /// worker is left.
    fn print_in_order(
        &self,
        receiver: Receiver<(usize, CliResult<FileResult>)>,
        analyze_next: impl Fn() -> Option<(usize, CliResult<FileResult>)>,
    ) -> CliResult {
        let mut results: Vec<_> = self.args.files.iter().map(|_| None).collect();
        let (mut finished_count, mut outcome) = (0, Ok(()));
        for (index, file) in self.args.files.iter().enumerate() {
            // Each file has a bar of its own, which is gone before its result is printed.
            let mut watcher = Watcher::start("files");
            let result = loop {
                if let Some(result) = results[index].take() {
                    break result;
                }
                let received = match receiver.recv_timeout(REDRAW_INTERVAL) {
                    Ok(received) => Some(received),
                    Err(RecvTimeoutError::Timeout) => None,
                    Err(RecvTimeoutError::Disconnected) => {
                        Some(analyze_next().ok_or(Failure::Reported)?)
                    }
                };
                if let Some((finished, result)) = received {
                    results[finished] = Some(result);
                    finished_count += 1;
                }
                _ = watcher.update(finished_count, self.args.files.len() as u64);
            };
            drop(watcher);
            if index > 0 && !self.args.json && result.is_ok() {
                output::print("")?;
            }
            match result {
                Ok(answer) => self.print(answer, Some(file))?,
                Err(failure) => {
                    output::note(format_args!("error: {failure}"));
                    outcome = Err(Failure::Reported);
                }
            }
        }
        outcome
    }
}
