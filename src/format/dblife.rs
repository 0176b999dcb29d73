//! David Bell's dbLife: plaintext whose rows may have counts, as in `.2O12.O`.

use super::detect::reading::{HashLines, Reading};
use super::detect::stated::Extent;
use super::io::text::{Line, Text, is_made_of};
use super::read::parsed::{ITEMS_BETWEEN_POLLS, Parsed, no_pattern};
use super::warning::WarningKind;
use crate::Result;

const LIVE: [char; 3] = ['O', 'o', '*'];

/// Whether `text` is a line of dbLife's commands to move the cursor and mark the origin, such as `5k10h@!`.
pub(super) fn is_command(text: &str) -> bool {
    let commands = text.split('!').next().unwrap_or(text);
    (commands.contains(['h', 'j', 'k', 'l']) || text == "@!")
        && commands.contains(|c: char| c == '@' || c.is_ascii_digit())
        && is_made_of(commands, "hjkl@0123456789")
}

/// Whether these rows have a count. It takes a live cell or a `!` comment to tell them from digits.
pub(super) fn has_counts(rows: &[Line<'_>], has_comment: bool) -> bool {
    let has_live = rows.iter().any(|row| row.text.contains(LIVE));
    let least = if has_live { b'1' } else { b'2' };
    // The compiler vectorises `fold`, but not `any`.
    let has_count = |row: &Line| {
        (row.text.bytes()).fold(false, |any, byte| any | (least..=b'9').contains(&byte))
            // A size or a note may have digits too.
            && row.text.ends_with(['.', 'O', 'o', '*'])
            && is_made_of(row.text, ".Oo*0123456789")
    };
    (has_live || has_comment) && rows.iter().any(has_count)
}

pub(super) fn read(text: &mut Text<'_>, reading: &mut Reading, parsed: &mut Parsed) -> Result<()> {
    let (mut width, mut height, mut y) = (0, 0, reading.start.blank_rows);
    reading.for_each_row(text, HashLines::MayBeRows, parsed, &mut |line, parsed| {
        // As in Golly, a line of commands is an empty row. Above the cells, that keeps their shape.
        if !is_command(line.text) && !line.text.is_empty() {
            (width, height) = (width.max(read_row(line, y.into(), parsed)?), y + 1);
        } else if height > 0 && !line.text.is_empty() {
            let cause = "these commands are not run, so the rows below may be misplaced";
            parsed.warn(WarningKind::SkippedText, line.number, cause);
        }
        y += 1;
        Ok(())
    })?;
    let size = (width.try_into().unwrap_or(u64::MAX), height);
    reading.raster = Some(Extent {
        size,
        has_short_rows: true,
    });
    (height > 0).then_some(()).ok_or_else(no_pattern)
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
