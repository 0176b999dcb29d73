//! The contents of the terminal, and the output that changes one frame into the next.

use std::io::{self, Write};

use crossterm::cursor::{Hide, MoveTo};
use crossterm::queue;
use crossterm::style::{Attribute, Color, Colors, Print, SetAttribute, SetColors};
use crossterm::terminal::{Clear, ClearType};
use unicode_width::UnicodeWidthChar;

/// The columns and rows of a terminal.
pub type ScreenSize = (u16, u16);

/// One character of the picture. Its colours are indices into the terminal's 256-colour palette.
#[derive(Clone, Copy, PartialEq)]
pub struct Glyph {
    pub symbol: char,
    pub foreground: u8,
    pub background: u8,
}

/// One row of the terminal.
#[derive(PartialEq)]
pub enum ScreenRow {
    /// At most one glyph for each column. Any columns after them are blank.
    Picture(Vec<Glyph>),
    /// Text that is cut or padded to the width of the terminal.
    Text(String, Attribute),
}

/// Everything that the terminal shows at one time.
#[derive(Default)]
pub struct Frame {
    pub size: ScreenSize,
    /// One for each row of the terminal, from the top.
    pub rows: Vec<ScreenRow>,
}

impl Frame {
    /// Updates a terminal that shows `previous`. Only the differences are sent, to avoid flicker.
    pub fn write_changes(&self, previous: &Frame, out: &mut Vec<u8>) -> io::Result<()> {
        let mut old_rows = &previous.rows[..];
        if self.size != previous.size {
            queue!(out, Hide, Clear(ClearType::All))?;
            old_rows = &[];
        }
        for (y, row) in (0..self.size.1).zip(&self.rows) {
            match (row, old_rows.get(usize::from(y))) {
                (_, Some(old)) if row == old => continue,
                (ScreenRow::Picture(glyphs), Some(ScreenRow::Picture(old)))
                    if old.len() <= glyphs.len() =>
                {
                    write_glyphs(y, glyphs, old, out)?;
                }
                (ScreenRow::Picture(glyphs), _) => {
                    queue!(out, MoveTo(0, y), Clear(ClearType::CurrentLine))?;
                    write_glyphs(y, glyphs, &[], out)?;
                }
                (ScreenRow::Text(text, attribute), _) => {
                    let text = fit_to_width(text, self.size.0.into());
                    queue!(out, MoveTo(0, y), SetAttribute(*attribute), Print(text))?;
                }
            }
            queue!(out, SetAttribute(Attribute::Reset))?;
        }
        Ok(())
    }
}

/// Writes the glyphs of row `y` that differ from the `old` ones.
fn write_glyphs(y: u16, glyphs: &[Glyph], old: &[Glyph], out: &mut Vec<u8>) -> io::Result<()> {
    let (mut cursor, mut colours) = (None, None);
    for (x, glyph) in (0..u16::MAX).zip(glyphs) {
        if old.get(usize::from(x)) == Some(glyph) {
            continue;
        }
        if cursor != Some(x) {
            queue!(out, MoveTo(x, y))?;
        }
        let wanted = Colors::new(
            Color::AnsiValue(glyph.foreground),
            Color::AnsiValue(glyph.background),
        );
        if colours != Some(wanted) {
            queue!(out, SetColors(wanted))?;
        }
        write!(out, "{}", glyph.symbol)?;
        (cursor, colours) = (Some(x + 1), Some(wanted));
    }
    Ok(())
}

/// Cuts or pads `text` to exactly `columns`. A character may take zero, one or two columns.
fn fit_to_width(text: &str, mut columns: usize) -> String {
    let mut fitted = String::new();
    for character in text.chars() {
        let Some(remaining) = columns.checked_sub(character.width().unwrap_or(0)) else {
            break;
        };
        fitted.push(character);
        columns = remaining;
    }
    fitted + &" ".repeat(columns)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_fitted_by_columns_and_not_by_characters() {
        assert_eq!(fit_to_width("ab", 4), "ab  ");
        assert_eq!(fit_to_width("abcde", 4), "abcd");
        assert_eq!(fit_to_width("a生命", 4), "a生 ");
    }

    #[test]
    fn only_changed_glyphs_are_written_unless_the_size_changes() {
        let frame = |columns, symbols: &str| {
            let glyph = |symbol| Glyph {
                symbol,
                foreground: 231,
                background: 16,
            };
            Frame {
                size: (columns, 1),
                rows: vec![ScreenRow::Picture(symbols.chars().map(glyph).collect())],
            }
        };
        let changes = |new: Frame| {
            let mut out = Vec::new();
            new.write_changes(&frame(3, "▀▀▀"), &mut out).unwrap();
            String::from_utf8(out).unwrap()
        };
        assert_eq!(changes(frame(3, "▀▀▀")), "");
        let edited = changes(frame(3, "▀▄▀"));
        assert!(edited.starts_with("\x1b[1;2H"), "{edited:?}");
        assert!(edited.contains('▄') && !edited.contains('▀'), "{edited:?}");
        assert!(changes(frame(4, "▀▀▀")).contains("▀▀▀"));
    }
}
