//! Chooses how to read an input that has no header.
//!
//! Each layout is tried on a sample of the input, from each line where the cells may start. The reading
//! with the best [`Rank`] is run on the whole input. If no reading fits, the one that got furthest is
//! run, and gives the error.

use std::cmp::{Ordering, Reverse};

use super::above::{Start, find_starts};
use super::alphabet::LiveSymbol;
use super::headers::{binary_data, no_cells};
use super::layouts::{Kind, LAYOUTS, Layout, Sample};
use super::reading::Reading;
use super::stated::Evidence;
use crate::format::io::text::Text;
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
/// The order of the table breaks any that remain.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    unexplained_lines: u64,
    /// Whether the caller named a format that is not the layout's own.
    is_other_format: bool,
    evidence: Evidence,
    /// Whether the first row may be a comment, and the caller has not named the format.
    starts_in_comment: bool,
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
    let mut reading = Reading::new(chosen.start, live);
    (chosen.layout.read)(text, &mut reading, parsed)?;
    reading.finish(format.is_some() || live.symbol.is_some(), parsed);
    Ok(format.unwrap_or(chosen.layout.format()))
}

/// What the trials of all candidates share.
struct Trials<'a> {
    sample: &'a dyn Fn(&Start) -> Text<'static>,
    /// The format that the caller named.
    format: Option<Format>,
    live: LiveSymbol<'a>,
}

impl Trials<'_> {
    /// The layouts that apply at each start, in the order of the table. If none does, those of the named
    /// format, or else the picture, are to say what is wrong.
    fn candidates<'a>(&self, starts: &'a [Start], head: &str) -> Vec<Candidate<'a>> {
        let (mut candidates, mut fallbacks) = (Vec::new(), Vec::new());
        for start in starts {
            let text = (self.sample)(start);
            let sample = Sample::new(start, &head[..start.offset], &text, self.format);
            let layouts = LAYOUTS.iter().enumerate();
            for (precedence, layout) in layouts.filter(|(_, layout)| self.allows(layout, start)) {
                let is_fallback = layout.format() == self.format.unwrap_or(Format::Plaintext)
                    && (layout.kind != Kind::WideSymbols || self.live.is_wide);
                let candidate = Candidate {
                    layout,
                    precedence,
                    start,
                };
                match (layout.applies)(&sample) {
                    true if layout.kind == Kind::Marked => return vec![candidate],
                    true => candidates.push(candidate),
                    false => fallbacks.extend(is_fallback.then_some(candidate)),
                }
            }
        }
        if candidates.is_empty() {
            candidates = fallbacks;
        }
        candidates.sort_by_key(|candidate| candidate.precedence);
        candidates
    }

    /// Whether the caller's hints and the lines above `start` allow `layout`.
    fn allows(&self, layout: &Layout, start: &Start) -> bool {
        let is_named = self.live.symbol.is_some();
        let suits_symbols = match layout.kind {
            Kind::Marked | Kind::List => !is_named,
            _ if start.hides_row => false,
            Kind::Symbols => !self.live.is_wide,
            Kind::WideSymbols => self.live.is_wide || !is_named && self.format.is_none(),
        };
        let suits_format = (self.format).is_none_or(|format| layout.formats.contains(&format));
        // Any more lines of numbers are cells themselves. A picture cannot be mistaken for them.
        let max_rows_of_numbers = 1 + usize::from(layout.format() == Format::Plaintext);
        suits_symbols && suits_format && start.stated.rows_of_numbers <= max_rows_of_numbers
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
                Err(_) if candidate.start.stated.may_be_row => {}
                Err(error) => failures.push((Reverse((error.line(), error.column())), candidate)),
            }
        }
        let Some((rank, best, cells)) = fits.iter().min_by_key(|fit| fit.0) else {
            let furthest = failures.iter().min_by_key(|failure| failure.0);
            return Ok(furthest.map_or(candidates[0], |failure| failure.1));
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
        let mut reading = Reading::new(candidate.start, self.live);
        (candidate.layout.read)(&mut text, &mut reading, trial)?;
        let Reading { start, raster, .. } = reading;
        let found = start.stated.confirm(raster, trial, !text.is_cut());
        // Two columns of integers are coordinates, even if the first pair would fit as an array's size.
        let may_be_pairs = start.stated.may_be_row && raster.is_some_and(|rows| rows.size.0 == 2);
        // A parser that uses the names of the axes takes them.
        let ignores_axes = start.headings.is_some_and(|headings| headings.name_axes());
        let rank = Rank {
            unexplained_lines: start.unexplained
                + found.unexplained_lines()
                + u64::from(ignores_axes),
            is_other_format: (self.format).is_some_and(|named| named != candidate.layout.format()),
            evidence: match self.format {
                // Under a named format, a line that can be cells is cells.
                Some(_) => Evidence::NothingStated,
                None if may_be_pairs => found.evidence.max(Evidence::NothingStated),
                None => found.evidence,
            },
            starts_in_comment: start.may_be_comment && self.format.is_none(),
        };
        let skips_row = start.stated.may_be_row && found.evidence == Evidence::Unconfirmed;
        Ok((!skips_row).then_some(rank))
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
    let describe = |one: Candidate, other: Candidate| match one.start.line.cmp(&other.start.line) {
        Ordering::Equal => one.layout.name.to_owned(),
        Ordering::Less => format!("part of {}", one.layout.name),
        Ordering::Greater if one.start.stated.is_empty() => {
            format!("a comment above {}", one.layout.name)
        }
        Ordering::Greater => format!("a size above {}", one.layout.name),
    };
    let remedy = if best.start.line < rival.start.line {
        format!("set the lines to skip to {}", rival.start.line - 1)
    } else if rival.layout.kind == Kind::WideSymbols {
        "name the live symbol with both its characters".into()
    } else {
        let format = rival.layout.format().short_name();
        format!("name the input format {format}")
    };
    let (taken, other) = (describe(best, rival), describe(rival, best));
    format!("this was read as {taken}, but may be {other}; for that, {remedy}")
}
