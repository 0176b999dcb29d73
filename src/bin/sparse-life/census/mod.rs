//! `sparse-life census`: runs random soups and counts what they leave.

mod report;
mod settings;

use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;

use report::{CensusReport, CensusSummary};
use settings::SettingsArgs;
use sparse_life::analysis::Search;
use sparse_life::format::{Metadata, WriteOptions};
use sparse_life::{ByteSize, Limits, Threads};

use crate::shared::checkpoint::{Checkpoint, CheckpointOptions};
use crate::shared::count::{self, grouped};
use crate::shared::failure::{CliResult, Failure};
use crate::shared::output::printable;
use crate::shared::progress::Watcher;
use crate::shared::{interrupt, output};

const DEFAULT_SOUPS: u64 = 10_000;

#[derive(clap::Args)]
pub struct CensusArgs {
    /// Run this many soups, one for each seed [default: 10000, or none with --merge]
    #[arg(short = 'n', long, value_name = "N", value_parser = count::parse)]
    soups: Option<u64>,

    /// The seed of the first soup
    #[arg(long, value_name = "SEED", default_value = "0", value_parser = count::parse)]
    first_seed: u64,

    /// Start from the sum of these saved searches, with their settings. Their seeds are not run again
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "SettingsArgs")]
    merge: Vec<PathBuf>,

    /// Only print the soup of this seed, as RLE
    #[arg(long, value_name = "SEED", value_parser = count::parse, conflicts_with_all = ["output", "json"])]
    show_soup: Option<u64>,

    /// Use at most this many threads [default: all]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    /// Cap the memory of all threads together, such as 512M
    #[arg(long, value_name = "SIZE", default_value_t = Limits::default().memory())]
    memory: ByteSize,

    /// Save the search, also after Ctrl-C, for --merge to read
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    #[command(flatten)]
    checkpoint: CheckpointOptions,

    /// Report as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    settings: SettingsArgs,
}

pub fn main(args: CensusArgs) -> CliResult {
    let mut search = args.starting_point()?;
    if let Some(seed) = args.show_soup {
        return show_soup(&search, seed);
    }
    let seeds = args.seeds()?;
    let mut checkpoint = args.checkpoint.open(args.output.as_deref())?;
    resume(&mut search, &seeds, &checkpoint)?;
    search.set_threads(args.threads.map_or(Threads::ALL, Threads::at_most));
    search.set_limits(Limits::default().with_memory(args.memory));

    interrupt::catch();
    let ending = run(&mut search, seeds, &mut checkpoint);
    match ending {
        Err(Failure::Interrupted) => output::note(format_args!(
            "interrupted after {} soups",
            grouped(search.soup_count())
        )),
        Err(_) if search.soup_count() == 0 => return ending,
        _ => {}
    }

    // However the run ended, and even if saving fails, the finished soups are reported.
    let saved = (args.output.as_ref()).map_or(Ok(()), |path| {
        output::save(path, |file| write(&search, file))
    });
    match ending.is_ok() && saved.is_ok() {
        true => checkpoint.finish(),
        false => checkpoint.save_unfinished(|file| write(&search, file)),
    }
    let printed = match args.json {
        true => output::print_json(&CensusReport::new(&search)),
        false => output::print(CensusSummary(&search)),
    };
    saved.and(ending).and(printed)
}

fn show_soup(search: &Search, seed: u64) -> CliResult {
    let catagolue = search.settings().catagolue_soup();
    let root = catagolue.as_ref().map_or("", |soup| soup.root());
    let name = format!("Soup {}{seed}", printable(root));
    let options = WriteOptions::new().with_metadata(Metadata::new().with_name(name));
    options.write(&search.settings().generate(seed)?, output::stdout())?;
    Ok(())
}

/// Replaces `search` with its checkpoint, if there is one to resume from.
fn resume(search: &mut Search, seeds: &Range<u64>, checkpoint: &Checkpoint) -> CliResult {
    let Some(path) = checkpoint.to_resume() else {
        return Ok(());
    };
    let saved = Search::load(path)?;
    if saved.settings() != search.settings() {
        return Err(checkpoint.refuse("other settings"));
    }
    // Outside the range to run, the checkpoint must hold exactly the seeds of the merged searches.
    let others = |search: &Search| -> Vec<Range<u64>> {
        let outside = |run: Range<u64>| {
            [
                run.start..run.end.min(seeds.start),
                run.start.max(seeds.end)..run.end,
            ]
        };
        let parts = search.seeds().flat_map(outside);
        parts.filter(|part| !part.is_empty()).collect()
    };
    if others(&saved) != others(search) {
        return Err(checkpoint.refuse("other seeds"));
    }
    *search = saved;
    Ok(())
}

/// Runs `seeds`, pausing to save each checkpoint.
fn run(search: &mut Search, seeds: Range<u64>, checkpoint: &mut Checkpoint) -> CliResult {
    let (mut watcher, total) = (Watcher::start("soups"), seeds.end - seeds.start);
    loop {
        let ending = search.run_with(seeds.clone(), |progress| {
            watcher.update(total - progress.total() + progress.done(), total)?;
            // Stopping discards the soups in progress. Stop for a checkpoint only once a soup has
            // finished, or a soup slower than the interval would be restarted for ever.
            interrupt::break_if(progress.done() > 0 && checkpoint.is_due())
        });
        match ending.map_err(Failure::from) {
            Err(Failure::Interrupted) if !interrupt::requested() => {
                checkpoint.save(|file| write(search, file));
            }
            ending => return ending,
        }
    }
}

fn write(search: &Search, file: &mut dyn Write) -> sparse_life::Result<()> {
    Ok(file.write_all(search.to_string().as_bytes())?)
}

impl CensusArgs {
    /// The sum of the searches of `--merge`, or else a new search with the given settings.
    fn starting_point(&self) -> CliResult<Search> {
        let Some((first, others)) = self.merge.split_first() else {
            return self.settings.to_search_settings().map(Search::new);
        };
        let mut search = Search::load(first)?;
        for path in others {
            let refuse = |error| Failure::Refused(format!("{}: {error}", path.display()));
            search.merge(&Search::load(path)?).map_err(refuse)?;
        }
        Ok(search)
    }

    fn seeds(&self) -> CliResult<Range<u64>> {
        let default = if self.merge.is_empty() {
            DEFAULT_SOUPS
        } else {
            0
        };
        match self.first_seed.checked_add(self.soups.unwrap_or(default)) {
            Some(end) => Ok(self.first_seed..end),
            None => Err(Failure::Usage(
                "--first-seed plus --soups must be below 2^64".into(),
            )),
        }
    }
}
