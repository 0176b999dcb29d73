//! Reads an array in brackets, and tells one from a list of coordinates and from prose.

use super::alphabet::{Alphabet, is_title, symbol_of};
use super::brackets::{Brackets, Item, OPENERS, after_declaration};
use super::canvas::Canvas;
use crate::Result;
use crate::format::kind::Format;
use crate::format::parsed::Parsed;
use crate::format::text::{Line, Text, is_integer};
use crate::format::warning::WarningKind;

/// What the first lines hold, if they are brackets.
pub struct Sample {
    symbols: Vec<char>,
    /// Whether every row is two integers.
    has_only_pairs: bool,
    /// Whether an integer is neither 0 nor 1.
    has_other_integers: bool,
    /// Whether the rows are in parentheses.
    has_tuples: bool,
}

impl Sample {
    /// `None` unless the first line that is no comment opens an array.
    pub fn of<'a>(lines: impl Iterator<Item = Line<'a>>) -> Option<Sample> {
        let is_code = |line: &Line| {
            !line.text.is_empty()
                && !line.text.starts_with(['#', '!'])
                && !line.text.starts_with("//")
        };
        let mut lines = lines.filter(is_code).peekable();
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
        // The reader reports any fault, and the last line may be cut short anyway.
        let _ = lines.try_for_each(|line| brackets.read_line(line, &mut visit));

        let is_nested = brackets.rows.is_some() && !brackets.is_flat();
        let is_clean = values >= 2 && brackets.skipped != Some(first.number);
        let is_array = match before {
            _ if is_declared => true,
            "" => is_nested || is_clean || first.text.contains('"') || !is_title(first.text),
            _ => is_nested || is_clean && before.trim_end().ends_with([':', '!']),
        };
        is_array.then_some(Sample {
            symbols,
            has_only_pairs: has_only_pairs && values >= 2,
            has_other_integers,
            has_tuples: matches!(brackets.rows, Some((_, '('))),
        })
    }

    /// Whether these are coordinates or an array, and any doubt about it.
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
    Sample::of(text.preview()).is_some()
}

pub fn read(text: &mut Text<'_>, chosen: Option<Format>, parsed: &mut Parsed) -> Result<()> {
    let symbols = Sample::of(text.preview()).map_or_else(Vec::new, |sample| sample.symbols);
    let (mut alphabet, mut doubt) = Alphabet::of(symbols.into_iter());
    let (mut brackets, mut canvas) = (Brackets::default(), Canvas::at((0, 0)));
    let mut has_lists = false;
    brackets.read(text, parsed, |line, item, parsed| match item {
        Item::Value(word) => {
            let alive = symbol_of(word).and_then(|symbol| alphabet.read(symbol));
            canvas.push(
                alive.ok_or_else(|| alphabet.refuse(line, word))?,
                line,
                parsed,
            )
        }
        Item::RowEnd(end) => {
            has_lists = true;
            canvas.check_width(line, end)?;
            canvas.end_row(line, parsed)
        }
        Item::Row(row) => {
            canvas.draw(line, row, &mut alphabet, parsed)?;
            if alphabet.is_numeric() {
                canvas.check_width(line, row)?;
            }
            canvas.end_row(line, parsed)
        }
    })?;
    let (width, height) = canvas.size();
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
        canvas.finish(parsed)?;
    }
    Ok(())
}
