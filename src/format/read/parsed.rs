//! The result of parsing a file in any format: its cells, rule, comments and warnings.
//!
//! Parsers add to it as they go, and it enforces the limits on live cells and memory.

use super::layers::PackedLayers;
use super::packed_runs::{PackedRuns, RowSegment};
use crate::base::budget::Halt;
use crate::base::geometry::Run;
use crate::cells::quadtree::Quadtree;
use crate::format::detect::headers::looks_like_pattern;
pub use crate::format::detect::headers::no_pattern;
use crate::format::detect::mentions::{NO_RULE_NOTE, mentioned_rule, stated_rule};
use crate::format::io::input::Poll;
use crate::format::io::text::{Line, is_directive, outside_plane, split_tag};
use crate::format::kind::Format;
use crate::format::metadata::Metadata;
use crate::format::warning::{Warning, WarningKind};
use crate::rule::States;
use crate::{Error, ErrorKind, HistoryState, Limits, Rect, Result, Rule};

/// The bytes that reading or writing may use beyond the memory cap, so that an ordinary file works
/// under any cap.
pub const MEMORY_ALLOWANCE: usize = 4 << 20;

/// Comments beyond this many bytes of memory are dropped with a warning.
const MAX_COMMENT_BYTES: usize = 16 << 20;

const MAX_WARNINGS: usize = 10;

/// How many cells or items of one long line a parser handles between polls: a few milliseconds' worth.
pub const ITEMS_BETWEEN_POLLS: u64 = 1 << 16;

pub struct Parsed<'a> {
    pub runs: PackedRuns,
    /// The rest of a history, if the caller reads one.
    pub layers: Option<PackedLayers>,
    /// The cells of a macrocell file, which leaves `runs` empty.
    pub tree: Option<Quadtree>,
    /// The rectangle that a header states or a raster covers. Live cells may lie outside a stated one.
    pub rect: Option<Rect>,
    pub generation: u64,
    pub metadata: Metadata,
    pub warnings: Vec<Warning>,
    pub limits: Limits,
    /// Whether the caller asked for strict reading, in which RLE must end with `!`.
    pub is_strict: bool,
    /// Whether the caller asked for walls, which makes a stated size matter.
    pub has_walls: bool,
    pub file_rule: Rule,
    /// The caller's rule, which overrides the file's.
    chosen_rule: Option<Rule>,
    /// Whether the file has given its rule in a form that is used, or has said that it has none.
    has_rule: bool,
    /// The line and the text of the first rule that prose outside the comments mentions.
    rule_in_prose: Option<(u64, String)>,
    states: States,
    /// Whether a cell had a state above 1, which only its being alive or dead is kept of.
    has_marks: bool,
    poll: Poll<'a>,
    /// The bytes that are left for the runs or the tree.
    bytes_left: usize,
    comment_bytes: usize,
    /// Whether a comment has opened a LifeViewer script.
    has_script: bool,
    /// Whether text after the end of the pattern has been warned of.
    has_leftover: bool,
}

impl<'a> Parsed<'a> {
    pub fn new(limits: Limits, chosen_rule: Option<Rule>, poll: Poll<'a>) -> Parsed<'a> {
        Parsed {
            runs: PackedRuns::default(),
            layers: None,
            tree: None,
            rect: None,
            generation: 0,
            metadata: Metadata::new(),
            warnings: Vec::new(),
            limits,
            is_strict: false,
            has_walls: false,
            file_rule: Rule::LIFE,
            chosen_rule,
            has_rule: false,
            rule_in_prose: None,
            states: States::Two,
            has_marks: false,
            poll,
            bytes_left: limits.memory().as_usize() + MEMORY_ALLOWANCE,
            comment_bytes: 0,
            has_script: false,
            has_leftover: false,
        }
    }

    /// An empty result for trying a layout on a sample. It has no limit on live cells, since that must
    /// not decide the layout.
    pub fn for_trial(&self) -> Parsed<'static> {
        let limits = self.limits.with_live_cells(u64::MAX);
        let mut trial = Parsed::new(limits, self.chosen_rule, &|_| Ok(()));
        trial.has_walls = self.has_walls;
        trial
    }

    /// Fails if the reading is cancelled. The input polls between chunks, so a parser need only call
    /// this while it works through one long line.
    pub fn poll(&self) -> Result<()> {
        (self.poll)(0)
    }

    /// Fails if holding `bytes` of cells would exceed the memory cap.
    #[inline]
    pub fn check_memory(&self, bytes: usize) -> Result<()> {
        if bytes > self.bytes_left {
            return Err(Halt::OutOfMemory(self.limits.memory()).into());
        } else if !crate::base::address_space::can_double(bytes) {
            return Err(Halt::ALLOCATION_FAILED.into());
        }
        Ok(())
    }

    /// Deducts `bytes` from the memory left for cells, for the rest of the reading.
    pub fn reserve_memory(&mut self, bytes: usize) {
        self.bytes_left = self.bytes_left.saturating_sub(bytes);
    }

