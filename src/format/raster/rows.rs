//! Reads a raster that has one row to a line: a picture, or fields with a separator.

use super::builder::{Indent, RasterBuilder, ragged};
use crate::Result;
use crate::format::detect::alphabet::{BLANK, is_mostly_digits, is_title, symbol_of};
use crate::format::detect::layout::{RowLayout, Separator};
use crate::format::io::text::{Line, Text, is_comment};
use crate::format::kind::Format;
use crate::format::read::parsed::Parsed;
use crate::format::warning::WarningKind::{Ambiguous, SkippedText};

/// Reads the rows, and returns their format: plaintext or CSV.
pub fn read(text: &mut Text<'_>, chosen: Option<Format>, parsed: &mut Parsed) -> Result<Format> {
    let mut layout = RowLayout::of(text.preview(), chosen, parsed);
    layout.first_line = layout.first_line.max(text.first_line());
    let mut rows = RowReader {
        layout,
        raster: RasterBuilder::at((0, 0)),
        indent: Indent::default(),
        gap: None,
        has_warned_of_gap: false,
    };
    while let Some(line) = text.next_line()? {
        let is_above = line.number < rows.layout.first_line;
        let has_begun = rows.raster.size().1 > 0;
        if let Some(comment) = line.text.strip_prefix('!') {
            if has_begun && comment.starts_with("Name:") && parsed.metadata.name.is_some() {
                let cause = "another pattern may start here, but its rows were added to the first";
                parsed.warn(Ambiguous, line.number, cause);
            }
            parsed.add_labelled_comment(line, comment);
        } else if let Some(field) = rows.spreadsheet_error(line) {
            return Err(rows.layout.alphabet.refuse(line, field));
        } else if is_comment(line.text) || is_above && line.text.starts_with('#') {
            parsed.add_hash_comment(line);
        } else if has_begun && rows.is_note(line) {
            let cause = "this was taken for a note, and the pattern ends above it";
            parsed.warn(SkippedText, line.number, cause);
            break;
        } else if !is_above && !rows.layout.is_border(line.text) {
            rows.read(line, parsed)?;
        }
    }
    rows.check_stated_size(parsed);
    rows.raster.finish(parsed)?;
    Ok(chosen.unwrap_or(match rows.layout.separator {
        Separator::None => Format::Plaintext,
        _ => Format::Csv,
    }))
}

struct RowReader {
    layout: RowLayout,
    raster: RasterBuilder,
    indent: Indent,
    /// The number of an empty line that follows the last row of numbers.
    gap: Option<u64>,
    has_warned_of_gap: bool,
}

impl RowReader {
    /// The first field of a row, if it is a spreadsheet's error code such as `#N/A`. The row would
    /// otherwise be skipped as a comment.
    fn spreadsheet_error<'a>(&self, line: Line<'a>) -> Option<&'a str> {
        let code = line.text.strip_prefix('#')?;
        let first = self.layout.fields(line).next()?;
        let is_error =
            code.starts_with(char::is_uppercase) && first.len() > 3 && !first.contains(' ');
        (is_error && self.layout.alphabet.is_numeric() && is_mostly_digits(code)).then_some(first)
    }

    /// Whether `line` is prose below rows of numbers or fields. Below a picture, prose cannot be told
    /// from a damaged row, so it is left to cause an error.
    fn is_note(&self, line: Line<'_>) -> bool {
        (self.layout.alphabet.is_numeric() || self.layout.separator != Separator::None)
            && line
                .text
                .trim_start_matches('"')
                .starts_with(char::is_alphabetic)
            && is_title(line.text)
    }

    fn read(&mut self, line: Line<'_>, parsed: &mut Parsed) -> Result<()> {
        let layout = &self.layout;
        let is_numeric = layout.alphabet.is_numeric();
        // In a picture an empty line is a dead row, but a dead row of numbers must have its zeros.
        if is_numeric
            && layout
                .fields(line)
                .all(|field| symbol_of(field) == Some(BLANK))
        {
            self.gap = (self.raster.size().1 > 0).then_some(line.number);
            return Ok(());
        } else if let Some(gap) = self.gap.take() {
            self.warn_of_gap(
                gap,
                "this empty row was skipped; a dead row needs its zeros",
                parsed,
            );
        }
        if self.layout.separator != Separator::None {
            self.read_fields(line, parsed)?;
        } else {
            let cells = self.layout.cells(line);
            self.raster
                .draw(line, cells, &mut self.layout.alphabet, parsed)?;
            if self.layout.alphabet.dead != Some(BLANK) && !cells.is_empty() {
                self.indent.check(line)?;
            }
        }
        if is_numeric {
            self.raster.check_width(line, line.text)?;
        }
        self.raster.end_row(line, parsed)
    }

    fn read_fields(&mut self, line: Line<'_>, parsed: &mut Parsed) -> Result<()> {
        if line.text.is_empty() && !line.padded().contains('\t') {
            return Ok(());
        }
        let (margin, width) = (self.layout.margin, self.layout.width);
        let first = margin + usize::from(self.layout.has_index);
        for (index, field) in self.layout.fields(line).enumerate() {
            let (symbol, alphabet) = (symbol_of(field), &mut self.layout.alphabet);
            let is_blank = symbol == Some(BLANK);
            if index < margin || width == Some(self.raster.column()) && index >= first {
                if !is_blank {
                    let length = self
                        .layout
                        .fields(line)
                        .filter(|field| !field.is_empty())
                        .count();
                    return Err(ragged(line, field, length as u64, width.unwrap_or(0)));
                }
            } else if index >= first {
                let alive = symbol.and_then(|symbol| alphabet.read(symbol));
                let alive = alive.or(is_blank.then_some(false));
                let alive = alive.ok_or_else(|| alphabet.refuse(line, field))?;
                if is_blank && alphabet.is_numeric() {
                    self.warn_of_gap(line.number, "an empty field was read as 0", parsed);
                }
                self.raster.push(alive, line, parsed)?;
            }
        }
        Ok(())
    }

    fn warn_of_gap(&mut self, line: u64, cause: &str, parsed: &mut Parsed) {
        if !std::mem::replace(&mut self.has_warned_of_gap, true) {
            parsed.warn(Ambiguous, line, cause);
        }
    }

    fn check_stated_size(&self, parsed: &mut Parsed) {
        let (width, height) = self.raster.size();
        let Some((sizes, line)) = &self.layout.stated_size else {
            return;
        };
        let fits = match sizes[..] {
            [side] => side == width || side == height,
            [one, other] => [(one, other), (other, one)].contains(&(width, height)),
            _ => false,
        };
        if !fits {
            let cause = format!(
                "this was taken for a size and skipped; the rows below make {width}×{height} cells"
            );
            parsed.warn(SkippedText, *line, cause);
        }
    }
}
