//! MCell, the format of Mirek's Cellebration: `#KEY value` lines, of which the `#L` lines are RLE.

use super::io::text::{Line, Text};
use super::read::parsed::{ITEMS_BETWEEN_POLLS, Parsed, no_pattern};
use super::warning::WarningKind;
use crate::rule::{States, Topology};
use crate::{Error, ErrorKind, Rect, Result, Rule};

/// What the lines other than `#L` have said so far.
#[derive(Default)]
struct McellHeader {
    /// The error for a `#GAME` other than Life. It is held back, since a `#GOLLY` rule cancels it.
    foreign_game: Option<Error>,
    rule: Option<Result<(Rule, States)>>,
    /// Whether `#GOLLY` gave the rule, which overrides `#GAME` and `#RULE`.
    is_for_golly: bool,
    /// False under `#GAME Life`, where the states above 1 are only the colours of older cells.
    has_more_states: bool,
    board: Option<(u128, u128)>,
    wraps: bool,
}

/// Decodes the `#L` lines. A run may continue from one line to the next.
#[derive(Default)]
struct McellDecoder {
    x: i128,
    y: i128,
    count: Option<u64>,
    /// Whether a letter from `a` to `j` has begun a state above 24.
    has_prefix: bool,
}

pub(super) fn read(text: &mut Text<'_>, parsed: &mut Parsed) -> Result<()> {
    let (mut header, mut decoder) = (McellHeader::default(), McellDecoder::default());
    let mut last_line = None;
    while let Some(line) = text.next_line()? {
        let (key, value) = line.text.split_once(' ').unwrap_or((line.text, ""));
        if key == "#L" {
            header.apply_rule(parsed)?;
            decoder.read(line, value, header.has_more_states, parsed)?;
            last_line = Some(line.number);
        } else {
            header.read(line, key, value.trim_start(), parsed)?;
        }
    }
    header.apply_rule(parsed)?;
    let last_line = last_line.ok_or_else(no_pattern)?;
    if decoder.count.is_some() || decoder.has_prefix {
        let cause = "the pattern ends inside a run, so it is cut short";
        return Err(Error::new(ErrorKind::Parse, cause).at(last_line, 1));
    }
    if let (Some(size), None) = (header.board, parsed.file_rule.grid()) {
        let kind = if header.wraps {
            Topology::torus
        } else {
            Topology::plane
        };
        parsed.file_rule = parsed.file_rule.with_grid(kind, size)?;
    }
    if let (Some(grid), Some(bounds)) = (parsed.rule().grid(), parsed.bounds()) {
        parsed.runs.translate(centring(bounds, grid));
    }
    Ok(())
}

/// The shift that centres `bounds` on `grid`. As in Golly, an odd margin is wider at the top left.
fn centring(bounds: Rect, grid: Rect) -> (i64, i64) {
    let shift = |from: i64, side: u128, to: i64, grid_side: u128| {
        let margin = grid_side.saturating_sub(side).div_ceil(2);
        to.wrapping_add(margin as i64).wrapping_sub(from)
    };
    (
        shift(bounds.min().0, bounds.width(), grid.min().0, grid.width()),
        shift(bounds.min().1, bounds.height(), grid.min().1, grid.height()),
    )
}

impl McellHeader {
    fn read(&mut self, line: Line<'_>, key: &str, value: &str, parsed: &mut Parsed) -> Result<()> {
        let rule = || Rule::parse_with_states(value).map_err(|e| line.locate(value, e));
        match key {
            "#GAME" if !value.eq_ignore_ascii_case("Life") => {
                let cause = format!("MCell's game {value:?} is not supported; only Life is");
                let error = Error::new(ErrorKind::Unsupported, cause);
                (self.foreign_game, self.has_more_states) = (Some(line.locate(value, error)), true);
            }
            "#GOLLY" => (self.rule, self.is_for_golly) = (Some(rule()), true),
            "#RULE" if !self.is_for_golly => self.rule = Some(rule()),
            "#BOARD" => {
                let sides = value.split_once('x').and_then(|(width, height)| {
                    Some((width.trim().parse().ok()?, height.trim().parse().ok()?))
                });
                let expected = || line.error(value, "expected a size such as 100x100");
                self.board = Some(sides.ok_or_else(expected)?);
            }
            "#WRAP" => self.wraps = value != "0",
            "#D" => parsed.add_labelled_comment(line, value),
            "#DIV" if value.contains("act=1") => {
                let cause = "MCell's diversities, such as noise, are not run";
                parsed.warn(WarningKind::SkippedText, line.number, cause);
            }
            // The other keys only set colours and speed.
            _ if key.is_empty() || key.starts_with('#') => {}
            _ => return Err(line.unexpected(key, "a # at the start of each line of MCell")),
        }
        Ok(())
    }

    fn apply_rule(&mut self, parsed: &mut Parsed) -> Result<()> {
        let refusal = self.foreign_game.take().filter(|_| !self.is_for_golly);
        let rule = self.rule.take();
        (refusal.map(Err).or(rule)).map_or(Ok(()), |rule| parsed.accept_rule(rule))
    }
}

impl McellDecoder {
    fn read(
        &mut self,
        line: Line<'_>,
        cells: &str,
        has_more_states: bool,
        parsed: &mut Parsed,
    ) -> Result<()> {
        for (offset, character) in cells.char_indices() {
            let (rest, count) = (&cells[offset..], self.count.unwrap_or(1));
            match character {
                '0'..='9' => {
                    let tens = self.count.unwrap_or(0).checked_mul(10);
                    let count = tens.and_then(|n| n.checked_add(u64::from(character) - 48));
                    let fault = || line.error(rest, "the run count is zero or too large");
                    self.count = Some(count.filter(|&count| count > 0).ok_or_else(fault)?);
                    continue;
                }
                'a'..='j' => {
                    self.has_prefix = true;
                    continue;
                }
                ' ' => continue,
                '.' => self.x += i128::from(count),
                '$' => (self.x, self.y) = (0, self.y + i128::from(count)),
                'A'..='X' if has_more_states && (self.has_prefix || character != 'A') => {
                    return Err(line.error(rest, "only two states, . and A, are supported"));
                }
                'A'..='X' => {
                    let added = parsed.add_run(self.x, self.y, count);
                    added.map_err(|error| line.locate(rest, error))?;
                    self.x += i128::from(count);
                }
                _ => return Err(line.unexpected(rest, "a count, ., A or $")),
            }
            (self.count, self.has_prefix) = (None, false);
            if (offset as u64).is_multiple_of(ITEMS_BETWEEN_POLLS) {
                parsed.poll()?;
            }
        }
        Ok(())
    }
}
