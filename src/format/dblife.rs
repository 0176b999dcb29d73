//! David Bell's dbLife: plaintext whose rows may have counts, as in `.2O12.O`.

use super::io::text::{Line, Text};
use super::read::parsed::{ITEMS_BETWEEN_POLLS, Parsed, no_pattern};
use crate::Result;

const LIVE: [char; 3] = ['O', 'o', '*'];

/// Whether these rows have a count and a live cell, and no character that is invalid in dbLife.
pub(super) fn looks_like(rows: &[Line<'_>]) -> bool {
    let is_count = |digits: &str| !digits.starts_with('0');
    let is_row = |row: &str| {
        let mut counts = row.split(|c| c == '.' || LIVE.contains(&c));
        counts.all(|digits| is_count(digits) && digits.bytes().all(|byte| byte.is_ascii_digit()))
    };
    let has_digit = |row: &Line| {
        row.text
            .bytes()
            .fold(false, |any, b| any | b.is_ascii_digit())
    };
    rows.iter().any(has_digit)
        && rows.iter().any(|row| row.text.contains(LIVE))
        && rows.iter().all(|row| is_row(row.text))
}

pub(super) fn read(text: &mut Text<'_>, parsed: &mut Parsed) -> Result<()> {
    let (mut width, mut height, mut y) = (0, 0, 0);
    while let Some(line) = text.next_line()? {
        if let Some(comment) = line.text.strip_prefix('!') {
            parsed.add_labelled_comment(line, comment);
        } else if line.text.starts_with('#') {
            parsed.add_hash_comment(line);
        } else {
            if !line.text.is_empty() {
                (width, height) = (width.max(read_row(line, y, parsed)?), y + 1);
            }
            y += 1;
        }
    }
    if height == 0 {
        return Err(no_pattern());
    }
    parsed.centre_on_grid((width.unsigned_abs(), height.unsigned_abs()));
    Ok(())
}

/// Adds the live cells of row `y`, and returns the row's width.
fn read_row(line: Line<'_>, y: i128, parsed: &mut Parsed) -> Result<i128> {
    let (mut x, mut item) = (0, line.text);
    for index in 1_u64.. {
        let letter = item.trim_start_matches(|c: char| c.is_ascii_digit());
        let count = match &item[..item.len() - letter.len()] {
            "" if letter.is_empty() => break,
            "" => 1,
            digits => (digits.parse().ok().filter(|&count| count > 0))
                .ok_or_else(|| line.error(item, "the run count is zero or too large"))?,
        };
        if letter.starts_with(LIVE) {
            (parsed.add_run(x, y, count)).map_err(|error| line.locate(item, error))?;
        } else if !letter.starts_with('.') {
            return Err(line.unexpected(letter, ". for dead cells or O for live ones"));
        }
        (x, item) = (x + i128::from(count), &letter[1..]);
        if index % ITEMS_BETWEEN_POLLS == 0 {
            parsed.poll()?;
        }
    }
    Ok(x)
}
