//! Chooses how to read an input that has no header.
//!
//! Each layout is tried on a sample of the input, from each line where the cells may start. The best
//! reading leaves the fewest lines unexplained, then has the best confirmed size, and then comes
//! first in the table. It is run on the whole input. If no reading fits, the one that got furthest is
//! run, and gives the error.

use super::alphabet::{NAMED_FIELD, is_gap, is_variation_selector, symbol_of};
use super::headers::{binary_data, no_cells};
use super::layouts::{Kind, LAYOUTS, Layout, Sample};
use super::sizes::Evidence;
use super::surroundings::{Reading, Start, find_starts};
use crate::format::io::text::{Text, is_comment, is_pair};
use crate::format::kind::Format;
use crate::format::read::packed_runs::PackedRuns;
use crate::format::read::parsed::Parsed;
use crate::format::rle;
use crate::format::warning::WarningKind::{Ambiguous, SkippedText};
use crate::{Error, ErrorKind, Result};

/// How many bytes of cells the layouts are tried on. Home-made files are nearly all smaller.
const SAMPLE_BYTES: usize = 1 << 16;

/// What the caller has said about the input.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub format: Option<Format>,
    /// The character of a live cell, its two characters, or its whole field.
    pub live_symbol: Option<String>,
    pub skipped_lines: u64,
}

/// The live symbol that the caller named.
#[derive(Clone, Copy)]
pub struct Live<'a> {
    symbol: char,
    /// The field that `symbol` stands for, if it is [`NAMED_FIELD`].
    field: Option<&'a str>,
    /// The kind of layout that has such a symbol.
    kind: Kind,
}

impl Hints {
    /// Checks the live symbol. `head` shows whether one such as `11` is a field or a wide cell.
    pub fn live(&self, head: &str) -> Result<Option<Live<'_>>> {
        let Some(text) = self.live_symbol.as_deref() else {
            return Ok(None);
        };
        let characters = Vec::from_iter(text.chars().filter(|&c| !is_variation_selector(c)));
        // These end rows, start comments, separate cells or mark pasted text.
        let is_reserved = |c| is_gap(c) || "$!/>`│║".contains(c);
        let is_field_beside_others = |first: char| {
            head.lines().any(|line| {
                let mut fields = line.split(is_gap).filter(|field| !field.is_empty());
                !is_comment(line.trim_start())
                    && fields.clone().any(|field| field == text)
                    && fields.any(|field| !field.contains(first))
            })
        };
        let (symbol, kind) = match characters[..] {
            ['[', ']'] => ('[', Kind::WideSymbols),
            [first, ' '] if !is_reserved(first) => (first, Kind::WideSymbols),
            _ if characters.is_empty() || text.contains(is_reserved) => {
                let cause = format!(
                    "{text:?} cannot be the live symbol: it must be visible, and have no separator, quote, bracket or any of $ ! / > `"
                );
                return Err(Error::new(ErrorKind::InvalidArgument, cause));
            }
            [first, second] if first == second && !is_field_beside_others(first) => {
                (first, Kind::WideSymbols)
            }
            _ => (symbol_of(text).unwrap_or(NAMED_FIELD), Kind::Symbols),
        };
        let field = (symbol == NAMED_FIELD).then_some(text);
        Ok(Some(Live {
            symbol,
            field,
            kind,
        }))
    }
}

/// A layout, and the line where it starts to read.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    /// The layout's index in the table.
    precedence: usize,
    start: &'a Start,
}

impl Candidate<'_> {
    fn layout(self) -> &'static Layout {
        &LAYOUTS[self.precedence]
    }

    /// Whether the caller's hints and the lines above the start allow this layout.
    fn is_allowed(self, format: Option<Format>, live_kind: Option<Kind>) -> bool {
        let (Layout { kind, formats, .. }, start) = (self.layout(), self.start);
        let has_numbered_columns =
            (start.headings.as_ref()).is_some_and(|headings| headings.are_numbers);
        format.is_none_or(|format| formats.contains(&format))
            && live_kind.map_or(format.is_none() || *kind != Kind::WideSymbols, |live| {
                live == *kind
            })
            && (!start.hides_row || matches!(kind, Kind::Marked | Kind::List))
            && (start.rows_of_numbers < 2 || formats[0] == Format::Plaintext)
            && (!has_numbered_columns || formats[0] == Format::Csv)
    }

    fn read(self, text: &mut Text, live: Option<Live>, parsed: &mut Parsed) -> Result<Reading> {
        let mut reading = Reading {
            start: self.start.clone(),
            live: live.map(|live| live.symbol),
            live_field: live.and_then(|live| live.field).map(String::from),
            raster: None,
            doubt: None,
        };
        (self.layout().read)(text, &mut reading, parsed).map(|()| reading)
    }
}

