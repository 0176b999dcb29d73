//! `analyze --find`: the copies of one pattern in another, and their replacement.

use std::fmt::{self, Display, Formatter};
use std::path::{Path, PathBuf};

use serde::Serialize;
use sparse_life::analysis::{Analyzer, Kind};
use sparse_life::{Board, Cell, Limits, Occurrence, Rule, Simulation, Transform};

use crate::shared::count::{self, grouped};
use crate::shared::failure::{CliResult, Failure};
use crate::shared::input::{InputOptions, Opened};
use crate::shared::output::printable;
use crate::shared::{interrupt, output};

/// Memory for each live cell of the searched pattern. The worst case, in which every cell is a copy,
/// measured 180 bytes. The rest allows for the replacements.
const BYTES_PER_CELL: u128 = 320;
/// Memory for each cell that `--replace` adds. It is in up to three hash sets at once, which was
/// measured at 67 bytes, and a set may be only half as full as they were.
const BYTES_PER_ADDED_CELL: u128 = 128;
/// Estimated memory for each cell in each phase of the patterns of `--find` and `--replace`, which
/// are stored in eight orientations.
const BYTES_PER_SOUGHT_CELL: u128 = 1024;

#[derive(clap::Args)]
pub struct FindOptions {
    /// In place of a verdict, list the copies of this pattern in any orientation and phase
    #[arg(long, value_name = "PATTERN", conflicts_with_all = ["objects", "rule_range"])]
    find: Option<PathBuf>,

    /// Count a copy only if no other live cell is within this distance of it
    #[arg(long, value_name = "N", default_value = "1", value_parser = count::parse, allow_negative_numbers = true, requires = "find")]
    margin: u64,

    /// Put this pattern in the place of each copy, turned, advanced and moved as that of --find was
    #[arg(long, value_name = "PATTERN", requires_all = ["find", "output"])]
    replace: Option<PathBuf>,

    /// Save the result of --replace here
    #[arg(short, long, value_name = "OUT", requires = "replace")]
    output: Option<PathBuf>,
}

impl FindOptions {
    /// Reads the patterns that the options name, for a search in `file_count` files.
    pub fn open(&self, file_count: usize, limits: Limits) -> CliResult<Option<CopyFinder<'_>>> {
        let Some(find) = &self.find else {
            return Ok(None);
        };
        if let Some(path) = &self.output {
            if file_count > 1 {
                return Err(Failure::Usage("--replace takes only one FILE".into()));
            }
            output::pattern_format(path)?;
            output::check_destination(path)?;
        }
        let load = |file: &Path| -> CliResult<Board> {
            let pattern: Simulation = InputOptions::default().load(file, limits)?.pattern;
            let bytes = pattern.population().saturating_mul(BYTES_PER_SOUGHT_CELL);
            check_memory(bytes, limits).map_err(|failure| failure.about(file.display()))?;
            Ok(pattern.to_board()?)
        };
        let replacement = self.replace.as_deref().map(load).transpose()?;
        Ok(Some(CopyFinder {
            pattern: load(find)?,
            margin: self.margin,
            replacement: replacement.zip(self.output.as_deref()),
        }))
    }
}

pub struct CopyFinder<'a> {
    pattern: Board,
    margin: u64,
    /// The pattern of `--replace`, and the file that the result is saved to.
    replacement: Option<(Board, &'a Path)>,
}

