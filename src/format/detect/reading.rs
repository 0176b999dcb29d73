//! One attempt to read an input with no header. It gives a layout's parser the rows of cells, and
//! accounts for the comments among them and a note below them.

use super::above::Start;
use super::alphabet::{Alphabet, LiveSymbol, is_symbols};
use super::headings::Headings;
use super::names::Name;
use super::prose::is_note;
use super::settings::settings;
use super::stated::Extent;
use crate::format::io::text::{Line, Text, is_comment, is_error_code, is_pair, is_separator};
use crate::format::life105;
use crate::format::read::parsed::Parsed;
use crate::format::warning::WarningKind::{Ambiguous, SkippedText};
use crate::{Cell, Error, Result};

/// Where a reading starts, and what the parser has found besides the cells.
pub struct Reading<'a> {
    pub start: Start,
    pub live: LiveSymbol<'a>,
    /// The rectangle of the rows, or `None` for a list of cells.
    pub raster: Option<Extent>,
    /// A warning that applies unless the caller named the format or the live symbol.
    pub doubt: Option<String>,
}

/// Whether a `#` line with no words is a row or a comment.
#[derive(Clone, Copy, PartialEq)]
pub enum HashLines {
    MayBeRows,
    AreComments,
}

impl<'a> Reading<'a> {
    pub fn new(start: &Start, live: LiveSymbol<'a>) -> Reading<'a> {
        Reading {
            start: start.clone(),
            live,
            raster: None,
            doubt: None,
        }
    }

    /// The alphabet of a raster that starts with `symbols`. `live` is a symbol that is known to be alive.
    pub fn alphabet(
        &mut self,
        symbols: &[char],
        live: Option<char>,
        parsed: &mut Parsed,
    ) -> Alphabet {
        let (alphabet, doubt) = Alphabet::of(symbols, self.live.symbol.or(live));
        match doubt {
            // Naming the format does not say which colour is alive.
            Some(doubt) if doubt.contains(['⬛', '⚫']) => {
                parsed.warn(Ambiguous, self.start.line, doubt)
            }
            doubt => self.doubt = doubt,
        }
        alphabet
    }

    /// Takes the headings, if they say which columns are x and y. They then count as explained.
    pub fn take_axes(&mut self) -> Option<Headings> {
        self.start.headings.take_if(|h| h.name_axes())
    }

    /// Takes any such headings, and returns the function that puts a pair's x first.
    pub fn take_order(&mut self) -> fn(Cell) -> Cell {
        let is_y_and_x = |headings: Headings| headings.names == [Name::Y, Name::X];
        if !self.take_axes().map_or(self.start.has_y_first, is_y_and_x) {
            return |pair| pair;
        }
        self.start.stated.swap_pair();
        |(y, x)| (x, y)
    }

    /// Gives `visit` each line of the cells, empty ones included. Comments are kept as metadata, and a
    /// note ends the cells.
    pub fn for_each_row(
        &mut self,
        text: &mut Text,
        hash_lines: HashLines,
        parsed: &mut Parsed,
        visit: &mut dyn FnMut(Line, &mut Parsed) -> Result<()>,
    ) -> Result<()> {
        let (mut has_begun, mut follows_gap, mut has_note) = (false, false, false);
        // The error to give if more cells follow the note, which is then a damaged row.
        let mut damaged: Option<Error> = None;
        let (start, is_list) = (&mut self.start, hash_lines == HashLines::AreComments);
        while let Some(line) = text.next_line()? {
            let (text, is_above) = (line.text, line.number < start.line);
            if let Some(comment) = text.strip_prefix('!').or(text.strip_prefix("//")) {
                if has_begun && comment.starts_with("Name:") && parsed.metadata.name.is_some() {
                    let cause =
                        "another pattern may start here, but its rows were added to the first";
                    parsed.warn(Ambiguous, line.number, cause);
                }
                parsed.add_labelled_comment(line, comment);
            } else if is_list && text.starts_with('#') && !is_error_code(text) {
                start.unexplained += u64::from(!is_above && !is_comment(text));
                life105::read_hash_line(line, parsed)?;
            } else if is_above || is_comment(text) {
                parsed.add_hash_comment(line);
                parsed.look_for_rule(line);
            } else if has_note {
                start.unexplained += u64::from(!text.is_empty());
                parsed.look_for_rule(line);
                let is_row = || is_pair(text) || !text.is_empty() && is_symbols(text);
                damaged.take_if(|_| is_row()).map_or(Ok(()), Err)?;
            } else if !has_begun || !is_note(text, self.live.symbol) {
                visit(line, parsed)?;
                follows_gap = text.chars().all(is_separator);
                has_begun |= !follows_gap;
            } else if let Some(values) = settings(text) {
                start.stated.set_all(&values, line, parsed)?;
            } else {
                let cause = "this was taken for a note, and the pattern ends above it";
                parsed.warn(SkippedText, line.number, cause);
                parsed.look_for_rule(line);
                // A title above, as in a series of generations, makes a second one likely.
                let is_set_apart = follows_gap || start.title.is_some();
                damaged = (!is_set_apart).then(|| line.unexpected(text, "a row of cells"));
                (has_note, start.unexplained) = (true, start.unexplained + 1);
            }
        }
        Ok(())
    }

    /// Warns of what was skipped or guessed, and gives the pattern its rectangle. `is_settled` tells
    /// whether the caller has named the format or the live symbol.
    pub fn finish(mut self, is_settled: bool, parsed: &mut Parsed) {
        let line = self.start.line;
        if self.live.symbol.is_some() && parsed.runs.count() == 0 {
            let cause = "the live symbol does not occur, so every cell is dead";
            parsed.warn(Ambiguous, line, cause);
        }
        let headings = self.start.headings.as_ref().and_then(|h| h.line);
        for (line, what) in [
            (self.start.title, "a title"),
            (headings, "the columns' headings"),
        ] {
            if let Some(line) = line {
                let cause = format!("this was taken for {what}, and is not part of the pattern");
                parsed.warn(SkippedText, line, cause);
            }
        }
        let comment = self.start.may_be_comment.then(|| {
            format!("this was read as live cells, but may be a comment; for that, set the lines to skip to {line}")
        });
        if let Some(doubt) = self.doubt.take().or(comment).filter(|_| !is_settled) {
            parsed.warn(Ambiguous, line, doubt);
        }
        self.start.stated.apply(self.raster, parsed);
    }
}
