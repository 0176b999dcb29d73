//! What the parsers gather from a file, whatever its format.

use super::cell_log::{CellLog, Piece};
use super::text::{Line, outside_plane};
use super::{Metadata, Warning, WarningKind};
use crate::geometry::Run;
use crate::quadtree::Quadtree;
use crate::rule::States;
use crate::{Error, ErrorKind, Limits, Result, Rule};

/// More comments than this, in bytes of memory, are dropped with a warning.
const MOST_COMMENT_BYTES: usize = 16 << 20;

const MOST_WARNINGS: usize = 10;

pub(super) struct Contents {
    pub cells: CellLog,
    /// A macrocell file has this in place of logged cells.
    pub tree: Option<Quadtree>,
    pub generation: u64,
    pub metadata: Metadata,
    pub warnings: Vec<Warning>,
    pub limits: Limits,
    file_rule: Rule,
    chosen_rule: Option<Rule>,
    states: States,
    comment_bytes: usize,
}

impl Contents {
    pub fn new(limits: Limits, chosen_rule: Option<Rule>) -> Contents {
        Contents {
            cells: CellLog::new(limits),
            tree: None,
            generation: 0,
            metadata: Metadata::new(),
            warnings: Vec::new(),
            limits,
            file_rule: Rule::LIFE,
            chosen_rule,
            states: States::Two,
            comment_bytes: 0,
        }
    }

    pub fn rule(&self) -> Rule {
        self.chosen_rule.unwrap_or(self.file_rule)
    }

    /// Takes `part` as the file's rule, which need not be a known one if the caller chose another.
    pub fn set_rule(&mut self, line: Line<'_>, part: &str) -> Result<()> {
        match Rule::parse_with_states(part) {
            Ok(parsed) => (self.file_rule, self.states) = parsed,
            Err(_) if self.chosen_rule.is_some() => {}
            Err(error) => return Err(line.locate(part, error)),
        }
        Ok(())
    }

    /// Whether a cell in `state` is alive under the file's rule, or else why that has no answer.
    pub fn is_alive(&self, state: u64) -> Result<bool> {
        let (last, family) = match self.states {
            States::Two => (1, "a two-state rule"),
            States::History => (6, "a History rule"),
            States::Super => (25, "a Super rule"),
        };
        if state > last {
            let cause = format!("there is no state {state} under {family}");
            Err(Error::new(ErrorKind::Parse, cause))
        } else if state == 6 {
            let cause =
                "state 6 (F) kills its neighbours, so the pattern does not run as a two-state one";
            Err(Error::new(ErrorKind::Unsupported, cause))
        } else {
            Ok(state % 2 == 1)
        }
    }

    /// Adds `length` live cells, at least one, from `(x, y)` to the right.
    pub fn add_run(&mut self, x: i128, y: i128, length: u64) -> Result<()> {
        self.cells
            .push(Piece::Run(run_on_plane(x, x + i128::from(length) - 1, y)?))
    }

    /// Adds the cell n to the right of `(x, y)` for each bit n that is set.
    pub fn add_bits(&mut self, x: i128, y: i128, bits: u64) -> Result<()> {
        if bits == 0 {
            return Ok(());
        }
        let dead = bits.trailing_zeros();
        let span = run_on_plane(x + i128::from(dead), x + i128::from(bits.ilog2()), y)?;
        self.cells
            .push(Piece::Bits((span.first, span.y), bits >> dead))
    }

    /// Puts a pattern that has no position on a bounded rule's grid, as Golly does.
    ///
    /// It is centred by the size that its file states. If that is too large or is 0, it starts at
    /// the grid's top-left corner.
    pub fn centre_on_grid(&mut self, (width, height): (u128, u128)) {
        let Some(grid) = self.rule().grid() else {
            return;
        };
        let fits = (1..=grid.width()).contains(&width) && (1..=grid.height()).contains(&height);
        let (grid_width, grid_height) = self.rule().topology().sides();
        let (width, height) = if fits {
            (width, height)
        } else {
            (grid_width.into(), grid_height.into())
        };
        let start = |side: u128| 0_i64.saturating_sub_unsigned((side / 2) as u64);
        self.cells.place_at((start(width), start(height)));
    }

    /// Keeps a `#N`, `#O` or other comment line, and warns if it would be more in another format.
    pub fn add_hash_comment(&mut self, line: Line<'_>) {
        if is_directive(line.text) && self.warnings.len() < MOST_WARNINGS {
            let cause =
                "a position, rule or generation in this form is only a comment in this format";
            self.warnings
                .push(Warning::new(WarningKind::SkippedText, cause).at(line.number));
        }
        match split_tag(line.text) {
            (Some('N'), name) if self.metadata.name.is_none() => self.metadata.name = label(name),
            (Some('O'), author) if self.metadata.author.is_none() => {
                self.metadata.author = label(author)
            }
            (Some('C' | 'c' | 'D' | 'N' | 'O'), comment) => self.add_comment(line, comment),
            _ => self.add_comment(line, &line.text[1..]),
        }
    }

    /// Keeps a comment of a format that has `Name:` and `Author:` among its comments.
    pub fn add_labelled_comment(&mut self, line: Line<'_>, part: &str) {
        match part.split_once(':') {
            Some(("Name", name)) if self.metadata.name.is_none() => {
                self.metadata.name = label(name)
            }
            Some(("Author", author)) if self.metadata.author.is_none() => {
                self.metadata.author = label(author)
            }
            _ => self.add_comment(line, part),
        }
    }

    fn add_comment(&mut self, line: Line<'_>, part: &str) {
        if self.comment_bytes > MOST_COMMENT_BYTES {
            return;
        }
        self.comment_bytes += size_of::<String>() + part.len();
        if self.comment_bytes > MOST_COMMENT_BYTES {
            let cause = "there are too many comments to keep, so they stop here";
            self.warnings
                .push(Warning::new(WarningKind::SkippedText, cause).at(line.number));
        } else {
            let comment = part.strip_prefix(char::is_whitespace).unwrap_or(part);
            self.metadata.comments.push(comment.to_owned());
        }
    }
}

fn run_on_plane(first: i128, last: i128, y: i128) -> Result<Run> {
    match (first.try_into(), last.try_into(), y.try_into()) {
        (Ok(first), Ok(last), Ok(y)) => Ok(Run { y, first, last }),
        _ => Err(outside_plane()),
    }
}

/// Whether, in some format, this `#` line gives a position, a rule or a generation.
pub(super) fn is_directive(text: &str) -> bool {
    text.starts_with("#CXRLE") || matches!(split_tag(text).0, Some('P' | 'R' | 'r' | 'G'))
}

/// Splits a line that starts with `#` into its one-letter tag, if it has one, and the rest.
pub(super) fn split_tag(text: &str) -> (Option<char>, &str) {
    let mut characters = text[1..].chars();
    let (tag, rest) = (characters.next(), characters.as_str());
    let is_rule = || {
        matches!(tag, Some('r' | 'R'))
            && !rest.contains(char::is_whitespace)
            && (rest.contains('/') || Rule::parse_with_states(rest).is_ok())
    };
    if tag.is_some_and(|tag| tag.is_ascii_alphabetic())
        && (!rest.starts_with(char::is_alphabetic) || is_rule())
    {
        (tag, rest)
    } else {
        (None, &text[1..])
    }
}

fn label(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|label| !label.is_empty())
}
