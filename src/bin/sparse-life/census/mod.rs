//! `sparse-life census`: runs random soups and counts what they leave.

mod part;
mod report;
mod settings;

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use part::Part;
use report::{CensusReport, CensusSummary};
use settings::SettingsArgs;
use sparse_life::analysis::Search;
use sparse_life::format::{Metadata, WriteOptions};
use sparse_life::{Limits, Threads};

use crate::shared::checkpoint::{self, Checkpoint, CheckpointOptions};
use crate::shared::count::{self, counted};
use crate::shared::failure::{CliResult, Failure};
use crate::shared::memory::MemoryOption;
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

    /// Cut the seeds into N equal ranges, and run only the Kth, counted from 1, such as 3/100
    #[arg(long, value_name = "K/N")]
    part: Option<Part>,

    /// Start from the sum of these saved searches, with their settings. Their seeds are not run again
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "SettingsArgs")]
    merge: Vec<PathBuf>,

    /// Only print the soup of this seed, as RLE
    #[arg(long, value_name = "SEED", value_parser = count::parse, conflicts_with_all = ["output", "json"])]
    show_soup: Option<u64>,

    /// Use at most this many threads [default: all]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    #[command(flatten)]
    pub memory: MemoryOption,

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
        return show_soup(&search, seed, args.memory.limits());
    }
    let seeds = args.seeds()?;
    let mut checkpoint = args.checkpoint.open(args.output.as_deref())?;
    let output = args.output.as_deref();
    let mut resumed_output = None;
    if let Some(path) = checkpoint.to_resume() {
        let saved = Search::load(path)?;
        check_same_job(&saved, &search, &seeds).map_err(|what| checkpoint.refuse(what))?;
        search = saved;
    } else if args.checkpoint.resumes()
        && let Some(saved) = output.and_then(saved_search)
        && check_same_job(&saved, &search, &seeds).is_ok()
    {
        resumed_output = Some(saved.soup_count());
        search = saved;
    }
    search.set_threads(args.threads.map_or(Threads::ALL, Threads::at_most));
    search.set_limits(args.memory.limits());

    interrupt::catch();
    let ending = run(&mut search, seeds, &mut checkpoint);
    match ending {
        Err(Failure::Interrupted) => output::note(format_args!(
            "interrupted after {}",
            counted(search.soup_count(), "soup")
        )),
        Err(_) if search.soup_count() == 0 => return ending,
        _ => {}
    }

    // However the run ended, and even if saving fails, the finished soups are reported.
    let saved = match output {
        None => Ok(()),
        Some(_) if resumed_output == Some(search.soup_count()) => Ok(()),
        Some(path) if ending.is_err() && holds_more_soups(path, &search) => {
            checkpoint::note_output_kept(path);
            Ok(())
        }
        Some(path) => output::save(path, |file| write(&search, file)),
    };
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

fn show_soup(search: &Search, seed: u64, limits: Limits) -> CliResult {
    let catagolue = search.settings().catagolue_soup();
    let root = catagolue.as_ref().map_or("", |soup| soup.root());
    let name = format!("Soup {}{seed}", printable(root));
    let options = WriteOptions::new().with_metadata(Metadata::new().with_name(name));
    let soup = search.settings().generate_simulation(seed, limits)?;
    options.write(&soup, output::stdout())?;
    Ok(())
}

/// The search that an earlier job saved as `output`, if that is what the file is.
fn saved_search(output: &Path) -> Option<Search> {
    (!output::is_special(output)).then(|| Search::load(output).ok())?
}

fn holds_more_soups(output: &Path, search: &Search) -> bool {
    saved_search(output).is_some_and(|saved| saved.soup_count() > search.soup_count())
}

/// Checks that `saved` is on the way from `search` to the result of running `seeds`. The error says
/// what it was made with instead.
fn check_same_job(saved: &Search, search: &Search, seeds: &Range<u64>) -> Result<(), &'static str> {
    if saved.settings() != search.settings() {
        return Err("other settings");
    }
    // Outside the range to run, it must hold exactly the seeds of the merged searches.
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
    if others(saved) != others(search) {
        return Err("other seeds");
    }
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
            Some(end) => Ok(self.part.unwrap_or(Part::WHOLE).of(self.first_seed..end)),
            None => Err(Failure::Usage(
                "--first-seed plus --soups must be below 2^64".into(),
            )),
        }
    }
}