/// Reads an input that has no header, and returns its format. `is_whole` tells whether all of it is
/// in the head of `text`.
pub fn read(text: &mut Text, is_whole: bool, hints: &Hints, parsed: &mut Parsed) -> Result<Format> {
    let (first_line, head) = (text.first_line(), text.head(0)?);
    let live = hints.live(head)?;
    let (symbol, live_kind) = live.map(|live| (live.symbol, live.kind)).unzip();
    let starts = find_starts(head, first_line, symbol, parsed)?;
    let Some(last) = starts.last() else {
        // A header may yet follow more comments than the head can hold.
        return match is_whole {
            true => Err(no_cells(head, first_line)),
            false => rle::read(text, parsed).map(|()| Format::Rle),
        };
    };
    if head[last.offset..]
        .lines()
        .next()
        .is_some_and(|line| line.contains('\0'))
    {
        return Err(binary_data());
    }
    let sample = |start: &Start| {
        Text::sample(
            head,
            start.offset..last.offset + SAMPLE_BYTES,
            start.line,
            is_whole,
        )
    };

    // If no layout applies, those of the named format, or else the picture, say what is wrong.
    let (mut candidates, mut fallbacks) = (Vec::new(), Vec::new());
    'starts: for start in &starts {
        let text = sample(start);
        let sample = Sample::new(start, &head[..start.offset], &text, hints.format);
        for (precedence, layout) in LAYOUTS.iter().enumerate() {
            let candidate = Candidate { precedence, start };
            if !candidate.is_allowed(hints.format, live_kind) {
                continue;
            } else if !(layout.applies)(&sample) {
                fallbacks.extend(
                    (layout.formats[0] == hints.format.unwrap_or(Format::Plaintext))
                        .then_some(candidate),
                );
            } else if layout.kind == Kind::Marked {
                candidates = vec![candidate];
                break 'starts;
            } else {
                candidates.push(candidate);
            }
        }
    }
    if candidates.is_empty() {
        fallbacks
            .retain(|fallback| live_kind.is_some() || fallback.layout().kind != Kind::WideSymbols);
        candidates = fallbacks;
    }
    let chosen = match candidates[..] {
        [] => {
            let cause = "this input has no layout that suits the given format and live symbol";
            return Err(Error::new(ErrorKind::Parse, cause).at(last.line, 1));
        }
        [only] => only,
        _ => choose(&candidates, &sample, live, hints.format, parsed)?,
    };
    parsed.read_lines_above(&head[..chosen.start.offset], first_line);
    text.start_at(chosen.start.line);
    let reading = chosen.read(text, live, parsed)?;
    finish(reading, hints.format.is_some() || live.is_some(), parsed);
    Ok(hints.format.unwrap_or(chosen.layout().formats[0]))
}

/// Tries the candidates, and returns the best. Warns if another explains as many lines, and gives
/// other cells.
fn choose<'a>(
    candidates: &[Candidate<'a>],
    sample: &dyn Fn(&Start) -> Text<'static>,
    live: Option<Live>,
    format: Option<Format>,
    parsed: &mut Parsed,
) -> Result<Candidate<'a>> {
    let mut fits = Vec::new();
    let mut furthest = ((None, None), usize::MAX, candidates[0]);
    for &candidate in candidates {
        parsed.poll()?;
        let (mut text, mut trial) = (sample(candidate.start), parsed.for_trial());
        let starts_with_pair = text.preview().next().is_some_and(|row| is_pair(row.text));
        match candidate.read(&mut text, live, &mut trial) {
            Ok(Reading { start, raster, .. }) => {
                let (evidence, _) = start.stated.confirm(raster, &trial.runs, !text.is_cut());
                let is_unconfirmed = evidence == Evidence::Unconfirmed;
                let is_foreign =
                    format.is_some_and(|format| format != candidate.layout().formats[0]);
                // Under a named format, a line that can be cells is cells.
                let evidence = if format.is_some() {
                    Evidence::NothingStated
                } else if starts_with_pair && raster.is_some_and(|extent| extent.size.0 == 2) {
                    // Two columns of integers are coordinates, even below a size that fits an array.
                    evidence.max(Evidence::NothingStated)
                } else {
                    evidence
                };
                let rank = (
                    start.unexplained + u64::from(is_unconfirmed),
                    is_foreign,
                    evidence,
                    candidate.precedence,
                );
                if !(is_unconfirmed && start.stated.may_be_row) {
                    fits.push((rank, candidate, trial.runs));
                }
            }
            // A skipped line that may be a row must not make a later error look like the first.
            Err(_) if candidate.start.stated.may_be_row => {}
            Err(error) => {
                let place = (error.line(), error.column());
                if place > furthest.0 || place == furthest.0 && candidate.precedence < furthest.1 {
                    furthest = (place, candidate.precedence, candidate);
                }
            }
        }
    }
    let Some((rank, best, cells)) = fits.iter().min_by_key(|fit| fit.0) else {
        return Ok(furthest.2);
    };
    let mut rivals = fits
        .iter()
        .filter(|fit| format.is_none() && fit.0.0 == rank.0 && !std::ptr::eq(&fit.2, cells));
    if let Some(&(_, rival, _)) = rivals.find(|fit| shape_digest(&fit.2) != shape_digest(cells)) {
        parsed.warn(
            Ambiguous,
            best.start.line.min(rival.start.line),
            two_readings(*best, rival),
        );
    }
    Ok(*best)
}

