//! Chooses how to read an input that has no header.
//!
//! Each layout is tried on a sample of the input, from each line where the cells may start. The reading
//! with the best [`Rank`] is run on the whole input. If no reading fits, the one that got furthest is
//! run, and gives the error.

use std::cmp::Reverse;

use super::above::{Start, find_starts};
use super::alphabet::LiveSymbol;
use super::headers::{binary_data, no_cells};
use super::layouts::{Kind, LAYOUTS, Layout, Sample};
use super::reading::Reading;
use super::stated::Evidence;
use crate::format::io::text::{Text, is_pair};
use crate::format::kind::Format;
use crate::format::read::packed_runs::PackedRuns;
use crate::format::read::parsed::Parsed;
use crate::format::rle;
use crate::format::warning::WarningKind::Ambiguous;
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

/// A layout, and the line where it starts to read.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    layout: &'static Layout,
    /// The layout's index in the table.
    precedence: usize,
    start: &'a Start,
}

/// How good a reading is. The least is the best, and each field only breaks the ties of those above it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    unexplained_lines: u64,
    /// Whether the caller named a format that is not the layout's own.
    is_other_format: bool,
    evidence: Evidence,
    precedence: usize,
}

/// Reads an input that has no header, and returns its format. `is_whole` tells whether all of it is
/// in the head of `text`.
pub fn read(text: &mut Text, is_whole: bool, hints: &Hints, parsed: &mut Parsed) -> Result<Format> {
    let (first_line, head, format) = (text.first_line(), text.head(0)?, hints.format);
    let live = LiveSymbol::of(hints.live_symbol.as_deref(), head)?;
    let starts = find_starts(head, first_line, live.symbol, parsed)?;
    let last = match starts.last() {
        Some(last) => last,
        None if is_whole => return Err(no_cells(head, first_line)),
        // A header may yet follow more comments than the head can hold.
        None => return rle::read(text, parsed).map(|()| Format::Rle),
    };
    if (head[last.offset..].lines().take(1)).any(|line| line.contains('\0')) {
        return Err(binary_data());
    }
    let end = last.offset + SAMPLE_BYTES;
    let trials = Trials {
        sample: &|start| Text::sample(head, start.offset..end, start.line, is_whole),
        format,
        live,
    };
    let chosen = match trials.candidates(&starts, head)[..] {
        [] => {
            let cause = "this input has no layout that suits the given format and live symbol";
            return Err(Error::new(ErrorKind::Parse, cause).at(last.line, 1));
        }
        [only] => only,
        ref several => trials.choose(several, parsed)?,
    };
    parsed.read_lines_above(&head[..chosen.start.offset], first_line);
    text.start_at(chosen.start.line);
    let reading = chosen.read(text, live, parsed)?;
    reading.finish(format.is_some() || live.symbol.is_some(), parsed);
    Ok(format.unwrap_or(chosen.layout.format()))
}

impl Candidate<'_> {
    /// Whether a line above the start may be a damaged row of this layout.
    fn may_skip_row(self) -> bool {
        self.start.stated.may_be_row && self.layout.format() != Format::Life106
    }

    fn read<'a>(
        self,
        text: &mut Text,
        live: LiveSymbol<'a>,
        parsed: &mut Parsed,
    ) -> Result<Reading<'a>> {
        let mut reading = Reading {
            start: self.start.clone(),
            live,
            raster: None,
            doubt: None,
        };
        (self.layout.read)(text, &mut reading, parsed).map(|()| reading)
    }
}

/// What the trials of all candidates share.
struct Trials<'a> {
    sample: &'a dyn Fn(&Start) -> Text<'static>,
    /// The format that the caller named.
    format: Option<Format>,
    live: LiveSymbol<'a>,
}