impl CopyFinder<'_> {
    pub fn search(
        &self,
        opened: &Opened,
        analyzer: &Analyzer,
        limits: Limits,
    ) -> CliResult<Copies> {
        let rule = opened.pattern.rule().without_grid();
        let phases = self.phases_under(rule, analyzer)?;
        let max_population = |pattern| max_population(pattern, rule, phases, limits);
        let added_per_copy = match &self.replacement {
            Some((replacement, _)) => max_population(replacement)?,
            None => 0,
        };
        let sought = (max_population(&self.pattern)? + added_per_copy) * u128::from(phases);
        let bytes = (opened.pattern.population().saturating_mul(BYTES_PER_CELL))
            .saturating_add(sought * BYTES_PER_SOUGHT_CELL);
        check_memory(bytes, limits)?;

        let mut board = opened.pattern.to_board()?;
        let found = board.find_any(&self.pattern, phases, self.margin)?;
        let mut replaced = None;
        if let Some((replacement, path)) = &self.replacement {
            let added = found.len() as u128 * added_per_copy;
            check_memory(bytes + added * BYTES_PER_ADDED_CELL, limits)?;
            replaced = Some(board.replace(&self.pattern, replacement, phases, self.margin)?);
            let options = opened
                .write_options()
                .with_format(output::pattern_format(path)?);
            let warnings = interrupt::catching(true, || {
                let pattern = Simulation::from(board).into();
                output::save_pattern(&pattern, &options, path, &mut interrupt::poll)
            })?;
            output::warn(path.display(), &warnings);
        }
        Ok(Copies {
            copies: found.iter().map(CopyReport::new).collect(),
            replaced,
        })
    }

    /// The pattern's period under `rule`, or 1 if it has none.
    fn phases_under(&self, rule: Rule, analyzer: &Analyzer) -> CliResult<u64> {
        let mut alone = self.pattern.clone();
        alone.set_rule(rule)?;
        let analysis = analyzer.analyze(&alone)?;
        if analysis.kind() == Kind::Unknown {
            output::note(
                "warning: --find: the pattern showed no period, so only its first phase is looked for; see -g",
            );
        }
        Ok(analysis.period().unwrap_or(1))
    }
}

/// The most cells that `pattern` has in its first `phases` under `rule`, in any orientation.
fn max_population(pattern: &Board, rule: Rule, phases: u64, limits: Limits) -> CliResult<u128> {
    let mut most = pattern.population() as u128;
    for transform in Transform::ALL.into_iter().filter(|_| phases > 1) {
        let mut simulation = Simulation::from(pattern.transformed(transform)?);
        simulation.set_rule(rule)?;
        simulation.set_generation(0);
        simulation.set_limits(limits);
        for _ in 1..phases {
            simulation.step()?;
            most = most.max(simulation.population());
        }
    }
    Ok(most)
}

fn check_memory(bytes: u128, limits: Limits) -> CliResult {
    let cap = limits.memory();
    if bytes <= cap.as_u64().into() {
        return Ok(());
    }
    Err(Failure::Refused(format!(
        "--find takes the cells one by one, and these do not fit in {cap}; see --memory"
    )))
}

/// What was found in one file.
pub struct Copies {
    copies: Vec<CopyReport>,
    replaced: Option<usize>,
}

impl Copies {
    pub fn report(&self, file: Option<&Path>) -> CopiesReport<'_> {
        CopiesReport {
            file: file.map(|file| file.display().to_string()),
            copies: &self.copies,
            replaced: self.replaced,
        }
    }
}

/// The fields are the keys of `--json`.
#[derive(Serialize)]
pub struct CopiesReport<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    copies: &'a [CopyReport],
    #[serde(skip_serializing_if = "Option::is_none")]
    replaced: Option<usize>,
}

#[derive(Serialize)]
struct CopyReport {
    position: Cell,
    phase: u64,
    orientation: &'static str,
}

impl CopyReport {
    fn new(copy: &Occurrence) -> CopyReport {
        CopyReport {
            position: copy.bounds().min(),
            phase: copy.phase(),
            orientation: copy.transform().name(),
        }
    }
}

impl Display for CopiesReport<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            writeln!(f, "{:<14}{}", "file", printable(file))?;
        }
        write!(f, "{:<14}{}", "copies", grouped(self.copies.len() as u64))?;
        if let Some(replaced) = self.replaced {
            write!(f, "\n{:<14}{}", "replaced", grouped(replaced as u64))?;
        }
        if !self.copies.is_empty() {
            write!(f, "\n\n{:>9}  {:>9}  phase  orientation", "x", "y")?;
        }
        self.copies.iter().try_for_each(|copy| {
            let ((x, y), phase, orientation) = (copy.position, copy.phase, copy.orientation);
            write!(f, "\n{x:>9}  {y:>9}  {phase:>5}  {orientation}")
        })
    }
}
