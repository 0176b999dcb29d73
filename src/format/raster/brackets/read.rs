//! The parsers of the layouts in brackets.

use super::array::{Array, Item};
use super::survey::Survey;
use super::tokens::{Event, OPENERS, Place, Tokens, end_of_part};
use crate::format::detect::alphabet::read_state;
use crate::format::detect::names::Name;
use crate::format::detect::reading::Reading;
use crate::format::io::text::{Line, Text, is_comment, unquote};
use crate::format::life105::add_cell;
use crate::format::raster::builder::RasterBuilder;
use crate::format::read::parsed::{ITEMS_BETWEEN_POLLS, Parsed};
use crate::format::warning::WarningKind::{Ambiguous, SkippedText, Truncated};
use crate::{Error, ErrorKind, Result};

pub fn read_raster(text: &mut Text, reading: &mut Reading, parsed: &mut Parsed) -> Result<()> {
    let survey = survey(text)?;
    let mut alphabet = reading.alphabet(&survey.symbols, None, parsed);
    // A flat list is wrapped at a stated width, and otherwise where its lines end.
    let (is_flat, live) = (survey.rows.level == 1, reading.live);
    let wrap = (survey.width.or(reading.start.stated.width)).filter(|_| is_flat);
    let (mut raster, mut has_lists) = (RasterBuilder::at((0, 0)), false);
    read_items(text, &survey, reading, parsed, &mut |line, item, parsed| {
        match item {
            Item::Value(word) => {
                let alive = alphabet.read_field(live.symbol_of(word), line, word)?;
                raster.push(alive, line, parsed)?;
                if wrap != Some(raster.column()) {
                    return Ok(());
                }
            }
            Item::RowEnd(end) if wrap.is_some() && (end.is_empty() || raster.column() == 0) => {
                return Ok(());
            }
            Item::RowEnd(end) => {
                has_lists = true;
                raster.check_width(line, end)?;
            }
            Item::Row(row) => {
                raster.draw(line, row, &mut alphabet, parsed)?;
                if alphabet.is_numeric() {
                    raster.check_width(line, row)?;
                }
            }
            Item::Cell(_) | Item::Column(..) => {
                let cause = "expected rows of cells, but these are coordinates";
                return Err(line.error(line.text, cause));
            }
        }
        raster.end_row(line, parsed)
    })?;
    let (width, height) = raster.size();
    if has_lists && is_flat && (width == 1) != (height == 1) {
        reading.doubt = Some(format!(
            "a flat list has no width, so it was read as {width}×{height} cells; put each row in brackets"
        ));
    }
    // `[]` is an empty board.
    reading.raster = raster.extent().ok();
    Ok(())
}

pub fn read_coordinates(text: &mut Text, reading: &mut Reading, parsed: &mut Parsed) -> Result<()> {
    let survey = survey(text)?;
    let is_listed = survey.has_tuples() || !matches!(survey.rows.name, Name::Other | Name::Grid);
    if survey.greatest == 2 && !is_listed {
        let doubt = "these pairs were read as coordinates, but may be an array with a third state; name the input format lif to confirm it";
        reading.doubt = Some(doubt.into());
    }
    let x_first = reading.take_order();
    let mut pair = Vec::new();
    read_items(text, &survey, reading, parsed, &mut |line, item, parsed| {
        match (item, &pair[..]) {
            (Item::Value(word), [] | [_]) => pair.push(line.loose_coordinate(word)?),
            (Item::Cell(cell), _) => add_cell(line, (0, 0), cell, parsed)?,
            (Item::RowEnd(_), &[a, b]) => {
                add_cell(line, (0, 0), x_first((a, b)), parsed)?;
                pair.clear();
            }
            (
                Item::Value(part) | Item::Row(part) | Item::RowEnd(part) | Item::Column(_, part),
                _,
            ) => {
                return Err(line.error(part, "expected two integers, x and y"));
            }
        }
        Ok(())
    })
}

/// Reads a list of x and a list of y, and perhaps one of states.
pub fn read_columns(text: &mut Text, reading: &mut Reading, parsed: &mut Parsed) -> Result<()> {
    let survey = survey(text)?;
    let (mut columns, mut last_line) = ([const { Vec::new() }; 3], reading.start.line);
    read_items(text, &survey, reading, parsed, &mut |line, item, parsed| {
        last_line = line.number;
        match item {
            Item::Column(2, word) => columns[2].push(read_state(line, word)?.into()),
            Item::Column(axis, word) => columns[axis].push(line.loose_coordinate(word)?),
            _ => return Err(line.error(line.text, "expected a list of x and a list of y")),
        }
        parsed.check_memory(columns.iter().map(Vec::capacity).sum::<usize>() * size_of::<i64>())
    })?;
    let [xs, ys, states] = &columns;
    let is_even = xs.len() == ys.len() && (states.is_empty() || states.len() == xs.len());
    if !is_even && !text.is_cut() {
        let cause = "the lists of x, y and any states differ in length";
        return Err(Error::new(ErrorKind::InvalidArray, cause).at(last_line, 1));
    }
    for (index, (&x, &y)) in xs.iter().zip(ys).enumerate() {
        parsed.add_bits(x.into(), y.into(), (states.get(index) != Some(&0)).into())?;
    }
    Ok(())
}

