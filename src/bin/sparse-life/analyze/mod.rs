//! `sparse-life analyze`: says what patterns are.

mod batch;
mod copies;
mod report;
mod summary;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;

use batch::{Batch, ProgressCallback};
use copies::{Copies, CopyFinder, FindOptions};
pub use report::CensusCounts;
use report::{AnalysisReport, Findings};
use sparse_life::analysis::Analyzer;
use sparse_life::{ByteSize, Limits, Threads};
use summary::AnalysisSummary;

use crate::shared::failure::{CliResult, Failure};
use crate::shared::input::{FILE_HELP, InputOptions};
use crate::shared::memory::MemoryOption;
use crate::shared::progress::Watcher;
use crate::shared::{count, output};

/// Files are analysed side by side only if each gets this much of the cap. With less, an analysis
/// draws on the 16 MiB by which the process may exceed its cap, and there is only one such margin.
const MIN_MEMORY_PER_FILE: ByteSize = ByteSize::mib(16);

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

    /// List every object, or the debris of a pattern that grows, with its place and phase; in JSON,
    /// also each source's place and the cells of the rotor and stator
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

    #[command(flatten)]
    pub memory: MemoryOption,

    /// Report as JSON: one object a line, for each file
    #[arg(long)]
    json: bool,
}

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
        finder: args.find.open(args.files.len(), args.memory.limits())?,
    };
    let [file] = &args.files[..] else {
        return job.analyze_all();
    };
    let threads = args.threads.map_or(Threads::ALL, Threads::at_most);
    let mut watcher = Watcher::start("generations");
    let answer = job.analyze(file, args.memory.cap(), threads, &mut |done| {
        watcher.watch(done)
    })?;
    drop(watcher);
    output::print_with(&|out| job.write(out, &answer, None))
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

    /// Writes the report of one file. `file` is its name, if there are several.
    fn write(
        &self,
        out: &mut dyn Write,
        answer: &FileResult,
        file: Option<&Path>,
    ) -> io::Result<()> {
        match (answer, self.args.json) {
            (FileResult::Verdict(findings), true) => {
                output::write_json(out, &AnalysisReport::new(findings, file))
            }
            (FileResult::Verdict(findings), false) => {
                writeln!(out, "{}", AnalysisSummary { findings, file })
            }
            (FileResult::Copies(copies), true) => output::write_json(out, &copies.report(file)),
            (FileResult::Copies(copies), false) => writeln!(out, "{}", copies.report(file)),
        }
    }

    /// Gives each thread one file at a time, and an equal share of the memory.
    fn analyze_all(&self) -> CliResult {
        let AnalyzeArgs { files, memory, .. } = self.args;
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let requested = self.args.threads.filter(|&count| count > 0);
        let threads = (requested.unwrap_or(cores).min(cores))
            .min((memory.cap().as_u64() / MIN_MEMORY_PER_FILE.as_u64()).max(1) as usize)
            .min(files.len());
        let share = ByteSize::bytes(memory.cap().as_u64() / threads as u64);
        let batch = Batch {
            count: files.len(),
            threads,
            // Part of the quarter by which the process may exceed its cap.
            text_memory: ByteSize::bytes(memory.cap().as_u64() / 16),
            separator: if self.args.json { "" } else { "\n" },
            analyze: &|index, watch| self.analyze(&files[index], share, Threads::ONE, watch),
            write: &|out, answer, index| self.write(out, answer, Some(&files[index])),
        };
        batch.run()
    }
}
