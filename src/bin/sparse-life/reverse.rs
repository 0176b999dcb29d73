//! `sparse-life reverse`: finds a pattern's predecessor, or proves that it has none.

use std::fmt;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::Serialize;
use sparse_life::format::Metadata;
use sparse_life::reverse::{Outcome, Reverser};
use sparse_life::{Board, ErrorKind, Rect, Simulation};

use crate::shared::bounds::{corners, fits_picture, grown, size_and_place};
use crate::shared::count::{self, counted, grouped};
use crate::shared::destination::Destination;
use crate::shared::failure::CliResult;
use crate::shared::input::{FILE_HELP, InputOptions, Opened};
use crate::shared::memory::MemoryOption;
use crate::shared::pattern::AnyPattern;
use crate::shared::progress::Watcher;
use crate::shared::{interrupt, output};

#[derive(clap::Args)]
pub struct ReverseArgs {
    #[arg(help = FILE_HELP)]
    file: PathBuf,

    #[command(flatten)]
    input: InputOptions,

    /// Go back by this many generations
    #[arg(short, long, value_name = "N", default_value = "1", value_parser = count::parse, allow_negative_numbers = true)]
    generations: u64,

    /// How far outside the input's own rectangle a predecessor may reach [default: 3 more than -g]
    #[arg(long, value_name = "N", value_parser = count::parse, allow_negative_numbers = true)]
    margin: Option<u64>,

    /// Give up after this long, with the outcome `unknown` [default: never]
    #[arg(long, value_name = "SECONDS", value_parser = count::parse_seconds, allow_negative_numbers = true)]
    timeout: Option<Duration>,

    /// Report as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    destination: Destination,

    #[command(flatten)]
    pub memory: MemoryOption,
}

pub fn main(args: ReverseArgs) -> CliResult {
    let destination = &args.destination;
    destination.check(args.json.then_some("--json"))?;
    (destination.file()).map_or(Ok(()), output::check_destination)?;
    let opened = args.input.load(&args.file, args.memory.limits())?;

    let start = Instant::now();
    args.check_size(&opened)?;
    let mut reverser = args.reverser(&opened.pattern.to_board()?, opened.rect);
    let mut watcher = Watcher::start("conflicts");
    let outcome = reverser.find_with(|progress| watcher.watch(progress))?;
    drop(watcher);
    let report = ReverseReport::new(&outcome, &args, &opened, reverser.margin(), start.elapsed());

    if let Outcome::Found(predecessor) = &outcome {
        let result = args.result(predecessor, opened);
        let options = destination.options(&result)?;
        destination.save(&result.pattern, &options, interrupt::poll)?;
    } else if let Some(path) = destination.file() {
        output::note(format_args!("{} was not written", path.display()));
    } else if destination.is_stdout() {
        output::note(format_args!("{outcome}: {}", report.explanation()));
    }
    match (args.json, destination.is_stdout()) {
        (true, _) => output::print_json(&report),
        (false, false) => output::print(report),
        (false, true) => Ok(()),
    }
}

impl ReverseArgs {
    /// Refuses a problem that is too large before its cells are listed, which could itself pass the
    /// cap. The size depends only on the rectangle, and is checked before the first poll.
    fn check_size(&self, opened: &Opened) -> CliResult {
        let empty = Board::with_rule(opened.pattern.rule());
        let mut reverser = self.reverser(&empty, rect_of(opened));
        match reverser.find_with(|_| ControlFlow::Break(())) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => Err(error.into()),
            _ => Ok(()),
        }
    }

    fn reverser(&self, target: &Board, rect: Option<Rect>) -> Reverser {
        let mut reverser = Reverser::new(target)
            .with_generations(self.generations)
            .with_limits(self.memory.limits());
        if let Some(rect) = rect {
            reverser = reverser.with_rect(rect);
        }
        if let Some(margin) = self.margin {
            reverser = reverser.with_margin(margin);
        }
        if let Some(timeout) = self.timeout {
            reverser = reverser.with_timeout(timeout);
        }
        reverser
    }

    /// The predecessor as a pattern to save. The target's name, author and comments are not its own.
    fn result(&self, predecessor: &Board, target: Opened) -> Opened<AnyPattern> {
        let mut pattern = Simulation::from(predecessor.clone());
        pattern.set_generation((target.pattern.generation()).saturating_sub(self.generations));
        let mut metadata = Metadata::new();
        if let Some(name) = target.metadata.name() {
            let time = counted(self.generations, "generation");
            metadata = metadata.with_comment(format!("Becomes {name} after {time}."));
        }
        Opened {
            pattern: pattern.into(),
            metadata,
            rect: None,
            walled: target.walled,
        }
    }
}