/// A digest of the cells that does not depend on their position or their order.
fn shape_digest(cells: &PackedRuns) -> (u128, u64) {
    let (left, top) = cells.bounds().map_or((0, 0), |bounds| bounds.min());
    let mut digest = 0_u64;
    // Only counts can give a sample more cells than bytes, and then the populations differ anyway.
    if cells.count() <= 2 * SAMPLE_BYTES as u128 {
        cells.for_each_cell(&mut |(x, y)| {
            let mixed = (x.abs_diff(left) ^ y.abs_diff(top).rotate_left(32))
                .wrapping_mul(0x9e37_79b9_7f4a_7c15);
            digest = digest.wrapping_add(mixed ^ mixed >> 29);
        });
    }
    (cells.count(), digest)
}

/// The warning that names both readings, and how to get the other.
fn two_readings(best: Candidate, rival: Candidate) -> String {
    let (name, other, format) = (
        best.layout().name,
        rival.layout().name,
        rival.layout().formats[0].short_name(),
    );
    let (line, rival_line) = (best.start.line, rival.start.line);
    if line < rival_line {
        let above = rival_line - 1;
        format!(
            "this was read as part of {name}, but may be a size above {other}; for that, set the lines to skip to {above}"
        )
    } else if line > rival_line {
        format!(
            "this was read as a size above {name}, but may be part of {other}; for that, name the input format {format}"
        )
    } else if rival.layout().kind == Kind::WideSymbols {
        format!(
            "this was read as {name}, but may be {other}; for that, name the live symbol with both its characters"
        )
    } else {
        format!(
            "this was read as {name}, but may be {other}; for that, name the input format {format}"
        )
    }
}

/// Warns of what was skipped or guessed, and gives the pattern its rectangle. `is_settled` tells
/// whether the caller has named the format or the live symbol.
fn finish(reading: Reading, is_settled: bool, parsed: &mut Parsed) {
    let Reading {
        start,
        live,
        raster,
        doubt,
        ..
    } = reading;
    if live.is_some() && parsed.runs.count() == 0 {
        let cause = "the live symbol does not occur, so every cell is dead";
        parsed.warn(Ambiguous, start.line, cause);
    }
    if let Some(line) = start.title {
        parsed.warn(
            SkippedText,
            line,
            "this was taken for a title, and is not part of the pattern",
        );
    }
    if let Some(headings) = start.headings.filter(|headings| headings.line > 0) {
        let cause = "this was taken for the columns' headings, and is not part of the pattern";
        parsed.warn(SkippedText, headings.line, cause);
    }
    let comment = || {
        format!(
            "this was read as live cells, but may be a comment; for that, set the lines to skip to {}",
            start.line
        )
    };
    if let Some(doubt) = doubt
        .or(start.may_be_comment.then(comment))
        .filter(|_| !is_settled)
    {
        parsed.warn(Ambiguous, start.line, doubt);
    }
    let (evidence, stated) = start.stated.confirm(raster, &parsed.runs, true);
    if evidence >= Evidence::Possible {
        let found = match raster.map(|extent| extent.size) {
            Some((width, height)) => format!("the rows make {width}×{height} cells"),
            None => format!("{} cells are listed", parsed.runs.count()),
        };
        let cause = format!(
            "this was taken for a size or a count, which the cells do not confirm: {found}"
        );
        parsed.warn(SkippedText, start.stated.line, cause);
    } else if parsed.has_walls && stated.is_none() && start.stated.has_size() {
        let cause = "counted from 0, the cells do not fit this size, so the walls stand around the cells instead";
        parsed.warn(SkippedText, start.stated.line, cause);
    }
    if let (Some((width, height)), None) =
        (stated.or(raster.map(|extent| extent.size)), parsed.rect)
    {
        parsed.centre_on_grid((width.into(), height.into()));
    }
}
