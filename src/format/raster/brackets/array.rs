//! Turns the tokens of the chosen array into values and rows, and notes what stands beside it.

use super::survey::{Score, Survey, column_of};
use super::tokens::{Event, OPENERS, Place};
use crate::format::detect::alphabet::{is_cell, state, symbol_of};
use crate::format::detect::names::Name;
use crate::format::io::text::{Line, unquoted};
use crate::{Cell, Error, ErrorKind, Result};

/// What the chosen array contains.
pub enum Item<'a> {
    Value(&'a str),
    RowEnd(&'a str),
    /// A string that is a whole row, without its quotes.
    Row(&'a str),
    /// The live cell that an object describes.
    Cell(Cell),
    /// A value in a list of x (0), y (1) or states (2).
    Column(usize, &'a str),
}

/// The state of reading the chosen array.
#[derive(Default)]
pub struct Array {
    pub has_begun: bool,
    pub is_over: bool,
    /// The first line with skipped text that might have been meant as cells.
    pub skipped: Option<u64>,
    /// The first line where a less likely array seems to have a live cell.
    pub other_cells: Option<u64>,
    /// The first line where a cell's object has an unknown key, which might be its state.
    pub other_key: Option<u64>,
    /// Whether a row has values and no end yet.
    is_in_row: bool,
    /// Whether a row was empty before the first value came.
    has_empty_row: bool,
    /// Whether the rows are strings.
    has_strings: bool,
    /// The numbers of the arrays that are the lists of x, y and states.
    columns: [Option<usize>; 3],
}

impl Array {
    pub fn read<'a>(
        &mut self,
        line: Line,
        event: Event,
        place: Place,
        token: &'a str,
        survey: &Survey,
    ) -> Result<Option<Item<'a>>> {
        let rows = survey.rows;
        if survey.has_columns()
            && let Some(column) = column_of(&event, place)
            && *self.columns[column].get_or_insert(place.array) == place.array
        {
            self.has_begun = true;
            return Ok(matches!(event, Event::Value).then_some(Item::Column(column, token)));
        }
        match event {
            Event::Stray => self.pass_word(line, token, rows)?,
            _ if place.array != rows.array || self.is_over || survey.has_columns() => {
                self.pass_other_array(line, Score::of(&event, place, token), token, survey.score)
            }
            Event::Object(object) => {
                let cause = "this object needs integers for x and y, and a state that is dead or alive if it has one";
                let (cell, is_alive) = object.ok_or_else(|| line.error(token, cause))?;
                self.has_begun = true;
                return Ok(is_alive.then_some(Item::Cell(cell)));
            }
            Event::Value => {
                return self
                    .read_value(line, token, place.level == rows.level)
                    .map(Some);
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
                let is_end = survey.ends_row(&event, place) || token == ";";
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

    /// Reads a cell, or a string that is a whole row.
    fn read_value<'a>(&mut self, line: Line, token: &'a str, is_in_rows: bool) -> Result<Item<'a>> {
        // `"X"`, `"⬛"` and `"true"` are one cell each, but `"1.0"` is three.
        let is_one_cell = |row: &str| {
            let is_word = row.starts_with(char::is_alphabetic) && is_cell(row);
            symbol_of(token).is_some() && (!row.is_ascii() || row.len() < 2 || is_word)
        };
        let row = unquoted(token).filter(|row| self.has_strings || !is_one_cell(row));
        if !is_in_rows || self.has_empty_row || row.is_some() && self.is_in_row {
            let cause = "the rows are not all alike: expected lists of cells, or else strings";
            return Err(line.locate(token, Error::new(ErrorKind::InvalidArray, cause)));
        }
        self.has_begun = true;
        (self.has_strings, self.is_in_row) = (row.is_some(), row.is_none());
        Ok(row.map_or(Item::Value(token), Item::Row))
    }

    /// Accounts for a `token` of another array, which has this `score` against the `chosen` one's.
    fn pass_other_array(&mut self, line: Line, score: Score, token: &str, chosen: Score) {
        // Unless a key names the chosen array, any other may be the one that was meant.
        let rival = match chosen {
            Score::NotCells | Score::Flat | Score::Nested => Score::Flat,
            named => named,
        };
        let has_value = score > Score::NotCells && score != Score::NamedEmpty;
        if score >= rival {
            self.skipped.get_or_insert(line.number);
        } else if has_value && state(token).unwrap_or(score >= Score::Nested) {
            self.other_cells.get_or_insert(line.number);
        }
    }

    /// Accounts for a word outside all brackets.
    fn pass_word(&mut self, line: Line, word: &str, rows: Place) -> Result<()> {
        let is_keyword = word.bytes().all(|byte| byte.is_ascii_alphabetic());
        if is_keyword && !self.has_begun && rows.level != 1 {
            return Ok(());
        } else if rows.level <= 1 && line.text.contains(OPENERS) && self.skipped.is_none() {
            // A flat list within a line of words is a part of that sentence.
            return Err(line.unexpected(word, "brackets"));
        }
        self.skipped.get_or_insert(line.number);
        self.is_over |= self.has_begun;
        Ok(())
    }
}
