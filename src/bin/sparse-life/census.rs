//! `sparse-life census`: runs random soups and counts what they leave.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::{fmt, io};

use serde::Serialize;
use sparse_life::analysis::{Search, SearchSettings};
use sparse_life::format::{Metadata, WriteOptions};
use sparse_life::{Rect, Rule, Soup, Symmetry, Threads};

use crate::analyze::Counts;
use crate::shared::count::{self, grouped};
use crate::shared::failure::{Failure, Outcome};
use crate::shared::output;
use crate::shared::progress::Watcher;

const DEFAULT_SOUPS: u64 = 10_000;

#[derive(clap::Args)]
pub struct Args {
    /// Run this many soups, one for each seed [default: 10000, or none with --merge]
    #[arg(short = 'n', long, value_name = "N", value_parser = count::parse)]
    soups: Option<u64>,

    /// The seed of the first soup
    #[arg(long, value_name = "SEED", default_value = "0", value_parser = count::parse)]
    first_seed: u64,

    /// Start from the sum of these saved searches, with their settings. Their seeds are not run again
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "Settings")]
    merge: Vec<PathBuf>,

    /// Only print the soup of this seed, as RLE
    #[arg(long, value_name = "SEED", value_parser = count::parse, conflicts_with_all = ["output", "json"])]
    show_soup: Option<u64>,

    /// Use at most this many threads [default: all]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    /// Save the search, also after Ctrl-C, for --merge to read
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Report as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    settings: Settings,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Settings")]
struct Settings {
    /// The rule, such as B36/S23
    #[arg(long, default_value = "B3/S23")]
    rule: String,

    /// The soups' side, or their width and height such as 8x32
    #[arg(long, value_name = "WxH", default_value = "16", value_parser = parse_area)]
    size: Rect,

    /// The chance that a cell of a soup is alive
    #[arg(long, default_value_t = Soup::default().density())]
    density: f64,

    /// The soups' symmetry: C1, C2, C4, D2_+, D2_x, D4_+, D4_x or D8
    #[arg(long, default_value_t)]
    symmetry: Symmetry,

    /// List a soup as unsettled after this many generations
    #[arg(short, long, value_name = "LIMIT", default_value_t = SearchSettings::new().generations(), value_parser = count::parse)]
    generations: u64,

    /// List a soup as unsettled when it grows past this many cells [default: 100000, or its area if
    /// that is more]
    #[arg(long, value_name = "N", value_parser = count::parse)]
    max_population: Option<u64>,
}

pub fn main(args: Args) -> Outcome {
    let mut search = args.starting_point()?;
    if let Some(seed) = args.show_soup {
        let options =
            WriteOptions::new().with_metadata(Metadata::new().with_name(format!("Soup {seed}")));
        options.write(&search.settings().generate(seed)?, io::stdout().lock())?;
        return Ok(());
    }
    let seeds = args.seeds()?;
    args.output
        .as_deref()
        .map_or(Ok(()), output::check_destination)?;
    search.set_threads(args.threads.map_or(Threads::ALL, Threads::at_most));

    let mut watcher = Watcher::start("soups");
    let ending = search
        .run_with(seeds, |progress| watcher.watch(progress))
        .map_err(Failure::from);
    drop(watcher);
    match ending {
        Err(Failure::Interrupted) => output::note(format_args!(
            "interrupted after {} soups",
            grouped(search.soup_count())
        )),
        Err(_) if search.soup_count() == 0 => return ending,
        _ => {}
    }

    // However the run ended, and even if saving fails, the finished soups are reported.
    let saved = args
        .output
        .as_ref()
        .map_or(Ok(()), |path| search.save(path));
    let printed = match args.json {
        true => output::print_json(&Report::new(&search)),
        false => output::print(Summary(&search)),
    };
    saved.map_err(Failure::from).and(ending).and(printed)
}

impl Args {
    fn starting_point(&self) -> Outcome<Search> {
        let Some((first, others)) = self.merge.split_first() else {
            return self.settings.check().map(Search::new);
        };
        let mut search = Search::load(first)?;
        for path in others {
            let refuse = |error| Failure::Refused(format!("{}: {error}", path.display()));
            search.merge(&Search::load(path)?).map_err(refuse)?;
        }
        Ok(search)
    }