/// Fails unless `text` starts with brackets, as it need not if the caller named the format.
fn survey(text: &Text) -> Result<Survey> {
    match (Survey::of(text), text.preview().next()) {
        (None, Some(line)) if !line.text.contains(OPENERS) => {
            Err(line.unexpected(line.text, "brackets"))
        }
        (survey, _) => Ok(survey.unwrap_or_default()),
    }
}

/// Gives `visit` the items of the surveyed array, and accounts for everything beside it.
fn read_items(
    text: &mut Text,
    survey: &Survey,
    reading: &mut Reading,
    parsed: &mut Parsed,
    visit: &mut dyn FnMut(Line, Item, &mut Parsed) -> Result<()>,
) -> Result<()> {
    text.split_long_lines(end_of_part);
    let (mut tokens, mut array) = (Tokens::default(), Array::default());
    let (start, mut rule) = (&mut reading.start, RuleLists::default());
    let (mut end, mut count) = ((1, 1), 0_u64);
    while let Some(line) = text.next_line()? {
        if is_comment(line.text) || line.number < start.line {
            parsed.add_hash_comment(line);
        } else if !line.text.is_empty() {
            // Such a line is skipped as a comment, but may be the row of a picture.
            start.unexplained += u64::from(line.text.starts_with('#') && !tokens.is_inside());
            tokens.read_line(line, &mut |event, place, token| {
                count += 1;
                if count.is_multiple_of(ITEMS_BETWEEN_POLLS) {
                    parsed.poll()?;
                }
                if let Some(name) = setting_of(&event, place)
                    && !rule.add(name, line, token)
                    && !token.starts_with(OPENERS)
                {
                    start.stated.set_all(&[(name, token)], line, parsed)?;
                }
                let item = array.read(line, event, place, token, survey)?;
                item.map_or(Ok(()), |item| visit(line, item, parsed))
            })?;
            // A rule under an unknown key, in a comment or in skipped text is named in a warning.
            if line.text.contains('/') || array.skipped.is_some() && !tokens.is_inside() {
                parsed.look_for_rule(line);
            }
            end = (line.number, line.column(&line.text[line.text.len()..]));
        }
    }
    let fault = |cause| Err(Error::new(ErrorKind::Parse, cause).at(end.0, end.1));
    let cut_short = "the input ends inside its brackets, so it is cut short";
    if text.is_cut() {
        return Ok(());
    } else if tokens.is_inside() && !array.is_over {
        return fault(cut_short);
    } else if !array.has_begun {
        return fault(
            "there are no rows of cells or coordinates in these brackets; an object is a cell only if it has an x and a y, and a whole pattern in one string is not read",
        );
    } else if let Some(line) = array.skipped {
        let cause = "there is more here than one array, and the rest was ignored";
        parsed.warn(SkippedText, line, cause);
        // This costs more than a title, so that a title with brackets is not read as an array.
        start.unexplained += 2;
    } else if tokens.is_inside() {
        parsed.warn(Truncated, end.0, cut_short);
    }
    if let Some(line) = array.other_key {
        let cause = "the objects' keys other than x, y and the state were ignored";
        parsed.warn(SkippedText, line, cause);
    }
    if let (Some(line), None, 0) = (array.other_cells, array.skipped, parsed.runs.count()) {
        let cause = "this array may have live cells, but another was read for its key, and that one has none";
        parsed.warn(Ambiguous, line, cause);
    }
    rule.finish(parsed)
}

/// The key that `event` gives a value to, if that may be a rule, a size or metadata.
fn setting_of(event: &Event, place: Place) -> Option<Name> {
    match (event, place.name) {
        (Event::Property(Name::X), Name::Size) => Some(Name::Width),
        (Event::Property(Name::Y), Name::Size) => Some(Name::Height),
        (&Event::Property(name), _) => Some(name),
        (Event::Value, Name::Size | Name::Birth | Name::Survival) => Some(place.name),
        _ => None,
    }
}

/// A rule that is given as lists, as in `"birth": [3], "survival": [2, 3]`.
#[derive(Default)]
struct RuleLists {
    /// The line where it starts.
    line: Option<u64>,
    /// The neighbour counts for birth, and for survival.
    counts: [Option<String>; 2],
    /// Whether any part is in brackets. A lone number, as in `"born": 1970`, is no part of a rule.
    has_brackets: bool,
}

impl RuleLists {
    /// More than any rule has, so that the memory is bounded and the rule is still refused.
    const MAX_DIGITS: usize = 20;

    /// Takes a value of the key `name`. Returns false if that is no part of such a rule.
    fn add(&mut self, name: Name, line: Line, token: &str) -> bool {
        let is_opener = token.starts_with(OPENERS);
        match name {
            Name::Rule if is_opener => {}
            Name::Birth | Name::Survival => {
                let counts =
                    self.counts[usize::from(name == Name::Survival)].get_or_insert_default();
                let digits = unquote(token).chars().filter(|_| !is_opener);
                counts.extend(digits.take(RuleLists::MAX_DIGITS.saturating_sub(counts.len())));
            }
            _ => return false,
        }
        self.line.get_or_insert(line.number);
        self.has_brackets |= is_opener;
        true
    }

    fn finish(self, parsed: &mut Parsed) -> Result<()> {
        let (number, rule) = match (self.line, self.counts) {
            (Some(line), [Some(birth), Some(survival)]) => (line, format!("B{birth}/S{survival}")),
            (Some(line), _) if self.has_brackets => (line, "that is given here in brackets".into()),
            _ => return Ok(()),
        };
        parsed.set_labelled_rule(Line::new(&rule, number, false).0, &rule)
    }
}
