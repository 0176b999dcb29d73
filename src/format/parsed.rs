//! What a parser has learnt of a file, whatever its format.

use super::headers::looks_like_pattern;
use super::input::Poll;
use super::metadata::Metadata;
use super::packed_runs::{PackedRuns, Piece};
use super::text::{Line, is_directive, outside_plane, split_tag};
use super::warning::{Warning, WarningKind};
use crate::base::budget::Halt;
use crate::base::geometry::Run;
use crate::cells::quadtree::Quadtree;
use crate::rule::States;
use crate::{Error, ErrorKind, Limits, Rect, Result, Rule};

/// What a reading may hold beyond the memory cap, so that no cap is too small for a usual file.
pub(super) const ALLOWANCE: usize = 4 << 20;

/// More comments than this, in bytes of memory, are dropped with a warning.
const MOST_COMMENT_BYTES: usize = 16 << 20;

const MOST_WARNINGS: usize = 10;

pub(super) struct Parsed<'a> {
    pub runs: PackedRuns,
    /// A macrocell file has this in place of runs.
    pub tree: Option<Quadtree>,
    /// The rectangle that the file states or fills, which its cells may overflow.
    pub rect: Option<Rect>,
    pub generation: u64,
    pub metadata: Metadata,
    pub warnings: Vec<Warning>,
    pub limits: Limits,
    /// Whether the caller wants to hear of the least doubt.
    pub is_strict: bool,
    pub file_rule: Rule,
    chosen_rule: Option<Rule>,
    states: States,
    poll: Poll<'a>,
    /// The bytes that are left for the runs or the tree.
    room: usize,
    comment_bytes: usize,
    /// Whether a comment has opened a LifeViewer script.
    has_script: bool,
    has_leftover: bool,
}

