//! `sparse-life analyze`: says what a pattern is.

use std::fmt;

use serde::{Serialize, Serializer};
use sparse_life::analysis::{Analysis, Analyzer, Census, Kind};
use sparse_life::{Board, ByteSize, Limits, Rule, Threads};

use crate::shared::count::{self, grouped};
use crate::shared::failure::Outcome;
use crate::shared::input::Input;
use crate::shared::output;
use crate::shared::progress::Watcher;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,

    /// The longest period or lifespan to look for
    #[arg(short, long, value_name = "LIMIT", default_value = "100000", value_parser = count::parse, allow_negative_numbers = true)]
    generations: u64,

    /// Give up on a pattern that grows past this many cells [default: 1e6 more than four times its
    /// population]
    #[arg(long, value_name = "N", value_parser = count::parse)]
    max_population: Option<u64>,

    /// Use at most this many threads [default: all]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    /// Cap the memory of each simulation, such as 512M
    #[arg(long, value_name = "SIZE", default_value_t = Limits::default().memory())]
    memory: ByteSize,

    /// Report as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn main(args: Args) -> Outcome {
    let limits = Limits::default().with_memory(args.memory);
    let board = args.input.load::<Board>(limits)?.into_pattern();
    let mut analyzer = Analyzer::new()
        .with_generations(args.generations)
        .with_limits(limits)
        .with_threads(args.threads.map_or(Threads::ALL, Threads::at_most));
    if let Some(cells) = args.max_population {
        analyzer = analyzer.with_max_population(cells);
    }

    let mut watcher = Watcher::start("generations");
    let analysis = &analyzer.analyze_with(&board, |progress| watcher.watch(progress))?;
    drop(watcher);
    let (rule, limit) = (board.rule(), args.generations);
    if args.json {
        output::print_json(&Report::new(analysis, rule))
    } else {
        output::print(Summary {
            analysis,
            rule,
            limit,
        })
    }
}

/// The keys of `--json`, which outside programs rely on.
#[derive(Serialize)]
struct Report<'a> {
    kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    displacement: Option<(i64, i64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    speed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    apgcode: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lifespan: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    census: Option<Counts<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outgrown_at: Option<u64>,
}

impl Report<'_> {
    fn new(analysis: &Analysis, rule: Rule) -> Report<'_> {
        Report {
            kind: analysis.kind().to_string(),
            period: analysis.period(),
            displacement: analysis.displacement(),
            speed: analysis.velocity().map(|velocity| velocity.to_string()),
            apgcode: analysis.apgcode().map(|apgcode| apgcode.as_str()),
            name: analysis.apgcode().and_then(|apgcode| apgcode.name(rule)),
            lifespan: analysis.lifespan(),
            census: analysis.census().map(Counts),
            outgrown_at: analysis.outgrown_at(),
        }
    }
}

/// A census in JSON: a map from apgcode to count, the most common first.
pub struct Counts<'a>(pub &'a Census);

impl Serialize for Counts<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(code, count)| (code.as_str(), count)))
    }
}

struct Summary<'a> {
    analysis: &'a Analysis,
    rule: Rule,
    limit: u64,
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let &Summary { analysis, rule, .. } = self;
        let report = Report::new(analysis, rule);
        write!(f, "kind          {}", report.kind)?;
        let facts = [
            ("name", report.name.map(String::from)),
            ("period", report.period.map(grouped)),
            (
                "displacement",
                report.displacement.map(|by| format!("{by:?}")),
            ),
            ("speed", report.speed),
            ("apgcode", report.apgcode.map(String::from)),
            ("lifespan", report.lifespan.map(grouped)),
            ("reason", self.reason_for_doubt()),
        ];
        for (label, fact) in facts {
            fact.map_or(Ok(()), |fact| write!(f, "\n{label:<14}{fact}"))?;
        }
        // A single periodic object has been described already.
        let says_more = |census: &&Census| census.total() > 1 || report.apgcode.is_none();
        if let Some(census) = analysis.census().filter(says_more) {
            write!(f, "\n\n{:>9}  {:<26}apgcode", "count", "name")?;
            for (apgcode, count) in census.iter() {
                let name = apgcode.name(rule).unwrap_or("-");
                write!(f, "\n{:>9}  {name:<26}{apgcode}", grouped(count))?;
            }
        }
        Ok(())
    }
}

impl Summary<'_> {
    fn reason_for_doubt(&self) -> Option<String> {
        (self.analysis.kind() == Kind::Unknown).then(|| match self.analysis.outgrown_at() {
            Some(generation) => format!(
                "it had outgrown --max-population by generation {}",
                grouped(generation)
            ),
            None => format!(
                "no period or ending showed within {} generations",
                grouped(self.limit)
            ),
        })
    }
}