impl Trials<'_> {
    /// The layouts that apply, at each start. If none does, those of the named format, or else the
    /// picture, are to say what is wrong.
    fn candidates<'a>(&self, starts: &'a [Start], head: &str) -> Vec<Candidate<'a>> {
        let (mut candidates, mut fallbacks) = (Vec::new(), Vec::new());
        for start in starts {
            let text = (self.sample)(start);
            let sample = Sample::new(start, &head[..start.offset], &text, self.format);
            for (precedence, layout) in LAYOUTS.iter().enumerate() {
                let candidate = Candidate {
                    layout,
                    precedence,
                    start,
                };
                let is_fallback = layout.format() == self.format.unwrap_or(Format::Plaintext)
                    && (layout.kind != Kind::WideSymbols || self.live.is_wide);
                if self.allows(layout, start) {
                    match (layout.applies)(&sample) {
                        true if layout.kind == Kind::Marked => return vec![candidate],
                        true => candidates.push(candidate),
                        false => fallbacks.extend(is_fallback.then_some(candidate)),
                    }
                }
            }
        }
        if candidates.is_empty() {
            fallbacks
        } else {
            candidates
        }
    }

    /// Whether the caller's hints and the lines above `start` allow `layout`.
    fn allows(&self, layout: &Layout, start: &Start) -> bool {
        let is_named = self.live.symbol.is_some();
        let suits_symbols = match layout.kind {
            Kind::Marked | Kind::List => !is_named,
            Kind::Symbols => !self.live.is_wide && !start.hides_row,
            Kind::WideSymbols => {
                (self.live.is_wide || !is_named && self.format.is_none()) && !start.hides_row
            }
        };
        let has_numbered_columns = start.headings.as_ref().is_some_and(|h| h.are_numbers);
        // Any more lines of numbers are cells themselves. A picture cannot be mistaken for them.
        let max_rows_of_numbers = 1 + usize::from(layout.format() == Format::Plaintext);
        suits_symbols
            && self
                .format
                .is_none_or(|format| layout.formats.contains(&format))
            && start.stated.rows_of_numbers <= max_rows_of_numbers
            && (!has_numbered_columns || layout.format() == Format::Csv)
    }

    /// Returns the best candidate. Warns if another explains as many lines, and gives other cells.
    fn choose<'a>(
        &self,
        candidates: &[Candidate<'a>],
        parsed: &mut Parsed,
    ) -> Result<Candidate<'a>> {
        let (mut fits, mut failures) = (Vec::new(), Vec::new());
        for &candidate in candidates {
            parsed.poll()?;
            let mut trial = parsed.for_trial();
            match self.rank(candidate, &mut trial) {
                Ok(rank) => fits.extend(rank.map(|rank| (rank, candidate, trial.runs))),
                // A skipped line that may be a row must not make a later error look like the first.
                Err(_) if candidate.may_skip_row() => {}
                Err(error) => failures.push(((error.line(), error.column()), candidate)),
            }
        }
        let Some((rank, best, cells)) = fits.iter().min_by_key(|fit| fit.0) else {
            let furthest =
                (failures.iter()).min_by_key(|(place, failed)| (Reverse(place), failed.precedence));
            return Ok(furthest.map_or(candidates[0], |&(_, failed)| failed));
        };
        let shape = shape_digest(cells);
        let rival = fits.iter().find(|(other, _, cells)| {
            other.unexplained_lines == rank.unexplained_lines && shape_digest(cells) != shape
        });
        if let (Some(&(_, rival, _)), None) = (rival, self.format) {
            let line = best.start.line.min(rival.start.line);
            parsed.warn(Ambiguous, line, two_readings(*best, rival));
        }
        Ok(*best)
    }

    /// Reads the sample into `trial`. Returns `None` if that skipped a line which may be a damaged row.
    fn rank(&self, candidate: Candidate, trial: &mut Parsed) -> Result<Option<Rank>> {
        let mut text = (self.sample)(candidate.start);
        let starts_with_pair = text.preview().next().is_some_and(|row| is_pair(row.text));
        let Reading { start, raster, .. } = candidate.read(&mut text, self.live, trial)?;
        let found = start.stated.confirm(raster, trial, !text.is_cut());
        let mut evidence = found.evidence;
        let unexplained_numbers =
            u64::from(evidence == Evidence::Unconfirmed) + u64::from(found.has_spare_numbers);
        if self.format.is_some() {
            // Under a named format, a line that can be cells is cells.
            evidence = Evidence::NothingStated;
        } else if starts_with_pair && raster.is_some_and(|extent| extent.size.0 == 2) {
            // Two columns of integers are coordinates, even below a size that fits an array.
            evidence = evidence.max(Evidence::NothingStated);
        }
        let rank = Rank {
            unexplained_lines: start.unexplained + unexplained_numbers,
            is_other_format: (self.format)
                .is_some_and(|format| format != candidate.layout.format()),
            evidence,
            precedence: candidate.precedence,
        };
        let is_explained = unexplained_numbers == 0 || found.evidence == Evidence::Exact;
        Ok((is_explained || !candidate.may_skip_row()).then_some(rank))
    }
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
    let mut remedy = format!(
        "name the input format {}",
        rival.layout.format().short_name()
    );
    let (mut taken, mut other) = ("", "");
    if best.start.line < rival.start.line {
        (taken, other) = ("part of ", "a size above ");
        remedy = format!("set the lines to skip to {}", rival.start.line - 1);
    } else if best.start.line > rival.start.line {
        (taken, other) = ("a size above ", "part of ");
    } else if rival.layout.kind == Kind::WideSymbols {
        remedy = "name the live symbol with both its characters".into();
    }
    let (name, rival) = (best.layout.name, rival.layout.name);
    format!("this was read as {taken}{name}, but may be {other}{rival}; for that, {remedy}")
}