impl<'a> Parsed<'a> {
    pub fn new(limits: Limits, chosen_rule: Option<Rule>, poll: Poll<'a>) -> Parsed<'a> {
        Parsed {
            runs: PackedRuns::default(),
            tree: None,
            rect: None,
            generation: 0,
            metadata: Metadata::new(),
            warnings: Vec::new(),
            limits,
            is_strict: false,
            file_rule: Rule::LIFE,
            chosen_rule,
            states: States::Two,
            poll,
            room: limits.memory().as_usize() + ALLOWANCE,
            comment_bytes: 0,
            has_script: false,
            has_leftover: false,
        }
    }

    /// Fails if the reading should stop. Only a parser that may be long on one line need call it.
    pub fn poll(&self) -> Result<()> {
        (self.poll)(0)
    }

    /// Fails if holding `bytes` of cells would pass the memory cap.
    #[inline]
    pub fn check_memory(&self, bytes: usize) -> Result<()> {
        if bytes > self.room {
            return Err(Halt::OutOfMemory(self.limits.memory()).into());
        }
        Ok(())
    }

    /// Counts `bytes` that are held until the whole input is read.
    pub fn set_aside(&mut self, bytes: usize) {
        self.room = self.room.saturating_sub(bytes);
    }

    pub fn rule(&self) -> Rule {
        self.chosen_rule.unwrap_or(self.file_rule)
    }

    /// Takes `part` as the file's rule.
    pub fn set_rule(&mut self, line: Line<'_>, part: &str) -> Result<()> {
        let rule = Rule::parse_with_states(part);
        self.take_rule(rule.map_err(|error| line.locate(part, error)))
    }

    /// Takes the file's rule, which need not be a known one if the caller chose another.
    pub fn take_rule(&mut self, rule: Result<(Rule, States)>) -> Result<()> {
        match rule {
            Ok((rule, States::Two)) => (self.file_rule, self.states) = (rule, States::Two),
            // The name as written is not kept anyway, since the marks are dropped.
            Ok((rule, states)) => (self.file_rule, self.states) = (rule.simplified(), states),
            Err(_) if self.chosen_rule.is_some() => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Whether a cell in `state` is alive under the file's rule, or else why that has no answer.
    pub fn is_alive(&self, state: u64) -> Result<bool> {
        self.states.is_alive(state)
    }

    /// Adds `length` live cells, at least one, from `(x, y)` to the right.
    pub fn add_run(&mut self, x: i128, y: i128, length: u64) -> Result<()> {
        self.add(Piece::Run(run_on_plane(x, x + i128::from(length) - 1, y)?))
    }

    /// Adds the cell n to the right of `(x, y)` for each bit n that is set.
    pub fn add_bits(&mut self, x: i128, y: i128, bits: u64) -> Result<()> {
        if bits == 0 {
            return Ok(());
        }
        let dead = bits.trailing_zeros();
        let span = run_on_plane(x + i128::from(dead), x + i128::from(bits.ilog2()), y)?;
        self.add(Piece::Bits((span.first, span.y), bits >> dead))
    }

    #[inline]
    fn add(&mut self, piece: Piece) -> Result<()> {
        self.runs.push(piece);
        let limit = self.limits.live_cells();
        if self.runs.count() > limit.into() {
            return Err(too_many_cells(limit));
        }
        self.check_memory(self.runs.memory())
    }

    pub fn warn(&mut self, kind: WarningKind, line: u64, cause: impl Into<String>) {
        self.add_warning(Warning::new(kind, cause).at(line));
    }

    pub fn add_warning(&mut self, warning: Warning) {
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(warning);
        }
    }

    /// Warns, once, if `part`, which follows the pattern, may be more of one.
    pub fn pass_over(&mut self, line: Line<'_>, part: &str) {
        if !self.has_leftover
            && (looks_like_pattern(part) || part.starts_with('#') && is_directive(part))
        {
            let cause = "this looks like part of a pattern, but comes after the end of the first";
            self.warn(WarningKind::SkippedText, line.number, cause);
            self.has_leftover = true;
        }
    }

    /// Keeps a `#N`, `#O` or other comment line, and warns if it would be more in another format.
    pub fn add_hash_comment(&mut self, line: Line<'_>) {
        if is_directive(line.text) {
            let cause =
                "a position, rule or generation in this form is only a comment in this format";
            self.warn(WarningKind::SkippedText, line.number, cause);
        }
        match split_tag(line.text) {
            (Some('N'), name) if self.metadata.name.is_none() => {
                self.metadata.name = self.label(line, name)
            }
            (Some('O'), author) if self.metadata.author.is_none() => {
                self.metadata.author = self.label(line, author)
            }
            (Some('C' | 'c' | 'D' | 'N' | 'O'), comment) => self.add_comment(line, comment),
            _ => self.add_comment(line, &line.text[1..]),
        }
    }

    /// Keeps a comment of a format that has `Name:` and `Author:` among its comments.
    pub fn add_labelled_comment(&mut self, line: Line<'_>, part: &str) {
        match part.split_once(':') {
            Some(("Name", name)) if self.metadata.name.is_none() => {
                self.metadata.name = self.label(line, name)
            }
            Some(("Author", author)) if self.metadata.author.is_none() => {
                self.metadata.author = self.label(line, author)
            }
            _ => self.add_comment(line, part),
        }
    }

    fn add_comment(&mut self, line: Line<'_>, part: &str) {
        self.has_script |= part.contains("[[");
        if self.has_script && part.split_whitespace().any(|word| word == "PASTE") {
            let cause = "this LifeViewer script pastes more cells, but scripts are not run";
            self.warn(WarningKind::SkippedText, line.number, cause);
            self.has_script = false;
        }
        let comment = self.keep(line, part.strip_prefix(char::is_whitespace).unwrap_or(part));
        self.metadata.comments.extend(comment);
    }

    fn label(&mut self, line: Line<'_>, text: &str) -> Option<String> {
        let label = Some(text.trim()).filter(|label| !label.is_empty())?;
        self.keep(line, label)
    }

    /// A copy of `text`, unless the comments have outgrown their share of the memory cap.
    fn keep(&mut self, line: Line<'_>, text: &str) -> Option<String> {
        let most = MOST_COMMENT_BYTES.min(self.limits.memory().as_usize() / 16 + ALLOWANCE / 2);
        if self.comment_bytes > most {
            return None;
        }
        let bytes = size_of::<String>() + text.len();
        self.comment_bytes += bytes;
        if self.comment_bytes > most {
            let cause = "there are too many comments to keep, so they stop here";
            self.warn(WarningKind::SkippedText, line.number, cause);
            return None;
        }
        self.set_aside(bytes);
        Some(text.to_owned())
    }
}

fn run_on_plane(first: i128, last: i128, y: i128) -> Result<Run> {
    match (first.try_into(), last.try_into(), y.try_into()) {
        (Ok(first), Ok(last), Ok(y)) => Ok(Run { y, first, last }),
        _ => Err(outside_plane()),
    }
}

#[cold]
fn too_many_cells(limit: u64) -> Error {
    let cause = format!("the input lists more live cells than the limit of {limit}");
    Error::new(ErrorKind::LimitExceeded, cause)
}

pub(super) fn no_pattern() -> Error {
    Error::new(
        ErrorKind::Parse,
        "there is no pattern: the input is empty, or only comments and prose",
    )
}
