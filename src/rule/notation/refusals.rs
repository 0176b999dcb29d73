//! Families of rules that are left out, recognised so that they can be refused by name.

use super::cursor::Cursor;
use crate::Result;

pub(super) const GENERATIONS: &str = "a Generations rule; only two-state rules are supported";
const LARGER_THAN_LIFE: &str =
    "a Larger than Life rule; only rules on the 3×3 neighbourhood are supported";
const WIDER_RANGE: &str =
    "a rule with a wider range; only rules on the 3×3 neighbourhood are supported";
const ONE_DIMENSIONAL: &str = "a one-dimensional rule; only rules on the plane are supported";
const NAMED: &str = "an unknown name, perhaps of a rule table; only two-state rules such as \
                     B3/S23 or HighLife are supported";

/// Refuses a rule, other than a `MAP` rule, whose form shows that it is in none of our notations.
pub(super) fn check_family(cursor: &Cursor) -> Result<()> {
    match family(cursor.rest().trim_end()) {
        Some(family) => Err(cursor.unsupported(family)),
        None => Ok(()),
    }
}

fn family(name: &str) -> Option<&'static str> {
    let after_number = |prefix| {
        let mut cursor = Cursor::new(name);
        (cursor.eat(prefix) && !cursor.digits().is_empty()).then_some(cursor)
    };
    let goes_on = |prefix, next| after_number(prefix).is_some_and(|cursor| cursor.sees(next));
    let five_numbers = goes_on("", ",") && name.split(',').count() == 5;
    if goes_on("R", ",") || goes_on("R", "B") || five_numbers {
        Some(LARGER_THAN_LIFE)
    } else if goes_on("G", "B") || goes_on("G", "/") {
        Some(GENERATIONS)
    } else if after_number("W").is_some_and(|cursor| cursor.rest().is_empty()) {
        Some(ONE_DIMENSIONAL)
    } else if name.contains("/N") || name.contains("/n") {
        Some(WIDER_RANGE)
    } else {
        is_foreign_name(name).then_some(NAMED)
    }
}

/// Whether `name` starts with a word that none of our notations starts with.
fn is_foreign_name(name: &str) -> bool {
    let mut cursor = Cursor::new(name);
    let word = cursor.take_while(char::is_alphabetic);
    word.len() > 1 && !word.chars().all(|c| "BSHVbshv".contains(c))
}