    pub fn rule(&self) -> Rule {
        self.chosen_rule.unwrap_or(self.file_rule)
    }

    /// Parses `part` as the file's rule.
    pub fn set_rule(&mut self, line: Line<'_>, part: &str) -> Result<()> {
        let rule = Rule::parse_with_states(part);
        self.accept_rule(rule.map_err(|error| line.locate(part, error)))
    }

    /// Stores the result of parsing the file's rule. An error is ignored if the caller chose a rule.
    pub fn accept_rule(&mut self, rule: Result<(Rule, States)>) -> Result<()> {
        self.has_rule = true;
        match rule {
            Ok((rule, States::Two)) => (self.file_rule, self.states) = (rule, States::Two),
            // The extra states of a rule such as LifeHistory are dropped, so its name is not kept.
            Ok((rule, states)) => (self.file_rule, self.states) = (rule.simplified(), states),
            Err(_) if self.chosen_rule.is_some() => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Uses `part`, the value of a key or a label, as the rule. Words that name no rule get a warning,
    /// and so does a second rule.
    pub fn set_labelled_rule(&mut self, line: Line<'_>, part: &str) -> Result<()> {
        let rule = Rule::parse_with_states(part);
        let is_notation = part.contains('/') && !part.contains(' ');
        if !self.has_rule && (rule.is_ok() || is_notation) {
            return self.accept_rule(rule.map_err(|error| line.locate(part, error)));
        } else if self.chosen_rule.is_none() && !rule.is_ok_and(|(rule, _)| rule == self.file_rule)
        {
            let cause = format!(
                "the rule {part:.80} is ignored, and the pattern runs as {}; name the rule to change that",
                self.file_rule
            );
            self.warn(WarningKind::SkippedText, line.number, cause);
        }
        Ok(())
    }

    /// Remembers a rule that the skipped `line` mentions.
    pub fn look_for_rule(&mut self, line: Line<'_>) {
        if !self.has_rule && self.rule_in_prose.is_none() {
            self.rule_in_prose = mentioned_rule(line.text).map(|rule| (line.number, rule.into()));
        }
    }

    /// Reads what parsers do not see of the text `above` the pattern: `!` and `//` comments, and prose.
    pub fn read_lines_above(&mut self, above: &str, first_line: u64) {
        for (number, whole) in (first_line..).zip(above.lines()) {
            let (line, _) = Line::new(whole, number, true);
            match line.text.strip_prefix('!').or(line.text.strip_prefix("//")) {
                Some(comment) => self.add_labelled_comment(line, comment),
                None if line.text.starts_with('#') => {}
                None => self.look_for_rule(line),
            }
        }
    }

    /// Adds the warnings that depend on the whole input: for a rule that is mentioned but not used,
    /// and for dropped marks.
    pub fn warn_of_losses(&mut self, format: Format) {
        if !self.has_rule && self.chosen_rule.is_none() {
            let (line, in_prose) = self.rule_in_prose.take().unzip();
            // Plaintext never has a rule, and its comments often tell of other rules that suit the pattern.
            let is_plaintext = matches!(format, Format::Plaintext | Format::DbLife);
            let rule_in = if is_plaintext {
                stated_rule
            } else {
                mentioned_rule
            };
            let mut comments = self.metadata.name.iter().chain(&self.metadata.comments);
            if let Some(rule) =
                in_prose.or_else(|| comments.find_map(|text| rule_in(text)).map(String::from))
            {
                let cause = format!(
                    "a comment mentions the rule {rule}, but the pattern runs as B3/S23; name the rule to change that"
                );
                let warning = Warning::new(WarningKind::SkippedText, cause);
                self.warnings
                    .push(line.into_iter().fold(warning, Warning::at));
            }
        }
        if self.has_marks {
            let mut cause = String::from(
                "the marks and the history in this file's extra states are dropped; only its live cells are kept",
            );
            if format == Format::Rle && self.states == States::History {
                cause += "; read it as a history to keep them";
            }
            self.warnings
                .push(Warning::new(WarningKind::MarksLost, cause));
        }
    }

    /// Whether a cell in `state` is alive under the file's rule. Fails if the state is unsupported.
    pub fn is_alive(&mut self, state: u64) -> Result<bool> {
        self.has_marks |= state > 1;
        self.states.is_alive(state)
    }

    /// Adds `length` live cells, at least one, from `(x, y)` to the right.
    pub fn add_run(&mut self, x: i128, y: i128, length: u64) -> Result<()> {
        self.add(RowSegment::Run(run_on_plane(
            x,
            x + i128::from(length) - 1,
            y,
        )?))
    }

    /// As [`add_run`](Self::add_run), for cells in any `state` of the file's rule but 0.
    pub fn add_run_in_state(&mut self, x: i128, y: i128, length: u64, state: u64) -> Result<()> {
        let known = HistoryState::ALL.get(state as usize);
        let is_alive = match (&mut self.layers, self.states, known) {
            (Some(layers), States::History, Some(&state)) => {
                let run = run_on_plane(x, x + i128::from(length) - 1, y)?;
                let bytes = layers.add(run, state, self.limits)?;
                self.reserve_memory(bytes);
                self.check_memory(self.runs.memory())?;
                state.sets()[0]
            }
            _ => self.is_alive(state)?,
        };
        if is_alive {
            self.add_run(x, y, length)?;
        }
        Ok(())
    }

    /// Adds the cell `(x + n, y)` for each bit n that is set.
    pub fn add_bits(&mut self, x: i128, y: i128, bits: u64) -> Result<()> {
        if bits == 0 {
            return Ok(());
        }
        let dead = bits.trailing_zeros();
        let span = run_on_plane(x + i128::from(dead), x + i128::from(bits.ilog2()), y)?;
        self.add(RowSegment::Bits((span.first, span.y), bits >> dead))
    }

    #[inline]
    fn add(&mut self, segment: RowSegment) -> Result<()> {
        self.runs.push(segment);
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
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning);
        }
    }

