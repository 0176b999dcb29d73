//! Finds the array that is most likely to hold the cells.

use super::tokens::{Event, OPENERS, Place, Tokens};
use crate::format::detect::alphabet::{distinct, symbol_of};
use crate::format::detect::names::Name;
use crate::format::io::text::{Text, is_integer, unquoted, whole_number};

/// How likely an array is to hold the cells, from least to most. It is *named* if its key says so.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Score {
    #[default]
    NotCells,
    Flat,
    NamedEmpty,
    Nested,
    NamedFlat,
    NamedNested,
}

impl Score {
    /// Judges an array by its key and its first event.
    pub fn of(event: &Event, place: Place, token: &str) -> Score {
        use Name::*;
        // `"grid": [20, 20]` is more likely a size.
        let is_size =
            place.name == Grid && place.level == 1 && token.parse().is_ok_and(|n: u64| n > 1);
        let is_named = matches!(place.name, Grid | Cells | Coordinates | State) && !is_size;
        let is_row = |row: &str| row.len() > 1 && distinct(row.chars()).len() <= 2;
        let is_nested = place.level > 1 || unquoted(token).is_some_and(is_row);
        match event {
            _ if matches!(place.name, Size | Birth | Survival) => Score::NotCells,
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
}

/// A summary of the array with the best score, as far as it is buffered.
#[derive(Default)]
pub struct Survey {
    /// The brackets around its first value, which define a row.
    pub(super) rows: Place,
    pub(super) score: Score,
    pub(super) symbols: Vec<char>,
    pub(super) has_objects: bool,
    /// The greatest magnitude of an integer, with any negative one counted as large.
    pub(super) greatest: u64,
    /// The value of the first `width` key.
    pub(super) width: Option<u64>,
    /// Whether there is a flat list of x, and one of y.
    has_axes: [bool; 2],
    row_count: usize,
    /// How many values the current row has so far.
    row_length: usize,
    /// Whether a row is anything but two integers.
    has_non_pair: bool,
    /// Whether the first row has numbers such as `1.0`.
    has_decimals: bool,
}

impl Survey {
    /// Returns `None` unless the first line of `text` opens brackets or declares a variable.
    pub fn of(text: &Text) -> Option<Survey> {
        let first = text.preview().next()?.text;
        (first.contains(OPENERS) || first.ends_with('=')).then_some(())?;
        let (mut survey, mut tokens) = (Survey::default(), Tokens::default());
        let mut visit = |event, place, token| {
            survey.add(event, place, token);
            Ok(())
        };
        // The parsers report any error.
        let mut lines = text.preview().filter(|line| !line.text.starts_with('!'));
        let _ = lines.try_for_each(|line| tokens.read_line(line, &mut visit));
        // A long list of x may fill the buffer, so that the list of y is not seen.
        let is_axis = matches!(survey.rows.name, Name::X | Name::Y) && survey.rows.level == 1;
        if is_axis && survey.greatest > 1 && tokens.is_inside() {
            survey.has_axes = [true; 2];
        }
        // Empty brackets side by side, or on several lines, are the cells of a wide picture.
        let is_picture = survey.score == Score::NotCells
            && first.starts_with("[]")
            && (first.contains("[][]")
                || text
                    .preview()
                    .skip(1)
                    .any(|line| line.text.starts_with("[]")));
        (!is_picture).then_some(survey)
    }

    fn add(&mut self, event: Event, place: Place, token: &str) {
        let score = Score::of(&event, place, token);
        if score > self.score && !self.has_chosen(place) {
            *self = Survey {
                rows: place,
                score,
                width: self.width,
                has_axes: self.has_axes,
                ..Survey::default()
            };
        }
        if let Some(axis @ 0..2) = column_of(&event, place) {
            self.has_axes[axis] = true;
        }
        let is_first_row = self.row_count == 0;
        match event {
            Event::Property(Name::Width) => self.width = self.width.or(token.parse().ok()),
            _ if !self.has_chosen(place) => {}
            Event::Object(_) => self.has_objects = true,
            Event::Value if place.level == self.rows.level => {
                self.row_length += 1;
                let number = match is_integer(token) {
                    true => Some(token.parse().unwrap_or(u64::MAX)),
                    false => whole_number(token)
                        .filter(|_| unquoted(token).is_none())
                        .map(|n| n as u64),
                };
                self.has_non_pair |= self.row_length > 2 || is_first_row && number.is_none();
                self.has_decimals |= is_first_row && !is_integer(token);
                self.greatest = self.greatest.max(number.unwrap_or(0));
                match symbol_of(token) {
                    Some(symbol) => self.symbols.push(symbol),
                    None => self.symbols.extend(unquoted(token).unwrap_or("").chars()),
                }
            }
            Event::Close { .. } | Event::Break
                if self.row_length > 0 && self.ends_row(&event, place) =>
            {
                self.has_non_pair |= is_first_row && self.row_length != 2;
                (self.row_count, self.row_length) = (self.row_count + 1, 0);
            }
            _ => {}
        }
    }

    fn has_chosen(&self, place: Place) -> bool {
        place.array == self.rows.array && self.score > Score::NotCells
    }

    pub(super) fn ends_row(&self, event: &Event, place: Place) -> bool {
        place.level == self.rows.level && (matches!(event, Event::Close { .. }) || place.level == 1)
    }

    pub fn has_tuples(&self) -> bool {
        self.rows.is_tuple
    }

    pub fn may_be_coordinates(&self) -> bool {
        // Only four pairs of 0 and 1 are distinct, and in square brackets they need a key to be a list.
        let has_key = !matches!(self.rows.name, Name::Grid | Name::Other | Name::X);
        let is_listed = (self.has_tuples() || has_key && self.row_count <= 4) && !self.has_decimals;
        let are_pairs = !self.has_non_pair && self.row_count > 0 && !self.has_columns();
        self.has_objects || are_pairs && (self.greatest > 1 || is_listed)
    }

    /// Whether the cells are a list of x and a list of y, and no other array is more likely.
    pub fn has_columns(&self) -> bool {
        let is_state = self.rows.name == Name::State && self.rows.level == 1;
        self.has_axes == [true; 2] && !self.has_objects && (self.score <= Score::Flat || is_state)
    }

    pub fn may_be_raster(&self) -> bool {
        let is_named_list = self.rows.name == Name::Coordinates && self.may_be_coordinates();
        !(self.has_objects || self.has_columns() || is_named_list)
    }
}

/// If `event` is in a flat list of x, y or states, returns 0, 1 or 2 for that column.
pub fn column_of(event: &Event, place: Place) -> Option<usize> {
    let is_in_list = matches!(event, Event::Value | Event::Close { is_empty: true });
    match place.name {
        _ if !is_in_list || place.level != 1 => None,
        Name::X | Name::Width => Some(0),
        Name::Y | Name::Height => Some(1),
        Name::State => Some(2),
        _ => None,
    }
}
