//! Reads a raster in nested brackets, and distinguishes it from a list of coordinates and from prose.

use super::brackets::{Brackets, Item, OPENERS, after_declaration};
use super::builder::RasterBuilder;
use crate::Result;
use crate::format::detect::alphabet::{Alphabet, is_title, symbol_of};
use crate::format::io::text::{Line, Text, is_integer};
use crate::format::kind::Format;
use crate::format::read::parsed::Parsed;
use crate::format::warning::WarningKind;

/// A summary of the values in the first lines of an input that is in brackets.
pub struct BracketSurvey {
    symbols: Vec<char>,
    /// Whether every row is two integers.
    has_only_pairs: bool,
    /// Whether an integer is neither 0 nor 1.
    has_other_integers: bool,
    /// Whether the rows are in parentheses.
    has_tuples: bool,
}

impl BracketSurvey {
    /// Returns `None` unless the first line other than a comment opens an array.
    pub fn of<'a>(mut lines: impl Iterator<Item = Line<'a>>) -> Option<BracketSurvey> {
        BracketSurvey::collect(&mut || lines.next())
    }

    /// The body of [`BracketSurvey::of`], which is not generic so that it is compiled once.
    fn collect<'a>(next_line: &mut dyn FnMut() -> Option<Line<'a>>) -> Option<BracketSurvey> {
        let is_code = |line: &Line| {
            !line.text.is_empty()
                && !line.text.starts_with(['#', '!'])
                && !line.text.starts_with("//")
        };
        let mut lines = std::iter::from_fn(next_line).filter(is_code).peekable();
        let first = *lines.peek()?;
        let declared = after_declaration(first.text);
        let is_declared = declared.len() < first.text.len();
        let before = &declared[..declared
            .find(OPENERS)
            .or(declared.is_empty().then_some(0))?];

        let (mut brackets, mut symbols) = (Brackets::default(), Vec::new());
        let (mut values, mut length, mut has_only_pairs, mut has_other_integers) =
            (0, 0, true, false);
        let mut visit = |item| {
            match item {
                Item::Value(word) => {
                    symbols.extend(symbol_of(word));
                    (values, length) = (values + 1, length + 1);
                    has_only_pairs &= is_integer(word) && length <= 2;
                    has_other_integers |= !matches!(word, "0" | "1");
                }
                Item::RowEnd(_) => has_only_pairs &= std::mem::take(&mut length) == 2,
                Item::Row(row) => {
                    symbols.extend(row.chars());
                    (values, has_only_pairs) = (values + 2, false);
                }
            }
            Ok(())
        };
        // An error is ignored here: the last line may be incomplete, and `read` reports real ones.
        let _ = lines.try_for_each(|line| brackets.read_line(line, &mut visit));

        let is_nested = brackets.rows.is_some() && !brackets.is_flat();
        let is_clean = values >= 2 && brackets.skipped != Some(first.number);
        let is_array = match before {
            _ if is_declared => true,
            "" => is_nested || is_clean || first.text.contains('"') || !is_title(first.text),
            _ => is_nested || is_clean && before.trim_end().ends_with([':', '!']),
        };
        is_array.then_some(BracketSurvey {
            symbols,
            has_only_pairs: has_only_pairs && values >= 2,
            has_other_integers,
            has_tuples: matches!(brackets.rows, Some((_, '('))),
        })
    }

    /// Life 1.06 for coordinates or JSON for a raster, and the text of a warning if that is uncertain.
    pub fn format(&self) -> (Format, Option<&'static str>) {
        match (
            self.has_only_pairs,
            self.has_tuples,
            self.has_other_integers,
        ) {
            (true, true, true) => (Format::Life106, None),
            (true, true, false) => {
                let doubt = "these pairs were read as x and y; name the input format json to read \
                             them as an array";
                (Format::Life106, Some(doubt))
            }
            (true, false, true) => {
                let doubt = "these pairs were read as x and y, since an array holds only 0 and 1";
                (Format::Life106, Some(doubt))
            }
            _ => (Format::Json, None),
        }
    }
}

pub fn starts_with_brackets(text: &Text<'_>) -> bool {
    BracketSurvey::of(text.preview()).is_some()
}

pub fn read(text: &mut Text<'_>, chosen: Option<Format>, parsed: &mut Parsed) -> Result<()> {
    let symbols = BracketSurvey::of(text.preview()).map_or_else(Vec::new, |sample| sample.symbols);
    let (mut alphabet, mut doubt) = Alphabet::of(symbols.into_iter());
    let (mut brackets, mut raster) = (Brackets::default(), RasterBuilder::at((0, 0)));
    let mut has_lists = false;
    brackets.read(text, parsed, |line, item, parsed| match item {
        Item::Value(word) => {
            let alive = symbol_of(word).and_then(|symbol| alphabet.read(symbol));
            raster.push(
                alive.ok_or_else(|| alphabet.refuse(line, word))?,
                line,
                parsed,
            )
        }
        Item::RowEnd(end) => {
            has_lists = true;
            raster.check_width(line, end)?;
            raster.end_row(line, parsed)
        }
        Item::Row(row) => {
            raster.draw(line, row, &mut alphabet, parsed)?;
            if alphabet.is_numeric() {
                raster.check_width(line, row)?;
            }
            raster.end_row(line, parsed)
        }
    })?;
    let (width, height) = raster.size();
    if has_lists && brackets.is_flat() && (width == 1) != (height == 1) {
        doubt = Some(format!(
            "a flat list has no width, so it was read as {width}×{height} cells; put each row in brackets"
        ));
    }
    if let Some(doubt) = doubt.filter(|_| chosen.is_none()) {
        parsed.warn(WarningKind::Ambiguous, text.first_line(), doubt);
    }
    // `[]` is an empty board.
    if height > 0 {
        raster.finish(parsed)?;
    }
    Ok(())
}
