//! `MAP` rules: the whole table, a bit for each neighbourhood, in base 64.

use super::cursor::Cursor;
use super::refusals;
use crate::base::sort::sort_by_key;
use crate::rule::neighbourhood::Shape;
use crate::rule::{Neighbourhood, Table};
use crate::{Result, Transform};

const ALPHABET: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const BITS_PER_DIGIT: usize = 6;

/// The neighbourhoods in the order of their bits.
fn views_in_order(shape: Shape) -> Vec<Neighbourhood> {
    let mut views: Vec<_> = shape.views().collect();
    if shape == Shape::Hexagonal {
        // Golly numbers these from the bottom row up: S, SE, W, centre, E, NW, N.
        sort_by_key(&mut views, |view| view.transformed(Transform::FlipY).0);
    }
    views
}

fn digit_count(shape: Shape) -> usize {
    shape.views().count().div_ceil(BITS_PER_DIGIT)
}

fn shape_of(digits: &str) -> Option<Shape> {
    Shape::ALL
        .into_iter()
        .find(|&shape| digit_count(shape) == digits.len())
}

/// Reads what follows `MAP`.
pub(super) fn parse(cursor: &mut Cursor) -> Result<(Table, Shape)> {
    let digits = cursor.take_while(|c| ALPHABET.contains(c));
    let Some(shape) = shape_of(digits) else {
        let before_state_count = digits
            .rsplit_once('/')
            .filter(|(_, n)| n.parse::<u16>().is_ok());
        return Err(
            match before_state_count.and_then(|(digits, _)| shape_of(digits)) {
                Some(_) => cursor.unsupported(refusals::GENERATIONS),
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

    let values = digits.chars().filter_map(|digit| ALPHABET.find(digit));
    let bits = values.flat_map(|value| (0..BITS_PER_DIGIT).rev().map(move |n| value >> n & 1 != 0));
    let mut lives = [false; 512];
    for (view, bit) in views_in_order(shape).into_iter().zip(bits) {
        lives[usize::from(view.0)] = bit;
    }
    let table = Table::from_fn(|around| lives[usize::from(shape.view(around).0)]);
    Ok((table, shape))
}

/// Whether printing the table for `shape` loses nothing.
pub(super) fn holds(table: &Table, shape: Shape) -> bool {
    Neighbourhood::all().all(|around| table.lives(around) == table.lives(shape.view(around)))
}

/// Whether `name` has the length of a `MAP` rule, so that whatever it ends in is part of its table.
pub(super) fn is_whole(name: &str) -> bool {
    let mut cursor = Cursor::new(name);
    cursor.eat("MAP") && shape_of(cursor.rest()).is_some()
}

pub(super) fn print(table: &Table, shape: Shape) -> String {
    let digit = |views: &[Neighbourhood]| {
        let bits = views.iter().zip((0..BITS_PER_DIGIT).rev());
        let value: usize = bits
            .map(|(&view, n)| usize::from(table.lives(view)) << n)
            .sum();
        char::from(ALPHABET.as_bytes()[value])
    };
    let views = views_in_order(shape);
    "MAP"
        .chars()
        .chain(views.chunks(BITS_PER_DIGIT).map(digit))
        .collect()
}