/// The fields are the keys of `--json`, which outside programs rely on. The last three describe the
/// predecessor, and are `null` without one.
#[derive(Serialize)]
struct ReverseReport<'a> {
    #[serde(serialize_with = "as_text")]
    outcome: &'a Outcome,
    generations: u64,
    margin: u64,
    seconds: f64,
    population: Option<usize>,
    bounds: Option<[i64; 4]>,
    rle: Option<String>,
    #[serde(skip)]
    is_saved: bool,
    #[serde(skip)]
    extent: Extent,
}

/// Where the search took place.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Plane,
    PartOfGrid,
    WholeGrid,
}

impl Extent {
    /// A margin that reaches all of a grid only across its seams counts as reaching a part.
    fn of(target: &Opened, margin: u64) -> Extent {
        let Some(grid) = target.pattern.rule().grid() else {
            return Extent::Plane;
        };
        let covers = |rect| grown(rect, margin).intersection(grid) == Some(grid);
        match rect_of(target).is_some_and(covers) {
            true => Extent::WholeGrid,
            false => Extent::PartOfGrid,
        }
    }
}

/// The input's own rectangle, with all its cells.
fn rect_of(target: &Opened) -> Option<Rect> {
    let parts = [target.rect, target.pattern.bounds()];
    parts.into_iter().flatten().reduce(Rect::union)
}

fn as_text<S: serde::Serializer>(outcome: &Outcome, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(outcome)
}

impl<'a> ReverseReport<'a> {
    fn new(
        outcome: &'a Outcome,
        args: &ReverseArgs,
        target: &Opened,
        margin: u64,
        time: Duration,
    ) -> Self {
        let predecessor = match outcome {
            Outcome::Found(predecessor) => Some(predecessor),
            _ => None,
        };
        ReverseReport {
            outcome,
            generations: args.generations,
            margin,
            seconds: time.as_secs_f64(),
            population: predecessor.map(Board::population),
            bounds: predecessor.and_then(Board::bounds).map(corners),
            rle: predecessor.and_then(|board| board.to_rle().ok()),
            extent: Extent::of(target, margin),
            is_saved: args.destination.file().is_some(),
        }
    }

    fn explanation(&self) -> String {
        let time = counted(self.generations, "generation");
        match self.outcome {
            Outcome::Found(_) => format!("it becomes the input after {time}"),
            Outcome::Orphan if self.extent != Extent::Plane => {
                format!("the input's rectangle cannot arise after {time} in its place on this grid")
            }
            Outcome::Orphan => {
                format!("the input's rectangle cannot arise after {time}, whatever surrounds it")
            }
            Outcome::NoneWithinMargin if self.extent == Extent::WholeGrid => {
                "no pattern on this grid becomes it, though its rectangle can arise among other cells"
                    .into()
            }
            Outcome::NoneWithinMargin => {
                "the rectangle can arise among other cells; a larger --margin may help".into()
            }
            _ => "the time ran out; see --timeout".into(),
        }
    }
}

impl fmt::Display for ReverseReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "outcome     {}: {}", self.outcome, self.explanation())?;
        writeln!(f, "margin      {}", grouped(self.margin))?;
        let time = Duration::from_secs_f64(self.seconds);
        write!(f, "time        {time:.1?}")?;
        let Outcome::Found(predecessor) = self.outcome else {
            return Ok(());
        };
        let population = grouped(predecessor.population() as u64);
        write!(f, "\npopulation  {population}")?;
        let Some(bounds) = predecessor.bounds() else {
            return Ok(());
        };
        write!(f, "\nbounds      {}", size_and_place(bounds))?;
        match &self.rle {
            _ if fits_picture(bounds) => write!(f, "\n\n{predecessor}"),
            // The search may have been long, so its result is never left unshown.
            Some(rle) if !self.is_saved => write!(f, "\n\n{}", rle.trim_end()),
            _ => Ok(()),
        }
    }
}
