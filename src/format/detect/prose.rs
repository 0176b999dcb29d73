//! Tells words from cells, for a title above them or a note below.

use super::alphabet::{Ink, distinct, ink, is_cell, is_gap, is_symbols};
use crate::format::io::text::is_separator;

/// The start of a line is enough to tell, and keeps the time for a long row constant.
const EXAMINED_CHARACTERS: usize = 100;

/// A longer line of only two symbols is a row, even if they are letters.
const MAX_TWO_LETTER_BYTES: usize = 6;

/// Whether `text` is words, and not a row or RLE that may be damaged. `live` is the named live symbol.
pub fn is_prose(text: &str, live: Option<char>) -> bool {
    let text = text.trim_matches(is_separator);
    let end = text.char_indices().nth(EXAMINED_CHARACTERS);
    let text = end.map_or(text, |(end, _)| &text[..end]);
    !is_two_symbols(text, live) && has_words(text) && !resembles_cells(text)
}

/// Whether `text`, a line below some cells, is words. `live` is the named live symbol.
pub fn is_note(text: &str, live: Option<char>) -> bool {
    let words = text.trim_start_matches(['"', '(', '-', '*', '%', ' ']);
    words.starts_with(char::is_alphabetic) && is_prose(text, live)
}

/// Whether `text` is a row such as `..Z.` or `keekeek`, and not a short word such as `Hi`.
fn is_two_symbols(text: &str, live: Option<char>) -> bool {
    let is_drawn = |symbol| Some(symbol) == live || ink(symbol) == Some(Ink::Faint);
    match distinct(text.chars().filter(|&c| !is_gap(c) && c != '!'))[..] {
        [one, other] => {
            text.len() > MAX_TWO_LETTER_BYTES
                || is_drawn(one)
                || is_drawn(other)
                || ink(one).and(ink(other)).is_some()
        }
        ref symbols => symbols.len() < 2,
    }
}

/// Whether `text` has a word of three different letters, or a fifth of it is letters that RLE lacks.
fn has_words(text: &str) -> bool {
    let is_foreign =
        |c: &char| c.is_alphabetic() && !matches!(c, 'b' | 'o' | 'O' | 'A' | 'p'..='z');
    let foreign = text.chars().filter(is_foreign).count();
    let is_word = |letters: &str| distinct(letters.chars()).len() > 2;
    foreign >= 2 && 5 * foreign >= text.chars().count()
        || text.split(|c: char| !c.is_alphabetic()).any(is_word)
}

/// Whether `text` is like `bo$2no`, `true,false,NaN` or `.OXo.`, although it has words.
fn resembles_cells(text: &str) -> bool {
    let fields = || text.split(is_gap).filter(|field| !field.is_empty());
    text.contains(['$', '\0'])
        || 2 * fields().filter(|field| is_cell(field)).count() > fields().count()
        || !text.contains(' ') && text.contains(['.', '-']) && is_symbols(text)
}