    fn seeds(&self) -> Outcome<Range<u64>> {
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

impl Settings {
    fn check(&self) -> Outcome<SearchSettings> {
        let soup = Soup::new(self.size)
            .and_then(|soup| {
                soup.with_density(self.density)?
                    .with_symmetry(self.symmetry)
            })
            .map_err(|error| Failure::Usage(error.to_string()))?;
        let area = (self.size.width() * self.size.height()) as u64;
        let roomy = SearchSettings::new().max_population().max(area);
        Ok(SearchSettings::new()
            .with_rule(self.rule.parse::<Rule>()?)
            .with_soup(soup)
            .with_generations(self.generations)
            .with_max_population(self.max_population.unwrap_or(roomy)))
    }
}

/// Reads `16` or `8x32` as an area that is centred as a bounded grid is.
fn parse_area(text: &str) -> Result<Rect, &'static str> {
    let span = |side: &str| match side.trim().parse::<u32>().map(i64::from) {
        Ok(side @ 1..) => Ok((-(side / 2), side - side / 2 - 1)),
        _ => Err("expected a side above 0, such as 16, or two such as 8x32"),
    };
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let ((left, right), (top, bottom)) = (span(width)?, span(height)?);
    Ok(Rect::new((left, top), (right, bottom)))
}

/// The keys of `--json`, which outside programs rely on.
#[derive(Serialize)]
struct Report<'a> {
    rule: String,
    size: [u128; 2],
    density: f64,
    symmetry: String,
    generations: u64,
    max_population: u64,
    seeds: Vec<[u64; 2]>,
    soups: u64,
    census: Counts<'a>,
    samples: BTreeMap<&'a str, u64>,
    names: BTreeMap<&'a str, &'static str>,
    unsettled: Vec<u64>,
}

impl Report<'_> {
    fn new(search: &Search) -> Report<'_> {
        let settings = search.settings();
        let (rule, soup) = (settings.rule(), settings.soup());
        let apgcodes = || search.census().iter().map(|(apgcode, _)| apgcode);
        Report {
            rule: rule.to_string(),
            size: [soup.area().width(), soup.area().height()],
            density: soup.density(),
            symmetry: soup.symmetry().to_string(),
            generations: settings.generations(),
            max_population: settings.max_population(),
            seeds: search
                .seeds()
                .map(|seeds| [seeds.start, seeds.end])
                .collect(),
            soups: search.soup_count(),
            census: Counts(search.census()),
            samples: apgcodes()
                .filter_map(|code| Some((code.as_str(), search.sample_seed(code)?)))
                .collect(),
            names: apgcodes()
                .filter_map(|code| Some((code.as_str(), code.name(rule)?)))
                .collect(),
            unsettled: search.unsettled().collect(),
        }
    }
}

struct Summary<'a>(&'a Search);

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (report, census) = (Report::new(self.0), self.0.census());
        let Report {
            size: [width, height],
            density,
            symmetry,
            ..
        } = &report;
        let seeds = report
            .seeds
            .iter()
            .map(|[start, end]| format!("{start} to {}", end - 1));
        writeln!(f, "rule       {}", report.rule)?;
        writeln!(
            f,
            "soups      {} of {width} × {height}, density {density}, symmetry {symmetry}",
            grouped(report.soups)
        )?;
        writeln!(f, "seeds      {}", list(seeds))?;
        writeln!(
            f,
            "objects    {} of {} kinds",
            grouped(census.total()),
            grouped(census.len() as u64)
        )?;
        write!(
            f,
            "unsettled  {}",
            list(report.unsettled.iter().map(u64::to_string))
        )?;
        if !census.is_empty() {
            write!(
                f,
                "\n\n{:>13}  {:>11}  {:<26}apgcode",
                "count", "sample seed", "name"
            )?;
        }
        for (apgcode, count) in census.iter() {
            let name = report.names.get(apgcode.as_str()).unwrap_or(&"-");
            let seed = report.samples[apgcode.as_str()];
            write!(
                f,
                "\n{:>13}  {seed:>11}  {name:<26}{apgcode}",
                grouped(count)
            )?;
        }
        Ok(())
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    let items: Vec<String> = items.collect();
    if items.is_empty() {
        "none".into()
    } else {
        items.join(", ")
    }
}
