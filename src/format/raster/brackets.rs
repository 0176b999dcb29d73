//! The layouts in brackets: an array of every cell, or a list of the live ones.
//!
//! An input may hold several arrays. A [`Survey`] picks one by its key and its shape, and the parsers
//! then read that one, along with any rule, name and size beside it.

use super::builder::RasterBuilder;
use super::tokens::{Event, OPENERS, Place, Tokens, end_of_part, state};
use crate::format::detect::alphabet::{distinct, is_cell, symbol_of, symbol_or_named, unquoted};
use crate::format::detect::names::Name;
use crate::format::detect::sizes::Stated;
use crate::format::detect::surroundings::{Reading, state_size, state_text};
use crate::format::io::text::{Line, Text, is_comment, is_integer};
use crate::format::life105::add_cell;
use crate::format::read::parsed::{ITEMS_BETWEEN_POLLS, Parsed};
use crate::format::warning::WarningKind::{Ambiguous, SkippedText, Truncated};
use crate::{Cell, Error, ErrorKind, Result};

/// A summary of the array that is most likely to hold the cells, as far as it is buffered.
#[derive(Default)]
pub struct Survey {
    /// The brackets around its first value, which define a row.
    rows: Place,
    score: Score,
    symbols: Vec<char>,
    row_count: usize,
    has_objects: bool,
    /// Whether a row is anything but two integers.
    has_non_pair: bool,
    /// The greatest magnitude of an integer, with any negative one counted as large.
    greatest: u64,
    /// The value of the first `width` key.
    width: Option<u64>,
}

/// How likely an array is to hold the cells, from least to most. It is *named* if its key says so.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Score {
    #[default]
    NotCells,
    Flat,
    NamedEmpty,
    Nested,
    NamedFlat,
    NamedNested,
}

/// Judges an array by its key and its first event.
fn score(event: &Event, place: Place, token: &str) -> Score {
    let is_named = matches!(
        place.name,
        Name::Grid | Name::Cells | Name::Coordinates | Name::State
    );
    let is_row =
        unquoted(token).is_some_and(|row| row.len() > 1 && distinct(row.chars()).len() <= 2);
    let is_nested = place.level > 1 || is_row;
    match event {
        _ if matches!(place.name, Name::Size | Name::Birth | Name::Survival) => Score::NotCells,
        Event::Value | Event::Object(_) => match (is_named, is_nested) {
            (false, false) => Score::Flat,
            (false, true) => Score::Nested,
            (true, false) => Score::NamedFlat,
            (true, true) => Score::NamedNested,
        },
        Event::Close { is_empty: true } if is_named => Score::NamedEmpty,
        _ => Score::NotCells,
    }
}

impl Survey {
    /// Returns `None` unless the first line of `text` opens brackets or declares a variable.
    pub fn of(text: &Text) -> Option<Survey> {
        let first = text.preview().next()?.text;
        (first.contains(OPENERS) || first.ends_with('=')).then_some(())?;
        let (mut best, mut tokens, mut length, mut width) =
            (Survey::default(), Tokens::default(), 0, None);
        let mut visit = |event: Event, place: Place, token: &str| {
            let score = score(&event, place, token);
            if score > best.score
                && (place.array != best.rows.array || best.score == Score::NotCells)
            {
                (best, length) = (
                    Survey {
                        rows: place,
                        score,
                        ..Survey::default()
                    },
                    0,
                );
            }
            match event {
                Event::Property(Name::Width) => width = width.or(token.parse().ok()),
                _ if place.array != best.rows.array || best.score == Score::NotCells => {}
                Event::Object(_) => best.has_objects = true,
                Event::Value if place.level == best.rows.level => {
                    length += 1;
                    best.has_non_pair |= length > 2 || best.row_count == 0 && !is_integer(token);
                    best.greatest =
                        best.greatest
                            .max(token.parse().unwrap_or(if is_integer(token) {
                                u64::MAX
                            } else {
                                0
                            }));
                    match symbol_of(token) {
                        Some(symbol) => best.symbols.push(symbol),
                        None => best
                            .symbols
                            .extend(unquoted(token).unwrap_or_default().chars()),
                    }
                }
                Event::Close { .. } | Event::Break
                    if length > 0 && ends_row(&event, place, best.rows) =>
                {
                    best.has_non_pair |= std::mem::take(&mut length) != 2 && best.row_count == 0;
                    best.row_count += 1;
                }
                _ => {}
            }
            Ok(())
        };
        // The parsers report any error.
        let mut lines = text.preview().filter(|line| !line.text.starts_with('!'));
        let _ = lines.try_for_each(|line| tokens.read_line(line, &mut visit));
        // Empty brackets side by side, or on several lines, are the cells of a wide picture.
        let is_picture = best.score == Score::NotCells
            && first.starts_with("[]")
            && (first.contains("[][]")
                || text
                    .preview()
                    .filter(|line| line.text.starts_with("[]"))
                    .count()
                    > 1);
        (!is_picture).then_some(Survey { width, ..best })
    }

