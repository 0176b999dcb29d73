//! Parses the lines that state a size, a count, a rule or a name.

use super::names::Name;
use crate::Rule;
use crate::format::io::text::{Line, is_made_of, is_separator};

/// The most values on a line of sizes: two sides, a count and a number of generations.
pub const MAX_VALUES: usize = 4;

/// What stands between the numbers of a size, besides spaces, commas and semicolons.
const MARKS: [char; 5] = ['x', 'X', '×', '*', '|'];

/// The numbers of a line such as `10`, `5 5`, `3x3`, `(4, 4)` or `20,20,100`. `next` is the text of the line below.
pub fn bare_numbers(line: Line, next: &str) -> Option<Vec<u64>> {
    let text = without_brackets(line.text);
    let words = text.split(|c| is_separator(c) || MARKS.contains(&c));
    let mut numbers = Vec::new();
    for word in words.filter(|word| !word.is_empty()).take(MAX_VALUES + 1) {
        let is_plain = word.starts_with(|c| ('1'..='9').contains(&c)) || numbers.len() >= 2;
        numbers.push(word.parse::<u64>().ok().filter(|_| is_plain)?);
    }
    // `1 1` is a row of a raster, and so is `,1,` above another such row.
    let is_in_sheet = line.padded().contains([',', ';', '\t']) && is_made_of(next, "1,;\t ");
    let is_ones = (numbers.len() > 1 || is_in_sheet) && numbers.iter().all(|&number| number <= 1);
    let is_row = is_ones || text.starts_with(MARKS) || text.ends_with(MARKS);
    ((1..=MAX_VALUES).contains(&numbers.len()) && !is_row).then_some(numbers)
}

/// `text` without any brackets around all of it, and a comma after them.
pub fn without_brackets(text: &str) -> &str {
    let inside = text.trim_end_matches(',').strip_prefix(['(', '[']);
    inside
        .and_then(|rest| rest.strip_suffix([')', ']']))
        .unwrap_or(text)
}

/// The named values of a line such as `B36/S23`, `Name: Glider` or `rows=3, cols=3`.
pub fn settings(text: &str) -> Option<Vec<(Name, &str)>> {
    let text = text.trim_end_matches(is_separator);
    let (key, rest) = text.split_at(text.find(ends_word).unwrap_or(text.len()));
    let (name, value) = (Name::of(key), rest.trim_start_matches(ends_word));
    let is_assigned = rest.trim_start().starts_with([':', '=']);
    match name {
        _ if is_rule(text) => Some(vec![(Name::Rule, text)]),
        _ if text.contains(['[', '{']) => None,
        Name::Rule if is_assigned || value.contains('/') => Some(vec![(name, value)]),
        Name::Title | Name::Author | Name::Comment if is_assigned => Some(vec![(name, value)]),
        // `sep=;` tells a spreadsheet the separator.
        _ if key == "sep" && is_assigned => Some(Vec::new()),
        _ => sizes(text),
    }
}

/// Sizes that have a label or are followed by a rule, as in `Grid size: 20x10` or `20 10 B36/S23`.
fn sizes(text: &str) -> Option<Vec<(Name, &str)>> {
    let (mut values, mut name) = (Vec::new(), text.contains('/').then_some(Name::Size));
    for word in text
        .split(ends_word)
        .filter(|&word| !matches!(word, "" | "x"))
    {
        if values.len() >= MAX_VALUES {
            return None;
        } else if values.len() >= 2 && is_rule(word) {
            values.push((Name::Rule, word));
        } else if word.starts_with(char::is_alphabetic) {
            name = match Name::of(word) {
                side @ (Name::Width | Name::Height | Name::Size) => Some(side),
                Name::Grid | Name::Cells | Name::Rule => None,
                _ => return None,
            };
        } else {
            for side in word.splitn(2, ['x', '×']) {
                values.push((name.filter(|_| side.parse::<u64>().is_ok())?, side));
            }
        }
    }
    (!values.is_empty()).then_some(values)
}

fn ends_word(character: char) -> bool {
    is_separator(character) || matches!(character, ':' | '=')
}

fn is_rule(text: &str) -> bool {
    text.contains('/') && text.len() > 1 && text.parse::<Rule>().is_ok()
}