    /// Warns, at most once, if `part` follows the end of the pattern but looks like more cells or
    /// a directive.
    pub fn warn_if_more_pattern(&mut self, line: Line<'_>, part: &str) {
        self.look_for_rule(line);
        if !self.has_leftover
            && (looks_like_pattern(part) || part.starts_with('#') && is_directive(part))
        {
            let cause = "this looks like part of a pattern, but comes after the end of the first";
            self.warn(WarningKind::SkippedText, line.number, cause);
            self.has_leftover = true;
        }
    }

    /// Keeps a `#N`, `#O` or other comment line. Warns if another format would read the line as a
    /// position, rule or generation.
    pub fn add_hash_comment(&mut self, line: Line<'_>) {
        if is_directive(line.text) {
            let cause = format!(
                "`{:.80}` is only a comment in this format, and sets no position, rule or generation",
                line.text
            );
            self.warn(WarningKind::SkippedText, line.number, cause);
        }
        match split_tag(line.text) {
            (Some('N'), name) if self.metadata.name.is_none() => self.set_name(line, name),
            (Some('O'), author) if self.metadata.author.is_none() => self.set_author(line, author),
            (Some('C' | 'c' | 'D' | 'N' | 'O'), comment) => self.add_comment(line, comment),
            _ => self.add_comment(line, &line.text[1..]),
        }
    }

    /// Keeps a comment of a format that has `Name:` and `Author:` among its comments.
    pub fn add_labelled_comment(&mut self, line: Line<'_>, part: &str) {
        match part.split_once(':') {
            _ if part == NO_RULE_NOTE => self.has_rule = true,
            Some(("Name", name)) if self.metadata.name.is_none() => self.set_name(line, name),
            Some(("Author", author)) if self.metadata.author.is_none() => {
                self.set_author(line, author)
            }
            _ => self.add_comment(line, part),
        }
    }

    /// Sets the name, unless there is one already.
    pub fn set_name(&mut self, line: Line<'_>, name: &str) {
        self.metadata.name = self
            .metadata
            .name
            .take()
            .or_else(|| self.store_label(line, name));
    }

    /// Sets the author, unless there is one already.
    pub fn set_author(&mut self, line: Line<'_>, author: &str) {
        self.metadata.author = self
            .metadata
            .author
            .take()
            .or_else(|| self.store_label(line, author));
    }

    pub fn add_comment(&mut self, line: Line<'_>, part: &str) {
        self.has_script |= part.contains("[[");
        if self.has_script && part.split_whitespace().any(|word| word == "PASTE") {
            let cause = "this LifeViewer script pastes more cells, but scripts are not run";
            self.warn(WarningKind::SkippedText, line.number, cause);
            self.has_script = false;
        }
        let comment = self.store_text(line, part.strip_prefix(char::is_whitespace).unwrap_or(part));
        self.metadata.comments.extend(comment);
    }

    fn store_label(&mut self, line: Line<'_>, text: &str) -> Option<String> {
        let label = Some(text.trim()).filter(|label| !label.is_empty())?;
        self.store_text(line, label)
    }

    /// Copies `text` and counts its memory, unless the comments have outgrown their share of the cap.
    fn store_text(&mut self, line: Line<'_>, text: &str) -> Option<String> {
        let max_bytes =
            MAX_COMMENT_BYTES.min(self.limits.memory().as_usize() / 16 + MEMORY_ALLOWANCE / 2);
        if self.comment_bytes > max_bytes {
            return None;
        }
        let bytes = size_of::<String>() + text.len();
        self.comment_bytes += bytes;
        if self.comment_bytes > max_bytes {
            let cause = "there are too many comments to keep, so they stop here";
            self.warn(WarningKind::SkippedText, line.number, cause);
            return None;
        }
        self.reserve_memory(bytes);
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