    pub fn has_tuples(&self) -> bool {
        self.rows.is_tuple
    }

    pub fn may_be_coordinates(&self) -> bool {
        // Only four pairs of 0 and 1 are distinct, and in square brackets they need a key to be a list.
        let is_listed = self.has_tuples()
            || self.row_count <= 4 && !matches!(self.rows.name, Name::Grid | Name::Other | Name::X);
        self.has_objects
            || !self.has_non_pair && self.row_count > 0 && (self.greatest > 1 || is_listed)
    }

    pub fn may_be_raster(&self) -> bool {
        !(self.has_objects || self.rows.name == Name::Coordinates && self.may_be_coordinates())
    }
}

fn ends_row(event: &Event, place: Place, rows: Place) -> bool {
    place.level == rows.level && (matches!(event, Event::Close { .. }) || place.level == 1)
}

/// What the chosen array contains.
enum Item<'a> {
    Value(&'a str),
    RowEnd(&'a str),
    /// A string that is a whole row, without its quotes.
    Row(&'a str),
    /// The live cell that an object describes.
    Cell(Cell),
}

pub fn read_raster(text: &mut Text, reading: &mut Reading, parsed: &mut Parsed) -> Result<()> {
    let survey = Survey::of(text).unwrap_or_default();
    let mut alphabet = reading.alphabet(&survey.symbols, None, parsed);
    // A flat list is wrapped at a stated width, and otherwise where its lines end.
    let is_flat = survey.rows.level == 1;
    let wrap = survey
        .width
        .or(reading.start.stated.width)
        .filter(|_| is_flat);
    let live_field = reading.live_field.clone();
    let (mut raster, mut has_lists) = (RasterBuilder::at((0, 0)), false);
    read_items(text, &survey, reading, parsed, &mut |line, item, parsed| {
        match item {
            Item::Value(word) => {
                let alive = symbol_or_named(word, live_field.as_deref())
                    .and_then(|symbol| alphabet.read(symbol));
                raster.push(
                    alive.ok_or_else(|| alphabet.refuse(line, word))?,
                    line,
                    parsed,
                )?;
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
            Item::Cell(_) => {
                return Err(line.error(
                    line.text,
                    "expected rows of cells, but these are coordinates",
                ));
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
    let survey = Survey::of(text).unwrap_or_default();
    if survey.greatest == 2
        && !survey.has_tuples()
        && matches!(survey.rows.name, Name::Other | Name::Grid)
    {
        let doubt = "these pairs were read as coordinates, but may be an array with a third state; name the input format lif to confirm it";
        reading.doubt = Some(doubt.into());
    }
    let mut pair = Vec::new();
    read_items(text, &survey, reading, parsed, &mut |line, item, parsed| {
        match (item, &pair[..]) {
            (Item::Value(word), [] | [_]) => pair.push(line.coordinate(word)?),
            (Item::Cell(cell), _) => add_cell(line, (0, 0), cell, parsed)?,
            (Item::RowEnd(_), &[x, y]) => {
                add_cell(line, (0, 0), (x, y), parsed)?;
                pair.clear();
            }
            (Item::Value(part) | Item::Row(part) | Item::RowEnd(part), _) => {
                return Err(line.error(part, "expected two integers, x and y"));
            }
        }
        Ok(())
    })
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
    let (mut tokens, mut array, mut keys) = (Tokens::default(), Array::default(), Keys::default());
    let (start, mut end, mut count) = (&mut reading.start, (1, 1), 0_u64);
    while let Some(line) = text.next_line()? {
        if is_comment(line.text) || line.number < start.line {
            parsed.add_hash_comment(line);
        } else if !line.text.is_empty() {
            tokens.read_line(line, &mut |event, place, token| {
                count += 1;
                if count.is_multiple_of(ITEMS_BETWEEN_POLLS) {
                    parsed.poll()?;
                }
                keys.read(line, &event, place, token, &mut start.stated, parsed)?;
                array
                    .read(line, event, place, token, survey)?
                    .map_or(Ok(()), |item| visit(line, item, parsed))
            })?;
            if array.skipped.is_some() && !tokens.is_inside() {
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
        return fault("there are no rows of cells or coordinates in these brackets");
    } else if let Some(line) = array.skipped {
        parsed.warn(
            SkippedText,
            line,
            "there is more here than one array, and the rest was ignored",
        );
        // This costs more than a title, so that a title with brackets is not read as an array.
        start.unexplained += 2;
    } else if tokens.is_inside() {
        parsed.warn(Truncated, end.0, cut_short);
    }
    if let Some(line) = array.other_key {
        let cause = "the objects' keys other than x, y and the state were ignored";
        parsed.warn(SkippedText, line, cause);
    }
    if let Some(line) = array
        .other_cells
        .filter(|_| array.skipped.is_none() && parsed.runs.count() == 0)
    {
        let cause = "this array may have live cells, but another was read for its key, and that one has none";
        parsed.warn(Ambiguous, line, cause);
    }
    keys.finish(parsed)
}

/// The state of reading the chosen array.
#[derive(Default)]
struct Array {
    has_begun: bool,
    /// Whether a row has values and no end yet.
    is_in_row: bool,
    /// Whether a row was empty before the first value came.
    has_empty_row: bool,
    /// Whether the rows are strings.
    has_strings: bool,
    is_over: bool,
    /// The first line with skipped text that might have been meant as cells.
    skipped: Option<u64>,
    /// The first line where a less likely array seems to have a live cell.
    other_cells: Option<u64>,
    /// The first line where a cell's object has an unknown key, which might be its state.
    other_key: Option<u64>,
}

impl Array {
    fn read<'a>(
        &mut self,
        line: Line,
        event: Event,
        place: Place,
        token: &'a str,
        survey: &Survey,
    ) -> Result<Option<Item<'a>>> {
        let rows = survey.rows;
        let is_chosen = place.array == rows.array && !self.is_over;
        // Unless a key names the chosen array, any other may be the one that was meant.
        let rival_score = match survey.score {
            Score::NotCells | Score::Flat | Score::Nested => Score::Flat,
            named => named,
        };
        match event {
            Event::Stray
                if !self.has_begun
                    && token.bytes().all(|byte| byte.is_ascii_alphabetic())
                    && rows.level != 1 => {}
            // A flat list within a line of words is a part of that sentence.
            Event::Stray
                if rows.level <= 1 && line.text.contains(OPENERS) && self.skipped.is_none() =>
            {
                return Err(line.unexpected(token, "brackets"));
            }
            Event::Stray => {
                self.skipped.get_or_insert(line.number);
                self.is_over |= self.has_begun;
            }
            _ if !is_chosen && score(&event, place, token) >= rival_score => {
                self.skipped.get_or_insert(line.number);
            }
            Event::Value | Event::Object(_) if !is_chosen => {
                let score = score(&event, place, token);
                if score > Score::NotCells && state(token).unwrap_or(score >= Score::Nested) {
                    self.other_cells.get_or_insert(line.number);
                }
            }
            _ if !is_chosen => {}
            Event::Object(object) => {
                let expected = || {
                    line.error(token, "this object needs integers for x and y, and a state that is dead or alive if it has one")
                };
                let (cell, is_alive) = object.ok_or_else(expected)?;
                self.has_begun = true;
                return Ok(is_alive.then_some(Item::Cell(cell)));
            }
            Event::Value => {
                let is_one_cell = |row: &str| {
                    symbol_of(token).is_some()
                        && (!row.is_ascii()
                            || row.len() < 2
                            || row.starts_with(char::is_alphabetic) && is_cell(row))
                };
                let row = unquoted(token).filter(|row| self.has_strings || !is_one_cell(row));
                if place.level != rows.level
                    || self.has_empty_row
                    || row.is_some() && self.is_in_row
                {
                    let cause =
                        "the rows are not all alike: expected lists of cells, or else strings";
                    return Err(line.locate(token, Error::new(ErrorKind::InvalidArray, cause)));
                }
                (self.has_begun, self.has_strings, self.is_in_row) =
                    (true, row.is_some(), row.is_none());
                return Ok(Some(row.map_or(Item::Value(token), Item::Row)));
            }
            Event::Close { is_empty } if !self.has_begun || self.has_empty_row => {
                self.has_empty_row |= is_empty && place.level > 1;
                self.has_begun |= is_empty;
            }
            Event::Close { .. } if place.level + 1 == rows.level && !survey.has_objects => {
                self.is_over = true
            }
            Event::Close { .. } | Event::Break => {
                let is_empty = matches!(event, Event::Close { is_empty: true });
                let is_end = ends_row(&event, place, rows) || token == ";";
                if is_end && (std::mem::take(&mut self.is_in_row) || is_empty) {
                    return Ok(Some(Item::RowEnd(token)));
                }
            }
            Event::Property(Name::X | Name::Y | Name::State | Name::Index) => {}
            Event::Property(_) => {
                if survey.has_objects && place.level == rows.level && !token.starts_with(OPENERS) {
                    self.other_key.get_or_insert(line.number);
                }
            }
        }
        Ok(None)
    }
}

/// Collects a rule that is given as lists, as in `"birth": [3], "survival": [2, 3]`.
#[derive(Default)]
struct Keys {
    /// The line where such a rule starts.
    line: Option<u64>,
    birth: Option<String>,
    survival: Option<String>,
    /// Whether any part is in brackets. A lone number, as in `"born": 1970`, is no part of a rule.
    has_brackets: bool,
}

impl Keys {
    /// Applies an event that concerns the rule, the size or the metadata.
    fn read(
        &mut self,
        line: Line,
        event: &Event,
        place: Place,
        token: &str,
        stated: &mut Stated,
        parsed: &mut Parsed,
    ) -> Result<()> {
        let name = match *event {
            Event::Property(name) => name,
            Event::Value if matches!(place.name, Name::Size | Name::Birth | Name::Survival) => {
                place.name
            }
            _ => return Ok(()),
        };
        let (value, is_opener) = (unquoted(token).unwrap_or(token), token.starts_with(OPENERS));
        match name {
            Name::Rule if is_opener => {
                self.line.get_or_insert(line.number);
                self.has_brackets = true;
            }
            Name::Birth | Name::Survival => {
                let counts = if name == Name::Birth {
                    self.birth.get_or_insert_default()
                } else {
                    self.survival.get_or_insert_default()
                };
                if !is_opener {
                    counts.extend(value.chars().take(20_usize.saturating_sub(counts.len())));
                }
                self.line.get_or_insert(line.number);
                self.has_brackets |= is_opener;
            }
            _ if is_opener => {}
            _ => {
                _ = state_size(name, line, value, stated) || state_text(name, line, token, parsed)?
            }
        }
        Ok(())
    }

    fn finish(self, parsed: &mut Parsed) -> Result<()> {
        let Some(number) = self.line else {
            return Ok(());
        };
        let rule = match (self.birth, self.survival) {
            (Some(birth), Some(survival)) => format!("B{birth}/S{survival}"),
            _ if self.has_brackets => "that is given here in brackets".into(),
            _ => return Ok(()),
        };
        parsed.set_labelled_rule(Line::new(&rule, number, false).0, &rule)
    }
}
