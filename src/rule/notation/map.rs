//! `MAP` rules: the whole table, a bit for each neighbourhood, in base 64.

use super::cursor::Cursor;
use super::names;
use super::states::States;
use crate::base::sort::sort_by_key;
use crate::rule::neighbourhood::Shape;
use crate::rule::{Neighbourhood, Table};
use crate::{Result, Transform};

const ALPHABET: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const BITS_PER_DIGIT: usize = 6;

/// The neighbourhoods of `shape`, in the order in which a `MAP` rule lists their next states.
fn views_in_order(shape: Shape, states: States) -> Vec<Neighbourhood> {
    let mut views = Vec::new();
    for view in shape.views() {
        views.push(view);
    }
    if shape == Shape::Hexagonal && states == States::Two {
        // Golly numbers these from the bottom row up: S, SE, W, centre, E, NW, N. Its algorithm for
        // rules with a suffix such as `History` keeps the reading order.
        sort_by_key(&mut views, |view| view.transformed(Transform::FlipY).0);
    }
    views
}

fn digit_count(shape: Shape) -> usize {
    (1_usize << shape.mask().count_ones()).div_ceil(BITS_PER_DIGIT)
}

fn shape_of(digits: &str) -> Option<Shape> {
    let has_length = |&&shape: &&Shape| digit_count(shape) == digits.len();
    Shape::ALL.iter().find(has_length).copied()
}

/// Reads what follows `MAP`.
pub(super) fn parse(cursor: &mut Cursor, states: States) -> Result<(Table, Shape)> {
    let digits = cursor.take_while(|c| ALPHABET.contains(c));
    let Some(shape) = shape_of(digits) else {
        let before_state_count = digits
            .rsplit_once('/')
            .filter(|(_, n)| matches!(n.parse::<u64>(), Ok(..=65_535)));
        return Err(
            match before_state_count.and_then(|(digits, _)| shape_of(digits)) {
                Some(_) => cursor.unsupported(names::GENERATIONS),
                None => {
                    let found = digits.len();
                    cursor.invalid(&format!(
                        "MAP needs 86, 22 or 6 base-64 digits, not {found}"
                    ))
                }
            },
        );
    };
    cursor.eat("==");

    let mut lives = [false; 512];
    for (index, view) in views_in_order(shape, states).iter().enumerate() {
        let digit = char::from(digits.as_bytes()[index / BITS_PER_DIGIT]);
        let value = ALPHABET.find(digit).unwrap_or_default();
        lives[usize::from(view.0)] =
            value >> (BITS_PER_DIGIT - 1 - index % BITS_PER_DIGIT) & 1 != 0;
    }
    let table = Table::from_fn(|around| lives[usize::from(shape.view(around).0)]);
    Ok((table, shape))
}

/// Whether printing the table for `shape` loses nothing.
pub(super) fn can_express(table: &Table, shape: Shape) -> bool {
    Neighbourhood::all().all(|around| table.lives(around) == table.lives(shape.view(around)))
}

/// Whether `name` is a `MAP` rule of exactly the right length. An ending such as `Super` is then a
/// part of its base-64 digits, and not a state suffix.
pub(super) fn is_complete(name: &str) -> bool {
    let mut cursor = Cursor::new(name);
    cursor.eat("MAP") && shape_of(cursor.rest()).is_some()
}

pub(super) fn print(table: &Table, shape: Shape, states: States) -> String {
    let mut text = String::from("MAP");
    for views in views_in_order(shape, states).chunks(BITS_PER_DIGIT) {
        let mut value = 0;
        for (index, &view) in views.iter().enumerate() {
            value |= usize::from(table.lives(view)) << (BITS_PER_DIGIT - 1 - index);
        }
        text.push(ALPHABET.as_bytes()[value].into());
    }
    text
}
