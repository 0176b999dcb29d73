//! The table of what a line above the cells can be, whatever their layout.

use super::alphabet::is_cell;
use super::headers::is_pbm_header;
use super::headings::Headings;
use super::mentions::mentioned_rule;
use super::prose::is_prose;
use super::settings::{bare_numbers, settings};
use crate::format::io::text::{Line, is_any_comment, is_error_code, is_made_of, is_separator};
use crate::format::{apgcode, dblife};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Blank,
    Comment,
    /// A `#` line with no words. It may also be a picture's row.
    Decoration,
    Setting,
    Headings,
    /// Sizes or a count. They may also be a pair of coordinates, or an array's row.
    Numbers,
    Title,
    Cells,
}

/// A line, and what else its role depends on.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub line: Line<'a>,
    /// The text of the line below.
    pub next: &'a str,
    /// The live symbol, if the caller named it.
    pub live: Option<char>,
    pub is_below_title: bool,
}

type Test = fn(&str, Context) -> bool;

/// Each row has a role, an example and a test. The first test that a line passes gives its role, and a
/// line that passes none is cells.
#[rustfmt::skip]
static ROLES: [(Role, &str, Test); 18] = [
    (Role::Blank,      ",,,",         |text, _| text.chars().all(is_separator)),
    (Role::Comment,    "# A glider",  |text, _| is_any_comment(text)),
    (Role::Decoration, "#-#-#",       |text, _| text.starts_with('#') && !is_error_code(text)),
    (Role::Title,      "=====",       |text, _| text.len() > 2 && is_made_of(text, "=")),
    // Anywhere else, dashes are a row of dead cells.
    (Role::Title,      "-----",       |text, c| c.is_below_title && text.len() > 2 && is_made_of(text, "=-")),
    (Role::Cells,      "bo$2bo$3o!",  |text, _| text.contains('$')),
    (Role::Cells,      "xq4_153",     |text, _| apgcode::looks_like(text)),
    (Role::Cells,      "5k10h@!",     |text, _| dblife::is_command(text)),
    (Role::Cells,      "P1 3 3",      |text, _| is_pbm_header(text)),
    (Role::Setting,    "width: 20",   |text, _| settings(text).is_some()),
    (Role::Headings,   "row,col",     |_, c| Headings::of(c.line, c.next).is_some()),
    (Role::Numbers,    "20 10",       |_, c| bare_numbers(c.line, c.next).is_some()),
    (Role::Cells,      "grid = [",    |text, _| opens_brackets(text)),
    (Role::Title,      "speed = 5",   |text, _| is_plain_assignment(text)),
    (Role::Title,      "My glider",   |text, c| !text.contains('=') && is_prose(text, c.live)),
    (Role::Title,      "B",           |text, c| is_other_letter(text, c.live) && c.next.starts_with(['0', '1'])),
    (Role::Title,      "2024-01-05",  |text, _| is_date_or_time(text)),
    (Role::Title,      "100 B36/S23", |text, _| !text.contains(['=', '[']) && mentioned_rule(text).is_some()),
];

impl Role {
    pub fn of(context: Context) -> Role {
        row_of(context).map_or(Role::Cells, |row| ROLES[row].0)
    }
}

fn row_of(context: Context) -> Option<usize> {
    (ROLES.iter()).position(|(_, _, test)| test(context.line.text, context))
}

/// Whether `text` starts an object, or leaves a bracket open.
fn opens_brackets(text: &str) -> bool {
    text.starts_with('{') || text.matches(['[', '{']).count() > text.matches([']', '}']).count()
}

/// Whether `text` is source code in which no array can start.
fn is_plain_assignment(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.contains('=')
        // Several values that include an x are an RLE header, which may be damaged.
        && (text.matches('=').count() == 1 || !text.split([' ', ',', '=']).any(|word| word == "x"))
        && !text.ends_with('=')
        && !text.contains(['[', '(', '{'])
}

/// Whether `text` is one letter that stands for no cell.
fn is_other_letter(text: &str, live: Option<char>) -> bool {
    let letter = text.parse::<char>().ok();
    letter.is_some_and(char::is_alphabetic) && letter != live && !is_cell(text)
}

/// Whether `text` starts like `2024-01-05` or `12:30:01`.
fn is_date_or_time(text: &str) -> bool {
    let word = text.split([' ', 'T']).next().unwrap_or(text);
    let is_number = |part: &str| !part.is_empty() && is_made_of(part, "0123456789");
    let has_three_numbers = |mark| word.split(mark).map(is_number).eq([true; 3]);
    "-/:.".chars().any(has_three_numbers) && !is_made_of(word, "01-.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_example_reaches_its_own_row() {
        for (row, (_, example, _)) in ROLES.iter().enumerate() {
            let context = Context {
                line: Line::new(example, 1, false).0,
                next: "0 1 0",
                live: None,
                is_below_title: true,
            };
            assert_eq!(row_of(context), Some(row), "{example}");
        }
    }
}
