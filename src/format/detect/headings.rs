//! The line that names a table's columns, such as `y,x`, `(row, col)`, `a,b,c` or `,0,1,2`.

use super::alphabet::{distinct, is_cell};
use super::names::Name;
use super::prose::is_prose;
use crate::format::io::text::{Line, fields, is_pair, is_separator, unquote};

/// How many fields of a line are examined to tell whether they are headings.
const MAX_HEADINGS: usize = 64;

/// A longer comment is a sentence.
const MAX_COMMENT_BYTES: usize = 19;

#[derive(Clone)]
pub struct Headings {
    /// The number of their line, or `None` if they are in a comment.
    pub line: Option<u64>,
    pub names: Vec<Name>,
    /// Whether the first is empty, as it is above a column of row numbers.
    pub has_corner: bool,
}

impl Headings {
    /// `next` is the text of the line below.
    pub fn of(line: Line, next: &str) -> Option<Headings> {
        Headings::parse(Some(line.number), line.text, next)
    }

    /// Headings such as `# x y`, as numpy writes them.
    pub fn in_comment(comment: &str) -> Option<Headings> {
        let text = comment.strip_prefix('#')?;
        let headings = Headings::parse(None, text.trim_start(), "")?;
        let is_plain = text.len() <= MAX_COMMENT_BYTES && !headings.names.contains(&Name::Other);
        (is_plain && headings.name_axes()).then_some(headings)
    }

    fn parse(line: Option<u64>, text: &str, next: &str) -> Option<Headings> {
        let inside = text
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'));
        let text = inside.unwrap_or(text);
        let mut labels = Vec::from_iter(split_fields(text).map(unquote).take(MAX_HEADINGS));
        let has_corner = labels.first() == Some(&"") && next.starts_with(['0', '1', '"']);
        let names = Vec::from_iter(labels.iter().map(|&label| match label {
            "" => Name::Index,
            _ => Name::of(label),
        }));
        labels.retain(|label| !label.is_empty());
        // `0,1` and `1,2` alone are cells or coordinates.
        let are_numbers = count_up(labels.iter().copied()).is_some()
            && (labels.len() > 2 || has_corner && next.starts_with("0,"));
        let headings = Headings {
            line,
            names,
            has_corner,
        };
        let is_word = |label: &&str| {
            label.starts_with(char::is_alphabetic)
                && !label.contains(['=', '[', '(', '{'])
                && (label.len() == 1 || !is_cell(label) || headings.name_axes())
        };
        let has_mark = text.contains([',', ';', '\t']);
        let are_names = if headings.name_axes() {
            // Without a mark between them, the words of a sentence differ in number from the columns.
            has_mark || labels.len() <= 3 || labels.len() == fields(next).count()
        } else {
            // Two letters are the symbols of a row, unless they stand above a pair.
            let letters = distinct(text.chars().filter(|c| c.is_alphanumeric())).len();
            (letters > 2 || letters == 2 && labels.len() == 2 && is_pair(next))
                && (has_mark || !is_prose(text, None))
        };
        (labels.len() > 1 && (are_numbers || are_names && labels.iter().all(is_word)))
            .then_some(headings)
    }

    /// Whether they name the axes on a line of their own, so that every line below is a table's row.
    pub fn head_table(&self) -> bool {
        self.line.is_some() && self.name_axes()
    }

    /// Whether they say which columns are x and y.
    pub fn name_axes(&self) -> bool {
        let count = |axis| self.names.iter().filter(|&&name| name == axis).count();
        count(Name::X) == 1 && count(Name::Y) == 1
    }
}

/// Whether `sentence` ends by putting the row first, as `each line is (row, col)` does.
pub fn puts_y_first(sentence: &str) -> bool {
    let words = sentence
        .rsplit(is_separator)
        .filter(|word| !word.is_empty());
    // `sorted by row, col` is about the order of the lines.
    words.take(2).map(Name::of).eq([Name::X, Name::Y])
        && !sentence.to_lowercase().contains("sorted")
}

/// The trimmed fields between the first kind of separator that `text` has. Empty fields are kept,
/// except between spaces.
pub fn split_fields(text: &str) -> impl Iterator<Item = &str> + Clone {
    let mark = ";,\t".chars().find(|&mark| text.contains(mark));
    let fields = text.split(mark.unwrap_or(' ')).map(str::trim);
    fields.filter(move |field| mark.is_some() || !field.is_empty())
}

/// The last of `labels`, if they count up from 0 or 1.
pub fn count_up<'a>(mut labels: impl Iterator<Item = &'a str>) -> Option<u64> {
    labels.try_fold(None, |last, label| next_number(last, label).map(Some))?
}

/// The number in `label`, if it is the one after `last`, or else is the first and is 0 or 1.
pub fn next_number(last: Option<u64>, label: &str) -> Option<u64> {
    let number = unquote(label).parse().ok()?;
    (last.map_or(number <= 1, |last| number == last + 1)).then_some(number)
}
